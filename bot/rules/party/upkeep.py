"""Resting a party's members, and their players' changes to their sheets. The switch `sheet_edits` governs both."""

from collections import Counter
from dataclasses import replace

from bot.rules import names, visibility
from bot.rules.advancement.record import RAISE_MODIFIER, raises_on
from bot.rules.api import AnyFight
from bot.rules.calls import waiting
from bot.rules.common import effects, roster
from bot.rules.common.events import SheetQueried
from bot.rules.common.sheet_review import describe_irregularities
from bot.rules.context import AnyContext
from bot.rules.dungeon import bearings
from bot.rules.events import Event
from bot.rules.party import events, sheets
from bot.rules.party.commands import EditSheet, Rest
from bot.rules.party.members import changeable_members, is_fighting, members_of, require_party
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.text import pluralize, truncate

_MAX_CHANGES_TOLD = 400  # characters
# The keys of a sheet that only the DN changes in a party.
_DN_KEYS = ("level", "allow_gear")


def can_rest_party(fight: AnyFight, user: int) -> bool:
    """Return whether this member could rest the whole party now."""
    members = members_of(fight)
    if fight.mode == "explore":
        members += [each for each in fight.in_sight() if each.side == "party"]
    if user == fight.dn:
        return bool(members)
    if fight.mode == "explore" and (fight.paused or not bearings.rests_left(fight)):
        return False
    is_player = any(user in (member.owner, member.player) for member in members)
    return is_player and fight.options["sheet_edits"] != "dn" and not is_fighting(fight)


def can_rename(fight: AnyFight, user: int) -> bool:
    """Return whether this member could rename a character of theirs that is in the party now."""
    return fight.is_between_fights and (user == fight.dn or fight.options["sheet_edits"] != "dn")


def rest(ctx: AnyContext, command: Rest) -> None:
    """Heal members fully, end their conditions and timed modifiers, and give back what they have used up."""
    fight = ctx.fight
    is_in_dungeon = fight.dungeon is not None and fight.dungeon.explores
    if not is_in_dungeon:
        require_party(fight)
    if command.character:
        sleepers = [_find_own_member(ctx, command.character)]
    else:
        sleepers = changeable_members(fight)
        if is_in_dungeon:
            sleepers += [each for each in fight.in_sight() if each.side == "party" and not each.in_party]
        if not (ctx.by_dn or any(ctx.seat.user in (member.owner, member.player) for member in sleepers)):
            raise Refusal("Only the party's players and its DN can rest it. /party join brings your character in.")
    _require_allowed(ctx, "rests the party")
    if not sleepers:
        raise Refusal("Nobody is in this party yet. Players use /party join.")
    if fight.mode == "explore":
        fight.window += 1  # Two who tap Rest at once must not spend two.
        if not ctx.by_dn:
            _spend_rest(ctx)
    restocks = ctx.fight.options["kit"] == "returns"
    for member in sleepers:
        _rest_one(ctx, member, restocks=restocks)
    sleeper_names = [member.name for member in sleepers]
    is_everyone = not command.character
    event = events.Rested(names=sleeper_names, user=ctx.seat.user, is_everyone=is_everyone, restocked=restocks)
    if is_everyone:
        ctx.emit(event)
    else:
        _emit_about(ctx, sleepers[0], event)


def _emit_about(ctx: AnyContext, member: Fighter, event: Event) -> None:
    """Tell of what a member did, even one that has left the fight. If it is hidden, only its owner and the DN hear."""
    if visibility.is_hidden(ctx.fight, member):
        event = visibility.as_secret(event, also=member.owner)
    if member.name in ctx.fight.fighters:
        ctx.emit(event)
    else:
        ctx.events.append(event)  # `emit` takes only events about those who are in the fight.


def _spend_rest(ctx: AnyContext) -> None:
    """Count a player's rest against those that the dungeon allows, or refuse it."""
    fight = ctx.fight
    allowed, taken = fight.dungeon.rests, fight.progress.rests_taken
    if fight.paused:
        raise Refusal("Play is paused for the DN. Wait until they go on with /encounter resume.")
    if taken >= allowed:
        limit = f"allows {pluralize(allowed, 'rest')}, and none is left" if allowed else "allows no rest"
        raise Refusal(f"This dungeon {limit}. Use potions and spells, or ask the DN, who can always call one.")
    fight.progress = replace(fight.progress, rests_taken=taken + 1)


