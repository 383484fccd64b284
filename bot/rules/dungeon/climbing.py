"""`/manage action:use` on a rope or a ladder, which means to climb it. `grid.paths` has what that costs."""

from dataclasses import replace

from bot.rules import names, visibility
from bot.rules.api import AnyFight
from bot.rules.commands import Act, Manage, Move
from bot.rules.context import AnyContext
from bot.rules.dungeon import exploring, working
from bot.rules.grid import hexes
from bot.rules.state import Fighter
from bot.rules.text import fold_name


def as_move(fight: AnyFight, fighter: Fighter, command: Act) -> Move | None:
    """Return the move onto the rope or ladder that a command uses, or None if it uses none that the fighter is off."""
    if not (isinstance(command, Manage) and fold_name(names.strip_label(command.action)) == "use"):
        return None
    # A rope in the fog must not change which refusal comes first.
    climbable = visibility.without_hidden(fight, fighter).field.climbable
    if not climbable:
        return None
    place = working.resolved(fight, fighter, replace(command, action="use")).at
    feature = climbable.get(fight.field.parse_hex(place))
    if feature is None or fighter.at in feature.hexes:
        return None
    return Move(actor=fighter.name, to=place, more=True, alone=not exploring.may_lead(fight, fighter))


def finish(ctx: AnyContext, fighter: Fighter, move: Move) -> None:
    """Count the rope or ladder as used, unless the move from `as_move` was stopped short of it."""
    if fighter.side == "party" and hexes.label(fighter.at) == move.to:
        working.use(ctx, fighter, ctx.fight.field.climbable[fighter.at].name)
