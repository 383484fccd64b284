"""Suggests parties, and those who could join or leave one."""

from bot.rules.party.members import members_of, require_party
from cogs.suggest.autocomplete import AutocompleteContext, Suggestions


async def own_parties(request: AutocompleteContext) -> Suggestions:
    """Suggest the parties whose DN the member is."""
    parties = await request.ctx.service.parties.list_run_by(request.ctx.caller)
    return {require_party(party.fight).name: party.system.title for party in parties}


async def party_joiners(request: AutocompleteContext) -> Suggestions:
    """Suggest the member's characters that are free to join the party, and for its DN the allies in its fight."""
    ctx = request.ctx
    party = await ctx.service.parties.require(ctx.caller)
    fight = party.fight
    details = {
        character.name: "yours"
        for character in await ctx.service.characters.list_owned(ctx.caller)
        if character.rules == fight.rules and not character.party
    }
    if ctx.user == fight.dn:
        for fighter in fight.in_sight():
            if fighter.side == "party" and not (fighter.in_party or fighter.character):
                details[fighter.name] = "keep as a companion"
    return details


async def party_leavers(request: AutocompleteContext) -> Suggestions:
    """Suggest the member's characters in the party, or for its DN all of its members."""
    ctx = request.ctx
    fight = (await ctx.service.parties.require(ctx.caller)).fight
    return [member.name for member in members_of(fight) if ctx.user in (fight.dn, member.owner)]
