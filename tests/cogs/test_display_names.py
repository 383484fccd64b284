"""Embeds call members by name, since a mention there can show as a raw id. The strict table fails any that is left."""

import pytest

from bot.chat import display_names
from bot.chat.post import embed_post, pack_embeds, split_into_embeds
from bot.rules.state import NOBODY
from tests.support.game import ARIA, OGRE
from tests.support.strict import Violation


async def test_the_board_uses_a_nickname_as_text_and_pings_in_its_content(table):
    table.set_nickname("ana", "**Big** <@5>")
    begun = await table.fight(ARIA, OGRE)
    assert r"Aria (@\*\*Big\*\* \<@5>)" in table.board().embeds[0]["description"]
    assert f"<@{table.member('ana').id}>" in table.board().content
    assert "ana" in begun.pings


async def test_a_member_is_named_from_an_option_before_they_have_typed_anything(table):
    await table.fight(ARIA, OGRE)
    table.set_nickname("cy", "Cyril")
    assert "@Cyril now plays **Aria**" in (await table.do("dn", "/dn assign target:Aria member:cy")).public


async def test_a_nickname_stays_in_its_own_server(table):
    await table.fight(ARIA, OGRE)
    elsewhere = table.add_guild("Other")
    table.set_nickname("ana", "Incognito", elsewhere)
    table.secrets.add("Incognito")
    await table.do("ana", "/help", elsewhere)
    assert "Aria (@ana)" in (await table.do("dn", "/dn damage target:Ogre amount:1")).public


async def test_after_a_restart_a_member_is_called_by_their_part_until_they_are_heard_from(table):
    await table.fight(ARIA, OGRE)
    await table.restart()
    assert "Aria (Aria's player)" in (await table.do("bo", "/status")).private
    assert "Aria (Aria's player)" in (await table.do("dn", "/dn damage target:Ogre amount:1")).public
    assert "Aria (@ana)" in (await table.do("ana", "/status")).private


async def test_a_role_is_named(table):
    table.add_role("Story_*tellers*")
    shown = await table.do("dn", "/campaign settings dn_role:Story_*tellers*")
    assert r"fights: @Story\_\*tellers\*" in shown.private


async def test_a_mention_that_a_member_typed_is_not_looked_up(table):
    await table.fight(ARIA, OGRE)
    mention = f"<@{table.member('dn').id}>"
    assert rf"\{mention}" in (await table.do("ana", f'/parley say:"{mention}"')).messages[0].embeds[0]["description"]


async def test_long_names_cannot_push_a_message_over_the_limits(table):
    table.set_nickname("ana", "*" * 32)
    await table.do("ana", "/help")
    (post, *_) = pack_embeds(split_into_embeds([f"<@{table.member('ana').id}>"] * 400))
    (embed,) = table.bot.publisher.names.fill_in(post, table.guild, None).embeds
    assert len(embed.description) <= 4096
    assert "<@" not in embed.description


async def test_only_so_many_names_are_remembered(table, monkeypatch):
    monkeypatch.setattr(display_names, "_MAX_NAMES", 2)
    await table.restart()
    for member in ("ana", "bo", "cy"):
        await table.do(member, "/help")
    post = embed_post(f"<@{table.member('ana').id}> and <@{table.member('cy').id}>, for <@{NOBODY}>")
    (embed,) = table.bot.publisher.names.fill_in(post, table.guild, None).embeds
    assert embed.description == "A member and @cy, for a former member"


async def test_an_erased_dn_is_never_pinged_and_the_board_says_how_to_take_the_seat(table):
    await table.fight(OGRE, OGRE | {"name": "Hero", "side": "party", "at": "C2"})
    await table.do("dn", "/privacy")
    await table.do("dn", "click Erase my data")
    assert "Manage Server can take the seat with /dn transfer" in table.board().text
    assert "<@" not in table.board().text
    assert "from a former member to @admin" in (await table.do("admin", "/dn transfer")).public
    assert "take the seat" not in table.board().text


async def test_an_erased_members_name_is_forgotten(table):
    post = embed_post(f"<@{table.member('ana').id}>")
    await table.do("ana", "/privacy")
    await table.do("ana", "click Erase my data")
    assert table.bot.publisher.names.fill_in(post, table.guild, None).embeds[0].description == "A member"


async def test_the_strict_table_fails_a_mention_in_an_embed(table, monkeypatch):
    monkeypatch.setattr(table.bot.publisher.names, "fill_in", lambda post, guild, fight: post)
    with pytest.raises(Violation, match="an embed holds a mention"):
        await table.fight(ARIA, OGRE)
