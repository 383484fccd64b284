"""Moment's events in words. Each event here has been through `visibility.visible_events`."""

from collections.abc import Callable, Sequence

from bot.rules.common import events as shared_events
from bot.rules.common.wording import MOVED_ON
from bot.rules.events import Event, Term
from bot.rules.moment import events
from bot.rules.phrases import blow_text, if_chosen, small_print
from bot.rules.richtext import Text, bold, detail, join, join_list
from bot.rules.state import SIDE_NAMES, Deed
from bot.rules.text import pluralize, with_sign
from bot.rules.wording import Deeds, Explanation, Messages, deed, fill, place_text, sum_text

# What a monster and a companion strike with, if they are given no name for it.
_UNNAMED_WEAPONS = ("attack", "weapon")


def _modifiers_text(terms: Sequence[Term]) -> list[Text]:
    return join(", ", [[name, " ", with_sign(amount)] for amount, name in terms])


def _roll_text(event: events.CheckEvent) -> Text:
    """Write `roll 11 or less (defended −3): rolled 8`. The log also has the value that was checked."""
    check = event.check
    (score, name), *modifiers = check.why
    working: Text = detail([" (", name, " ", score, ")"])
    if modifiers:
        working = [" (", detail([name, " ", score, ", "]), _modifiers_text(modifiers), ")"]
    return [f"roll {check.needs} or less", if_chosen(event, working), f": rolled {check.rolled}"]


def _dar_of(hit: events.Hit) -> int:
    """Return how much DAR took off a hit."""
    return -sum(amount for amount, name in hit.sum if name == "DAR")


def _thrown_text(dice: str, faces: Sequence[int]) -> Text:
    return [" (", dice, ": ", join(", ", faces), ")"] if faces else ""


def _damage_text(event: Event, hit: events.Hit) -> Text:
    """Write `damage 7 (2d6: 3, 4) + 3 Might − 2 DAR`, or `damage 10 − 2 DAR` if the blow followed by itself."""
    # The sum holds the weapon's dice, then the bonuses, then any extra dice as one amount, and last any DAR.
    amounts = [amount for amount, name in hit.sum if name != "DAR"]
    additions: list[tuple[int, Text]] = list(hit.bonuses)
    if hit.extra:
        additions.append((amounts[-1], [hit.extra.option, _thrown_text(hit.extra.dice, hit.extra.faces)]))
    weapon_total = sum(amounts) - sum(amount for amount, _ in additions)
    terms = [[" − " if amount < 0 else " + ", abs(amount), " ", source] for amount, source in additions]
    working: Text = [sum_text([(weapon_total, "")]), _thrown_text(hit.dice, hit.faces), terms]
    if event.follows:
        working = [
            sum_text([(sum(amounts), "")]),
            detail([" (", working, ")"] if terms else _thrown_text(hit.dice, hit.faces)),
        ]
    dar = _dar_of(hit)
    return ["damage ", working, f" − {dar} DAR" if dar else ""]


def _struck(event: events.Struck) -> Text:
    hit = event.hit
    headline = blow_text(event, hit.damage if hit else None, event.health, "ripostes and " if event.riposte else "")
    weapon: Text = [event.weapon, " · "]
    if event.weapon in _UNNAMED_WEAPONS:
        weapon = ""
    elif event.way == "magic":
        # The line before has named the spell.
        weapon = detail(weapon)
    elif event.way == "melee":
        weapon = if_chosen(event, weapon)
    return [headline, small_print([weapon, _roll_text(event)], _damage_text(event, hit) if hit else "")]


def _check_message(*, passed: str, failed: str) -> Callable[[events.CheckEvent], Text]:
    """Return the message of any check but a strike, from a template for each result. `{value}` is what is checked."""

    def message(event: events.CheckEvent) -> Text:
        _, value = event.check.why[0]
        target = "themself" if event.whom == event.who else bold(event.whom)
        template = passed if event.check.passed else failed
        states = {state: bold(state) for state in ("shaken", "surprised", "succeeds", "fails")}
        return [fill(template, event, value=value, whom=target, **states), small_print(_roll_text(event))]

    return message


def _losses_felt(event: events.LossesFelt) -> Text:
    cause = "Down to half strength" if event.half_strength else "After a first fall"
    return f"{cause}, {SIDE_NAMES[event.side]} must check morale."


def _afflicted(event: events.Afflicted) -> Text:
    duration = f" for this Moment and {event.rounds} more" if event.rounds else ""
    return fill("{who} is {condition:bold}{duration}.", event, duration=duration)


def _spell_cast(event: events.SpellCast) -> Text:
    cost = if_chosen(event, [" (", event.paid, ")"]) if event.paid else ""
    return fill("✨ {who} casts {spell}{cost}.", event, cost=cost)


def _beats_spent(event: events.BeatsSpent) -> Text:
    return [fill("{who} {deed}.", event), small_print(f"{pluralize(event.cost, 'Beat')} spent, {event.left} left")]


def _defended(event: events.Defended) -> Text:
    against = join_list(event.against) or "the first two to strike"
    return fill("🛡️ {who} defends against {against}.", event, against=against)


def _potion_used(event: events.PotionUsed) -> Text:
    return fill("🧪 {who} helps {whom} drink the {potion}." if event.whom else "🧪 {who} drinks the {potion}.", event)


