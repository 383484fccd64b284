"""Confirms the secret part of the DN's step in a line or two, which head the DN's next panel."""

from collections.abc import Sequence

from bot.chat import narration
from bot.chat.markup import to_markdown
from bot.rules.api import AnyFight
from bot.rules.common import plans
from bot.rules.common.events import Planned, TacticsSet
from bot.rules.events import Event
from bot.rules.richtext import Text, bold, join_list

# More than this would push the panel's controls off a phone's screen.
_MAX_LINES = 4
_MAX_CHARS = 400
_MAX_NAMES = 5


def confirm(fight: AnyFight, secrets: Sequence[Event]) -> tuple[str, list[Event]]:
    """Return the Markdown that heads the DN's panel, and the events for which it has no room.

    Orders are always in the text, since a note for each foe would move the panel every time.
    """
    new_plans = [event for event in secrets if isinstance(event, Planned) and not event.undone]
    new_tactics = [event for event in secrets if isinstance(event, TacticsSet) and not event.undone]
    others = [event for event in secrets if event.undone or not isinstance(event, Planned | TacticsSet)]
    order_lines = [to_markdown(_plans_text(fight, new_plans))] if new_plans else []
    order_lines += narration.lines(fight, new_tactics, fight.dn)
    other_lines = narration.lines(fight, others, fight.dn)
    if len(other_lines) > _MAX_LINES or sum(map(len, other_lines)) > _MAX_CHARS:
        return "\n".join(order_lines), others
    return "\n".join(order_lines + other_lines), []


def _plans_text(fight: AnyFight, events: list[Planned]) -> Text:
    """Say what one fighter was told to do, or whom a group was told to attack."""
    names: list[Text] = [bold(event.who) for event in events]
    if any(event.who in fight.fighters and plans.is_pending(fight, fight.fighters[event.who]) for event in events):
        verb = "will"
    else:
        verb = "was told to" if len(events) == 1 else "were told to"
    if len(events) == 1:
        order = events[0].plan.describe()
    else:
        # One step plans for several only when they are given one target, at which each goes in its own way.
        aims = (aim for event in events for aim in (event.plan.strike, event.plan.target, event.plan.move))
        order = f"attack {next((aim for aim in aims if aim in fight.fighters), 'together')}"
    return ["📝 ", join_list(names, most=_MAX_NAMES), f" {verb} ", order, "."]
