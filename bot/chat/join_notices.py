"""Adds to a step's message what joining a fight calls for: a ping for whoever must hear of it, and buttons to answer.

They go on the narration itself, so that a request, its answer or a removal is told only once.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat import component_ids as ids
from bot.chat import controls
from bot.chat.controls import button
from bot.chat.post import MAX_ROWS, Control, Post, Row
from bot.rules.common import admission, events
from bot.rules.dungeon.events import DnCalled
from bot.rules.events import Event
from bot.rules.party.events import Enrolled
from bot.rules.state import NOBODY, JoinRequest
from bot.service.steps import Encounter

_NO_DN = "There is no DN to answer. A member with Manage Server can take the seat with /dn transfer."


def with_pings(encounter: Encounter, step_events: Sequence[Event], posts: list[Post]) -> list[Post]:
    """Return the public narration of these events, with any pings and buttons about joining on its last post.

    `encounter` may be newer than the events. A request that has been answered since gets no buttons.
    """
    if not posts:
        return posts
    public_events = [event for event in step_events if not event.secret and not event.undone]
    dn = encounter.fight.dn
    dn_rows = _rows_for_dn(encounter, public_events)
    pings = [
        event.user for event in public_events if isinstance(event, events.Admitted | events.Declined | events.LetBack)
    ]
    is_dn_called = any(isinstance(event, DnCalled) for event in public_events)
    if (dn_rows or is_dn_called) and dn != NOBODY:
        pings.append(dn)
    pings = list(dict.fromkeys(pings))
    rows = dn_rows + _let_back_rows(encounter, public_events)
    if not (pings or rows):
        return posts
    *earlier_posts, last_post = posts
    # A mention notifies nobody from inside an embed.
    words = [last_post.content, *(f"<@{user}>" for user in pings)]
    if dn == NOBODY and any(isinstance(event, events.JoinAsked) for event in public_events):
        words.append(_NO_DN)
    content = " ".join(filter(None, words))
    rows = [*last_post.rows, *rows][:MAX_ROWS]
    return [*earlier_posts, replace(last_post, content=content, pings=[*last_post.pings, *pings], rows=rows)]


def _rows_for_dn(encounter: Encounter, public_events: list[Event]) -> list[Row]:
    """Return a row for each member whose request waits for the DN, or who has joined with an irregular sheet."""
    rows: dict[int, Row] = {}
    joiner = None
    for event in public_events:
        if isinstance(event, events.JoinAsked):
            joiner = None
            if request := admission.find_request(encounter.fight, event.user):
                rows[event.user] = _request_buttons(encounter, request)
        elif isinstance(event, events.Joined | Enrolled):
            joiner = event.user
        elif isinstance(event, events.SheetQueried) and joiner is not None:
            rows[joiner] = [_review_button(encounter, joiner)]
    return list(rows.values())


def _request_buttons(encounter: Encounter, request: JoinRequest) -> Row:
    admit = ids.Admit.for_fight(encounter, member=request.user, request=request.key)
    decline = ids.Decline.for_fight(encounter, member=request.user, request=request.key, keep_out=False)
    return [
        button("Admit", admit, style=controls.SUCCESS),
        button("Decline", decline),
        button("Keep out", replace(decline, keep_out=True), style=controls.DANGER),
        _review_button(encounter, request.user),
        button("Withdraw", ids.Withdraw.for_fight(encounter, member=request.user)),
    ]


def _review_button(encounter: Encounter, user: int) -> Control:
    return button("Their sheet", ids.ReviewSheet.for_fight(encounter, member=user))


def _let_back_rows(encounter: Encounter, public_events: list[Event]) -> list[Row]:
    """Return a button for each member whom the events have kept out. If there are several, each names the fighter."""
    fighter_names = {
        event.user: event.who
        for event in public_events
        if isinstance(event, events.KeptOut) and event.user in encounter.fight.kept_out
    }
    rows: list[Row] = []
    for user, name in fighter_names.items():
        label = f"Let them back: {name}" if name and len(fighter_names) > 1 else "Let them back"
        rows.append([button(label, ids.Admit.for_fight(encounter, member=user))])
    return rows
