"""Beats, terrain, stopping next to a foe, and being prone."""

import pytest

from tests.rules.moment.game import Game, aria, bran, ogre, refused

CORRIDOR = {"size": "20x20", "walls": ["B1-B20", "D1-D20"]}


def movement_phase(*others, mover=None, **setup):
    """Return a fight in the Party's part of Movement, by default with Aria and an Ogre far away."""
    return Game(mover or aria(), *(others or [ogre("T20")]), phase="movement", **setup)


def test_beats_are_spent_in_several_moves():
    game = movement_phase()
    game.move("C8", more=True)
    assert game.of("Aria")["beats"] == 6
    with refused("C15 is 7 Beats away, and Aria has 6 Beats. The move could get as far as C14"):
        game.move("C15")
    game.move("C14", more=True)
    assert game.waiting == ["Ogre"]


def test_a_move_ends_movement_without_more():
    game = movement_phase(bran("A1"), ogre("T20"))
    game.move("C5")
    with refused("more:true"):
        game.move("C6")


@pytest.mark.parametrize(
    ("terrain", "pace", "costs", "beats"),
    [({}, "walk", {}, 2), ({}, "sneak", {}, 4), ({"low": ["C5"]}, "walk", {}, 5), ({"high": ["C5"]}, "walk", {}, 7),
     ({"low": ["C5"]}, "sneak", {}, 6), ({}, "walk", {"cost_move": 2}, 4), ({}, "sneak", {"cost_sneak": 3}, 6),
     ({"low": ["C5"]}, "walk", {"cost_vault": 2}, 3), ({"high": ["C5"]}, "walk", {"cost_clamber": 8}, 9)],
)  # fmt: skip
def test_a_hex_costs_by_its_terrain_the_pace_and_the_switches(terrain, pace, costs, beats):
    game = movement_phase(map=CORRIDOR | terrain, **costs)
    game.move("C6", pace=pace)
    assert game.of("Aria")["beats"] == 10 - beats


def test_the_cheapest_way_goes_round_an_obstacle():
    game = movement_phase(map={"size": "20x20", "low": ["C5"]})
    game.move("C6")
    assert game.of("Aria")["beats"] == 7


@pytest.mark.parametrize(("feet", "costs", "beats"), [(10, {}, 1), (25, {}, 3), (20, {"cost_climb": 2}, 4)])
def test_a_climb_costs_by_each_ten_feet_or_part(feet, costs, beats):
    game = movement_phase(**costs)
    game.move(climb=feet)
    assert game.of("Aria")["beats"] == 10 - beats


def test_beats_are_charged_for_anything_else_but_never_given():
    game = movement_phase()
    game.move(spend=3, more=True)
    assert game.of("Aria")["beats"] == 7
    for options in ({"spend": -3}, {"climb": -30}):
        with refused("negative"):
            game.move(**options)


def test_stopping_next_to_a_foe_forfeits_the_rest():
    game = movement_phase(ogre("C8"), bran("A1"))
    game.move("Ogre", more=True)
    assert (game.at("Aria"), game.of("Aria")["beats"], game.waiting) == ("C7", 0, ["Bran"])
    with refused("forfeits"):
        game.move("C6")


def test_nobody_slips_past_a_foe():
    game = movement_phase(ogre("D6"), map={"size": "20x20", "walls": ["B1-B20", "D1-D5", "D7-D20"]})
    with refused("stops on entering a hex next to a foe.*as far as C6"):
        game.move("C9")


def test_one_who_starts_next_to_a_foe_leaves_at_no_risk():
    game = movement_phase(ogre())
    game.move("C1")
    assert (game.at("Aria"), game.life("Aria"), game.outcome.faces) == ("C1", 30, [])


def test_the_way_round_a_foe_keeps_clear_of_it():
    assert "moves 6 hexes to C6" in movement_phase(ogre()).move("C6")


def test_an_ally_can_be_crossed_but_not_stopped_on():
    game = movement_phase(bran("C5"), ogre("T20"), map=CORRIDOR)
    with refused("nobody can stop there"):
        game.move("C5")
    game.move("C7")
    assert game.of("Aria")["beats"] == 7


def test_there_is_no_way_through_a_standing_foe():
    with refused("no way through"):
        movement_phase(ogre(), map=CORRIDOR).move("C7")


@pytest.mark.parametrize(("to", "why"), [("B4", "is a wall"), ("Z9", "not a hex on this map"), ("Aria", "one moving")])
def test_a_place_that_cannot_be_moved_to_is_refused(to, why):
    with refused(why):
        movement_phase(map=CORRIDOR).move(to)


def test_closing_goes_as_far_as_it_can():
    game = movement_phase(ogre("C19"))
    game.move("ogre")
    assert game.at("Aria") == "C14"


def test_keeping_away_goes_as_far_as_it_can():
    game = movement_phase(ogre("C2"), map=CORRIDOR)
    game.move("away")
    assert game.at("Aria") == "C14"


def test_a_move_can_be_steps_by_direction():
    game = movement_phase(mover=aria("B2"))
    game.move("SE S SW")
    assert game.at("Aria") == "B4"


@pytest.mark.parametrize(("setup", "left"), [({}, 5), ({"armor_table": "advanced"}, 4), ({"cost_prone": 1}, 9)])
def test_dropping_prone_costs_half_rounded_up(setup, left):
    game = movement_phase(mover=aria(shield="none"), **setup)
    game.move(stance="prone")
    assert (game.of("Aria")["beats"], game.has_condition("Aria", "prone")) == (left, True)


def test_dropping_prone_needs_the_beats():
    with refused("costs 5 Beats, and Aria has 4 left"):
        movement_phase().move("C10", stance="prone")


def test_the_prone_cannot_move_and_rising_takes_all():
    game = movement_phase()
    game.give_condition("Aria", "prone")
    with refused("prone cannot move"):
        game.move("C5")
    game.move(stance="rise", more=True)
    assert (game.of("Aria")["beats"], game.has_condition("Aria", "prone"), game.waiting) == (0, False, ["Ogre"])


def test_a_cheaper_rise_leaves_beats_to_move_with():
    game = movement_phase(cost_rise=4)
    game.give_condition("Aria", "prone")
    game.move("C10", stance="rise")
    assert game.at("Aria") == "C10"


def test_one_who_cannot_pay_to_rise_is_not_awaited():
    game = movement_phase(cost_rise=6)
    game.move(stance="prone", more=True)
    assert game.waiting == ["Ogre"]


def test_the_prone_take_no_other_modifier():
    game = Game(aria(), ogre(), phase="melee")
    game.give_condition("Aria", "prone")
    game.strike("20")
    assert game.needs == [14]
    game.ogre_strikes("20")
    assert game.needs == [12]


def test_beats_come_back_each_moment():
    game = movement_phase()
    game.move("C9")
    game.next_moment()
    assert game.of("Aria")["beats"] == 10
