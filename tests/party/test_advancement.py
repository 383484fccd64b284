"""Experience, levels and raises."""

import pytest

from tests.support.game import ARIA, OGRE

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
# The label of the raise that adds health, in each system.
MORE_LIFE = {"moment": "+2 Life Force", "drn": "+2 hit points"}


async def take_raise(table, member, label):
    """Open the panel of raises, and take one."""
    await table.do(member, "click Choose a raise")
    return await table.do(member, f"click {label}")


async def exported(table, member="ana"):
    """Return the text of a member's file of characters."""
    return (await table.do(member, "/character export")).files["characters.toml"].decode()


async def progress(table, name="Aria"):
    """Return a member's level and experience."""
    member = await table.in_party(name)
    return member["level"], member["xp"]


@both_systems
async def test_experience_is_only_counted_and_levels_are_given(table, rules):
    await table.make_party("ana", "ben", rules=rules)
    outcome = await table.do("dn", "/dn award target:party xp:5000")
    assert "5,000 XP" in outcome.public
    assert "Choose a raise" not in outcome.public
    assert "reaches **level 3**" in (await table.do("dn", "/dn award target:aria levels:2 xp:1")).public
    assert (await progress(table), await progress(table, "Bo")) == ((3, 5001), (1, 5000))
    await table.do("dn", "/undo")
    assert await progress(table) == (1, 5000)


@both_systems
async def test_a_raise_is_announced_and_lasts_through_a_fight_a_rest_and_a_restart(table, rules):
    await table.make_party("ana", rules=rules)
    life = (await table.in_party("Aria"))["life"]
    await table.fight({"name": "Wolf"}, rules=rules)
    await table.do("dn", "/dn set target:Aria stat:max_life value:50")
    await table.do("dn", "/dn award target:Aria levels:1")
    assert f"takes a raise: **{MORE_LIFE[rules]}**" in (await take_raise(table, "ana", MORE_LIFE[rules])).public
    await table.do("dn", "/encounter end")
    await table.do("dn", "/party rest")
    await table.restart()
    assert (await table.in_party("Aria"))["life"] == life + 2
    assert await progress(table) == (2, 0)
    assert "Levels" in await exported(table)


@pytest.mark.parametrize(
    ("rules", "label", "check", "result"),
    [
        ("moment", "+1 Melee Strike", 'capability:"melee strike" rolled:15', "roll 15 or less (Levels +1)"),
        ("drn", "+1 Attack", "capability:attack rolled:3", "Levels 1"),
    ],
)
async def test_a_raise_shows_in_the_working(table, rules, label, check, result):
    await table.make_party("ana", rules=rules)
    await table.do("dn", "/dn award target:party levels:1")
    await take_raise(table, "ana", label)
    assert result in (await table.do("dn", f"/check as:Aria {check}")).public


@both_systems
async def test_one_offer_is_taken_once_however_often_it_is_tapped(table, rules):
    await table.make_party("ana", rules=rules)
    life = (await table.in_party("Aria"))["life"]
    await table.do("dn", "/dn award target:Aria levels:2")
    await table.do("ana", "click Choose a raise")
    old_button = table.control("ana", MORE_LIFE[rules])
    await table.double_click("ana", MORE_LIFE[rules])
    assert "taken already" in (await table.stale_click("ana", old_button)).private
    assert (await table.in_party("Aria"))["life"] == life + 2
    await take_raise(table, "ana", MORE_LIFE[rules])
    assert (await table.in_party("Aria"))["life"] == life + 4
    assert "Every raise has been chosen" in (await table.do("ana", "click Choose a raise")).private


async def test_only_the_owner_or_the_dn_chooses_and_only_the_dn_awards(table):
    await table.make_party("ana", "ben")
    assert "Only this encounter's DN" in await table.refused("ana", "/dn award target:Aria levels:1")
    await table.do("dn", "/dn award target:Aria levels:1")
    assert "for others to choose" in (await table.do("ben", "click Choose a raise")).private
    await take_raise(table, "dn", "+2 Life Force")
    assert (await table.in_party("Aria"))["life"] == 32


