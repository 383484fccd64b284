"""Giving, taking, using and putting on items, in a party and out of one."""

import json

import pytest

from bot.rules import codec, holdings, items
from bot.rules.moment.gear import Weapon
from tests.rules.moment.game import Game, aria, ogre
from tests.support.game import ARIA, HEROES, LURKER, OGRE

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
POTION = "healing potion"
FOES = {"moment": OGRE, "drn": {"name": "Ogre", "hp": 30, "at": "K9"}}


async def items_of(table, name):
    return (await table.in_party(name))["items"]


async def stash(table):
    return (await table.party())["stash"]


async def stored(table, member="ana"):
    """Return the table of a member's character, as it is exported."""
    (content,) = (await table.do(member, "/character export format:json")).files.values()
    return json.loads(content)["character"][0]


async def stored_items(table, member="ana"):
    return (await stored(table, member)).get("belongings", {}).get("items", [])


async def create(table, *members, rules="moment"):
    for member in members:
        await table.do(member, f"/character create rules:{rules} {HEROES[rules][member]}")


async def fight_without_party(table, *members, rules="moment", channel=None):
    await table.fight(FOES[rules], rules=rules, channel=channel, begin=False)
    for member in members:
        await table.do(member, "/join", channel)


# In a party


@both_systems
async def test_things_pass_between_the_dn_the_players_and_the_stash(table, rules):
    await table.make_party("ana", "ben", rules=rules)
    assert "**Aria** receives **40 gold**" in (await table.do("dn", '/dn give target:Aria item:"40 gp"')).public
    await table.do("dn", "/dn give target:stash item:torch count:3")
    assert "gives **15 gold** to **Bo**" in (await table.do("ana", '/give target:bo item:"15 Gold"')).public
    assert (
        "takes **torch ×2** from the stash"
        in (await table.do("ben", '/give as:stash target:me item:"2 Torches"')).public
    )
    await table.do("ana", "/give target:stash item:gold count:5")
    await table.do("dn", '/dn take target:Bo item:"all gold"')
    assert "spends **4 gold**: ale" in (await table.do("ana", '/manage action:use item:"4 gold" note:ale')).public
    await table.do("ben", "/manage action:drop item:torch")
    assert await items_of(table, "Aria") == {"gold": 16, POTION: 1}
    assert (await items_of(table, "Bo"))["torch"] == 1
    assert await stash(table) == {"torch": 1, "gold": 5}
    assert "16 gold" in (await table.do("ana", "/character show")).private


@pytest.mark.parametrize(
    ("member", "line", "cause"),
    [
        ("ana", "/give target:Bo item:rope", "has no “rope”"),
        ("ana", "/give target:Bo item:silver", "has no “silver”"),
        ("ana", "/give target:Bo item:gold count:11", "only 10 gold"),
        ("ana", "/give target:Bo item:gold count:-1", "runs from 1"),
        ("ana", "/give target:Bo item:gold count:0", "runs from 1"),
        ("ana", "/give target:Aria item:gold", "as:stash"),
        ("ben", "/give as:Aria target:Bo item:gold", "not your fighter"),
        ("cy", "/give as:stash target:Bo item:gold", "Only the party's players"),
        ("ana", "/dn give target:Aria item:gold", "DN"),
        ("dn", "/dn take target:party item:gold count:1", "Bo has no"),
        ("dn", '/dn give target:Bo item:"2d6 gold"', "dice"),
    ],
)
async def test_bad_giving_is_refused(table, member, line, cause):
    await table.make_party("ana", "ben")
    await table.do("dn", '/dn give target:"Aria, stash" item:"10 gold"')
    await table.do("dn", '/dn give target:Aria item:"silver ring"')
    assert cause in await table.refused(member, line)


async def test_two_who_take_the_last_potion_at_once_get_one_between_them(table):
    await table.make_party("ana", "ben")
    await table.do("dn", '/dn give target:stash item:"strong healing potion"')
    line = '/give as:stash target:me item:"strong healing potion"'
    outcomes = await table.together(("ana", line), ("ben", line))
    assert sorted(outcome.ok for outcome in outcomes) == [False, True]
    counts = [(await items_of(table, name)).get("strong healing potion", 0) for name in ("Aria", "Bo")]
    assert (sorted(counts), await stash(table)) == ([0, 1], {})


