"""How an automatic foe gets at a Party that is behind a shut door."""

from collections.abc import Iterator

from bot.rules.api import AnyFight, AnySystem
from bot.rules.commands import Act, Manage
from bot.rules.common import moving, tactics
from bot.rules.dungeon.model import door_state
from bot.rules.grid import paths
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import label
from bot.rules.grid.walking import shortest_path
from bot.rules.state import Fighter

_TACTICS_THAT_STAY = ("guard", "coward")


def commands(system: AnySystem, fight: AnyFight, foe: Fighter) -> Iterator[Act]:
    """Yield what the foe tries before its tactic. That is nothing unless its shortest way is through a closed door."""
    assert fight.dungeon is not None
    closed = [door.at for door in fight.dungeon.doors if door_state(fight.progress, door) == "closed"]
    if foe.side != "foe" or foe.tactic in _TACTICS_THAT_STAY or not closed or (not foe.unseen and fight.dungeon.fog):
        return
    quarry = HexSet([opponent.at for opponent in fight.opponents(foe)])
    path = shortest_path(fight.field.open_hexes | HexSet(closed), foe.at, quarry) or []
    first_door = next((index for index, at in enumerate(path) if at in closed), None)
    if first_door is None:
        return
    # Where an action can be given early, it is held until the foe has got there.
    if not getattr(foe, "holding", None):
        yield Manage(actor=foe.name, action="door", at=label(path[first_door]), item="open")
    movement = system.choices.movement(fight, foe, "walk")
    if part := paths.affordable_part(moving.ground_for(fight, foe, movement), path[:first_door], movement.budget):
        yield tactics.move_along(foe, part)
