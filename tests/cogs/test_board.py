"""Tests the board, its pings and its picture, in both paces of play."""

import io
import re

import pytest
from PIL import Image

from tests.cogs.fighters import BRAN, FAR_OGRE
from tests.support.game import ARIA, LURKER, OGRE, Game

MENTION_OF_HEX = re.compile(r"\b[A-Z]{1,2}\d{1,2}\b|\bhex", re.ASCII)


@pytest.fixture
async def picture_table(tmp_path):
    """Yield a `Game` that draws map pictures."""
    async with Game(tmp_path, pictures=True) as game:
        yield game


async def test_a_handover_moves_the_board_down_and_pings_exactly_those_awaited_once(table):
    assert set((await table.fight(ARIA, BRAN, FAR_OGRE)).pings) == {"ana", "bo"}
    first_board = table.board()
    assert (await table.do("ana", "/done")).pings == ()
    assert table.board().id == first_board.id
    assert "Waiting for Bran (@bo)" in table.board().text
    assert (await table.do("bo", "/done")).pings == ("dn",)
    assert table.messages()[-1].id == table.board().id != first_board.id


@pytest.mark.parametrize(
    ("foe_health", "text"), [("words", "wounded ·"), ("numbers", "19/30 ·"), ("nothing", "Ogre** C3")]
)
async def test_a_foes_health_shows_as_the_dn_chooses(table, foe_health, text):
    await table.fight(ARIA, OGRE, foe_health=foe_health)
    await table.do("dn", "/dn damage target:Ogre amount:11")
    assert text in table.board().text
    assert ("19" in (await table.do("ana", "/status")).private) == (foe_health == "numbers")
    assert "19/30" in (await table.do("dn", "/status")).private


async def test_a_deleted_board_comes_back_with_the_next_action(table):
    await table.fight(ARIA, BRAN, FAR_OGRE)
    table.delete_message(table.board())
    await table.do("ana", "/done")
    assert "Waiting for Bran" in table.board().text


async def test_a_live_fight_pings_nobody_and_keeps_one_board_at_the_bottom(table):
    await table.fight(ARIA, FAR_OGRE, pace="live")
    for member in ("ana", "dn", "ana"):
        assert (await table.do(member, "/done")).pings == ()
        assert table.messages()[-1].id == table.board().id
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


async def test_the_board_has_a_picture_with_the_same_facts_in_words(picture_table):
    await picture_table.fight(ARIA, FAR_OGRE)
    board = picture_table.board()
    assert Image.open(io.BytesIO(board.files["map.png"])).size == (810, 624)
    assert "7 hexes" in board.text
    assert "7 hexes" in (await picture_table.do("ana", "/status")).private


async def test_map_is_private_and_the_dns_shows_the_hidden(picture_table):
    await picture_table.fight(ARIA, FAR_OGRE, LURKER)
    player_map = await picture_table.do("ana", "/map")
    dn_map = await picture_table.do("dn", "/map")
    assert "In range, in pink brackets: Ogre" in player_map.private
    assert "A move can reach any hex that is not dimmed." in player_map.private
    assert "map.png" in player_map.files
    assert not player_map.public
    assert ("Lurker" in player_map.private, "Lurker" in dn_map.private) == (False, True)


async def test_a_wide_field_offers_a_close_up(picture_table):
    await picture_table.fight(ARIA, OGRE | {"at": "X15"}, size="24x16")
    overview = await picture_table.do("ana", "/map")
    close_up = await picture_table.do("ana", "click Ogre")
    assert close_up.files["map.png"] != overview.files["map.png"]
    assert (await picture_table.do("ana", "/map near:X15")).files == close_up.files


@pytest.mark.parametrize("without", ["permission", "switch"])
async def test_with_no_pictures_the_game_is_in_words(picture_table, without):
    if without == "permission":
        picture_table.deny("attach_files")
    await picture_table.fight(ARIA, FAR_OGRE, to="movement", pictures=without != "switch")
    assert not picture_table.board().files
    reach = await picture_table.do("ana", "/map")
    assert not reach.files
    assert "C8" in reach.private
    await picture_table.do("ana", "/move to:C8")


async def test_terrain_takes_lists_lines_and_areas(table):
    await table.fight(ARIA, FAR_OGRE, to="movement")
    assert (
        "A4, B4, C4, D4, E4, F4, G4, H4, I4, J4, K4, L4."
        in (await table.do("dn", '/dn terrain kind:wall hexes:"A4–L4"')).public
    )
    assert "no way through" in await table.refused("ana", "/move to:C5")
    assert "at C4, C5, D4, D5." in (await table.do("dn", '/dn terrain kind:low hexes:"c4:d5"')).public
    assert "(5 Beats left)" in (await table.do("ana", "/move to:C4")).public


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_in_the_theatre_of_the_mind_nobody_sees_or_names_a_hex(picture_table, rules):
    outcomes = [await picture_table.do("dn", f"/encounter start rules:{rules} map:false apart:far")]
    monsters = await picture_table.suggest("dn", "/encounter add", "name")
    monster, *_ = monsters.values()
    for member, line in [
        ("ana", "/character create name:Ash"),
        ("ana", "/join"),
        ("dn", f'/encounter add name:"{monster}"'),
        ("dn", "/encounter begin"),
    ]:
        outcomes.append(await picture_table.do(member, line))
    assert "· far" in picture_table.board().text
    await picture_table.refused("dn", "/dn place target:Ash at:C4")
    outcomes.append(await picture_table.do("dn", "/dn auto"))
    outcomes.append(await picture_table.do("ana", "/plan move:nearest strike:nearest standing:true"))
    for line in ("/status", "/map", "/recap", "click Act", "/encounter export"):
        outcomes.append(await picture_table.type("ana", line))
    text = "\n".join(outcome.public + outcome.private for outcome in outcomes)
    text += str(await picture_table.suggest("ana", "/move", "to", "c"))
    text += outcomes[-1].files["log.txt"].decode()
    assert "engaged with" in text or "falls!" in text
    assert [line for line in text.split("\n") if MENTION_OF_HEX.search(line)] == []
    assert not any(name.endswith(".png") for outcome in outcomes for name in outcome.files)
