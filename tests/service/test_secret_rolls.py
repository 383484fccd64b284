"""How long a secret roll is kept."""

HOUR = 3600
DAY = 24 * HOUR


async def skip(table, seconds):
    """Let a long time pass at a stroke, and then give the bot a minute for its housekeeping."""
    await table.restart(downtime=seconds)
    await table.advance(60)


async def test_a_secret_roll_is_kept_for_thirty_days_and_no_longer(table):
    await table.do("ana", "/roll dice:777d1 secret:me")
    await skip(table, 30 * DAY - HOUR)
    assert "777" in (await table.do("ana", "click Read")).private
    await skip(table, HOUR)
    assert "30 days" in await table.refused("ana", "click Read")
    assert "30 days" in await table.refused("ana", "click Reveal")
