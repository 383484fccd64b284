"""Moment's events in words. Each event here has been through `visibility.visible_events`."""

from collections.abc import Sequence

from bot.rules.common.wording import MOVED_ON
from bot.rules.events import Term
from bot.rules.moment import events
from bot.rules.richtext import Text, bold, italic, join, join_list, to_plain
from bot.rules.state import Deed
from bot.rules.text import pluralize, with_sign
from bot.rules.wording import Deeds, Messages, deed, dice_text, fill, health_text, place_text, sum_text

_ICONS = {"melee": "⚔️", "missile": "🏹", "magic": "✨"}


def _die_text(check: events.Check) -> str:
    return f"needs {check.needs}, rolled {check.rolled}"


def _modifiers_text(terms: Sequence[Term]) -> list[Text]:
    return [[name, " ", with_sign(amount)] for amount, name in terms]


def _working(check: events.Check) -> Text:
    """Write where the number needed comes from, as in `Melee Strike 14, defended −3`."""
    (score, name), *modifiers = check.why
    return join(", ", [[name, " ", score], *_modifiers_text(modifiers)])


def _damage_text(hit: events.Hit) -> Text:
    """Write the sum and its result. A sum of one term is left out, unless it is below 0."""
    result = f"{hit.damage} damage"
    if sum(amount for amount, _ in hit.sum) < 0:
        return [sum_text(hit.sum), ", so ", result]
    return [sum_text(hit.sum), " = ", result] if len(hit.sum) > 1 else result


def _damage_sources(hit: events.Hit) -> Text:
    sources = [dice_text(hit.dice, hit.faces), *_modifiers_text(hit.bonuses)]
    if hit.extra:
        sources.append([hit.extra.option, " ", dice_text(hit.extra.dice, hit.extra.faces)])
    return join(", ", sources)


def _struck(event: events.Struck) -> Text:
    verb = "hits" if event.hit else "misses"
    line = fill(
        "{icon} {who} {verb} {whom}{weapon}: {die}",
        event,
        icon=_ICONS[event.way],
        verb=f"ripostes and {verb}" if event.riposte else verb,
        # A monster that is given no name for its weapon strikes with one called "attack".
        weapon="" if event.weapon == "attack" else [" (", event.weapon, ")"],
        die=_die_text(event.check),
    )
    if event.hit is None:
        return [line, ".\n", italic(_working(event.check))] if len(event.check.why) > 1 else [line, "."]
    small_print = italic(join(" · ", [_working(event.check), _damage_sources(event.hit)]))
    return [line, ": ", _damage_text(event.hit), ".", health_text(event.whom, event.health), "\n", small_print]


def _check_text(event: events.CheckEvent, icon: str, attempt: str, *, passed: Text, failed: Text) -> Text:
    """Write the line for any check but a strike. `attempt` is a template, in which `{value}` is what is checked."""
    check = event.check
    _, value = check.why[0]
    target = "themself" if event.whom == event.who else bold(event.whom)
    attempt_text = fill(attempt, event, value=value, whom=target)
    # The working is shown where the words and the number needed do not give it.
    is_obvious = len(check.why) == 1 and value.lower() in to_plain(attempt_text).lower()
    working = "" if is_obvious else [" (", _working(check), ")"]
    outcome = passed if check.passed else failed
    return [icon, " ", bold(event.who), " ", attempt_text, working, f": {_die_text(check)}. ", outcome]


def _capability_checked(event: events.CapabilityChecked) -> Text:
    return _check_text(event, "🎲", "checks {value}", passed=bold("Success."), failed=bold("Failure."))


def _morale_checked(event: events.MoraleChecked) -> Text:
    shaken: Text = [bold(event.who), " is ", bold("shaken"), "."]
    return _check_text(event, "😰", "checks morale", passed="It holds.", failed=shaken)


def _ambushed(event: events.Ambushed) -> Text:
    surprised: Text = [bold(event.who), " is ", bold("surprised"), "."]
    return _check_text(event, "❗", "is ambushed", passed="Not surprised.", failed=surprised)


def _crept_up(event: events.CreptUp) -> Text:
    return _check_text(event, "🗡️", "creeps up on {whom}", passed="Unnoticed.", failed=[bold(event.whom), " notices."])


def _spell_aimed(event: events.SpellAimed) -> Text:
    return _check_text(event, "✨", "aims {spell} at {whom}", passed="It works.", failed="It fails.")


def _wound_tended(event: events.WoundTended) -> Text:
    return _check_text(event, "🩹", "tends {whom}", passed="It helps.", failed="It does no good.")


def _rallied(event: events.Rallied) -> Text:
    return _check_text(event, "📣", "rallies {whom}", passed="No longer shaken.", failed="Still shaken.")


def _afflicted(event: events.Afflicted) -> Text:
    duration = f" for {pluralize(event.rounds, 'more Moment')}" if event.rounds else ""
    return fill("{who} is {condition:bold}{duration}.", event, duration=duration)


def _spell_cast(event: events.SpellCast) -> Text:
    return fill("{who} casts {spell} ({paid})." if event.paid else "{who} casts {spell}.", event)


def _beats_spent(event: events.BeatsSpent) -> Text:
    return fill("{who} {deed} ({cost}, {left} left).", event, cost=pluralize(event.cost, "Beat"))


