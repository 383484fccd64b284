"""Handles the choosing of raises."""

from bot.chat import advancement
from bot.chat.component_ids import FightComponent, short_key
from bot.chat.ids import advancement as ids
from bot.chat.post import Post, embed_post
from bot.rules.advancement.awarding import can_choose_raise
from bot.rules.advancement.commands import TakeRaise
from bot.rules.advancement.levels import members_owed
from bot.rules.commands import Command
from bot.rules.party.members import members_of
from bot.service.steps import Encounter
from cogs.routing import Tap, find_by_key, on_tap


def _panel(encounter: Encounter, user: int, member_key: str) -> Post | None:
    """Return the raises of the member with this key, or else of another that the user chooses for, or else None."""
    fight = encounter.fight
    owed = [member for member in members_owed(fight, user) if can_choose_raise(fight.dn, member, user)]
    if not owed:
        return None
    # The DN may choose for anyone, but is shown their own first.
    member, *others = sorted(
        owed, key=lambda each: (short_key(each.name) != member_key, fight.controller(each) != user)
    )
    return advancement.raise_panel(encounter, member, others)


async def _show_raises(tap: Tap[FightComponent], member_key: str) -> None:
    """Show the raises that the member can choose. The button under an award outlasts them, so none is no mistake."""
    ctx = tap.ctx
    encounter = await tap.encounter()
    if panel := _panel(encounter, ctx.user, member_key):
        await ctx.show_panel(panel)
        return
    if members_owed(encounter.fight, ctx.user):
        news = "The raises that are left are for others to choose."
    else:
        news = "Every raise has been chosen."
    await ctx.send_note(embed_post(f"⭐ {news} Your next comes with your next level."))


@on_tap(ids.Raises)
async def show_raises(tap: Tap[ids.Raises]) -> None:
    await _show_raises(tap, tap.id.member)


@on_tap(ids.OtherRaises)
async def show_other_raises(tap: Tap[ids.OtherRaises]) -> None:
    await _show_raises(tap, tap.value)


@on_tap(ids.TakeRaise)
async def take_raise(tap: Tap[ids.TakeRaise]) -> None:
    """Take a raise, and leave a player with their next one. The DN is not led on into the players' choices."""
    ctx = tap.ctx

    def choose(encounter: Encounter) -> Command:
        tap.require_same_fight(encounter)
        name = find_by_key((member.name for member in members_of(encounter.fight)), tap.id.member)
        return TakeRaise(name=name, stat=tap.id.stat, taken=tap.id.taken)

    await tap.encounter()
    step = await ctx.service.encounters.act(ctx.caller, choose)
    fight = step.encounter.fight
    is_owed_more = any(short_key(member.name) == tap.id.member for member in members_owed(fight, ctx.user))
    goes_on = is_owed_more or ctx.user != fight.dn
    await ctx.reply_with_step(step, _panel(step.encounter, ctx.user, tap.id.member) if goes_on else None)
