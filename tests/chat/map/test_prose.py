import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.map import describe
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import parse
from bot.rules.scene import Scene, Trace
from tests.chat.map.scenes import any_scene, army, foe, hero, places


def tell(*tokens, hexes=True, **more):
    return describe(Scene(Field(), tokens, **more), hexes=hexes)


@pytest.mark.parametrize(
    ("at", "way"),
    {"B1": "north", "C2": "northeast", "C3": "southeast", "B3": "south", "A3": "southwest", "A2": "northwest"}.items(),
)
def test_neighbours_are_named_with_their_direction(at, way):
    assert f"Aria at B2 (facing north) is next to Ogre ({way})." in tell(hero("Aria", "B2"), foe("Ogre", at))


@pytest.mark.parametrize(
    ("at", "gap", "way"),
    [("E12", 7, "south"), ("I3", 4, "northeast"), ("B6", 3, "southwest"), ("K5", 6, "east"), ("A5", 4, "west")],
)
def test_the_nearest_opponent_is_given_with_distance_and_direction(at, gap, way):
    text = tell(hero("Aria", "E5"), foe("Troll", "P12"), foe("Ogre", at), foe("Rat", "E6", down=True))
    assert f"Aria at E5 (facing north) is {gap} hexes from the nearest opponent, Ogre, to the {way}." in text
    assert "Fallen: Rat at E6." in text


def test_a_fighters_state_is_told():
    ogre = foe("Ogre", "C3", 4, 0.5, hidden=True, awaited=True, conditions=("on fire",))
    assert "Foes: Ogre at C3 (hidden, to act, on fire, facing southwest, half health or less)." in tell(ogre)


def test_terrain_is_summed_up_in_lines():
    field = Field(12, 10, frozenset(places("F1 F2 F3 A9 B9 C9")), frozenset(places("E6")))
    text = describe(Scene(field, ()))
    assert "A1 to L10" in text
    assert "Walls: A9 to C9 and F1 to F3. Low obstacles: E6." in text
    assert "High" not in text


def test_the_private_view_and_last_events_are_told():
    text = tell(
        hero("Aria", "A1"),
        foe("Ogre", "A5"),
        reach=frozenset(places("A2 A3")),
        in_range=frozenset(places("A5")),
        path=places("A1 A2 A3"),
        traces=(Trace("miss", places("A5 A1")),),
    )
    for fact in ("In range: Ogre.", "reach 2 hexes", "A1 to A3, 2 steps", "a miss from A5 to A1"):
        assert fact in text


@pytest.mark.parametrize(("at", "words"), [("A2", "engaged with"), ("A3", "near"), ("A7", "near"), ("A8", "far from")])
def test_without_hexes_fighters_are_engaged_near_or_far(at, words):
    assert tell(hero("Aria", "A1"), foe("Ogre", at), hexes=False) == (
        f"Party: Aria is {words} Ogre.\nFoes: Ogre is {words} Aria."
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(any_scene(st.text("aeimnu", min_size=1, max_size=32)), st.integers(0, 1024))
def test_any_scene_keeps_to_its_limit_and_can_do_without_the_grid(scene, limit):
    plain = describe(scene, limit, hexes=False)
    assert len(plain) <= limit
    assert len(describe(scene, limit)) <= limit
    assert not re.search(r"(?i)hex|wall|obstacle|[a-z]\d|[*_`]", plain)


@pytest.mark.parametrize("hexes", [True, False])
@pytest.mark.parametrize("limit", [300, 1024, 2000, 20_000])
def test_a_hundred_fighters_are_each_named_or_counted(limit, hexes):
    text = describe(army(100), limit, hexes=hexes)
    assert len(text) <= limit
    for side, kind in (("Party", "Knight"), ("Foes", "Goblin")):
        line = re.search(f"{side}: .*", text)[0]
        counted = sum(map(int, re.findall(r"(\d+) (?:more|standing)\.$", line)))
        assert len(set(re.findall(rf"{kind} \d+", line))) + counted == 50


def test_in_a_crowd_the_focus_keeps_its_detail():
    text = describe(replace(army(100), focus=parse("BH60")), 400)
    assert re.search(r"Goblin 0 BH60, Knight \d+ is \d+ hexes northwest", text)
