"""The DN decides who joins, and is told of a sheet that has more than it should."""

import json

import pytest

from bot.rules.systems import SYSTEMS
from tests.support.game import ARIA, OGRE

SQUIRE = {"name": "Squire", "side": "party", "strike": 9, "damage": "1d6", "life": 8}
CAPABILITIES = ("might", "agility", "magic", "perception", "intellect", "persuasion", "vitality", "durability")


async def set_up(table, joining="open", rules="moment"):
    """Set up a fight that has a free fighter, and give `eve` a ready-made character called Crow."""
    fighters = (ARIA, OGRE, SQUIRE) if rules == "moment" else ()
    await table.fight(*fighters, rules=rules, begin=False, joining=joining)
    await table.do("eve", "/character create name:Crow")


async def fighter_names(table):
    return set((await table.state())["fighters"])


async def import_crow(table, **values):
    """Replace Crow with a sheet of these values. Under Moment, each capability that is left out is 9."""
    scores = {} if "hp" in values else dict.fromkeys(CAPABILITIES, 9)
    sheet = json.dumps({"name": "Crow", **scores, **values}).encode()
    await table.do("eve", "/character import file:crow.json", files={"crow.json": sheet})


@pytest.mark.parametrize("line", ["/join", "/join character:Crow", "/join character:Squire", "click Join"])
async def test_nobody_joins_a_closed_fight(table, line):
    await set_up(table, "closed")
    assert "closed" in await table.refused("eve", line)


async def test_a_menu_that_was_opened_before_joining_closed_makes_no_character(table):
    await set_up(table)
    await table.do("bo", "click Join")
    await table.do("dn", "/encounter options name:joining value:closed")
    assert "closed" in await table.refused("bo", "click New Knight")
    assert "none yet" in (await table.do("bo", "/character list")).private


async def test_the_dn_is_pinged_and_admits_with_one_tap_even_after_a_restart(table):
    await set_up(table, "approve")
    asked = await table.do("eve", "/join")
    assert asked.pings == ("dn",)
    assert "asks to join as **Crow**" in asked.public
    assert "Crow" not in await fighter_names(table)
    assert "already" in await table.refused("eve", "/join")
    assert "DN" in await table.refused("eve", "click Admit")
    await table.restart()
    assert (await table.do("dn", "click Admit")).pings == ("eve",)
    assert "as Crow" in (await table.do("eve", "/join")).private


@pytest.mark.parametrize("joining", ["approve", "open"])
async def test_only_the_dn_reads_the_numbers_on_a_joiners_sheet(table, joining):
    await set_up(table, joining)
    await import_crow(table, weapons=[{"name": "long sword", "damage": "9999"}])
    await table.do("eve", "/join")
    assert "DN" in await table.refused("bo", "click Their sheet")
    assert "9999" in (await table.do("dn", "click Their sheet")).private
    assert ("Crow" in await fighter_names(table)) == (joining == "open")


async def test_an_answered_request_loses_its_buttons(table):
    await set_up(table, "approve")
    await table.do("eve", "/join")
    await table.do("dn", "click Decline")
    assert "No message offers" in (await table.type("dn", "click Admit")).private


async def test_a_request_that_was_answered_by_typing_refuses_its_buttons(table):
    await set_up(table, "approve")
    await table.do("eve", "/join")
    await table.do("dn", "/dn decline")
    assert "answered" in await table.refused("dn", "click Admit")


async def test_a_member_who_is_kept_out_is_offered_no_fighter(table):
    await set_up(table)
    await table.do("dn", "/encounter begin")
    await table.do("dn", "/dn decline member:eve keep_out:true")
    assert "keeping you out" in await table.refused("eve", "click Act")


async def test_claiming_by_tapping_waits_for_the_dns_typed_answer(table):
    await set_up(table, "approve")
    await table.do("bo", "click Join")
    asked = await table.do("bo", "click Play Squire")
    assert "asks to join" in asked.public
    assert asked.pings == ("dn",)
    await table.refused("bo", "/leave as:Squire")
    await table.do("dn", "/dn admit")
    await table.do("bo", "/leave as:Squire")


async def test_the_dns_panel_asks_for_approval_and_answers_a_request(table):
    await set_up(table)
    await table.do("dn", "/dn panel")
    await table.do("dn", "click Approve each join")
    await table.do("eve", "/join")
    assert "Waiting to join: 1" in (await table.do("dn", "/dn panel")).private
    assert (await table.do("dn", "click Admit Crow")).pings == ("eve",)
    assert "Crow" in await fighter_names(table)


async def test_a_declined_member_is_told_and_may_ask_again_unless_kept_out(table):
    await set_up(table, "approve")
    await table.do("eve", "/join")
    assert (await table.do("dn", "click Decline")).pings == ("eve",)
    assert "Crow" not in await fighter_names(table)
    await table.do("eve", "/join")
    await table.do("dn", "click Keep out")
    assert "/dn admit" in await table.refused("eve", "/join")


