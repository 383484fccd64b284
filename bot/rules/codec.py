"""Converts a fight's state, and its events, to and from JSON. What an earlier release stored is upgraded on loading."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bot.rules import format1_events
from bot.rules.api import AnyFight
from bot.rules.events import EVENT_TYPES, Event
from bot.rules.parsing import describe_validation_error
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS

# The version of a fight's state. Events need none, since each one's shape says which form it is in.
FORMAT = 1
# UPGRADES[n] turns the plain data of format n into that of format n + 1.
UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
_JSON_OBJECTS = TypeAdapter(list[dict[str, Any]])


@cache
def _adapter(rules: str) -> TypeAdapter[AnyFight]:
    return TypeAdapter(SYSTEMS[rules].fight_type)


def dump(fight: AnyFight, *, without: set[str] | None = None) -> bytes:
    """Return the fight's state as JSON, in the format `FORMAT`. `without` names any fields that are to be left out."""
    return _adapter(fight.rules).dump_json(fight, exclude=without or None)


def dump_field(fight: AnyFight, name: str) -> bytes:
    """Return a JSON object that has just one field of the fight's state, as `dump` writes it."""
    return _adapter(fight.rules).dump_json(fight, include={name})


def load(rules: str, version: int, state: bytes) -> AnyFight:
    """Read what `dump` wrote when `FORMAT` was `version`. `rules` is the key of the fight's rule system.

    Raises `Refusal` if the state is damaged, or is from a newer release. A switch that it lacks gets its default.
    """
    if version > FORMAT or rules not in SYSTEMS:
        raise Refusal("This fight was saved by a newer release of Hexmarshal. Ask the host to upgrade.")
    for old_version in range(version, FORMAT):
        state = json.dumps(UPGRADES[old_version](json.loads(state))).encode()
    try:
        fight = _adapter(rules).validate_json(state)
    except ValidationError as error:
        raise Refusal(f"This saved fight is damaged. {describe_validation_error(error)}") from None
    fight.options = {**SYSTEMS[rules].defaults, **fight.options}
    return fight


def dump_events(events: list[Event]) -> bytes:
    """Return the events as a JSON list. Each is an object with its tag, and the fields that are not at a default."""
    objects = [{"tag": event.tag, **event.model_dump(mode="json", exclude_defaults=True)} for event in events]
    return _JSON_OBJECTS.dump_json(objects)


def load_events(stored: bytes | str) -> list[Event]:
    """Read what `dump_events` wrote, in this release or an earlier one. Raises `ValueError` if it is damaged."""
    try:
        return [_load_event(data) for data in _JSON_OBJECTS.validate_json(stored)]
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("An event is damaged, or is of a kind that this release does not know.") from error


def _load_event(data: dict[str, Any]) -> Event:
    if "tag" not in data:
        data = format1_events.upgrade(data)
    event_type = EVENT_TYPES[data.pop("tag")]
    return event_type.model_validate(data)
