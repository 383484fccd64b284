"""Events in words, as Discord Markdown. Every fact is escaped here, so no wording can let users' text loose."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.rules.api import Wording
from bot.rules.dice.markdown import escape
from bot.rules.events import Event
from bot.rules.grid.hexes import FEET
from bot.rules.state import SIDE_NAMES
from bot.rules.text import join_words, pluralize

Facts = Mapping[str, Any]


def word(event: Event, own: Mapping[str, Wording]) -> str:
    """`event` has been through `view.told`. `own` is the rule system's wording."""
    facts = {key: _safe(value) for key, value in event.facts.items()}
    facts |= {"who": f"**{escape(event.who)}**", "whom": f"**{escape(event.whom)}**" if event.whom else ""}
    wording = own.get(event.kind) or SHARED[event.kind]
    text = wording.format_map(facts) if isinstance(wording, str) else wording(facts)
    return f"~~{text.splitlines()[0]}~~" if facts.get("undone") else text


def _safe(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_safe(item) for item in value]
    if isinstance(value, dict):
        return {key: _safe(item) for key, item in value.items()}
    return escape(value) if isinstance(value, str) else value


def added_up(parts: Sequence[Sequence[Any]]) -> str:
    """`7 + 3 − DAR 2`, from pairs of an amount and the label to show before it."""
    text = ""
    for amount, name in parts:
        sign = (" − " if amount < 0 else " + ") if text else "−" * (amount < 0)
        text += f"{sign}{name}{' ' * bool(name)}{abs(amount)}"
    return text


def span(facts: Facts, steps: int) -> str:
    return f"{steps * FEET} feet" if facts.get("feet") else pluralize(steps, "hex", "hexes")


def at(facts: Facts, lead: str = "at") -> str:
    return f" {lead} {facts['at']}" if facts.get("at") else ""


def now(facts: Facts, key: str = "whom") -> str:
    """How someone stands after a blow. A fall is told by an event of its own."""
    health = facts.get("health", "")
    if not health or health == "down":
        return ""
    return f" {facts[key] or facts['who']} is {'at ' * ('/' in health)}{health}."


def thrown(facts: Facts) -> str:
    return f"{facts['dice']} ({', '.join(map(str, facts['faces']))})" if facts["faces"] else ""


def _changed(verb: str) -> Wording:
    def words(f: Facts) -> str:
        return f"{f['who']} {verb.format(f['amount'])}{f' from {thrown(f)}' if f['faces'] else ''}.{now(f)}"

    return words


def _moved(f: Facts) -> str:
    if not f["steps"] and f["stopped"]:
        return f"{f['who']} is brought up short{at(f)}."
    if not f["steps"]:
        return f"{f['who']} stays{at(f) or ' put'}."
    beside = f", {'and stops ' * f['stopped']}next to {join_words(f['beside'], most=4)}" if f["beside"] else ""
    beside = beside or ", and is brought up short" * f["stopped"]
    cost = pluralize(f["cost"], f["unit"]) + ("" if f["stopped"] else f", {f['left']} left")
    return f"👣 {f['who']} {f['verb']} {span(f, f['steps'])}{at(f, 'to')}{beside} ({cost})."


def _results(f: Facts) -> str:
    return "\n".join(f"**{who}** {' '.join(filter(None, rest))}" for who, *rest in f["deeds"])


def _ended(f: Facts) -> str:
    sides = f["sides"]
    outcome = f"The field is held by {SIDE_NAMES[sides[0]]}" if len(sides) == 1 else "Neither side holds the field"
    if not f["rounds"]:
        return f"🏁 **{f['name']}** is called off."
    lines = [f"🏁 **{f['name']}** is over. {outcome} after {pluralize(f['rounds'], f['unit'])}."]
    for name, _, standing, dealt, taken, felled in sorted(f["tallies"], key=lambda t: (t[1] != "party", -t[3])):
        deeds = f"dealt {dealt}, took {taken}" + (f", felled {felled}" if felled else "")
        lines.append(f"**{name}**{'' if standing else ' (down)'}: {deeds}")
    return "\n".join(lines)


