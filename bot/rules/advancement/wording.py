"""The events of advancement, in words."""

from collections.abc import Sequence

from bot.rules.advancement import events
from bot.rules.richtext import Text, bold, fighter, join, join_list, small
from bot.rules.text import pluralize
from bot.rules.wording import Deeds, Messages


def award_terms(event: events.Awarded) -> tuple[object, ...]:
    """Return what must be the same in several awards for one sentence to tell them all."""
    return event.xp, event.levels, event.level if event.levels else 0, event.raises_lost, event.secret


def awards_text(awards: Sequence[events.Awarded]) -> Text:
    """Tell awards that have the same `award_terms` in one sentence. A total is given if it is everyone's."""
    first = awards[0]
    is_shared = len(awards) > 1
    ending = "" if is_shared else "s"
    changes: list[Text] = []
    if first.xp:
        verb = "gain" if first.xp > 0 else "lose"
        is_same_total = all(award.total_xp == first.total_xp for award in awards)
        total = f" ({first.total_xp:,} in all)" if is_same_total else ""
        changes.append([f"{verb}{ending} ", bold(f"{abs(first.xp):,} XP"), total])
    if first.levels > 0:
        changes.append(["reach " if is_shared else "reaches ", bold(f"level {first.level}")])
    elif first.levels:
        changes.append(["go back to " if is_shared else "goes back to ", bold(f"level {first.level}")])
    loss: Text = ""
    if first.raises_lost:
        loss = ["\n", small(f"That takes back {pluralize(first.raises_lost, 'raise')}, the newest first.")]
    subject: Text = fighter(first.name)
    if is_shared:
        subject = ["⭐ ", join_list([bold(award.name) for award in awards], most=len(awards)), " each"]
    return [subject, " ", join(" and ", changes), ".", loss]


def _raise_taken(event: events.RaiseTaken) -> Text:
    left: Text = ["\n", small(f"{pluralize(event.owed, 'raise')} left to take.")] if event.owed else ""
    return [fighter(event.name), " takes a raise: ", bold(f"+{event.amount} {event.title}"), ".", left]


MESSAGES: Messages = {events.Awarded: lambda event: awards_text([event]), events.RaiseTaken: _raise_taken}
DEEDS: Deeds = {}
