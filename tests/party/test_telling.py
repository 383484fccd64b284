"""A party's channel and its journal read as a story, and what a newcomer needs for that can be tapped."""

import re

import pytest
from discord import ButtonStyle

from bot.rules.party.fights import name_after_foes
from bot.service import journal as journal_service
from tests.party.test_calls import call_text, load_dice
from tests.party.test_journal import journal
from tests.party.test_keeping import erase
from tests.party.test_story import FILES, fill, posts
from tests.support.game import LURKER, OGRE

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])


def channel_text(table):
    return "\n".join(message.text for message in table.messages())


async def join_as_ready_made(table, member, rules="moment"):
    """Join the party by tapping, and return the outcome of the last tap."""
    await table.do(member, "click Join")
    return await table.do(member, f"click New {'Knight' if rules == 'moment' else 'Soldier'}")


# Names


@both_systems
async def test_a_ready_made_that_joins_a_party_can_be_named_at_once(table, rules):
    await table.make_party(rules=rules)
    await join_as_ready_made(table, "ana", rules)
    (old_name,) = (await table.party())["members"]
    await fill(table, "ana", "click Name your character", Name="Wren")
    assert list((await table.party())["members"]) == ["Wren"]
    assert f"**{old_name}** is now called **Wren**." in channel_text(table)
    assert table.messages("ana")[-1] == table.board()
    assert f"{old_name} is now called Wren." in await journal(table)


async def test_a_name_is_not_offered_where_it_would_be_refused(table):
    await table.make_party()
    await table.do("dn", "/encounter options name:sheet_edits value:dn")
    assert "Name your character" not in (await join_as_ready_made(table, "ana")).private
    assert "Name" not in (await table.do("ana", "/party show")).messages[0].labels


async def test_the_partys_page_renames_and_refuses_a_name_that_is_taken(table):
    await table.make_party("ana", "ben")
    await table.do("ana", "/party show")
    assert "has a bo already" in (await fill(table, "ana", "click Name", Name="bo")).private
    await fill(table, "ana", "click Name", Name="Wren")
    assert set((await table.party())["members"]) == {"Wren", "Bo"}


async def test_the_editor_renames_a_character(table):
    await table.do("ana", "/character create name:Ash")
    editor = (await fill(table, "ana", "click Name", Name="Rowan")).messages[-1]
    assert "Rowan" in editor.text and "Emoji" in editor.labels


# The channel


