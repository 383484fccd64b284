"""The DN does everything by tapping: the tools on the DN's panel, End, and the list of switches."""

import pytest

from bot.chat.dn_tools import TOOLS
from bot.rules.api import TACTIC_ORDERS, TACTICS
from tests.cogs.fighters import BRAN, FIGHTERS_BY_RULES
from tests.support.game import ARIA, LURKER, OGRE


@pytest.fixture(params=["moment", "drn"])
async def fight(table, request):
    """The table, with a fight of Aria, an Ogre and a hidden Lurker going on by each rule system in turn."""
    await table.fight(*FIGHTERS_BY_RULES[request.param], rules=request.param)
    return table


async def open_tool(table, label):
    """Open the DN's panel, pick a tool, and return the outcome."""
    await table.do("dn", "/dn panel")
    return await table.do("dn", f"click {label}")


async def use(table, label, **answers):
    """Fill in a tool's form by its fields' keys, send it, and return the outcome, which must not be a refusal."""
    outcome = await table.submit("dn", (await open_tool(table, label)).modal, answers)
    assert outcome.ok, outcome.private
    return outcome


async def refusal_of(table, label, **answers):
    """Send a tool's form, check that it is refused and changes nothing, and return the refusal."""
    before = await table.state()
    outcome = await table.submit("dn", (await open_tool(table, label)).modal, answers)
    assert (outcome.ok, outcome.public, await table.state()) == (False, "", before)
    assert label in outcome.messages[0].labels
    return outcome.private


async def test_damage_and_healing_take_numbers_macros_and_several_fighters(fight):
    ogre, aria = [(await fight.of(name))["life"] for name in ("Ogre", "Aria")]
    await fight.do("dn", "/macro save name:trap dice:3d1")
    outcome = await use(fight, "Damage someone", who="Ogre, Aria", amount="trap", reason="falling rocks")
    assert "falling rocks" in outcome.public
    assert [(await fight.of(name))["life"] for name in ("Ogre", "Aria")] == [ogre - 3, aria - 3]
    await use(fight, "Heal someone", who="Ogre")
    assert [(await fight.of(name))["life"] for name in ("Ogre", "Aria")] == [ogre, aria - 3]


async def test_a_condition_is_given_and_lifted(fight):
    assert "Lift a condition" not in (await fight.do("dn", "/dn panel")).private
    await use(fight, "Give a condition", who="Ogre", condition="held")
    await use(fight, "Give a condition", who="Ogre", own="Cursed", rounds="2")
    assert (await fight.of("Ogre"))["conditions"] == ["held", "cursed"]
    await use(fight, "Lift a condition", who="Ogre", condition="held")
    assert (await fight.of("Ogre"))["conditions"] == ["cursed"]
    assert "not both" in await refusal_of(fight, "Give a condition", who="Ogre", condition="held", own="wet")


async def test_a_fighter_is_placed_hidden_revealed_and_removed(fight):
    await use(fight, "Place someone", who="Ogre", hex="f 5")
    assert (await fight.of("Ogre"))["at"] == "F5"
    await use(fight, "Hide someone", who="Ogre")
    assert "hidden" in (await fight.of("Ogre"))["conditions"]
    await use(fight, "Reveal someone", who="Lurker")
    assert (await fight.of("Lurker"))["conditions"] == []
    await use(fight, "Remove someone", who="Ogre")
    assert list((await fight.state())["fighters"]) == ["Aria", "Lurker"]


async def test_nothing_that_a_tool_does_to_the_hidden_reaches_a_player(fight):
    await use(fight, "Bring in several, or hidden", monster="Wolf", count="3", hidden="yes")
    await use(fight, "Damage someone", who="Lurker", amount="1")
    await use(fight, "Place someone", who="Wolf 2", at="Next to Ogre")
    await use(fight, "Give a condition", who="Wolf 3", condition="held")
    assert (await fight.of("Wolf 3"))["conditions"] == ["held", "hidden"]
    seen_by_ana = "\n".join(message.text for message in fight.messages("ana"))
    assert "Wolf" not in seen_by_ana and "Lurker" not in seen_by_ana


