"""Paints a dungeon's doors, traps and loot, and the heights of ropes and ladders. Lengths are in hex radii."""

from collections.abc import Iterator

from PIL import Image

from bot.chat.map import palette, token_sprites
from bot.chat.map.layout import CENTRE, Layout, towards
from bot.chat.map.palette import CLEAR, INK, WHITE, Colour
from bot.chat.map.sprites import Sketch, Sprite, cached_sprite, emoji_sprite, text_sprite
from bot.rules.grid.field import Feature
from bot.rules.scene import Landmark, Scene

_RAISED = 0.16  # A landmark is this far above the middle of its hex, which leaves room for the hex's name.
_BADGE_SCALE = 0.6
_BADGE_ANGLES = {"door": 270, "trap": 300, "loot": 60}
_STONE = (150, 146, 150)
_IRON = (58, 60, 72)
_PLAIN_PIN = "📍"  # what a scenario gives to a feature that has no icon


def icon_of(feature: Feature) -> str:
    """Return the emoji to draw for a feature. One that is climbed is a rope or a ladder, unless it has its own."""
    if feature.climb and feature.icon == _PLAIN_PIN:
        return "🪢" if "rope" in feature.name.casefold() else "🪜"
    return feature.icon


def paint_landmarks(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint each landmark that has a hex to itself, and the height of each climb. They go under the tokens."""
    for landmark, is_badge in _shown(layout, scene):
        if not is_badge:
            _sprite(landmark, layout.radius).stamp(
                canvas, towards(layout.centre(landmark.at), 0, layout.radius * _RAISED)
            )
    for feature in scene.field.features:
        if feature.climb and (at := next(filter(layout.shows, feature.hexes), None)) is not None:
            height = token_sprites.tag_sprite(f"{feature.climb} ft", round(layout.radius * 0.46))
            height.stamp(canvas, towards(layout.centre(at), 0, layout.radius * 0.6))


def paint_landmark_badges(canvas: Image.Image, layout: Layout, scene: Scene) -> None:
    """Paint, small and at the hex's side, each landmark that shares its hex. They go over the tokens."""
    for landmark, is_badge in _shown(layout, scene):
        if is_badge:
            centre = towards(layout.centre(landmark.at), _BADGE_ANGLES[landmark.kind], layout.radius * 0.62)
            _sprite(landmark, round(layout.radius * _BADGE_SCALE)).stamp(canvas, centre)


def _shown(layout: Layout, scene: Scene) -> Iterator[tuple[Landmark, bool]]:
    """Yield each door, trap and loot in the picture, and whether something else has the middle of its hex."""
    if not scene.landmarks:
        return
    # A door that the picture's edge cuts is drawn too, or it would look like a gap in the wall.
    shown = set(layout.hexes())
    occupied = {token.at for token in scene.tokens}
    taken = {at for feature in scene.field.features if feature.icon for at in feature.hexes}
    for landmark in scene.landmarks:
        if landmark.kind == "room" or landmark.at not in shown:
            continue
        # An open door and a sprung trap matter too little to cover a part of a token.
        is_covered = landmark.at in occupied and landmark.state not in ("open", "sprung")
        yield landmark, is_covered or landmark.at in taken
        taken.add(landmark.at)


def _sprite(landmark: Landmark, radius: int) -> Sprite:
    if landmark.kind == "door":
        return door_sprite(landmark.state, radius)
    if landmark.state == "sprung":
        return _sprung_trap_sprite(radius)
    emoji = "⚠️" if landmark.kind == "trap" else "💰"
    return emoji_sprite(emoji, round(radius * 1.1)) if landmark.is_known else _secret_sprite(emoji, radius)


@cached_sprite
def door_sprite(state: str, radius: int) -> Sprite:
    """Return a door in a stone arch: shut, swung open, padlocked, or violet with an S if it is secret."""
    sketch = Sketch(radius, extent=0.8)
    _draw_arch(sketch, 0.59, INK)
    _draw_arch(sketch, 0.54, WHITE if state == "secret" else _STONE)
    _draw_arch(sketch, 0.43, INK)
    if state == "secret":
        _draw_arch(sketch, 0.4, palette.VIOLET)
        return sketch.to_sprite().under(text_sprite("S", round(radius * 0.85), INK), (0, radius * 0.08))
    if state == "open":
        _draw_arch(sketch, 0.39, CLEAR)
        sketch.block((0, 0.6), 0.39, 0.1, CLEAR)
        leaf = [(-0.42, -0.28), (-0.16, -0.14), (-0.16, 0.68), (-0.42, 0.56)]
        sketch.polygon(leaf, palette.DOOR)
        sketch.outline(leaf, INK, width=0.05)
        return sketch.to_sprite()
    if state == "locked":
        _draw_arch(sketch, 0.39, _IRON)
        return sketch.to_sprite().under(emoji_sprite("🔒", round(radius * 0.74)), (0, radius * 0.02))
    _draw_arch(sketch, 0.39, palette.DOOR)
    for x in (-0.13, 0.13):
        sketch.line([(x, -0.46), (x, 0.52)], palette.TIMBER, width=0.04)
    for y in (-0.16, 0.34):
        sketch.block((0, y), 0.39, 0.035, palette.TIMBER)
    sketch.disc((0.25, 0.1), 0.07, palette.GOLD)
    return sketch.to_sprite()


def _draw_arch(sketch: Sketch, half_width: float, colour: Colour) -> None:
    """Fill an arch. All arches share the centre of their curve, and their sill."""
    sketch.disc((0, -0.12), half_width, colour)
    sketch.block((0, 0.22), half_width, 0.34, colour)


@cached_sprite
def _sprung_trap_sprite(radius: int) -> Sprite:
    """Return a trap's sign, grey and crossed out as the fallen are."""
    sign = Sprite(emoji_sprite("⚠️", radius).pixels.convert("LA").convert("RGBA"))
    cross = Sketch(radius, extent=0.45)
    for angle in (45, 135):
        cross.line([towards(CENTRE, angle, -0.5), towards(CENTRE, angle, 0.5)], palette.TIMBER, width=0.1)
    return sign.faded(0.8).under(cross.to_sprite())


@cached_sprite
def _secret_sprite(emoji: str, radius: int) -> Sprite:
    """Return an emoji on violet in a broken ring, which as on a token means that the players do not know of it."""
    sketch = Sketch(radius, extent=0.7)
    for angle in range(0, 360, 45):
        sketch.sector(0.68, angle, angle + 28, INK)
    sketch.disc(CENTRE, 0.58, palette.VIOLET)
    return sketch.to_sprite().under(emoji_sprite(emoji, round(radius * 0.86)), (0, -radius * 0.04))
