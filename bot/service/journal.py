"""A party's journal: its story, outcomes and loot as one file.

Its steps and its posts are each read newest first, a batch at a time, until there is enough to fill a file. Workers put
the batches into words, and a thread then merges the two.
"""

import asyncio
import heapq
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from bot.rules import codec
from bot.rules.events import EVENT_TYPES, Event
from bot.rules.inline_dice import with_results
from bot.rules.party import journal as wording
from bot.rules.party.journal import Edition, EventWriter, Hindsight
from bot.rules.party.members import require_party
from bot.service import Service, permissions
from bot.service.caller import Caller
from bot.service.steps import Encounter
from bot.store import journal as store
from bot.store import story
from bot.store.journal import JournalPost, JournalStep

# A longer journal loses its start, to stay under Discord's limit for a file.
MAX_JOURNAL_BYTES = 9_000_000
_BATCH_BYTES = 512 * 2**10
_THROTTLE_COST = 5  # A journal counts as this many more commands towards the member's rate limit.
_SECONDS_PER_DAY = 24 * 60 * 60
_TOO_HEAVY = "This party's journal is more than I can write out. Ask the host for hexmarshal backup."


@dataclass(frozen=True)
class JournalFile:
    """A journal, and all that its reader should know of it."""

    content: bytes
    has_secrets: bool  # It is the DN's copy.
    is_cut: bool  # Its start is left out, to fit in a file.
    has_lost_posts: bool  # The party has as many posts as it keeps, so its oldest are gone.


class _Entry(NamedTuple):
    """One paragraph of a journal. Entries sort in the journal's order."""

    seq: int
    post_id: int  # 0 for the step itself, which comes before the posts that follow it.
    at: float
    text: bytes


async def write_journal(service: Service, caller: Caller) -> JournalFile:
    """Return the journal of the party that plays where the caller is, or did until it was disbanded."""
    party = await service.parties.require(caller, or_disbanded=True)
    permissions.require_can_read_journal(caller, party.fight)
    service.throttle.consume(caller.user, _THROTTLE_COST)
    edition = Edition.of(party.fight, caller.user)
    steps = await _read_steps(service, party, edition)
    posts = await _read_posts(service, caller, party, edition)
    has_lost_posts = await service.db.read(store.count_posts, party.id) >= story.MAX_PARTY_POSTS
    heading = [require_party(party.fight).name, f"A journal, by the {party.system.title} rules."]
    if edition.is_for_dn:
        heading.append(f"This is the DN's copy. It marks {wording.SECRET_MARK} and {wording.ASIDE_MARK} entries.")
    if has_lost_posts:
        heading.append(f"[A party keeps its newest {story.MAX_PARTY_POSTS:,} posts, so older ones are missing.]")
    content, is_cut = await asyncio.to_thread(_assemble, heading, heapq.merge(steps, posts, reverse=True))
    return JournalFile(content, edition.is_for_dn, is_cut, has_lost_posts)


async def _read_steps(service: Service, party: Encounter, edition: Edition) -> list[_Entry]:
    """Return the entries of a party's steps, newest first, until they would fill a file."""
    entries = []
    size = 0
    before = party.row.seq + 1
    hindsight = Hindsight(is_in_fight=not party.fight.is_between_fights)
    while batch := await service.db.read(store.list_steps_before, party.id, before, _BATCH_BYTES):
        job = partial(_word_steps, edition, batch, hindsight)
        job_size = sum(len(step.events) for step in batch)
        worded, hindsight = await service.workers.run_bounded(party.row.guild, job, size=job_size, too_heavy=_TOO_HEAVY)
        entries += worded
        size += sum(len(entry.text) for entry in worded)
        if size > MAX_JOURNAL_BYTES:
            break
        before = batch[-1].seq
    return entries


