"""Keeps `Fight.outcome`: the gist of the latest step that had a public result, which the board and the panels show."""

from collections.abc import Iterable

from bot.rules.common import events
from bot.rules.context import AnyContext
from bot.rules.state import Deed
from bot.rules.wording import deed

MAX_OUTCOME = 3  # deeds
HARMLESS = "for 0"  # the detail of a hit that did no damage
# How much a deed matters, by its verb. The lowest comes first, and any other verb comes after these.
_RANKS = {"fell": 0, "hit": 1, "took": 1, "missed": 2}


def record_outcome(ctx: AnyContext) -> None:
    """Set the fight's outcome from the events of the step. A step with no public deed leaves it as it is.

    Whatever names a fighter who has just slipped out of sight is dropped, as that fighter is from the board.
    """
    deeds = [summary for event in ctx.events if (summary := ctx.public_deed(event))]
    outcome = _most_important(deeds) if deeds else ctx.fight.outcome
    gone = {event.who for event in ctx.events if isinstance(event, events.Hid) and not event.secret}
    ctx.fight.outcome = tuple(
        (who, verb, whom, detail) for who, verb, whom, detail in outcome if not gone & {who, whom}
    )


def _most_important(deeds: list[Deed]) -> Iterable[Deed]:
    """Return the few deeds that matter most. Moves count only if there is nothing else, and then as one deed."""
    others = [summary for summary in deeds if _verb(summary) != "moved"]
    if others:
        return sorted(others, key=_rank)[:MAX_OUTCOME]
    first, *rest = dict.fromkeys(who for who, *_ in deeds)
    if not rest:
        return [deed(first, "moved")]
    if len(rest) == 1:
        return [deed(first, "and", rest[0], "moved")]
    return [deed(first, f"and {len(rest)} others moved")]


def _rank(summary: Deed) -> int:
    """Return how much a deed matters. A hit that did no damage matters as little as a miss."""
    _who, verb, _whom, detail = summary
    return _RANKS.get("missed" if detail == HARMLESS else verb, len(_RANKS))


def _verb(summary: Deed) -> str:
    _who, verb, _whom, _detail = summary
    return verb
