"""What happens to a server's fights and data while the bot is out of it."""

from tests.service.stored import is_stored, run_sql
from tests.service.test_deadlines import seconds_left
from tests.support.game import ARIA, OGRE

DAY = 24 * 60 * 60


async def test_deadlines_and_posts_stop_on_a_removal_and_go_on_from_where_they_were(table):
    await table.fight(ARIA, OGRE, deadline="2m")
    servers = table.bot.service.servers
    await table.advance(20)
    await servers.record_removal(table.guild)
    run_sql(table, "UPDATE boards SET seq = -1")
    table.bot.publisher.schedule(run_sql(table, "SELECT id FROM encounters")[0][0])
    assert not (await table.advance(300)).messages
    assert run_sql(table, "SELECT seq FROM boards") == [(-1,)]
    await table.restart()
    await table.advance(4)
    assert (await table.state())["waiting"] == ["Aria"]
    assert 90 <= seconds_left(table) <= 100


async def test_the_data_goes_thirty_days_after_a_removal(table):
    await table.fight(ARIA, OGRE)
    servers = table.bot.service.servers
    await servers.reconcile(set())
    run_sql(table, "UPDATE departures SET at = at - ?", 30 * DAY - 30)
    await servers.reconcile(set())
    await table.advance(10)
    assert await table.state() is not None
    await table.advance(30)
    assert not is_stored(table, table.guild)
    assert not is_stored(table, "Aria")


async def test_a_server_that_took_the_bot_back_while_it_was_offline_keeps_its_data(table):
    await table.fight(ARIA, OGRE)
    await table.bot.service.servers.record_removal(table.guild)
    run_sql(table, "UPDATE departures SET at = at - ?", 40 * DAY)
    await table.restart()
    await table.advance(30)
    assert await table.state() is not None
    assert run_sql(table, "SELECT * FROM departures") == []
