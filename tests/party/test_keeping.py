"""Parties, drafts and the story, through exports, imports, erasures and backups."""

import base64
import gzip
import io
import json
from unittest.mock import patch

import pytest
from PIL import Image

from bot import doctor
from bot.files import pictures
from bot.service import campaign_file, campaign_writer, transfer
from bot.service.servers import MAX_DEPARTED_SECONDS
from bot.store import maintenance
from tests.service.stored import is_stored, run_sql
from tests.support.game import OGRE, Game

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
IMPORT = "/campaign import file:campaign.json.gz"
REPLACE = f"{IMPORT} replace:true"
GOBLIN = {"monster": "goblin"}
TABLES = ("encounters", "characters", "party_channels", "posts", "post_pictures", "portraits", "steps", "snapshots")


def png():
    file = io.BytesIO()
    Image.new("RGB", (60, 40), (0, 200, 0)).save(file, "PNG")
    return file.getvalue()


PICTURES = {"green.png": png()}


async def play_campaign(table, rules="moment"):
    """Make a party with a wound, loot, a level, an open call, a story with pictures, and a draft."""
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", "/dn damage target:Aria amount:3")
    await table.do("dn", '/dn give target:Aria item:"40 gold"')
    await table.do("dn", "/dn give target:stash item:rope")
    await table.do("dn", '/narrate text:"The door groans." image:green.png', files=PICTURES)
    await table.do("ana", '/say text:"Xyzzy [[1d6]]" portrait:green.png', files=PICTURES)
    await table.do("dn", '/say text:"Who goes there?" as:Porter portrait:green.png', files=PICTURES)
    await table.do("dn", "/encounter prepare name:Crypt")


async def export(table):
    return (await table.do("admin", "/campaign export")).files


async def export_document(table):
    return json.loads(gzip.decompress((await export(table))["campaign.json.gz"]))


def as_files(document):
    return {"campaign.json.gz": json.dumps(document).encode()}


def parties_in(document):
    return [fight for fight in document["encounters"] if fight["head"]["is_party"]]


def edit_current_state(fight, edit):
    """Change the newest snapshot of an exported encounter by `edit(state)`, and drop the others."""
    snapshot = fight["snapshots"][0]
    state = json.loads(snapshot["state"])
    edit(state)
    fight["snapshots"] = [snapshot | {"state": json.dumps(state)}]


def count_rows(table):
    return {name: run_sql(table, f"SELECT count(*) FROM {name}")[0][0] for name in TABLES}


async def journal(table, member="dn", channel=None):
    return (await table.do(member, "/party journal", channel)).files["journal.txt"].decode()


async def erase(table, member):
    await table.do(member, "/privacy")
    await table.do(member, "click Erase my data")


# Exporting and importing


@both_systems
async def test_a_party_comes_back_whole_under_another_id(table, rules):
    await play_campaign(table, rules)
    side = table.add_channel("side")
    await table.do("dn", "/party use name:Lanterns", side)
    before = await table.party(), await journal(table), count_rows(table)
    ((old_id,),) = run_sql(table, "SELECT id FROM encounters WHERE is_party")
    result = await table.do("admin", REPLACE, files=await export(table))
    assert "0 fights, 1 party and 1 draft." in result.private
    assert (await table.party(side), await journal(table), count_rows(table)) == before
    ((new_id,),) = run_sql(table, "SELECT id FROM encounters WHERE is_party")
    assert new_id != old_id
    assert run_sql(table, "SELECT party FROM characters") == [(new_id,), (new_id,)]
    assert len(table.boards(side)) == 1
    await table.do("dn", "/undo")
    assert (await table.party())["stash"] == {}
    await table.do("dn", "/encounter start scenario:Crypt")
    await table.do("dn", "/encounter end")
    await table.do("ana", "/party leave")
    assert "40 gold" in (await table.do("ana", "/character show")).private


