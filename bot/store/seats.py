"""Which fights a member is in."""

from bot.store.database import Sql


def going_on(sql: Sql, guild: int, user: int) -> list[int]:
    query = "SELECT id FROM seats JOIN encounters ON id = encounter WHERE user = ? AND guild = ? AND ended_at IS NULL"
    return [row[0] for row in sql.execute(f"{query} ORDER BY id DESC LIMIT 20", (user, guild))]
