"""Keeps `Fight.outcome`: the gist of the latest step that had a public result, which the board and the panels show."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from bot.rules import visibility
from bot.rules.common import events
from bot.rules.context import AnyContext
from bot.rules.dungeon import gist
from bot.rules.dungeon.events import DnCalled, ExploringBegan, FightBegan, Walked
from bot.rules.events import Event
from bot.rules.state import Deed
from bot.rules.wording import deed

MAX_OUTCOME = 12  # deeds
# The first few are kept whoever they are about, and the rest only if they are about a player's fighter.
_CHIEF_DEEDS = 3
_MAX_FINDINGS = 3  # deeds of one step of exploring, beside its passages
HARMLESS = "for 0"  # the detail of a hit that did no damage
# How much a deed matters, by its verb. The lowest comes first, and any other verb comes after these.
_RANKS = {"fell": 0, "hit": 1, "took": 1, "missed": 2}
_DAMAGE = re.compile(r"for (?P<amount>\d+)")


def record_outcome(ctx: AnyContext) -> None:
    """Set the fight's outcome from the events of the step. A step with no public deed leaves it, as older news.

    Whatever names a fighter who has just slipped out of sight is dropped, as that fighter is from the board.
    """
    fight = ctx.fight
    if fight.dungeon and not fight.ended:
        _record_pause(ctx)
        outcome = _sum_up_in_dungeon(ctx)
    else:
        # A dungeon's texts go with the dungeon.
        fight.outcome = tuple(summary for summary in fight.outcome if not gist.is_passage(summary))
        outcome = _sum_up(ctx, ctx.events)
    if outcome or not all(event.secret for event in ctx.events):
        # What was found while exploring stays news until the Party walks on.
        fight.outcome_is_old = not outcome and fight.mode != "explore"
    gone = {event.who for event in ctx.events if isinstance(event, events.Hid) and not event.secret}
    fight.outcome = tuple(
        (who, verb, whom, detail) for who, verb, whom, detail in outcome or fight.outcome if not gone & {who, whom}
    )


def _record_pause(ctx: AnyContext) -> None:
    """Note why the step paused a dungeon, if it did, so that the board can say."""
    for event in ctx.events:
        if isinstance(event, DnCalled | events.Paused):
            why = event.why if isinstance(event, DnCalled) else ""
            ctx.fight.progress = replace(ctx.fight.progress, dn_called=why)


def _sum_up_in_dungeon(ctx: AnyContext) -> list[Deed]:
    """Return the step's texts and then its deeds. Drop the old outcome if a fight began or ended, or anyone walked on.

    Blows count only since the last such beginning or end, but what was read or found counts from the whole step.
    """
    fight = ctx.fight
    public_events = visibility.visible_events(fight, ctx.events)
    changes = [index for index, event in enumerate(ctx.events) if isinstance(event, FightBegan | ExploringBegan)]
    if changes or any(isinstance(event, Walked) for event in public_events):
        fight.outcome = ()
    latest_events = ctx.events[changes[-1] :] if changes else ctx.events
    if fight.mode == "explore":
        findings = list(dict.fromkeys(filter(None, map(gist.finding, public_events))))
        others = _sum_up(ctx, [event for event in latest_events if gist.finding(event) is None])
        deeds = [*findings[-_MAX_FINDINGS:], *others][:_MAX_FINDINGS]
    else:
        deeds = _sum_up(ctx, latest_events) or gist.arrivals(public_events)
    return [*gist.passages(public_events), *deeds][:MAX_OUTCOME]


def news_for(outcome: tuple[Deed, ...], name: str, own_names: Collection[str]) -> list[Deed]:
    """Return what the player of `own_names` most needs to know as they act for the fighter `name`.

    That is the first thing that one of theirs did, the worst that befell this one or else another of theirs, and the
    step's chief deed. Any text of a room or an event comes before them.
    """
    done, suffered_here, suffered_elsewhere = [], [], []
    for summary in outcome:
        who, verb, whom, _detail = summary
        if who in own_names and verb != "fell":
            done.append(summary)
        elif whom == name:
            suffered_here.append(summary)
        elif whom in own_names:
            suffered_elsewhere.append(summary)
    suffered = suffered_here or suffered_elsewhere
    passages = [summary for summary in outcome if gist.is_passage(summary)]
    deeds = [summary for summary in outcome if not gist.is_passage(summary)]
    return list(dict.fromkeys([*passages, *done[:1], *suffered[:1], *deeds[:1]]))


def _sum_up(ctx: AnyContext, step_events: list[Event]) -> list[Deed]:
    """Return the step's deeds that matter most, in that order. Moves count only if there is nothing else."""
    played = {fighter.name for fighter in ctx.fight.in_sight() if fighter.player}
    told = [(event, summary) for event in step_events if (summary := ctx.public_deed(event))]
    others = [summary for event, summary in told if not isinstance(event, events.Moved)]
    if not others:
        return _sum_up_moves([event for event, _summary in told if isinstance(event, events.Moved)], played)
    party = {fighter.name for fighter in ctx.fight.in_sight() if fighter.side == "party"}

    def is_fall_of_foe(summary: Deed) -> bool:
        who, verb, _whom, _detail = summary
        return verb == "fell" and who not in party

    # Of several who fell only the first is named, so the Party's come first.
    ranked = _merge(sorted(others, key=lambda summary: (_rank(summary), is_fall_of_foe(summary))))
    about_players = [
        (who, verb, whom, detail) for who, verb, whom, detail in ranked[_CHIEF_DEEDS:] if played & {who, whom}
    ]
    return [*ranked[:_CHIEF_DEEDS], *about_players][:MAX_OUTCOME]


