"""What goes with the DN's seat: secret rolls, and undoing a handover."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.store.opening import read_migrations
from tests.support.game import ARIA, OGRE

DAY = 24 * 3600


async def run_sql(table, statement):
    """Change the database behind the bot's back, and restart the bot so that it notices."""
    with closing(sqlite3.connect(table.settings.db)) as database, database:
        database.execute(statement)
    await table.restart()


async def store_rolls_as_the_first_release_did(table):
    """Forget each roll's fight, and find it again with the statement that the migration uses."""
    migration = next(script for script in read_migrations() if "UPDATE secret_rolls" in script)
    await run_sql(table, "UPDATE secret_rolls SET encounter = 0")
    await run_sql(table, migration[migration.index("UPDATE secret_rolls") :])


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("mode", ["dn", "blind"])
async def test_a_roll_stays_with_its_dn_and_whoever_was_handed_that_seat(table, mode, is_old):
    await table.do("bo", "/encounter start")
    await table.do("ana", f"/roll dice:777d1 secret:{mode}")
    await table.do("bo", "/dn transfer member:cy")
    await table.do("cy", "/encounter end")
    await table.do("eve", "/encounter start")
    if is_old:
        await store_rolls_as_the_first_release_did(table)
    for button in ("Read", "Reveal"):
        assert "made for" in await table.refused("eve", f"click {button}")
    await table.do("eve", "/encounter end")
    await table.refused("eve", "click Read")
    await table.refused("admin", "click Read")
    for member in ("bo", "cy"):
        assert "777" in (await table.do(member, "click Read")).private


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("roller", ["bo", "ana"])
async def test_between_fights_a_blind_roll_is_for_the_last_dn_alone(table, roller, is_old):
    await table.do("bo", "/encounter start")
    await table.do("bo", "/encounter end")
    rolled = await table.do(roller, "/roll dice:777d1 secret:blind")
    assert ("777" in rolled.private) is (roller == "bo")
    if is_old:
        await run_sql(table, "UPDATE secret_rolls SET dn = 0")
        await store_rolls_as_the_first_release_did(table)
    await table.refused("ana", "click Read")
    await table.do("ana", "/encounter start")
    await table.refused("ana", "click Read")
    assert "777" in (await table.do("bo", "click Read")).private


async def test_a_member_with_the_dn_role_reads_their_blind_roll_before_any_fight(table):
    table.add_role("Masters", ["bo"])
    await table.do("admin", "/campaign settings dn_role:Masters")
    await table.do("bo", "/roll dice:777d1 secret:blind")
    assert "777" in (await table.do("bo", "click Read")).private


async def test_being_handed_the_seat_does_not_open_ones_own_blind_roll(table):
    await table.do("bo", "/encounter start")
    await table.do("ana", "/roll dice:777d1 secret:blind")
    await table.do("bo", "/dn transfer member:ana")
    await table.refused("ana", "click Read")


async def test_an_expired_roll_is_refused_before_it_is_swept_away(table):
    await table.do("ana", "/roll dice:777d1 secret:me")
    await table.bot.service.db.write(
        lambda sql: sql.execute("UPDATE secret_rolls SET at = at - ?", (31 * DAY,)).rowcount
    )
    assert "30 days" in await table.refused("ana", "click Read")


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("undo", ["/undo", "click Undo"])
async def test_only_the_new_dn_undoes_a_handover(table, undo, is_old):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn transfer member:cy")
    if is_old:
        old, new = table.member("dn").id, table.member("cy").id
        event = {"kind": "transferred", "facts": {"old": old, "new": new, "by": old}}
        await run_sql(
            table, f"UPDATE steps SET takes_back = 1, events = '{json.dumps([event])}' WHERE command LIKE 'Transfer%'"
        )
    assert "only the new DN" in await table.refused("dn", undo)
    await table.do("cy", undo)
    await table.do("dn", "/dn panel")
