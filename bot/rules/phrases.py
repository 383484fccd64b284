"""Phrases that the messages of several kinds of event share."""

from collections.abc import Callable

from bot.rules.events import Event, ExactHealth, Health
from bot.rules.richtext import Text, detail, join, small
from bot.rules.wording import fill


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
