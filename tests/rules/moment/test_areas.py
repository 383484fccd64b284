"""Weapons and spells with a radius, by the Moment rules. Wren's Magic Strike is 16, and Aria's DAR is 5."""

from fractions import Fraction
from itertools import product

import pytest

from bot.rules import commands, prompt, visibility
from bot.rules.engine import apply
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused, wren
from tests.rules.rig import ANA, DN

BLAST = {"name": "Blast", "level": 1, "range": 8, "radius": 1, "dice": "2d6"}
LURKER = rat("D7", "Lurker", hidden=True, life=20)


def blast_game(*others, spell=None, **setup):
    """Begin a fight in Magic, with Wren at C2, and the Ogre at C7 between Aria and a Rat."""
    caster = wren("C2", spells=[BLAST | (spell or {})])
    return Game(caster, ogre("C7"), aria("C6", player="bo"), rat("C8"), *others, phase="magic", **setup)


def lives(game):
    return [game.life(name) for name in ("Ogre", "Aria", "Rat")]


def test_one_d20_and_one_damage_roll_serve_everyone_less_their_own_dar():
    game = blast_game(rat("C9", "Far Rat"))
    game.cast("Blast", "Ogre", "16 3 4")
    assert game.outcome.faces == [16, 3, 4]
    assert [*lives(game), game.life("Far Rat")] == [30 - (7 - 2), 30 - (7 - 5), 0, 6]


def test_a_miss_misses_everyone_and_is_paid_for():
    game = blast_game()
    assert "Blast misses" in game.cast("Blast", "Ogre", "17")
    assert (lives(game), game.of("Wren")["quanta"]) == ([30, 30, 6], 30)


@pytest.mark.parametrize("typed", ["C8", "c8", " C 8 "])
def test_it_can_be_aimed_at_a_hex(typed):
    game = blast_game()
    game.cast("Blast", typed, "1 2 2")
    assert lives(game) == [28, 30, 2]


def test_a_wall_shelters_from_it():
    game = blast_game(rat("C10", "Far Rat"), spell={"radius": 3}, map={"size": "20x20", "walls": ["C9"]})
    game.cast("Blast", "Ogre", "1 2 2")
    assert (game.life("Rat"), game.life("Far Rat")) == (2, 6)


@pytest.mark.parametrize(
    ("aim", "reason"), [("C11", "Out of range"), ("G2", "is a wall"), ("I2", "A wall blocks"), ("", "Say where")]
)
def test_an_aim_that_cannot_be_reached_is_refused(aim, reason):
    game = blast_game(map={"size": "20x20", "walls": ["G1-G4"]})
    with refused(reason):
        game.cast("Blast", aim)


def test_a_hex_is_refused_while_the_map_is_off():
    game = blast_game()
    game.do(commands.SetOptions(values={"map": False}))
    with refused("Aim at a fighter"):
        game.cast("Blast", "C8")


def test_the_caster_is_not_caught_in_its_own_blast():
    game = Game(wren("C4", spells=[BLAST | {"range": 0}]), ogre("C5"), phase="magic")
    assert "Blast all around" in game.offers()
    game.cast("Blast", rolled="1 3 4")
    assert (game.life("Wren"), game.life("Ogre")) == (18, 25)


def test_a_healing_area_revives_the_fallen_and_heals_opponents_too():
    game = Game(wren("C2", spells=[BLAST | {"effect": "healing"}]), ogre("C7", wounds=10), aria("C6"), rat("C8"))
    game.do(commands.Damage(target="Aria", amount="30"))
    game.skip_to("magic")
    game.cast("Blast", "Aria", "1 3 4")
    assert lives(game) == [27, 7, 6]


def test_the_fight_is_decided_once_however_many_fall():
    game = Game(wren("C2", spells=[BLAST]), rat("C7"), rat("C8", "Vole"), phase="magic")
    game.cast("Blast", "Rat", "1 6 6")
    assert [event.kind for event in game.outcome.events if event.kind in ("fell", "decided")] == [
        "fell",
        "fell",
        "decided",
    ]


def test_the_odds_for_each_are_those_of_every_way_that_the_dice_can_fall():
    game = blast_game()
    command = commands.Cast(actor="Wren", spell="Blast", target="Ogre")
    tallies = {name: [Fraction(0)] * 3 for name in ("Ogre", "Aria", "Rat")}
    throws = [((d20,), Fraction(1, 20)) for d20 in range(17, 21)]
    throws += [(faces, Fraction(1, 720)) for faces in product(range(1, 17), range(1, 7), range(1, 7))]
    for faces, chance in throws:
        for event in apply(game.fight, command, DN, lambda sides: 0, faces).events:
            if event.kind == "caught":
                for index, amount in enumerate((event.hit, event.damage, event.felled)):
                    tallies[event.whom][index] += chance * amount
    odds = prompt.chances(game.fight, game["Wren"], command, DN.user)
    assert {each.name: pytest.approx([each.hit, each.damage, each.fell]) for each in odds.caught} == {
        name: [float(amount) for amount in tally] for name, tally in tallies.items()
    }