def _gear_swapped(event: events.GearSwapped) -> Text:
    if event.old_dar in (None, event.dar):
        return fill("{who} now wears {wearing}: DAR {dar}.", event)
    return fill("{who} now wears {wearing}: DAR {old_dar} → {dar}.", event)


def _loaded(event: events.Loaded) -> Text:
    if not event.left:
        return fill("{who} loads the {weapon}.", event)
    return fill("{who} is loading the {weapon}: {wait} to go.", event, wait=pluralize(event.left, "more Moment"))


def _action_held(event: events.ActionHeld) -> Text:
    headline = fill("{who} holds an action for the Management phase ({action}).", event)
    return [headline, small_print("Striking first gives it up.")]


def _fast_talk_rolled(event: events.FastTalkRolled) -> Text:
    amounts = [amount for amount in (*event.faces, event.modifier) if amount] or [0]
    headline = fill(
        "🕊️ The Foes listen to {who}: a truce of {length}.", event, length=pluralize(event.moments, "Moment")
    )
    return [headline, small_print(["Fast Talk rolled ", sum_text([(amount, "") for amount in amounts])])]


MESSAGES: Messages = {
    events.PartSkipped: MOVED_ON,
    events.SkippedToPhase: lambda event: f"⏭️ The DN skips ahead to {event.phase.title()}.",
    events.CapabilityChecked: _check_message(
        passed="🎲 {who} checks {value}, and {succeeds}.", failed="🎲 {who} checks {value}, and {fails}."
    ),
    events.MoraleChecked: _check_message(
        passed="😤 {who} checks morale, and holds firm.", failed="😰 {who} checks morale, and is {shaken}."
    ),
    events.Ambushed: _check_message(
        passed="❗ {who} is ambushed, but not surprised.", failed="❗ {who} is ambushed, and is {surprised}."
    ),
    events.CreptUp: _check_message(
        passed="🗡️ {who} creeps up on {whom} unnoticed.", failed="🗡️ {who} creeps up, but {whom} notices."
    ),
    events.SpellAimed: _check_message(passed="{spell} works on {whom}.", failed="{spell} fails to work on {whom}."),
    events.WoundTended: _check_message(
        passed="🩹 {who} tends {whom}, and it helps.", failed="🩹 {who} tends {whom}, but it does no good."
    ),
    events.Rallied: _check_message(
        passed="📣 {who} rallies {whom}: no longer shaken.", failed="📣 {who} fails to rally {whom}: still shaken."
    ),
    events.Struck: _struck,
    events.LossesFelt: _losses_felt,
    events.SecondStrikeLapsed: "There is no second strike: {whom} is {why}.",
    events.Afflicted: _afflicted,
    events.SpellCast: _spell_cast,
    events.Pushed: lambda event: fill("💥 {whom} is pushed back{place}.", event, place=place_text(event.at, "to")),
    events.SteppedIn: lambda event: fill("{who} steps in{place}.", event, place=place_text(event.at)),
    events.NotPushed: "💥 {who} has no room to be pushed back.",
    events.BeatsSpent: _beats_spent,
    events.Turned: "{who} faces {facing}.",
    events.Defended: _defended,
    events.ActionHeld: _action_held,
    events.HeldActionGivenUp: "{who} has used the strike, and so gives up the held action ({action}).",
    events.HeldActionRefused: "{who} cannot take the held action ({action}). {why}",
    events.WeaponHandled: "{who} {verb}s the {weapon}, at no cost.",
    events.PotionUsed: _potion_used,
    events.Loaded: _loaded,
    events.GearSwapped: _gear_swapped,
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


def _shows_dar(event: Event) -> bool:
    if isinstance(event, events.Struck):
        return event.hit is not None and _dar_of(event.hit) > 0
    return isinstance(event, events.GearSwapped)


def _shows_beats(event: Event) -> bool:
    if isinstance(event, shared_events.Moved):
        return event.steps > 0 and not event.stopped and not event.follows
    return isinstance(event, events.BeatsSpent)


def _condition_given(event: Event) -> str:
    """Return the condition that an event gives a fighter, or nothing."""
    if isinstance(event, events.Afflicted | shared_events.ConditionGiven):
        return event.condition
    if isinstance(event, events.MoraleChecked) and not event.check.passed:
        return "shaken"
    if isinstance(event, events.Ambushed) and not event.check.passed:
        return "surprised"
    return ""


def _explain_condition(condition: str, text: str) -> Explanation:
    return Explanation(text, lambda event: _condition_given(event) == condition)


GLOSSARY = {
    "DAR": Explanation("DAR is armour: it comes off the damage.", _shows_dar),
    "Beats": Explanation("Steps cost Beats, which refill each Moment.", _shows_beats),
    "quanta": Explanation(
        "Quanta pay for spells. A rest refills them.",
        lambda event: isinstance(event, events.SpellCast) and event.quanta is not None and not event.follows,
    ),
    "riposte": Explanation(
        "A riposte is a free strike back.", lambda event: isinstance(event, events.Struck) and event.riposte
    ),
    "shaken": _explain_condition("shaken", "The shaken cannot strike or go nearer a foe until rallied."),
    "surprised": _explain_condition("surprised", "The surprised do nothing in this Moment."),
    "held": _explain_condition("held", "The held cannot move or strike."),
    "crippled": _explain_condition("crippled", "The crippled move half as far."),
}
