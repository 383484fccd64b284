"""`Database` by itself: shared commits, and tasks that are cancelled while a thread is working for them."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from functools import partial

import pytest

from bot.rules.refusal import Refusal
from bot.store import timers
from bot.store.database import Database, StorageError


@pytest.fixture
async def db(tmp_path):
    """A new database, which is open."""
    database = Database(tmp_path / "test.db")
    await database.open()
    yield database
    await database.close()


class Gate:
    """Holds a thread at `block` until the test calls `open`."""

    def __init__(self):
        self._reached = threading.Event()
        self._opened = threading.Event()

    def block(self):
        self._reached.set()
        self._opened.wait(30)

    async def reached(self):
        assert await asyncio.to_thread(self._reached.wait, 30)

    def open(self):
        self._opened.set()


def write_key(key):
    """Return a small write, which stores `key`."""
    return lambda sql: timers.set_meta(sql, key, "x")


def committed_keys(db):
    """Return the keys that another connection can see."""
    with closing(sqlite3.connect(db.path)) as sql:
        return {key for (key,) in sql.execute("SELECT key FROM meta")}


async def on_commit(db, callback):
    """Have `callback` called, on the thread that commits, as each commit begins."""

    def trace(statement):
        if statement == "COMMIT":
            callback()

    await db.read_inline(lambda sql: sql.set_trace_callback(trace))


async def let_other_tasks_run():
    for _ in range(20):
        await asyncio.sleep(0)


async def test_writes_that_wait_together_share_a_commit_off_the_event_loop(db):
    threads = []
    await on_commit(db, lambda: threads.append(threading.current_thread()))
    keys = {f"key {number}" for number in range(40)}
    await asyncio.gather(*(db.write_batched(write_key(key)) for key in keys))
    assert committed_keys(db) == keys
    assert 1 <= len(threads) <= 2  # The first write may go ahead alone.
    assert threading.current_thread() not in threads


async def test_writes_that_share_a_commit_fail_alone_unless_the_disk_fails(db):
    def write(sql, key, fault):
        timers.set_meta(sql, key, "x" * 10**6 if fault == "overflow" else "x")
        if fault == "refuse":
            raise Refusal("No.")

    await db.read(lambda sql: sql.execute("PRAGMA max_page_count = 1").fetchall())
    for fault, error_type in (("refuse", Refusal), ("overflow", StorageError)):
        keys = [f"{fault}{number}" for number in range(40)]
        writes = [partial(write, key=key, fault=fault if key == keys[20] else None) for key in keys]
        results = await asyncio.gather(*map(db.write_batched, writes), return_exceptions=True)
        assert isinstance(results[20], error_type)
        assert [bool(await db.read(timers.get_meta, key)) for key in keys] == [result is None for result in results]
        if fault == "refuse":
            assert results.count(None) == 39


@pytest.mark.parametrize("commit_fails", [False, True])
async def test_a_write_learns_its_outcome_when_the_task_that_commits_it_is_cancelled(db, commit_fails):
    def write(sql):
        timers.set_meta(sql, "other", "x")
        if commit_fails:  # A seat in a fight that does not exist, which SQLite is told to notice only at the commit.
            sql.execute("PRAGMA defer_foreign_keys = ON")
            sql.execute("INSERT INTO seats VALUES (1, 1)")
        return "stored"

    gate = Gate()
    await on_commit(db, gate.block)
    # The first write lingers for long enough that the second task takes it along.
    other = asyncio.create_task(db.write_batched(write, 0.001))
    committer = asyncio.create_task(db.write_batched(write_key("committer")))
    await gate.reached()
    committer.cancel()
    await asyncio.sleep(0.002)
    await let_other_tasks_run()
    answered_early = other.done()
    gate.open()
    assert not answered_early
    if commit_fails:
        with pytest.raises(sqlite3.IntegrityError):
            await other
        assert committed_keys(db) == set()
    else:
        assert await other == "stored"
        assert committed_keys(db) == {"other", "committer"}


@pytest.mark.parametrize("next_use", ["read", "close"])
async def test_nothing_gets_into_the_middle_of_a_cancelled_tasks_transaction(db, next_use):
    gate = Gate()

    def write_both(sql):
        timers.set_meta(sql, "first", "x")
        gate.block()
        timers.set_meta(sql, "second", "x")

    writer = asyncio.create_task(db.write(write_both))
    await gate.reached()
    writer.cancel()
    follower = asyncio.create_task(db.read_inline(timers.get_meta, "first") if next_use == "read" else db.close())
    await let_other_tasks_run()
    went_early = follower.done()
    gate.open()
    await follower
    assert not went_early
    assert committed_keys(db) == {"first", "second"}
