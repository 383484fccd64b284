"""Switches, which hold a table's house rules and ways of playing. A fight's `options` are its switches' values."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from bot.rules import names
from bot.rules.parsing import error_context, normalize_key, parse_bool, parse_int
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, join_words, plain_punctuation, pluralize

# What one switch is set to, and what some are set to by name.
Value = bool | int | str
Options = Mapping[str, Value]

# While the map is off, the board calls an opponent near if it is within this many hexes.
MAX_NEAR_HEXES = 6
# How many hexes away a fighter is put when the DN gives one of these words.
NAMED_DISTANCES = {"engaged": 1, "near": 4, "far": 12}
_MAX_APART = 50  # hexes

_SECONDS_IN = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_UNIT_NAMES = {"d": "day", "h": "hour", "m": "minute", "s": "second"}
_USUAL_DEADLINES = ("off", "60s", "2m", "5m", "15m", "1h", "4h", "12h", "1d", "3d")
_MIN_DEADLINE_SECONDS = 15
_MAX_DEADLINE_SECONDS = 30 * _SECONDS_IN["d"]
# This matches one amount with its unit, such as "90s" or "2 hours".
_DURATION_PART = re.compile(
    r"\s*(\d{1,7})\s*(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z]),?"
)


@dataclass(frozen=True)
class Switch:
    """One setting that a table can change."""

    name: str
    about: str  # a few words on what it does
    values: tuple[Value, ...]  # what it can be, the default first; these are only suggestions if it has a `reader`
    reader: Callable[[str], Value] | None = None  # parses typed text, for a switch with too many values to list

    @property
    def default(self) -> Value:
        """The value that it has until someone changes it."""
        return self.values[0]

    def read(self, value: object) -> Value:
        """Parse what a member or a file gave for this switch. Refuse a value that it cannot have."""
        if self.reader:
            return self.reader(str(value))
        if isinstance(self.default, bool):
            return parse_bool(value)
        choice: Value | None
        if isinstance(self.default, int):
            choice = parse_int(value)
        else:
            choice = names.find_exact(str(value), map(str, self.values))
        if choice is None or choice not in self.values:
            allowed = join_words(map(format_switch_value, self.values), "or")
            raise Refusal(f"It can be {allowed}, not {names.quoted(str(value))}.")
        return choice


def format_switch_value(value: Value) -> str:
    """Write a value as a member would type it, so that True is `true`."""
    return str(value).lower()


def title_of_switch(name: str) -> str:
    """Return a switch's name as ordinary words, such as "Foe health". Typed like that, it still names the switch."""
    return name.replace("_", " ").capitalize()


def describe_switch_value(name: str, value: Value) -> str:
    """Write the value of the switch `name` to be read, such as "on" or "2 minutes". It can be typed like that too."""
    if isinstance(value, bool):
        return "on" if value else "off"
    text = format_switch_value(value)
    if name == "deadline" and (parts := _DURATION_PART.findall(text)):
        return " ".join(pluralize(int(amount), _UNIT_NAMES[unit[0]]) for amount, unit in parts)
    return text


def int_between(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return a function that parses a whole number, and refuses one that is below `minimum` or above `maximum`."""

    def parse(text: str) -> int:
        number = parse_int(text)
        if not minimum <= number <= maximum:
            raise Refusal(f"It runs from {minimum} to {maximum}, so {number} will not do.")
        return number

    return parse


def _parse_apart(text: str) -> int:
    """Parse a distance in hexes, which is a number or one of `NAMED_DISTANCES`."""
    return NAMED_DISTANCES.get(fold_name(text)) or int_between(1, _MAX_APART)(text)


def deadline_seconds(deadline: Value) -> int:
    """Return the length of a deadline such as `1d 6h` in seconds, or 0 if it is `off`."""
    return sum(int(amount) * _SECONDS_IN[unit[0]] for amount, unit in _DURATION_PART.findall(str(deadline)))


def _parse_deadline(text: str) -> str:
    """Return a typed deadline in the form in which it is stored, so that `90 minutes` becomes `1h 30m`."""
    if fold_name(text) in ("off", "none", "no", "false", "0"):
        return "off"
    text = plain_punctuation(text).lower().strip()
    seconds = deadline_seconds(text)
    unread_text = _DURATION_PART.sub("", text).strip()
    if unread_text or not _MIN_DEADLINE_SECONDS <= seconds <= _MAX_DEADLINE_SECONDS:
        raise Refusal("Write a time from 15s to 30d with its unit, such as 90s, 12h or 1d 6h, or else off.")
    parts = []
    for unit, unit_seconds in _SECONDS_IN.items():
        amount, seconds = divmod(seconds, unit_seconds)
        if amount:
            parts.append(f"{amount}{unit}")
    return " ".join(parts)


# These matter only to a party. One that its DN sets during a fight outlasts that fight.
PARTY_SWITCHES = (
    Switch("sheet_edits", "who may edit and rest a party's characters", ("players", "dn")),
    Switch("kit", "whether a party's rest brings back its sheets' potions and charges", ("returns", "spent")),
    Switch("raise_value", "what a level adds to one Strike, or one of DRN's values", (1, 0, 2, 3), int_between(0, 9)),
    Switch(
        "raise_pool", "what a level adds to a pool, such as health, instead", (2, 0, 1, 3, 4, 5), int_between(0, 20)
    ),
)
# These belong to the table, whichever rules it plays.
TABLE_SWITCHES = (
    Switch("pace", "chat pings whoever is awaited; live never pings", ("chat", "live")),
    Switch("deadline", "how long the fight waits for anyone", _USUAL_DEADLINES, _parse_deadline),
    Switch("joining", "open lets anyone join; approve asks the DN; closed refuses all", ("open", "approve", "closed")),
    Switch("hand_dice", "players may give faces they rolled by hand", (False, True)),
    Switch("foe_health", "what players see of a foe's health", ("words", "numbers", "nothing")),
    Switch("map", "on plays on hexes; off is theatre of the mind, with no map", (True, False)),
    Switch("pictures", "draw the map on the board", (True, False)),
    Switch("apart", "how far apart the sides start, in 5-foot steps", (8, "engaged", "near", "far"), _parse_apart),
    Switch("pause_fights", "in a dungeon, wait for the DN before each fight", (False, True)),
    *PARTY_SWITCHES,
)


def parse_options(table: object, switches: Iterable[Switch]) -> dict[str, Value]:
    """Parse a table of switches and their values. The result holds only those that the table gives."""
    if not isinstance(table, Mapping):
        raise Refusal("Options are a table of switches and their values.")
    by_name = {switch.name: switch for switch in switches}
    options: dict[str, Value] = {}
    for key, value in table.items():
        name = names.find_exact(normalize_key(key), by_name) or names.resolve(key, by_name, "switch", whole=True)
        with error_context(name):
            options[name] = by_name[name].read(value)
    return options
