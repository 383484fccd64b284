"""The open database. Long work and every wait for the disk go to its thread, one hop each.

Work of a few rows is done on the event loop. SQLite lets go of the GIL at each statement, and a thread that has to win
it back from a busy loop every time takes many times as long as the statements do.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import aiosqlite

from bot.rules.refusal import Refusal
from bot.store.opening import is_busy, is_transient, lock_database, open_migrated

P = ParamSpec("P")
R = TypeVar("R")
Sql = sqlite3.Connection
# Short enough that a refusal still reaches the member within Discord's three seconds.
_BUSY_SECONDS = 1.5


class StorageError(Refusal):
    """Nothing was stored, through no fault of the user's."""


@dataclass
class _Write:
    work: Callable[[Sql], Any]
    done: bool = False
    result: Any = None
    error: Exception | None = None


def _begin_patiently(sql: Sql) -> None:
    sql.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000:.0f}")
    try:
        sql.execute("BEGIN IMMEDIATE")
    finally:
        sql.execute("PRAGMA busy_timeout = 0")


def _begin_at_once(sql: Sql) -> bool:
    try:
        sql.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError:
        return False
    return True


def _apply(sql: Sql, writes: list[_Write]) -> None:
    """Each is all or nothing."""
    if len(writes) == 1:
        writes[0].result = writes[0].work(sql)
        return
    for write in writes:
        sql.execute("SAVEPOINT one")
        try:
            write.result = write.work(sql)
        except Exception as error:
            if not sql.in_transaction:  # SQLite has given up the others as well.
                raise
            write.error = error
            sql.execute("ROLLBACK TO one")
        sql.execute("RELEASE one")


def _fail(sql: Sql, writes: list[_Write], error: Exception) -> None:
    for write in writes:
        write.error, write.done = error, True
    sql.rollback()


def _commit(sql: Sql, writes: list[_Write]) -> None:
    """They share the wait for the disk. With a transaction open, they have been applied already."""
    try:
        if not sql.in_transaction:
            _begin_patiently(sql)
            _apply(sql, writes)
        sql.commit()
    except Exception as error:
        _fail(sql, writes, error)
    finally:
        for write in writes:
            write.done = True


class _Connection(aiosqlite.Connection):
    unheard = False  # whoever sent the thread its last work was cancelled, so it may be at it still

    @property
    def sql(self) -> Sql:
        return self._conn

    async def call(self, work: Callable[[Sql], R]) -> R:
        # aiosqlite has no public way to run a function on its thread. With one, no task can split a transaction.
        try:
            result: R = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        except asyncio.CancelledError:
            self.unheard = True
            raise
        return result


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._claim: Sql | None = None
        self._connection: _Connection | None = None
        self._in_turn = asyncio.Lock()
        self._waiting: list[_Write] = []

    async def open(self) -> None:
        if self._connection is not None:
            return
        self._claim = lock_database(self.path)
        try:
            # Not on aiosqlite's thread, which after a failure would outlive the event loop and complain of it.
            sql = open_migrated(self.path)
        except BaseException as error:
            await self.close()
            if isinstance(error, sqlite3.Error):
                kind = StorageError if is_transient(error) else Refusal
                raise kind(f"Cannot open {self.path}: {error}. Run hexmarshal doctor.") from None
            raise
        connection = _Connection(lambda: sql, 64)
        await connection
        self._connection = connection

    async def close(self) -> None:
        async with self._in_turn:
            connection, self._connection = self._connection, None
            if connection is not None:
                await connection.close()
            if self._claim is not None:
                self._claim.close()
                self._claim = None

    async def read(self, work: Callable[Concatenate[Sql, P], R], *args: P.args, **named: P.kwargs) -> R:
        async with self._turn() as connection:
            return await connection.call(lambda sql: work(sql, *args, **named))

    async def read_inline(self, work: Callable[Concatenate[Sql, P], R], *args: P.args, **named: P.kwargs) -> R:
        """`read`, for a few rows."""
        async with self._turn() as connection:
            return work(connection.sql, *args, **named)

    async def run(self, work: Callable[Concatenate[Sql, P], R], *args: P.args, **named: P.kwargs) -> R:
        """`work` as one transaction, on disk by the time this returns."""
        write = _Write(lambda sql: work(sql, *args, **named))
        async with self._turn() as connection:
            await connection.call(lambda sql: _commit(sql, [write]))
            return _outcome(write)  # type: ignore[no-any-return]

    async def write_batched(self, work: Callable[[Sql], R], linger: float = 0) -> R:
        """`run`, for a few rows. All that are waiting share one commit, and `linger` seconds gives one time to come."""
        self._waiting.append(write := _Write(work))
        if linger:
            await asyncio.sleep(linger)
        async with self._turn() as connection:
            if not write.done:
                writes, self._waiting = self._waiting, []
                await _commit_jotted(connection, writes)
            return _outcome(write)  # type: ignore[no-any-return]

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[_Connection]:
        async with self._in_turn:
            if (connection := self._connection) is None:
                self._waiting.clear()
                raise StorageError("The bot is restarting, so nothing was changed. Try again in a minute.")
            if connection.unheard:
                connection.unheard = False
                await connection.call(lambda sql: None)
            try:
                yield connection
            except sqlite3.OperationalError as error:
                if is_busy(error):
                    raise StorageError("The bot's database is busy, so nothing was changed. Try again.") from error
                if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # bad SQL: our own bug
                    raise
                raise StorageError(
                    "The bot cannot write to its disk, which may be full, so nothing was changed. "
                    "Tell whoever hosts it."
                ) from error


async def _commit_jotted(connection: _Connection, writes: list[_Write]) -> None:
    if _begin_at_once(connection.sql):
        try:
            _apply(connection.sql, writes)
        except Exception as error:
            _fail(connection.sql, writes, error)
            return
    await connection.call(lambda sql: _commit(sql, writes))


def _outcome(write: _Write) -> Any:
    if write.error:
        raise write.error
    return write.result