def _rest_one(ctx: AnyContext, member: Fighter, *, restocks: bool) -> None:
    # A timed modifier on the sheet that has not begun to run is still to come. Any other is over.
    unspent = [each for each in roster.modifiers_of(ctx.system, member.sheet) if each in member.modifiers]
    member.modifiers = tuple(each for each in member.modifiers if not each.rounds or each in unspent)
    table = sheets.own_table(member)
    unspent_names = {modifier.name for modifier in unspent}
    on_sheet = table.get("modifiers", [])
    lasting = [entry for entry in on_sheet if not entry.get("rounds") or entry["name"] in unspent_names]
    if lasting != on_sheet:
        sheets.set_own_sheet(ctx, member, table | {"modifiers": lasting})
    effects.remove_conditions(member, *member.conditions)
    member.used = {key: amount for key, amount in member.used.items() if key.startswith("item:") and not restocks}
    ctx.system.sheets.catch_breath(ctx.fight, member)
    ctx.system.sheets.refresh(ctx.fight, member)
    if member.name in ctx.fight.fighters:
        effects.restore(ctx, member, member.max_life)
    else:
        member.life = member.max_life


def edit_sheet(ctx: AnyContext, command: EditSheet) -> None:
    """Replace a character's sheet, and announce what is different. Its wounds stay as they are."""
    member = _find_own_member(ctx, command.character)
    _require_allowed(ctx, "changes sheets")
    system = ctx.system
    before = sheets.own_sheet(system, member)
    if system.sheets.parse(command.old, system.sheets.starter) != before:
        raise Refusal(f"The sheet of {member.name} has just changed, so nothing was saved. Try again.")
    old = sheets.own_table(member)
    sheets.set_own_sheet(ctx, member, command.new)
    new = sheets.own_table(member)
    if new == old:
        return
    for key in _DN_KEYS:
        if new.get(key) != old.get(key) and not ctx.by_dn:
            raise Refusal(f"In a party, only the DN changes {key}. Ask them.")
    if Counter(raises_on(sheets.own_sheet(system, member))) != Counter(raises_on(before)) and not ctx.by_dn:
        raise Refusal(
            f"In a party, the modifiers called {RAISE_MODIFIER} come only from the levels that the DN awards. Keep "
            "them as they are, or ask the DN."
        )
    if new["name"] != old["name"]:
        _rename(ctx, member, new["name"])
        _emit_about(ctx, member, events.Named(who=member.name, old=old["name"]))
    if changes := truncate(sheets.describe_changes(old | {"name": new["name"]}, new), _MAX_CHANGES_TOLD):
        _emit_about(ctx, member, events.SheetEdited(who=member.name, user=ctx.seat.user, changes=changes))
    irregularities = describe_irregularities(system, sheets.own_sheet(system, member), ctx.library, member.belongings)
    is_news = irregularities and irregularities != describe_irregularities(
        system, before, ctx.library, member.belongings
    )
    if is_news and not ctx.by_dn:
        _emit_about(ctx, member, SheetQueried(name=member.name, irregularities=irregularities))


def _rename(ctx: AnyContext, member: Fighter, name: str) -> None:
    fight = ctx.fight
    if not fight.is_between_fights:
        raise Refusal("A name cannot change during a fight. Wait until it is over.")
    roster.validate_name(name)
    if names.find_exact(name, (other.name for other in members_of(fight) if other is not member)):
        raise Refusal(f"The party has a {name} already. Choose another name.")
    waiting.rename(fight, member.name, name)
    member.name = name
    fight.fighters = {fighter.name: fighter for fighter in fight.fighters.values()}


def _find_own_member(ctx: AnyContext, character: str) -> Fighter:
    """Return the member that is this stored character, if the command comes from its owner or from the DN."""
    member: Fighter | None = next((each for each in changeable_members(ctx.fight) if each.character == character), None)
    if member is None:
        raise Refusal("That character has just left its party, so nothing was changed. Try again.")
    if ctx.seat.user not in (member.owner, ctx.fight.dn):
        raise Refusal(f"{member.name} is in a party, so only its player and that party's DN can change it. Ask them.")
    return member


def _require_allowed(ctx: AnyContext, deed: str) -> None:
    """Refuse a player while a fight is on, or if the DN keeps such things to themselves. `deed` follows "the DN"."""
    if ctx.by_dn:
        return
    if ctx.fight.options["sheet_edits"] == "dn":
        raise Refusal(f"In this party only the DN {deed}. Ask them.")
    if is_fighting(ctx.fight):
        raise Refusal(f"During a fight only the DN {deed}. Ask them, or wait until it is over.")
