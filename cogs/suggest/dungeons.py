"""Suggests a dungeon's places, doors and sleepers. A player's come only from the fight as the Party knows it."""

from bot.chat.panels import room_key
from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.commands import Move
from bot.rules.dungeon import bearings, knowledge, looking, offers, working
from bot.rules.dungeon.model import door_state
from bot.rules.grid import hexes
from bot.rules.state import Fighter
from bot.rules.text import fold_name
from cogs.suggest.autocomplete import AutocompleteContext, LiveDetail, Suggestions, join_label

_ACTION_DETAILS = {
    "door": "open or close one",
    "take": "pick up loot",
    "search": "for secret doors and traps",
    "use": "a lever or the like, or an item",
}


def _explorer(request: AutocompleteContext, fight: AnyFight) -> Fighter | None:
    """Return the actor, or where that is not clear yet, the first of the Party."""
    return request.actor or next(iter(looking.party_in_sight(fight)), None)


def _dungeon_of_dn(request: AutocompleteContext) -> AnyFight | None:
    """Return the channel's fight if it has a dungeon and the member is its DN, and otherwise None."""
    fight = request.encounter.fight if request.encounter else None
    return fight if fight and fight.dungeon and fight.dn == request.ctx.user else None


def places_to_explore(request: AutocompleteContext, fight: AnyFight) -> dict[str, str]:
    """Suggest the moves that Act offers, then all else that the Party knows by name, and a hex that is typed."""
    explorer = _explorer(request, fight)
    if explorer is None:
        return {}
    known = visibility.without_hidden(fight, explorer)
    details: dict[str, str] = {}
    for offer in offers.places(known, explorer):
        if isinstance(offer.command, Move):
            kind = offer.label.partition(" (")[0] if offer.command.to not in offer.label else ""
            details[offer.command.to] = join_label(kind, offer.detail)
    for room in knowledge.known_rooms(known):
        details.setdefault(room.name, "a room")
    for name in (*(loot.name for loot in knowledge.known_loot(known)), *known.field.feature_names()):
        details.setdefault(name, "on the map")
    for friend in looking.party_in_sight(known):
        if friend.name != explorer.name:
            details.setdefault(friend.name, hexes.label(friend.at))
    typed_hex = hexes.parse(request.typed)
    if typed_hex is not None and typed_hex in known.field.open_hexes:
        details = {hexes.label(typed_hex): "", **details}
    return {value: LiveDetail(detail) for value, detail in details.items()}


def with_dungeon_actions(request: AutocompleteContext, actions: list[str]) -> dict[str, str]:
    """Return these values of `/manage action`. A dungeon says what its own do, and while exploring puts them first."""
    details = dict.fromkeys(actions, "")
    if request.encounter is None or request.encounter.fight.dungeon is None:
        return details
    if request.encounter.fight.has_turns:
        return details | _ACTION_DETAILS
    return _ACTION_DETAILS | {action: "" for action in actions if action not in _ACTION_DETAILS}


def things_to_work(request: AutocompleteContext) -> Suggestions:
    """Suggest the hexes of the known doors, loot or features, whichever the option `action` means, nearest first."""
    fight = request.encounter.fight if request.encounter else None
    explorer = _explorer(request, fight) if fight and fight.has_map else None
    if fight is None or explorer is None:
        return ()
    known = visibility.without_hidden(fight, explorer)
    chosen = fold_name(request.option_text("action").partition(" ")[0])
    door_states = {door.at: door.state for door in knowledge.known_doors(known)}
    things = {}
    for action in ("use", "door", "take"):
        if action.startswith(chosen):
            for at, name in working.places(known, explorer, action).items():
                things[at] = f"{door_states[at]} door" if action == "door" and at in door_states else name
    nearest_first = sorted(things, key=lambda at: (hexes.distance(explorer.at, at), at))
    return {hexes.label(at): LiveDetail(things[at]) for at in nearest_first}


def doors(request: AutocompleteContext) -> Suggestions:
    """Suggest to the DN every door as it truly stands, from the nearest to the Party outwards."""
    fight = _dungeon_of_dn(request)
    if fight is None or fight.dungeon is None:
        return ()
    party = looking.party_in_sight(fight)
    ordered = sorted(fight.dungeon.doors, key=lambda door: hexes.distance(party[0].at, door.at) if party else 0)
    return {hexes.label(door.at): LiveDetail(f"{door_state(fight.progress, door)} door") for door in ordered}


def rooms(request: AutocompleteContext) -> list[str]:
    """Suggest to the DN every room."""
    fight = _dungeon_of_dn(request)
    return [room.name for room in fight.dungeon.rooms] if fight and fight.dungeon else []


def sleepers(request: AutocompleteContext, *, with_fallen: bool) -> dict[str, str]:
    """Suggest to the DN the foes that are not in the fight, from the nearest to the Party outwards."""
    fight = _dungeon_of_dn(request)
    if fight is None:
        return {}
    details: dict[str, str] = {}
    for sleeper in room_key.nearest_first(fight, [each for each in fight.sleepers if each.life or with_fallen]):
        health = f"{sleeper.life}/{sleeper.max_life}"
        details[sleeper.name] = LiveDetail(
            join_label(health, hexes.label(sleeper.at), room_key.describe_sleep(fight, sleeper))
        )
    return details


def leaders(request: AutocompleteContext) -> Suggestions:
    """Suggest who could lead the Party."""
    party = looking.party_in_sight(request.encounter.fight) if request.encounter else []
    return [*(fighter.name for fighter in party), "anyone"]


def paces(request: AutocompleteContext) -> Suggestions:
    """Suggest the rule system's paces, or while exploring the two that there are."""
    if request.encounter is None:
        return ()
    fight = request.encounter.fight
    if bearings.is_explorable(fight) and not fight.has_turns:
        return {"walk": "", "sneak": "ambush any foes that you find"}
    return request.system.choices.suggestions(fight, request.actor, "pace", request.library)
