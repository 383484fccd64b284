"""A fight's state as JSON, with a format version. Old formats are upgraded on reading."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bot.rules.api import AnyFight
from bot.rules.events import Event
from bot.rules.parsing import describe_validation_error
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS

FORMAT = 1
# UPGRADES[n] turns the plain data of format n into that of format n + 1.
UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
_EVENTS = TypeAdapter(list[Event])


@cache
def _adapter(rules: str) -> TypeAdapter[AnyFight]:
    return TypeAdapter(SYSTEMS[rules].fight_type)


def dump(fight: AnyFight) -> bytes:
    return _adapter(fight.rules).dump_json(fight)


def load(rules: str, version: int, state: bytes) -> AnyFight:
    if version > FORMAT or rules not in SYSTEMS:
        raise Refusal("This fight was saved by a newer release of Hexmarshal. Ask the host to upgrade.")
    for old in range(version, FORMAT):
        state = json.dumps(UPGRADES[old](json.loads(state))).encode()
    try:
        fight = _adapter(rules).validate_json(state)
    except ValidationError as error:
        raise Refusal(f"This saved fight is damaged. {describe_validation_error(error)}") from None
    fight.options = {**SYSTEMS[rules].defaults, **fight.options}
    return fight


def dump_events(events: list[Event]) -> bytes:
    return _EVENTS.dump_json(events, exclude_defaults=True)


def load_events(stored: bytes | str) -> list[Event]:
    return _EVENTS.validate_json(stored)
