"""Switches: a table's house rules and ways of playing."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from bot.rules import names
from bot.rules.parsing import error_context, normalize_key, parse_bool, parse_int
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, join_words, plain_punctuation

Value = bool | int | str
Options = Mapping[str, Value]
NEAR = 6
NAMED_DISTANCES = {"engaged": 1, "near": 4, "far": 12}
_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_SPAN = re.compile(r"\s*(\d{1,7})\s*(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z]),?")


@dataclass(frozen=True)
class Switch:
    name: str
    about: str
    values: tuple[Value, ...]  # the default first; only suggestions when there is a `reader`
    reader: Callable[[str], Value] | None = None

    @property
    def default(self) -> Value:
        return self.values[0]

    def read(self, value: object) -> Value:
        if self.reader:
            return self.reader(str(value))
        if isinstance(self.default, bool):
            return parse_bool(value)
        found = (
            parse_int(value) if isinstance(self.default, int) else names.find_exact(str(value), map(str, self.values))
        )
        if found is None or found not in self.values:
            raise Refusal(
                f"It can be {join_words(map(format_switch_value, self.values), 'or')}, not {names.quoted(str(value))}."
            )
        return found


def format_switch_value(value: Value) -> str:
    return str(value).lower()


def int_between(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        number = parse_int(text)
        if not least <= number <= most:
            raise Refusal(f"It runs from {least} to {most}, so {number} will not do.")
        return number

    return read


def parse_apart(text: str) -> int:
    return NAMED_DISTANCES.get(fold_name(text)) or int_between(1, 50)(text)


def deadline_seconds(deadline: Value) -> int:
    return sum(int(amount) * _UNITS[unit[0]] for amount, unit in _SPAN.findall(str(deadline)))


def _read_deadline(text: str) -> str:
    if fold_name(text) in ("off", "none", "no", "false", "0"):
        return "off"
    text = plain_punctuation(text).lower().strip()
    left = deadline_seconds(text)
    if _SPAN.sub("", text).strip() or not 15 <= left <= 30 * _UNITS["d"]:
        raise Refusal("Write a time from 15s to 30d with its unit, such as 90s, 12h or 1d 6h, or else off.")
    parts = []
    for unit, size in _UNITS.items():
        amount, left = divmod(left, size)
        parts += [f"{amount}{unit}"] if amount else []
    return " ".join(parts)


# These belong to the table, whichever rules it plays.
TABLE_SWITCHES = (
    Switch("pace", "chat pings and moves the board down; live edits it quietly", ("chat", "live")),
    Switch("deadline", "how long the fight waits for anyone", ("off", "60s", "2m", "12h", "1d", "3d"), _read_deadline),
    Switch("hand_dice", "players may give faces they rolled by hand", (False, True)),
    Switch("foe_health", "what players see of a foe's health", ("words", "numbers", "nothing")),
    Switch("map", "false is theatre of the mind", (True, False)),
    Switch("pictures", "draw the map on the board", (True, False)),
    Switch("apart", "how far apart the sides start, in 5-foot steps", (8, "engaged", "near", "far"), parse_apart),
)


def parse_options(given: object, switches: Iterable[Switch]) -> dict[str, Value]:
    if not isinstance(given, Mapping):
        raise Refusal("Options are a table of switches and their values.")
    known = {switch.name: switch for switch in switches}
    found: dict[str, Value] = {}
    for key, value in given.items():
        name = names.find_exact(normalize_key(key), known) or names.resolve(key, known, "switch", whole=True)
        with error_context(name):
            found[name] = known[name].read(value)
    return found
