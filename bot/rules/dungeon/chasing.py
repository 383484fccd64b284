"""How an automatic foe gets at a Party that is behind a shut door, or out of sight."""

from collections.abc import Iterator

from bot.rules.api import AnyFight, AnySystem
from bot.rules.commands import Act, Manage
from bot.rules.common import moving, tactics
from bot.rules.dungeon.model import door_state
from bot.rules.grid import paths
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import Hex, label
from bot.rules.grid.walking import shortest_path
from bot.rules.state import Fighter

_TACTICS_THAT_STAY = ("guard", "coward")


def _gives_chase(fighter: Fighter) -> bool:
    return fighter.side == "foe" and fighter.tactic not in _TACTICS_THAT_STAY and "shaken" not in fighter.conditions


def through_doors(system: AnySystem, fight: AnyFight, foe: Fighter) -> Iterator[Act]:
    """Yield what the foe tries before its tactic. That is nothing unless its shortest way is through a closed door."""
    assert fight.dungeon is not None
    closed = [door.at for door in fight.dungeon.doors if door_state(fight.progress, door) == "closed"]
    if not _gives_chase(foe) or not closed or (not foe.unseen and fight.dungeon.fog):
        return
    quarry = HexSet([opponent.at for opponent in fight.opponents(foe)])
    path = shortest_path(fight.field.open_hexes | HexSet(closed), foe.at, quarry) or []
    first_door = next((index for index, at in enumerate(path) if at in closed), None)
    if first_door is None:
        return
    # Where an action can be given early, it is held until the foe has got there.
    if not getattr(foe, "holding", None):
        yield Manage(actor=foe.name, action="door", at=label(path[first_door]), item="open")
    yield from _move_along(system, fight, foe, path[:first_door])


def into_sight(system: AnySystem, fight: AnyFight, foe: Fighter) -> Iterator[Act]:
    """Yield what an unseen foe tries after its tactic: a move to where the Party sees it.

    A tactic may hang back for a round or two, and by then the Party would have lost the foe.
    """
    if foe.unseen and _gives_chase(foe):
        floor = fight.field.open_hexes
        free = (fight.progress.visible & floor) - HexSet([other.at for other in fight.in_sight() if other.life])
        yield from _move_along(system, fight, foe, shortest_path(floor, foe.at, free) or [])


def _move_along(system: AnySystem, fight: AnyFight, foe: Fighter, path: list[Hex]) -> Iterator[Act]:
    """Yield the move along as much of a path as the foe can walk, if that is any."""
    movement = system.choices.movement(fight, foe, "walk")
    if part := paths.affordable_part(moving.ground_for(fight, foe, movement), path, movement.budget):
        yield tactics.move_along(foe, part)