async def test_a_party_in_a_fight_waits_on_another_server_until_its_dn_fetches_it(table):
    await play_campaign(table)
    await table.fight(OGRE)
    before = await table.state(), await table.party(), await journal(table)
    posted_at_home = len(table.messages())
    elsewhere = table.add_guild("Elsewhere")
    files = await export(table)
    assert "1 party has no channel here" in (await table.do("admin", IMPORT, elsewhere, files)).private
    await table.restart()
    assert await table.party(elsewhere) is None
    await table.refused("ana", "/party use name:Lanterns", elsewhere)
    await table.do("dn", "/party use name:Lanterns", elsewhere)
    assert (await table.state(elsewhere), await table.party(elsewhere), await journal(table, "dn", elsewhere)) == before
    assert len(table.boards(elsewhere)) == 1
    await table.do("dn", "/dn damage target:Aria amount:1", elsewhere)
    assert (await table.state(), await table.party()) == before[:2]
    assert len(table.messages()) <= posted_at_home + 1  # The export was announced.


async def test_manage_server_can_fetch_a_party_that_has_no_channel_and_no_other(table):
    await table.make_party("ana")
    assert "you run none" in await table.refused("admin", "/party use name:Lanterns", table.add_channel("side"))
    elsewhere = table.add_guild("Elsewhere")
    await table.do("admin", IMPORT, elsewhere, await export(table))
    await table.do("admin", "/party use name:Lanterns", elsewhere)
    await table.do("admin", "/dn transfer", elsewhere)
    await table.do("admin", "/dn damage target:Aria amount:1", elsewhere)


async def test_no_channel_of_another_server_comes_in_with_a_file(table):
    await table.make_party("ana")
    await table.fight(OGRE)
    await table.do("dn", "/encounter end")
    foreign = table.add_guild("Elsewhere")
    document = await export_document(table)
    (party,) = parties_in(document)
    party["head"]["channel"] = foreign
    party["channels"].append(foreign)
    for step in party["steps"]:
        step["channel"] = foreign
    await table.do("admin", REPLACE, files=as_files(document))
    await table.do("dn", "/undo")
    assert "Ogre" in table.board().text
    assert table.messages(channel=foreign) == []
    assert run_sql(table, "SELECT channel FROM party_channels") == [(table.channel,)]


async def test_a_disbanded_party_is_imported_with_its_characters_free_and_can_be_brought_back(table):
    await table.make_party("ana")
    await table.do("dn", "/party disband")
    await table.do("admin", REPLACE, files=await export(table))
    assert run_sql(table, "SELECT party FROM characters") == [(0,)]
    await table.do("dn", "/undo")
    assert list((await table.party())["members"]) == ["Aria"]


async def test_only_a_partys_state_says_which_characters_are_in_it_and_how_they_are(table):
    await table.make_party("ana")
    await table.do("ben", "/character create name:Loner")
    document = await export_document(table)
    for character in document["characters"]:
        character |= {"party": parties_in(document)[0]["head"]["id"], "wear": {"life": 9}}
    await table.do("admin", REPLACE, files=as_files(document))
    rows = run_sql(table, "SELECT sheet ->> 'name', party != 0, wear ->> 'life' IS 9 FROM characters ORDER BY 1")
    assert rows == [("Aria", 1, 0), ("Loner", 0, 1)]


def steal_character(document):
    edit_current_state(parties_in(document)[0], lambda state: state["fighters"]["Aria"].update(owner=77))


def steal_character_in_history(document):
    party = parties_in(document)[0]
    current = party["snapshots"][0]
    state = json.loads(current["state"])
    state["fighters"]["Aria"]["owner"] = 77
    party["snapshots"] = [current, current | {"depth": current["depth"] - 1, "state": json.dumps(state)}]


def copy_party(document):
    document["encounters"].append(parties_in(document)[0] | {"channels": []})


def share_channel(document):
    document["encounters"].append(parties_in(document)[0])


def drop_character(document):
    del document["characters"][0]


def pass_party_off_as_fight(document):
    party = parties_in(document)[0]
    party["head"]["is_party"] = False
    del party["channels"], party["posts"]


def pass_party_off_as_disbanded(document):
    parties_in(document)[0]["head"]["ended_at"] = 1


def steal_draft(document):
    document["encounters"][-1]["head"]["draft_of"] = 77


