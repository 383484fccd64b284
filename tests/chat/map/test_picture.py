"""The map picture, checked by looking at its pixels."""

import io
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from PIL import Image, ImageChops

from bot.chat.map import draw_map, palette
from bot.chat.map.badges import choose_badges
from bot.chat.map.frame import choose_frame
from bot.chat.map.layout import lay_out
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import parse
from bot.rules.scene import Scene, Trace
from tests.chat.map.scenes import any_scene, foe, hero, parse_hexes, two_armies

FIELD = Field(14, 12)


class Picture:
    """The picture of a scene, with ways to look at the pixels round a hex such as "C4". Lengths are in hex radii."""

    def __init__(self, *tokens, field=FIELD, **scene_fields):
        scene = Scene(field, tokens, **scene_fields)
        self.image = Image.open(io.BytesIO(draw_map(scene))).convert("RGB")
        self.layout = lay_out(choose_frame(scene))

    def colour(self, at, right=0, down=0):
        """Return the colour of the pixel that is this far right of the hex's centre, and this far down."""
        x, y = self.layout.centre(parse(at))
        radius = self.layout.radius
        return self.image.getpixel((round(x + right * radius), round(y + down * radius)))

    def patch(self, at, half_side=0.8):
        """Return the square of the picture that is centred on the hex."""
        x, y = self.layout.centre(parse(at))
        reach = round(self.layout.radius * half_side)
        return self.image.crop((x - reach, y - reach, x + reach, y + reach))

    def count(self, at, colour, half_side=0.8):
        """Return how many pixels of the hex's patch have this colour."""
        return count_pixels(self.patch(at, half_side), colour)


def count_pixels(image, colour):
    """Return how many pixels of the image have exactly this colour."""
    return sum(count for count, pixel_colour in image.getcolors() if pixel_colour == colour)


def test_neighbours_are_equally_far_apart_and_column_b_sits_lower():
    layout = Picture().layout
    x, y = layout.centre(parse("B2"))
    gap = layout.radius * math.sqrt(3)
    for direction, at in enumerate(parse_hexes("B1 C2 C3 B3 A3 A2")):
        angle = math.radians(60 * direction)
        assert layout.centre(at) == pytest.approx((x + gap * math.sin(angle), y - gap * math.cos(angle)), abs=1)


def test_each_hex_shows_its_own_label_in_type_of_28_pixels():
    picture = Picture()
    names = [f"{letter}{row}" for letter in "ABCDEFGHIJKLMN" for row in range(1, 13)]
    assert len({picture.patch(name, half_side=0.5).tobytes() for name in names}) == len(names)
    patch = picture.patch("E4", half_side=0.5)
    _, top, _, bottom = ImageChops.difference(patch, Image.new("RGB", patch.size, palette.FLOOR)).getbbox()
    assert picture.image.width == 1200
    assert bottom - top >= 28 * 0.729  # the height of this font's capitals


def test_terrain_differs_in_pattern_as_well_as_colour():
    patterns = []
    for terrain, background in (("wall", palette.WALL), ("low", palette.LOW), ("high", palette.HIGH)):
        picture = Picture(field=FIELD.with_terrain(terrain, frozenset(parse_hexes("C4"))))
        assert picture.count("C4", background) > 1500
        assert picture.count("E4", background) < 20
        spots = [(x / 20, y / 20) for x in range(-9, 10) for y in range(8, 16)]
        patterns.append({spot for spot in spots if picture.colour("C4", *spot) != background})
    for pattern, other_pattern in combinations(patterns, 2):
        assert len(pattern.symmetric_difference(other_pattern)) > 40


def test_the_party_are_blue_circles_and_foes_red_squares():
    picture = Picture(hero("Aria", "C4"), foe("Ogre", "H9"))
    assert picture.colour("C4", 0, 0.45) == palette.PARTY
    assert picture.colour("H9", 0, 0.45) == picture.colour("H9", 0.5, 0.5) == palette.FOE
    assert picture.colour("C4", 0.48, 0.48) != palette.PARTY


@pytest.mark.parametrize("facing", range(6))
def test_the_nose_points_the_way_a_fighter_faces(facing):
    picture = Picture(hero("Aria", "C4", facing, conditions=("pinned", "held", "prone")))
    for direction in range(6):
        angle = math.radians(60 * direction)
        is_white = picture.colour("C4", 0.76 * math.sin(angle), -0.76 * math.cos(angle)) == palette.WHITE
        assert is_white == (direction == facing)


def test_the_bar_is_as_long_as_the_health_and_absent_if_that_is_secret():
    picture = Picture(foe("A", "C4", health=1), foe("B", "E4", health=0.6), foe("C", "G4"), foe("D", "I4", health=0.01))
    assert picture.count("E4", palette.GREEN) / picture.count("C4", palette.GREEN) == pytest.approx(0.6, abs=0.03)
    assert picture.colour("G4", 0, 0.33) == palette.FOE
    assert picture.count("I4", palette.ORANGE) > 0


