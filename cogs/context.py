"""What a command needs to know about where it was used."""

from contextlib import suppress

from bot.chat.reply import Reply
from bot.rules.api import AnySystem
from bot.rules.forms import Library
from bot.rules.refusal import Refusal
from bot.rules.switches import Options
from bot.rules.systems import SYSTEMS, read_system
from bot.service.encounters import Unreadable
from bot.service.steps import Encounter
from bot.store import seats


async def system_in_use(reply: Reply, rules: str = "") -> AnySystem:
    """The one named; else this fight's; else the server's; else that of the member's character."""
    if rules:
        return read_system(rules)
    if encounter := await reply.service.encounters.find(reply.caller):
        return encounter.system
    campaign = await reply.service.campaigns.of(reply.caller.guild)
    if not (campaign.settings.rules or campaign.settings.last_rules) and (
        mine := await reply.service.characters.mine(reply.caller)
    ):
        return SYSTEMS[mine[0].rules]
    return campaign.system


async def options_in_use(reply: Reply, system: AnySystem) -> Options:
    encounter = await reply.service.encounters.find(reply.caller)
    if encounter and encounter.system is system:
        return encounter.fight.options
    return {**system.defaults, **(await reply.service.campaigns.of(reply.caller.guild)).settings.options_for(system)}


async def library_of(reply: Reply, encounter: Encounter) -> Library:
    return (await reply.service.campaigns.of(reply.caller.guild)).libraries[encounter.fight.rules]


async def is_dn(reply: Reply) -> bool:
    """This fight's DN. Between fights: the last one's, or anyone with the DN role or Manage Server."""
    caller, last = reply.caller, None
    with suppress(Unreadable):
        last = await reply.service.encounters.newest(caller)
    if last and (last.fight.dn == caller.user or not last.fight.ended):
        return last.fight.dn == caller.user
    return caller.seat.manager or (await reply.service.campaigns.of(caller.guild)).settings.dn_role in caller.roles


async def need_director(reply: Reply, what: str) -> None:
    """Whoever could start a fight, unless they are in one as a player and direct none."""
    service, caller = reply.service, reply.caller
    (await service.campaigns.of(caller.guild)).need_dn_role(caller, what)
    if here := await service.encounters.find(caller):
        theirs = [here]
    else:
        going_on = await service.db.read(seats.going_on, caller.guild, caller.user)
        theirs = [found for key in going_on if (found := await service.encounters.by_id(key))]
    if theirs and all(found.fight.dn != caller.user for found in theirs):
        raise Refusal(f"During a fight only its DN may {what}. Ask them, or wait until it is over.")


async def may_direct(reply: Reply) -> bool:
    try:
        await need_director(reply, "")
    except Refusal:
        return False
    return True


def need_manager(reply: Reply, what: str) -> None:
    if not reply.caller.seat.manager:
        raise Refusal(f"Only members with Manage Server may {what}. Ask one of them.")
