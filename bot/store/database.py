"""The open database: one SQLite connection, which tasks take turns to use.

Every read or write is a plain function that takes the connection. Such a function cannot await, so no other task can
run in the middle of its transaction. Where the function runs depends on its size:

- Work on a few rows (`read_inline`, `write_batched`) runs on the event loop, and only the commit, which waits for the
  disk, goes to aiosqlite. SQLite lets go of the GIL at each statement, and a thread that has to win it back from a busy
  loop every time takes many times as long as the statements do.
- Longer work (`read`, `write`) goes to a worker thread, because aiosqlite takes single statements and not functions.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

import aiosqlite

from bot.rules.refusal import Refusal
from bot.store.opening import is_busy, is_transient, lock_database, open_migrated

P = ParamSpec("P")
R = TypeVar("R")
Sql = sqlite3.Connection
# How long a write waits for another program's lock. A refusal must still reach the member within Discord's three
# seconds.
_BUSY_SECONDS = 1.5


class StorageError(Refusal):
    """Nothing was stored, through no fault of the user's."""


@dataclass
class _Write(Generic[R]):
    """A function that writes, and what came of it."""

    work: Callable[[Sql], R]
    done: bool = False  # whether it has been committed or has failed
    result: R | None = None
    error: Exception | None = None

    def outcome(self) -> R:
        """Return what the function returned, or raise the error that kept it from being stored."""
        if self.error:
            raise self.error
        return cast(R, self.result)


def _begin_waiting(sql: Sql) -> None:
    """Begin a transaction, waiting a little if another program holds the write lock."""
    sql.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000:.0f}")
    try:
        sql.execute("BEGIN IMMEDIATE")
    finally:
        sql.execute("PRAGMA busy_timeout = 0")


def _try_begin(sql: Sql) -> bool:
    """Begin a transaction if that needs no waiting, and return whether it began."""
    try:
        sql.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError:
        return False
    return True


def _apply(sql: Sql, writes: Sequence[_Write[Any]]) -> None:
    """Run the writes in the open transaction, undoing any one that fails and keeping the others.

    If this raises, none of them can be kept, and the caller must roll back.
    """
    if len(writes) == 1:  # A lone write needs no savepoint.
        writes[0].result = writes[0].work(sql)
        return
    for write in writes:
        sql.execute("SAVEPOINT one_write")
        try:
            write.result = write.work(sql)
        except Exception as error:
            if not sql.in_transaction:  # SQLite has given up the others as well.
                raise
            write.error = error
            sql.execute("ROLLBACK TO one_write")
        sql.execute("RELEASE one_write")


@contextmanager
def _recording_outcome(sql: Sql, writes: Sequence[_Write[Any]]) -> Iterator[None]:
    """Mark the writes as done when the block ends. If it fails, roll back and give each of them its error."""
    try:
        yield
    except Exception as error:
        for write in writes:
            write.error = error
        sql.rollback()
    finally:
        for write in writes:
            write.done = True


def _run_transaction(sql: Sql, writes: Sequence[_Write[Any]]) -> None:
    """Store the writes in one transaction. This blocks, so it is for the worker thread."""
    with _recording_outcome(sql, writes):
        _begin_waiting(sql)
        _apply(sql, writes)
        sql.commit()


class _Connection:
    """A SQLite connection with the threads that work on it. Only one task may use it at a time.

    A thread cannot be interrupted, so its work goes on when the task that asked for it is cancelled. The next task must
    call `wait_until_idle` before it touches the connection.
    """

    def __init__(self, sql: Sql) -> None:
        self.sql = sql
        self._async_sql = aiosqlite.Connection(lambda: sql, iter_chunk_size=64)
        # Not the event loop's default pool, where it could queue behind maps and odds.
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="database")
        self._unfinished: asyncio.Future[Any] | None = None

    async def start(self) -> None:
        await self._async_sql

    async def close(self) -> None:
        await self.wait_until_idle()
        self._worker.shutdown()
        await self._async_sql.close()

    async def wait_until_idle(self) -> None:
        """Wait for any work that a cancelled task left running."""
        if self._unfinished is not None:
            # Any error is dropped, because the task that it was meant for has gone.
            await asyncio.gather(asyncio.shield(self._unfinished), return_exceptions=True)
            self._unfinished = None

    async def call_in_thread(self, work: Callable[[Sql], R]) -> R:
        return await self._shield(asyncio.get_running_loop().run_in_executor(self._worker, work, self.sql))

    async def commit_batch(self, writes: Sequence[_Write[Any]]) -> None:
        """Store small writes in one transaction, and record on each what came of it."""
        await self._shield(self._commit_batch(writes))

    async def _commit_batch(self, writes: Sequence[_Write[Any]]) -> None:
        if _try_begin(self.sql):
            with _recording_outcome(self.sql, writes):
                _apply(self.sql, writes)
                await self._async_sql.commit()
        else:  # Another program holds the lock, and the event loop must not wait for it.
            await asyncio.get_running_loop().run_in_executor(self._worker, _run_transaction, self.sql, writes)

    async def _shield(self, work: Awaitable[R]) -> R:
        """Await `work`, which runs to its end even if this task is cancelled."""
        future = asyncio.ensure_future(work)
        try:
            return await asyncio.shield(future)
        except asyncio.CancelledError:
            self._unfinished = future
            raise


