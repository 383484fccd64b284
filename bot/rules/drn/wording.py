"""DRN's events in words. Every die stands out, and every sum is shown."""

from bot.rules.dice import chain
from bot.rules.drn import events
from bot.rules.drn.action_budget import describe_cost
from bot.rules.drn.state import FATIGUE_LIMIT
from bot.rules.grid.hexes import FEET_PER_HEX
from bot.rules.richtext import Text, bold, code, join, join_list, quote
from bot.rules.state import Deed
from bot.rules.text import pluralize, with_sign
from bot.rules.wording import Deeds, Messages, deed, fill, health_text, sum_text

# The icon of an attack, by the weapon's kind.
_ATTACK_ICONS = {"melee": "⚔️", "bow": "🏹", "crossbow": "🏹", "thrown": "🎯", "spell": "✨"}
_MAX_SPARKS = 3
# The values whose names are not simply their keys with a capital letter.
_STAT_NAMES = {"hp": "hit points", "damage": "damage", "encumbrance": "encumbrance"}


def describe_change(stat: str, amount: int) -> str:
    """Write what a spell does to a value, such as `+4 Protection`."""
    return f"{with_sign(amount)} {_STAT_NAMES.get(stat, stat.title())}"


def describe_duration(turns: int) -> str:
    """Write ` for 2 turns`, or nothing for an effect that lasts."""
    return f" for {pluralize(turns, 'turn')}" if turns else ""


def _throw_text(throw: events.Throw) -> Text:
    """Write a throw as a sum. Its die gets a spark for each 6, up to three."""
    sixes = throw.faces.count(6)
    icon = "💥" * min(_MAX_SPARKS, sixes) if sixes else "🎲"
    die: Text = ["(", code(chain(throw.faces)), ")"] if len(throw.faces) > 1 else code(throw.faces[0])
    return [sum_text(throw.parts), " + ", icon, die, " = ", bold(throw.total)]


def _attack_headline(event: events.Attacked) -> Text:
    if event.attack is None:
        return fill("{who} misses {whom} ({weapon}): it goes wide.", event)
    if not event.hit:
        return fill("{who} misses {whom} ({weapon}).", event)
    if not event.damage:
        return fill("{who} hits {whom} ({weapon}), but it glances off.", event)
    headline = fill("{who} hits {whom} ({weapon}) for {damage:bold} damage.", event)
    return [headline, health_text(event.whom, event.health)]


def _contest_text(attack: events.Throw, defense: events.Throw) -> Text:
    """Write the attack's throw against the defender's, and say which won."""
    if attack.total > defense.total:
        verb = "beats"
    elif attack.total < defense.total:
        verb = "loses to"
    else:
        verb = "only ties"
    return [_throw_text(attack), f" {verb} ", _throw_text(defense)]


def _aftermath_text(event: events.Attacked) -> list[Text]:
    """Write the fatigue and Defense that an attack leaves the two fighters with."""
    notes: list[Text] = []
    if event.fatigue:
        notes.append([bold(event.who), f": fatigue {event.fatigue}"])
    if event.after and not event.felled:
        fatigue = f", fatigue {event.after.fatigue}" if event.after.fatigue else ""
        notes.append([bold(event.whom), f": Defense {event.after.defense}{fatigue}"])
    return join(" · ", notes)


def _attacked(event: events.Attacked) -> Text:
    """Write a headline, and under it a quoted line for each step that the attack reached."""
    details: list[Text] = []
    if event.aim and event.steps is not None:
        verdict = "and needs" if event.attack else "short of"
        accuracy = f": accurate to {event.aim.total * FEET_PER_HEX} feet, {verdict} {event.steps * FEET_PER_HEX}"
        details.append([_throw_text(event.aim), accuracy])
    if event.attack and event.defense:
        details.append(_contest_text(event.attack, event.defense))
    if event.force and event.protection:
        details.append([_throw_text(event.force), " against ", _throw_text(event.protection)])
    if aftermath := _aftermath_text(event):
        details.append(aftermath)
    return join("\n", [[_ATTACK_ICONS[event.way], " ", _attack_headline(event)], *map(quote, details)])


