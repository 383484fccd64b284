"""The order of turns, as fighters come, go, fall and hide."""

import random

import pytest

from bot.rules import view
from bot.rules.commands import Add, Damage, Done, Heal, Hide, Join, Leave, Move, Next, Remove, Reveal, Strike
from bot.rules.refusal import Refusal
from tests.rules.drn.helpers import (
    MISS_FACES,
    assert_refused,
    fighter_table,
    pass_turns,
    set_values,
    start_raid,
    whose_turn,
)
from tests.rules.rig import ANA


def start_two_a_side(**options):
    """Begin a raid of Bram (Dexterity 11) and Cole (9), against Raider (15) and Thug (11)."""
    return start_raid(
        fighter_table("Thug", "foe", "H8", dexterity=11), fighter_table("Cole", "party", "A1", dexterity=9), **options
    )


def test_players_go_first_then_by_dexterity():
    rig = start_two_a_side()
    assert [line.name for line in view.view(rig.fight).lines] == ["Bram", "Cole", "Raider", "Thug"]
    assert pass_turns(rig, 5) == ["Bram", "Cole", "Raider", "Thug", "Bram"]
    assert (rig.state["round"], rig.state["phase"], rig.state["side"]) == (2, "turn", "party")


def test_by_dexterity_players_win_only_ties():
    rig = start_raid(
        fighter_table("Thug", "foe", "H8", dexterity=9),
        fighter_table("Cole", "party", "A1", dexterity=9),
        order="dexterity",
    )
    assert pass_turns(rig, 4) == ["Raider", "Bram", "Cole", "Thug"]


def test_other_ties_go_by_joining():
    rig = start_raid(fighter_table("Zed", "foe", "H8", dexterity=15), fighter_table("Abe", "foe", "H9", dexterity=15))
    assert pass_turns(rig, 4) == ["Bram", "Raider", "Zed", "Abe"]


def test_a_newcomer_acts_in_this_round_only_if_its_place_is_still_to_come():
    rig = start_two_a_side()
    pass_turns(rig, 1)
    rig.do(Add(entry=fighter_table("Early", "party", "J1", dexterity=20)))
    rig.do(Add(entry=fighter_table("Late", "foe", "J3", dexterity=20)))
    assert pass_turns(rig, 6) == ["Cole", "Late", "Raider", "Thug", "Early", "Bram"]


@pytest.mark.parametrize(
    ("absent", "next_up"),
    [("Bram", ["Cole", "Raider", "Thug"]), ("Cole", ["Raider", "Thug", "Bram"]), ("Raider", ["Cole", "Thug", "Bram"])],
)
@pytest.mark.parametrize("take_out", [Remove, lambda target: Damage(target=target, amount="99"), Hide])
def test_whoever_goes_the_right_fighter_is_up_next(take_out, absent, next_up):
    rig = start_two_a_side()
    pass_turns(rig, 1)
    rig.do(take_out(target=absent))
    assert pass_turns(rig, 3) == next_up


def test_the_revived_keep_a_turn_that_has_not_gone_by():
    rig = start_two_a_side()
    rig.do(Damage(target="Cole, Thug", amount="99"))
    pass_turns(rig, 1)
    rig.do(Heal(target="Cole, Thug", amount="5"))
    assert pass_turns(rig, 4) == ["Raider", "Thug", "Bram", "Cole"]


def test_a_change_of_dexterity_neither_repeats_nor_skips_a_turn():
    rig = start_two_a_side()
    pass_turns(rig, 2)
    set_values(rig, "Bram", dexterity=1)
    set_values(rig, "Thug", dexterity=30)
    assert pass_turns(rig, 5) == ["Raider", "Thug", "Cole", "Bram", "Thug"]


def test_leaving_and_coming_back_buys_no_turn():
    rig = start_raid()
    join = Join(sheet=rig.library.get("character", "Cleric"), character="1", at="A1")
    rig.do(join, by=ANA)
    assert pass_turns(rig, 2) == ["Bram", "Cleric"]
    rig.do(Leave(), by=ANA)
    rig.do(join, by=ANA)
    assert pass_turns(rig, 3) == ["Raider", "Bram", "Cleric"]


