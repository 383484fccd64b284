"""The rule for `/dn terrain`, which lays terrain and props on the map."""

from bot.rules import names
from bot.rules.commands import Terrain
from bot.rules.common import events, placing
from bot.rules.context import AnyContext
from bot.rules.grid import hexes
from bot.rules.grid.field import PROPS, TERRAIN_KINDS, Feature
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, join_words

# An event holds this many of the hexes on which terrain was laid, which is more than its message lists.
_MAX_PLACES_RECORDED = 13
# A start that fits one of these means it, whatever else it fits, so that `w` is a wall.
_BASIC_KINDS = ("wall", "low", "high", "clear")


def lay_terrain(ctx: AnyContext, command: Terrain) -> None:
    """Lay terrain or a prop, or clear both away. A wall cannot go on a fighter, even a hidden one."""
    fight = ctx.fight
    if not fight.has_map:
        raise Refusal(f"{placing.NO_HEXES} Turn it on with /encounter options to lay terrain.")
    kind = _parse_kind(command.kind)
    area = fight.field.parse_hexes(command.hexes)
    if kind in PROPS:
        field = fight.field.with_feature(Feature(kind, tuple(hexes.in_order(area)), PROPS[kind]))
    elif kind == "clear":
        field = fight.field.with_terrain(kind, area).without_features(area)
    else:
        field = fight.field.with_terrain(kind, area)
    if occupants := [fighter for fighter in fight.fighters.values() if fighter.at in field.walls]:
        what = "A wall" if kind == "wall" else kind.capitalize()
        where = join_words(f"{fighter.name} at {hexes.label(fighter.at)}" for fighter in occupants)
        raise Refusal(f"{what} cannot go on a fighter: {where}. Move them with /dn place, or leave those hexes out.")
    fight.field = field
    ctx.emit(events.TerrainLaid(terrain=kind, places=hexes.in_order(area)[:_MAX_PLACES_RECORDED], count=len(area)))


def _parse_kind(text: str) -> str:
    """Return the one of `TERRAIN_KINDS` or `PROPS` that the text names, in the singular or the plural."""
    word = fold_name(names.strip_label(text)).removesuffix("s")
    basic_kinds = [kind for kind in _BASIC_KINDS if word and kind.startswith(word)]
    if basic_kinds:
        return basic_kinds[0]
    return names.resolve(word, (*TERRAIN_KINDS, *PROPS), "terrain or prop")
