"""Builds scenes for the map's tests."""

from hypothesis import strategies as st

from bot.rules.grid.field import TERRAIN_KINDS, THEMES, Feature, Field
from bot.rules.grid.hexes import hex_at, parse
from bot.rules.scene import Scene, Token, Trace

ANY_NAME = st.text(max_size=32)


def hero(name, at, facing=0, health=None, **token_fields):
    """Return a token of the Party, on a hex such as "C4"."""
    return Token(name, "party", parse(at), facing, health, **{"emoji": "🧙", **token_fields})


def foe(name, at, facing=0, health=None, **token_fields):
    """Return a foe's token, on a hex such as "C4"."""
    return Token(name, "foe", parse(at), facing, health, **{"emoji": "🐺", **token_fields})


def parse_hexes(text):
    """Return the hexes in a list such as "A1 B2", in order."""
    return tuple(parse(label) for label in text.split())


def two_armies(fighter_count):
    """Return a scene of two equal blocks, ten abreast, in opposite corners of the largest field."""
    party = []
    foes = []
    for number in range(fighter_count // 2):
        row, column = divmod(number, 10)
        party.append(Token(f"Knight {number}", "party", hex_at(column, row), facing=3, health=1, emoji="🧙"))
        foes.append(Token(f"Goblin {number}", "foe", hex_at(59 - column, 59 - row), facing=0, health=1, emoji="🐺"))
    return Scene(Field(60, 60), (*party, *foes))


@st.composite
def any_scene(draw, names=ANY_NAME):
    """Generate a scene of any size for Hypothesis. `names` generates the names of its fighters and conditions."""
    columns = draw(st.integers(1, 100))
    rows = draw(st.integers(1, 100))
    any_hex = st.builds(hex_at, st.integers(0, columns - 1), st.integers(0, rows - 1))
    any_area = st.frozensets(any_hex, max_size=6)
    any_path = st.lists(any_hex, max_size=4).map(tuple)
    any_token = st.builds(
        Token,
        name=names,
        side=st.sampled_from(["party", "foe"]),
        at=any_hex,
        facing=st.integers(0, 5),
        health=st.none() | st.floats(0, 1),
        down=st.booleans(),
        hidden=st.booleans(),
        awaited=st.booleans(),
        conditions=st.lists(names, max_size=5).map(tuple),
        emoji=st.sampled_from(["", "🐺", "🛡️"]),
        number=st.integers(0, 999),
        big=st.booleans(),
    )
    any_trace = st.builds(Trace, st.sampled_from(["move", "hit", "miss"]), any_path)
    field = Field(columns, rows, theme=draw(st.sampled_from(THEMES)))
    for terrain in TERRAIN_KINDS:
        field = field.with_terrain(terrain, draw(any_area))
    return Scene(
        field=field.with_feature(Feature(draw(names), (draw(any_hex),), "🔥")),
        framing=draw(st.sampled_from(["board", "personal", "whole"])),
        tokens=tuple(draw(st.lists(any_token, max_size=8, unique_by=lambda token: token.name))),
        traces=tuple(draw(st.lists(any_trace, max_size=3))),
        focus=draw(st.none() | any_hex),
        reach=draw(any_area),
        in_range=draw(any_area),
        path=draw(any_path),
    )
