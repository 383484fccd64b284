"""Reading many rows a batch at a time, so that no one call keeps other servers from the database."""

import sqlite3
from contextlib import closing
from typing import NamedTuple

from bot.store.database import Sql

_MAX_BATCH_ROWS = 1000


class LoggedStep(NamedTuple):
    """The part of a step that a log or a recap is made from."""

    seq: int
    user: int | None  # who took it; None if it was undone
    events: str  # JSON; an empty list if the step was undone


def fetch_batch(cursor: sqlite3.Cursor, max_bytes: int) -> list[sqlite3.Row]:
    """Return a query's first rows, up to the one with which their text and blobs reach about `max_bytes`."""
    rows = []
    size = 0
    with closing(cursor):
        for row in cursor:
            rows.append(row)
            size += sum(len(value) for value in row if isinstance(value, str | bytes))
            if size >= max_bytes or len(rows) == _MAX_BATCH_ROWS:
                break
    return rows


def list_steps_before(sql: Sql, encounter_id: int, seq: int, max_bytes: int) -> list[LoggedStep]:
    """Return a batch of a fight's steps from before step `seq`, newest first."""
    query = (
        "SELECT seq, iif(undone, NULL, user), iif(undone, '[]', events) FROM steps"
        " WHERE encounter = ? AND seq < ? ORDER BY seq DESC"
    )
    return [LoggedStep(*row) for row in fetch_batch(sql.execute(query, (encounter_id, seq)), max_bytes)]
