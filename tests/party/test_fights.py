"""A party's way into fights and out of them, in one channel or several."""

import pytest

from tests.support.game import HEROES, OGRE

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])


@pytest.mark.parametrize(("rules", "scenario", "place"), [("moment", "bridge", "C5"), ("drn", "ford", "D4")])
async def test_the_party_takes_the_place_of_the_ready_mades(table, rules, scenario, place):
    await table.make_party("ana", rules=rules)
    await table.do("dn", f"/encounter start scenario:{scenario}")
    fighters = (await table.state())["fighters"]
    assert fighters["Aria"]["at"] == place
    assert not {"Odo", "Bram", "Isolde"} & set(fighters)
    await table.do("dn", "/encounter begin")
    assert "Aria" in (await table.state())["waiting"]


async def test_a_fight_by_other_rules_is_refused(table):
    await table.make_party("ana")
    assert "party:false" in await table.refused("dn", "/encounter start scenario:ford")


async def test_a_fight_can_leave_the_party_out(table):
    await table.make_party("ana")
    await table.do("dn", "/encounter start scenario:ford party:false")
    assert "Aria" not in (await table.state())["fighters"]
    await table.do("ana", "/party rest")
    await table.do("dn", "/encounter end")
    await table.do("dn", "/undo")
    assert "Bram" in (await table.state())["fighters"]


async def test_only_its_dn_or_a_manager_starts_a_fight_in_its_channel(table):
    await table.make_party("ana")
    assert "only its DN" in await table.refused("ana", "/encounter start")
    assert "only its DN" in await table.refused("ana", "/encounter start", table.add_thread("cellar"))
    await table.do("admin", "/encounter start")
    assert (await table.state())["fighters"] == {}


@both_systems
async def test_wounds_and_timed_effects_go_from_fight_to_fight(table, rules):
    await table.make_party("ana", rules=rules)
    full = (await table.in_party("Aria"))["life"]
    await table.fight({"monster": "orc"}, rules=rules, begin=False)
    await table.do("dn", "/dn damage target:Aria amount:4")
    await table.do("dn", "/dn condition target:Aria condition:held rounds:2")
    await table.do("dn", "/encounter end")
    assert await table.state() is None
    await table.restart()
    await table.fight({"monster": "orc"}, rules=rules, begin=False)
    aria = await table.of("Aria")
    assert (aria["life"], aria["conditions"]) == (full - 4, ["held"])


async def test_starting_and_ending_are_undone_like_any_step(table):
    await table.make_party("ana")
    await table.do("dn", "/dn damage target:Aria amount:1")
    await table.fight(OGRE, begin=False)
    await table.do("dn", "/dn damage target:Aria amount:2")
    await table.do("dn", "/encounter end")
    await table.do("dn", "/dn damage target:Aria amount:4")
    history = []
    for _ in range(5):
        await table.do("dn", "/undo")
        history.append(((await table.in_party("Aria"))["life"], await table.state() is not None))
    assert history == [(27, False), (27, True), (29, True), (29, False), (30, False)]


@pytest.mark.parametrize(("stat", "value"), [("might", 20), ("max_life", 50), ("dar", 17)])
async def test_dn_set_lasts_for_a_fight_or_between_fights_for_good(table, stat, value):
    async def exported():
        return (await table.do("ana", "/character export")).files["characters.toml"]

    async def sheet():
        return (await table.do("dn", "/character show character:Aria")).private

    await table.make_party("ana")
    usual_file, usual_sheet = await exported(), await sheet()
    await table.fight(OGRE, begin=False)
    await table.do("dn", f"/dn set target:Aria stat:{stat} value:{value}")
    assert str(value) in await sheet()
    await table.do("dn", "/encounter end")
    assert (await exported(), await sheet()) == (usual_file, usual_sheet)

    await table.do("dn", f"/dn set target:Aria stat:{stat} value:{value}")
    changed_sheet = await sheet()
    assert str(value) in changed_sheet
    assert await exported() != usual_file
    await table.fight(OGRE, begin=False)
    await table.do("dn", "/encounter end")
    assert await sheet() == changed_sheet


