"""Upgrades an event that was stored in format 1, as a `kind` and a dictionary of `facts`, to the stored form of today.

This works on plain data, and format 1 never changes, so nothing here needs to follow new kinds of event. Format 1
held some facts as English. Those are read back into numbers and names, except in the three kinds whose tag here
starts with "format1.".
"""

import re
from collections.abc import Callable
from typing import Any

from bot.rules.grid import hexes

Data = dict[str, Any]

_MOMENT_KINDS = {
    "strike", "morale", "ambushed", "bushwhack", "spell", "bind", "rally", "lapsed", "pushed", "stepped_in", "unmoved",
    "spent", "turned", "defends", "holds", "unheld", "dropped", "loads", "swapped", "fast_talk_offered", "fast_talk",
    "listened", "ignored", "truce_over", "truce_broken",
}  # fmt: skip
_DRN_KINDS = {"round", "turn", "attack", "exhausted", "passed_out", "enchanted", "stowed", "reloaded"}
# Both systems had these kinds. Only DRN's had a `cost` or a `throw`.
_KINDS_OF_BOTH = {"check", "cast", "drew", "potion", "task"}
_ENGLISH_KINDS = {"moved_on", "planned", "modified"}

_TASKS = {"searches": "search", "works a door": "door", "sees to something": "other", "does something small": "other"}
_USES_OF_BEATS = {"rises": "rise", "drops prone": "prone", "spends time on something else": "other"}


def upgrade(stored: Data) -> Data:
    """Return the event with a `tag`, and with its facts as fields. Damaged data may raise any lookup or type error."""
    event = dict(stored)
    kind, facts = event.pop("kind"), dict(event.pop("facts", {}))
    tag = _tag(kind, facts)
    if "needs" in facts:
        facts["check"] = _take(facts, "needs", "rolled", "passed", "why")
    if tag in _CONVERTERS:
        facts |= _CONVERTERS[tag](facts)
    return facts | event | {"tag": tag}


def _tag(kind: str, facts: Data) -> str:
    if kind in _KINDS_OF_BOTH:
        return f"drn.{kind}" if "cost" in facts or "throw" in facts else f"moment.{kind}"
    if kind in _MOMENT_KINDS or facts.get("unit") == "more Moment":
        return f"moment.{kind}"
    if kind in _DRN_KINDS:
        return f"drn.{kind}"
    return f"format1.{kind}" if kind in _ENGLISH_KINDS else kind


def _take(facts: Data, *keys: str) -> Data:
    return {key: facts.pop(key) for key in keys}


def _idle(facts: Data) -> Data:
    rounds, unit = facts.pop("rounds").removesuffix("s").split()
    return {"rounds": int(rounds), "unit": unit}


def _results(facts: Data) -> Data:
    round_title, _, phase = facts.pop("title").partition(" · ")
    unit, number = round_title.split()
    return {"unit": unit, "round": int(number), "phase": phase.lower()}


def _tactics(facts: Data) -> Data:
    span = facts.pop("span")
    for_one = span.removeprefix("for one ") if span.startswith("for one ") else ""
    return {"tactics": dict(facts.pop("fighters")), "for_one": for_one}


def _strike(facts: Data) -> Data:
    if "damage" not in facts:
        return {}
    hit = _take(facts, "dice", "faces", "bonuses", "sum", "damage")
    if "reckless" in facts:
        hit["extra"] = {"option": "Reckless", "dice": "2d6", "faces": facts.pop("reckless")}
    return {"hit": hit}


def _affliction(facts: Data) -> Data:
    del facts["unit"]
    return {}


def _spell_cost(facts: Data) -> Data:
    paid = facts.pop("paid")
    if match := re.fullmatch(r"a charge of the (.+), (\d+) left", paid):
        return {"wand": match[1], "left": int(match[2])}
    if match := re.fullmatch(r"(\d+) quanta, (\d+) left", paid):
        return {"quanta": int(match[1]), "left": int(match[2])}
    return {}


def _beats_spent(facts: Data) -> Data:
    deed = facts.pop("deed")
    if match := re.fullmatch(r"climbs (\d+) feet", deed):
        return {"use": "climb", "feet": int(match[1])}
    return {"use": _USES_OF_BEATS[deed]}


def _turn(facts: Data) -> Data:
    before, after = facts.pop("fatigue")
    return {"fatigue_before": before, "fatigue_after": after}


def _exhausted(facts: Data) -> Data:
    what = facts.pop("what")
    return {} if what == "the attack" else {"spell": what}


# Each of these takes the old keys out of the facts, and returns the fields that replace them.
_CONVERTERS: dict[str, Callable[[Data], Data]] = {
    "idle": _idle,
    "options": lambda facts: {"changed": dict(facts.pop("changed"))},
    "results": _results,
    "voice": lambda facts: {"unseen": facts.pop("voice") != "The DN"},
    "moved": lambda facts: {"sneaking": facts.pop("verb") == "sneaks"},
    "terrain": lambda facts: {"places": [hexes.parse(place) for place in facts.pop("places")]},
    "auto": _tactics,
    "format1.moved_on": lambda facts: {"ended": facts.pop("stage")},
    "moment.strike": _strike,
    "moment.lapsed": lambda facts: {"target_down": facts.pop("why") == "down"},
    "moment.condition": _affliction,
    "moment.cast": _spell_cost,
    "moment.spent": _beats_spent,
    # A name can hold "and", so the list is not split. As one item it reads the same.
    "moment.swapped": lambda facts: {"worn": [facts.pop("wearing")]},
    "moment.task": lambda facts: {"action": _TASKS[facts.pop("deed")]},
    "drn.turn": _turn,
    "drn.exhausted": _exhausted,
    "drn.task": lambda facts: {"action": _TASKS[facts.pop("deed")]},
}
