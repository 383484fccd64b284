"""Which message is each fight's board, and which fights Discord is behind on."""

import json
from dataclasses import dataclass

from bot.store.database import Sql


@dataclass(frozen=True)
class Board:
    message: int | None = None
    seq: int = -1
    window: int = -1
    called: tuple[int, ...] = ()


def get(sql: Sql, encounter: int) -> Board:
    row = sql.execute("SELECT message, seq, window, called FROM boards WHERE encounter = ?", (encounter,)).fetchone()
    return Board(row[0], row[1], row[2], tuple(json.loads(row[3]))) if row else Board()


def put(sql: Sql, encounter: int, board: Board) -> None:
    row = (board.message, board.seq, board.window, json.dumps(board.called), encounter)
    sql.execute("INSERT OR REPLACE INTO boards SELECT id, ?, ?, ?, ? FROM encounters WHERE id = ?", row)


def behind(sql: Sql) -> list[int]:
    """Fights with a step that was never posted, or a board that is out of date."""
    query = """
        SELECT id FROM encounters LEFT JOIN boards ON encounter = id WHERE coalesce(boards.seq, -1) < shown
        UNION SELECT encounter FROM steps INDEXED BY unposted WHERE posted = 0
    """
    return [row[0] for row in sql.execute(query)]
