"""A fight saved to a file, to be resumed."""

import json
from collections.abc import Mapping
from typing import Any

from bot.rules import codec, view
from bot.rules.api import AnyFight
from bot.rules.grid.hexes import MAX_SIDE
from bot.rules.parsing import parse_name
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_FIGHTERS, Fighter
from bot.rules.switches import parse_options
from bot.rules.systems import system_of

_KIND_KEY = "hexmarshal"  # the key whose value says what kind of Hexmarshal file this is
# These limits are far beyond any real fight, and keep an edited number within what ids and the database can hold.
_ROUND_LIMIT = 10**6
_WINDOW_LIMIT = 10**9
_USER_ID_LIMIT = 2**63
_DAMAGED = "This saved fight has been changed in a way that the rules cannot follow. Export it again."


def write_fight(fight: AnyFight) -> bytes:
    """Return the fight as a JSON file. It holds the whole state, including what is hidden from players."""
    document = {
        _KIND_KEY: "fight",
        "format": codec.FORMAT,
        "rules": fight.rules,
        "state": json.loads(codec.dump(fight)),
    }
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()


def is_saved_fight(document: object) -> bool:
    """Return whether a parsed file is a saved fight, and not a scenario or anything else."""
    return isinstance(document, Mapping) and document.get(_KIND_KEY) == "fight"


def read_fight(document: Mapping[str, Any]) -> AnyFight:
    """Return the fight in a parsed file that `write_fight` wrote, refusing one that is damaged."""
    rules = document.get("rules")
    version = document.get("format")
    if not isinstance(rules, str) or not isinstance(version, int) or version < 1:
        raise Refusal("This saved fight has lost its rules or format. Export it again.")
    return load_untrusted(rules, version, json.dumps(document.get("state"), default=str).encode())


def load_untrusted(rules: str, version: int, state: bytes) -> AnyFight:
    """Load a state that may have been edited, and refuse it unless it holds to what the rules take for granted."""
    fight = codec.load(rules, version, state)
    if fight.rules != rules or not _is_valid_fight(fight):
        raise Refusal(_DAMAGED)
    fight.options = parse_options(fight.options, system_of(fight).switches)
    try:
        view.view(fight, fight.dn)  # This finds what is left, such as a name that belongs to no fighter.
    except (LookupError, ValueError):
        raise Refusal(_DAMAGED) from None
    return fight


def _is_valid_fight(fight: AnyFight) -> bool:
    return (
        0 < fight.field.columns <= MAX_SIDE
        and 0 < fight.field.rows <= MAX_SIDE
        and len(fight.fighters) <= MAX_FIGHTERS
        and 0 <= fight.round < _ROUND_LIMIT
        and 0 <= fight.window < _WINDOW_LIMIT
        and all(_is_valid_fighter(fight, name, fighter) for name, fighter in fight.fighters.items())
        and _is_all_on_field(fight)
    )


def _is_valid_fighter(fight: AnyFight, name: str, fighter: Fighter) -> bool:
    """Return whether the fighter that is filed under `name` is sound. A name that is not allowed raises `Refusal`."""
    return (
        name == fighter.name == parse_name(name)
        and fighter.max_life > 0
        and 0 <= fighter.life <= fighter.max_life
        and 0 <= fighter.facing < 6
        and 0 <= (fighter.player or 0) < _USER_ID_LIMIT
        and fighter.passing <= fight.round + 1
    )


def _is_all_on_field(fight: AnyFight) -> bool:
    """Return whether every fighter, trace and piece of terrain is on a hex of the field."""
    field = fight.field
    places = [*field.walls, *field.low, *field.high]
    for trace in fight.traces:
        places.extend(trace.hexes)
    places.extend(fighter.at for fighter in fight.fighters.values())
    return all(place >= 0 and place in field for place in places)
