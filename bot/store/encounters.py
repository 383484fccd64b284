"""Encounters, their stack of snapshots, and their log of steps."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, replace

from bot.rules.refusal import Refusal
from bot.store import characters
from bot.store.database import Sql

UNDO_DEPTH = 200
MAX_LIVE = 500  # fights going on in one server
MAX_ENDED = 500  # kept for one server


class DuplicateAction(Refusal):
    def __init__(self) -> None:
        super().__init__("That was done already, so it was not done again. /status shows where things stand.")


@dataclass(frozen=True)
class EncounterRow:
    """A row of `encounters`."""

    id: int
    guild: int
    channel: int
    rules: str
    seq: int = 0
    shown: int = 0
    depth: int = 0
    bound: str = "{}"
    carried: str = "{}"
    due_at: float | None = None
    remind_at: float | None = None
    ended_at: float | None = None


@dataclass(frozen=True)
class Snapshot:
    format: int
    state: bytes


@dataclass(frozen=True)
class StepRow:
    seq: int
    token: str | None
    user: int
    at: float
    command: str
    faces: str
    events: str
    takes_back: bool
    undone: bool = False
    posted: bool = False


@dataclass(frozen=True)
class Change:
    """All that one step writes."""

    head: EncounterRow
    step: StepRow
    snapshot: Snapshot
    people: Iterable[int] = ()
    wear: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # to add, by character
    undoes: int | None = None


_STEP = "seq, token, user, at, command, faces, events, takes_back, undone, posted"


def newest(sql: Sql, guild: int, channel: int) -> EncounterRow | None:
    """The channel's fight, or else its last one."""
    for which in ("AND ended_at IS NULL", "ORDER BY ended_at DESC, id DESC LIMIT 1"):
        query = f"SELECT * FROM encounters WHERE guild = ? AND channel = ? {which}"
        if row := sql.execute(query, (guild, channel)).fetchone():
            return EncounterRow(*row)
    return None


def by_id(sql: Sql, encounter: int) -> EncounterRow | None:
    row = sql.execute("SELECT * FROM encounters WHERE id = ?", (encounter,)).fetchone()
    return EncounterRow(*row) if row else None


def snapshot(sql: Sql, encounter: int, depth: int) -> Snapshot | None:
    row = sql.execute(
        "SELECT format, state FROM snapshots WHERE encounter = ? AND depth = ?", (encounter, depth)
    ).fetchone()
    if row is None:
        return None
    try:
        return Snapshot(row[0], zlib.decompress(row[1]))
    except (zlib.error, TypeError):
        return Snapshot(row[0], b"")


def with_state(sql: Sql, head: EncounterRow | None) -> tuple[EncounterRow, Snapshot | None] | None:
    return (head, snapshot(sql, head.id, head.depth)) if head else None


def step_at(sql: Sql, encounter: int, depth: int) -> StepRow | None:
    """The step that made this snapshot."""
    made = "SELECT seq FROM snapshots WHERE encounter = ?1 AND depth = ?2"
    row = sql.execute(
        f"SELECT {_STEP} FROM steps WHERE encounter = ?1 AND seq = ({made})", (encounter, depth)
    ).fetchone()
    return StepRow(*row) if row else None


def insert(sql: Sql, head: EncounterRow) -> None:
    sql.execute(f"INSERT INTO encounters VALUES ({', '.join('?' * 12)})", astuple(head))


def create(sql: Sql, change: Change) -> EncounterRow:
    head = change.head
    if by_id(sql, head.id):
        raise DuplicateAction
    count = "SELECT count(*) FROM encounters WHERE guild = ? AND ended_at IS NULL"
    if sql.execute(count, (head.guild,)).fetchone()[0] >= MAX_LIVE:
        raise Refusal(f"A server holds at most {MAX_LIVE} fights at once. End one with /encounter end.")
    insert(sql, replace(head, seq=head.seq - 1))
    ended = (
        "SELECT id FROM encounters WHERE guild = ? AND ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT -1 OFFSET ?"
    )
    sql.execute(f"DELETE FROM encounters WHERE id IN ({ended})", (head.guild, MAX_ENDED))
    return commit(sql, change)


