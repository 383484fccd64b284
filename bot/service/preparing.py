"""Getting ready for a later fight: making a draft, and lining a draft or a scenario up against the party."""

import asyncio
from typing import NamedTuple

from bot.rules import names
from bot.rules.api import AnyFight
from bot.rules.party.fights import seated
from bot.rules.party.members import members_of, require_party
from bot.rules.preparation import parse_title, put_in_preparation
from bot.rules.refusal import Refusal
from bot.rules.state import Preparation
from bot.rules.systems import parse_system
from bot.service import Service, library_access, permissions, starting
from bot.service.caller import Caller
from bot.service.campaigns import Campaign
from bot.service.starting import StartRequest
from bot.service.steps import Encounter


class Matchup(NamedTuple):
    """A fight as it would be if it were started here now, for a forecast."""

    fight: AnyFight
    party_name: str  # Of the party that is seated in it. If this is empty, the fight has only its own Party side.
    why_no_party: str = ""  # A clause, such as "you run no party here".


async def prepare(service: Service, caller: Caller, request: StartRequest) -> int:
    """Return the id of the caller's draft that has the request's name, which is made if there is none.

    A draft is never replaced, so a request that says what to make an existing one from is refused.
    """
    campaign = await _require_campaign(service, caller)
    name = parse_title(request.name)
    entries = {entry.name: entry for entry in await service.drafts.list_own(caller)}
    if existing := names.find_exact(name, entries):
        has_other_rules = bool(request.rules) and parse_system(request.rules).key != entries[existing].rules
        if request.file or request.scenario or has_other_rules:
            raise Refusal(
                f"You have a draft called {existing} already, and it is unchanged. Choose another name, or open it "
                "with /encounter prepare and its name alone, where you can also delete it."
            )
        return entries[existing].id
    party = await service.parties.get_readable(caller)
    if party:
        permissions.require_can_start_in_party_channel(caller, party.fight)
    await service.drafts.require_room(caller)
    new_fight = await starting.build_fight(service, caller, campaign, request.for_party(_if_run_by(caller, party)))
    fight = put_in_preparation(new_fight.fight, Preparation(new_fight.about, new_fight.own_options))
    fight.name = name
    draft = await service.drafts.create(caller, fight)
    return draft.id


async def line_up(service: Service, caller: Caller, request: StartRequest) -> Matchup:
    """Return the fight that a request would start, with the caller's party in it as it stands, even in another fight.

    Nothing is stored. A fight that would lack a side is refused.
    """
    campaign = await _require_campaign(service, caller)
    party = _if_run_by(caller, await service.parties.get(caller))
    fight = (await starting.build_fight(service, caller, campaign, request.for_party(party))).fight
    if party is None:
        matchup = Matchup(fight, "", "you run no party here")
    elif party.fight.rules != fight.rules:
        matchup = Matchup(fight, "", f"your party plays by the {party.system.title} rules")
    elif not members_of(party.fight):
        matchup = Matchup(fight, "", "your party has no members yet")
    else:
        # Finding places for a whole party on a large map takes too long for the event loop.
        fight = await asyncio.to_thread(seated, party.system, party.fight, fight)
        matchup = Matchup(fight, require_party(party.fight).name)
    _require_both_sides(matchup)
    return matchup


async def look_up(service: Service, caller: Caller, scenario: str) -> AnyFight:
    """Return the fight of one of the caller's drafts, or of a built-in scenario, with no party in it."""
    campaign = await _require_campaign(service, caller)
    return (await starting.build_fight(service, caller, campaign, StartRequest(scenario=scenario))).fight


async def _require_campaign(service: Service, caller: Caller) -> Campaign:
    """Return the campaign with the monsters that the caller may use, or refuse one who may not start a fight."""
    campaign = await service.campaigns.get(caller.guild)
    permissions.require_can_start_fight(caller, campaign)
    return await library_access.readable_campaign(service.db, campaign, caller)


def _if_run_by(caller: Caller, party: Encounter | None) -> Encounter | None:
    return party if party and party.fight.dn == caller.user else None


def _require_both_sides(matchup: Matchup) -> None:
    fight = matchup.fight
    sides = {fighter.side for fighter in (*fight.fighters.values(), *fight.sleepers) if fighter.life}
    if "foe" not in sides:
        raise Refusal(f"{fight.name} has no foe standing, so there is nothing to forecast. Add one from its panel.")
    if "party" in sides:
        return
    if matchup.party_name:
        raise Refusal(f"Everyone in {matchup.party_name} is down. Heal them, or use /party rest, and ask again.")
    raise Refusal(
        f"Nobody would face the foes of {fight.name}, since {matchup.why_no_party}. Ask where your party plays, or "
        "bring fighters in on the Party's side with the draft's Tools."
    )
