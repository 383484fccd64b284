"""How automatic fighters move and strike."""

import pytest

from bot.rules.commands import Auto, Done, Next, SetOptions
from tests.rules.moment.game import Game, aria, ogre, rat


def play_one_moment(foe, tactic, **setup):
    """Let the foe follow the tactic while Aria passes. Return the fight, and the kind of each strike made."""
    game = Game(aria(), foe, **setup)
    assert game.do(Auto(tactic=tactic)) == ""
    game.act(Done, until="moment")
    return game, [facts["way"] for facts in game.facts("strike")]


@pytest.mark.parametrize(
    ("tactic", "start", "end", "ways"),
    [("brute", "C9", "C5", ["melee"]), ("brute", "C18", "C6", ["missile"]), ("guard", "C9", "C9", ["missile"]),
     ("guard", "C5", "C5", ["melee"]), ("archer", "C12", "C12", ["missile"]), ("archer", "C20", "C18", [])],
)  # fmt: skip
def test_each_tactic_moves_and_strikes_in_its_own_way(tactic, start, end, ways):
    game, strikes = play_one_moment(ogre(start, missile="sling"), tactic)
    assert (game.at("Ogre"), strikes) == (end, ways)


@pytest.mark.parametrize(("rows", "end", "ways"), [(20, "C17", []), (5, "C5", ["melee"])])
def test_a_coward_keeps_away_and_fights_only_when_cornered(rows, end, ways):
    corridor = {"size": f"5x{rows}", "walls": [f"B1-B{rows}", f"D1-D{rows}"]}
    game, strikes = play_one_moment(ogre(missile="sling"), "coward", map=corridor)
    assert (game.at("Ogre"), strikes) == (end, ways)


def test_an_archer_closes_in_with_the_map_off():
    game = Game(aria(), ogre("C20", missile="sling"))
    game.do(SetOptions(values={"map": False}))
    game.do(Auto(tactic="archer"))
    game.act(Done, until="moment")
    assert game.at("Ogre") == "C18"


def test_each_fighter_gets_the_tactic_that_suits_it():
    game = Game(aria(), {"monster": "goblin archer", "wits": False}, {"monster": "wolf"}, {"monster": "orc"})
    game.do(Auto())
    assert [game[name].tactic for name in ("Goblin Archer", "Wolf", "Orc")] == ["archer", "brute", "cunning"]


def test_a_tactic_for_one_phase_ends_with_it_for_the_whole_side():
    game = Game(aria(), ogre("C19"), rat("K4", missile="sling"), phase="missile foe")
    game.do(Auto(tactic="guard", once=True))
    assert len(game.facts("strike")) == 1
    game.do(Next())
    assert (game.now, game.waiting) == (("movement", "foe"), ["Ogre", "Rat"])


def test_the_dn_takes_automatic_fighters_back():
    game, _ = play_one_moment(ogre("C20"), "brute")
    game.do(Auto(tactic="off"))
    game.skip_to("movement", "foe")
    assert game.waiting == ["Ogre"]