def _auto(f: Facts) -> str:
    running = [f"{name} ({tactic})" for name, tactic in f["fighters"] if tactic]
    if not running:
        return f"Back in your hands: {join_words(name for name, _ in f['fighters'])}."
    return f"🤖 Automatic {f['span']}: {join_words(running)}."


def _transferred(f: Facts) -> str:
    if f["by"] == f["old"]:
        return f"<@{f['old']}> hands the DN's seat to <@{f['new']}>."
    return f"<@{f['by']}> uses Manage Server to move the DN's seat from <@{f['old']}> to <@{f['new']}>."


def _lasting(f: Facts) -> str:
    return f" for {pluralize(f['rounds'], f['unit'])}" if f["rounds"] else ""


_LEAVING = {"flee": "flees the fight", "surrender": "surrenders", "": "leaves the fight"}

SHARED: dict[str, Wording] = {
    "started": "⚔️ **{name}**: a fight by the {title} rules, with <@{user}> as DN.",
    "began": "⚔️ **{name}** begins.",
    "ended": _ended,
    "paused": "⏸️ The fight is paused.",
    "resumed": "▶️ The fight goes on.",
    "idle": "⏸️ Nobody has acted for {rounds}, so the fight pauses itself. The next action starts it again.",
    "moved_on": "⏭️ The DN ends {stage}.",
    "undone": lambda f: f"↩️ <@{f['user']}> undoes {'the last step' if f['public'] else 'a private step'}.",
    "options": lambda f: "⚙️ " + ", ".join(f"`{name}` is now {value}" for name, value in f["changed"]) + ".",
    "results": _results,
    "by_hand": "✋ *Dice rolled by hand.*",
    "said": "💬 {who}: “{text}”",
    "voice": "💬 **{voice}**: “{text}”",
    "done": "{who} is done.",
    "passes": "{who} passes for the rest of this {unit}.",
    "timed_out": "⌛ Time is up for {who}.",
    "moved": _moved,
    "fell": "💀 {who} is down.",
    "decided": lambda f: f"🏆 None of {SIDE_NAMES[f['side']]} in sight is left standing.",
    "added": lambda f: f"{f['who']} joins {SIDE_NAMES[f['side']]}{at(f)}.",
    "joined": lambda f: f"{f['who']} joins the Party{at(f)}, played by <@{f['user']}>.",
    "assigned": "<@{user}> now plays {who}.",
    "renamed": "The hidden {old} is now called {who}.",
    "left": lambda f: f"{f['who']} {_LEAVING[f['how']]}.",
    "removed": "The DN removes {who}.",
    "away": "<@{user}> is away. The fight will not wait for them.",
    "back": "<@{user}> is back.",
    "transferred": _transferred,
    "damaged": _changed("takes **{}** damage"),
    "healed": _changed("is healed by **{}**"),
    "changed": lambda f: f"The DN changes the health of {f['who']}.{now(f)}",
    "set": lambda f: f"The DN sets {f['stat'].replace('_', ' ')} to {f['value']} for {f['who']}.",
    "condition": lambda f: f"{f['who']} is **{f['condition']}**{_lasting(f)}.",
    "invented": "“{condition}” is only a label, with no rule behind it. If you meant {near}, use /undo.",
    "lifted": "{who}: **{condition}** is lifted.",
    "modified": "{who} gains {modifier}.",
    "ran_out": lambda f: f"⏳ {f['who']}: {join_words(f['effects'])} ran out.",
    "placed": lambda f: f"The DN places {f['who']}{at(f) or ' anew'}.",
    "hid": "{who} slips out of sight.",
    "revealed": lambda f: f"👁️ {f['who']} is revealed{at(f)}!",
    "terrain": lambda f: (
        f"Terrain is now **{f['terrain']}** in {f['count']} place{'s' * (f['count'] != 1)}"
        + (f": {', '.join(f['places'][:12])}{'…' * (f['count'] > 12)}" if f["places"] else ".")
    ),
    "planned": "📝 {who}, {when}: {plan}.",
    "unplanned": "{who} has no plan now.",
    "handed_back": "📝 Part of the plan for {who} is handed back. {trouble}",
    "auto": _auto,
}
