"""Taking a party into a fight, and out of it again. Each is one step, which replaces the whole state."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.rules import visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.calls import waiting
from bot.rules.common import effects, placing, roster
from bot.rules.common import events as shared_events
from bot.rules.context import AnyContext
from bot.rules.events import Event, Time
from bot.rules.grid import hexes
from bot.rules.grid.field import Field
from bot.rules.numbered_names import split_number
from bot.rules.party import events, sheets
from bot.rules.party.commands import OpenFight
from bot.rules.party.members import members_of, require_party
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_FIGHTERS, UNNAMED_FIGHT, Fighter, Party, clone
from bot.rules.switches import Options
from bot.rules.text import fold_name, join_words, truncate

# Between fights there is no map, but the rules give everyone a place. They stand in a knot in the middle of this.
_CAMP = Field(9, 9)
_MAX_NAME_CHARS = 80  # A scenario's name has no more than this either.
_MAX_KINDS_NAMED = 2  # of foe, in the name that a fight takes from them
# The endings of English nouns whose plural is not made with a plain s.
_PLURAL_ENDINGS = (
    (r"(?<=l)f$|(?<=ar|ie)f$", "ves"),
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(?<![Hh]u)(?<![Ss]ha)man$", "men"),
    (r"(s|x|ch|sh)$", r"\1es"),
)


def between_fights(system: AnySystem, party: Party, dn: int) -> AnyFight:
    """Return the state of a party that is between fights, with nobody in it."""
    options = {**system.defaults, **party.server_options, **party.options}
    state: AnyFight = system.fight_type(
        rules=system.key, name=party.name, dn=dn, options=options, field=_CAMP, fighters={}, party=party, mode="between"
    )
    return state


def follow_server(system: AnySystem, fight: AnyFight, server_options: Options) -> AnyFight:
    """Return a party's state with the server's switches as they are now. A fight keeps its own until it ends.

    The result is `fight` itself if they have not changed.
    """
    if fight.party is None or fight.party.server_options == server_options:
        return fight
    draft = fight.draft()
    draft.party = replace(fight.party, server_options=server_options)
    if draft.is_between_fights:
        draft.options = between_fights(system, draft.party, draft.dn).options
        for fighter in draft.fighters.values():
            system.sheets.refresh(draft, fighter)
    return draft


def opening_events(system: AnySystem, fight: AnyFight, about: str, *, is_resumed: bool) -> list[Event]:
    """Return the events that announce a new fight, whether or not it is a party's."""
    now = Time(fight.round, "")
    started = shared_events.Started(name=fight.name, title=system.title, user=fight.dn, during=now)
    if fight.party:
        started = started.model_copy(update={"for_party": True})
    if is_resumed:
        started = started.model_copy(update={"resumed_in": fight.round, "unit": system.round_name})
    return [started, shared_events.Introduced(text=about, during=now)] if about else [started]


def open_fight(ctx: AnyContext, command: OpenFight) -> None:
    """Make the new fight the party's state, with its members seated."""
    before = ctx.fight
    require_party(before)
    if not ctx.by_dn:
        raise Refusal("Only the party's DN takes it into a fight. Ask them.")
    if not before.is_between_fights:
        raise Refusal("The party is in a fight already. End that with /encounter end.")
    ctx.fight = seated(ctx.system, before, command.fight)
    ctx.events += opening_events(ctx.system, ctx.fight, command.about, is_resumed=command.is_resumed)
    if members := members_of(ctx.fight):
        ctx.emit(events.Seated(names=[member.name for member in members]))


def seated(system: AnySystem, party_state: AnyFight, fight: AnyFight) -> AnyFight:
    """Return a copy of a fight that has no party, with a party's members in it as they stand. Neither is changed.

    A member takes the place of a namesake on its side, or else of a ready-made that nobody plays. The remaining
    ready-mades go, unless the party has no character yet.
    """
    party = require_party(party_state)
    if fight.rules != party_state.rules:
        raise Refusal(
            f"{party.name} plays by the {system.title} rules, and this fight does not. Choose another, or add "
            "party:false to run it without them."
        )
    fight = fight.draft()
    _continue_from(party_state, fight)
    members = [_out_of_fight(system, party_state, member) for member in members_of(party_state)]
    places = _remove_stand_ins(system, fight, members)
    if len(fight.fighters) + len(members) > MAX_FIGHTERS:
        raise Refusal(f"A fight holds at most {MAX_FIGHTERS} fighters, the party included. Take some out of it.")
    others = list(fight.fighters.values())
    _rename_namesakes(others, members)
    fight.fighters = {other.name: other for other in others}
    # Those who have a place go first, so that nobody else is put on it.
    for member in sorted(members, key=lambda member: member.name not in places):
        member.at = places[member.name] if member.name in places else placing.usual_place(fight, member)
        fight.fighters = {**fight.fighters, member.name: member}
        placing.face_nearest(fight, member)
        system.sheets.refresh(fight, member)
    fight.fighters = {fighter.name: fighter for fighter in (*members, *others)}
    return fight