def _exhausted(event: events.Exhausted) -> Text:
    template = "😮‍💨 {who} is too tired, and {what} fails: fatigue {before} + {cost} = {total:bold}, over {limit}."
    return fill(template, event, total=event.before + event.cost, limit=FATIGUE_LIMIT)


def _turn_began(event: events.TurnBegan) -> Text:
    changes = []
    if event.defense is not None:
        changes.append(f"Defense back to {event.defense}")
    if event.fatigue_before != event.fatigue_after:
        changes.append(f"fatigue {event.fatigue_before} → {event.fatigue_after}")
    recovery = f" ({', '.join(changes)})" if changes else ""
    if event.helpless:
        return fill("💫 {who} is {helpless}, and loses the turn{recovery}.", event, recovery=recovery)
    return fill("▶️ {who} is up{recovery}.", event, recovery=recovery)


def _spell_cast(event: events.SpellCast) -> Text:
    target: Text = [" on ", bold(event.whom)] if event.whom else ""
    template = "✨ {who} casts {spell}{target} (fatigue {before} + {cost} = {fatigue})."
    return fill(template, event, target=target, before=event.fatigue - event.cost)


def _enchanted(event: events.Enchanted) -> Text:
    change = describe_change(event.stat, event.amount)
    duration = describe_duration(event.turns)
    return fill("{who} has {change:bold}{duration}.", event, change=change, duration=duration)


def _with_cost(template: str, event: events.ActionEvent, **parts: Text) -> Text:
    """Fill the template, and end the sentence with what the action cost."""
    cost = describe_cost(event.cost)
    if event.cost:
        cost += f", {event.left} left"
    return [fill(template, event, **parts), f" ({cost})."]


def _weapon_drawn(event: events.WeaponDrawn) -> Text:
    away = ["puts away the ", join_list(event.away), " and "] if event.away else ""
    hand = " in the off hand" if event.dual else ""
    return _with_cost("🗡️ {who} {away}draws the {weapon}{hand}", event, away=away, hand=hand)


def _potion_used(event: events.PotionUsed) -> Text:
    return _with_cost("🧪 {who} gives {whom} the {potion}" if event.whom else "🧪 {who} drinks the {potion}", event)


MESSAGES: Messages = {
    events.RoundBegan: lambda event: ["🔔 ", bold(f"Round {event.number}")],
    events.TurnBegan: _turn_began,
    events.Attacked: _attacked,
    events.Exhausted: _exhausted,
    events.PassedOut: "💫 {who} passes out at fatigue {fatigue}: no actions, and Defense 0.",
    events.SpellCast: _spell_cast,
    events.Enchanted: _enchanted,
    events.ValueChecked: lambda event: fill("{who} makes a check: {throw}", event, throw=_throw_text(event.throw)),
    events.WeaponDrawn: _weapon_drawn,
    events.WeaponStowed: lambda event: _with_cost("{who} puts away the {weapon}", event),
    events.Reloaded: lambda event: _with_cost("{who} reloads the {weapon}", event),
    events.PotionUsed: _potion_used,
    events.TaskDone: lambda event: _with_cost("{who} {deed}: {note}" if event.note else "{who} {deed}", event),
}


def _attack_deed(event: events.Attacked) -> Deed:
    if not event.hit:
        return deed(event.who, "missed", event.whom)
    return deed(event.who, "hit", event.whom, f"for {event.damage}")


def _spell_deed(event: events.SpellCast) -> Deed:
    return deed(event.who, f"cast {event.spell} on" if event.whom else f"cast {event.spell}", event.whom)


DEEDS: Deeds = {
    events.Attacked: _attack_deed,
    events.Exhausted: lambda event: deed(event.who, "was too tired:", detail=f"{event.what} failed"),
    events.PassedOut: lambda event: deed(event.who, "passed out"),
    events.SpellCast: _spell_deed,
    events.WeaponDrawn: lambda event: deed(event.who, "drew", detail=f"the {event.weapon}"),
    events.Reloaded: lambda event: deed(event.who, "reloaded"),
}
