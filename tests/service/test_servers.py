"""What happens to a server's fights and data while the bot is out of it."""

import pytest

from tests.service.stored import is_stored, run_sql
from tests.service.test_deadlines import seconds_left
from tests.support.game import ARIA, OGRE

DAY = 24 * 60 * 60


async def remove_bot(table, *, while_offline=False):
    """Kick the bot from the table's server."""
    if while_offline:
        await table.restart(meanwhile=table.remove_bot)
    else:
        table.remove_bot()
        await table.settle()


@pytest.mark.parametrize("while_offline", [False, True])
async def test_a_deadline_stops_on_a_removal_and_goes_on_from_where_it_was(table, while_offline):
    await table.fight(ARIA, OGRE, deadline="60s")
    await table.advance(10)
    await remove_bot(table, while_offline=while_offline)
    await table.advance(70)
    table.invite_bot()
    await table.settle()
    assert (await table.state())["waiting"] == ["Aria"]
    assert 45 <= seconds_left(table) <= 51


async def test_nothing_is_published_to_a_server_that_has_removed_the_bot(table):
    await table.fight(ARIA, OGRE)
    ((encounter_id,),) = run_sql(table, "SELECT id FROM encounters")
    await remove_bot(table)
    assert await table.bot.service.encounters.get_unposted(encounter_id) is None


async def test_the_data_goes_thirty_days_after_a_removal_whatever_restarts_come_between(table):
    await table.fight(ARIA, OGRE)
    await remove_bot(table)
    run_sql(table, "UPDATE departures SET at = at - ?", 30 * DAY - 20)
    await table.restart()
    await table.advance(5)
    assert run_sql(table, "SELECT count(*) FROM encounters") == [(1,)]
    await table.advance(20)
    assert not is_stored(table, table.guild)
    assert not is_stored(table, "Aria")


async def test_a_server_that_took_the_bot_back_while_it_was_offline_keeps_its_data(table):
    await table.fight(ARIA, OGRE)
    await remove_bot(table)
    run_sql(table, "UPDATE departures SET at = at - ?", 40 * DAY)
    await table.restart(meanwhile=table.invite_bot)
    await table.advance(5)
    assert await table.state() is not None
    assert run_sql(table, "SELECT * FROM departures") == []


async def test_an_outage_is_no_removal_even_if_the_bot_starts_during_it(table):
    await table.fight(ARIA, OGRE)
    table.set_outage()
    await table.settle()
    await table.restart()
    assert run_sql(table, "SELECT * FROM departures") == []