def spoil_picture(document):
    parties_in(document)[0]["posts"][0]["picture"] = base64.b64encode(b"<svg/>").decode()


def hide_picture_in_speech(document):
    posts = parties_in(document)[0]["posts"]
    posts[1]["picture"] = posts[0]["picture"]


def break_speaker(document):
    parties_in(document)[0]["posts"][1]["speaker"] = "Aria\nAria receives 500 gold."


def owe_gold(document):
    document["characters"][0]["belongings"] = {"items": [{"name": "gold", "count": -5}]}


REFUSALS = {
    steal_character: "does not own it",
    steal_character_in_history: "does not own it",
    copy_party: "in two parties",
    share_channel: "a channel has two parties",
    drop_character: "that the server does not",
    pass_party_off_as_fight: "not its own",
    pass_party_off_as_disbanded: "both disbanded and not",
    steal_draft: "not its own",
    spoil_picture: "pictures cannot be read",
    hide_picture_in_speech: "damaged",
    break_speaker: "speaker",
    owe_gold: "cannot give it",
}


async def test_an_edited_file_is_refused_and_changes_nothing(table):
    await play_campaign(table)
    original = json.dumps(await export_document(table))
    before = count_rows(table)
    for edit, refusal in REFUSALS.items():
        document = json.loads(original)
        edit(document)
        assert refusal in await table.refused("admin", REPLACE, files=as_files(document)), edit.__name__
        assert count_rows(table) == before


async def test_a_files_pictures_are_encoded_afresh_and_its_posts_name_no_message(table):
    await play_campaign(table)
    document = await export_document(table)
    (party,) = parties_in(document)
    smuggled = base64.b64encode(png() + b"Contraband").decode()
    party["posts"][0] |= {"picture": smuggled, "messages": [123]}
    party["portraits"][0]["picture"] = smuggled
    await table.do("admin", REPLACE, files=as_files(document))
    assert not is_stored(table, "Contraband")
    contents = run_sql(table, "SELECT content FROM post_pictures UNION ALL SELECT content FROM portraits")
    assert [Image.open(io.BytesIO(content)).format for (content,) in contents] == ["WEBP", "JPEG", "JPEG"]
    assert run_sql(table, "SELECT DISTINCT messages FROM posts") == [("[]",)]


async def test_a_files_pictures_are_held_to_the_servers_limit(table, monkeypatch):
    await play_campaign(table)
    files = await export(table)
    monkeypatch.setattr(pictures, "MAX_SERVER_BYTES", 100)
    assert "MB of pictures" in await table.refused("admin", REPLACE, files=files)


@pytest.mark.parametrize(
    ("room", "notice", "portraits"), [(2, "for the pictures of posts, which", 2), (1, "for portraits", 0)]
)
async def test_an_export_leaves_out_the_pictures_that_do_not_fit_and_says_so(
    table, monkeypatch, room, notice, portraits
):
    await play_campaign(table)
    monkeypatch.setattr(campaign_file, "MAX_PICTURES", room)
    outcome = await table.do("admin", "/campaign export")
    assert notice in outcome.private
    assert "undo" not in outcome.private
    await table.do("admin", REPLACE, files=outcome.files)
    rows = count_rows(table)
    assert (rows["posts"], rows["post_pictures"], rows["portraits"]) == (3, 0, portraits)


async def test_an_export_that_play_has_overtaken_is_written_again(table):
    await table.make_party("ana")
    write = campaign_writer.write
    document = await export_document(table)
    drop_character(document)
    overtaken = [campaign_writer.WrittenFile(json.dumps(document).encode(), damaged_fights=0)]

    async def write_overtaken_once(*arguments):
        return overtaken.pop() if overtaken else await write(*arguments)

    with patch.object(transfer.campaign_writer, "write", write_overtaken_once):
        files = await export(table)
    assert not overtaken
    await table.do("admin", REPLACE, files=files)


# Erasing


async def test_privacy_counts_what_a_member_has_in_parties(table):
    await play_campaign(table)
    assert "0 fights, 1 party, 1 draft, 2 posts, 1 picture, 1 portrait." in (await table.do("dn", "/privacy")).private
    assert "0 fights, 1 party, 1 post, 1 portrait." in (await table.do("ana", "/privacy")).private


