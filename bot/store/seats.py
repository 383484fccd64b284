"""Which fights a member is in."""

import json
from collections.abc import Iterable

from bot.store.database import Sql

_MAX_LISTED = 20


def list_live_encounter_ids(sql: Sql, guild: int, user: int) -> list[int]:
    """Return the ids of the member's latest fights that are still going on in the server, newest first."""
    query = "SELECT id FROM seats JOIN encounters ON id = encounter WHERE user = ? AND guild = ? AND ended_at IS NULL"
    return [
        encounter_id for (encounter_id,) in sql.execute(f"{query} ORDER BY id DESC LIMIT ?", (user, guild, _MAX_LISTED))
    ]


def list_encounter_ids_in_server(sql: Sql, guild: int, users: Iterable[int]) -> list[int]:
    """Return the ids of the server's fights, ended or not, that any of these members took part in, newest first."""
    seat = "SELECT 1 FROM seats WHERE encounter = encounters.id AND +user IN (SELECT value FROM json_each(?))"
    query = f"SELECT id FROM encounters WHERE EXISTS ({seat}) AND guild = ? ORDER BY id DESC"
    return [encounter_id for (encounter_id,) in sql.execute(query, (json.dumps(list(users)), guild))]