def _continue_from(before: AnyFight, after: AnyFight) -> None:
    """Give a party's new state what it has whether or not it is in a fight."""
    after.dn = before.dn
    # A window's number never repeats, so that no button of the last state works in this one.
    after.window = max(before.window, after.window) + 1
    after.party = replace(require_party(before), first_window=after.window)
    after.explained = before.explained
    after.calls = waiting.carried_over(before)
    after.join_requests = tuple(request for request in before.join_requests if request.to_party)
    # One who was only removed from a fight is still of the party.
    owners = {member.owner for member in members_of(before)}
    after.kept_out = tuple(user for user in before.kept_out if user not in owners)


def _out_of_fight(system: AnySystem, fight: AnyFight, member: Fighter) -> Fighter:
    """Return a member as it is between fights, or as it would be if its fight ended now. It has no place yet."""
    if not fight.is_between_fights:
        member = clone(member)
        sheets.take_back_dn_changes(system, member)
        effects.end_hindrances(member)
        system.sheets.catch_breath(fight, member)
        member.player = member.owner or member.player
    return sheets.carried_over(system, member)


def _remove_stand_ins(system: AnySystem, fight: AnyFight, members: list[Fighter]) -> dict[str, hexes.Hex]:
    """Take out the fighters that the members replace, and return the place that each member inherits, by its name."""
    member_names = {fold_name(member.name): member.name for member in members}
    has_characters = any(member.character for member in members)
    places = {}
    spare_places = []
    remaining = {}
    for name, fighter in fight.fighters.items():
        is_friend = fighter.side == "party" and not visibility.is_hidden(fight, fighter)
        if is_friend and fold_name(name) in member_names:
            places[member_names[fold_name(name)]] = fighter.at
        elif is_friend and has_characters and _is_unclaimed_ready_made(system, fighter):
            spare_places.append(fighter.at)
        else:
            remaining[name] = fighter
    fight.fighters = remaining
    unplaced = [member.name for member in members if member.name not in places]
    return places | dict(zip(unplaced, spare_places, strict=False))


def _is_unclaimed_ready_made(system: AnySystem, fighter: Fighter) -> bool:
    is_claimed = bool(fighter.player or fighter.reserved or fighter.character)
    return isinstance(fighter.sheet, system.sheets.sheet_type) and not (is_claimed or fighter.ally)


def _rename_namesakes(others: list[Fighter], members: list[Fighter]) -> None:
    member_names = {fold_name(member.name) for member in members}
    for other in others:
        if fold_name(other.name) in member_names:
            other.name = roster.unused_name(other.name, [*others, *members])


def name_after_foes(foe_names: Sequence[str]) -> str:
    """Return a name for a fight that was given none, such as `The fight with 2 Goblins and Ogre`."""
    kinds = Counter(split_number(name)[0] for name in foe_names)
    foes = [kind if count == 1 else f"{count} {_plural(kind)}" for kind, count in kinds.most_common()]
    if len(foes) > _MAX_KINDS_NAMED:
        foes[_MAX_KINDS_NAMED:] = ["others"]
    return truncate(f"{UNNAMED_FIGHT} with {join_words(foes)}", _MAX_NAME_CHARS) if foes else UNNAMED_FIGHT


def _plural(noun: str) -> str:
    for pattern, ending in _PLURAL_ENDINGS:
        if re.search(pattern, noun):
            return re.sub(pattern, ending, noun)
    return f"{noun}s"


def close_fight(ctx: AnyContext) -> None:
    """Take the party out of the fight that has just ended. All but its members stay behind."""
    fight, system = ctx.fight, ctx.system
    fight.party = replace(require_party(fight), last_fight=fight.name, last_options=fight.options)
    camp = between_fights(system, fight.party, fight.dn)
    _continue_from(fight, camp)
    for member in members_of(fight):
        member = _out_of_fight(system, fight, member)
        member.at = placing.usual_place(camp, member)
        camp.fighters = {**camp.fighters, member.name: member}
        system.sheets.refresh(camp, member)
        system.turns.renew_actions(camp, member)
    ctx.fight = camp
    guests = [fighter.name for fighter in fight.in_sight() if fighter.character and not fighter.in_party]
    ctx.emit(events.Regrouped(name=camp.name, guests=guests))


def without_party(fight: AnyFight) -> AnyFight:
    """Return a copy of a fight that stands alone, as a file holds it. A party's members become plain copies."""
    fight = fight.draft()
    fight.party = None
    if fight.is_between_fights:
        fight.mode = "fight"
    fight.join_requests = tuple(request for request in fight.join_requests if not request.to_party)
    fight.departed = tuple(fighter for fighter in fight.departed if not fighter.in_party)
    for fighter in fight.fighters.values():
        if fighter.in_party:
            fighter.in_party = False
            fighter.character = ""
        fighter.own_sheet = ""
    return fight
