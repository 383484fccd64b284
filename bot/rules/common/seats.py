"""Who plays whom: claiming and assigning fighters, being away, and handing the DN's seat on."""

from bot.rules import names
from bot.rules.api import AnyFight
from bot.rules.commands import Assign, Away, Claim, Transfer
from bot.rules.common import events, selecting
from bot.rules.context import AnyContext
from bot.rules.party.events import WentAwayBetweenFights
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.text import join_words


def claimable(fight: AnyFight) -> list[str]:
    """Return the names of the Party's fighters in sight that nobody plays, and that are kept for nobody."""
    return [
        fighter.name
        for fighter in fight.in_sight()
        if fighter.side == "party" and fighter.player is None and not (fighter.reserved or fighter.in_party)
    ]


def claim(ctx: AnyContext, command: Claim, user: int) -> Fighter:
    """Give the member `user` a free fighter of the Party, and return it. The only one need not be named."""
    free_names = claimable(ctx.fight)
    if not free_names:
        raise Refusal("There is no Party fighter left to claim. Make your own with /character create, then /join.")
    if not command.name and len(free_names) > 1:
        choices = join_words(free_names, "or")
        raise Refusal(f"Say which with the option character: {choices}. Or use /character create.")
    name = names.resolve(command.name, free_names, "free fighter") if command.name else free_names[0]
    fighter: Fighter = ctx.fight.fighters[name]
    fighter.player = user
    fighter.tactic = ""
    ctx.emit(events.Assigned(who=fighter.name, user=user))
    return fighter


def assign(ctx: AnyContext, command: Assign) -> None:
    """Give fighters to a member to play, or back to the DN. They lose any orders that they had.

    A member who was kept out is thereby let back.
    """
    if command.to:
        ctx.fight.let_back(command.to)
    for fighter in selecting.select(ctx.fight, command.target):
        fighter.player = None if command.to == ctx.fight.dn else command.to
        fighter.reserved = ""
        fighter.plan = None
        fighter.away = False
        fighter.tactic = ""
        ctx.emit(events.Assigned(who=fighter.name, user=ctx.fight.controller(fighter)))


def set_away(ctx: AnyContext, command: Away) -> None:
    """Mark all of the member's fighters as not to be waited for, or as back, which also ends any tactic of theirs."""
    user = ctx.seat.user
    own = [fighter for fighter in ctx.fight.fighters.values() if fighter.player == user]
    if not own:
        advice = "Use /encounter pause or /dn auto." if ctx.by_dn else "Use /join to get one."
        if ctx.by_dn and not ctx.fight.has_turns:
            advice = "Nothing waits for the DN until there is a fight."
        raise Refusal(f"You play no fighter of your own here. {advice}")
    for fighter in own:
        fighter.away = command.away
        if not command.away:
            fighter.tactic = ""
            fighter.tactic_once = False
    if not command.away:
        ctx.emit(events.CameBack(user=user))
    elif ctx.fight.is_between_fights:
        ctx.emit(WentAwayBetweenFights(user=user))
    else:
        ctx.emit(events.WentAway(user=user))


def transfer(ctx: AnyContext, command: Transfer) -> None:
    """Hand the DN's seat to another member, with every fighter that has no player."""
    if not (ctx.by_dn or ctx.seat.manager):
        raise Refusal("Only the DN, or a member with Manage Server, can hand the DN's seat on. Ask one of them.")
    if command.to == ctx.fight.dn:
        raise Refusal("That member is the DN already. Name someone else.")
    ctx.emit(events.SeatTransferred(old=ctx.fight.dn, new=command.to, by=ctx.seat.user))
    ctx.fight.dn = command.to
