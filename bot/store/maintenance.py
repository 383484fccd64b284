"""Checking, backing up and restoring the database file, for whoever hosts the bot."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bot.rules.refusal import Refusal
from bot.store.opening import Sql, connect, lock_database, require_supported_version

_BUSY_SECONDS = 30  # how long to wait for a lock that the running bot holds
# The database itself, and the two files that SQLite keeps beside it in WAL mode.
_FILE_SUFFIXES = ("", "-wal", "-shm")
_FIRST_VERSION_WITH_PARTIES = 5


class Contents(NamedTuple):
    """How much a database has in play."""

    fights: int  # that are going on, other than those of parties
    parties: int = 0  # that have not been disbanded
    drafts: int = 0
    picture_bytes: int = 0  # with the portraits


def _count_contents(sql: Sql, version: int) -> Contents:
    """Count what a database holds. It may be an old backup, which has had only `version` migrations."""
    live = "SELECT count(*) FROM encounters WHERE ended_at IS NULL"
    if version < _FIRST_VERSION_WITH_PARTIES:
        return Contents(*sql.execute(live).fetchone())
    size = "SELECT coalesce(sum(length(content)), 0) FROM"
    query = (
        f"SELECT ({live} AND NOT is_party AND NOT draft_of), ({live} AND is_party), ({live} AND draft_of),"
        f" ({size} post_pictures) + ({size} portraits)"
    )
    return Contents(*sql.execute(query).fetchone())


def _connect_to_existing(path: Path) -> Sql:
    if not path.is_file():
        raise Refusal(f"There is no database at {path}. Check the path, and HEXMARSHAL_DB.")
    return connect(path, _BUSY_SECONDS)


def verify(path: Path, *, reported_as: Path | None = None) -> Contents:
    """Refuse a database that is not Hexmarshal's or is damaged, and otherwise return what it holds.

    `reported_as` is the path to name in a refusal, for when `path` is a temporary copy.
    """
    name = reported_as or path
    try:
        with closing(_connect_to_existing(path)) as sql:
            version = require_supported_version(sql, name)
            if version == 0:
                raise Refusal(f"{name} is empty: it holds no Hexmarshal data.")
            verdict = sql.execute("PRAGMA integrity_check").fetchone()[0]
            contents = _count_contents(sql, version)
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise Refusal(f"{name} is not a sound database ({verdict}). Restore a backup with hexmarshal restore.")
    return contents


def _can_overwrite(path: Path) -> bool:
    """Return whether the file is an earlier backup, or an empty file such as mktemp makes."""
    try:
        with closing(_connect_to_existing(path)) as sql:
            require_supported_version(sql, path)
            journal_mode: str = sql.execute("PRAGMA journal_mode").fetchone()[0]
    except (Refusal, sqlite3.Error):
        return False
    return journal_mode != "wal"  # A bot's own database is in WAL mode, and a backup never is.


def backup(path: Path, target: Path) -> None:
    """Copy the database as it stands at one instant, even during play. `target` appears whole or not at all."""
    if target.resolve() == path.resolve():
        raise Refusal("That is the database itself. Name another file for the backup.")
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        with closing(_connect_to_existing(path)) as source, closing(connect(partial, _BUSY_SECONDS)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        verify(partial, reported_as=path)  # A good backup must never give way to a bad one.
        if target.exists() and not _can_overwrite(target):
            raise Refusal(f"{target} is there already, and is not a Hexmarshal backup. Name another file.")
        os.replace(partial, target)
    except (OSError, sqlite3.Error) as error:
        raise Refusal(f"Cannot write {target}: {error}. Check the folder, and that the disk has room.") from None
    finally:
        if partial.is_file():
            partial.unlink()


def restore(path: Path, source: Path) -> Path | None:
    """Put the backup `source` in the database's place, and return where the old database went, if there was one."""
    verify(source)
    if source.resolve() == path.resolve():
        raise Refusal("That is the database itself. Name a backup.")
    with closing(lock_database(path)):
        incoming = path.with_name(f"{path.name}.incoming")
        incoming.unlink(missing_ok=True)
        backup(source, incoming)
        with closing(connect(incoming, _BUSY_SECONDS)) as sql:
            # Discord has moved on since the backup. It may hold other commands, and boards of steps that the backup
            # lacks, so both are marked to be sent again.
            sql.execute("DELETE FROM meta WHERE key LIKE 'commands:%'")
            in_channels = "SELECT id FROM encounters WHERE ended_at IS NULL AND channel != 0"
            sql.execute(f"UPDATE boards SET seq = -1 WHERE encounter IN ({in_channels})")
        moved_to = _move_aside(path)
        os.replace(incoming, path)
    return moved_to


def _move_aside(path: Path) -> Path | None:
    """Rename the database and its WAL files, and return its new path. With no database, delete any stray WAL files."""
    new_path = _unused_name(path) if path.exists() else None
    for suffix in _FILE_SUFFIXES:
        file = Path(f"{path}{suffix}")
        if new_path and file.exists():
            os.replace(file, f"{new_path}{suffix}")
        file.unlink(missing_ok=True)
    return new_path


def _unused_name(path: Path) -> Path:
    """Return the first of `NAME.before-restore-1`, `NAME.before-restore-2` and so on that does not exist."""
    number = 1
    while (candidate := path.with_name(f"{path.name}.before-restore-{number}")).exists():
        number += 1
    return candidate