async def test_a_former_dns_panel_takes_no_raise(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn award target:Aria levels:1")
    await table.do("dn", "click Choose a raise")
    button = table.control("dn", "+2 Life Force")
    await table.do("dn", "/dn transfer member:ben")
    assert "own player, or the DN" in (await table.stale_click("dn", button)).private
    assert (await table.in_party("Aria"))["life"] == 30


async def test_an_undone_raise_is_owed_again_and_an_undone_level_earns_none(table):
    await table.make_party("ana")
    await table.do("dn", "/dn award target:Aria levels:1")
    await take_raise(table, "ana", "+2 Life Force")
    await table.do("ana", "/undo")
    await table.do("ana", "click Choose a raise")
    button = table.control("ana", "+2 Life Force")
    await table.do("dn", "/undo")
    assert "owed no raise" in (await table.stale_click("ana", button)).private
    assert (await table.in_party("Aria"))["life"] == 30


@both_systems
async def test_a_negative_award_takes_unspent_levels_and_then_the_newest_raises(table, rules):
    await table.make_party("ana", rules=rules)
    life = (await table.in_party("Aria"))["life"]
    await table.do("dn", "/dn award target:Aria levels:3 xp:10")
    await take_raise(table, "ana", MORE_LIFE[rules])
    await take_raise(table, "ana", MORE_LIFE[rules])
    assert "takes back 1 raise" in (await table.do("dn", "/dn award target:Aria levels:-2 xp:-4")).public
    assert (await progress(table), (await table.in_party("Aria"))["life"]) == ((2, 6), life + 2)
    assert "awarded 1 level" in await table.refused("dn", "/dn award target:Aria levels:-2")
    assert "only 6 XP" in await table.refused("dn", "/dn award target:Aria xp:-7")


@both_systems
async def test_a_bad_award_is_refused(table, rules):
    await table.make_party("ana", rules=rules)
    for options, cause in [
        ("target:Aria", "nothing to award"),
        ("target:Zed xp:1", "Zed"),
        ("target:foes xp:1", "nobody"),
        ("target:Aria levels:99", "highest level is 99"),
        ("target:Aria xp:1000000000", "at most 999,999,999"),
    ]:
        assert cause in await table.refused("dn", f"/dn award {options}")


async def test_an_award_that_would_not_last_is_refused(table):
    await table.fight(ARIA, OGRE)
    assert "/party create" in await table.refused("dn", "/dn award target:Aria xp:1")
    await table.do("dn", "/encounter end")
    await table.make_party("ana")
    await table.fight(OGRE)
    assert "not of the party" in await table.refused("dn", "/dn award target:Ogre xp:1")


async def test_a_companion_gains_only_if_it_is_named_and_one_who_has_left_the_fight_gains_too(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/encounter add name:Wolf")
    await table.fight(OGRE)
    await table.do("dn", "/dn remove target:Bo")
    await table.do("dn", "/dn award target:party xp:5")
    assert [(await progress(table, name))[1] for name in ("Aria", "Bo", "Wolf")] == [5, 5, 0]
    await table.do("dn", "/dn award target:Wolf xp:5")
    assert "/dn set" in await table.refused("dn", "/dn award target:Wolf levels:1")


async def test_a_hidden_members_award_is_not_announced(table):
    await table.make_party("ana", "ben")
    await table.fight(OGRE)
    await table.do("dn", "/dn hide target:Bo")
    assert "Bo" not in (await table.do("dn", "/dn award target:party levels:1")).public
    assert await progress(table, "Bo") == (2, 0)


async def test_a_server_changes_the_raises(table):
    await table.make_party("ana")
    await table.do("dn", "/campaign settings name:raise_pool value:5")
    await table.do("dn", "/campaign settings name:raise_value value:0")
    await table.do("dn", "/dn award target:Aria levels:1")
    assert "Strike" not in (await table.do("ana", "click Choose a raise")).private
    await table.do("ana", "click +5 Life Force")
    assert (await table.in_party("Aria"))["life"] == 35


@both_systems
async def test_a_player_gains_no_raise_by_editing_or_importing(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", "/dn award target:Aria levels:1")
    await take_raise(table, "ana", MORE_LIFE[rules])
    edit = f'/character edit stat:modifiers value:"Levels +9 {"life force" if rules == "moment" else "hp"}"'
    assert "come only from the levels" in await table.refused("ana", edit)
    files = {"a.toml": (await exported(table)).replace("amount = 2", "amount = 9").encode()}
    assert "is in a party" in await table.refused("ana", "/character import file:a.toml", files=files)


@both_systems
async def test_a_later_dn_is_told_that_levels_explain_the_raises(table, rules):
    await table.make_party("ana", rules=rules)
    await table.do("dn", "/dn award target:Aria levels:2")
    await take_raise(table, "ana", MORE_LIFE[rules])
    await table.do("ana", "/party leave")
    notice = (await table.do("ana", "/party join")).public
    assert "2 levels gained in play, for +2" in notice
    assert "1 raise yet to take" in notice
    assert "modifiers of its own" not in notice


async def test_the_dn_awards_from_the_panel(table):
    await table.make_party("ana", "ben")
    await table.do("dn", "/dn panel")
    form = (await table.do("dn", "click Award experience or levels")).modal
    outcome = await table.submit("dn", form, {"Experience": "1200", "Levels": "+1"})
    assert "Choose a raise" in outcome.public
    assert await progress(table, "Bo") == (2, 1200)
