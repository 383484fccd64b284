"""Tests `/dn auto` and forecasts, as the DN and the players meet them."""

import pytest

from tests.support.game import ARIA, LURKER, OGRE

HIDDEN_OGRE = OGRE | {"hidden": True}
SURE_KILLER = {"strike": 20, "damage": "50", "life": 9}


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_those_with_wits_are_cunning_and_beasts_are_not(table, rules):
    await table.fight({"monster": "bandit"}, {"monster": "wolf"}, rules=rules, begin=False)
    answer = (await table.do("dn", "/dn auto")).private
    assert "Bandit (cunning)" in answer
    assert "Wolf (brute)" in answer


@pytest.mark.parametrize("target", ["", "target:foes", "target:everyone"])
@pytest.mark.parametrize("ogre", [OGRE, HIDDEN_OGRE])
async def test_stopping_automatic_fighters_stops_the_hidden_too(table, target, ogre):
    await table.fight(ARIA, ogre, LURKER)
    await table.do("dn", "/dn auto target:Lurker")
    stopped = await table.do("dn", f"/dn auto {target} tactic:off")
    assert "Lurker" in stopped.private
    assert "Lurker" not in stopped.public


async def test_a_hidden_foe_is_not_said_to_act(table):
    await table.fight(ARIA, OGRE, LURKER)
    answer = await table.do("dn", "/dn auto target:Lurker")
    assert "Lurker is hidden, and does nothing until you reveal it." in answer.private
    assert "hidden" not in (await table.do("dn", "/dn auto target:Ogre")).private


async def test_a_foe_that_is_revealed_later_is_automatic_like_the_rest(table):
    await table.fight(ARIA, OGRE, LURKER)
    answer = await table.do("dn", "/dn auto")
    assert "Lurker" not in answer.public
    await table.do("dn", "/dn reveal target:Lurker")
    await table.do("ana", "/done until:moment")
    assert (await table.of("Lurker"))["at"] != "K9"


async def test_a_player_who_comes_back_takes_their_fighter_off_its_tactic(table):
    await table.fight(ARIA, OGRE)
    await table.do("ana", "/away")
    await table.do("dn", "/dn auto target:Aria")
    await table.do("ana", "/away back:true")
    await table.do("dn", "/encounter next to:melee")
    assert (await table.state())["waiting"] == ["Aria"]
    assert (await table.of("Ogre"))["life"] == 30


async def forecast_text(table):
    await table.do("dn", "/encounter forecast")
    return table.messages("dn")[-1].text


async def test_a_forecast_says_plainly_who_falls(table):
    await table.fight(SURE_KILLER | {"name": "Ash", "side": "party", "at": "C2"}, OGRE, begin=False)
    text = await forecast_text(table)
    assert "The Party wins **100%** of the time.\nIt usually takes 1 Moment." in text
    assert "Ash: never" in text
    assert "Ogre: every time" in text


async def test_a_forecast_counts_those_who_fall_to_an_area_and_those_who_give_up(table):
    bomber = SURE_KILLER | {"name": "Ash", "side": "party", "at": "C2", "damage": "1"}
    bomber["special"] = [{"name": "bomb", "damage": "50", "range": 4, "radius": 1}]
    coward = OGRE | {"name": "Imp", "at": "L10", "morale": 0}
    await table.fight(bomber, OGRE | {"at": "C6"}, coward, begin=False, auto_morale=True)
    text = await forecast_text(table)
    assert "Ogre: every time" in text
    assert "Imp: never · gives up every time" in text


async def test_a_forecast_says_when_walls_part_the_sides(table):
    await table.fight(ARIA, OGRE | {"at": "H3"})
    await table.do("dn", "/dn terrain kind:wall hexes:E1-E10")
    assert "The sides cannot reach each other" in await table.refused("dn", "/encounter forecast")


async def test_a_forecast_names_one_who_is_walled_off(table):
    await table.fight(SURE_KILLER | {"name": "Ash", "side": "party", "at": "C2"}, OGRE, LURKER, begin=False)
    await table.do("dn", "/dn terrain kind:wall hexes:E1-E10")
    text = await forecast_text(table)
    assert "The Foes win 0%. In 100%, nobody has won after 40 Moments." in text
    assert "Walls keep Lurker from every opponent." in text


async def test_a_forecast_says_when_nobody_can_move_into_reach(table):
    rooted = OGRE | {"beats": 0}
    await table.fight(rooted | {"name": "Oak", "side": "party", "at": "C9"}, rooted, begin=False)
    assert "The sides cannot reach each other" in await forecast_text(table)