@both_systems
async def test_kit_is_drunk_first_and_what_was_given_is_gone_for_good(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", f'/dn give target:Aria item:"{POTION}"')
    for drunk, left_after_rest in ((1, 2), (2, 1)):
        for _ in range(drunk):
            await table.do("dn", "/dn set target:Aria stat:life value:1")
            await table.do("ana", "/manage action:potion")
        await table.do("ana", "/party rest")
        assert await items_of(table, "Aria") == {POTION: left_after_rest}


@both_systems
async def test_handing_kit_over_and_resting_makes_no_potions(table, rules):
    await table.make_party("ana", rules=rules)
    assert "no rest brings it back" in (await table.do("ana", "/give target:stash item:potion")).public
    await table.do("ana", "/party rest")
    assert (await items_of(table, "Aria"), await stash(table)) == ({}, {POTION: 1})


async def test_a_wand_keeps_its_charges_from_hand_to_hand_and_outlasts_its_entry(table):
    await table.make_party("ana", "ben")
    wand = {"wand": [{"name": "twig", "spell": "Mend", "charges": 2}], "rules": "moment"}
    await table.do("dn", "/library import file:w.json", files={"w.json": json.dumps(wand).encode()})
    await table.do("dn", "/dn give target:Bo item:twig")
    await table.do("dn", "/library remove name:twig")
    await table.do("dn", "/dn damage target:Aria amount:25")
    await table.do("ben", "/cast spell:twig target:Aria")
    assert "twig (1 charge)" in (await table.do("ben", "/give target:stash item:twig")).public
    await table.do("ben", "/give as:stash target:Bo item:twig")
    await table.do("ben", "/cast spell:twig target:Aria")
    await table.do("ben", "/party rest")
    assert "twig" not in await items_of(table, "Bo")


@pytest.mark.parametrize(
    ("rules", "spare", "slot", "old"),
    [
        ("moment", "leather", "armor", ["mail"]),
        ("moment", "war axe", "weapons", ["long sword"]),
        ("moment", "buckler", "shield", []),
        ("drn", "leather", "armor", []),
        ("drn", "axe", "weapons", ["sword"]),
        ("drn", "buckler", "shield", []),
    ],
)
async def test_a_spare_is_put_on_for_good_and_the_old_one_becomes_an_item(table, rules, spare, slot, old):
    await table.make_party("ana", rules=rules)
    await table.refused("ana", f'/manage action:swap item:"{spare}"')
    await table.do("dn", f'/dn give target:Aria item:"{spare}"')
    await table.do("ana", f'/manage action:swap item:"{spare}"')
    await table.fight(FOES[rules], rules=rules)
    await table.do("dn", "/encounter end")
    assert (await stored(table))[slot] in (spare, [spare])
    assert await stored_items(table) == old


async def test_changing_gear_in_a_drn_fight_costs_actions(table):
    await table.make_party("ana", rules="drn")
    for spare in ("buckler", "leather"):
        await table.do("dn", f"/dn give target:Aria item:{spare}")
    await table.fight(FOES["drn"] | {"dexterity": 1}, rules="drn")
    assert "1 Minor action, 2 left" in (await table.do("ana", "/manage action:swap item:buckler")).public
    assert "the Main action" in (await table.do("ana", "/manage action:use item:leather")).public
    await table.do("ana", "/manage action:stow item:buckler")
    assert await items_of(table, "Aria") == {"buckler": 1, POTION: 1}


async def test_a_held_swap_does_not_conjure_armour_that_was_given_away_meanwhile(table):
    await table.make_party("ana")
    await table.do("dn", "/dn give target:Aria item:leather")
    await table.fight(OGRE | {"at": "K9"})
    await table.do("ana", "/manage action:swap item:leather")
    await table.do("ana", "/give target:stash item:leather")
    assert "has no “leather”" in (await table.do("dn", "/encounter next to:management")).public
    assert (await stored(table))["armor"] == "mail"


async def test_a_dismissed_companion_leaves_its_items_in_the_stash(table):
    await table.make_party("ana")
    await table.do("dn", "/encounter add name:Porter companion:1")
    await table.do("dn", '/dn give target:"Porter, stash" item:"5 gold"')
    await table.do("dn", "/dn remove target:Porter")
    assert await stash(table) == {"gold": 10}


async def test_what_foes_and_the_hidden_have_is_secret(table):
    await table.make_party("ana")
    await table.fight(OGRE, LURKER)
    for line in (
        "/dn give target:Ogre item:ruby",
        "/dn give target:Lurker item:ruby",
        "/dn take target:Ogre item:ruby",
    ):
        assert not (await table.do("dn", line)).public
    assert "Lurker" not in (await table.refused("ana", "/give target:Lur item:potion"))
    public = (await table.do("dn", "/give as:Lurker target:Aria item:ruby")).public
    assert "**Aria** receives **ruby**" in public
    assert "Lurker" not in public + (await table.do("ana", "/recap")).private
    await table.do("dn", "/dn give target:Ogre item:emerald")
    assert not await table.suggest("ana", "/dn take", "item", target="Ogre")
    assert not await table.suggest("ana", "/give", "item", as_="Ogre")
    assert await table.suggest("dn", "/dn take", "item", target="Ogre") == {"emerald · has 1": "emerald"}


# In the rules


def test_a_weapon_that_gets_used_up_is_thrown_straight_from_the_items():
    game = Game(aria(), ogre("C6"), phase="missile")
    items.set_items(game["Aria"], (items.from_entry(Weapon(name="acid", damage="1d6", range=6, uses=1)),))
    game.strike("20", weapon="acid")
    assert not game["Aria"].belongings.items
    assert not game["Aria"].used


def test_gear_that_the_first_release_stowed_loads_as_items_that_the_character_does_not_gain():
    state = json.loads(codec.dump(Game(aria(), ogre()).fight))
    fighter = state["fighters"]["Aria"]
    fighter["stowed_shields"], fighter["sheet"]["shield"] = [fighter["sheet"]["shield"]], None
    loaded = codec.load("moment", 1, json.dumps(state).encode()).fighters["Aria"]
    assert [item.name for item in loaded.belongings.items] == ["shield"]
    assert (loaded.stowed_shields, holdings.gained(loaded)) == ((), {})


@both_systems
async def test_an_automatic_fighter_drinks_a_potion_that_it_was_given(table, rules):
    hero = {"character": "Knight" if rules == "moment" else "Cleric", "name": "Hero", "at": "A1", "player": "ana"}
    await table.fight(FOES[rules] | {"at": "K9", "wounds": 28}, hero, rules=rules)
    await table.do("dn", f'/dn give target:Ogre item:"{POTION}"')
    public = (await table.do("dn", "/dn auto target:Ogre tactic:coward")).public
    for _ in range(6):
        public += (await table.do("dn", "/encounter next")).public
    assert public.count(f"the {POTION}") == 1


# Characters in no party


@both_systems
async def test_a_fight_writes_items_back_and_a_rest_leaves_them_and_an_undo_takes_them_off(table, rules):
    await create(table, "ana", "ben", rules=rules)
    await fight_without_party(table, "ana", "ben", rules=rules)
    assert "no party" in await table.refused("ana", "/give target:stash item:potion")
    await table.do("dn", '/dn give target:Aria item:"40 gold"')
    await table.do("ana", "/give target:Bo item:potion")
    await table.do("dn", "/encounter end")
    await table.do("ana", "/character rest")
    assert (await stored_items(table), await stored_items(table, "ben")) == (["40 gold"], [POTION])
    assert "potions" not in await stored(table)
    await table.do("dn", "/undo")
    assert (await stored_items(table), await stored_items(table, "ben")) == ([], [])
    assert (await stored(table))["potions"] == [POTION]


@pytest.mark.parametrize(("parts_with_old", "armor"), [(False, "mail"), (True, None)])
async def test_a_swap_outside_a_party_makes_and_loses_nothing(table, parts_with_old, armor):
    await create(table, "ana")
    await fight_without_party(table, "ana")
    await table.do("dn", "/dn give target:Aria item:leather")
    await table.do("dn", "/encounter begin")
    await table.do("ana", "/manage action:swap item:leather")
    await table.do("dn", "/encounter next to:management")
    if parts_with_old:
        await table.do("ana", "/manage action:drop item:mail")
    await table.do("dn", "/encounter end")
    assert ((await stored(table)).get("armor"), await stored_items(table)) == (armor, ["leather"])


async def test_two_fights_at_once_add_up_and_spend_one_thing_once(table):
    await create(table, "ana")
    first, second = table.add_channel("first"), table.add_channel("second")
    await fight_without_party(table, "ana")
    await table.do("dn", "/dn give target:Aria item:torch")
    await table.do("dn", "/encounter end")
    for channel in (first, second):
        await fight_without_party(table, "ana", channel=channel)
        await table.do("ana", "/manage action:use item:torch", channel)
        await table.do("dn", '/dn give target:Aria item:"5 gold"', channel)
    for channel in (first, second):
        await table.do("dn", "/encounter end", channel)
    assert await stored_items(table) == ["10 gold"]
    assert "has since used" in await table.refused("dn", "/undo")
    await table.do("dn", "/undo", first)
    assert await stored_items(table) == ["5 gold"]
    await table.do("dn", "/undo", second)
    assert await stored_items(table) == ["torch"]


@pytest.mark.parametrize("ends_first", [True, False])
async def test_a_resumed_copy_counts_what_it_shares_once(table, ends_first):
    await create(table, "ana")
    await fight_without_party(table, "ana")
    await table.do("dn", '/dn give target:Aria item:"40 gold"')
    files = (await table.do("dn", "/encounter export")).files
    if ends_first:
        await table.do("dn", "/encounter end")
    other = table.add_channel("other")
    await table.do("dn", "/encounter start file:fight.json", other, files)
    await table.do("dn", '/dn give target:Aria item:"2 gold"', other)
    await table.do("dn", "/encounter end", other)
    if not ends_first:
        await table.do("dn", "/encounter end")
    assert await stored_items(table) == ["42 gold"]


@pytest.mark.parametrize(("old", "new"), [('"count": 2', '"count": -2'), ("2d6", "2x6"), ('"potion"', '"spell"')])
async def test_a_saved_fight_with_an_impossible_item_is_refused(table, old, new):
    await table.fight(ARIA, OGRE)
    await table.do("dn", f'/dn give target:Aria item:"{POTION} x2"')
    saved = json.loads((await table.do("dn", "/encounter export")).files["fight.json"])
    state = next(value for value in saved.values() if isinstance(value, dict) and "fighters" in value)
    aria_state = state["fighters"]["Aria"]
    aria_state["belongings"] = json.loads(json.dumps(aria_state["belongings"]).replace(old, new))
    files = {"fight.json": json.dumps(saved).encode()}
    assert "belongings" in await table.refused("dn", "/encounter start file:fight.json", table.add_channel("b"), files)


# Files


@pytest.mark.parametrize("file_format", ["toml", "json", "csv"])
async def test_belongings_go_through_a_file_and_the_dn_is_told_of_those_that_are_new(table, file_format):
    await table.make_party("ana")
    belongings = {"items": ["1,200 gold", {"wand": "wand of sparks", "count": 2, "used": 3}, "+1 ring"], "xp": 30}
    hero = {key: value for key, value in ARIA.items() if key != "player"} | {"name": "Cy", "belongings": belongings}
    await table.do("cy", "/character import file:c.json", files={"c.json": json.dumps(hero).encode()})
    files = (await table.do("cy", f"/character export format:{file_format}")).files
    await table.do("di", f"/character import file:characters.{file_format}", files=files)
    assert (await stored(table, "di"))["belongings"] == (await stored(table, "cy"))["belongings"]
    public = (await table.do("di", "/party join")).public
    assert "1,200 gold, wand of sparks ×2 (7 charges), +1 ring and xp 30" in public
    assert await items_of(table, "Cy") == {"gold": 1200, "wand of sparks": 2, "+1 ring": 1}


async def test_a_spreadsheet_may_list_belongings_and_its_other_columns_are_skipped(table):
    sheet = b'Name,Rules,HP,Gold,Items,Feelings,Belongings\nCy,drn,12,lots,2d6 things,fine,"1,000 gp, 3 torches"\n'
    await table.do("ana", "/character import file:c.csv", files={"c.csv": sheet})
    assert await stored_items(table) == ["1,000 gold", "torches ×3"]


# By tapping


async def test_the_items_panel_gives_takes_and_uses(table):
    await table.make_party("ana", "ben")
    await table.do("dn", '/dn give target:stash item:"40 gold"')
    await table.do("dn", "/dn give target:Aria item:buckler")
    await table.do("dn", "/dn damage target:Aria amount:5")
    for line in ("/dn panel", "click Items", "click Aria", "click 40 gold"):
        await table.do("dn", line)
    await table.submit("dn", (await table.do("dn", "click Other")).modal, {"How many": "15"})
    for label in ("Take 15", "15 gold", "All (15)"):
        await table.do("dn", f"click {label}")
    await table.double_click("dn", "Give to Bo")
    await table.do("dn", "/dn panel")
    for label in ("Items", "Aria", POTION, "Drink", "buckler", "Put on"):
        await table.do("dn", f"click {label}")
    assert (await items_of(table, "Aria"), await stash(table)) == ({}, {"gold": 25})
    assert ((await items_of(table, "Bo"))["gold"], (await stored(table))["shield"]) == (15, "buckler")


async def test_the_dns_tools_give_and_take(table):
    await table.make_party("ana")
    await table.do("dn", "/dn panel")
    await table.submit("dn", (await table.do("dn", "click Give an item")).modal, {"who": "Aria", "item": "40 gold"})
    await table.submit("dn", (await table.do("dn", "click Take an item")).modal, {"what": "Aria: gold", "count": "4"})
    assert (await items_of(table, "Aria"))["gold"] == 36
