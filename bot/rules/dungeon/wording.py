"""A dungeon's events, in words."""

from bot.rules.common.selecting import base_name
from bot.rules.dungeon import events
from bot.rules.dungeon.model import SEARCH_RADIUS
from bot.rules.phrases import health_left_text, small_print
from bot.rules.richtext import Text, bold, fighter, italic, join, join_list
from bot.rules.text import join_words
from bot.rules.wording import Deeds, Messages, deed, dice_text, fill, place_text

_WHY_EXPLORING: dict[str, Text] = {
    "won": ["🏆 ", bold("The fight is won."), " The Party explores on."],
    "lost_sight": "🧭 The foes have stayed out of sight, so the fight is over. The Party explores on.",
    "dn": "🧭 The fighting stops, and the Party explores on.",
}
_WHY_DN_CALLED = {
    "event": "⏸️ Play pauses here for the DN.",
    "fight": "⏸️ Play pauses for the DN before this fight.",
    "party_fell": "🏴 The whole Party has fallen. Play pauses for the DN.",
}
_DOOR_DEEDS = {
    "opened": "🚪 {who} opens the door{place}.",
    "closed": "🚪 {who} closes the door{place}.",
    "unlocked": "🗝️ {who} unlocks the door{place} with the {key}, and opens it.",
    "picked": "🚪 {who} gets past the lock, and opens the door{place}.",
    "locked": "🔒 {who} tries the door{place}. It is locked.",
    "held": "🔒 The lock{place} is too much for {who}.",
}
_MAX_WOKEN_LISTED = 6
_MAX_TRIERS_LISTED = 4


def _prose(text: str) -> list[Text]:
    return join("\n", [italic(line) for line in text.split("\n") if line])


def _exploring_began(event: events.ExploringBegan) -> Text:
    if event.why == "entered":
        return fill("🧭 The Party enters {name:bold}.", event)
    if event.wins_adventure:
        return "⚔️ The fight is over."
    return _WHY_EXPLORING[event.why]


def _walked(event: events.Walked) -> Text:
    where: Text = [" into ", bold(event.room)] if event.room else place_text(event.at, "to")
    if event.leads:
        verb = "leads the Party, sneaking," if event.sneaking else "leads the Party"
    else:
        verb = "sneaks" if event.sneaking else "walks"
    return fill("👣 {who} {verb}{where}.", event, verb=verb, where=where)


def _woke(event: events.Woke) -> Text:
    kinds: dict[str, list[str]] = {}
    for name in event.names:
        kinds.setdefault(base_name(name), []).append(name)
    groups: list[Text] = [
        fighter(names[0]) if len(names) == 1 else [fighter(kind), f" ×{len(names)}"] for kind, names in kinds.items()
    ]
    verb = "is" if len(event.names) == 1 else "are"
    return ["👁️ ", join_list(groups, most=_MAX_WOKEN_LISTED), f" {verb} here!"]


def _sight_changed(event: events.SightChanged) -> Text:
    if event.is_seen:
        return fill("{who} comes into sight{place}.", event, place=place_text(event.at))
    return fill("{who} is out of sight.", event)


def lock_advice(check: str, can_try: tuple[str, ...]) -> str:
    """Say who can try a check on a lock and how, or that nobody can."""
    if not can_try:
        return f"Nobody standing can try {check} on it. Find a key or another way."
    triers = join_words(can_try, "or", most=_MAX_TRIERS_LISTED)
    return f"{triers} can try {check} on it once, by choosing this door under Act."


def _searched(event: events.Searched) -> Text:
    if event.found:
        return fill("🔍 {who} searches.", event)
    headline = fill("🔍 {who} searches within {radius} hexes, and finds nothing.", event, radius=str(SEARCH_RADIUS))
    if not event.room:
        return headline
    extent = f"That is all of {event.room}." if event.is_room_done else f"Part of {event.room} is left to search."
    return [headline, small_print(extent)]


def _door_worked(event: events.DoorWorked) -> Text:
    place = place_text(event.at)
    if not event.who:
        return f"🚪 The door{place} {'closes' if event.result == 'closed' else 'opens'}."
    hint = lock_advice(event.check, event.can_try) if event.check else ""
    return [fill(_DOOR_DEEDS[event.result], event, place=place), small_print(hint)]


def _door_set(event: events.DoorSet) -> Text:
    news = "is gone" if event.state == "none" else f"is {event.state}"
    return f"🚪 The door{place_text(event.at)} {news}."


def _trap_sprung(event: events.TrapSprung) -> Text:
    headline = fill("⚠️ {name:bold}{place}! {who} ", event, place=place_text(event.at))
    if event.amount is None:
        return [headline, "springs it."]
    harm: Text = ["takes ", bold(event.amount), " damage", health_left_text(event.health)]
    return [headline, harm, small_print(dice_text(event.dice, event.faces))]


def _feature_used(event: events.FeatureUsed) -> Text:
    sequel = " Nothing seems to happen." if event.in_vain else ""
    return fill("⚙️ {who} uses {name:bold}.{sequel}", event, sequel=sequel)


def _leader_named(event: events.LeaderNamed) -> Text:
    return fill("🧭 {who} leads. The others may still scout alone.", event) if event.who else "🧭 Anyone may lead."


MESSAGES: Messages = {
    events.ExploringBegan: _exploring_began,
    events.AdventureWon: lambda event: ["🏆 ", bold("The adventure is won.")],
    events.FightBegan: lambda event: ["⚔️ ", bold("A fight begins.")],
    events.Walked: _walked,
    events.RoomSeen: lambda event: ["📜 ", bold(event.name), "\n", _prose(event.text)],
    events.Noted: lambda event: ["🗒️ Your note on ", bold(event.name), ":\n", _prose(event.text)],
    events.Happened: lambda event: ["📜 ", _prose(event.text)],
    events.Woke: _woke,
    events.AmbushSprung: lambda event: ["🗡️ ", bold("The Party has crept up on them." if event.by_party else "Ambush!")],
    events.SightChanged: _sight_changed,
    events.DoorWorked: _door_worked,
    events.DoorSet: _door_set,
    events.Searched: _searched,
    events.DoorFound: lambda event: fill("🚪 {who} finds a secret door{place}!", event, place=place_text(event.at)),
    events.TrapFound: lambda event: fill(
        "⚠️ {who} finds a trap{place}: {name:bold}. The Party can step over it.", event, place=place_text(event.at)
    ),
    events.TrapSprung: _trap_sprung,
    events.LootTaken: lambda event: fill(
        "💰 {who} takes {name:bold}: {items}.", event, items=join_list(event.items, most=20) or "nothing"
    ),
    events.FeatureUsed: _feature_used,
    events.DnCalled: lambda event: _WHY_DN_CALLED[event.why],
    events.AutoSet: lambda event: (
        "🤖 Every foe of this dungeon is automatic." if event.is_on else "Every foe is back in your hands."
    ),
    events.LeaderNamed: _leader_named,
}
DEEDS: Deeds = {
    events.TrapSprung: lambda event: deed(event.who, "sprang", detail="a trap"),
    events.TrapFound: lambda event: deed(event.who, "found", detail="a trap"),
    events.DoorFound: lambda event: deed(event.who, "found", detail="a secret door"),
    events.LootTaken: lambda event: deed(event.who, "found", detail=event.name),
}
