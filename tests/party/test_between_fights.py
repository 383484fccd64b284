"""Play with no fight open."""

import pytest

from tests.support.game import OGRE

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])


@pytest.mark.parametrize(("rules", "faces", "healed"), [("moment", "2 3", 5), ("drn", "2", 6)])
async def test_a_potion_works_on_anyone_and_is_gone_until_a_rest(table, rules, faces, healed):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", "/dn damage target:Bo amount:12")
    before = (await table.in_party("Bo"))["life"]
    outcome = await table.do("dn", f'/manage as:Aria action:potion target:Bo rolled:"{faces}"')
    assert "Minor" not in outcome.public
    assert (await table.in_party("Bo"))["life"] == before + healed
    assert "no potion" in await table.refused("ana", "/manage action:potion target:Bo")
    await table.do("ana", "/party rest")
    await table.do("dn", "/dn damage target:Aria amount:1")
    await table.do("ana", "/manage action:potion")


@pytest.mark.parametrize(("rules", "spell", "faces", "healed"), [("moment", "Mend", "2 2", 5), ("drn", "Knit", "2", 7)])
async def test_a_spell_can_be_cast_again_and_again(table, rules, spell, faces, healed):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", "/dn damage target:Aria amount:16")
    before = (await table.in_party("Aria"))["life"]
    for _ in range(2):
        await table.do("dn", f'/cast as:Bo spell:{spell} target:Aria rolled:"{faces}"')
    assert (await table.in_party("Aria"))["life"] == before + 2 * healed


async def test_a_player_casts_no_harmful_spell(table):
    await table.make_party("ana", "ben")
    assert "is for a fight" in await table.refused("ben", "/cast spell:Spark target:Aria")


@both_systems
@pytest.mark.parametrize("line", ["/strike target:Bo", "/move to:N", "/done", "/plan strike:Bo", "/leave", "/defend"])
async def test_what_takes_a_fight_is_refused(table, rules, line):
    await table.make_party("ana", "ben", rules=rules)
    assert "between fights" in await table.refused("ana", line)


@both_systems
async def test_a_stranger_gives_no_order(table, rules):
    await table.make_party("ana", rules=rules)
    for line in ("/dn heal target:Aria amount:1", "/manage action:potion as:Aria", "/party rest", "/undo"):
        await table.refused("cy", line)


@both_systems
async def test_status_check_and_recap_work(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", "/dn damage target:Aria amount:3")
    assert "Aria" in (await table.do("ana", "/status")).private
    assert "takes **3** damage" in (await table.do("ana", "/recap")).private
    capability = "might" if rules == "moment" else "strength"
    assert "Aria" in (await table.do("ana", f"/check capability:{capability}")).public


async def test_a_players_edit_is_announced_and_can_be_undone(table):
    await table.make_party("ana")
    side = table.add_channel("side")
    await table.do("ana", "/character edit stat:might value:16", side)
    assert any("might 15 → 16" in message.text for message in table.messages())
    assert "+ dagger" in (await table.do("ana", "/character equip item:dagger")).public
    await table.do("dn", "/undo")
    await table.do("dn", "/undo")
    exported = (await table.do("ana", "/character export")).files["characters.toml"]
    assert b"might = 15" in exported
    assert b"dagger" not in exported


async def test_a_setting_keeps_edits_and_rests_to_the_dn(table):
    await table.make_party("ana")
    assert "only the DN changes level" in await table.refused("ana", "/character edit stat:level value:9")
    await table.do("dn", "/encounter options name:sheet_edits value:dn")
    for line in ("/character edit stat:might value:16", "/character rest", "/party rest"):
        assert "only the DN" in await table.refused("ana", line)
    await table.do("dn", "/character equip item:dagger member:ana")
    await table.do("dn", "/party rest")


async def test_a_player_neither_edits_nor_rests_during_a_fight(table):
    await table.make_party("ana")
    await table.fight(OGRE)
    for line in ("/character edit stat:might value:16", "/character rest", "/party rest"):
        assert "During a fight" in await table.refused("ana", line)


async def test_a_players_rest_is_announced_and_ends_what_is_timed(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn damage target:party amount:3")
    await table.do("dn", "/dn modifier target:Aria name:Blessed stat:strike amount:1 rounds:3")
    await table.do("dn", "/dn modifier target:Aria name:Ring stat:dar amount:1")
    bo_before = await table.in_party("Bo")
    assert "**Aria** rests" in (await table.do("ana", "/character rest")).public
    assert ((await table.in_party("Aria"))["life"], await table.in_party("Bo")) == (30, bo_before)
    sheet = (await table.do("ana", "/character show")).private
    assert "Ring" in sheet
    assert "Blessed" not in sheet


async def test_a_setting_keeps_kit_spent(table):
    await table.make_party("ana")
    await table.do("dn", "/encounter options name:kit value:spent")
    await table.do("dn", "/dn damage target:Aria amount:20")
    await table.do("ana", "/manage action:potion")
    await table.do("dn", "/party rest")
    await table.do("dn", "/dn damage target:Aria amount:1")
    assert "no potion" in await table.refused("ana", "/manage action:potion")
