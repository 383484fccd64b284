"""An area's events in words. Together they make one block: a headline, and a line for each fighter."""

from bot.rules.common import area_events as events
from bot.rules.phrases import health_left_text, log_only
from bot.rules.richtext import Text, bold, join, small
from bot.rules.state import Deed
from bot.rules.text import with_sign
from bot.rules.wording import Deeds, Messages, deed, fill, place_text


def _burst(event: events.Burst) -> Text:
    if event.missed:
        return fill("💨 {who}'s {source} fails." if event.helps else "💨 {who}'s {source} misses.", event)
    place: Text = [" around ", bold(event.whom)] if event.whom else place_text(event.at)
    if event.whom == event.who:
        place = " all around"
    ending = ", and catches nobody in sight." if event.is_empty else ":"
    template = (
        "✨ {who}'s {source} spreads{place}{ending}" if event.helps else "💥 {who}'s {source} bursts{place}{ending}"
    )
    return fill(template, event, place=place, ending=ending)


def _caught(event: events.Caught) -> Text:
    # The DN reads of the hidden apart from the rest, with no headline above.
    name = fill("{whom:fighter}, in {who}'s {source}, " if event.secret else "{whom:fighter} ", event)
    if not event.hit:
        return [name, "avoids it."]
    if event.felled:
        return [name, "takes ", bold(event.damage or 0), ", and ", bold("falls"), ". 💀"]
    results: list[Text] = []
    if event.condition:
        results.append(["is ", bold(event.condition)])
    if event.stat:
        stat = "DAR" if event.stat == "dar" else event.stat.replace("_", " ")
        results.append(["has ", bold(f"{with_sign(event.amount)} {stat}")])
    if event.damage is not None:
        results.append(["takes ", bold(event.damage)] if event.damage else "takes no damage")
    if event.healing is not None:
        results.append(["is healed by ", bold(event.healing)])
    ending = health_left_text(event.health) if event.damage or event.healing else "."
    return [name, join(" and ", results) or "is not affected", ending]


MESSAGES: Messages = {
    events.Burst: _burst,
    events.Caught: _caught,
    events.FellInArea: log_only("{who} is down."),
    events.AreaForeseen: lambda event: small(fill("{source}, as everyone stands now: {summary}", event)),
}


def _burst_deed(event: events.Burst) -> Deed | None:
    return deed(event.who, "missed", detail=f"with {event.source}") if event.missed or event.is_empty else None


def _caught_deed(event: events.Caught) -> Deed:
    if not event.hit:
        return deed(event.who, "missed", event.whom)
    if event.damage is not None:
        return deed(event.who, "hit", event.whom, f"for {event.damage}")
    if event.healing is not None:
        return deed(event.whom, "was healed", detail=f"by {event.healing}")
    return deed(event.who, f"cast {event.source} on", event.whom)


DEEDS: Deeds = {
    events.Burst: _burst_deed,
    events.Caught: _caught_deed,
    events.FellInArea: lambda event: deed(event.who, "fell"),
}
