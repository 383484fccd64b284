"""Tests who may take back which steps."""

from tests.cogs.fighters import BRAN, FAR_OGRE
from tests.support.game import ARIA, LURKER, OGRE


async def test_a_player_takes_back_a_move_in_public(table):
    await table.fight(ARIA, FAR_OGRE, to="movement")
    await table.do("ana", "/move to:C5")
    undone = (await table.do("ana", "/undo")).public
    assert (
        "@ana undoes the last step.\nTaken back:\n~~" in undone
        and "**Aria** moves 3 hexes to C5 (7 Beats left).~~" in undone
    )
    assert (await table.of("Aria"))["at"] == "C2"
    assert (await table.state())["waiting"] == ["Aria"]


async def test_a_player_cannot_take_back_dice(table):
    await table.fight(ARIA, FAR_OGRE, to="missile")
    await table.do("ana", "/strike target:Ogre")
    assert "threw dice" in await table.refused("ana", "/undo")


async def test_a_player_cannot_take_back_a_discovery(table):
    await table.fight(ARIA, FAR_OGRE, LURKER | {"at": "C5"}, to="movement")
    assert "Lurker** is revealed" in (await table.do("ana", "/move to:C6")).public
    assert "hidden" in await table.refused("ana", "/undo")


async def test_a_player_cannot_take_back_once_someone_has_acted(table):
    await table.fight(ARIA, BRAN, FAR_OGRE, to="movement")
    await table.do("ana", "/move to:C5")
    await table.do("bo", "/move to:A2")
    assert "nobody has acted since" in await table.refused("ana", "/undo")


async def test_the_dn_reaches_back_two_hundred_steps_and_no_more(table):
    await table.fight(ARIA, OGRE | {"life": 300})
    for _ in range(203):
        await table.do("dn", "/dn damage target:Ogre amount:1")
    for _ in range(200):
        await table.do("dn", "/undo")
    assert (await table.of("Ogre"))["life"] == 297
    assert "200 steps" in await table.refused("dn", "/undo")


async def test_undo_does_not_part_a_member_from_their_fighter(table):
    await table.fight(ARIA | {"player": None}, BRAN | {"player": None}, FAR_OGRE, begin=False)
    await table.do("dn", "/encounter end")
    files = {"a.toml": b'[[fighter]]\nname="A"\nplayer="ana"\nstrike=1\ndamage=1\nlife=1\n'}
    await table.do("dn", "/encounter start file:a.toml", files=files)
    await table.do("dn", "/encounter begin")
    await table.do("ana", "/done")
    assert (await table.do("dn", "/undo")).pings == ("ana",)


async def test_the_end_can_be_undone(table):
    await table.fight(ARIA, OGRE, to="melee")
    before = await table.state()
    await table.do("dn", "/encounter end")
    await table.do("dn", "click Undo")
    assert await table.state() == before


async def test_undoing_a_secret_step_shows_nothing(table):
    await table.fight(ARIA, OGRE, LURKER)
    await table.do("dn", "/dn place target:Lurker at:A9")
    assert not (await table.do("dn", "/undo")).public
    assert (await table.of("Lurker"))["at"] == "K9"