def test_an_offer_warns_of_friends_first_and_keeps_a_foes_health_secret():
    odds = blast_game().offers(viewer=ANA.user)["Blast on Ogre"].chances
    # With DAR 5, 2d6 does 82/36 on average. The others take 5 and 7.
    assert prompt.odds_text(odds) == "80% to hit · ⚠ friend Aria (1.8 damage), Ogre (4.0), Rat (5.6)"


def test_a_hex_is_offered_where_it_does_better_than_any_fighter():
    game = Game(wren("C2", spells=[BLAST]), rat("C6"), rat("C8", "Vole"), phase="magic")
    assert [label for label in game.offers() if "Blast" in label] == ["Blast at C7", "Blast on Rat", "Blast on Vole"]


def test_a_caster_is_awaited_if_only_the_edge_of_its_blast_reaches():
    game = Game(wren("C2", spells=[BLAST]), rat("C11"), phase="magic")
    assert "Blast at C10" in game.offers()


def test_the_hidden_are_caught_and_no_player_can_tell():
    def seen_by_ana(*others):
        game = blast_game(*others, knock_back=True)
        offers = game.offers(viewer=ANA.user)
        game.cast("Blast", "Ogre", "1 6 6")
        events = visibility.visible_events(game.fight, game.outcome.events, ANA.user)
        return game, (offers, events, game.outcome.faces, game.fight.traces, game.fight.deeds, game["Wren"].dealt)

    game, with_lurker = seen_by_ana(LURKER)
    assert with_lurker == seen_by_ana()[1]
    assert game.life("Lurker") == 8
    assert "Lurker" in game.told(DN.user)


def test_one_who_defends_sets_that_against_a_sweep():
    giant = ogre("C5", special=[{"name": "sweep", "damage": "2d6", "radius": 1}])
    game = Game(aria("C4"), bran("C6"), giant, phase="melee", defend=True)
    game.act(commands.Defend)
    game.skip_to("melee", "foe")
    game.strike("10 6 6", "me", who="Ogre", weapon="sweep")
    assert (game.life("Aria"), game.life("Bran"), game.life("Ogre")) == (30, 6, 30)


def test_a_breath_is_used_up_once_for_everyone_and_leaves_its_condition():
    breath = {"name": "breath", "damage": "1d6", "range": 6, "radius": 1, "uses": 2, "condition": "burning"}
    game = Game(bran("C2"), aria("C3"), ogre("C7", special=[breath]), phase="missile foe")
    game.strike("1 6", "C2", who="Ogre")
    assert (game.life("Bran"), game.life("Aria"), game["Ogre"].used) == (12, 29, {"item:breath": 1})
    assert game.has_condition("Bran", "burning")
    assert game.has_condition("Aria", "burning")


@pytest.mark.parametrize(
    ("area", "expected"),
    [
        ("C7+1", [25, 25, 1]),
        ("rat + 1", [25, 30, 1]),
        ("C6", [30, 25, 6]),
        ("A7:E8", [25, 30, 1]),
        ("c6–c7", [25, 25, 6]),
    ],
)
def test_the_dn_can_hurt_an_area(area, expected):
    game = blast_game()
    game.do(commands.Damage(target=area, amount="5", reason="falling rocks"))
    assert lives(game) == expected
    assert game.facts("damaged")[0]["reason"] == "falling rocks"


def test_the_dns_area_catches_the_hidden_in_secret_and_must_hold_someone():
    game = blast_game(LURKER)
    assert "Lurker" not in game.do(commands.Damage(target="C7+1", amount="5"))
    assert game.life("Lurker") == 15
    with refused("Nobody stands in"):
        game.do(commands.Damage(target="K12+1", amount="5"))


def test_a_caster_is_awaited_for_a_blast_around_a_corner():
    walls = {"size": "20x20", "walls": ["C6"]}
    game = Game(wren("C2", spells=[BLAST | {"radius": 2}]), rat("C7"), phase="magic", map=walls)
    (offer,) = [offer for label, offer in game.offers().items() if label.startswith("Blast at")]
    game.do(offer.command, "1 1 1")
    assert game.life("Rat") == 4


def test_in_a_crowd_the_figures_give_way_before_the_names_and_friends_come_first():
    crowd = [rat(at, f"Vole {number}") for number, at in enumerate(("B7", "D7", "B6", "D6"), 1)]
    odds = blast_game(*crowd).offers(viewer=ANA.user)["Blast on Ogre"].chances
    assert (
        prompt.odds_text(odds) == "80% to hit · ⚠ friend Aria (1.8 damage), Ogre, Rat, Vole 1, Vole 2, Vole 3, Vole 4"
    )