class Database:
    """The bot's database. A method raises `StorageError` if it is closed, busy or cannot be written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._process_lock: Sql | None = None  # keeps a second bot off the file
        self._connection: _Connection | None = None
        self._task_lock = asyncio.Lock()  # held by the task that is using the connection
        self._waiting_writes: list[_Write[Any]] = []

    @property
    def is_open(self) -> bool:
        return self._connection is not None

    async def open(self) -> None:
        """Lock the file, create or migrate it, and connect. This does nothing if it is open already."""
        if self._connection is not None:
            return
        self._process_lock = lock_database(self.path)
        try:
            # Not on aiosqlite's thread, which after a failure would outlive the event loop and complain of it.
            sql = open_migrated(self.path)
        except BaseException as error:
            await self.close()
            if isinstance(error, sqlite3.Error):
                error_type = StorageError if is_transient(error) else Refusal
                raise error_type(f"Cannot open {self.path}: {error}. Run hexmarshal doctor.") from None
            raise
        connection = _Connection(sql)
        await connection.start()
        self._connection = connection

    async def close(self) -> None:
        """Let the work that is already queued finish, then disconnect and unlock the file."""
        async with self._task_lock:
            connection = self._connection
            self._connection = None
            if connection is not None:
                await connection.close()
            if self._process_lock is not None:
                self._process_lock.close()
                self._process_lock = None

    async def read(self, work: Callable[Concatenate[Sql, P], R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Call `work(sql, *args, **kwargs)` on the worker thread, and return its result. It must not write."""
        async with self._acquire() as connection:
            return await connection.call_in_thread(lambda sql: work(sql, *args, **kwargs))

    async def read_inline(self, work: Callable[Concatenate[Sql, P], R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Call `work(sql, *args, **kwargs)` on the event loop, and return its result. It must read only a few rows."""
        async with self._acquire() as connection:
            return work(connection.sql, *args, **kwargs)

    async def write(self, work: Callable[Concatenate[Sql, P], R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Call `work(sql, *args, **kwargs)` as one transaction on the worker thread, and return once it is on disk."""
        write = _Write(lambda sql: work(sql, *args, **kwargs))
        async with self._acquire() as connection:
            await connection.call_in_thread(lambda sql: _run_transaction(sql, [write]))
            return write.outcome()

    async def run_outside_transaction(self, work: Callable[[Sql], R]) -> R:
        """Call `work(sql)` on the worker thread, for upkeep that SQLite refuses in a transaction, such as `VACUUM`."""
        async with self._acquire() as connection:
            return await connection.call_in_thread(work)

    async def write_batched(self, work: Callable[[Sql], R], linger: float = 0) -> R:
        """Run a write of a few rows, all or nothing, and return its result once it is on disk.

        Writes that are waiting at the same time share one commit. `linger` is how many seconds to wait for another
        write whose commit this one can share.
        """
        write = _Write(work)
        self._waiting_writes.append(write)
        if linger:
            await asyncio.sleep(linger)
        async with self._acquire() as connection:
            if not write.done:
                batch = self._waiting_writes
                self._waiting_writes = []
                await connection.commit_batch(batch)
            return write.outcome()

    @asynccontextmanager
    async def _acquire(self) -> AsyncIterator[_Connection]:
        """Give this task sole use of the connection, and turn failures of the disk or its lock into `StorageError`."""
        async with self._task_lock:
            connection = self._connection
            if connection is None:
                self._waiting_writes.clear()
                raise StorageError("The bot is restarting, so nothing was changed. Try again in a minute.")
            await connection.wait_until_idle()
            try:
                yield connection
            except sqlite3.OperationalError as error:
                if is_busy(error):
                    raise StorageError("The bot's database is busy, so nothing was changed. Try again.") from error
                if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # Bad SQL is our own bug.
                    raise
                raise StorageError(
                    "The bot cannot write to its disk, which may be full, so nothing was changed. "
                    "Tell whoever hosts it."
                ) from error
