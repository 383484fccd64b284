"""Opening the database file: one process at a time, and migrated."""

import sqlite3
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from bot.rules.refusal import Refusal

Sql = sqlite3.Connection
APPLICATION_ID = 0x4865784D  # "HexM"
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",
    "wal_autocheckpoint = 300",  # Every action waits while the log is folded in, so that is done in small pieces.
    f"journal_size_limit = {8 * 2**20}",  # A long backup makes the log grow; this lets it shrink again.
)


class InUse(Refusal):
    """Another process holds the database."""


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def is_transient(error: sqlite3.Error) -> bool:
    return is_busy(error) or getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_FULL,
        sqlite3.SQLITE_IOERR,
    )


def connect(path: Path, timeout: float) -> Sql:
    """A new file is for its owner alone, since it will hold members' data."""
    with suppress(OSError):  # It is there already, or SQLite will say what is wrong.
        path.touch(0o600, exist_ok=False)
    # In full, so that no name means anything special to SQLite.
    return sqlite3.connect(path.resolve(), timeout=timeout, isolation_level=None, check_same_thread=False)


def migrations() -> list[str]:
    found = sorted((f for f in files("migrations").iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [file.read_text(encoding="utf-8") for file in found]


def lock_database(path: Path) -> Sql:
    """Claim the database for this process. The system frees the claim when the process ends, however it ends."""
    lock = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = connect(Path(f"{path.resolve()}.lock"), 0)
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if lock is not None:
            lock.close()
        if isinstance(error, sqlite3.Error) and is_busy(error):
            raise InUse(
                f"Another Hexmarshal is using {path}. Stop it first, or set HEXMARSHAL_DB to another file."
            ) from None
        raise Refusal(
            f"Cannot write {path}.lock. Set HEXMARSHAL_DB to a file in a folder that this user owns, with all in it."
        ) from None
    return lock


def version_of(sql: Sql, path: Path) -> int:
    """Refuses a file that this release must not touch."""
    version: int = sql.execute("PRAGMA user_version").fetchone()[0]
    ours = sql.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not ours and sql.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise Refusal(f"{path} is some other program's database. Name another file.")
    if version > len(migrations()):
        raise Refusal(f"{path} was written by a newer release of Hexmarshal. Upgrade, or restore an older backup.")
    return version


def open_migrated(path: Path) -> Sql:
    sql = connect(path, 5)
    try:
        version = version_of(sql, path)
        for pragma in _PRAGMAS:
            sql.execute(f"PRAGMA {pragma}")
        for number, script in enumerate(migrations()[version:], version + 1):
            marks = f"PRAGMA user_version = {number}; PRAGMA application_id = {APPLICATION_ID};"
            sql.executescript(f"BEGIN IMMEDIATE; {script}; {marks} COMMIT;")
        sql.execute("PRAGMA busy_timeout = 0")  # From here on it may be used on the event loop.
    except BaseException:
        sql.close()
        raise
    sql.row_factory = sqlite3.Row
    return sql
