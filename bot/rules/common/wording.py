"""The shared kinds of event, in words. Each event here has been through `visibility.visible_events`."""

from bot.rules.common import events
from bot.rules.grid.hexes import FEET_PER_HEX, label
from bot.rules.richtext import Text, bold, code, italic, join, join_list
from bot.rules.state import SIDE_NAMES, Deed
from bot.rules.switches import format_switch_value
from bot.rules.text import pluralize
from bot.rules.wording import Deeds, Messages, deed, dice_text, fill, health_text, place_text

MAX_PLACES_LISTED = 12
_WAYS_TO_LEAVE = {"flee": "flees the fight", "surrender": "surrenders", "": "leaves the fight"}


def _ended(event: events.Ended) -> Text:
    if not event.rounds:
        return fill("🏁 {name:bold} is called off.", event)
    if len(event.sides) == 1:
        outcome = f"The field is held by {SIDE_NAMES[event.sides[0]]}"
    else:
        outcome = "Neither side holds the field"
    length = pluralize(event.rounds, event.unit)
    headline = fill("🏁 {name:bold} is over. {outcome} after {length}.", event, outcome=outcome, length=length)
    tallies = sorted(event.tallies, key=lambda tally: (tally.side != "party", -tally.dealt))
    return join("\n", [headline, *map(_tally, tallies)])


def _tally(tally: events.FighterTally) -> Text:
    down = "" if tally.standing else " (down)"
    felled = f", felled {tally.felled}" if tally.felled else ""
    return [bold(tally.name), f"{down}: dealt {tally.dealt}, took {tally.taken}{felled}"]


def _undone(event: events.Undone) -> Text:
    return fill("↩️ {user} undoes {step}.", event, step="the last step" if event.public else "a private step")


def _options_changed(event: events.OptionsChanged) -> Text:
    changes: list[Text] = [
        [code(name), " is now ", format_switch_value(value)] for name, value in event.changed.items()
    ]
    return ["⚙️ ", join(", ", changes), "."]


def _results(event: events.Results) -> Text:
    return join("\n", [join(" ", [bold(who), verb, whom, detail]) for who, verb, whom, detail in event.deeds])


def _distance(event: events.Moved) -> str:
    """Say how far the fighter went: in hexes, or in feet while the map is off."""
    return f"{event.steps * FEET_PER_HEX} feet" if event.at is None else pluralize(event.steps, "hex", "hexes")


def _moved(event: events.Moved) -> Text:
    if not event.steps and event.stopped:
        return fill("{who} is brought up short{place}.", event, place=place_text(event.at))
    if not event.steps:
        return fill("{who} stays{place}.", event, place=place_text(event.at) or " put")
    ending: Text = ""
    if event.beside:
        ending = [", and stops next to " if event.stopped else ", next to ", join_list(event.beside, most=4)]
    elif event.stopped:
        ending = ", and is brought up short"
    cost = pluralize(event.cost, event.unit)
    if not event.stopped:
        cost += f", {event.left} left"
    way = _distance(event) + place_text(event.at, "to")
    return fill("👣 {who} {verb} {way}{ending} ({cost}).", event, way=way, ending=ending, cost=cost)


def _moved_deed(event: events.Moved) -> Deed | None:
    return deed(event.who, "moved", detail=_distance(event)) if event.steps else None


def _added(event: events.Added) -> Text:
    return fill("{who} joins {side}{place}.", event, side=SIDE_NAMES[event.side], place=place_text(event.at))


def _joined(event: events.Joined) -> Text:
    return fill("{who} joins the Party{place}, played by {user}.", event, place=place_text(event.at))


def _values_differ(event: events.ValuesDiffer) -> Text:
    switches = join_list([code(name), " is ", value] for name, value in event.switches.items())
    values = join_list(f"{name} {here} (usually {usual})" for name, here, usual in event.values)
    return fill("⚙️ In this fight {switches}, so {name:bold} has {values}.", event, switches=switches, values=values)


def _seat_transferred(event: events.SeatTransferred) -> Text:
    if event.by == event.old:
        return fill("{old} hands the DN's seat to {new}.", event)
    return fill("{by} uses Manage Server to move the DN's seat from {old} to {new}.", event)


def _source_and_health(event: events.Damaged | events.Healed) -> Text:
    source = [" from ", dice_text(event.dice, event.faces)] if event.faces else ""
    return [source, ".", health_text(event.who, event.health)]


def _damaged(event: events.Damaged) -> Text:
    return [fill("{who} takes {amount:bold} damage", event), _source_and_health(event)]


def _healed(event: events.Healed) -> Text:
    return [fill("{who} is healed by {amount:bold}", event), _source_and_health(event)]


def _health_changed(event: events.HealthChanged) -> Text:
    return [fill("The DN changes the health of {who}.", event), health_text(event.who, event.health)]


def _value_set(event: events.ValueSet) -> Text:
    return fill("The DN sets {stat} to {value} for {who}.", event, stat=event.stat.replace("_", " "))


def _condition_given(event: events.ConditionGiven) -> Text:
    duration = f" for {pluralize(event.rounds, event.unit)}" if event.rounds else ""
    return fill("{who} is {condition:bold}{duration}.", event, duration=duration)