async def test_pace_map_and_deadline_are_one_form_that_leaves_the_rest_alone(fight):
    await fight.do("dn", "/encounter options name:deadline value:90m")
    await use(fight, "Pace, map and deadline", pace="live", map="off")
    listing = (await fight.do("ana", "/encounter options")).private
    for line in ("Pace: **live**", "Map: **off**", "Deadline: **1 hour 30 minutes**", "Joining: **open**"):
        assert line in listing
    assert "Lay terrain" not in (await fight.do("dn", "/dn panel")).private


async def test_any_switch_is_changed_from_the_list_and_explained_to_a_player(fight):
    await open_tool(fight, "All switches")
    form = (await fight.do("dn", "click Deadline: off")).modal
    assert (await fight.submit("dn", form, {"Or another value": "5 minutes"})).ok
    await fight.do("ana", "/encounter options")
    explanation = await fight.do("ana", "click Deadline: 5m")
    assert explanation.modal is None and "how long the fight waits" in explanation.private


async def test_optional_rules_are_turned_on_together_and_the_list_stays_short(table):
    await table.fight(ARIA, OGRE, defend=True)
    await use(table, "Optional rules", on="Reckless, Knock back")
    (message,) = (await table.do("dn", "/encounter options")).messages
    text = message.embeds[0]["description"]
    assert "On: reckless and knock back." in text
    assert len(text.split("\n")) <= 14


async def test_terrain_is_laid_and_the_map_is_resized_but_never_from_under_a_fighter(fight):
    await use(fight, "Lay terrain", kind="wall", hexes="L1–L3")
    assert "L2 is a wall" in await fight.refused("dn", "/dn place target:Ogre at:L2")
    assert "Lurker at K9" in await refusal_of(fight, "Map size and theme", size="10x10")
    assert "11x20" in (await use(fight, "Map size and theme", size="11 × 20", theme="town")).public
    await use(fight, "Map size and theme", size="12x20")
    await fight.do("dn", "/dn place target:Ogre at:L2")


async def test_a_form_survives_a_restart_and_makes_one_step(fight):
    life = (await fight.of("Ogre"))["life"]
    form = (await open_tool(fight, "Damage someone")).modal
    await fight.restart()
    outcomes = [await fight.submit("dn", form, {"Who": "Ogre", "Amount": "2"}) for _ in range(2)]
    assert ([outcome.ok for outcome in outcomes], (await fight.of("Ogre"))["life"]) == ([True, False], life - 2)


async def test_a_fighter_that_left_while_the_form_was_open_is_not_taken_for_its_twin(table):
    await table.fight(ARIA, OGRE | {"count": 2})
    form = (await open_tool(table, "Damage someone")).modal
    await table.do("dn", "/dn remove target:Ogre")
    outcome = await table.submit("dn", form, {"Who": "Ogre", "Amount": "2"})
    assert "no longer a choice" in outcome.private
    assert (await table.of("Ogre 2"))["life"] == 30


async def test_a_former_dn_can_use_no_tool(table):
    await table.fight(ARIA, OGRE, LURKER)
    form = (await open_tool(table, "Damage someone")).modal
    (panel,) = (await table.do("dn", "/dn panel")).messages
    # A tool that stands for a button, such as Drafts, is open to whomever that button is.
    labels = {tool.label for tool in TOOLS if not tool.button}
    tools = [control for control in panel.controls if control.label in labels]
    narrate = table.control("dn", "Narrate")
    await table.do("dn", "/dn transfer member:ana")
    assert not (await table.stale_click("dn", narrate)).ok
    outcomes = [await table.stale_click("dn", control) for control in tools]
    outcomes.append(await table.submit("dn", form, {"Who": "Ogre", "Amount": "2"}))
    assert labels - {control.label for control in tools} == {
        "Award experience or levels",
        "Lift a condition",
        "Name and description",
        "Take an item",
        *("Give a modifier", "Lift a modifier", "Set a value", "Add a companion", "Pass the seat"),
    }
    for outcome in outcomes:
        assert "That panel is the DN's" in outcome.private and outcome.modal is None


