"""Opening the database: one process at a time, migrated, and one hop to its thread for each transaction."""

import sqlite3
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import aiosqlite

from bot.rules.refusal import Refusal

P = ParamSpec("P")
R = TypeVar("R")
Sql = sqlite3.Connection
APPLICATION_ID = 0x4865784D  # "HexM"
# Short enough that a refusal still reaches the member within Discord's three seconds.
_BUSY_SECONDS = 1.5


class StorageTrouble(Refusal):
    """Nothing was stored, through no fault of the user's."""


def migrations() -> list[str]:
    found = sorted((f for f in files("migrations").iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [file.read_text(encoding="utf-8") for file in found]


def hold(path: Path) -> Sql:
    """Claim the database for this process. The system frees the claim when the process ends, however it ends."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(f"{path.resolve()}.lock", timeout=0, isolation_level=None, check_same_thread=False)
    except (OSError, sqlite3.Error):
        raise Refusal(f"Cannot write in {path.parent}. Set HEXMARSHAL_DB to a file in a folder that you own.") from None
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        lock.close()
        raise Refusal(
            f"Another Hexmarshal is using {path}. Stop it first, or set HEXMARSHAL_DB to another file."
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


def _connect(path: Path) -> Sql:
    sql = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        version = version_of(sql, path)
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            sql.execute(f"PRAGMA {pragma}")
        for number, script in enumerate(migrations()[version:], version + 1):
            marks = f"PRAGMA user_version = {number}; PRAGMA application_id = {APPLICATION_ID};"
            sql.executescript(f"BEGIN IMMEDIATE; {script}; {marks} COMMIT;")
    except BaseException:
        sql.close()
        raise
    sql.row_factory = sqlite3.Row
    return sql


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

    async def open(self) -> None:
        if self._connection is not None:
            return
        self._lock = hold(self.path)
        connection = _Connection(lambda: _connect(self.path), 64)
        try:
            await connection
        except BaseException as error:
            await self.close()
            if isinstance(error, sqlite3.Error):
                raise Refusal(
                    f"Cannot open {self.path}: {error}. Run hexmarshal doctor, or restore a backup."
                ) from None
            raise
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

        def transaction(sql: Sql) -> R:
            sql.execute("BEGIN IMMEDIATE")
            try:
                result = work(sql, *args, **named)
                sql.execute("COMMIT")
            finally:
                if sql.in_transaction:
                    sql.execute("ROLLBACK")
            return result

        return await self._call(transaction)

    async def _call(self, work: Callable[[Sql], R]) -> R:
        if self._connection is None:
            raise StorageTrouble("The bot is restarting, so nothing was changed. Try again in a minute.")
        try:
            return await self._connection.call(work)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise StorageTrouble("The bot's database is busy, so nothing was changed. Try again.") from error
            raise StorageTrouble(
                "The bot cannot write to its disk, which may be full, so nothing was changed. Tell whoever hosts it."
            ) from error
