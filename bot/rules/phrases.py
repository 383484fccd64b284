"""Phrases that the messages of several kinds of event share."""

from collections.abc import Callable

from bot.rules.events import Event, ExactHealth, Health
from bot.rules.richtext import Text, bold, detail, join, small
from bot.rules.wording import fill, health_text


def log_only(template: str) -> Callable[[Event], Text]:
    """Return a message that the log keeps and the channel is spared."""
    return lambda event: detail(fill(template, event))


def small_print(*notes: Text) -> Text:
    """Write a line of small print, to go after a headline, from those of the notes that are not empty."""
    line = join(" · ", notes)
    return ["\n", small(line)] if line else ""


def health_left_text(health: Health) -> Text:
    """End a sentence about harm with how it leaves its victim. A fall is left to the event that tells of it."""
    if isinstance(health, ExactHealth):
        left = f", leaving {health.life}/{health.maximum}"
        return [left if health.life else detail(left), "."]
    return "." if not health or health == "down" else f". It is {health}."


def if_chosen(event: Event, text: Text) -> Text:
    """Return text that the channel is shown only of what a member has just chosen to do. The log always has it.

    Whatever follows by itself is told more briefly, since there can be a whole round of it in one message.
    """
    return detail(text) if event.follows else text


def blow_text(event: Event, damage: int | None, health: Health, manner: str = "") -> Text:
    """Write the headline of a blow, such as `Aria hits Ogre for 3. It is scratched.` A miss has None as its damage.

    `manner` goes before the verb, as in `ripostes and `.
    """
    verb = "misses" if damage is None else "hits"
    blow = fill("{who} {manner}{verb} {whom:fighter}", event, manner=manner, verb=verb)
    if damage is None:
        return [blow, "."]
    if not damage:
        return [blow, " harmlessly.", detail(health_text(event.whom, health))]
    # The board beneath has the Party's health, which is enough after a round's worth of blows.
    if event.follows and isinstance(health, ExactHealth) and health.side == "party":
        return [blow, " for ", bold(damage), detail(f", leaving {health.life}/{health.maximum}"), "."]
    return [blow, " for ", bold(damage), health_left_text(health)]
