"""DRN's events in words. The channel is shown each throw's total and its die, and the log has every sum."""

from bot.rules.common import events as shared_events
from bot.rules.drn import events
from bot.rules.drn.action_budget import describe_cost
from bot.rules.drn.state import FATIGUE_LIMIT
from bot.rules.events import Event
from bot.rules.grid.hexes import FEET_PER_HEX
from bot.rules.phrases import blow_text, if_chosen, small_print
from bot.rules.richtext import Text, bold, code, detail, join, join_list, quote
from bot.rules.state import Deed
from bot.rules.text import pluralize, with_sign
from bot.rules.wording import Deeds, Explanation, Messages, deed, fill, sum_text

# Fatigue does nothing until it nears the limit, so after an attack the channel is told of it only from here up.
_NOTABLE_FATIGUE = FATIGUE_LIMIT // 2
_MAX_SPARKS = 3
_WORTH_OF_A_SIX = 5
# The values whose names are not simply their keys with a capital letter.
_STAT_NAMES = {"hp": "hit points", "damage": "damage", "encumbrance": "encumbrance"}


def describe_change(stat: str, amount: int) -> str:
    """Write what a spell does to a value, such as `+4 Protection`."""
    return f"{with_sign(amount)} {_STAT_NAMES.get(stat, stat.title())}"


def describe_duration(turns: int) -> str:
    """Write ` for 2 turns`, or nothing for an effect that lasts."""
    return f" for {pluralize(turns, 'turn')}" if turns else ""


def _die_icon(throw: events.Throw) -> str:
    """Return a die, or else a spark for each 6, up to three."""
    sixes = throw.faces.count(6)
    return "💥" * min(_MAX_SPARKS, sixes) if sixes else "🎲"


def _working(throw: events.Throw) -> str:
    """Write what each face is worth, and their sum, such as `5 + 5 + 2 = 12` for the faces 6, 6 and 2."""
    worths = [min(face, _WORTH_OF_A_SIX) for face in throw.faces]
    return f"{' + '.join(map(str, worths))} = {sum(worths)}"


def _throw_text(throw: events.Throw) -> Text:
    """Write a throw as its whole sum."""
    die: Text = ["(", code(_working(throw)), ")"] if len(throw.faces) > 1 else code(throw.faces[0])
    return [sum_text(throw.parts), " + ", _die_icon(throw), die, " = ", bold(throw.total)]


def _total_text(event: Event, throw: events.Throw) -> Text:
    """Write a throw as its total and what the die gave to that, such as `14 (🎲3)`."""
    rolled = _working(throw) if 6 in throw.faces else throw.total - sum(amount for amount, _ in throw.parts)
    return [throw.total, if_chosen(event, f" ({_die_icon(throw)}{rolled})")]


def _verdict(attack: events.Throw, defense: events.Throw) -> str:
    if attack.total > defense.total:
        return "beats"
    return "loses to" if attack.total < defense.total else "only ties"


def _aftermath_text(event: events.Attacked) -> list[Text]:
    """Write the fatigue and Defense that an attack leaves the two fighters with."""
    notes: list[Text] = []
    if event.fatigue:
        notes.append([bold(event.who), f": fatigue {event.fatigue}"])
    if event.after and not event.felled:
        fatigue = f", fatigue {event.after.fatigue}" if event.after.fatigue else ""
        notes.append([bold(event.whom), f": Defense {event.after.defense}{fatigue}"])
    return join(" · ", notes)


def _tired_fighters(event: events.Attacked) -> list[Text]:
    """Write the fatigue of either fighter that an attack leaves notably tired."""
    fatigues = [(event.who, event.fatigue)]
    if event.after and not event.felled:
        fatigues.append((event.whom, event.after.fatigue))
    return [[name, f": fatigue {fatigue}"] for name, fatigue in fatigues if fatigue >= _NOTABLE_FATIGUE]


def _attack_notes(event: events.Attacked) -> list[Text]:
    """Write the totals that settled an attack."""
    notes: list[Text] = []
    if event.attack and event.defense:
        verdict = _verdict(event.attack, event.defense)
        defense: Text = [if_chosen(event, "Defense ") if event.hit else "Defense ", _total_text(event, event.defense)]
        notes.append(["Attack ", _total_text(event, event.attack), f" {verdict} ", defense])
    elif event.aim and event.steps is not None:
        notes.append(
            f"it goes wide: aimed true for {event.aim.total * FEET_PER_HEX} feet of {event.steps * FEET_PER_HEX}"
        )
    if event.force and event.protection:
        notes.append(
            ["damage ", _total_text(event, event.force), " − Protection ", _total_text(event, event.protection)]
        )
    return notes + _tired_fighters(event)


def _attack_sums(event: events.Attacked) -> list[Text]:
    """Write a line with the whole sums of each step that an attack reached."""
    sums: list[Text] = []
    if event.aim and event.steps is not None:
        verdict = "and needs" if event.attack else "short of"
        accuracy = f": accurate to {event.aim.total * FEET_PER_HEX} feet, {verdict} {event.steps * FEET_PER_HEX}"
        sums.append([_throw_text(event.aim), accuracy])
    if event.attack and event.defense:
        verdict = _verdict(event.attack, event.defense)
        sums.append([_throw_text(event.attack), f" {verdict} ", _throw_text(event.defense)])
    if event.force and event.protection:
        sums.append([_throw_text(event.force), " against ", _throw_text(event.protection)])
    if aftermath := _aftermath_text(event):
        sums.append(aftermath)
    return sums


