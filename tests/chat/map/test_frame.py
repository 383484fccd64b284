import pytest
from hypothesis import given, settings

from bot.chat.map import is_overview
from bot.chat.map.frame import Frame, frame
from bot.chat.map.layout import lay_out
from bot.chat.map.margins import place_marks
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import parse
from bot.rules.scene import Scene
from tests.chat.map.scenes import any_scene, army, foe, hero


def duel(a, b, *others, **more):
    return Scene(Field(24, 16), (hero("Aria", a), foe("Ogre", b), *others), **more)


def test_a_small_map_is_shown_whole_and_needs_no_close_up():
    scene = Scene(Field(14, 12), (hero("Aria", "A1"), foe("Ogre", "A2")))
    assert frame(scene) == (range(14), range(12))
    assert not is_overview(scene)


def test_a_crop_is_centred_on_the_fighters():
    assert frame(duel("L8", "M8")) == (range(6, 18), range(3, 12))


@pytest.mark.parametrize(("corner", "overview"), [("N12", False), ("O12", True), ("N13", True)])
def test_fighters_more_than_14_columns_or_12_rows_apart_get_the_whole_field(corner, overview):
    scene = duel("A1", corner)
    assert is_overview(scene) == overview
    assert frame(scene) == ((range(24), range(16)) if overview else (range(14), range(12)))


def test_the_fallen_are_shown_if_near_but_never_shrink_the_picture():
    assert frame(duel("A1", "B1", foe("Rat", "N1", down=True))).shows(parse("N1"))
    assert not is_overview(duel("A1", "B1", foe("Rat", "X16", down=True)))


def test_a_close_up_is_centred_on_its_focus_and_stops_at_the_edge():
    assert frame(duel("A1", "X16", focus=parse("L8"))) == (range(5, 18), range(2, 13))
    assert frame(duel("A1", "X16", focus=parse("X16"))) == (range(11, 24), range(5, 16))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(any_scene())
def test_the_frame_keeps_to_the_field_and_leaves_nobody_out(scene):
    shown = frame(scene)
    assert 0 <= shown.columns.start < shown.columns.stop <= scene.field.columns
    assert 0 <= shown.rows.start < shown.rows.stop <= scene.field.rows
    wanted = [token.at for token in scene.tokens if not token.down] if scene.focus is None else [scene.focus]
    assert all(map(shown.shows, wanted))
    if not is_overview(scene):
        assert min(12, scene.field.columns) <= len(shown.columns) <= 14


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
    marks = place_marks(layout, army(100).tokens)
    assert sum(map(len, marks.values())) == 100
    for (x, y), crowd in marks.items():
        assert {token.side for token in crowd} == {"party" if x + y < 1200 else "foe"}