async def test_the_dn_must_name_the_member_when_two_are_waiting(table):
    await set_up(table, "approve")
    await table.do("eve", "/join")
    await table.do("bo", "/join character:Squire")
    assert "option member" in await table.refused("dn", "/dn admit")
    await table.do("dn", "/dn decline member:eve")
    assert (await table.do("dn", "/dn admit")).pings == ("bo",)


async def test_the_sheet_that_is_admitted_is_the_one_that_was_asked_for(table):
    await set_up(table, "approve")
    await table.do("eve", "/join")
    await import_crow(table, weapons=[{"name": "doom", "damage": "9999"}])
    await table.do("dn", "click Admit")
    assert "doom" not in (await table.do("dn", "/character show character:Crow")).private


async def test_a_request_whose_place_was_taken_meanwhile_is_seated_elsewhere(table):
    await set_up(table, "approve")
    await table.do("eve", "/join at:A1")
    await table.do("dn", "/dn place target:Ogre at:A1")
    await table.do("dn", "click Admit")
    assert (await table.of("Crow"))["at"] != "A1"


@pytest.mark.parametrize("way_back", ["/dn admit member:eve", "/dn admit", "click Let them back", "/undo"])
async def test_a_removed_member_stays_out_with_any_character_until_let_back(table, way_back):
    await set_up(table)
    await table.do("eve", "/join")
    await table.do("dn", "/dn remove target:Crow")
    await table.do("eve", "/character create name:Rook")
    for line in ("/join character:Crow", "/join character:Rook", "/join character:Squire", "click Join"):
        assert "/dn admit" in await table.refused("eve", line)
    await table.refused("eve", "/dn admit member:eve")
    await table.do("dn", way_back)
    await table.do("eve", "/join character:Rook")


async def test_a_member_who_leaves_may_return_unless_the_dn_keeps_them_out(table):
    await set_up(table)
    for line in ("/join", "/leave", "/join", "/leave"):
        await table.do("eve", line)
    await table.do("dn", "/dn decline member:eve keep_out:true")
    assert "/dn admit" in await table.refused("eve", "/join")


@pytest.mark.parametrize("joining", ["open", "approve"])
@pytest.mark.parametrize(
    ("rules", "values", "words"),
    [
        ("moment", {"weapons": [{"name": "long sword", "damage": "9999"}]}, "gear of its own: long sword"),
        ("moment", {"might": 30}, "21 points where the spread has 20 (might 30)"),
        ("moment", {"natural_dar": 9}, "natural DAR 9"),
        ("moment", {"modifiers": ["Ring +50 DAR"]}, "Ring +50 DAR"),
        ("drn", {"hp": 26}, "16 points where the spread has 15 (hp 26)"),
        ("drn", {"hp": 10, "attack": 15}, "attack 15"),
    ],
)
async def test_the_dn_is_told_what_is_irregular_on_a_sheet(table, joining, rules, values, words):
    await set_up(table, joining, rules)
    await import_crow(table, **values)
    joined = await table.do("eve", "/join")
    assert words in joined.public
    assert joined.pings == ("dn",)


@pytest.mark.parametrize(("author", "is_told"), [("dn", False), ("eve", True)])
async def test_library_gear_counts_as_ones_own_only_for_its_author(table, author, is_told):
    await table.do(author, "/library add kind:weapon name:doom details:damage=9999")
    await set_up(table)
    await table.do("eve", "/character equip item:doom")
    assert ("gear of its own: doom" in (await table.do("eve", "/join")).public) is is_told


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_ready_made_characters_raise_nothing_even_where_the_library_replaces_their_gear(table, rules):
    await table.do("dn", f"/library edit name:dagger details:damage=9 rules:{rules}")
    await set_up(table, rules=rules)
    for kind in SYSTEMS[rules].sheets.starter.names("character"):
        await table.do("eve", f"/character create name:{kind} method:{kind}")
        joined = await table.do("eve", f"/join character:{kind}")
        assert "For the DN" not in joined.public
        assert not joined.pings


async def test_withdrawing_a_request_does_not_escape_being_kept_out(table):
    await set_up(table, "approve")
    await table.do("eve", "/join")
    await table.do("eve", "/undo")
    assert "withdrawn" in await table.refused("dn", "click Admit")
    await table.do("dn", "click Keep out")
    assert "/dn admit" in await table.refused("eve", "/join")


@pytest.mark.parametrize("is_kept_out", [False, True])
async def test_erasing_takes_a_waiting_or_barred_member_out_of_the_fight(table, is_kept_out):
    await set_up(table, "approve")
    await import_crow(table, weapons=[{"name": "doom", "damage": "9999"}])
    await table.do("eve", "/join")
    if is_kept_out:
        await table.do("dn", "click Keep out")
    await table.do("eve", "/privacy")
    await table.do("eve", "click Erase my data")
    for content in (await table.do("dn", "/encounter export")).files.values():
        for trace in (str(table.member("eve").id), "Crow", "doom"):
            assert trace.encode() not in content


async def test_a_request_to_an_erased_dn_says_how_to_fill_the_seat(table):
    await set_up(table, "approve")
    await table.do("dn", "/privacy")
    await table.do("dn", "click Erase my data")
    asked = await table.do("eve", "/join")
    assert "no DN to answer" in asked.public
    assert not asked.pings
