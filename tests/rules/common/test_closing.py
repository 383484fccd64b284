"""Tests stopping on the fallen, and how near and how straight a move goes, in both systems."""

import pytest

from bot.rules import commands
from bot.rules.grid import hexes, paths
from bot.rules.grid.field import Field
from bot.rules.refusal import Refusal
from tests.rules.rig import Rig

BLOCKS = {"moment": {"strike": 10, "damage": "1d6", "life": 6}, "drn": {"monster": "goblin"}}


def ready_to_move(rules, *fighters, **setup):
    """Return a fight in which the first fighter, who is of the Party, is to move."""
    game = Rig(rules, *(BLOCKS[rules] | fighter for fighter in fighters), **setup)
    if rules == "moment":
        game.do(commands.Next(to="movement"))
    while fighters[0]["name"] not in game.state["waiting"]:
        game.do(commands.Next())
    return game


@pytest.mark.parametrize("rules", BLOCKS)
@pytest.mark.parametrize("to", ["Foe", "A3", "S S"])
def test_a_fighter_stops_on_a_body_in_a_corridor_and_the_body_shifts(rules, to):
    fighters = [
        {"name": "Hero", "side": "party", "at": "A1"},
        {"name": "Body", "at": "A3"},
        {"name": "Foe", "at": "A4"},
    ]
    game = ready_to_move(rules, *fighters, map={"size": "3x6", "walls": ["B1-B6"]})
    game.do(commands.Damage(target="Body", amount="99"))
    assert "Body is pushed aside to A2" in game.do(commands.Move(actor="Hero", to=to))
    assert (game.of("Hero")["at"], game.of("Body")["at"]) == ("A3", "A2")


def test_a_hidden_fighter_moves_no_body():
    fighters = [{"name": "Hero", "side": "party", "at": "A1"}, {"name": "Body", "at": "E5"}]
    game = ready_to_move("moment", *fighters, {"name": "Lurker", "at": "E7", "hidden": True})
    game.do(commands.Damage(target="Body", amount="99"))
    with pytest.raises(Refusal, match="nobody can stop there"):
        game.do(commands.Move(actor="Lurker", to="E5"))


def test_closing_goes_round_an_ally_who_stands_where_the_move_would_end():
    fighters = [
        {"name": "Orc", "at": "J8", "side": "party"},
        {"name": "Ally", "at": "G7", "side": "party"},
        {"name": "Bandit", "at": "D6"},
    ]
    for ally_at in ("G7", "G8"):
        fighters[1]["at"] = ally_at
        game = ready_to_move("drn", *fighters, map={"size": "12x10"})
        game.do(commands.Move(actor="Orc", to="Bandit"))
        assert hexes.distance(game["Orc"].at, game["Bandit"].at) == 6 - 3


def centre(at):
    """Return a hex's centre on the page, where neighbours are 1 apart."""
    column, row = hexes.column_row(at)
    return complex(column * 3**0.5 / 2, row + column % 2 / 2)


@pytest.mark.parametrize(
    ("start", "goal"), [("B10", "N13"), ("N13", "B10"), ("A1", "H15"), ("C14", "P2"), ("A5", "P5")]
)
def test_a_path_over_open_ground_keeps_to_the_straight_line(start, goal):
    start, goal = hexes.parse(start), hexes.parse(goal)
    path = paths.cheapest_path(paths.Ground(Field(16, 16), plain=1, low=2, high=3), start, goal)
    assert len(path) == hexes.distance(start, goal)
    along = (centre(goal) - centre(start)) / abs(centre(goal) - centre(start))
    # Of two neighbours on either side of a line, one is no more than half a step from it.
    assert max(abs(((centre(at) - centre(start)) / along).imag) for at in path) <= 0.5 + 1e-9