@both_systems
async def test_an_erased_player_is_out_of_every_state_of_a_party_that_plays_on(table, rules):
    await play_campaign(table, rules)
    await table.do("dn", "/portrait as:Aria image:green.png", files=PICTURES)
    await table.do("dn", f'/narrate text:"Your turn, <@{table.member("ana").id}>."')
    await table.fight(GOBLIN, rules=rules)
    await erase(table, "ana")
    assert not is_stored(table, table.member("ana").id)
    assert not is_stored(table, "Xyzzy")
    assert run_sql(table, "SELECT name FROM portraits") == [("Porter",)]
    assert "The door groans." in await journal(table, "ben")
    await table.do("admin", REPLACE, files=await export(table))
    while "Bo" in (members := (await table.party())["members"]):
        assert list(members) == ["Bo"]
        await table.do("dn", "/undo")


async def test_a_check_does_not_wait_for_an_erased_player(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn call capability:might")
    await erase(table, "ana")
    assert not is_stored(table, table.member("ana").id)
    await table.do("ben", "click Roll")
    assert not [message for message in table.messages() if "Roll" in message.labels]


async def test_a_name_that_holds_the_members_own_is_erased_from_a_partys_log_and_posts(table):
    await table.make_party()
    await table.do("zebulon", "click Join")
    await table.do("zebulon", "click New Knight")
    await table.do("dn", '/narrate text:"Zebulon the Knight snores."')
    await table.do("zebulon", "/party leave")
    await table.do("zebulon", "/character delete character:zebulon")
    await table.do("zebulon", "click Delete")
    await erase(table, "zebulon")
    assert not is_stored(table, "zebulon")
    assert "Former Knight snores." in await journal(table)


async def test_a_party_outlives_the_erasure_of_its_dn_whose_drafts_and_story_go(table):
    await play_campaign(table)
    await erase(table, "dn")
    for trace in (table.member("dn").id, "The door groans", "Porter", "Crypt"):
        assert not is_stored(table, trace)
    assert count_rows(table)["post_pictures"] == 0
    await table.do("ana", '/give target:Bo item:"5 gold"')
    await table.do("ben", "/party rest")
    await table.do("admin", "/dn transfer")
    await table.do("admin", "/encounter start")
    assert (await table.in_party("Bo"))["items"]["gold"] == 5


async def test_erasing_is_no_way_back_into_a_party_even_after_its_fight(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/party leave character:Aria")
    await erase(table, "ana")
    await table.fight(OGRE)
    await table.do("dn", "/encounter end")
    await table.do("ana", "/character create name:Ash")
    assert "asks to join" in (await table.do("ana", "/party join")).public


async def test_erasing_a_server_leaves_nothing_of_its_parties_or_posts(table):
    await play_campaign(table)
    await table.do("dn", '/narrate text:"Elsewhere." image:green.png', table.add_channel("side"), PICTURES)
    await table.do("admin", "/campaign delete")
    await table.do("admin", "click Erase everything")
    assert count_rows(table) == dict.fromkeys(TABLES, 0)
    assert not table.boards()
    await table.make_party("ana")


async def test_a_server_that_has_only_posts_is_erased_after_it_removes_the_bot(table):
    await table.do("admin", '/narrate text:"Xyzzy"')
    await table.bot.service.servers.reconcile(set())
    await table.advance(MAX_DEPARTED_SECONDS + 2)
    assert not is_stored(table, "Xyzzy")


# Backing up


async def test_a_backup_holds_the_whole_campaign_and_the_doctor_counts_it(tmp_path):
    async with Game(tmp_path) as table:
        await play_campaign(table)
        before = await table.party(), await journal(table), count_rows(table)
        maintenance.backup(table.settings.db, tmp_path / "backup.db")
        finding = doctor._check_database(tmp_path / "backup.db", in_use=False)
        assert "0 fights going on, 1 party, 1 draft and 0.0 MB of pictures." in finding.text
    async with Game(tmp_path, db=tmp_path / "backup.db") as table:
        assert (await table.party(), await journal(table), count_rows(table)) == before
