"""Who sees what. No other module reads `Fighter.hidden`, or decides who is told of an event or of a fighter's health.

A viewer is a member's id, or `PUBLIC` for what is posted in the channel. Everything that is shown is built from the
answers given here. Offers, odds and paths are worked out on `without_hidden(fight)`, so that they cannot depend on
anything hidden.
"""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any

from bot.rules.dungeon import knowledge
from bot.rules.events import Event, ExactHealth, HealthWord, Mark, marked_fields

if TYPE_CHECKING:
    from collections.abc import Iterable

    from bot.rules.api import AnyFight, FightT
    from bot.rules.state import Fight, Fighter, FighterT

PUBLIC = -1
# Each word applies while health is above this share of its maximum.
_HEALTH_WORDS: tuple[tuple[float, HealthWord], ...] = (
    (0.75, "scratched"),
    (0.5, "wounded"),
    (0.25, "badly wounded"),
    (0, "near collapse"),
)


# Fighters


def is_hidden(fight: AnyFight, fighter: Fighter) -> bool:
    """Whether only the DN and its own player know of this fighter.

    The hidden are never awaited, cannot be aimed at, and are in nobody's way, since any of those would betray them.
    The next two functions repeat this test in place, because a forecast calls them a great many times.
    """
    return fighter.hidden


def fighters_in_sight(fight: Fight[FighterT]) -> list[FighterT]:
    """Return those who are not hidden, whether standing or down, in their order of joining."""
    return [fighter for fighter in fight.fighters.values() if not fighter.hidden]


def opponents_in_sight(fight: Fight[FighterT], side: str) -> list[FighterT]:
    """Return those who are not hidden or lost in the fog, are standing, and are not on this side."""
    everyone = fight.fighters.values()
    return [other for other in everyone if other.side != side and other.life and not (other.hidden or other.unseen)]


def hidden_fighters(fight: Fight[FighterT]) -> list[FighterT]:
    """Return those who are hidden, in their order of joining."""
    return [fighter for fighter in fight.fighters.values() if is_hidden(fight, fighter)]


def known_fighters(fight: Fight[FighterT], viewer: int) -> list[FighterT]:
    """Return those in sight, and the hidden ones that this viewer knows of."""
    return [
        fighter
        for fighter in fight.fighters.values()
        if not is_hidden(fight, fighter) or sees_secrets_of(fight, fighter, viewer)
    ]


def without_hidden(fight: FightT, actor: Fighter | None = None) -> FightT:
    """Return the fight without the hidden, other than `actor`, and with only as much of a dungeon as `actor` knows.

    With no actor, that is what the Party knows. The result shares its fighters with `fight`, and is `fight` itself if
    there is nothing to take out, so it must not be changed.
    """
    has_secret_dungeon = fight.dungeon is not None and not (actor and knows_whole_map(actor))
    if not has_secret_dungeon and len(fighters_in_sight(fight)) == len(fight.fighters):
        return fight
    visible = copy(fight)
    visible.fighters = {
        name: fighter
        for name, fighter in fight.fighters.items()
        if fighter is actor or not (is_hidden(fight, fighter) or (has_secret_dungeon and fighter.unseen))
    }
    if has_secret_dungeon:
        knowledge.forget_secrets(visible, *([actor.at] if actor else []))
    return visible


def knows_whole_map(fighter: Fighter) -> bool:
    """Whether a fighter acts on a dungeon's true map. The DN's foes do, and anyone else on the one that is known."""
    return fighter.side == "foe" and not (fighter.player or fighter.reserved)


def is_concealed_from(fighter: Fighter, actor: Fighter) -> bool:
    """Whether an action must take no open account of a fighter: it is hidden, or in fog that the actor is under."""
    return fighter.hidden or (fighter.unseen and not knows_whole_map(actor))


def sees_place_of(fight: AnyFight, fighter: Fighter, viewer: int) -> bool:
    """Whether the viewer may know where a fighter is that they know of. Under fog, a foe can be out of sight."""
    return not fighter.unseen or viewer == fight.dn


def sees_secrets_of(fight: AnyFight, fighter: Fighter, viewer: int) -> bool:
    """Whether the viewer is the DN or this fighter's player."""
    return viewer in (fight.dn, fighter.player)


