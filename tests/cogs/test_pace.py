"""Tests playing by chat over days: plans, deadlines, being away, recaps, forecasts and saved fights."""

import pytest

from tests.cogs.fighters import BRAN, FAR_OGRE
from tests.support.game import ARIA, OGRE, Game

HOUR = 3600


@pytest.fixture
async def slow_table(tmp_path):
    """Yield a `Game` whose clock ticks only every ten minutes, so that days pass quickly."""
    async with Game(tmp_path, tick=600) as game:
        yield game


async def test_one_visit_plays_a_whole_moment(table):
    await table.fight(ARIA, FAR_OGRE)
    planned = await table.do("ana", '/plan move:Ogre strike:Ogre say:"For the ford!"')
    assert "strike Ogre" in planned.private
    assert "strike Ogre" not in planned.public
    assert "For the ford!" in (await table.do("dn", "/done")).public
    assert (await table.of("Aria"))["at"] == "C8"
    assert "**Aria** hits 👹 **Ogre**" in (await table.do("dn", "/done")).public


async def test_skipping_ahead_still_runs_plans_on_the_way(table):
    await table.fight(ARIA, BRAN, FAR_OGRE)
    await table.do("ana", "/plan move:C5 strike:Ogre")
    assert "-# short bow ·" in (await table.do("dn", "/encounter next to:melee")).public
    assert [(await table.of(name))["at"] for name in ("Aria", "Bran")] == ["C5", "A1"]


async def test_a_plan_by_taps_can_be_seen_and_cleared(table):
    await table.fight(ARIA | {"potions": ["healing potion"]}, BRAN, FAR_OGRE)
    for label in (
        "Plan",
        "Repeat every Moment: off",
        "Otherwise drink a potion",
        "Close with the nearest foe and strike",
    ):
        await table.do("ana", f"click {label}")
    assert "Standing plan: close with the nearest foe" in (await table.do("ana", "/plan")).private
    assert "plan" not in (await table.do("bo", "/status")).private.lower()
    await table.do("ana", "click Clear my plan")
    assert "Standing" not in (await table.do("ana", "/plan")).private


async def test_an_illegal_part_is_handed_back_and_never_bent(table):
    await table.fight(ARIA, FAR_OGRE | {"name": "Goblin", "count": 2})
    await table.do("ana", "/plan move:Goblin strike:Goblin")
    await table.do("dn", "/dn remove target:Goblin")
    assert (await table.do("dn", "/done")).pings == ("ana",)
    assert (await table.of("Aria"))["at"] == "C2"
    assert "Handed back to you: Goblin is no longer in sight" in (await table.do("ana", "click Act")).private


async def test_after_an_undo_plans_wait_until_someone_acts(table):
    await table.fight(ARIA, FAR_OGRE)
    await table.do("ana", "/plan move:Ogre strike:Ogre")
    await table.do("dn", "/done")
    await table.do("dn", "/undo")
    assert ((await table.of("Aria"))["at"], (await table.state())["phase"]) == ("C2", "parley")


async def test_a_reminder_comes_once_and_then_the_fighter_passes(slow_table):
    await slow_table.fight(ARIA, FAR_OGRE, deadline="12h")
    assert f"<t:{int(slow_table.now.timestamp()) + 12 * HOUR}:R>" in slow_table.board().text
    assert (await slow_table.advance(8 * HOUR)).pings == ()
    assert (await slow_table.advance(2 * HOUR)).pings == ("ana",)
    assert (await slow_table.advance(1.5 * HOUR)).pings == ()
    late = await slow_table.advance(HOUR)
    assert "Time is up for **Aria**" in late.public
    assert late.pings == ("dn",)


async def test_a_pause_stops_the_clock(slow_table):
    await slow_table.fight(ARIA, FAR_OGRE, deadline="2h")
    await slow_table.do("dn", "/encounter pause")
    assert "paused" in await slow_table.refused("ana", "/done")
    assert not (await slow_table.advance(10 * HOUR)).messages
    await slow_table.do("dn", "/encounter resume")
    await slow_table.advance(HOUR)
    assert (await slow_table.state())["waiting"] == ["Aria"]


async def test_downtime_forfeits_nothing_and_floods_nobody(slow_table):
    await slow_table.fight(ARIA, FAR_OGRE, deadline="12h")
    await slow_table.advance(2 * HOUR)
    message_count = len(slow_table.messages())
    assert (await slow_table.restart(downtime=72 * HOUR)).pings == ()
    await slow_table.advance(6 * HOUR)
    assert (len(slow_table.messages()), (await slow_table.state())["waiting"]) == (message_count, ["Aria"])
    assert "Time is up" in (await slow_table.advance(5 * HOUR)).public


async def test_a_live_timer_passes_one_phase_with_no_ping(table):
    await table.fight(ARIA, FAR_OGRE, pace="live", deadline="30s", to="missile")
    late = await table.advance(34)
    assert (late.pings, (await table.state())["phase"], (await table.state())["waiting"]) == ((), "movement", ["Aria"])


