"""Derived values, learned capabilities, making a character, and the blocks of companions and monsters."""

import pytest

from bot.rules.commands import SetModifier
from bot.rules.dice import Dice
from bot.rules.moment import MOMENT, values
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused

STARTER = MOMENT.sheets.starter
GIFTED = {
    "might": 18,
    "agility": 17,
    "magic": 15,
    "perception": 16,
    "intellect": 19,
    "persuasion": 21,
    "vitality": 10,
    "durability": 13,
}
# Each value as worked by hand: for the scores above, and then for 9 in everything.
EXPECTED_VALUES = {
    "life_force": (10 + 13 + 2, 18),
    "quanta": (15 + 10 + 6, 18),
    "detect_danger": (17 + 2, 9),
    "missile_strike": (16, 9),
    "melee_strike": (17, 9),
    "magic_strike": (17 + 3, 9),
    "melee_damage": (6, 0),
    "missile_damage": (5, 0),
    "dar": (2, 0),
    "fast_talk": (4, 0),
    "morale": (10, 9),
    "beats": (14, 14),
}


@pytest.mark.parametrize("stat", EXPECTED_VALUES)
def test_derived_values_round_down_and_bring_no_penalty_under_twelve(stat):
    assert (Game(bran("A1", **GIFTED)).value(stat), Game(bran("A1")).value(stat)) == EXPECTED_VALUES[stat]


def test_detect_danger_can_be_a_sum():
    assert Game(bran("A1", **GIFTED), detect_danger="sum").value("detect_danger") == 16 + 19 + 2


def test_every_average_can_be_read_literally():
    game = Game(bran("A1", **GIFTED), derived="literal")
    stats = ("melee_strike", "missile_strike", "magic_strike", "detect_danger")
    assert [game.value(stat) for stat in stats] == [18 + 8, 16 + 8, 15 + 9 + 3, 16 + 19 + 2]


@pytest.mark.parametrize(
    ("name", "value"),
    {"Skullduggery": 16, "Huntsman": 14, "Weapons Master": 15, "Scholarship": 17, "Healer": 18, "Craftsmanship": 18,
     "Leadership": 19, "Showmanship": 19}.items(),
)  # fmt: skip
def test_a_learned_capability_is_the_average_of_its_pair(name, value):
    game = Game(bran("A1", **GIFTED, learned=[name]))
    assert values.learned(game.fight, game["Bran"], name) == value


def test_an_invented_capability_is_any_pair():
    game = Game(aria(learned=[{"name": "Wrestling", "pair": ["might", "vitality"]}]))
    assert values.learned(game.fight, game["Aria"], "wrestling") == 13


def test_a_point_spread_is_twenty_over_nine():
    assert MOMENT.sheets.new_character("points", {"might": 19, "magic": 19}, None)["agility"] == 9
    for scores in ({"might": 19, "magic": 18}, {"might": 20, "magic": 19}, {"might": 20, "magic": 19, "agility": 8}):
        with refused("adds exactly 20"):
            MOMENT.sheets.new_character("points", scores, None)


def test_rolled_values_are_3d6_each():
    assert list(MOMENT.sheets.new_character("rolled", {}, Dice(lambda sides: 5, [1, 2, 3])).values()) == [6] + [18] * 7


@pytest.mark.parametrize("score", [0, 31])
def test_typed_values_run_from_one_to_thirty(score):
    with refused("vitality"):
        Game(aria(vitality=score))


@pytest.mark.parametrize("table", ["basic", "advanced"])
@pytest.mark.parametrize("name", STARTER.names("character"))
def test_the_ready_made_characters_are_legal_spreads(name, table):
    sheet = Game({"character": name}, armor_table=table)[name].sheet
    scores = [getattr(sheet, capability) for capability in MOMENT.sheets.score_names]
    assert sum(scores) == 8 * 9 + 20 and min(scores) >= 9


@pytest.mark.parametrize(
    ("level", "strike", "damage", "life"),
    [(1, 10, "1d6", 6), (2, 11, "1d6+1", 12), (3, 12, "1d6+2", 18), (4, 13, "2d6", 24), (5, 14, "3d6", 30),
     (6, 15, "4d6", 36)],
)  # fmt: skip
def test_a_companions_level_gives_all_its_values(level, strike, damage, life):
    game = Game({"name": "Tam", "companion": level})
    assert [game.value(stat) for stat in ("melee_strike", "dar", "life_force", "beats")] == [strike, level, life, 14]
    assert (game["Tam"].sheet.damage, game["Tam"].side) == (damage, "party")


def test_a_monsters_unstated_values_have_defaults():
    game = Game(rat("A1"))
    assert [game.value(stat) for stat in ("dar", "beats", "morale", "detect_danger")] == [0, 12, 10, 10]


@pytest.mark.parametrize(("ac", "dar"), [(10, 0), (7, 3), (0, 10), (-2, 12)])
def test_an_armor_class_converts_to_dar(ac, dar):
    assert Game(rat("A1", ac=ac)).value("dar") == dar


def test_a_foe_can_be_a_full_character():
    game = Game(aria(), bran("C5", side="foe", player=""), phase="melee foe")
    game.strike("9 6", "Aria", who="Bran")
    assert game.life("Aria") == 30 - (6 - 5)


def test_a_sheets_modifiers_last_or_run_out():
    game = Game(aria(modifiers=["Ring +1 DAR", "Brew +2 strike for 2"]), ogre())
    game.next_moment()
    assert (game.value("dar"), game.value("melee_strike"), game.value("missile_strike")) == (6, 16, 15)
    assert "Brew" in game.next_moment()
    assert (game.value("dar"), game.value("melee_strike")) == (6, 14)


def test_losing_a_life_force_modifier_does_not_fell():
    game = Game(aria(wounds=28), ogre())
    game.do(SetModifier(target="Aria", name="Vigour", stat="life_force", amount=10))
    assert game.life("Aria") == 12
    game.set_value("Aria", "life", 4)
    game.do(SetModifier(target="Aria", name="Vigour"))
    assert (game.life("Aria"), game["Aria"].max_life) == (1, 30)


def test_the_card_shows_the_working():
    game = Game(aria())
    derived = dict(MOMENT.sheets.card(game.fight, game["Aria"]).sections)["Derived"]
    assert "DAR 5: mail 3 + shield 1 + Defense bonus 1" in derived
    assert "Melee Strike 14: (Might 15 + Agility 14) ÷ 2" in derived
