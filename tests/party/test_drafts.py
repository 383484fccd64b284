"""Drafts: the fights that a DN prepares in private, forecasts against the party, and starts when the time comes."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bot.chat import component_ids as ids
from bot.chat.ids import drafts as draft_ids
from bot.store import drafts as store
from tests.support.game import ARIA, LURKER, OGRE, Game

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
OPEN = "/encounter prepare name:Crypt"
ADD_HAG = '/library add kind:monster name:"Bog Hag" details:"life=777, strike=11, damage=1d6"'


async def prepare(table, *fighters, rules="moment", **keys):
    """Have `dn` make the draft Crypt from a scenario of these fighters, and return the outcome."""
    scenario = {"name": "In the file", "rules": rules, "map": {"size": "12x10"}, "fighter": fighters, **keys}
    return await table.do("dn", f"{OPEN} file:a.json", files={"a.json": json.dumps(scenario).encode()})


async def use(table, label, **answers):
    """Open one of the tools on the DN's newest panel, send its form, and return the outcome."""
    return await table.submit("dn", (await table.do("dn", f"click {label}")).modal, answers)


def public_messages(table):
    """Return the text of every message that the whole channel sees."""
    return [message.text for message in table.messages() if message.only_for is None]


def query(table, statement):
    """Run a statement on the table's database, and return its rows."""
    with closing(sqlite3.connect(table.settings.db)) as sql, sql:
        return sql.execute(statement).fetchall()


@both_systems
async def test_a_draft_is_built_by_tapping_while_a_fight_runs_and_the_channel_hears_nothing(table, rules):
    await table.fight({"monster": "goblin"}, {"monster": "goblin", "side": "party"}, rules=rules)
    before = await table.state(), public_messages(table)
    panel = await table.do("dn", OPEN)
    assert "Draft: Crypt" in panel.private
    labels = set(panel.messages[0].labels)
    assert {"Start here", "Forecast", "Export", "Delete"} <= labels
    assert not {"Begin", "End the fight", "Forecast the fight", "Who is kept out"} & labels
    await table.do("dn", "click Add Orc")
    assert "Orc ×2" in (await table.do("dn", "click Add Orc")).private
    assert "Draft: Crypt" in (await use(table, "Lay terrain", kind="wall", hexes="A1")).private
    await table.do("dn", "click Take back the last step")
    assert "Orc ×2" not in (await table.do("dn", "click Take back the last step")).private
    await table.restart()
    assert "Foes: Orc" in (await table.do("dn", '/encounter prepare name:" CRYPT "')).private
    assert (await table.state(), public_messages(table)) == before


async def test_typed_commands_mean_the_channels_fight(table):
    await table.fight(ARIA, OGRE)
    await prepare(table, OGRE)
    await table.do("dn", "/dn damage target:Ogre amount:5")
    assert (await table.of("Ogre"))["life"] == 25
    await table.do("dn", "/encounter end")
    await table.do("dn", "/encounter start scenario:crypt")
    assert (await table.of("Ogre"))["life"] == 30


