"""The rule with which the DN changes the map's size and theme."""

from dataclasses import replace

from bot.rules import names
from bot.rules.commands import SetMap
from bot.rules.common import events, placing
from bot.rules.context import AnyContext
from bot.rules.grid import hexes
from bot.rules.grid.field import THEMES, parse_size
from bot.rules.refusal import Refusal
from bot.rules.text import join_words

_MAX_NAMED = 4  # of the fighters who are in the way of a smaller map


def set_map(ctx: AnyContext, command: SetMap) -> None:
    """Resize the map from its top left corner, or give it another theme. Nothing is emitted if neither changes."""
    fight = ctx.fight
    if not fight.has_map:
        raise Refusal(f"{placing.NO_HEXES} Turn it on with /encounter options to change it.")
    field = fight.field
    if command.size:
        field = field.resized(*parse_size(command.size))
    if command.theme:
        field = replace(field, theme=names.resolve(command.theme, THEMES, "theme"))
    if field == fight.field:
        return
    if outside := [fighter for fighter in fight.fighters.values() if fighter.at not in field]:
        where = join_words((f"{fighter.name} at {hexes.label(fighter.at)}" for fighter in outside), most=_MAX_NAMED)
        raise Refusal(f"That size would leave {where} off the map. Move them first, or choose a larger one.")
    fight.field = field
    fight.traces = tuple(trace for trace in fight.traces if all(at in field for at in trace.hexes))
    ctx.emit(events.MapChanged(columns=field.columns, rows=field.rows, theme=field.theme))
