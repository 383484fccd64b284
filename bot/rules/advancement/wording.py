"""The events of advancement, in words."""

from bot.rules.advancement import events
from bot.rules.richtext import Text, bold, fighter, join, small
from bot.rules.text import pluralize
from bot.rules.wording import Deeds, Messages


def _awarded(event: events.Awarded) -> Text:
    changes: list[Text] = []
    if event.xp:
        verb = "gains" if event.xp > 0 else "loses"
        changes.append([f"{verb} ", bold(f"{abs(event.xp):,} XP"), f" ({event.total_xp:,} in all)"])
    if event.levels:
        verb = "reaches" if event.levels > 0 else "goes back to"
        changes.append([f"{verb} ", bold(f"level {event.level}")])
    loss: Text = ""
    if event.raises_lost:
        loss = ["\n", small(f"That takes back {pluralize(event.raises_lost, 'raise')}, the newest first.")]
    return [fighter(event.name), " ", join(" and ", changes), ".", loss]


def _raise_taken(event: events.RaiseTaken) -> Text:
    left: Text = ["\n", small(f"{pluralize(event.owed, 'raise')} left to take.")] if event.owed else ""
    return [fighter(event.name), " takes a raise: ", bold(f"+{event.amount} {event.title}"), ".", left]


MESSAGES: Messages = {events.Awarded: _awarded, events.RaiseTaken: _raise_taken}
DEEDS: Deeds = {}