def _terrain_laid(event: events.TerrainLaid) -> Text:
    ending = "."
    if event.places:
        ending = ": " + ", ".join(map(label, event.places[:MAX_PLACES_LISTED]))
        if event.count > MAX_PLACES_LISTED:
            ending += "…"
    area = pluralize(event.count, "place")
    return fill("Terrain is now {terrain:bold} in {area}{ending}", event, area=area, ending=ending)


def _tactics_set(event: events.TacticsSet) -> Text:
    automatic = [[name, " (", tactic, ")"] for name, tactic in event.tactics.items() if tactic]
    if not automatic:
        return ["Back in your hands: ", join_list(event.tactics), "."]
    return fill("🤖 Automatic {span}: {fighters}.", event, fighters=join_list(automatic))


MOVED_ON = "⏭️ The DN ends {stage}."
_PLANNED = "📝 {who}, {when}: {plan}."
_MODIFIER_GIVEN = "{who} gains {modifier}."

MESSAGES: Messages = {
    events.Started: "⚔️ {name:bold}: a fight by the {title} rules, with {user} as DN.",
    events.Introduced: lambda event: italic(event.text),
    events.DataErased: "A member has erased their data.",
    events.Began: "⚔️ {name:bold} begins.",
    events.Ended: _ended,
    events.Paused: "⏸️ The fight is paused.",
    events.Resumed: "▶️ The fight goes on.",
    events.WentIdle: (
        "⏸️ Nobody has acted for {rounds} {unit}s, so the fight pauses itself. The next action starts it again."
    ),
    events.WaitEnded: MOVED_ON,
    events.TurnSkipped: MOVED_ON,
    events.RoundSkipped: MOVED_ON,
    events.Undone: _undone,
    events.OptionsChanged: _options_changed,
    events.Results: _results,
    events.Decided: lambda event: f"🏆 None of {SIDE_NAMES[event.side]} in sight is left standing.",
    events.RolledByHand: lambda event: ["✋ ", italic("Dice rolled by hand.")],
    events.Said: "💬 {who}: “{text}”",
    events.VoiceHeard: "💬 {voice:bold}: “{text}”",
    events.Finished: "{who} is done.",
    events.Passed: "{who} passes for the rest of this {unit}.",
    events.TimedOut: "⌛ Time is up for {who}.",
    events.Moved: _moved,
    events.Added: _added,
    events.Joined: _joined,
    events.Assigned: "{user} now plays {who}.",
    events.JoinAsked: "🚪 {user} asks to join as {name:bold}, and waits for the DN's answer.",
    events.Admitted: "The DN admits {user}.",
    events.Declined: "The DN declines the request of {user} to join.",
    events.Withdrew: "🚪 {user} takes back the request to join.",
    events.CameDown: (
        "🛏️ {name:bold} is still down from an earlier fight. To heal: /character rest, then /leave and /join."
    ),
    events.ValuesDiffer: _values_differ,
    events.KeptOut: "{user} cannot join again until the DN uses /dn admit.",
    events.LetBack: "The DN lets {user} back.",
    events.SheetQueried: "🔎 For the DN: {name:bold} has {irregularities}.",
    events.Renamed: "The hidden {old} is now called {who}.",
    events.Left: lambda event: fill("{who} {leaves}.", event, leaves=_WAYS_TO_LEAVE[event.how]),
    events.Removed: "The DN removes {who}.",
    events.WentAway: "{user} is away. The fight will not wait for them.",
    events.CameBack: "{user} is back.",
    events.SeatTransferred: _seat_transferred,
    events.Damaged: _damaged,
    events.Healed: _healed,
    events.Fell: "💀 {who} is down.",
    events.HealthChanged: _health_changed,
    events.ValueSet: _value_set,
    events.ConditionGiven: _condition_given,
    events.ConditionInvented: "“{condition}” is only a label, with no rule behind it. If you meant {near}, use /undo.",
    events.Lifted: "{who}: {condition:bold} is lifted.",
    events.ModifierGiven: lambda event: fill(_MODIFIER_GIVEN, event, modifier=str(event.modifier)),
    events.RanOut: lambda event: fill("⏳ {who}: {effects} ran out.", event, effects=join_list(event.effects)),
    events.Placed: lambda event: fill("The DN places {who}{place}.", event, place=place_text(event.at) or " anew"),
    events.Hid: "{who} slips out of sight.",
    events.Revealed: lambda event: fill("👁️ {who} is revealed{place}!", event, place=place_text(event.at)),
    events.TerrainLaid: _terrain_laid,
    events.Planned: lambda event: fill(_PLANNED, event, plan=event.plan.describe()),
    events.PlanCleared: "{who} has no plan now.",
    events.PlanHandedBack: "📝 Part of the plan for {who} is handed back. {trouble}",
    events.TacticsSet: _tactics_set,
    events.Format1MovedOn: MOVED_ON,
    events.Format1Planned: _PLANNED,
    events.Format1ModifierGiven: _MODIFIER_GIVEN,
}

DEEDS: Deeds = {
    events.Moved: _moved_deed,
    events.Damaged: lambda event: deed(event.who, "took", detail=str(event.amount)),
    events.Healed: lambda event: deed(event.who, "was healed", detail=f"by {event.amount}"),
    events.Fell: lambda event: deed(event.who, "fell"),
    events.Revealed: lambda event: deed(event.who, "was revealed"),
}