def test_the_dn_ends_a_turn_or_the_round():
    rig = start_two_a_side()
    assert "ends Bram's turn" in rig.do(Next())
    rig.do(Next(to="round"))
    assert (whose_turn(rig), rig.fight.round) == ("Bram", 2)


def test_each_round_ends_with_its_results():
    rig = start_raid()
    rig.do(Strike(target="Raider"), "3 3 6 2 4")
    rig.do(Strike(target="Bram"), MISS_FACES)
    (results,) = (event.facts for event in rig.outcome.events if event.kind == "results")
    assert results == {
        "title": "Round 1",
        "deeds": (("Bram", "hit", "Raider", "for 11"), ("Raider", "missed", "Bram", "")),
    }


def start_with_lurker(at="H8", **options):
    """Begin a raid with a hidden foe, Lurker, who is last in the order."""
    return start_raid(fighter_table("Lurker", "foe", at, hidden=True, dexterity=1), **options)


def test_the_hidden_are_never_awaited_and_have_one_allowance_a_round():
    rig = start_with_lurker()
    assert rig.do(Move(actor="Lurker", to="H11")) == ""
    assert_refused(rig, Move(actor="Lurker", to="H12"), "none left")
    assert pass_turns(rig, 3) == ["Bram", "Raider", "Bram"]
    rig.do(Move(actor="Lurker", to="H14"))
    assert rig.of("Lurker")["at"] == "H14"


def test_an_attack_from_hiding_reveals_and_is_that_rounds_turn():
    rig = start_with_lurker("B2")
    assert "**Lurker** is revealed" in rig.do(Strike(actor="Lurker", target="Bram"), MISS_FACES)
    assert pass_turns(rig, 5) == ["Bram", "Raider", "Bram", "Raider", "Lurker"]


def test_the_revealed_get_what_is_left_of_their_turn_even_if_their_place_is_past():
    rig = start_raid(fighter_table("Lurker", "foe", "H8", hidden=True, dexterity=30))
    rig.do(Move(actor="Lurker", to="H10"))
    pass_turns(rig, 1)
    rig.do(Reveal(target="Lurker"))
    pass_turns(rig, 1)
    assert (whose_turn(rig), rig["Lurker"].minors, rig.fight.round) == ("Lurker", 1, 1)


def test_hiding_after_ones_turn_gives_no_second():
    rig = start_two_a_side()
    pass_turns(rig, 1)
    rig.do(Hide(target="Bram"))
    assert_refused(rig, Move(actor="Bram", to="C1"), "has had its turn")


def test_coming_next_to_the_hidden_reveals_them_and_stops_the_move():
    rig = start_with_lurker("E2", raider={"at": "C12"})
    assert "revealed" in rig.do(Move(to="se se se"))
    assert (rig.of("Bram")["at"], rig["Bram"].minors) == ("D2", 2)


@pytest.mark.parametrize("seed", range(25))
def test_amid_any_comings_and_goings_nobody_loses_or_gains_a_turn(seed):
    rng = random.Random(seed)
    rig = start_two_a_side(order="dexterity" if seed % 2 else "players_first")
    current_round = 1
    had_turn = []
    due_a_turn = set(rig.fight.fighters)
    for step in range(60):
        name = rng.choice(list(rig.fight.fighters))
        changes = (
            Damage(target=name, amount="99"),
            Heal(target=name, amount="9"),
            Hide(target=name),
            Reveal(target=name),
            Add(entry=fighter_table("New", "foe", "", dexterity=step % 20)),
        )
        change = rng.choice(changes)
        # Bram is left alone, so that every round has someone to wait for.
        if rng.random() < 0.5 and name != "Bram":
            if isinstance(change, Damage | Hide):
                due_a_turn.discard(name)
            try:
                rig.do(change)
            except Refusal:
                continue
        else:
            had_turn.append(whose_turn(rig))
            rig.do(Done())
        assert len(had_turn) == len(set(had_turn))
        if rig.fight.round > current_round:
            assert due_a_turn <= set(had_turn)
            current_round = rig.fight.round
            had_turn = []
            due_a_turn = {fighter.name for fighter in rig.fight.in_sight() if fighter.life}
