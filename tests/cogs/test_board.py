"""The board, pings, pictures, and the two paces."""

import io
import re

import pytest
from PIL import Image

from tests.support.game import ARIA, LURKER, OGRE, Game

BRAN = ARIA | {"name": "Bran", "player": "bo", "at": "A1"}
FAR = OGRE | {"at": "C9"}
HEX = re.compile(r"\b[A-Z]{1,2}\d{1,2}\b|\bhex", re.ASCII)


@pytest.fixture
async def drawn(tmp_path):
    async with Game(tmp_path, pictures=True) as game:
        yield game


async def test_a_handover_moves_the_board_down_and_pings_exactly_those_awaited_once(table):
    assert set((await table.fight(ARIA, BRAN, FAR)).pings) == {"ana", "bo"}
    first = table.board()
    assert (await table.do("ana", "/done")).pings == ()
    assert table.board().id == first.id
    assert "Waiting for Bran (@bo)" in table.board().text
    assert (await table.do("bo", "/done")).pings == ("dn",)
    assert table.messages()[-1].id == table.board().id != first.id


@pytest.mark.parametrize(("shown", "text"), [("words", "wounded ·"), ("numbers", "19/30 ·"), ("nothing", "Ogre** C3")])
async def test_a_foes_health_shows_as_the_dn_chooses(table, shown, text):
    await table.fight(ARIA, OGRE, foe_health=shown)
    await table.do("dn", "/dn damage target:Ogre amount:11")
    assert text in table.board().text
    assert ("19" in (await table.do("ana", "/status")).private) == (shown == "numbers")
    assert "19/30" in (await table.do("dn", "/status")).private


async def test_a_deleted_board_comes_back_with_the_next_action(table):
    await table.fight(ARIA, BRAN, FAR)
    table.delete_message(table.board())
    await table.do("ana", "/done")
    assert "Waiting for Bran" in table.board().text


async def test_a_live_fight_pings_nobody_and_edits_one_board(table):
    await table.fight(ARIA, FAR, pace="live")
    first, count = table.board().id, len(table.messages())
    for member in ("ana", "dn", "ana"):
        assert (await table.do(member, "/done")).pings == ()
    assert (table.board().id, len(table.messages())) == (first, count)
    assert "Movement" in table.board().text


async def test_dice_rolled_on_the_table_count_once_the_dn_allows_them(table):
    await table.fight(ARIA, OGRE, to="melee", pace="live")
    await table.refused("ana", '/strike target:Ogre rolled:"9 3 4"')
    await table.do("dn", "/encounter options name:hand_dice value:on")
    await table.do("ana", '/strike target:Ogre rolled:"9, 3, 4"')
    assert (await table.of("Ogre"))["life"] == 19


async def test_the_dn_invites_everyone_in_the_voice_channel(table):
    voice = table.add_voice("tavern", ["dn", "ana", "bo", "cy"])
    await table.fight(ARIA, OGRE, channel=voice, begin=False, pace="live")
    assert set((await table.do("dn", "/encounter invite", voice)).pings) == {"bo", "cy"}
    await table.do("bo", "click Join", voice)
    await table.do("bo", "click New Knight", voice)
    assert "bo the Knight" in (await table.state(voice))["fighters"]


async def test_the_board_has_a_picture_with_the_same_facts_in_words(drawn):
    await drawn.fight(ARIA, FAR)
    board = drawn.board()
    assert Image.open(io.BytesIO(board.files["map.png"])).width == 1200
    assert "7 hexes" in board.text
    assert "7 hexes" in (await drawn.do("ana", "/status")).private


async def test_map_is_private_and_the_dns_shows_the_hidden(drawn):
    await drawn.fight(ARIA, FAR, LURKER)
    mine, dns = await drawn.do("ana", "/map"), await drawn.do("dn", "/map")
    assert "In range: Ogre" in mine.private
    assert "map.png" in mine.files
    assert not mine.public
    assert ("Lurker" in mine.private, "Lurker" in dns.private) == (False, True)


async def test_a_wide_field_offers_a_close_up(drawn):
    await drawn.fight(ARIA, OGRE | {"at": "X15"}, size="24x16")
    whole = await drawn.do("ana", "/map")
    close = await drawn.do("ana", "click Ogre")
    assert close.files["map.png"] != whole.files["map.png"]
    assert (await drawn.do("ana", "/map near:X15")).files == close.files


@pytest.mark.parametrize("without", ["permission", "switch"])
async def test_with_no_pictures_the_game_is_in_words(drawn, without):
    if without == "permission":
        drawn.deny("attach_files")
    await drawn.fight(ARIA, FAR, to="movement", pictures=without != "switch")
    assert not drawn.board().files
    reach = await drawn.do("ana", "/map")
    assert not reach.files
    assert "C8" in reach.private
    await drawn.do("ana", "/move to:C8")


async def test_terrain_takes_lists_lines_and_areas(table):
    await table.fight(ARIA, FAR, to="movement")
    assert "12 places" in (await table.do("dn", '/dn terrain kind:wall hexes:"A4–L4"')).public
    assert "no way through" in await table.refused("ana", "/move to:C5")
    assert "4 places" in (await table.do("dn", '/dn terrain kind:low hexes:"c4:d5"')).public
    assert "(5 Beats" in (await table.do("ana", "/move to:C4")).public


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_in_the_theatre_of_the_mind_nobody_sees_or_names_a_hex(drawn, rules):
    seen = [await drawn.do("dn", f"/encounter start rules:{rules} map:false apart:far")]
    monster = next(iter((await drawn.suggest("dn", "/encounter add", "name")).values()))
    for member, line in [
        ("ana", "/character create name:Ash"),
        ("ana", "/join"),
        ("dn", f'/encounter add name:"{monster}"'),
        ("dn", "/encounter begin"),
    ]:
        seen.append(await drawn.do(member, line))
    assert "· far" in drawn.board().text
    await drawn.refused("dn", "/dn place target:Ash at:C4")
    seen += [await drawn.do("dn", "/dn auto"), await drawn.do("ana", "/plan move:nearest strike:nearest standing:true")]
    for line in ("/status", "/map", "/recap", "click Act", "/encounter export"):
        seen.append(await drawn.type("ana", line))
    text = "\n".join(o.public + o.private for o in seen) + str(await drawn.suggest("ana", "/move", "to", "c"))
    text += seen[-1].files["log.txt"].decode()
    assert "engaged with" in text or "is down" in text
    assert [line for line in text.split("\n") if HEX.search(line)] == []
    assert not any(name.endswith(".png") for outcome in seen for name in outcome.files)
