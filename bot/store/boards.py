"""Which message is each fight's board, and which fights Discord is behind on."""

import json
from dataclasses import dataclass, replace

from bot.store.database import Sql


@dataclass(frozen=True)
class BoardRow:
    message: int | None = None
    seq: int = -1  # set it back to this to have the board drawn again
    window: int = -1
    called: tuple[int, ...] = ()
    stale: int | None = None


def get(sql: Sql, encounter: int) -> BoardRow:
    query = "SELECT message, seq, window, called, stale FROM boards WHERE encounter = ?"
    row = sql.execute(query, (encounter,)).fetchone()
    return BoardRow(row[0], row[1], row[2], tuple(json.loads(row[3])), row[4]) if row else BoardRow()


def put(sql: Sql, encounter: int, board: BoardRow) -> None:
    row = (board.message, board.seq, board.window, json.dumps(board.called), board.stale, encounter)
    sql.execute("INSERT OR REPLACE INTO boards SELECT id, ?, ?, ?, ?, ? FROM encounters WHERE id = ?", row)


def advance(sql: Sql, encounter: int, old: BoardRow, new: BoardRow) -> None:
    """Record what was posted. A board that was called out of date while it was on its way stays so."""
    put(sql, encounter, new if get(sql, encounter).seq == old.seq else replace(new, seq=-1))


def give_up(sql: Sql, encounter: int) -> None:
    """Its channel is gone, so nothing is owed."""
    sql.execute("UPDATE steps SET posted = 1 WHERE encounter = ? AND posted = 0", (encounter,))
    sql.execute(
        "INSERT OR REPLACE INTO boards SELECT id, NULL, seq, -1, '[]', NULL FROM encounters WHERE id = ?", (encounter,)
    )


def behind(sql: Sql) -> list[int]:
    """Fights with a step that was never posted, a board that is out of date, or an old one still up."""
    query = """
        SELECT id FROM encounters LEFT JOIN boards ON encounter = id WHERE coalesce(boards.seq, -1) < shown OR stale
        UNION SELECT encounter FROM steps INDEXED BY unposted WHERE posted = 0
    """
    return [row[0] for row in sql.execute(query)]


def showing(sql: Sql, guild: int) -> list[tuple[int, int]]:
    """The channel and message of each board of a fight that is going on."""
    query = "SELECT channel, message FROM boards JOIN encounters ON id = encounter WHERE guild = ? AND ended_at IS NULL"
    return [(row[0], row[1]) for row in sql.execute(query, (guild,)) if row[1]]
