"""What a command needs to know about where it was used."""

from contextlib import suppress

from bot.chat.context import CommandContext
from bot.rules.api import AnySystem
from bot.rules.parsing import Library
from bot.rules.refusal import Refusal
from bot.rules.switches import Options
from bot.rules.systems import SYSTEMS, parse_system
from bot.service.encounters import UnreadableFight
from bot.service.steps import Encounter
from bot.store import seats


async def system_in_use(ctx: CommandContext, rules: str = "") -> AnySystem:
    """The one named; else this fight's; else the server's; else that of the member's character."""
    if rules:
        return parse_system(rules)
    if encounter := await ctx.service.encounters.find(ctx.caller):
        return encounter.system
    campaign = await ctx.service.campaigns.of(ctx.caller.guild)
    if not (campaign.settings.rules or campaign.settings.last_rules) and (
        mine := await ctx.service.characters.mine(ctx.caller)
    ):
        return SYSTEMS[mine[0].rules]
    return campaign.system


async def options_in_use(ctx: CommandContext, system: AnySystem) -> Options:
    encounter = await ctx.service.encounters.find(ctx.caller)
    if encounter and encounter.system is system:
        return encounter.fight.options
    return {**system.defaults, **(await ctx.service.campaigns.of(ctx.caller.guild)).settings.options_for(system)}


async def library_of(ctx: CommandContext, encounter: Encounter) -> Library:
    return (await ctx.service.campaigns.of(ctx.caller.guild)).libraries[encounter.fight.rules]


async def is_dn(ctx: CommandContext) -> bool:
    """This fight's DN. Between fights: the last one's, or anyone with the DN role or Manage Server."""
    caller, last = ctx.caller, None
    with suppress(UnreadableFight):
        last = await ctx.service.encounters.newest(caller)
    if last and (last.fight.dn == caller.user or not last.fight.ended):
        return last.fight.dn == caller.user
    return caller.seat.manager or (await ctx.service.campaigns.of(caller.guild)).settings.dn_role in caller.roles


async def need_director(ctx: CommandContext, what: str) -> None:
    """Whoever could start a fight, unless they are in one as a player and direct none."""
    service, caller = ctx.service, ctx.caller
    (await service.campaigns.of(caller.guild)).need_dn_role(caller, what)
    if here := await service.encounters.find(caller):
        theirs = [here]
    else:
        going_on = await service.db.read(seats.going_on, caller.guild, caller.user)
        theirs = [found for key in going_on if (found := await service.encounters.by_id(key))]
    if theirs and all(found.fight.dn != caller.user for found in theirs):
        raise Refusal(f"During a fight only its DN may {what}. Ask them, or wait until it is over.")


async def may_direct(ctx: CommandContext) -> bool:
    try:
        await need_director(ctx, "")
    except Refusal:
        return False
    return True


def need_manager(ctx: CommandContext, what: str) -> None:
    if not ctx.caller.seat.manager:
        raise Refusal(f"Only members with Manage Server may {what}. Ask one of them.")
