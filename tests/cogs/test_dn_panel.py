"""The DN's panel says what the DN has just done, what only the DN knows, and what to tap next."""

import pytest

from bot.chat.dn_tools import Situation
from bot.rules import scenario
from bot.rules.models import Library, UnreadEntry
from bot.rules.systems import SYSTEMS
from tests.cogs.fighters import FIGHTERS_BY_RULES
from tests.cogs.test_dn_tools import open_tool, refusal_of, use
from tests.support.game import ARIA, LURKER, OGRE

GOBLINS = OGRE | {"name": "Goblin", "at": "C7", "count": 2, "beats": 12}


def panel(table):
    """Return the DN's one panel."""
    (message,) = [message for message in table.messages("dn") if message.only_for == "dn" and message.controls]
    return message


def buttons(message):
    """Return the labels of a message's buttons."""
    return [control.label for control in message.controls if control.value is None]


async def foes_turn(table, *foes):
    """Start a Moment fight, bring it to the Foes' Parley, and open the DN's panel."""
    await table.fight(ARIA, *foes)
    await table.do("ana", "/done")
    await table.do("dn", "/dn panel")


@pytest.mark.parametrize("is_follow_up", [False, True])
@pytest.mark.parametrize("tool", ["Lay terrain", "Export the fight"])
async def test_a_pick_that_leaves_the_panel_in_place_edits_it_so_that_the_menu_clears(table, tool, is_follow_up):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn panel")
    if is_follow_up:
        await table.do("dn", "click Add Rat")
    before = panel(table)
    assert not before.controls[0].source["edited_timestamp"]
    assert "Tools" not in (await table.do("dn", f"click {tool}")).private
    after = panel(table)
    assert after.controls[0].source["edited_timestamp"]
    assert (after.id, after.text, after.controls) == (before.id, before.text, before.controls)


async def test_a_tool_whose_form_was_refused_can_be_picked_again(table):
    await table.fight(ARIA, OGRE)
    await refusal_of(table, "Lay terrain", kind="wall", hexes="Z44")
    assert (await table.do("dn", "click Lay terrain")).modal


async def test_a_whole_turn_is_confirmed_above_the_next_foes_panel(table):
    await foes_turn(table, GOBLINS)
    await table.do("dn", "click Take turn")
    outcome = await table.do("dn", "click Close and strike Aria")
    assert "strike Aria" not in outcome.public
    assert panel(table).content.startswith("📝 **Goblin** will ") and "strike Aria" in panel(table).content
    assert "Goblin 2: your move" in panel(table).text


async def test_a_group_order_is_confirmed_with_its_target(table):
    await foes_turn(table, GOBLINS)
    await table.do("dn", "click All foes: attack Aria")
    assert panel(table).content == "📝 **Goblin** and **Goblin 2** will attack Aria."
    assert "Planned: all foes" in panel(table).text


async def test_the_fall_of_a_hidden_foe_and_its_undoing_are_told_to_the_dn_alone(table):
    await table.fight(ARIA, OGRE, LURKER)
    await use(table, "Damage someone", who="Lurker", amount="9")
    assert "**Lurker** falls" in panel(table).content and "Hidden: Lurker (**down**)" in panel(table).text
    outcome = await table.do("dn", "click Take back the last step")
    assert "Taken back:" in outcome.private and "**Lurker** takes **9** damage" in outcome.private
    await table.do("ana", "/recap")
    assert not any("Lurker" in message.text for message in table.messages("ana"))