@both_systems
async def test_starting_seats_the_party_and_leaves_the_draft_to_use_again(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", OPEN)
    await table.do("dn", "click Add Orc")
    await use(table, "Name and description", name="The Deep", about="Water drips.")
    await table.do("dn", "click Start here")
    assert "Water drips." in "\n".join(public_messages(table))
    assert set((await table.state())["fighters"]) == {"Aria", "Orc"}
    full = (await table.of("Orc"))["life"]
    await table.do("dn", "/dn damage target:Orc amount:1")
    assert "has a fight already" in await table.refused("dn", '/encounter start scenario:"the deep"')
    await table.do("dn", "/encounter end")
    await table.do("dn", "/encounter start scenario:deep")
    assert (await table.of("Orc"))["life"] == full


async def test_wounds_from_two_fights_of_one_draft_add_up(table):
    await prepare(table, OGRE)
    await table.do("ana", "/character create name:Bo method:priest")
    channels = [table.channel, table.add_channel("side")]
    for channel in channels:
        await table.do("dn", "/encounter start scenario:Crypt", channel)
        await table.do("ana", "/join", channel)
    full = (await table.of("Bo"))["life"]
    for channel in channels:
        await table.do("dn", "/dn damage target:Bo amount:2", channel)
        await table.do("dn", "/encounter end", channel)
    await table.do("dn", "/encounter start")
    await table.do("ana", "/join")
    assert (await table.of("Bo"))["life"] == full - 4


async def test_fights_from_one_draft_are_not_copies_of_one_another(table):
    await prepare(table, OGRE)
    await table.restart()
    origins = set()
    for _ in range(2):
        await table.do("dn", "/encounter start scenario:Crypt")
        saved_fight = (await table.do("dn", "/encounter export")).files["fight.json"]
        origins.add(json.loads(saved_fight)["state"]["origin"])
        await table.do("dn", "/encounter end")
    assert len(origins) == 2


async def test_the_start_shows_nothing_hidden_and_nothing_of_how_the_draft_was_made(table):
    await prepare(table, OGRE, LURKER)
    await use(table, "Damage someone", who=["Ogre"], amount="7")
    await use(table, "Hide someone", who=["Ogre"])
    table.secrets = ["Lurker", "Ogre"]
    outcome = await table.do("dn", "/encounter start scenario:Crypt")
    assert "Crypt" in outcome.public
    assert (await table.of("Ogre"))["life"] == 23


async def test_switches_that_it_never_set_follow_the_table_at_the_start(table):
    await table.make_party("ana")
    await prepare(table, OGRE, options={"pace": "chat"})
    await table.do("dn", "click All switches")
    await table.submit("dn", (await table.do("dn", "click Joining: open")).modal, {"joining": "closed"})
    await table.do("dn", '/encounter options name:"pace=live, foe_health=numbers, joining=approve"')
    await table.do("dn", OPEN)
    assert "Foe health: **numbers**" in (await table.do("dn", "click All switches")).private
    for options, health in (("", "numbers"), ("party:false", "words")):
        await table.do("dn", f"/encounter start scenario:Crypt deadline:2h {options}")
        switches = (await table.do("dn", "/encounter options")).private
        for line in ("Pace: **chat**", "Joining: **closed**", f"Foe health: **{health}**", "Deadline: **2 hours**"):
            assert line in switches
        await table.do("dn", "/encounter end")


async def test_a_draft_is_never_replaced(table):
    await prepare(table, OGRE)
    for options in ("scenario:bridge", "rules:drn"):
        assert "unchanged" in await table.refused("dn", f"{OPEN} {options}")
    await table.do("dn", "/encounter prepare name:Copy scenario:Crypt")
    outcome = await use(table, "Name and description", name="crypt")
    assert "another draft called Crypt" in outcome.private
    assert "Draft: Copy" in outcome.private
    assert "Foes: Ogre" in outcome.private


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('/encounter prepare name:"-"', "at least one letter"),
        (f"/encounter prepare name:{'x' * 81}", "at most 80"),
        ("/encounter start scenario:Crypt size:9x9", "its own rules, map and places"),
        ("/encounter start scenario:Crypt apart:near", "its own rules, map and places"),
        ("/encounter start scenario:Crypt rules:drn", "its own rules, map and places"),
        ("/encounter forecast", "option scenario"),
        ("/encounter forecast scenario:Crypt", "you run no party here"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(table, line, cause):
    await prepare(table, OGRE)
    assert cause in await table.refused("dn", line)


async def test_a_draft_goes_before_a_built_in_scenario_for_its_dn_alone(table):
    assert "built-in scenario has this name" in (await table.do("dn", "/encounter prepare name:Bridge")).private
    await table.do("dn", "/encounter start scenario:bridge")
    assert (await table.state())["fighters"] == {}
    await table.do("dn", "/encounter end")
    await table.do("ana", "/encounter start scenario:bridge")
    assert (await table.state())["fighters"]


async def test_no_other_member_can_name_a_draft_or_reach_it_by_its_ids(table):
    await prepare(table, OGRE)
    assert "Crypt" in (await table.suggest("dn", "/encounter start", "scenario")).values()
    controls = [table.control("dn", label) for label in ("Start here", "Forecast", "Export", "Delete", "Add Orc")]
    controls.append(table.control("dn", "All switches"))
    ((draft_id,),) = query(table, "SELECT id FROM encounters")
    fight = {"fight": f"{draft_id:x}", "window": 0}
    forged = [ids.Map(**fight), ids.Recap(**fight), ids.Undo(**fight), draft_ids.DeleteDraft(draft_id, True)]
    taps = [(control.custom_id, control.value) for control in controls]
    taps += [(str(component_id), None) for component_id in forged]
    for member in ("ana", "admin"):
        for command, option in (("start", "scenario"), ("forecast", "scenario"), ("prepare", "name")):
            assert "Crypt" not in (await table.suggest(member, f"/encounter {command}", option)).values()
        assert "Crypt" not in await table.refused(member, "/encounter start scenario:cryp")
        for custom_id, value in taps:
            await table.do(member, "/encounter prepare name:Own")
            fresh = table.control(member, "Add Orc" if value else "Start here")
            outcome = await table.stale_click(member, replace(fresh, custom_id=custom_id, value=value))
            assert not outcome.ok
            assert "Crypt" not in outcome.private
            assert "Foes: Ogre" not in outcome.private
    assert public_messages(table) == []
    assert query(table, f"SELECT seq FROM encounters WHERE id = {draft_id} AND guild > 0") == [(0,)]


async def test_even_its_dn_cannot_play_a_draft(table):
    await prepare(table, ARIA | {"player": "dn"}, OGRE)
    ((draft_id,),) = query(table, "SELECT id FROM encounters")
    for command in ("begin", "end_now"):
        flow = ids.Flow(f"{draft_id:x}", window=0, seq=0, command=command)
        outcome = await table.stale_click("dn", replace(table.control("dn", "Start here"), custom_id=str(flow)))
        assert "never played" in outcome.private
    assert query(table, "SELECT seq, bound FROM encounters") == [(0, "{}")]


async def test_a_repeated_tap_is_answered_with_the_drafts_own_panel(table):
    await table.do("dn", OPEN)
    control = table.control("dn", "Add Orc")
    await table.do("dn", "click Add Orc")
    outcome = await table.stale_click("dn", control)
    assert not outcome.ok
    assert "Draft: Crypt" in outcome.private


async def test_a_draft_makes_nobody_a_dn_and_obeys_the_library(table):
    await table.do("dn", ADD_HAG)
    await table.fight(ARIA, OGRE)
    elsewhere = table.add_thread("aside")
    panel = await table.do("ana", "/encounter prepare name:Peek", elsewhere)
    assert "Add Bog Hag" not in panel.messages[0].labels
    files = {"a.json": json.dumps({"fighter": [{"monster": "Bog Hag"}]}).encode()}
    assert "777" not in await table.refused("ana", "/encounter prepare name:Hag file:a.json", elsewhere, files)
    assert "only its DN" in await table.refused("ana", ADD_HAG.replace("Bog", "Fen"), elsewhere)
    assert "Add Bog Hag" in (await table.do("dn", OPEN)).messages[0].labels


async def test_making_one_takes_the_right_to_start_a_fight(table):
    await table.make_party("ana")
    assert "only its DN" in await table.refused("ana", OPEN)
    table.add_role("Masters")
    await table.do("admin", "/campaign settings dn_role:Masters")
    for line in (OPEN, "/encounter forecast scenario:bridge"):
        assert "DN role" in await table.refused("ben", line)


async def test_the_limits_on_drafts(table, monkeypatch):
    monkeypatch.setattr(store, "MAX_DRAFTS_OF_DN", 1)
    monkeypatch.setattr(store, "MAX_DRAFTS", 2)
    await table.do("dn", OPEN)
    assert "at most 1 drafts" in await table.refused("dn", "/encounter prepare name:More")
    await table.do("ana", OPEN)
    assert "at most 2 drafts" in await table.refused("ben", OPEN)


async def test_the_forecast_is_against_the_party_as_it_stands_in_mid_fight(table, monkeypatch):
    monkeypatch.setattr("bot.service.forecasts.FIGHTS", 12)
    await table.make_party("ana", "ben")
    assert "option scenario" in await table.refused("dn", "/encounter forecast")
    await prepare(table, {"name": "Rat", "life": 1, "strike": 5, "damage": "1"})
    await table.fight(OGRE)
    await table.do("dn", "/dn set target:Bo stat:life value:0")
    before = await table.state(), public_messages(table)
    await table.do("dn", OPEN)
    for line in ("click Forecast", "/encounter forecast scenario:Crypt"):
        forecast = (await table.do("dn", line)).private
        assert "**Crypt** against **The Lanterns** as they stand now" in forecast
        assert "Aria:" in forecast
        assert "Bo:" not in forecast
        assert "Ogre" not in forecast
    assert (await table.state(), public_messages(table)) == before
    assert "its own Party side" in (await table.do("ana", "/encounter forecast scenario:bridge")).private


@pytest.mark.parametrize("scenario", ["bridge", "ford"])
async def test_with_no_party_the_forecast_uses_the_fights_own_side(table, monkeypatch, scenario):
    monkeypatch.setattr("bot.service.forecasts.FIGHTS", 3)
    forecast = (await table.do("dn", f"/encounter forecast scenario:{scenario}")).private
    assert "against its own Party side, since you run no party here" in forecast
    assert "The Party wins" in forecast


async def test_an_exported_draft_can_be_prepared_and_started(table):
    await prepare(table, OGRE, LURKER, about="Water drips.")
    files = (await table.do("dn", "click Export")).files
    copy = await table.do("ana", "/encounter prepare name:Copy file:scenario.toml", files=files)
    assert "Ogre and Lurker (hidden)" in copy.private
    assert "Water drips." in (await table.do("ana", "/encounter start file:scenario.toml", files=files)).public
    await table.do("ana", "/encounter begin")
    files = (await table.do("ana", "/encounter export")).files
    assert "has begun" in await table.refused("ana", "/encounter prepare name:Late file:fight.json", files=files)


async def test_a_saved_fight_becomes_a_draft_without_its_members(table):
    await table.make_party("ana")
    await table.fight(OGRE, begin=False)
    files = (await table.do("dn", "/encounter export")).files
    panel = (await table.do("dn", f"{OPEN} file:fight.json", files=files)).private
    assert "Foes: Ogre" in panel
    assert "Aria" not in panel


async def test_drafts_are_listed_made_and_deleted_by_tapping(table):
    await prepare(table, OGRE)
    await table.do("dn", "click All drafts")
    assert "Draft: Ford" in (await use(table, "New draft", name="Ford", source="scenario=ford")).private
    await table.do("dn", "click All drafts")
    await table.do("dn", "click Crypt")
    start = table.control("dn", "Start here")
    await table.do("dn", "click Delete")
    outcome = await table.do("dn", "click Yes, delete it")
    assert outcome.messages[0].labels == ["Ford", "New draft"]
    assert "no such draft" in (await table.stale_click("dn", start)).private
    assert "Foes: Ogre" not in (await table.do("dn", OPEN)).private


async def test_a_damaged_draft_can_be_deleted(table):
    await prepare(table, OGRE)
    await table.restart(meanwhile=lambda: query(table, "UPDATE snapshots SET state = x'00'"))
    assert "cannot be read" in await table.refused("dn", OPEN)
    await table.do("dn", "click Delete")
    assert "is deleted" in (await table.do("dn", "click Yes, delete it")).private


async def test_the_panel_shows_the_map_after_each_step(tmp_path):
    async with Game(tmp_path, pictures=True) as table:
        assert "map.png" in (await prepare(table, OGRE, map={"size": "40x30"})).files
        assert "map.png" in (await table.do("dn", "click Add Orc")).files
        await table.do("dn", "click Look closer")
        assert "Draft: Crypt" in (await table.do("dn", "click Back to the draft")).private
        assert public_messages(table) == []
