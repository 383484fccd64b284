import random

import pytest

from bot.rules import view
from bot.rules.commands import Add, Damage, Done, Heal, Hide, Join, Leave, Move, Next, Remove, Reveal, Strike
from bot.rules.refusal import Refusal
from tests.rules.drn.cast import MISS, extra, put, raid, refused, turns, up
from tests.rules.rig import ANA


def four(**options):
    """Bram 11 and Cole 9, against Raider 15 and Thug 11."""
    return raid(extra("Thug", "foe", "H8", dexterity=11), extra("Cole", "party", "A1", dexterity=9), **options)


def test_players_go_first_then_by_dexterity():
    rig = four()
    assert [line.name for line in view.view(rig.fight).lines] == ["Bram", "Cole", "Raider", "Thug"]
    assert turns(rig, 5) == ["Bram", "Cole", "Raider", "Thug", "Bram"]
    assert (rig.state["round"], rig.state["phase"], rig.state["side"]) == (2, "turn", "party")


def test_by_dexterity_players_win_only_ties():
    rig = raid(extra("Thug", "foe", "H8", dexterity=9), extra("Cole", "party", "A1", dexterity=9), order="dexterity")
    assert turns(rig, 4) == ["Raider", "Bram", "Cole", "Thug"]


def test_other_ties_go_by_joining():
    rig = raid(extra("Zed", "foe", "H8", dexterity=15), extra("Abe", "foe", "H9", dexterity=15))
    assert turns(rig, 4) == ["Bram", "Raider", "Zed", "Abe"]


def test_a_newcomer_acts_in_this_round_only_if_its_place_is_still_to_come():
    rig = four()
    turns(rig, 1)
    rig.do(Add(entry=extra("Early", "party", "J1", dexterity=20)))
    rig.do(Add(entry=extra("Late", "foe", "J3", dexterity=20)))
    assert turns(rig, 6) == ["Cole", "Late", "Raider", "Thug", "Early", "Bram"]


@pytest.mark.parametrize(
    ("gone", "rest"),
    [("Bram", ["Cole", "Raider", "Thug"]), ("Cole", ["Raider", "Thug", "Bram"]), ("Raider", ["Cole", "Thug", "Bram"])],
)
@pytest.mark.parametrize("how", [Remove, lambda target: Damage(target=target, amount="99"), Hide])
def test_whoever_goes_the_right_fighter_is_up_next(how, gone, rest):
    rig = four()
    turns(rig, 1)
    rig.do(how(target=gone))
    assert turns(rig, 3) == rest


def test_the_revived_keep_a_turn_that_has_not_gone_by():
    rig = four()
    rig.do(Damage(target="Cole, Thug", amount="99"))
    turns(rig, 1)
    rig.do(Heal(target="Cole, Thug", amount="5"))
    assert turns(rig, 4) == ["Raider", "Thug", "Bram", "Cole"]


def test_a_change_of_dexterity_neither_repeats_nor_skips_a_turn():
    rig = four()
    turns(rig, 2)
    put(rig, "Bram", dexterity=1)
    put(rig, "Thug", dexterity=30)
    assert turns(rig, 5) == ["Raider", "Thug", "Cole", "Bram", "Thug"]


def test_leaving_and_coming_back_buys_no_turn():
    rig = raid()
    join = Join(sheet=rig.library.get("character", "Cleric"), character="1", at="A1")
    rig.do(join, by=ANA)
    assert turns(rig, 2) == ["Bram", "Cleric"]
    rig.do(Leave(), by=ANA)
    rig.do(join, by=ANA)
    assert turns(rig, 3) == ["Raider", "Bram", "Cleric"]


def test_the_dn_ends_a_turn_or_the_round():
    rig = four()
    assert "ends Bram's turn" in rig.do(Next())
    rig.do(Next(to="round"))
    assert (up(rig), rig.fight.round) == ("Bram", 2)


def test_each_round_ends_with_its_results():
    rig = raid()
    rig.do(Strike(target="Raider"), "3 3 6 2 4")
    rig.do(Strike(target="Bram"), MISS)
    (results,) = (event.facts for event in rig.outcome.events if event.kind == "results")
    assert results == {
        "title": "Round 1",
        "deeds": (("Bram", "hit", "Raider", "for 11"), ("Raider", "missed", "Bram", "")),
    }


def lurking(at="H8", **options):
    return raid(extra("Lurker", "foe", at, hidden=True, dexterity=1), **options)


def test_the_hidden_are_never_awaited_and_have_one_allowance_a_round():
    rig = lurking()
    assert rig.do(Move(actor="Lurker", to="H11")) == ""
    refused(rig, Move(actor="Lurker", to="H12"), "none left")
    assert turns(rig, 3) == ["Bram", "Raider", "Bram"]
    rig.do(Move(actor="Lurker", to="H14"))
    assert rig.of("Lurker")["at"] == "H14"


def test_an_attack_from_hiding_reveals_and_is_that_rounds_turn():
    rig = lurking("B2")
    assert "**Lurker** is revealed" in rig.do(Strike(actor="Lurker", target="Bram"), MISS)
    assert turns(rig, 5) == ["Bram", "Raider", "Bram", "Raider", "Lurker"]


def test_the_revealed_get_what_is_left_of_their_turn_even_if_their_place_is_past():
    rig = raid(extra("Lurker", "foe", "H8", hidden=True, dexterity=30))
    rig.do(Move(actor="Lurker", to="H10"))
    turns(rig, 1)
    rig.do(Reveal(target="Lurker"))
    turns(rig, 1)
    assert (up(rig), rig["Lurker"].minors, rig.fight.round) == ("Lurker", 1, 1)


def test_hiding_after_ones_turn_gives_no_second():
    rig = four()
    turns(rig, 1)
    rig.do(Hide(target="Bram"))
    refused(rig, Move(actor="Bram", to="C1"), "has had its turn")


def test_coming_next_to_the_hidden_reveals_them_and_stops_the_move():
    rig = lurking("E2", raider={"at": "C12"})
    assert "revealed" in rig.do(Move(to="se se se"))
    assert (rig.of("Bram")["at"], rig["Bram"].minors) == ("D2", 2)


@pytest.mark.parametrize("seed", range(25))
def test_amid_any_comings_and_goings_nobody_loses_or_gains_a_turn(seed):
    rng, rig = random.Random(seed), four(order=("players_first", "dexterity")[seed % 2])
    had, owed, now = [], set(rig.fight.fighters), 1
    for step in range(60):
        name = rng.choice(list(rig.fight.fighters))
        upset = rng.choice((Damage(target=name, amount="99"), Heal(target=name, amount="9"), Hide(target=name),
                            Reveal(target=name), Add(entry=extra("New", "foe", "", dexterity=step % 20))))  # fmt: skip
        if rng.random() < 0.5 and name != "Bram":
            owed -= {name} if isinstance(upset, Damage | Hide) else set()
            try:
                rig.do(upset)
            except Refusal:
                continue
        else:
            had.append(up(rig))
            rig.do(Done())
        assert len(had) == len(set(had))
        if rig.fight.round > now:
            assert owed <= set(had)
            had, now = [], rig.fight.round
            owed = {f.name for f in rig.fight.in_sight() if f.life}