async def test_like_awards_are_told_once_with_only_what_is_true_of_all(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn award target:party xp:300 levels:1")
    assert "**Aria** and **Bo** each gain **300 XP** (300 in all) and reach **level 2**." in channel_text(table)
    await table.do("dn", "/dn award target:Bo xp:5 levels:1")
    await table.do("dn", "/dn award target:party xp:10")
    await table.do("dn", "/dn award target:party levels:1")
    expected = [
        "Aria and Bo each gain 300 XP (300 in all) and reach level 2.",
        "Bo gains 5 XP (305 in all) and reaches level 3.",
        "Aria and Bo each gain 10 XP.",
        "Aria reaches level 3.",
        "Bo reaches level 4.",
    ]
    for text in (channel_text(table).replace("**", ""), await journal(table)):
        assert re.findall(r"(?:Aria|Bo).* (?:gain|reach).*", text) == expected


async def test_a_partys_fight_opens_with_its_name_and_description(table):
    await table.make_party("ana")
    await table.do("dn", "/encounter start scenario:bridge")
    assert "⚔️ **The toll bridge**\n*Two travellers" in channel_text(table)
    assert "The toll bridge uses the Moment" in (await table.do("ana", "/encounter export")).files["log.txt"].decode()
    first_row = table.discord.messages[table.channel][table.board().id].components[0]["components"]
    assert [button["label"] for button in first_row if button["style"] == ButtonStyle.primary.value] == ["DN"]


async def test_a_closing_tally_leaves_out_those_to_whom_nothing_happened(table):
    await table.make_party("ana", "ben")
    await table.fight(OGRE)
    await table.do("dn", "/dn damage target:Aria amount:3")
    ended = (await table.do("dn", "/encounter end")).public
    assert re.findall(r"(\w+)\*\*: dealt", ended) == ["Aria"]


async def test_a_long_undo_is_cut_to_three_lines(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn damage target:party amount:500")
    undone = (await table.do("dn", "/undo")).public
    assert undone.count("~~") == 4
    assert "-# and 3 more lines" in undone


# Speech


async def test_the_dns_speech_with_no_name_is_narration(table):
    await table.make_party("ana")
    await table.do("dn", '/say text:"A flagstone clicks."')
    assert posts(table)[-1].text == "A flagstone clicks.\nNarrated by @dn"
    assert "needs a name" in await table.refused("dn", "/say text:Hm portrait:green.png", files=FILES)
    assert "needs a name" in await table.refused("dn", "/portrait image:green.png", files=FILES)


async def test_the_dn_picks_an_npc_who_has_spoken_and_its_portrait_is_an_icon(table):
    await table.make_party("ana")
    await table.do("dn", "/say as:Keeper text:Halt portrait:green.png", files=FILES)
    await table.do("dn", "/say as:Crow text:Caw")
    form = (await table.do("dn", "click Say")).modal
    assert [option["label"] for option in form.fields["who"]["options"]] == ["Crow", "Keeper"]
    await table.submit("dn", form, {"text": "You again.", "who": "Keeper"})
    (embed,) = posts(table)[-1].embeds
    assert embed["author"]["name"] == "Keeper" and embed["author"]["icon_url"].endswith("portrait.jpg")
    assert "thumbnail" not in embed
    refused = await fill(table, "dn", "click Say", **{"text": "Which?", "who": "Keeper", "as": "Crow"})
    assert "two speakers" in refused.private and "Which?" in refused.private
    assert "who" not in (await table.do("ana", "click Say")).modal.fields


# Fights


async def test_the_dns_drafts_lead_the_menu_of_fights(table):
    await table.make_party("ana")
    await table.do("dn", "/encounter prepare name:Elsewhere rules:drn")
    await table.do("dn", '/encounter prepare name:"The toll bridge"')
    await table.do("dn", "/encounter prepare name:Crypt scenario:barrow")
    await table.do("dn", "click DN")
    lobby = (await table.do("dn", "click Start a fight")).messages[-1]
    assert lobby.labels[:3] == ["Crypt", "The toll bridge (draft)", "The barrow"]
    await table.do("dn", "click Crypt")
    assert "Crypt" in table.board().text


async def test_a_partys_unnamed_fight_is_named_after_the_foes_that_were_seen(table):
    await table.make_party("ana")
    await table.do("dn", "/encounter start")
    await table.do("dn", "/encounter add name:goblin count:2")
    await table.do("dn", f"/encounter add name:{LURKER['name']} monster:ogre hidden:true")
    await table.do("dn", "/encounter begin")
    assert "**The fight with 2 Goblins** is over" in (await table.do("dn", "/encounter end")).public
    await table.do("dn", "/encounter start")
    assert re.findall("━━ (.*) ━━", await journal(table)) == ["The fight with 2 Goblins", "The fight"]


@pytest.mark.parametrize(
    ("foes", "name"),
    [
        ([], "The fight"),
        (["Ogre", "Wolf", "Wolf 2"], "The fight with 2 Wolves and Ogre"),
        (["Harpy", "Harpy 2", "Spearman", "Spearman 2", "Rat"], "The fight with 2 Harpies, 2 Spearmen and others"),
        (["Shaman", "Shaman 2", "Lich", "Lich 2"], "The fight with 2 Shamans and 2 Liches"),
    ],
)
def test_a_fight_is_named_after_its_most_numerous_foes(foes, name):
    assert name_after_foes(foes) == name


# Called checks


@pytest.mark.parametrize("batch_bytes", [1, 2**20])
async def test_a_call_gives_its_reason_and_takes_two_lines_of_the_journal(table, monkeypatch, batch_bytes):
    monkeypatch.setattr(journal_service, "_BATCH_BYTES", batch_bytes)
    await table.make_party("ana", "ben")
    await table.do("dn", '/dn call capability:might reason:"to hold the *door*"')
    load_dice(table, 1, 20)
    await table.do("ana", "click Roll")
    await table.do("dn", "click Roll for the rest")
    _title, reason, aria, bo, _tally = call_text(table).split("\n")
    assert reason == r"*to hold the \*door\**"
    assert "the DN" not in aria and bo.endswith("(the DN rolled)")
    assert (await journal(table)).endswith(
        "\n\n🎲 The DN calls on Aria and Bo for a check of Might: to hold the *door*\n"
        "🎲 Passed: Aria. Failed: Bo (the DN rolled).\n\n"
    )


@both_systems
async def test_the_form_for_a_call_takes_a_reason(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", "click DN")
    answers = {"What to check": "Might" if rules == "moment" else "Strength", "Reason": "to lift the gate"}
    await fill(table, "dn", "click Call for a check", **answers)
    assert "*to lift the gate*" in call_text(table)


async def test_a_reason_has_a_limit_and_is_erased_with_its_author(table):
    await table.make_party("ana")
    assert "at most 200" in await table.refused("dn", f"/dn call capability:might reason:{'x' * 201}")
    await table.do("dn", "/dn call capability:might reason:portcullis")
    await table.do("dn", "/dn transfer member:ana")
    await erase(table, "dn")
    await table.advance(60)
    await table.do("ana", "click Roll")
    assert "portcullis" not in call_text(table) + await journal(table)


# Raises


async def test_the_button_under_an_award_answers_kindly_once_the_raises_are_taken(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn award target:Aria levels:1")
    assert "for others to choose" in (await table.do("ben", "click Choose a raise")).private
    await table.do("ana", "click Choose a raise")
    await table.do("ana", "click +1 Melee Strike")
    assert "Every raise has been chosen" in (await table.do("ana", "click Choose a raise")).private


async def test_the_raises_show_drn_values_as_the_sheet_does(table):
    await table.make_party(rules="drn")
    await join_as_ready_made(table, "ana", "drn")
    await table.do("dn", "/dn award target:party levels:1")
    sheet = (await table.do("ana", "/character show")).private.replace("*", "")
    raises = (await table.do("ana", "click Choose a raise")).private
    for stat in ("Attack", "Defense", "Protection"):
        assert re.search(rf"{stat} \d+", raises)[0] == re.search(rf"{stat} \d+", sheet)[0]
