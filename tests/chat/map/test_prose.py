"""The description of a scene in words."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.map import describe_map
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import parse
from bot.rules.scene import Scene, Trace
from tests.chat.map.scenes import any_scene, foe, hero, parse_hexes, two_armies


def describe_tokens(*tokens, hexes=True, **scene_fields):
    """Return the description of these tokens on an empty field."""
    return describe_map(Scene(Field(), tokens, **scene_fields), hexes=hexes)


@pytest.mark.parametrize(
    ("at", "direction"),
    {"B1": "north", "C2": "northeast", "C3": "southeast", "B3": "south", "A3": "southwest", "A2": "northwest"}.items(),
)
def test_neighbours_are_named_with_their_direction(at, direction):
    assert f"Aria at B2 (facing north) is next to Ogre ({direction})." in describe_tokens(
        hero("Aria", "B2"), foe("Ogre", at)
    )


@pytest.mark.parametrize(
    ("at", "distance", "direction"),
    [("E12", 7, "south"), ("I3", 4, "northeast"), ("B6", 3, "southwest"), ("K5", 6, "east"), ("A5", 4, "west")],
)
def test_the_nearest_opponent_is_given_with_distance_and_direction(at, distance, direction):
    text = describe_tokens(hero("Aria", "E5"), foe("Troll", "P12"), foe("Ogre", at), foe("Rat", "E6", down=True))
    assert f"Aria at E5 (facing north) is {distance} hexes from the nearest opponent, Ogre, to the {direction}." in text
    assert "Fallen: Rat at E6." in text


def test_a_fighters_state_is_described():
    ogre = foe("Ogre", "C3", facing=4, health=0.5, hidden=True, awaited=True, conditions=("on fire",))
    assert "Foes: Ogre at C3 (hidden, to act, on fire, facing southwest, half health or less)." in describe_tokens(ogre)


def test_terrain_is_summed_up_in_lines():
    field = Field(12, 10, walls=frozenset(parse_hexes("F1 F2 F3 A9 B9 C9")), low=frozenset(parse_hexes("E6")))
    text = describe_map(Scene(field, ()))
    assert "A1 to L10" in text
    assert "Walls: A9 to C9 and F1 to F3. Low obstacles: E6." in text
    assert "High" not in text


def test_the_private_view_and_last_events_are_described():
    text = describe_tokens(
        hero("Aria", "A1"),
        foe("Ogre", "A5"),
        reach=frozenset(parse_hexes("A2 A3")),
        in_range=frozenset(parse_hexes("A5")),
        path=parse_hexes("A1 A2 A3"),
        traces=(Trace("miss", parse_hexes("A5 A1")),),
    )
    for fact in ("In range: Ogre.", "reach 2 hexes", "A1 to A3, 2 steps", "a miss from A5 to A1"):
        assert fact in text


@pytest.mark.parametrize(("at", "words"), [("A2", "engaged with"), ("A3", "near"), ("A7", "near"), ("A8", "far from")])
def test_without_hexes_fighters_are_engaged_near_or_far(at, words):
    assert describe_tokens(hero("Aria", "A1"), foe("Ogre", at), hexes=False) == (
        f"Party: Aria is {words} Ogre.\nFoes: Ogre is {words} Aria."
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(any_scene(st.text("aeimnu", min_size=1, max_size=32)), st.integers(0, 1024))
def test_any_scene_keeps_to_its_limit_and_can_do_without_the_grid(scene, limit):
    gridless = describe_map(scene, limit, hexes=False)
    assert len(gridless) <= limit
    assert len(describe_map(scene, limit)) <= limit
    assert not re.search(r"(?i)hex|wall|obstacle|[a-z]\d|[*_`]", gridless)


@pytest.mark.parametrize("hexes", [True, False])
@pytest.mark.parametrize("limit", [300, 1024, 2000, 20_000])
def test_a_hundred_fighters_are_each_named_or_counted(limit, hexes):
    text = describe_map(two_armies(100), limit, hexes=hexes)
    assert len(text) <= limit
    for side, kind in (("Party", "Knight"), ("Foes", "Goblin")):
        line = re.search(f"{side}: .*", text)[0]
        counted = sum(map(int, re.findall(r"(\d+) (?:more|standing)\.$", line)))
        named = set(re.findall(rf"{kind} \d+", line))
        assert len(named) + counted == 50


def test_in_a_crowd_the_focus_keeps_its_detail():
    text = describe_map(replace(two_armies(100), focus=parse("BH60")), 400)
    assert re.search(r"Goblin 0 BH60, Knight \d+ is \d+ hexes northwest", text)
