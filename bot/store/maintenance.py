"""Checking, backing up and restoring the database file, for whoever hosts the bot."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.rules.refusal import Refusal
from bot.store.opening import Sql, connect, lock_database, version_of

_PATIENCE = 30


def _existing(path: Path) -> Sql:
    if not path.is_file():
        raise Refusal(f"There is no database at {path}. Check the path, and HEXMARSHAL_DB.")
    return connect(path, _PATIENCE)


def inspect(path: Path, *, called: Path | None = None) -> int:
    """The number of fights going on, in a database that is ours and sound."""
    called = called or path
    try:
        with closing(_existing(path)) as sql:
            if not version_of(sql, called):
                raise Refusal(f"{called} is empty: it holds no Hexmarshal data.")
            verdict = sql.execute("PRAGMA integrity_check").fetchone()[0]
            live: int = sql.execute("SELECT count(*) FROM encounters WHERE ended_at IS NULL").fetchone()[0]
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise Refusal(f"{called} is not a sound database ({verdict}). Restore a backup with hexmarshal restore.")
    return live


def _is_backup(path: Path) -> bool:
    """Or an empty file, such as mktemp makes."""
    try:
        with closing(_existing(path)) as sql:
            version_of(sql, path)
            return bool(sql.execute("PRAGMA journal_mode").fetchone()[0] != "wal")  # as a bot's own database is
    except (Refusal, sqlite3.Error):
        return False


def backup(path: Path, to: Path) -> None:
    """One consistent moment, even during play. `to` appears whole or not at all."""
    if to.resolve() == path.resolve():
        raise Refusal("That is the database itself. Name another file for the backup.")
    partial = to.with_name(f"{to.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        with closing(_existing(path)) as source, closing(connect(partial, _PATIENCE)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        inspect(partial, called=path)  # A good backup must never give way to a bad one.
        if to.exists() and not _is_backup(to):
            raise Refusal(f"{to} is there already, and is not a Hexmarshal backup. Name another file.")
        os.replace(partial, to)
    except (OSError, sqlite3.Error) as error:
        raise Refusal(f"Cannot write {to}: {error}. Check the folder, and that the disk has room.") from None
    finally:
        if partial.is_file():
            partial.unlink()


def restore(path: Path, source: Path) -> Path | None:
    """Put a backup in the database's place. Returns where the database that was there has gone."""
    inspect(source)
    if source.resolve() == path.resolve():
        raise Refusal("That is the database itself. Name a backup.")
    with closing(lock_database(path)):
        incoming = path.with_name(f"{path.name}.incoming")
        incoming.unlink(missing_ok=True)
        backup(source, incoming)
        with closing(connect(incoming, _PATIENCE)) as sql:
            # Discord has moved on since: it may hold other commands, and boards of what has now not happened.
            sql.execute("DELETE FROM meta WHERE key LIKE 'commands:%'")
            sql.execute(
                "UPDATE boards SET seq = -1 WHERE encounter IN (SELECT id FROM encounters WHERE ended_at IS NULL)"
            )
        spare = (path.with_name(f"{path.name}.before-restore-{n}") for n in range(1, 10**6))
        kept = next(name for name in spare if not name.exists()) if path.exists() else None
        for suffix in ("", "-wal", "-shm"):
            old = Path(f"{path}{suffix}")
            if kept and old.exists():
                os.replace(old, f"{kept}{suffix}")
            old.unlink(missing_ok=True)
        os.replace(incoming, path)
    return kept
