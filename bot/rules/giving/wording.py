"""The events in which items move, in words."""

from bot.rules.giving import events
from bot.rules.richtext import Text, bold, join_list, small
from bot.rules.wording import Deeds, Messages, fill


def _things(things: list[str]) -> Text:
    return join_list(map(bold, things))


def _sheet_note(event: events.ItemsTaken | events.ItemsHanded | events.ItemsSpent) -> Text:
    return ["\n", small("It is off the sheet: no rest brings it back.")] if event.from_sheet else ""


def _given(event: events.ItemsGiven) -> Text:
    template = "{who} receives {what}." if event.who else "🎒 The stash gains {what}."
    text = fill(template, event, what=_things(event.things))
    if event.lookalike:
        text += ["\n", small(fill("That has no rules. The library has {lookalike}.", event))]
    return text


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
    events.ItemsTaken: _taken,
    events.ItemsHanded: _handed,
    events.ItemsSpent: _spent,
    events.WeaponsPacked: lambda event: fill("{who} keeps {what} as a spare.", event, what=_things(event.things)),
}
DEEDS: Deeds = {}
