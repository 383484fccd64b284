"""Taking a fight back to an earlier snapshot. An undo is itself a step, so the log only grows.

The place's lock must be held for each function here.
"""

import json
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.rules import scenario, view, visibility
from bot.rules.api import AnyFight
from bot.rules.common.events import Results, Resumed, Undone
from bot.rules.engine import Outcome
from bot.rules.events import Event
from bot.rules.refusal import Refusal
from bot.rules.state import NOBODY, Seat, clone
from bot.service import permissions, steps
from bot.service.caller import Caller
from bot.service.committing import Committer
from bot.service.errors import UnreadableFight
from bot.service.steps import Encounter, Step
from bot.store import encounters as store
from bot.store.database import Database
from bot.store.encounters import UNDO_DEPTH

# A decision window's number must never repeat, and nobody knows how many the unreadable steps used.
_WINDOWS_SKIPPED_ON_RECOVERY = 1000


async def undo_last_step(
    db: Database,
    committer: Committer,
    caller: Caller,
    encounter: Encounter,
    play_on: Callable[[AnyFight], Awaitable[Outcome | None]],
) -> Step:
    """Take back the newest step that has not been undone, if the caller may.

    `play_on` moves the restored fight on if it waits for nobody, as it does in the turn of a member who was erased.
    """
    row = encounter.row
    fight = encounter.fight
    last_step, snapshot = await db.read_inline(
        lambda sql: (store.get_step_at_depth(sql, row.id, row.depth), store.get_snapshot(sql, row.id, row.depth - 1))
    )
    restored = await steps.load_fight(row, snapshot)
    if last_step is None or restored is None:
        raise Refusal(f"There is nothing more to undo: it reaches back {UNDO_DEPTH} steps, or to the start.")
    permissions.require_can_undo(caller, fight, last_step)

    # Members keep the reserved fighters that they have claimed since that snapshot.
    for username, user in json.loads(row.bound).items():
        restored = scenario.claim_reserved(restored, Seat(user, username))
    restored = clone(restored)
    if restored.dn == NOBODY:
        restored.dn = fight.dn

    undone_events = steps.events_of(last_step)
    was_public = steps.is_public(undone_events)
    # Undoing what nobody saw must not be seen either, so it opens no new decision window.
    is_visible = was_public or not _look_the_same(restored, fight)
    restored.window = fight.window + 1 if is_visible else fight.window
    events: list[Event] = [Undone(user=caller.user, public=was_public, secret=not is_visible, also=caller.user)]
    events += _events_to_strike_out(undone_events, restored, was_public=was_public)
    outcome = Outcome(restored, events, faces=[], discreet=not is_visible, takes_back=False)
    if sequel := await play_on(restored):
        outcome = replace(outcome, fight=sequel.fight, events=[*events, *sequel.events], faces=sequel.faces)
    if fight.is_between_fights and not restored.is_between_fights:
        # A party's fight goes on where it ended.
        row = replace(row, channel=last_step.channel or row.channel)
    return await committer.commit(caller, row, fight, outcome, "Undo", undoes=last_step.seq)


async def recover(db: Database, committer: Committer, caller: Caller, error: UnreadableFight) -> Step:
    """Take a damaged fight back to its newest snapshot that can be read.

    This raises `error` again if there is no such snapshot, or if the caller may not do this.
    """
    row = error.row
    oldest_depth = max(0, row.depth - UNDO_DEPTH)
    for depth in reversed(range(oldest_depth, row.depth)):
        restored = await steps.load_fight(row, await db.read(store.get_snapshot, row.id, depth))
        if restored is None:
            continue
        if not permissions.can_recover_fight(caller, restored):
            break
        restored.window += _WINDOWS_SKIPPED_ON_RECOVERY
        outcome = Outcome(restored, [Undone(user=caller.user, public=True)], faces=[], discreet=False, takes_back=False)
        # An undo goes down one snapshot, so start from just above the good one.
        return await committer.commit(caller, replace(row, depth=depth + 1), None, outcome, "Undo", undoes=row.seq)
    raise error


def _look_the_same(first: AnyFight, second: AnyFight) -> bool:
    """Return whether the channel would see no difference between two states, but for the decision window's number."""
    return replace(view.view(first), window=0) == replace(view.view(second), window=0)


def _events_to_strike_out(undone_events: list[Event], restored: AnyFight, *, was_public: bool) -> list[Event]:
    """Return all that the channel heard of an undone step, marked so that it is shown struck out.

    If the channel heard nothing, these are the step's secrets, which stay secret.
    """
    events = [event for event in undone_events if not isinstance(event, Results | Resumed)]
    if was_public:
        events = [event for event in events if not (event.secret or visibility.names_hidden_fighter(restored, event))]
    else:
        events = [event for event in events if event.secret]
    return [event.model_copy(update={"undone": True}) for event in events]
