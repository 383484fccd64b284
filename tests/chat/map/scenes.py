"""Scenes for the map's tests."""

from hypothesis import strategies as st

from bot.rules.grid.field import Field
from bot.rules.grid.hexes import hex_at, parse
from bot.rules.scene import Scene, Token, Trace


def hero(name, at, facing=0, health=None, **more):
    return Token(name, "party", parse(at), facing, health, **more)


def foe(name, at, facing=0, health=None, **more):
    return Token(name, "foe", parse(at), facing, health, **more)


def places(text):
    return tuple(map(parse, text.split()))


def army(count):
    """Two blocks, ten abreast, in opposite corners of the largest field."""
    party = [Token(f"Knight {i}", "party", hex_at(i % 10, i // 10), 3, 1) for i in range(count // 2)]
    foes = [Token(f"Goblin {i}", "foe", hex_at(59 - i % 10, 59 - i // 10), 0, 1) for i in range(count // 2)]
    return Scene(Field(60, 60), (*party, *foes))


@st.composite
def any_scene(draw, words=st.text(max_size=32)):  # noqa: B008
    columns, rows = draw(st.integers(1, 60)), draw(st.integers(1, 60))
    place = st.builds(hex_at, st.integers(0, columns - 1), st.integers(0, rows - 1))
    area, route = st.frozensets(place, max_size=6), st.lists(place, max_size=4).map(tuple)
    token = st.builds(
        Token,
        name=words,
        side=st.sampled_from(["party", "foe"]),
        at=place,
        facing=st.integers(0, 5),
        health=st.none() | st.floats(0, 1),
        down=st.booleans(),
        hidden=st.booleans(),
        awaited=st.booleans(),
        conditions=st.lists(words, max_size=5).map(tuple),
    )
    traces = st.lists(st.builds(Trace, st.sampled_from(["move", "hit", "miss"]), route), max_size=3)
    return Scene(
        Field(columns, rows, draw(area), draw(area), draw(area)),
        tuple(draw(st.lists(token, max_size=8, unique_by=lambda one: one.name))),
        tuple(draw(traces)),
        draw(st.none() | place),
        draw(area),
        draw(area),
        draw(route),
    )
