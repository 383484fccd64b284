"""Plays Moment fights through the slash commands."""

import re

import pytest

from tests.cogs.fighters import FAR_OGRE
from tests.support.game import ARIA, LURKER, OGRE


async def test_a_strike_shows_its_arithmetic_and_is_not_repeated_when_the_phase_ends(table):
    await table.fight(ARIA, OGRE, to="melee")
    hit = await table.do("dn", '/strike as:Aria target:Ogre rolled:"9 3 4"')
    assert "**Ogre** for **11**" in hit.public
    assert "roll 14 or less: rolled 9 · damage 10 (2d6+3: 3, 4) + 3 Might − 2 DAR" in hit.public
    assert "by hand" in hit.public
    assert (await table.of("Ogre"))["life"] == 19
    answer = await table.do("dn", "/strike target:Aria rolled:13")
    (told,) = [message.text for message in answer.messages if not message.controls]
    assert "**Ogre** misses" in told and "11" not in told


@pytest.mark.parametrize(
    ("ogre", "options", "line", "needs", "lives"),
    [
        (OGRE, {}, 'as:Aria target:Ogre rolled:"14 3 4"', [14], (30, 19)),
        (OGRE, {}, "as:Aria target:Ogre rolled:15", [14], (30, 30)),
        (FAR_OGRE, {"range_bonus": True}, 'as:Aria target:Ogre rolled:"15 1"', [15], (30, 27)),
        (OGRE | {"at": "C10"}, {"range_bonus": True}, "as:Aria target:Ogre rolled:14", [13], (30, 30)),
        (
            OGRE,
            {"reckless": True},
            'as:Aria target:Ogre option:reckless rolled:"10 2 2 1 1 15 1 1 1 1"',
            [10, 15],
            (30, 20),
        ),
        (OGRE, {"exploit": True}, 'as:Aria target:Ogre option:exploit rolled:"5 1 1 16 2 2"', [14, 16], (30, 16)),
        (OGRE, {"knock_back": True}, 'as:Aria target:Ogre rolled:"2 6 6 11"', [14, 10], (30, 14)),
    ],
)
async def test_a_strike_matches_the_rulebooks_worked_examples(table, ogre, options, line, needs, lives):
    await table.fight(ARIA, ogre, to="melee" if ogre is OGRE else "missile", **options)
    text = (await table.do("dn", f"/strike {line}")).public
    assert [int(number) for number in re.findall(r"roll (\d+) or less", text)] == needs
    assert ((await table.of("Aria"))["life"], (await table.of("Ogre"))["life"]) == lives


async def test_defending_makes_the_ogre_need_nine(table):
    await table.fight(ARIA, OGRE, to="melee", defend=True)
    await table.do("ana", "/defend")
    assert "roll 9 or less (defended −3): rolled 10" in (await table.do("dn", "/strike target:Aria rolled:10")).public


@pytest.mark.parametrize(
    ("member", "line", "words"),
    [
        ("ana", "/move to:C4", "Movement"),
        ("ana", "/strike target:Orge", "Did you mean Ogre"),
        ("ana", "/strike target:Ogre as:Ogre", "not your fighter"),
        ("ana", '/strike target:Ogre weapon:"long sword"', "Melee"),
        ("ana", "/strike target:Ogre rolled:3", "hand_dice"),
        ("dn", "/strike as:Aria target:Ogre rolled:21", "d20"),
        ("dn", '/strike as:Aria target:Ogre rolled:"20 3"', "left over"),
        ("bo", "/strike target:Ogre", "/join"),
        ("ana", "/encounter next", "DN"),
        ("ana", "/dn damage target:Ogre amount:5", "DN"),
        ("dn", "/encounter next to:lunch", "management"),
        ("dn", "/encounter start", "has a fight already"),
        ("dn", "/encounter begin", "already"),
        ("ana", f"/parley say:{'a' * 1001}", "1000 characters"),
    ],
)
async def test_bad_input_is_refused_in_private_and_changes_nothing(table, member, line, words):
    await table.fight(ARIA, FAR_OGRE, to="missile")
    assert words in await table.refused(member, line)


async def test_a_second_strike_and_a_hex_out_of_reach_are_refused(table):
    await table.fight(ARIA | {"at": "A1"}, FAR_OGRE, to="missile")
    await table.do("ana", "/strike target:Ogre")
    assert "one strike a Moment" in await table.refused("ana", "/strike target:Ogre")
    assert "as far as" in await table.refused("ana", "/move to:L1")


