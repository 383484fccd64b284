"""DRN's events in words. Every die stands out, and every sum is shown."""

from collections.abc import Sequence
from typing import Any

from bot.rules.api import Wording
from bot.rules.dice import chain
from bot.rules.drn.action_budget import minors
from bot.rules.drn.card import stat_name
from bot.rules.drn.state import FATIGUE_LIMIT
from bot.rules.grid.hexes import FEET
from bot.rules.text import join_words, pluralize, with_sign
from bot.rules.wording import Facts, added_up, now

_ICONS = {"melee": "⚔️", "bow": "🏹", "crossbow": "🏹", "thrown": "🎯", "spell": "✨"}
_MOST_SPARKS = 3


def _sum(throw: Sequence[Any]) -> str:
    parts, faces, total = throw
    spark = "💥" * min(_MOST_SPARKS, faces.count(6)) or "🎲"
    die = f"(`{chain(faces)}`)" if len(faces) > 1 else f"`{faces[0]}`"
    return f"{added_up(parts)} + {spark}{die} = **{total}**"


def _headline(f: Facts) -> str:
    lead = f"{_ICONS[f['way']]} {f['who']}"
    if not f["hit"]:
        return f"{lead} misses {f['whom']} ({f['weapon']})" + ("." if "attack" in f else ": it goes wide.")
    if not f["damage"]:
        return f"{lead} hits {f['whom']} ({f['weapon']}), but it glances off."
    return f"{lead} hits {f['whom']} ({f['weapon']}) for **{f['damage']}** damage.{now(f)}"


def _attack(f: Facts) -> str:
    lines = []
    if aim := f.get("aim"):
        reach = f"accurate to {aim[-1] * FEET} feet, {'and needs' if 'attack' in f else 'short of'}"
        lines.append(f"{_sum(aim)}: {reach} {f['steps'] * FEET}")
    if attack := f.get("attack"):
        lead = attack[-1] - f["defense"][-1]
        lines.append(
            f"{_sum(attack)} {'beats' if lead > 0 else 'loses to' if lead else 'only ties'} {_sum(f['defense'])}"
        )
    if f["hit"]:
        lines.append(f"{_sum(f['force'])} against {_sum(f['protection'])}")
    wear = [f"{f['who']}: fatigue {f['fatigue']}"] * bool(f["fatigue"])
    if (after := f.get("after")) and not f["felled"]:
        wear.append(
            f"{f['whom']}: Defense {after['defense']}" + f", fatigue {after['fatigue']}" * bool(after["fatigue"])
        )
    lines += [" · ".join(wear)] * bool(wear)
    return "\n> ".join([_headline(f), *lines])


def _exhausted(f: Facts) -> str:
    total = f"fatigue {f['before']} + {f['cost']} = **{f['before'] + f['cost']}**"
    return f"😮‍💨 {f['who']} is too tired, and {f['what']} fails: {total}, over {FATIGUE_LIMIT}."


def _turn(f: Facts) -> str:
    before, after = f["fatigue"]
    changes = [f"Defense back to {f['defense']}"] * (f["defense"] is not None)
    changes += [f"fatigue {before} → {after}"] * (before != after)
    upkeep = f" ({', '.join(changes)})" if changes else ""
    if f["helpless"]:
        return f"💫 {f['who']} is {f['helpless']}, and loses the turn{upkeep}."
    return f"▶️ {f['who']} is up{upkeep}."


def _spent(f: Facts) -> str:
    return f"({minors(f['cost'])}, {f['left']} left)" if f["cost"] else "(the Main action)"


def _drew(f: Facts) -> str:
    away = f"puts away the {join_words(f['away'])} and " if f["away"] else ""
    return f"🗡️ {f['who']} {away}draws the {f['weapon']}{' in the off hand' * f['dual']} {_spent(f)}."


def _potion(f: Facts) -> str:
    return f"🧪 {f['who']} {'gives ' + f['whom'] if f['whom'] else 'drinks'} the {f['potion']} {_spent(f)}."


def _cast(f: Facts) -> str:
    on = f" on {f['whom']}" if f["whom"] else ""
    return f"✨ {f['who']} casts {f['spell']}{on} (fatigue {f['fatigue'] - f['cost']} + {f['cost']} = {f['fatigue']})."


def _enchanted(f: Facts) -> str:
    lasting = f" for {pluralize(f['turns'], 'turn')}" if f["turns"] else ""
    return f"{f['who']} has **{with_sign(f['amount'])} {stat_name(f['stat'])}**{lasting}."


WORDING: dict[str, Wording] = {
    "round": "🔔 **Round {number}**",
    "turn": _turn,
    "attack": _attack,
    "exhausted": _exhausted,
    "passed_out": "💫 {who} passes out at fatigue {fatigue}: no actions, and Defense 0.",
    "cast": _cast,
    "enchanted": _enchanted,
    "check": lambda f: f"{f['who']} makes a check: {_sum(f['throw'])}",
    "drew": _drew,
    "stowed": lambda f: f"{f['who']} puts away the {f['weapon']} {_spent(f)}.",
    "reloaded": lambda f: f"{f['who']} reloads the {f['weapon']} {_spent(f)}.",
    "potion": _potion,
    "task": lambda f: f"{f['who']} {f['deed']}{': ' * bool(f['note'])}{f['note']} {_spent(f)}.",
}