def _attacked(event: events.Attacked) -> Text:
    headline = blow_text(event, event.damage if event.hit else None, event.health)
    weapon: Text = [event.weapon, " · "]
    if event.way != "spell":
        weapon = if_chosen(event, weapon)
    sums: list[Text] = [["\n", quote(line)] for line in _attack_sums(event)]
    return [headline, small_print([weapon, join(" · ", _attack_notes(event))]), detail(sums)]


def _exhausted(event: events.Exhausted) -> Text:
    total = event.before + event.cost
    arithmetic = f"fatigue {event.before} + {event.cost} = {total}, over {FATIGUE_LIMIT}"
    return [fill("😮‍💨 {who} is too tired, and {what} fails.", event), small_print(arithmetic)]


def _turn_began(event: events.TurnBegan) -> Text:
    """Tell of a turn that is lost. The board says whose turn it is, so any other is only for the log."""
    changes = []
    if event.defense is not None:
        changes.append(f"Defense back to {event.defense}")
    if event.fatigue_before != event.fatigue_after:
        changes.append(f"fatigue {event.fatigue_before} → {event.fatigue_after}")
    recovery = f" ({', '.join(changes)})" if changes else ""
    if event.helpless:
        state = "has passed out" if event.helpless == "passed out" else f"is {event.helpless}"
        return fill("💫 {who} {state}, and loses the turn{recovery}.", event, state=state, recovery=recovery)
    return detail(fill("▶️ {who} is up{recovery}.", event, recovery=recovery))


def _value_checked(event: events.ValueChecked) -> Text:
    check = fill("{who} makes a check: {throw}", event, throw=_throw_text(event.throw))
    if event.needed is None:
        return check
    verdict = "passes" if event.throw.total >= event.needed else "fails"
    return [check, f" against {event.needed}, and {verdict}."]


def _spell_cast(event: events.SpellCast) -> Text:
    target: Text = [" on ", bold(event.whom)] if event.whom else ""
    arithmetic = f"fatigue {event.fatigue - event.cost} + {event.cost} = {event.fatigue}"
    return [fill("✨ {who} casts {spell}{target}.", event, target=target), small_print(arithmetic)]


def _enchanted(event: events.Enchanted) -> Text:
    change = describe_change(event.stat, event.amount)
    duration = describe_duration(event.turns)
    return fill("{who} has {change:bold}{duration}.", event, change=change, duration=duration)


def _with_cost(template: str, event: events.ActionEvent, **parts: Text) -> Text:
    """Fill the template, and put what the action cost beneath it."""
    if event.during and not event.during.round:
        # Outside a fight's rounds, an action costs nothing.
        return [fill(template, event, **parts), "."]
    cost = describe_cost(event.cost)
    if event.cost:
        cost += f", {event.left} left"
    return [fill(template, event, **parts), ".", if_chosen(event, small_print(cost))]


def _gear_changed(event: events.GearChanged) -> Text:
    if event.old and event.new:
        template = "{who} changes the {old} for the {new}{change}"
    elif event.new:
        template = "{who} puts on the {new}{change}"
    else:
        template = "{who} takes off the {old}{change}"
    change = ""
    if event.protection:
        before, after = event.protection
        change = f": Protection {after}" if before == after else f": Protection {before} → {after}"
    return _with_cost(template, event, change=change)


def _weapon_drawn(event: events.WeaponDrawn) -> Text:
    away = ["puts away the ", join_list(event.away), " and "] if event.away else ""
    hand = " in the off hand" if event.dual else ""
    return _with_cost("🗡️ {who} {away}draws the {weapon}{hand}", event, away=away, hand=hand)


def _potion_used(event: events.PotionUsed) -> Text:
    return _with_cost(
        "🧪 {who} helps {whom} drink the {potion}" if event.whom else "🧪 {who} drinks the {potion}", event
    )


MESSAGES: Messages = {
    events.RoundBegan: lambda event: detail(["🔔 ", bold(f"Round {event.number}")]),
    events.TurnBegan: _turn_began,
    events.TurnLost: "💫 {who} loses this turn.",
    events.Attacked: _attacked,
    events.Exhausted: _exhausted,
    events.PassedOut: "💫 {who} passes out at fatigue {fatigue}: no actions, and Defense 0.",
    events.SpellCast: _spell_cast,
    events.Enchanted: _enchanted,
    events.ValueChecked: _value_checked,
    events.WeaponDrawn: _weapon_drawn,
    events.GearChanged: _gear_changed,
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


def _shows_fatigue(event: Event) -> bool:
    if isinstance(event, events.Attacked):
        return bool(_tired_fighters(event))
    return isinstance(event, events.SpellCast | events.Exhausted | events.PassedOut)


def _shows_minor_actions(event: Event) -> bool:
    if isinstance(event, shared_events.Moved) and event.stopped:
        return False
    return (
        isinstance(event, shared_events.Moved | events.ActionEvent)
        and event.cost > 0
        and not event.follows
        and not (event.during and not event.during.round)
    )


GLOSSARY = {
    "roll": Explanation(
        "Both sides add a die, and the higher total wins. A 6 (💥) counts 5 and rolls again.",
        lambda event: isinstance(event, events.Attacked) and event.attack is not None,
    ),
    "Protection": Explanation(
        "Protection is armour: it comes off damage.", lambda event: isinstance(event, events.Attacked) and event.hit
    ),
    "aim": Explanation(
        "Precision plus a die says how far a shot flies true.",
        lambda event: isinstance(event, events.Attacked) and event.attack is None,
    ),
    "fatigue": Explanation(
        f"Fighting and spells add fatigue, and each turn takes some off. Over {FATIGUE_LIMIT}, they fail.",
        _shows_fatigue,
    ),
    "Minor": Explanation("A turn has one Main action and three Minor.", _shows_minor_actions),
}