async def test_names_match_in_any_case_and_are_never_guessed(table):
    await table.fight(ARIA, OGRE | {"name": "Goblin", "at": "C5", "count": 2}, to="missile")
    assert "Goblin or Goblin 2" in await table.refused("ana", "/strike target:gob")
    assert list((await table.suggest("ana", "/strike", "target", "2go")).values()) == ["Goblin 2"]
    assert "Goblin 2" in (await table.do("ana", '/strike target:"GOBLIN2" weapon:"Short  Bow"')).public


async def test_three_rats_each_have_a_name_a_place_and_health(table):
    await table.do("dn", "/encounter start")
    for _ in range(3):
        await table.do("dn", "/encounter add name:Rat")
    await table.do("dn", '/dn damage target:"Rat 2" amount:1')
    rats = (await table.state())["fighters"]
    assert {name: rat["life"] for name, rat in rats.items()} == {"Rat": 3, "Rat 2": 2, "Rat 3": 3}
    assert len({rat["at"] for rat in rats.values()}) == 3


async def test_damage_never_heals(table):
    await table.fight(ARIA, OGRE | {"damage": "1d4-5"}, to="melee")
    await table.do("dn", "/dn damage target:Aria amount:4")
    await table.do("dn", "/dn damage target:Aria amount:1d4-5")
    await table.do("ana", "/done")
    await table.do("dn", '/strike target:Aria rolled:"1 4"')
    assert (await table.of("Aria"))["life"] == 26


@pytest.mark.parametrize("name", ["<@&123>", "**Bob", "@everyone", "`x` ||y", "[a](http://b)"])
async def test_a_name_shows_as_typed_and_pings_nobody(table, name):
    await table.fight(ARIA, OGRE | {"name": name}, to="melee")
    hit = await table.do("dn", '/strike as:Aria target:nearest rolled:"1 1 1" say:"@everyone **hi"')
    assert hit.pings == ("dn",)
    assert name in hit.public.replace("\\", "")
    for line in hit.messages[0].embeds[0]["description"].split("\n"):
        assert line.replace("\\*", "").count("**") % 2 == 0


@pytest.mark.parametrize("add_method", ["add_channel", "add_thread", "add_forum_post", "add_voice"])
async def test_each_kind_of_channel_holds_its_own_fight(table, add_method):
    other = getattr(table, add_method)("other")
    await table.fight(ARIA, OGRE, to="melee")
    await table.fight(ARIA, OGRE, to="melee", channel=other)
    await table.do("dn", '/strike as:Aria target:Ogre rolled:"9 3 4"', other)
    assert [(await table.of("Ogre", channel))["life"] for channel in (None, other)] == [30, 19]
    assert "wounded" in table.board(other).text


async def test_a_restart_loses_nothing(table):
    await table.fight(ARIA, OGRE, LURKER, to="melee")
    await table.do("dn", '/strike as:Aria target:Ogre rolled:"9 3 4"')
    before = await table.state()
    assert not (await table.restart()).messages
    assert await table.state() == before
    await table.do("dn", "/undo")
    assert (await table.of("Ogre"))["life"] == 30


async def test_the_dn_hands_over_and_a_manager_takes_over_in_public(table):
    await table.fight(ARIA, OGRE)
    assert "Manage Server" in await table.refused("ana", "/dn transfer")
    await table.do("dn", "/dn transfer member:bo")
    await table.refused("dn", "/encounter next")
    await table.do("bo", "/encounter next")
    assert "uses Manage Server" in (await table.do("admin", "/dn transfer")).public
    await table.do("admin", "/dn assign target:Ogre member:cy")
    await table.do("cy", "/done")


async def test_joining_claims_a_free_fighter_and_leaving_takes_it_out(table):
    await table.fight(ARIA | {"player": None}, OGRE)
    assert "@bo now plays **Aria**" in (await table.do("bo", "/join")).public
    assert "as Aria" in (await table.do("bo", "/join")).private
    assert "surrenders" in (await table.do("bo", "/leave how:surrender")).public
    assert list((await table.state())["fighters"]) == ["Ogre"]


async def test_a_won_fight_stays_open_until_the_dn_ends_it_with_a_summary(table):
    await table.fight(ARIA, OGRE | {"life": 5}, to="melee")
    await table.do("dn", '/strike as:Aria target:Ogre rolled:"9 3 4"')
    assert "The Party wins" in table.board().text
    ended = await table.do("dn", "/encounter end")
    assert "**The Party wins** after 1 Moment." in ended.public
    assert "**Aria**: dealt 11, took 0, felled 1" in ended.public
    assert await table.state() is None
    assert "no fight" in await table.refused("ana", "/done")
