"""The events in which items move, in words."""

from bot.rules.giving import events
from bot.rules.richtext import Text, bold, join_list, small
from bot.rules.text import join_words
from bot.rules.wording import Deeds, Messages, fill


def _things(things: list[str]) -> Text:
    return join_list(map(bold, things))


def _sheet_note(event: events.ItemsTaken | events.ItemsHanded | events.ItemsSpent) -> Text:
    return ["\n", small("It is off the sheet: no rest brings it back.")] if event.from_sheet else ""


def _given(event: events.ItemsGiven) -> Text:
    template = "{who} receives {what}." if event.who else "🎒 The stash gains {what}."
    return fill(template, event, what=_things(event.things))


def _lacks_rules(event: events.ItemLacksRules) -> Text:
    text = fill("⚠️ {thing:bold} is not in the library, so it has no rules.", event)
    if event.nearest:
        return [text, " Nearest: ", join_words(event.nearest, "or"), ". To give one instead, /undo first."]
    return [text, " To give it some, /undo, and use /library add first."]


def _shared(event: events.MoneyShared) -> Text:
    if event.who:
        template = "{who} shares out {what} each to {names}."
    elif event.user:
        template = "🎒 {user} shares out {what} each to {names}, from the stash."
    else:
        template = "🎒 There is {what} each for {names}."
    text = fill(template, event, what=_things(event.things), names=_things(event.among))
    return [text, "\n", small(["Left over: ", join_list(event.left_over), "."])] if event.left_over else text


def _taken(event: events.ItemsTaken) -> Text:
    template = "{who} loses {what}." if event.who else "🎒 The stash loses {what}."
    return [fill(template, event, what=_things(event.things)), _sheet_note(event)]


def _handed(event: events.ItemsHanded) -> Text:
    if not event.whom:
        template = "{who} puts {what} in the stash."
    elif event.who:
        template = "{who} gives {what} to {whom}."
    elif event.user:
        template = "🎒 {user} gives {whom} {what} from the stash."
    else:
        template = "{whom:fighter} takes {what} from the stash."
    return [fill(template, event, what=_things(event.things)), _sheet_note(event)]


def _spent(event: events.ItemsSpent) -> Text:
    template = "{who} {verb} {what}: {note}" if event.note else "{who} {verb} {what}."
    return [fill(template, event, what=_things(event.things)), _sheet_note(event)]


MESSAGES: Messages = {
    events.ItemsGiven: _given,
    events.ItemLacksRules: _lacks_rules,
    events.MoneyShared: _shared,
    events.ItemsTaken: _taken,
    events.ItemsHanded: _handed,
    events.ItemsSpent: _spent,
    events.WeaponsPacked: lambda event: fill("{who} keeps {what} as a spare.", event, what=_things(event.things)),
}
DEEDS: Deeds = {}
