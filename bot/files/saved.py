"""A fight saved to a file, to be resumed."""

import json
from collections.abc import Mapping
from typing import Any

from bot.rules import codec, view
from bot.rules.api import AnyFight
from bot.rules.grid.hexes import MAX_SIDE
from bot.rules.parsing import parse_name
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_FIGHTERS
from bot.rules.switches import parse_options
from bot.rules.systems import system_of

_MARK = "hexmarshal"


def write_fight(fight: AnyFight) -> bytes:
    saved = {_MARK: "fight", "format": codec.FORMAT, "rules": fight.rules, "state": json.loads(codec.dump(fight))}
    return json.dumps(saved, ensure_ascii=False, separators=(",", ":")).encode()


def is_saved(document: object) -> bool:
    return isinstance(document, Mapping) and document.get(_MARK) == "fight"


def read_fight(document: Mapping[str, Any]) -> AnyFight:
    rules, version = document.get("rules"), document.get("format")
    if not isinstance(rules, str) or not isinstance(version, int) or version < 1:
        raise Refusal("This saved fight has lost its rules or format. Export it again.")
    return load_untrusted(rules, version, json.dumps(document.get("state"), default=str).encode())


def load_untrusted(rules: str, version: int, state: bytes) -> AnyFight:
    """A state from outside may have been edited, so it is held to what the rules take for granted."""
    fight = codec.load(rules, version, state)
    damaged = Refusal("This saved fight has been changed in a way that the rules cannot follow. Export it again.")
    field = fight.field
    sound = fight.rules == rules and 0 < field.columns <= MAX_SIDE and 0 < field.rows <= MAX_SIDE
    sound = sound and len(fight.fighters) <= MAX_FIGHTERS and 0 <= fight.round < 10**6 and 0 <= fight.window < 10**9
    places = [*field.walls, *field.low, *field.high, *(at for trace in fight.traces for at in trace.hexes)]
    for name, f in fight.fighters.items():
        places.append(f.at)
        sound = sound and name == f.name == parse_name(name) and 0 <= f.life <= f.max_life > 0 and 0 <= f.facing < 6
        sound = sound and 0 <= (f.player or 0) < 2**63 and f.passing <= fight.round + 1
    if not sound or not all(at >= 0 and at in field for at in places):
        raise damaged
    fight.options = parse_options(fight.options, system_of(fight).switches)
    try:
        view.view(fight, fight.dn)
    except (LookupError, ValueError):
        raise damaged from None
    return fight
