"""The limits on each member's rate and on what is stored. The large ones are lowered, to be reached quickly."""

import asyncio

from bot.chat.backlog import Backlog
from bot.service import encounters
from bot.store import encounters as store
from bot.store import members
from tests.support.game import ARIA, OGRE, Game


async def count_rows(table, source):
    """Return how many rows a table of the database has. `source` is its name, with any WHERE clause."""
    return await table.bot.service.db.read(lambda sql: sql.execute(f"SELECT count(*) FROM {source}").fetchone()[0])


async def test_a_member_gets_a_burst_of_30_and_then_two_a_second(tmp_path):
    async with Game(tmp_path, rate_limits=True) as table:
        burst = await table.together(*[("ana", "/roll 1d6")] * 32)
        assert [outcome.ok for outcome in burst] == [True] * 30 + [False] * 2
        assert "Wait 1 s" in burst[-1].private
        await table.do("bo", "/roll 1d6")
        await table.advance(1)
        assert [outcome.ok for outcome in await table.together(*[("ana", "/roll 1d6")] * 3)] == [True, True, False]


async def test_a_server_holds_a_limited_number_of_fights_and_forgets_the_oldest_that_ended(table, monkeypatch):
    monkeypatch.setattr(store, "MAX_LIVE_FIGHTS", 2)
    monkeypatch.setattr(store, "MAX_ENDED_FIGHTS", 3)
    elsewhere = table.add_guild("Other")
    second = table.add_channel("second")
    third = table.add_channel("third")
    for channel in (None, second, elsewhere):
        await table.do("dn", "/encounter start", channel)
    assert "at most 2 fights" in await table.refused("dn", "/encounter start", third)
    for _ in range(6):
        await table.do("dn", "/encounter end")
        await table.do("dn", "/encounter start")
    await table.advance(2 * table.settings.tick)  # The periodic work deletes those that were pushed out.
    assert await count_rows(table, "encounters WHERE ended_at IS NULL") == 3
    assert await count_rows(table, "encounters WHERE ended_at IS NOT NULL") == 3
    assert await count_rows(table, "steps WHERE encounter NOT IN (SELECT id FROM encounters)") == 0


async def test_a_fight_at_its_last_step_can_still_be_exported_and_ended(table, monkeypatch):
    monkeypatch.setattr(encounters, "MAX_STEPS", 2)
    await table.fight(ARIA, OGRE)
    await table.do("ana", "/parley say:one")
    assert "at most 2 steps" in await table.refused("ana", "/parley say:two")
    await table.do("dn", "/encounter export")
    await table.do("dn", "/encounter end")


async def test_a_fight_keeps_a_limited_number_of_steps_to_undo_even_after_its_end(table, monkeypatch):
    monkeypatch.setattr(store, "UNDO_DEPTH", 5)
    await table.fight(ARIA, OGRE, pace="live")
    assert all(outcome.ok for outcome in await table.together(*[("ana", "/parley say:on")] * 10))
    assert await count_rows(table, "steps") == 12
    assert await count_rows(table, "snapshots") == 6
    await table.do("dn", "/encounter end")
    assert await count_rows(table, "steps") == 13
    assert await count_rows(table, "snapshots") == 6
    for _ in range(5):
        await table.do("dn", "/undo")
    assert "nothing more to undo" in await table.refused("dn", "/undo")


async def test_a_members_oldest_secret_rolls_are_deleted_at_the_limit(table, monkeypatch):
    monkeypatch.setattr(members, "MAX_SECRET_ROLLS", 2)
    for member, label in (("bo", "kept"), ("ana", "dropped"), ("ana", "kept"), ("ana", "kept")):
        await table.do(member, f'/roll dice:"1d6 # {label}" secret:me')
    assert await count_rows(table, "secret_rolls") == 3
    assert await count_rows(table, "secret_rolls WHERE text LIKE '%kept%'") == 3


async def test_a_file_over_discords_limit_for_the_channel_is_refused(table):
    await table.fight(ARIA, OGRE)
    record, payload = table._prepare("dn", "/encounter export").register(table)
    (outcome,) = await table._send([(record, payload | {"attachment_size_limit": 100})])
    assert not outcome.ok
    assert "that Discord takes here" in outcome.private


async def test_the_backlog_holds_each_fight_once_however_often_it_changes():
    passes = []
    busy = set()
    may_finish = asyncio.Event()

    async def work(encounter):
        assert encounter not in busy
        busy.add(encounter)
        await may_finish.wait()
        busy.remove(encounter)
        passes.append(encounter)

    backlog = Backlog(work, pause=3600)
    for _ in range(50):
        for encounter in range(100):
            backlog.add(encounter)
        await asyncio.sleep(0)
    assert len(backlog) == 100
    begun = list(busy)
    may_finish.set()
    await backlog.finish(60)
    # Those that changed while they were being published go once more.
    assert sorted(passes) == sorted([*range(100), *begun])
    assert len(backlog) == 0
