"""Checking, backing up and restoring the database file, for whoever hosts the bot."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.rules.refusal import Refusal
from bot.store.database import Sql, hold, version_of


def _existing(path: Path) -> Sql:
    if not path.is_file():
        raise Refusal(f"There is no database at {path}. Check the path, and HEXMARSHAL_DB.")
    return sqlite3.connect(path, timeout=30)


def inspect(path: Path) -> int:
    """The number of fights going on, in a database that is ours and sound."""
    try:
        with closing(_existing(path)) as sql:
            if not version_of(sql, path):
                raise Refusal(f"{path} is empty: it holds no Hexmarshal data.")
            verdict = sql.execute("PRAGMA integrity_check").fetchone()[0]
            live: int = sql.execute("SELECT count(*) FROM encounters WHERE ended_at IS NULL").fetchone()[0]
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise Refusal(f"{path} is not a sound database ({verdict}). Restore a backup with hexmarshal restore.")
    return live


def backup(path: Path, to: Path) -> None:
    """One consistent moment, even during play. `to` appears whole or not at all."""
    if to.resolve() == path.resolve():
        raise Refusal("That is the database itself. Name another file for the backup.")
    partial = to.with_name(f"{to.name}.partial")
    try:
        with closing(_existing(path)) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        if to.exists():
            inspect(to)  # An earlier backup may be replaced, and nothing else.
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
    with closing(hold(path)):
        incoming = path.with_name(f"{path.name}.incoming")
        incoming.unlink(missing_ok=True)
        backup(source, incoming)
        spare = (path.with_name(f"{path.name}.before-restore-{n}") for n in range(1, 10**6))
        kept = next(name for name in spare if not name.exists()) if path.exists() else None
        for suffix in ("", "-wal", "-shm"):
            old = Path(f"{path}{suffix}")
            if kept and old.exists():
                os.replace(old, f"{kept}{suffix}")
            old.unlink(missing_ok=True)
        os.replace(incoming, path)
    return kept