async def test_a_fight_that_nobody_plays_pauses_itself_until_someone_does(slow_table):
    await slow_table.fight(ARIA, OGRE | {"damage": "1"}, deadline="1h")
    await slow_table.do("dn", "/dn auto")
    assert "pauses itself" in (await slow_table.advance(12 * HOUR)).public
    assert (await slow_table.state())["round"] == 4
    await slow_table.do("ana", "/done")
    assert "Paused" not in slow_table.board().text


async def test_nobody_waits_for_a_player_who_is_away(table):
    await table.fight(ARIA, BRAN, FAR_OGRE)
    await table.do("bo", "/away")
    assert (await table.do("ana", "/done")).pings == ("dn",)
    assert (await table.do("dn", "/done")).pings == ("ana",)
    await table.do("bo", "/away back:true")
    assert set((await table.do("ana", "/done")).pings) == {"ana", "bo"}


async def test_dms_are_opt_in_and_closed_ones_harm_nothing(table):
    await table.do("bo", "/notify dm:true")
    await table.fight(ARIA, BRAN, FAR_OGRE)
    assert (len(table.dms("ana")), len(table.dms("bo"))) == (0, 1)
    table.close_dms("bo")
    assert "bo" in (await table.do("dn", "/encounter next to:missile")).pings


async def test_recap_tells_what_happened_since_i_last_acted(table):
    await table.fight(ARIA, FAR_OGRE)
    await table.do("ana", "/parley say:Before")
    await table.do("dn", "/parley say:Since")
    await table.do("dn", "/parley say:Undone")
    await table.do("dn", "/undo")
    recap = (await table.do("ana", "/recap")).private
    assert ("Before" in recap, "Since" in recap, "Undone" in recap) == (False, True, False)


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_a_week_long_fight_survives_an_absent_player_restarts_and_archiving(slow_table, rules):
    thread = slow_table.add_thread("campaign")
    if rules == "moment":
        aria = ARIA
        ogre = OGRE | {"damage": "1d6", "life": 500}
    else:
        aria = {"name": "Aria", "player": "ana", "at": "C2", "hp": 200, "weapons": ["sword"]}
        ogre = {"name": "Ogre", "at": "C3", "hp": 500}
    bran = aria | {"name": "Bran", "player": "bo", "at": "A1"}
    await slow_table.fight(aria, bran, ogre, rules=rules, channel=thread, deadline="20h")
    await slow_table.do("dn", "/dn auto", thread)
    began = slow_table.now
    for day in range(1, 8):
        assert (await slow_table.state(thread))["round"] == day
        await slow_table.do("ana", "/plan move:Ogre strike:Ogre", thread)
        slow_table.archive(thread)
        await slow_table.advance(4 * HOUR)
        await slow_table.restart(downtime=2 * HOUR)
        await slow_table.advance(18 * HOUR + 1200)
        assert f" {day + 1} · " in slow_table.board(thread).text
    assert (slow_table.now - began).days == 7
    transcript = "\n".join(message.text for message in slow_table.messages(None, thread))
    assert (transcript.count("Time is up for **Bran**"), transcript.count("Time is up for **Aria**")) == (7, 0)
    await slow_table.do("dn", "/dn damage target:Ogre amount:999", thread)
    assert "**The Party wins**" in (await slow_table.do("dn", "/encounter end", thread)).public


async def test_a_forecast_is_private_and_agrees_with_a_fight_that_can_be_worked_out(table):
    # Each hit kills, each needs 10, and the Party strikes first: it wins 0.5 / (1 − 0.25) of the time.
    duel = {"strike": 10, "damage": "9", "life": 1}
    await table.fight(duel | {"name": "Ash", "side": "party", "at": "C2"}, duel | {"name": "Imp", "at": "C3"})
    await table.refused("ana", "/encounter forecast")
    before = await table.state()
    forecast = await table.do("dn", "/encounter forecast")
    assert (forecast.public, await table.state()) == ("", before)
    assert "From 300 fights" in forecast.private
    win_percent = int(forecast.private.split("wins **")[1].split("%")[0])
    # The margin is five standard errors, since the worker has dice of its own.
    assert abs(win_percent - 66.7) < 14


async def test_an_exported_fight_resumes_where_it_stood(table):
    await table.fight(ARIA, OGRE, to="melee")
    await table.do("dn", '/strike as:Aria target:Ogre rolled:"9 3 4"')
    files = (await table.do("dn", "/encounter export")).files
    assert "long sword · roll 14 or less (Melee Strike 14): rolled 9" in files["log.txt"].decode()
    other = table.add_channel("other")
    await table.do("bo", "/encounter start file:fight.json", other, files)
    assert await table.state(other) == await table.state()
    await table.do("bo", "/strike target:Aria", other)
    await table.do("ana", "/done", other)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"at":129', b'"at":9999'),
        (b'"phase":"melee"', b'"phase":"tea"'),
        (b'"format":1', b'"format":99'),
        (b'"cost_move":1', b'"cost_move":0'),
        (b'"life":30', b'"life":"x"'),
    ],
)
async def test_a_saved_fight_that_was_tampered_with_is_refused(table, old, new):
    await table.fight(ARIA, OGRE, to="melee")
    saved = (await table.do("dn", "/encounter export")).files["fight.json"]
    assert old in saved
    files = {"f.json": saved.replace(old, new)}
    await table.refused("dn", "/encounter start file:f.json", table.add_channel("other"), files)
