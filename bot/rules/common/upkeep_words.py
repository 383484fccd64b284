"""The events of `upkeep_events.py` in words."""

from bot.rules.common import upkeep_events as events
from bot.rules.events import ExactHealth
from bot.rules.phrases import health_left_text, small_print
from bot.rules.richtext import Text, bold, join_list, small
from bot.rules.wording import Deeds, Messages, deed, dice_text, fill


def _harm_began(event: events.HarmBegan) -> Text:
    template = "{condition} does {dice} damage each {unit}. To end it, tap Act and pick Treat."
    return small(fill(template, event, condition=event.condition.capitalize()))


def _harmed(event: events.Harmed) -> Text:
    headline = fill("{who} is {condition}, and takes {amount:bold}", event)
    return [headline, health_left_text(event.health), small_print(dice_text(event.dice, event.faces))]


def _regenerated(event: events.Regenerated) -> Text:
    amount: Text = ""
    if isinstance(event.health, ExactHealth) and isinstance(event.before, ExactHealth):
        amount = [" ", bold(event.health.life - event.before.life)]
    return [fill("{who} regenerates", event), amount, health_left_text(event.health)]


def _treated(event: events.Treated) -> Text:
    template = (
        "🩹 {who} is no longer {states}." if event.whom == event.who else "🩹 {who} helps {whom}: no longer {states}."
    )
    return fill(template, event, states=join_list(event.conditions))


MESSAGES: Messages = {
    events.HarmBegan: _harm_began,
    events.Harmed: _harmed,
    events.Regenerated: _regenerated,
    events.Treated: _treated,
}

DEEDS: Deeds = {
    events.Harmed: lambda event: deed(event.who, "took", detail=f"{event.amount} ({event.condition})"),
    events.Regenerated: lambda event: deed(event.who, "regenerated"),
    events.Treated: lambda event: deed(event.whom, "was treated"),
}