def _merge(deeds: list[Deed]) -> list[Deed]:
    """Return the deeds with all the falls as one, and all the hits that hurt one fighter as one, with their total."""
    groups: dict[object, list[Deed]] = defaultdict(list)
    for index, (who, verb, whom, detail) in enumerate(deeds):
        is_wound = verb == "hit" and detail != HARMLESS and _DAMAGE.fullmatch(detail)
        groups[(verb, whom) if verb == "fell" or is_wound else index].append((who, verb, whom, detail))
    return [group[0] if len(group) == 1 else _as_one(group) for group in groups.values()]


def _as_one(deeds: list[Deed]) -> Deed:
    first, *rest = dict.fromkeys(who for who, *_ in deeds)
    _who, verb, whom, _detail = deeds[0]
    if verb == "fell":
        return deed(first, verb, detail=_and_others(rest))
    total = sum(int(match["amount"]) for *_, detail in deeds if (match := _DAMAGE.fullmatch(detail)))
    return deed(first, f"{_and_others(rest)} {verb}".strip(), whom, f"for {total}")


def _sum_up_moves(moves: list[events.Moved], played: set[str]) -> list[Deed]:
    """Return a deed for each player's fighter whom opponents have come next to, or else one deed for all the moves."""
    last_moves = {move.who: move for move in moves}
    arrivals: dict[str, list[str]] = defaultdict(list)
    for move in last_moves.values():
        for opponent in played.intersection(move.beside):
            arrivals[opponent].append(move.who)
    if arrivals:
        reached = sorted(arrivals.items())[:MAX_OUTCOME]
        return [deed(first, f"{_and_others(rest)} reached".strip(), name) for name, (first, *rest) in reached]
    if not last_moves:
        return []
    first, *rest = last_moves
    if len(rest) == 1:
        return [deed(first, "and", rest[0], "moved")]
    return [deed(first, f"{_and_others(rest)} moved".strip())]


def _and_others(others: list[str]) -> str:
    """Count the others, and name none, since a name in a deed's verb would stay after its fighter had been hidden."""
    if not others:
        return ""
    return "and another" if len(others) == 1 else f"and {len(others)} others"


def _rank(summary: Deed) -> int:
    """Return how much a deed matters. A hit that did no damage matters as little as a miss."""
    _who, verb, _whom, detail = summary
    return _RANKS.get("missed" if detail == HARMLESS else verb, len(_RANKS))
