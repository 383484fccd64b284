"""Which fights a member is in."""

from bot.store.database import Sql

_MAX_LISTED = 20


def list_live_encounter_ids(sql: Sql, guild: int, user: int) -> list[int]:
    """Return the ids of the member's latest fights that are still going on in the server, newest first."""
    query = "SELECT id FROM seats JOIN encounters ON id = encounter WHERE user = ? AND guild = ? AND ended_at IS NULL"
    return [
        encounter_id for (encounter_id,) in sql.execute(f"{query} ORDER BY id DESC LIMIT ?", (user, guild, _MAX_LISTED))
    ]
