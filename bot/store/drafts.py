"""Drafts, which are the encounters that a DN prepares in private. Their steps are stored as any encounter's are."""

from typing import NamedTuple

from bot.rules import names
from bot.rules.refusal import Refusal
from bot.store.cleanup import DISCARDED
from bot.store.database import Sql

MAX_DRAFTS_OF_DN = 25  # on one server
MAX_DRAFTS = 250  # of one server

# The first part lets SQLite use the partial index.
_OF_DN = "draft_of != 0 AND draft_of = ?"
_DISCARD = f"UPDATE encounters SET guild = {DISCARDED}, ended_at = 0, draft_of = 0, draft_name = ''"


class DraftEntry(NamedTuple):
    """What is known of a draft without loading it."""

    id: int
    name: str
    rules: str  # the key of its rule system


def list_of(sql: Sql, guild: int, user: int) -> list[DraftEntry]:
    """Return a member's drafts on a server, newest first."""
    query = f"SELECT id, draft_name, rules FROM encounters WHERE {_OF_DN} AND guild = ? ORDER BY id DESC"
    return [DraftEntry(*row) for row in sql.execute(query, (user, guild))]


def count_of(sql: Sql, user: int) -> int:
    """Return how many drafts a member has on all servers."""
    count: int = sql.execute(f"SELECT count(*) FROM encounters WHERE {_OF_DN} AND guild >= 0", (user,)).fetchone()[0]
    return count


def require_room(sql: Sql, guild: int, user: int) -> None:
    """Refuse one more draft if the member or the server has too many."""
    if len(list_of(sql, guild, user)) >= MAX_DRAFTS_OF_DN:
        raise Refusal(f"A DN keeps at most {MAX_DRAFTS_OF_DN} drafts on a server. Open one, export it and delete it.")
    count = "SELECT count(*) FROM encounters WHERE guild = ? AND draft_of != 0"
    if sql.execute(count, (guild,)).fetchone()[0] >= MAX_DRAFTS:
        raise Refusal(f"A server holds at most {MAX_DRAFTS} drafts. Delete one of yours, or ask the other DNs to.")


def require_free_name(sql: Sql, guild: int, user: int, draft_id: int, name: str) -> None:
    """Refuse a name for this draft that could not be told from that of another of the member's."""
    others = [entry.name for entry in list_of(sql, guild, user) if entry.id != draft_id]
    if taken := names.find_exact(name, others):
        raise Refusal(f"You have another draft called {taken}. Choose another name, or rename that one first.")


def discard(sql: Sql, guild: int, user: int, draft_id: int) -> None:
    """Take one of a member's drafts away, and leave it for `cleanup.delete_discarded` to delete."""
    sql.execute(f"{_DISCARD} WHERE {_OF_DN} AND guild = ? AND id = ?", (user, guild, draft_id))


def discard_all_of(sql: Sql, user: int) -> None:
    """Take away a member's drafts on every server, as `discard` does."""
    sql.execute(f"{_DISCARD} WHERE {_OF_DN}", (user,))
