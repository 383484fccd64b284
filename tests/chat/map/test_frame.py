"""Which hexes the picture shows, how large it is, and the marks for those whom it leaves out."""

import pytest
from hypothesis import given, settings

from bot.chat.map import is_overview
from bot.chat.map.edge_marks import place_edge_marks
from bot.chat.map.frame import Frame, choose_frame
from bot.chat.map.layout import lay_out
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import parse
from bot.rules.scene import Scene
from tests.chat.map.scenes import any_scene, foe, hero, two_armies


def duel(hero_at, foe_at, *other_tokens, **scene_fields):
    """Return a scene of a hero and a foe, on a field that is too large to show whole in a crop."""
    return Scene(Field(24, 16), (hero("Aria", hero_at), foe("Ogre", foe_at), *other_tokens), **scene_fields)


def test_a_small_map_is_shown_whole_and_needs_no_close_up():
    scene = Scene(Field(14, 12), (hero("Aria", "A1"), foe("Ogre", "A2")))
    assert choose_frame(scene) == (range(14), range(12))
    assert not is_overview(scene)


def test_a_crop_is_centred_on_the_fighters():
    assert choose_frame(duel("L8", "M8")) == (range(6, 18), range(3, 12))


@pytest.mark.parametrize(
    ("corner", "overview", "columns", "rows"), [("N12", False, 14, 12), ("O12", True, 24, 16), ("N13", True, 24, 16)]
)
def test_fighters_more_than_14_columns_or_12_rows_apart_get_the_whole_field(corner, overview, columns, rows):
    scene = duel("A1", corner)
    assert is_overview(scene) == overview
    assert choose_frame(scene) == (range(columns), range(rows))


def test_the_fallen_are_shown_if_near_but_never_shrink_the_picture():
    assert choose_frame(duel("A1", "B1", foe("Rat", "N1", down=True))).shows(parse("N1"))
    assert not is_overview(duel("A1", "B1", foe("Rat", "X16", down=True)))


def test_a_close_up_is_centred_on_its_focus_and_stops_at_the_edge():
    assert choose_frame(duel("A1", "X16", focus=parse("L8"))) == (range(5, 18), range(2, 13))
    assert choose_frame(duel("A1", "X16", focus=parse("X16"))) == (range(11, 24), range(5, 16))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(any_scene())
def test_the_frame_keeps_to_the_field_and_leaves_nobody_out(scene):
    frame = choose_frame(scene)
    assert 0 <= frame.columns.start < frame.columns.stop <= scene.field.columns
    assert 0 <= frame.rows.start < frame.rows.stop <= scene.field.rows
    wanted = [token.at for token in scene.tokens if not token.down] if scene.focus is None else [scene.focus]
    assert all(frame.shows(at) for at in wanted)
    if not is_overview(scene):
        assert min(12, scene.field.columns) <= len(frame.columns) <= 14


def test_no_picture_is_much_taller_than_wide_unless_the_field_is():
    for columns in range(12, 15):
        for rows in range(1, 13):
            layout = lay_out(Frame(range(columns), range(rows)))
            assert layout.width <= 1200
            assert layout.height <= 1.2 * layout.width
    corridor = lay_out(Frame(range(3), range(60)))
    assert corridor.height <= 2 * corridor.width


def test_everyone_outside_a_close_up_is_counted_in_a_mark_of_their_own_side():
    layout = lay_out(Frame(range(20, 33), range(20, 31)), edge_marks=True)
    marks = place_edge_marks(layout, two_armies(100).tokens)
    assert sum(len(group) for group in marks.values()) == 100
    for (x, y), group in marks.items():
        is_in_upper_left = x + y < 1200
        assert {token.side for token in group} == {"party" if is_in_upper_left else "foe"}
