"""Which message is each fight's board, and which fights have something still to be posted."""

import json
from dataclasses import dataclass, replace

from bot.store.database import Sql


@dataclass(frozen=True)
class BoardRow:
    """What was last posted as a fight's board. The defaults describe a fight that has no board yet."""

    message: int | None = None  # the id of the board's message
    seq: int = -1  # the step that it shows; set it back to -1 to have the board drawn again
    window: int = -1  # the decision window that it shows
    called: tuple[int, ...] = ()  # the members who have been pinged in that window
    # the message of the board before it, until that has been deleted; or its own, while it is being sent anew
    stale: int | None = None
    channel: int = 0  # where those messages are, if it is a party's board, which moves from channel to channel


def get_board(sql: Sql, encounter_id: int) -> BoardRow:
    """Return the fight's board, or a default `BoardRow` if it has none."""
    query = "SELECT message, seq, window, called, stale, channel FROM boards WHERE encounter = ?"
    row = sql.execute(query, (encounter_id,)).fetchone()
    if row is None:
        return BoardRow()
    message, seq, window, called, stale, channel = row
    return BoardRow(message, seq, window, tuple(json.loads(called)), stale, channel)


def save_board(sql: Sql, encounter_id: int, board: BoardRow) -> None:
    """Store the fight's board. This does nothing if the fight has been erased."""
    row = (board.message, board.seq, board.window, json.dumps(board.called), board.stale, board.channel, encounter_id)
    sql.execute("INSERT OR REPLACE INTO boards SELECT id, ?, ?, ?, ?, ?, ? FROM encounters WHERE id = ?", row)


def record_posted(sql: Sql, encounter: int, old: BoardRow, new: BoardRow) -> None:
    """Record that `new` has been posted in place of `old`.

    A board that was marked as out of date while `new` was on its way to Discord stays out of date.
    """
    if get_board(sql, encounter).seq != old.seq:
        new = replace(new, seq=-1)
    save_board(sql, encounter, new)


def abandon_posting(sql: Sql, encounter_id: int) -> None:
    """Record that nothing more is to be posted for a fight, because its channel is gone."""
    sql.execute("UPDATE steps INDEXED BY unposted SET posted = 1 WHERE encounter = ? AND posted = 0", (encounter_id,))
    sql.execute(
        "INSERT OR REPLACE INTO boards SELECT id, NULL, seq, -1, '[]', NULL, 0 FROM encounters WHERE id = ?",
        (encounter_id,),
    )


def list_outdated(sql: Sql) -> list[int]:
    """Return the ids of the fights that have an unposted step, an out-of-date board, or an old board still up."""
    query = """
        SELECT id FROM encounters LEFT JOIN boards ON encounter = id
        WHERE (coalesce(boards.seq, -1) < shown OR stale) AND NOT draft_of
        UNION SELECT encounter FROM steps INDEXED BY unposted WHERE posted = 0
    """
    return [encounter_id for (encounter_id,) in sql.execute(query)]


def list_live_messages(sql: Sql, guild: int) -> list[tuple[int, int]]:
    """Return the channel id and message id of the board of each fight that is going on in the server."""
    query = (
        "SELECT iif(boards.channel, boards.channel, encounters.channel), message FROM boards"
        " JOIN encounters ON id = encounter WHERE guild = ? AND ended_at IS NULL"
    )
    return [(channel, message) for channel, message in sql.execute(query, (guild,)) if message]
