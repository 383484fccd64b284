"""What a dungeon does to a move in a fight. `common/moving.py` calls these for a fight that has one."""

from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.context import AnyContext
from bot.rules.dungeon import traps
from bot.rules.dungeon.model import door_state
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex
from bot.rules.state import Fighter


def cut_short(ctx: AnyContext, fighter: Fighter, path: list[Hex]) -> tuple[list[Hex], traps.Encounter | None]:
    """Return as much of a path as one of the Party gets to walk, and any trap that stops it.

    It also stops at a door that has been shut since it was last seen, and next to a sleeper.
    """
    fight = ctx.fight
    if visibility.knows_whole_map(fighter):
        return path, None
    shut = {door.at for door in fight.dungeon.doors if door_state(fight.progress, door) != "open"}
    asleep = [] if visibility.is_hidden(fight, fighter) else fight.sleepers
    too_near = HexSet([each.at for each in asleep if each.life and not each.peaceful]).with_neighbours()
    for index, at in enumerate(path):
        if at in shut or at in too_near:
            path = path[: index if at in shut else index + 1]
            break
    return traps.first_on(ctx, fighter, path)


def is_watched(fight: AnyFight, fighter: Fighter, trail: tuple[Hex, ...]) -> bool:
    """Whether the players may be told of a move. Under fog, they must see all of a foe's."""
    if fight.dungeon is None or not fight.dungeon.fog or not visibility.knows_whole_map(fighter):
        return True
    return all(at in fight.progress.visible for at in trail)
