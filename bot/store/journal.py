"""Reading a party's steps and posts for its journal, newest first and a batch at a time."""

import json
from typing import NamedTuple

from bot.store.batches import fetch_batch
from bot.store.database import Sql


class JournalStep(NamedTuple):
    """A step that has not been undone, or one with no events in the place of one that has."""

    seq: int
    at: float
    events: str  # JSON


class JournalPost(NamedTuple):
    """What a journal needs of a `PostRow`."""

    seq: int
    id: int
    at: float
    channel: int
    author: int
    is_aside: bool
    speaker: str
    attachment: str
    text: str
    rolls: list[str]


def list_steps_before(sql: Sql, party: int, seq: int, max_bytes: int) -> list[JournalStep]:
    """Return a batch of a party's steps from before step `seq`."""
    query = "SELECT seq, at, iif(undone, '[]', events) FROM steps WHERE encounter = ? AND seq < ? ORDER BY seq DESC"
    return [JournalStep(*row) for row in fetch_batch(sql.execute(query, (party, seq)), max_bytes)]


def list_posts_before(sql: Sql, party: int, seq: int, post_id: int, max_bytes: int) -> list[JournalPost]:
    """Return a batch of a party's posts that come before one with this `seq` and id would."""
    query = (
        f"SELECT {', '.join(JournalPost._fields)} FROM posts"
        " WHERE party = ? AND (seq, id) < (?, ?) ORDER BY seq DESC, id DESC"
    )
    rows = fetch_batch(sql.execute(query, (party, seq, post_id)), max_bytes)
    return [JournalPost(*row)._replace(rolls=json.loads(row["rolls"])) for row in rows]


def count_posts(sql: Sql, party: int) -> int:
    count: int = sql.execute("SELECT count(*) FROM posts WHERE party = ?", (party,)).fetchone()[0]
    return count