def is_sheet_open(fight: AnyFight, fighter: Fighter, viewer: int) -> bool:
    """Whether the viewer may read a fighter's sheet without being its player. The Party's sheets are open to all."""
    return fighter.side == "party" or viewer == fight.dn


def sees_sheet(fight: AnyFight, fighter: Fighter, viewer: int) -> bool:
    """Whether the viewer may read the sheet of a fighter that they know of."""
    return viewer == fighter.player or is_sheet_open(fight, fighter, viewer)


def sees_tactics(fight: AnyFight, viewer: int) -> bool:
    """Whether the viewer is told which fighters are automatic."""
    return viewer == fight.dn


# Health


def sees_health(fight: AnyFight, side: str, viewer: int) -> bool:
    """Whether the viewer may see the health of that side's fighters in numbers, or anything worked out from it."""
    return viewer == fight.dn or side == "party" or fight.options["foe_health"] == "numbers"


def visible_health(fight: AnyFight, health: ExactHealth, viewer: int) -> ExactHealth | HealthWord:
    """Return the numbers if the viewer may see them, and otherwise the word that stands for them."""
    if sees_health(fight, health.side, viewer):
        return health
    if not health.life:
        return "down"
    if fight.options["foe_health"] == "nothing":
        return ""
    if health.life == health.maximum:
        return "unhurt"
    return next(word for share, word in _HEALTH_WORDS if health.life / health.maximum > share)


def health_band(fighter: Fighter) -> tuple[float, float]:
    """Return the least and the most of its maximum that a standing fighter has, going by the word for its health."""
    if fighter.life == fighter.max_life:
        return 1, 1
    most = 1.0
    for least, _ in _HEALTH_WORDS:
        if fighter.life / fighter.max_life > least:
            break
        most = least
    return least, most


def public_health_band(fight: AnyFight, foe: Fighter) -> tuple[float, float]:
    """Return the `health_band` of a standing foe, or all the way from 0 to 1 if the players are told no word."""
    return (0, 1) if fight.options["foe_health"] == "nothing" else health_band(foe)


# Events


def as_secret(event: Event, also: int | None = None) -> Event:
    """Return a copy of the event that only the DN is told of, and the member `also` if one is given."""
    return event.model_copy(update={"secret": True, "also": also})


def secret_if_hidden(fight: AnyFight, event: Event) -> Event:
    """Make the event secret if its `who` or `whom` is hidden. Both must be in the fight.

    A player is told as well if every hidden fighter in the event is theirs. An event is secret too if its `whom`, or
    with none its `who`, is out of the Party's sight.
    """
    if fight.dungeon and event.who and fight.fighters[event.whom or event.who].unseen:
        return as_secret(event)
    players = set()
    for name in (event.who, event.whom):
        if name and is_hidden(fight, fight.fighters[name]):
            players.add(fight.fighters[name].player)
    if not players:
        return event
    return as_secret(event, also=players.pop() if len(players) == 1 else None)


def names_hidden_fighter(fight: AnyFight, event: Event) -> bool:
    """Whether the event's `who` or `whom` is hidden now, whatever it was when the event happened."""
    return any(fighter.name in (event.who, event.whom) for fighter in hidden_fighters(fight))


def is_told(fight: AnyFight, event: Event, viewer: int) -> bool:
    """Whether the viewer may know that this event happened."""
    return not event.secret or viewer in (fight.dn, event.also)


def visible_events(fight: AnyFight, events: Iterable[Event], viewer: int = PUBLIC) -> list[Event]:
    """Return the events that the viewer may know of, each with its marked fields as the viewer may see them."""
    return [redact(fight, event, viewer) for event in events if is_told(fight, event, viewer)]


def redact(fight: AnyFight, event: Event, viewer: int) -> Event:
    """Return the event with health and places as the viewer may see them."""
    changes: dict[str, Any] = {}
    for name, mark in marked_fields(type(event)).items():
        value = getattr(event, name)
        if mark is Mark.HEALTH and isinstance(value, ExactHealth):
            changes[name] = visible_health(fight, value, viewer)
        elif mark is Mark.PLACE and not fight.has_map:
            changes[name] = None
        elif mark is Mark.PLACES and not fight.has_map:
            changes[name] = []
    return event.model_copy(update=changes) if changes else event