def add_step(sql: Sql, encounter: int, step: StepRow) -> None:
    sql.execute(
        f"INSERT INTO steps (encounter, {_STEP}) VALUES ({', '.join('?' * 11)})", (encounter, *vars(step).values())
    )


def push(sql: Sql, encounter: int, depth: int, seq: int, stored: Snapshot) -> None:
    row = (encounter, depth, seq, stored.format, zlib.compress(stored.state, 1))
    sql.execute("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)", row)


def amend(sql: Sql, head: EncounterRow, stored: Snapshot, people: Iterable[int] = ()) -> None:
    """Change the current state with no step."""
    row = (stored.format, zlib.compress(stored.state, 1), head.id, head.depth)
    sql.execute("UPDATE snapshots SET format = ?, state = ? WHERE encounter = ? AND depth = ?", row)
    sql.execute("UPDATE encounters SET bound = ? WHERE id = ?", (head.bound, head.id))
    seat(sql, head.id, people)


def seat(sql: Sql, encounter: int, people: Iterable[int]) -> None:
    if rows := [(user, encounter) for user in people]:
        sql.executemany("INSERT OR IGNORE INTO seats VALUES (?, ?)", rows)


def commit(sql: Sql, change: Change) -> EncounterRow:
    head = change.head
    if change.wear:
        applied = {key: characters.add_wear(sql, head.guild, key, wear) for key, wear in change.wear.items()}
        head = replace(head, carried=json.dumps(applied if head.ended_at else {}))
    follows = sql.execute(
        "UPDATE encounters SET seq = :seq, shown = :shown, depth = :depth, carried = :carried, due_at = :due_at,"
        " remind_at = :remind_at, ended_at = :ended_at WHERE id = :id AND guild = :guild AND seq = :seq - 1",
        vars(head),
    )
    if not follows.rowcount:
        raise Refusal("This fight has just been erased or replaced. /status shows where things stand.")
    try:
        add_step(sql, head.id, change.step)
    except sqlite3.IntegrityError:
        raise DuplicateAction from None
    if change.undoes is None:
        push(sql, head.id, head.depth, head.seq, change.snapshot)
        seat(sql, head.id, change.people)
    else:
        sql.execute("UPDATE steps SET undone = 1 WHERE encounter = ? AND seq = ?", (head.id, change.undoes))
        sql.execute("DELETE FROM snapshots WHERE encounter = ? AND depth > ?", (head.id, head.depth))
        amend(sql, head, change.snapshot)
    # An ended fight keeps just enough to undo its end.
    if (oldest := head.depth - (1 if head.ended_at else UNDO_DEPTH)) > 0:
        forget(sql, head.id, oldest)
    return head


def forget(sql: Sql, encounter: int, below: int) -> None:
    sql.execute("DELETE FROM snapshots WHERE encounter = ? AND depth < ?", (encounter, below))


def close(sql: Sql, encounter: int, at: float) -> None:
    """End a fight whose state cannot be read. Its rows stay, for whoever can mend them."""
    sql.execute("UPDATE encounters SET ended_at = ?, due_at = NULL, remind_at = NULL WHERE id = ?", (at, encounter))


def log(sql: Sql, encounter: int) -> list[StepRow]:
    return [
        StepRow(*row)
        for row in sql.execute(f"SELECT {_STEP} FROM steps WHERE encounter = ? ORDER BY seq", (encounter,))
    ]


def since(sql: Sql, encounter: int, user: int) -> list[StepRow]:
    """The steps after this member's last, oldest first, without those undone."""
    found: list[StepRow] = []
    for row in sql.execute(
        f"SELECT {_STEP} FROM steps WHERE encounter = ? AND NOT undone ORDER BY seq DESC", (encounter,)
    ):
        if row["user"] == user or len(found) == 2000:
            break
        found.append(StepRow(*row))
    return found[::-1]


def unposted(sql: Sql, encounter: int) -> list[StepRow]:
    query = f"SELECT {_STEP} FROM steps INDEXED BY unposted WHERE encounter = ? AND posted = 0 ORDER BY seq"
    return [StepRow(*row) for row in sql.execute(query, (encounter,))]


def mark_posted(sql: Sql, steps: Iterable[tuple[int, int]]) -> None:
    sql.executemany("UPDATE steps SET posted = 1 WHERE encounter = ? AND seq = ?", steps)
