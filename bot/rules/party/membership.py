"""Who belongs to a party: enrolling, leaving and disbanding. `common/admission.py` decides who may join."""

from dataclasses import replace

from bot.rules import items, names, visibility
from bot.rules.common import events as shared_events
from bot.rules.context import AnyContext
from bot.rules.party import events
from bot.rules.party.commands import Disband, LeaveParty, Recruit
from bot.rules.party.members import members_of, require_party
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_PARTY_MEMBERS, Fighter
from bot.rules.text import fold_name, join_words


def enrol(ctx: AnyContext, fighter: Fighter) -> None:
    """Make a fighter that is in the fight one of the party, and announce it."""
    party = require_party(ctx.fight)
    members = members_of(ctx.fight)
    if len(members) >= MAX_PARTY_MEMBERS:
        raise Refusal(f"A party has at most {MAX_PARTY_MEMBERS} members. One must leave first, with /party leave.")
    # A fighter that arrives is numbered if its name is taken, but not by one who has left the fight.
    is_numbered = bool(fighter.character) and fighter.name != fighter.sheet.name
    if is_numbered or any(fold_name(member.name) == fold_name(fighter.name) for member in members):
        raise Refusal(f"There is a {fighter.sheet.name} here already. Choose another name, as with /character edit.")
    fighter.in_party = True
    fighter.entered = {}
    fighter.holdings_entered = {}
    fighter.gear_taken_off = {}
    if not ctx.fight.has_turns:
        ctx.system.turns.renew_actions(ctx.fight, fighter)
    ctx.emit(events.Enrolled(who=fighter.name, party=party.name, user=fighter.owner))


def recruit(ctx: AnyContext, command: Recruit) -> None:
    """Keep a fighter of the Party's side as a companion when the fight is over."""
    if not ctx.by_dn:
        raise Refusal("Only the DN takes on a companion. Ask them.")
    fighter = ctx.fight.fighters[names.resolve(command.name, ctx.fight.fighters, "fighter")]
    if fighter.in_party:
        raise Refusal(f"{fighter.name} is one of the party already. /party show lists them.")
    if fighter.character:
        raise Refusal(f"{fighter.name} is a member's character. They can use /party join when this fight is over.")
    if fighter.side != "party" or visibility.is_hidden(ctx.fight, fighter):
        raise Refusal(f"{fighter.name} is hidden, or a foe. Use /dn reveal, or change its side with /dn set, first.")
    enrol(ctx, fighter)


def leave(ctx: AnyContext, command: LeaveParty) -> None:
    """Take a member out of the party, and so out of any fight that it is in."""
    members = {member.name: member for member in members_of(ctx.fight)}
    own_names = [name for name, member in members.items() if member.owner == ctx.seat.user]
    if command.name:
        known_names = list(members) if ctx.by_dn else own_names
        name = names.resolve(command.name, known_names, "member" if ctx.by_dn else "character of yours in this party")
    elif len(own_names) == 1:
        name = own_names[0]
    elif own_names or (ctx.by_dn and members):
        raise Refusal(f"Say which with the option character: {join_words(own_names or members, 'or')}.")
    else:
        raise Refusal("You have no character in this party. /party join brings one.")
    dismiss(ctx, members[name])


def dismiss(ctx: AnyContext, member: Fighter) -> None:
    """Take a member out of the party. A companion leaves its items in the stash.

    A player whom the DN removes, and who then has no character in the party, is kept out.
    """
    fight = ctx.fight
    party = require_party(fight)
    fight.fighters = {name: other for name, other in fight.fighters.items() if other is not member}
    fight.departed = tuple(other for other in fight.departed if other is not member)
    if fight.is_between_fights:
        # If it joined again, its buttons would otherwise have ids that have been used.
        fight.window += 1
    if not member.character:
        fight.party = replace(party, stash=items.added(party.stash, *member.belongings.items))
    by_dn = member.owner != ctx.seat.user
    ctx.emit(events.Parted(name=member.name, party=party.name, by_dn=by_dn))
    owners = {other.owner for other in members_of(fight)}
    if by_dn and member.owner and member.owner not in (*owners, *fight.kept_out):
        fight.keep_out(member.owner)
        ctx.emit(shared_events.KeptOut(user=member.owner))


def disband(ctx: AnyContext, command: Disband) -> None:
    """End the party. It must be between fights."""
    fight = ctx.fight
    party = require_party(fight)
    if not (ctx.by_dn or ctx.seat.manager):
        raise Refusal("Only its DN, or a member with Manage Server, can disband a party. To go, use /party leave.")
    if not fight.is_between_fights:
        raise Refusal("The party is in a fight. Its DN ends that first, with /encounter end.")
    fight.ended = True
    fight.window += 1
    ctx.emit(events.Disbanded(name=party.name, user=ctx.seat.user, had_stash=bool(party.stash)))
