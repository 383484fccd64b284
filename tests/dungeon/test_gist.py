"""The newest screenful says what the Party has just found, and the picture looks at it."""

from bot.chat.map.frame import choose_layout
from bot.rules import commands
from bot.rules.grid.hexes import parse
from tests.dungeon.at_table import act, both_systems, enter
from tests.dungeon.test_keeping import current_fight, erase
from tests.dungeon.vault import DN, HALL, ORC, VAULT, Delve, vault

ROOMS = [HALL, VAULT | {"text": "A lamp gutters.", "note": "He lies."}]
PURSE = {"name": "Purse", "at": "D2", "items": ["Bone key", "25 gold"]}


@both_systems
async def test_another_player_reads_a_rooms_text_hours_later_until_the_party_walks_on(table, rules):
    await enter(table, rules, room=ROOMS)
    await table.do("ana", '/move to:"beyond E4"')
    await table.do("ana", "/say text:Hush")
    await table.restart(downtime=3 * 3600)
    panel = await act(table, "ben")
    assert "A lamp gutters." in panel.text
    assert "A lamp gutters." in table.board().text
    assert "He lies" not in panel.text
    await table.do("ana", "/move to:K4")
    assert "lamp" not in (await act(table, "ben")).text


async def test_a_long_text_is_cut_and_stays_text(table):
    await enter(table, room=[HALL | {"text": "**Dust**\n" + "z" * 600}, VAULT])
    panel = await act(table, "ana")
    assert "**Dust**" not in panel.text
    assert 280 < panel.text.count("z") < 300
    assert table.board().text.count("z") < 40


async def test_the_panel_says_what_was_taken_and_what_a_trap_did(table):
    await enter(table, loot=[PURSE], trap=[{"name": "Needle", "at": "F4", "damage": "2"}])
    await table.do("ana", "/manage action:take")
    assert "took Bone key and 25 gold." in (await act(table, "ben")).text
    await table.do("ana", '/move to:"beyond E4"')
    assert "sprang Needle, and took 2 damage." in (await act(table, "ben")).text


@both_systems
async def test_a_fights_first_panel_has_the_rooms_text_and_the_next_after_it_the_victory(table, rules):
    await enter(table, rules, room=ROOMS, foes=[ORC])
    await table.do("ana", '/move to:"beyond E4"')
    panel = await act(table, "ben")
    assert "A lamp gutters." in panel.text
    assert "**Orc** is here." in panel.text
    await table.do("dn", "/dn damage target:Orc amount:99")
    assert "The fight is won." in (await act(table, "ben")).text
    assert "The fight is won." in table.board().text


async def test_what_a_hidden_member_takes_is_not_in_the_gist(table):
    await enter(table, loot=[PURSE])
    await table.do("dn", "/dn hide target:Aria")
    await table.do("ana", "/manage action:take")
    assert "25 gold" not in (await act(table, "ben")).text + table.board().text


async def test_erasing_the_dn_takes_their_text_out_of_the_gist(table):
    await enter(table, room=[HALL | {"text": "A lamp gutters."}, VAULT])
    assert "lamp" in repr((await current_fight(table)).outcome)
    await erase(table, "dn")
    assert "lamp" not in repr((await current_fight(table)).outcome)


def test_a_step_that_ends_a_fight_leaves_no_traces():
    delve = Delve(vault(foes=[ORC | {"life": 1}], auto=True))
    delve.move("beyond E4")
    delve.do(DN, commands.Auto(target="party"))
    delve.pass_rounds(20)
    assert delve.fight.mode == "explore"
    assert not delve.public.scene.traces


def test_opening_a_door_frames_the_room_behind_it_with_its_loot():
    rooms = [{"name": "Hall", "hexes": "B2:K6"}, {"name": "Vault", "hexes": "M2:V6"}]
    map_keys = {"size": "24x8", "floor": ["B2:K6", "L4", "M2:V6"]}
    delve = Delve(vault(map_keys=map_keys, room=rooms, door=[{"at": "L4"}], loot=[PURSE | {"at": "V4"}]))
    delve.manage("door", "L4")
    layout = choose_layout(delve.public.scene)
    assert layout.shows(parse("V4"))
    assert layout.shows(parse(delve.at("Aria")))
    assert not layout.shows(parse("G4"))