def _defended(event: events.Defended) -> Text:
    against = join_list(event.against) or "the first two to strike"
    return fill("🛡️ {who} defends against {against}.", event, against=against)


def _potion_used(event: events.PotionUsed) -> Text:
    return fill("🧪 {who} gives {whom} the {potion}." if event.whom else "🧪 {who} drinks the {potion}.", event)


def _loaded(event: events.Loaded) -> Text:
    return fill("{who} loads the {weapon}: {left} more to go." if event.left else "{who} loads the {weapon}.", event)


def _fast_talk_rolled(event: events.FastTalkRolled) -> Text:
    amounts = [amount for amount in (*event.faces, event.modifier) if amount] or [0]
    return fill(
        "🕊️ The Foes listen to {who}. Fast Talk rolls {total}: a truce of {length}.",
        event,
        total=sum_text([(amount, "") for amount in amounts]),
        length=pluralize(event.moments, "Moment"),
    )


MESSAGES: Messages = {
    events.PartSkipped: MOVED_ON,
    events.SkippedToPhase: MOVED_ON,
    events.CapabilityChecked: _capability_checked,
    events.MoraleChecked: _morale_checked,
    events.Ambushed: _ambushed,
    events.CreptUp: _crept_up,
    events.SpellAimed: _spell_aimed,
    events.WoundTended: _wound_tended,
    events.Rallied: _rallied,
    events.Struck: _struck,
    events.SecondStrikeLapsed: "The second strike lapses: {whom} is {why}.",
    events.Afflicted: _afflicted,
    events.SpellCast: _spell_cast,
    events.Pushed: lambda event: fill("💥 {whom} is pushed back{place}.", event, place=place_text(event.at, "to")),
    events.SteppedIn: lambda event: fill("{who} steps in{place}.", event, place=place_text(event.at)),
    events.NotPushed: "💥 {who} has no room to be pushed back.",
    events.BeatsSpent: _beats_spent,
    events.Turned: "{who} faces {facing}.",
    events.Defended: _defended,
    events.ActionHeld: "{who} holds an action for Management ({action}). Striking first gives it up.",
    events.HeldActionGivenUp: "{who} has used the strike, and so gives up the held action ({action}).",
    events.HeldActionRefused: "{who} cannot take the held action ({action}). {why}",
    events.WeaponHandled: "{who} {verb}s the {weapon}, which is free.",
    events.PotionUsed: _potion_used,
    events.Loaded: _loaded,
    events.GearSwapped: "{who} now wears {wearing}: DAR {dar}.",
    events.TaskDone: lambda event: fill("{who} {deed}: {note}" if event.note else "{who} {deed}.", event),
    events.FastTalkOffered: "{who} tries Fast Talk with {count}d6. The DN answers with /dn parley.",
    events.FastTalkRolled: _fast_talk_rolled,
    events.Listened: "The other side listens.",
    events.Ignored: "The other side will not listen.",
    events.TruceEnded: "The truce is over.",
    events.TruceBroken: "{who} breaks the truce.",
}


def _strike_deed(event: events.Struck) -> Deed:
    if event.hit is None:
        return deed(event.who, "missed", event.whom)
    return deed(event.who, "hit", event.whom, f"for {event.hit.damage}")


def _spell_deed(event: events.SpellAimed) -> Deed:
    verb = "cast" if event.check.passed else "failed to cast"
    return deed(event.who, f"{verb} {event.spell} on", event.whom)


def _tending_deed(event: events.WoundTended) -> Deed | None:
    """A wound that is bound is summed up by the healing that follows."""
    return None if event.check.passed else deed(event.who, "failed to bind the wound of", event.whom)


def _rally_deed(event: events.Rallied) -> Deed:
    verb = "rallied" if event.check.passed else "failed to rally"
    return deed(event.who, verb, "" if event.whom == event.who else event.whom)


def _stance_deed(event: events.BeatsSpent) -> Deed | None:
    verb = {"rise": "rose", "prone": "dropped prone"}.get(event.use)
    return deed(event.who, verb) if verb else None


def _loading_deed(event: events.Loaded) -> Deed:
    return deed(event.who, "went on loading" if event.left else "loaded", detail=f"the {event.weapon}")


DEEDS: Deeds = {
    events.MoraleChecked: lambda event: None if event.check.passed else deed(event.who, "was shaken"),
    events.Ambushed: lambda event: None if event.check.passed else deed(event.who, "was surprised"),
    events.SpellAimed: _spell_deed,
    events.WoundTended: _tending_deed,
    events.Rallied: _rally_deed,
    events.Struck: _strike_deed,
    events.Afflicted: lambda event: deed(event.who, "became", detail=event.condition),
    events.Pushed: lambda event: deed(event.whom, "was pushed back"),
    events.BeatsSpent: _stance_deed,
    events.Defended: lambda event: deed(event.who, "defended"),
    events.Loaded: _loading_deed,
    events.GearSwapped: lambda event: deed(event.who, "changed to", detail=event.wearing),
    events.TaskDone: lambda event: deed(event.who, "saw to a task"),
    events.FastTalkRolled: lambda event: deed(event.who, "talked the Foes into a truce"),
}