async def _read_posts(service: Service, caller: Caller, party: Encounter, edition: Edition) -> list[_Entry]:
    """Return the entries of the posts that the caller may read, newest first, until they would fill a file."""
    entries = []
    size = 0
    seq = party.row.seq + 1
    post_id = 0
    while batch := await service.db.read(store.list_posts_before, party.id, seq, post_id, _BATCH_BYTES):
        # Who is in a private thread is not known, except of those who have typed there.
        readable = [
            post
            for post in batch
            if not post.is_aside or edition.is_for_dn or post.author == caller.user or post.channel == caller.channel
        ]
        job_size = sum(len(post.text) for post in readable)
        job = partial(_word_posts, readable)
        worded = await service.workers.run_bounded(party.row.guild, job, size=job_size, too_heavy=_TOO_HEAVY)
        entries += worded
        size += sum(len(entry.text) for entry in worded)
        if size > MAX_JOURNAL_BYTES:
            break
        seq = batch[-1].seq
        post_id = batch[-1].id
    return entries


def _assemble(heading: list[str], newest_first: Iterable[_Entry]) -> tuple[bytes, bool]:
    """Return the file, with a line for each day, and whether its oldest entries did not fit."""
    cut_notice = "[The start of this journal is left out, because the whole is too long for one file.]"
    room = MAX_JOURNAL_BYTES - len(_paragraph([*heading, cut_notice]))
    days: list[tuple[int, list[bytes]]] = []  # Each with its entries. Both are newest first.
    is_cut = False
    for entry in newest_first:
        day = int(entry.at // _SECONDS_PER_DAY)
        is_new_day = not days or days[-1][0] != day
        room -= len(entry.text) + (len(_date_line(day)) if is_new_day else 0)
        if room < 0:
            is_cut = True
            break
        if is_new_day:
            days.append((day, []))
        days[-1][1].append(entry.text)
    paragraphs = [_paragraph([*heading, cut_notice] if is_cut else heading)]
    for day, texts in reversed(days):
        paragraphs += [_date_line(day), *reversed(texts)]
    return b"".join(paragraphs), is_cut


def _date_line(day: int) -> bytes:
    """Return the heading of a day, which is counted from the start of 1970 in UTC."""
    try:
        date = datetime.fromtimestamp(day * _SECONDS_PER_DAY, UTC)
    except (OverflowError, OSError, ValueError):
        return b""  # The time came from an edited file.
    return _paragraph([f"═══ {date.day} {date:%B %Y} ═══"])


def _paragraph(lines: list[str]) -> bytes:
    return ("\n".join(lines) + "\n\n").encode(errors="replace")


# The rest runs in a worker.


def _word_steps(edition: Edition, steps: list[JournalStep], hindsight: Hindsight) -> tuple[list[_Entry], Hindsight]:
    """Return the entries of some steps, and the hindsight for the steps before them. Both lists are newest first."""
    writer = EventWriter(edition, hindsight)
    # Most steps are blows of a fight, and need not be decoded.
    tags = "|".join(re.escape(tag) for tag, event_type in EVENT_TYPES.items() if event_type.journal == "always")
    worth_telling_in_fight = re.compile(rf'"tag":\s*"(?:{tags})"')
    entries = []
    for step in steps:
        if writer.hindsight.is_in_fight and not worth_telling_in_fight.search(step.events):
            continue
        if lines := writer.step_lines(_load_events(step)):
            entries.append(_Entry(step.seq, 0, step.at, _paragraph(lines)))
    return entries, writer.hindsight


def _load_events(step: JournalStep) -> list[Event]:
    """Return a step's events. A damaged step has none."""
    try:
        return codec.load_events(step.events)
    except ValueError:
        return []


def _word_posts(posts: list[JournalPost]) -> list[_Entry]:
    entries = []
    for post in posts:
        has_picture = bool(post.attachment) and not post.speaker
        text = with_results(post.text, post.rolls)
        lines = wording.post_lines(post.speaker, text, has_picture=has_picture, is_aside=post.is_aside)
        entries.append(_Entry(post.seq, post.id, post.at, _paragraph(lines)))
    return entries