def test_the_fallen_and_hidden_lose_their_fill():
    picture = Picture(foe("A", "C4"), foe("B", "E4", down=True), foe("C", "G4", hidden=True))
    assert picture.colour("C4", 0, 0.42) == palette.FOE
    assert picture.colour("E4", 0, 0.42) == picture.colour("G4", 0, 0.42) == palette.INK
    assert picture.count("G4", palette.FOE_LIGHT) > 100 > picture.count("E4", palette.FOE_LIGHT)


@pytest.mark.parametrize("state", ["down", "hidden"])
def test_a_shared_hex_shows_both_with_the_standing_one_in_the_middle(state):
    aria = hero("Aria", "C4")
    rat = foe("Rat", "C4", **{state: True})
    shared = Picture(aria, rat)
    assert shared.colour("C4", 0, 0.45) == palette.PARTY
    assert shared.patch("C4") == Picture(rat, aria).patch("C4") != Picture(aria).patch("C4")


def test_the_awaited_the_reachable_and_those_in_range_are_marked():
    tokens = hero("Aria", "C4", awaited=True), foe("Ogre", "H9"), foe("Rat", "K9")
    picture = Picture(
        *tokens,
        reach=frozenset(parse_hexes("C5 C6")),
        in_range=frozenset(parse_hexes("H9")),
        path=parse_hexes("C4 C5 C6"),
    )
    assert [picture.colour(at, 0.96, 0) for at in ("C4", "H9")] == [palette.GOLD, palette.PINK]
    assert picture.count("K9", palette.GOLD, half_side=1) == picture.count("K9", palette.PINK, half_side=1) == 0
    assert [picture.colour(at, 0.6, 0) for at in ("C5", "C7")] == [palette.REACH, palette.FLOOR]
    assert picture.colour("C5", 0, 0.87) == picture.colour("C6", 0.9, 0) == palette.WHITE


def test_a_hit_between_neighbours_shows_and_differs_from_a_miss():
    tokens = hero("Aria", "C4", facing=3), foe("Ogre", "C5")
    hit = Picture(*tokens, traces=(Trace("hit", parse_hexes("C4 C5")),))
    miss = Picture(*tokens, traces=(Trace("miss", parse_hexes("C4 C5")),))
    assert hit.count("C5", palette.ORANGE, half_side=1.2) > 200
    assert miss.count("C5", palette.ORANGE, half_side=1.2) == 0
    assert miss.count("C5", palette.PALE, half_side=1.2) > 50


def test_a_move_leaves_a_trail():
    picture = Picture(hero("Aria", "C6"), traces=(Trace("move", parse_hexes("C4 C5 C6")),))
    assert picture.colour("C4", 0, 0.87) == palette.PALE != picture.colour("C3", 0, 0.87)


def test_each_condition_has_its_own_badge():
    names = ("pinned", "prone", "poisoned", "petrified", "燃烧", "🔥", "")
    badges = choose_badges(Scene(FIELD, (foe("A", "A1", conditions=names),)))
    assert len({badge.symbol for badge in badges.values()}) == 7
    assert Picture(foe("Ogre", "C4", conditions=("defending",))).count("C4", palette.GREEN, half_side=1.2) > 150


def test_a_close_up_marks_the_standing_outside_it_at_the_nearest_edge():
    tokens = hero("Aria", "T20"), foe("Ogre", "AN20"), foe("Rat", "A20", down=True)
    image = Picture(*tokens, field=Field(40, 40), focus=parse("T20")).image
    right_margin = image.crop((1110, 450, 1200, 700))
    assert count_pixels(right_margin, palette.FOE) == count_pixels(image, palette.FOE) > 500


def test_a_hundred_fighters_on_the_largest_field_are_each_on_their_hex():
    scene = two_armies(100)
    picture = Picture(*scene.tokens, field=scene.field)
    assert max(picture.image.size) < 2500
    for token in scene.tokens:
        x, y = picture.layout.centre(token.at)
        patch = picture.image.crop((x - 10, y - 10, x + 10, y + 10))
        assert count_pixels(patch, palette.PARTY if token.side == "party" else palette.FOE) > 20


@settings(derandomize=True, max_examples=40, deadline=None)
@given(any_scene())
def test_any_scene_makes_an_opaque_png(scene):
    image = Image.open(io.BytesIO(draw_map(scene)))
    image.load()
    assert image.format == "PNG"
    assert not image.has_transparency_data


def test_threads_draw_the_same_pictures():
    scenes = [replace(two_armies(12), focus=parse(f"E{row}")) for row in range(1, 9)] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw_map, scenes)) == list(map(draw_map, scenes))


def test_the_palette_fits_a_byte():
    assert len(palette.COLOURS) <= 256
