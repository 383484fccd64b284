"""The tools with which events are put into words. The words themselves are in each package's `wording.py`.

A message leads with what came of the event. Its arithmetic goes beneath in `small` print, and whatever only the log
needs is `detail`. A message that is all detail is not told to the channel.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from string import Formatter
from typing import Any, NamedTuple

from bot.rules.events import Event, ExactHealth, Health, Mark, Term, marked_fields
from bot.rules.grid.hexes import Hex, label
from bot.rules.richtext import Mention, Prose, Text, bold, fighter, join
from bot.rules.state import Deed

# How each kind of event is told: by a template for `fill`, or by a function of the event.
Messages = Mapping[type[Event], str | Callable[[Any], Text]]
# The line that an event adds to the summary of its phase or round. Most kinds add none, and are not listed.
Deeds = Mapping[type[Event], Callable[[Any], Deed | None]]


class Explanation(NamedTuple):
    """An entry of a system's glossary. The channel is given it once, under the first event for which it matters."""

    text: str  # a line of small print, which on a phone holds about 48 characters
    matters_for: Callable[[Event], bool]


@cache
def _parse_template(template: str) -> tuple[tuple[str, str | None, str | None], ...]:
    return tuple((Prose(literal), name, style) for literal, name, style, _ in Formatter().parse(template))


def fill(template: str, event: Event, **parts: Text) -> list[Text]:
    """Replace each `{name}` in the template with the part of that name, or else with that attribute of the event.

    `{name:bold}` is bold, as `{who}` and `{whom}` always are. A `{who}` that leads the line has its fighter's emoji,
    as has `{whom:fighter}`. A `MemberId` field becomes a mention. The template must be a literal: pass anything that a
    user typed as a part.
    """
    text: list[Text] = []
    for literal, name, style in _parse_template(template):
        text.append(literal)
        leads_the_line = name == "who" and text == [""]
        if name and (style == "fighter" or leads_the_line):
            text.append(fighter(getattr(event, name)))
        elif name:
            part = parts[name] if name in parts else _field_text(event, name)
            text.append(bold(part) if style == "bold" else part)
    return text


def _field_text(event: Event, name: str) -> Text:
    value: Text = getattr(event, name)
    if name in ("who", "whom"):
        return bold(value)
    if isinstance(value, int) and marked_fields(type(event)).get(name) is Mark.MEMBER:
        return Mention(value)
    return value


def deed(who: str, verb: str, whom: str = "", detail: str = "") -> Deed:
    """Make one line of a summary, such as `Aria`, `hit`, `Ogre`, `for 11`."""
    return who, verb, whom, detail


def sum_text(terms: Sequence[Term]) -> list[Text]:
    """Write a sum such as `7 + 3 − DAR 2`. Each term's name, if it has one, goes before its amount."""
    text: list[Text] = []
    for amount, name in terms:
        if text:
            text.append(" − " if amount < 0 else " + ")
        elif amount < 0:
            text.append("−")
        text.append(join(" ", [name, abs(amount)]))
    return text


def place_text(at: Hex | None, preposition: str = "at") -> str:
    """Write ` at C4`, or nothing while the map is off."""
    return "" if at is None else f" {preposition} {label(at)}"


def health_text(name: str, health: Health) -> Text:
    """Write the sentence that says how a fighter stands now. A fall is left to the event that tells of it."""
    if isinstance(health, ExactHealth):
        return [" ", bold(name), f" is at {health.life}/{health.maximum}."]
    if not health or health == "down":
        return ""
    return [" ", bold(name), f" is {health}."]


def dice_text(dice: str, faces: Sequence[int]) -> Text:
    """Write `2d6 (3, 4)`, or nothing if no die was thrown."""
    return [dice, " (", join(", ", faces), ")"] if faces else ""
