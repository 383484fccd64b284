"""Handing out a hoard, sharing money, and what members are told about gear, at the table."""

import pytest

from tests.party.test_items import POTION, both_systems, items_of, stash
from tests.party.test_journal import journal
from tests.support.game import LURKER, OGRE


async def tap(table, member, *labels):
    """Click each label in turn, and return the last outcome."""
    for label in labels:
        outcome = await table.do(member, f"click {label}")
    return outcome


@both_systems
async def test_a_list_moves_in_one_step_or_not_at_all(table, rules):
    await table.make_party("ana", "ben", rules=rules)
    outcome = await table.do("dn", '/dn give target:stash item:"100 gold, healing potion x2 and a rope"')
    assert "gains **100 gold**, **healing potion ×2** and **rope**." in outcome.public
    assert "has no “torch”" in await table.refused("ana", '/give as:stash target:me item:"10 gold, a torch"')
    assert "Say how much" in await table.refused("ana", "/give as:stash target:me item:gold")
    await table.do("ana", '/give as:stash target:me item:"10 gold and rope"')
    await table.do("dn", '/dn take target:stash item:"all gold, potion"')
    assert (await items_of(table, "Aria"), await stash(table)) == ({"gold": 10, "rope": 1, POTION: 1}, {POTION: 1})
    await table.do("dn", "/undo")
    assert await stash(table) == {"gold": 90, POTION: 2}


async def test_a_thing_with_a_comma_in_its_name_is_handed_over_whole(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn panel")
    form = (await tap(table, "dn", "Give an item")).modal
    await table.submit("dn", form, {"who": "Aria", "item": '"letter, sealed"\n5 gold'})
    await table.do("ana", '/give target:stash item:"letter, sealed, 5 gold"')
    assert await stash(table) == {"letter, sealed": 1, "gold": 5}


async def test_only_the_dn_is_told_of_gear_that_has_no_rules(table):
    await table.make_party("ana")
    outcome = await table.do("dn", '/dn give target:Aria item:"chain mail, a key to the sword room, dagger"')
    assert "no rules" not in outcome.public
    assert outcome.private.count("no rules") == 1
    assert "chain shirt" in outcome.private


@both_systems
async def test_gear_with_no_rules_is_neither_denied_nor_used_up(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", '/dn give target:Aria item:"plate armour, leather"')
    for action in ("swap", "draw", "use"):
        assert "carries “plate armour”" in await table.refused("ana", f'/manage action:{action} item:"plate armour"')
    assert "is no weapon" in await table.refused("ana", f'/manage action:swap item:"{POTION}"')
    await table.do("ana", '/manage action:swap item:"leather armour"')
    panel = (await tap(table, "ana", "Items", "plate armour")).private
    assert "no rules" in panel
    assert not (await table.type("ana", "click Use up")).ok


@pytest.mark.parametrize(("label", "answer"), [("Use up", "Yes, use up"), ("Drop", "Yes, drop")])
async def test_the_panel_asks_before_it_destroys_a_thing(table, label, answer):
    await table.make_party("ana")
    await table.do("dn", "/dn give target:Aria item:torch")
    await tap(table, "ana", "Items", "torch", label, "Keep it")
    assert "torch" in await items_of(table, "Aria")
    await tap(table, "ana", "torch", label, answer)
    assert "torch" not in await items_of(table, "Aria")


@both_systems
async def test_the_form_reaches_all_the_librarys_gear_with_its_values(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", "/dn panel")
    form = (await tap(table, "dn", "Give an item")).modal
    menus = {label: field for label, field in form.fields.items() if field["custom_id"].startswith("entry")}
    details = {option["label"]: option.get("description") for menu in menus.values() for option in menu["options"]}
    assert len(details) == {"moment": 75, "drn": 27}[rules]
    assert details[POTION].startswith("heals")
    answers = {"who": "The stash", "item": "5 gold", "entry0": "full plate, leather", "entry1": "dagger"}
    await table.submit("dn", form, answers)
    assert await stash(table) == {"gold": 5, "full plate": 1, "leather": 1, "dagger": 1}
    form = (await tap(table, "dn", "Take an item")).modal
    await table.submit("dn", form, {"what": "stash: gold, stash: leather", "count": "all"})
    assert await stash(table) == {"full plate": 1, "dagger": 1}


async def test_money_is_taken_by_a_chosen_amount_and_shared_out_in_one_step(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/encounter add name:Porter companion:1")
    await table.do("dn", '/dn give target:stash item:"102 gold"')
    await tap(table, "ana", "Items", "102 gold", "A share (51)", "Take 51")
    outcome = await tap(table, "ben", "Items", "51 gold", "Share out: 25 each")
    assert "@ben shares out **25 gold** each to **Aria** and **Bo**" in outcome.public
    gold = [(await items_of(table, name)).get("gold", 0) for name in ("Aria", "Bo", "Porter")]
    assert (gold, await stash(table)) == ([76, 25, 0], {"gold": 1})
    assert "Bo's player shares out 25 gold each" in await journal(table)
    assert "@ben gives **Aria**" in (await table.do("ben", '/give as:stash target:Aria item:"1 gold"')).public


@pytest.mark.parametrize(
    ("member", "item", "cause"),
    [("ana", "rope", "Only money"), ("ana", "1 gold", "too little"), ("cy", "all gold", "Only the party's players")],
)
async def test_bad_sharing_is_refused(table, member, item, cause):
    await table.make_party("ana", "ben")
    await table.do("dn", '/dn give target:stash item:"10 gold, a rope"')
    assert cause in await table.refused(member, f'/give as:stash target:party item:"{item}"')


async def test_someone_hidden_shares_out_without_being_named_and_the_absent_get_theirs(table):
    await table.make_party("ana", "ben")
    await table.fight(OGRE, LURKER)
    await table.do("ben", "/leave")
    await table.do("dn", '/dn give target:Lurker item:"9 gold"')
    public = (await table.do("dn", '/give as:Lurker target:party item:"all gold"')).public
    assert ("**4 gold** each" in public, "Lurker" in public) == (True, False)
    assert (await items_of(table, "Bo"))["gold"] == 4


@both_systems
async def test_the_panel_foretells_what_putting_on_armour_announces(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", "/dn give target:Aria item:leather")
    panel = (await tap(table, "ana", "Items", "leather")).private
    change = panel.partition("If put on: ")[2].splitlines()[0].replace("*", "")
    # Mail has DAR 3 and leather 2, to which Agility 14 adds 1. In DRN, leather has Protection 7.
    assert change == {"moment": "DAR 4 → 3", "drn": "Protection 0 → 7"}[rules]
    assert change in (await tap(table, "ana", "Put on")).public
    assert change in await journal(table)


@both_systems
async def test_feeding_a_potion_does_not_read_as_a_handover(table, rules):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", "/dn damage target:Bo amount:3")
    assert "helps **Bo** drink the" in (await table.do("ana", "/manage action:potion target:Bo")).public