async def test_one_who_flees_is_back_when_the_fight_ends(table):
    await table.make_party("ana", "ben")
    await table.fight(OGRE)
    await table.do("dn", "/dn damage target:Aria amount:4")
    await table.do("ana", "/leave how:flee")
    await table.do("ana", "/join")
    assert (await table.of("Aria"))["life"] == 26
    await table.do("dn", "/dn remove target:Aria")
    await table.do("dn", "/encounter end")
    assert (await table.in_party("Aria"))["life"] == 26


async def test_a_guest_is_copied_in_and_written_back(table):
    await table.make_party("ben")
    await table.fight(OGRE)
    await table.do("ana", f"/character create {HEROES['moment']['ana']}")
    await table.do("ana", "/join")
    await table.do("dn", "/dn damage target:Aria amount:4")
    await table.do("dn", "/encounter end")
    assert list((await table.party())["members"]) == ["Bo"]
    assert "26/30" in (await table.do("ana", "/character list")).private
    await table.do("dn", "/undo")
    assert "30/30" in (await table.do("ana", "/character list")).private


async def test_a_fight_is_one_across_the_partys_channels(table):
    await table.make_party("ana")
    side, cellar = table.add_channel("side"), table.add_thread("cellar")
    assert await table.party(side) is None
    assert "run none" in await table.refused("ana", "/party use name:Lanterns", side)
    await table.do("dn", '/party use name:"the lanterns"', side)
    await table.fight(OGRE, channel=cellar)
    assert not table.boards() and not table.boards(side)
    assert f"/{cellar}" in await table.refused("dn", "/encounter start", side)

    outcome = await table.do("dn", "/dn damage target:Aria amount:4", side)
    assert not outcome.public
    assert "#cellar" in outcome.private
    assert any("takes **4** damage" in message.text for message in table.messages(channel=cellar))

    await table.do("dn", "/encounter end", side)
    assert "takes **1** damage" in (await table.do("dn", "/dn damage target:Aria amount:1")).public
    assert table.board() and not table.boards(cellar)
    await table.do("dn", "/undo", side)
    await table.do("dn", "/undo", side)
    assert "Waiting for" in table.board(cellar).text


async def test_a_step_in_a_thread_is_told_there_and_leaves_the_board(table):
    await table.make_party("ana")
    cellar = table.add_thread("cellar")
    assert "takes **4** damage" in (await table.do("dn", "/dn damage target:Aria amount:4", cellar)).public
    assert "26/30" in table.board().text


async def test_a_party_outlives_the_channel_of_its_fight(table):
    await table.make_party("ana")
    await table.fight(OGRE)
    await table.do("dn", "/dn damage target:Aria amount:4")
    side = table.add_channel("side")
    table.delete_channel(table.channel)
    await table.settle()
    await table.do("dn", "/party use name:Lanterns", side)
    assert await table.state(side) is None
    assert "26/30" in table.board(side).text


async def test_a_channel_is_freed(table):
    await table.make_party("ana")
    assert "only channel" in await table.refused("dn", "/party use name:Lanterns remove:true")
    side = table.add_channel("side")
    await table.do("dn", "/party use name:Lanterns", side)
    await table.do("dn", "/party use name:Lanterns remove:true", side)
    assert await table.party(side) is None
    assert table.board() and not table.boards(side)


async def test_an_export_is_of_one_fight_and_resumes_with_the_party_as_it_stands(table):
    await table.make_party("ana")
    await table.fight({"monster": "goblin"})
    await table.do("dn", "/encounter end")
    await table.fight(OGRE, foe_health="nothing")
    await table.do("dn", "/dn damage target:Ogre amount:4")
    files = (await table.do("dn", "/encounter export")).files
    assert b"Goblin" not in files["log.txt"]
    await table.do("dn", "/encounter end")
    await table.do("dn", "/encounter options name:foe_health value:numbers")
    assert b"26/30" not in (await table.do("ana", "/encounter export")).files["log.txt"]
    assert "26/30" not in (await table.do("ana", "/recap")).private

    await table.do("dn", "/dn damage target:Aria amount:1")
    await table.do("dn", "/encounter start file:fight.json", files=files)
    assert {name: fighter["life"] for name, fighter in (await table.state())["fighters"].items()} == {
        "Aria": 29,
        "Ogre": 26,
    }