async def test_the_undo_tool_takes_back_one_step_however_often_it_is_tapped(fight):
    await fight.do("dn", "/dn damage target:Ogre amount:1")
    before = await fight.state()
    await use(fight, "Damage someone", who="Ogre", amount="2")
    undo = fight.control("dn", "Take back the last step")
    outcomes = [await fight.stale_click("dn", undo) for _ in range(2)]
    assert ([outcome.ok for outcome in outcomes], await fight.state()) == ([True, False], before)


async def test_a_forecast_and_an_export_are_for_the_dn_alone(table):
    await table.fight(ARIA, OGRE)
    forecast = await open_tool(table, "Forecast the fight")
    export = await open_tool(table, "Export the fight")
    assert "300" in forecast.private and set(export.files) == {"log.txt", "fight.json"}
    assert forecast.public == export.public == ""


async def test_the_dn_sees_who_is_kept_out_and_lets_them_back(fight):
    assert "Nobody is kept out" in (await open_tool(fight, "Who is kept out")).private
    await use(fight, "Remove someone", who="Aria")
    await fight.refused("ana", "/join")
    assert "**1** @ana" in (await open_tool(fight, "Who is kept out")).private
    await fight.do("dn", "click Let back number 1")
    await fight.do("ana", "/join")


async def test_a_form_offers_the_rest_of_a_crowd_after_more_choices(table):
    await table.fight(ARIA, OGRE | {"count": 30})
    await table.do("dn", "/dn panel")
    await table.do("dn", "click More choices")
    form = (await table.do("dn", "click Damage someone")).modal
    await table.submit("dn", form, {"Who": "Ogre 30", "Amount": "2"})
    assert (await table.of("Ogre 30"))["life"] == 28


async def test_the_first_order_is_the_rules_first_tactic_and_released_orders_stay_on_the_first_page(table):
    kinds = [OGRE | {"name": name, "count": 2, "at": f"{name[0]}8"} for name in ("Ant", "Bat", "Cat")]
    await table.fight(ARIA, BRAN, *kinds)
    (panel,) = (await table.do("dn", "/dn panel")).messages
    orders = [control.label for control in panel.controls if control.custom_id.startswith("hm:order:")]
    assert orders[0] == f"All foes: {TACTIC_ORDERS[next(iter(TACTICS))]}"
    assert {"Each Cat: keep away", "Close joining"} <= set(orders)


# Ending


async def test_end_asks_while_the_fight_is_undecided(fight):
    assert "Neither side has won" in (await open_tool(fight, "End the fight")).private
    await fight.do("dn", "click No, go on")
    assert "Ogre" in (await fight.state())["fighters"]
    await fight.do("dn", "click End the fight")
    await fight.do("ana", "/done")
    await fight.do("dn", "click Yes, end it")
    assert "New fight" in fight.board().labels


async def test_end_is_the_main_button_once_a_side_has_won_and_asks_nothing(fight):
    await fight.do("dn", '/dn damage target:"Ogre, Lurker" amount:999')
    await fight.do("dn", "/dn panel")
    end = fight.control("dn", "End the fight")
    buttons = end.source["components"][-1]["components"]
    assert [button["label"] for button in buttons if button["style"] == 1] == ["End the fight"]
    assert "Only the DN can end the fight" in (await fight.stale_click("ana", end)).private
    await fight.do("dn", "click End the fight")
    assert "New fight" in fight.board().labels


# Scripts


@pytest.mark.parametrize(
    ("answers", "complaint"),
    [
        ({"Monster": "Wolff"}, "Did you mean Wolf?"),
        ({}, "The field Monster needs a choice"),
        ({"Monster": "Wolf, Rat"}, "takes at most 1"),
        ({"Monster": "Wolf", "Hidden": "perhaps"}, "Hidden"),
    ],
)
async def test_an_answer_that_discord_would_not_send_is_refused_with_its_field(table, answers, complaint):
    await table.fight(ARIA, OGRE)
    outcome = await table.submit("dn", (await open_tool(table, "Bring in several, or hidden")).modal, answers)
    assert not outcome.ok and complaint in outcome.private
