"""Opening the database file: locking it for one process, and bringing its schema up to date."""

import sqlite3
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from bot.rules.refusal import Refusal

Sql = sqlite3.Connection
APPLICATION_ID = 0x4865784D  # "HexM" in ASCII, which marks a SQLite file as Hexmarshal's
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",
    "wal_autocheckpoint = 300",  # Every action waits while the log is folded in, so that is done in small pieces.
    f"journal_size_limit = {8 * 2**20}",  # A long backup makes the log grow; this lets it shrink again.
)


class DatabaseInUse(Refusal):
    """Another process holds the database."""


def _primary_code(error: sqlite3.Error) -> int:
    """Return SQLite's result code without its extended part, or 0 for an error that Python raised itself."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_busy(error: sqlite3.Error) -> bool:
    """Return whether the error means that another connection holds a lock."""
    return _primary_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def is_transient(error: sqlite3.Error) -> bool:
    """Return whether the error may clear up by itself, as a lock, a full disk or a failed read or write may."""
    return is_busy(error) or _primary_code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def connect(path: Path, timeout: float) -> Sql:
    """Connect in autocommit mode, waiting up to `timeout` seconds for any lock.

    A file that has to be created can be read by its owner alone, since it will hold members' data.
    """
    with suppress(OSError):  # It is there already, or SQLite will say what is wrong.
        path.touch(0o600, exist_ok=False)
    # The path is made absolute, so that a name such as ":memory:" means nothing special to SQLite.
    sql = sqlite3.connect(path.resolve(), timeout=timeout, isolation_level=None, check_same_thread=False)
    # On macOS a plain fsync leaves the data in the drive's cache, where a power cut loses it. Others ignore this.
    sql.execute("PRAGMA fullfsync = ON")
    return sql


def read_migrations() -> list[str]:
    """Return the SQL of each migration, oldest first."""
    scripts = [file for file in files("migrations").iterdir() if file.name.endswith(".sql")]
    scripts.sort(key=lambda file: file.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


def lock_database(path: Path) -> Sql:
    """Lock the database for this process, and return a connection that holds the lock until it is closed.

    The lock is a transaction on a file beside the database, so the system frees it however the process ends.
    """
    lock = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = connect(Path(f"{path.resolve()}.lock"), timeout=0)
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if lock is not None:
            lock.close()
        if isinstance(error, sqlite3.Error) and is_busy(error):
            raise DatabaseInUse(
                f"Another Hexmarshal is using {path}. Stop it first, or set HEXMARSHAL_DB to another file."
            ) from None
        raise Refusal(
            f"Cannot write {path}.lock. Set HEXMARSHAL_DB to a file in a folder that this user owns, with all in it."
        ) from None
    return lock


def require_supported_version(sql: Sql, path: Path) -> int:
    """Return how many migrations the database has had, refusing another program's file or a newer release's."""
    version: int = sql.execute("PRAGMA user_version").fetchone()[0]
    is_ours = sql.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not is_ours and sql.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise Refusal(f"{path} is some other program's database. Name another file.")
    if version > len(read_migrations()):
        raise Refusal(f"{path} was written by a newer release of Hexmarshal. Upgrade, or restore an older backup.")
    return version


def open_migrated(path: Path) -> Sql:
    """Connect to the database, creating it if need be, and run the migrations that it has not had."""
    sql = connect(path, timeout=5)
    try:
        version = require_supported_version(sql, path)
        for pragma in _PRAGMAS:
            sql.execute(f"PRAGMA {pragma}")
        for number, script in enumerate(read_migrations()[version:], start=version + 1):
            stamp = f"PRAGMA user_version = {number}; PRAGMA application_id = {APPLICATION_ID};"
            sql.executescript(f"BEGIN IMMEDIATE; {script}; {stamp} COMMIT;")
        sql.execute("PRAGMA busy_timeout = 0")  # From here on it may be used on the event loop, which must not wait.
    except BaseException:
        sql.close()
        raise
    sql.row_factory = sqlite3.Row
    return sql
