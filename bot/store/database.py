"""Opening the database: one process at a time, migrated, and one hop to its thread for each transaction."""

import sqlite3
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import aiosqlite

from bot.rules.refusal import Refusal

P = ParamSpec("P")
R = TypeVar("R")
Sql = sqlite3.Connection
APPLICATION_ID = 0x4865784D  # "HexM"
# Short enough that a refusal still reaches the member within Discord's three seconds.
_BUSY_SECONDS = 1.5
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",
    f"journal_size_limit = {8 * 2**20}",  # A long backup makes the log grow; this lets it shrink again.
)


class StorageTrouble(Refusal):
    """Nothing was stored, through no fault of the user's."""


class InUse(Refusal):
    """Another process holds the database."""


def _is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def _may_pass(error: sqlite3.Error) -> bool:
    return _is_busy(error) or getattr(error, "sqlite_errorcode", 0) & 0xFF in (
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


def hold(path: Path) -> Sql:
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
        if isinstance(error, sqlite3.Error) and _is_busy(error):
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


def _migrated(path: Path) -> Sql:
    sql = connect(path, _BUSY_SECONDS)
    try:
        version = version_of(sql, path)
        for pragma in _PRAGMAS:
            sql.execute(f"PRAGMA {pragma}")
        for number, script in enumerate(migrations()[version:], version + 1):
            marks = f"PRAGMA user_version = {number}; PRAGMA application_id = {APPLICATION_ID};"
            sql.executescript(f"BEGIN IMMEDIATE; {script}; {marks} COMMIT;")
    except BaseException:
        sql.close()
        raise
    sql.row_factory = sqlite3.Row
    return sql


@dataclass
class _Write:
    work: Callable[[Sql], Any]
    done: bool = False
    result: Any = None
    error: Exception | None = None


def _commit_together(sql: Sql, writes: list[_Write]) -> None:
    """Each is all or nothing, and they share the wait for the disk."""
    try:
        sql.execute("BEGIN IMMEDIATE")
        for write in writes:
            if len(writes) == 1:
                write.result = write.work(sql)
                continue
            sql.execute("SAVEPOINT one")
            try:
                write.result = write.work(sql)
            except Exception as error:
                if not sql.in_transaction:  # SQLite has given up the others as well.
                    raise
                write.error = error
                sql.execute("ROLLBACK TO one")
            sql.execute("RELEASE one")
        sql.execute("COMMIT")
    except Exception as error:
        for write in writes:
            write.error = error
    finally:
        for write in writes:
            write.done = True
        if sql.in_transaction:
            sql.execute("ROLLBACK")


class _Connection(aiosqlite.Connection):
    async def call(self, work: Callable[[Sql], R]) -> R:
        # aiosqlite has no public way to run a function on its thread. With one, no task can split a transaction.
        result: R = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock: Sql | None = None
        self._connection: _Connection | None = None
        self._writes: deque[_Write] = deque()

    async def open(self) -> None:
        if self._connection is not None:
            return
        self._lock = hold(self.path)
        try:
            # Not on aiosqlite's thread, which after a failure would outlive the event loop and complain of it.
            sql = _migrated(self.path)
        except BaseException as error:
            await self.close()
            if isinstance(error, sqlite3.Error):
                kind = StorageTrouble if _may_pass(error) else Refusal
                raise kind(f"Cannot open {self.path}: {error}. Run hexmarshal doctor.") from None
            raise
        connection = _Connection(lambda: sql, 64)
        await connection
        self._connection = connection

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close()
        if self._lock is not None:
            self._lock.close()
            self._lock = None

    async def read(self, work: Callable[Concatenate[Sql, P], R], *args: P.args, **named: P.kwargs) -> R:
        return await self._call(lambda sql: work(sql, *args, **named))

    async def run(self, work: Callable[Concatenate[Sql, P], R], *args: P.args, **named: P.kwargs) -> R:
        """`work` as one transaction, on disk by the time this returns."""
        write = _Write(lambda sql: work(sql, *args, **named))

        def transaction(sql: Sql) -> R:
            if not write.done:
                _commit_together(sql, [self._writes.popleft() for _ in range(len(self._writes))])
            if write.error:
                raise write.error
            result: R = write.result
            return result

        if self._connection is not None:
            self._writes.append(write)
        return await self._call(transaction)

    async def _call(self, work: Callable[[Sql], R]) -> R:
        if self._connection is None:
            raise StorageTrouble("The bot is restarting, so nothing was changed. Try again in a minute.")
        try:
            return await self._connection.call(work)
        except sqlite3.OperationalError as error:
            if _is_busy(error):
                raise StorageTrouble("The bot's database is busy, so nothing was changed. Try again.") from error
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # bad SQL: our own bug
                raise
            raise StorageTrouble(
                "The bot cannot write to its disk, which may be full, so nothing was changed. Tell whoever hosts it."
            ) from error