async def test_a_hurt_foe_is_listed_with_its_conditions(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn damage target:Ogre amount:5")
    await use(table, "Give a condition", who="Ogre", condition="held")
    assert "Hurt: Ogre (**25/30, held**)" in panel(table).text


async def test_a_plan_that_has_been_carried_out_is_not_listed(table):
    aria, ogre, _ = FIGHTERS_BY_RULES["drn"]
    await table.fight(aria | {"hp": 500}, ogre | {"at": "C3"}, ogre | {"name": "Brute", "at": "H8"}, rules="drn")
    await table.do("ana", "/done")
    assert (await table.state())["waiting"] == ["Ogre"]
    await table.do("dn", "/dn panel")
    await table.do("dn", "click Take turn")
    await table.do("dn", "click Stand and strike Aria")
    assert panel(table).content.startswith("📝 **Ogre** was told to strike Aria")
    assert "Planned" not in (await table.do("dn", "/dn panel")).private


async def test_acting_comes_before_skipping_while_the_dn_is_awaited(table):
    await foes_turn(table, GOBLINS)
    assert buttons(panel(table)) == ["Take turn", "Next", "End the fight"]
    assert "**Next** skips all 2" in panel(table).text
    assert "paused" in (await table.do("dn", "click Pause")).public


async def test_a_plain_fights_tools_fit_one_page_when_every_one_applies(table):
    await foes_turn(table, GOBLINS, LURKER)
    await use(table, "Give a condition", who="Aria", condition="held")
    await table.do("dn", "/dn panel")
    assert "More choices" not in panel(table).labels
    assert {"Pause", "Lift a condition", "Reveal someone", "Export the fight", "Build"} <= set(panel(table).labels)


@pytest.mark.parametrize("rules", ["moment", "drn"])
async def test_end_asks_while_a_hidden_foe_stands_and_offers_to_reveal_it(table, rules):
    await table.fight(*FIGHTERS_BY_RULES[rules], rules=rules)
    await use(table, "Damage someone", who="Ogre", amount="999")
    assert "The Party wins" in panel(table).text and "Hidden: Lurker" in panel(table).text
    assert buttons(panel(table))[0] == "Reveal"
    question = await table.do("dn", "click End")
    assert not question.public and "Still standing, hidden: Lurker" in question.private
    assert "is revealed" in (await table.do("dn", "click Reveal")).public


async def test_someone_else_who_taps_end_learns_nothing_of_the_hidden(table):
    await table.fight(ARIA, OGRE, LURKER)
    await table.do("dn", "/dn damage target:Ogre amount:999")
    refusal = await table.refused("admin", "click End")
    assert "Only the DN" in refusal and "Lurker" not in refusal


async def test_a_forecast_takes_the_place_of_the_panel_and_leads_back(table):
    await table.fight(ARIA, OGRE | {"life": 1})
    await open_tool(table, "Forecast the fight")
    assert "The Party wins" in panel(table).text and panel(table).labels == ["DN panel"]


@pytest.mark.parametrize(
    ("rules", "name", "description"),
    [
        ("moment", "Troll", "48 health · 2d6+2 ×2 damage · regenerates"),
        ("moment", "Young Dragon", "90 health · 3d6+2 ×2 damage · fire breath"),
        ("moment", "Goblin Archer", "7 health · 1d6 damage · shoots"),
        ("drn", "Drake", "60 health · 22 ×2 damage · casts Fire Breath"),
    ],
)
async def test_a_monster_is_described_where_it_is_picked(table, rules, name, description):
    await table.fight(*FIGHTERS_BY_RULES[rules], rules=rules)
    await table.do("dn", "/dn panel")
    assert [control.description for control in panel(table).controls if control.label == f"Add {name}"] == [description]


def test_only_the_monsters_on_the_page_in_view_are_read():
    system = SYSTEMS["moment"]
    read_numbers = []

    def entry(number):
        def read():
            read_numbers.append(number)
            return system.sheets.starter.get("monster", "Rat")

        return UnreadEntry(f"Beast {number:03}", read)

    library = Library().plus("monster", map(entry, range(200)))
    choices = Situation(scenario.empty_fight(system, 1, {}), library, page=1).monster_choices
    assert choices[25].emoji == "🐀" and len(choices) == 200
    assert set(read_numbers) <= set(range(25, 50))


async def test_switches_terrain_and_the_log_are_in_plain_words(table):
    await table.fight(ARIA, OGRE)
    changed = await use(table, "Pace, map and deadline", pace="live", deadline="15 minutes")
    assert "Pace is now **live**. Deadline is now **15 minutes**." in changed.public
    assert "**Low obstacle** at A1." in (await table.do("dn", "/dn terrain kind:low hexes:A1")).public
    log = (await table.do("dn", "/encounter export")).files["log.txt"].decode()
    assert "Aria's player now plays" not in log
