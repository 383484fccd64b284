"""A party's board, page and panels, for a player and a DN who only tap."""

import random

import pytest

from bot.chat.dn_tools import TOOLS
from bot.chat.screen import count_lines
from bot.rules.state import MAX_PARTY_MEMBERS
from tests.support.game import HEROES, LURKER, OGRE

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
ATTACK = {"moment": "strike", "drn": "attack"}
STALE = "That moment has passed"


def panel_of(table, member):
    """Return the member's panel, or None. This fails if there are several. A new character's sheet is no panel."""
    private = [message for message in table.messages(member) if message.ephemeral and message.controls]
    panels = [message for message in private if not message.text.startswith("Made.")]
    assert len(panels) <= 1
    return panels[0] if panels else None


async def use_tool(table, label, **answers):
    """Send the form of one of the DN's tools, and return the outcome."""
    await table.do("dn", "click DN")
    return await table.submit("dn", (await table.do("dn", f"click {label}")).modal, answers)


async def test_a_party_is_made_joined_and_taken_into_a_fight_by_tapping(table):
    await table.do("dn", "/status")
    await table.do("dn", "click Other rules")
    form = (await table.do("dn", "click Make a party")).modal
    assert "by the DRN rules" in (await table.submit("dn", form, {"Name": "The Owls"})).public
    await table.do("ana", "/character create name:Ash")
    assert "joins **The Owls**" in (await table.do("ana", "click Join the party")).public
    lobby = (await table.do("dn", "click Start a fight")).messages[0]
    assert "The ford" in lobby.labels
    assert not {"Other rules", "Make a party"} & set(lobby.labels)
    await table.do("dn", "click The ford")
    assert "Ash" in (await table.state())["fighters"]


async def test_a_player_is_not_offered_fights_in_the_partys_channel(table):
    await table.do("ana", "/help")
    start = table.control("ana", "Start a fight")
    await table.make_party("ana")
    assert "only its DN" in (await table.stale_click("ana", start)).private


@both_systems
async def test_the_board_has_everyones_health_and_two_rows_of_buttons(table, rules):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", "/dn damage target:Aria amount:3")
    board = table.board()
    assert f"**{(await table.in_party('Aria'))['life']}/" in board.text
    assert count_lines(board.embeds[0]["description"]) <= 3
    assert len(board.controls[0].source["components"]) == 2
    assert {"Act", "Say", "Items", "Party", "Join", "DN", "Undo"} <= set(board.labels)


@pytest.mark.parametrize(("rules", "spell", "harmful"), [("moment", "Mend", "Spark"), ("drn", "Knit Flesh", "Ember")])
async def test_act_offers_only_what_makes_sense_between_fights(table, rules, spell, harmful):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("ben", f"/character learn name:{harmful}")
    await table.do("dn", "/dn damage target:Aria amount:9")
    await table.do("dn", "/dn condition target:Aria condition:burning")
    for member in ("ana", "ben"):
        panel = (await table.do(member, "click Act")).messages[0]
        words = " ".join([panel.text, *(control.description for control in panel.controls)])
        for word in (harmful, "Done", "Plan", "Map", "final", "action", "phase", "Defend", "End the turn"):
            assert word not in words
        assert {"Treat Aria", "Rest everyone", "Sheet"} <= set(panel.labels)
    assert "% to work" in table.control("ben", f"{spell} on Aria").description


@pytest.mark.parametrize(("rules", "label"), [("moment", "Healing potion for Bo"), ("drn", "Give Bo the healing")])
async def test_the_panel_comes_back_only_while_its_member_can_help(table, rules, label):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", "/dn damage target:Bo amount:5")
    await table.do("dn", "/dn condition target:Bo condition:burning")
    await table.do("ana", "click Act")
    await table.do("ana", "click Treat Bo")
    assert table.messages("ana")[-1] == panel_of(table, "ana")
    await table.do("ana", f"click {label}")
    assert panel_of(table, "ana") is None


async def test_a_member_who_leaves_and_comes_back_can_use_the_panel_again(table):
    await table.make_party("ana")
    for _ in range(2):
        await table.do("ana", "click Act")
        await table.do("ana", "click Search")
        await table.do("ana", "click Party")
        await table.do("ana", "click Leave")
        assert "leaves" in (await table.do("ana", "click Aria leaves")).public
        await table.do("ana", "/party join")


@pytest.mark.parametrize(("rules", "label"), [("moment", "Check Might"), ("drn", "Check Strength")])
async def test_a_check_is_made_by_tapping(table, rules, label):
    await table.make_party("ana", rules=rules)
    await table.do("ana", "click Act")
    assert label.removeprefix("Check ") in (await table.do("ana", f"click {label}")).public
    assert table.messages("ana")[-1] == table.board()


async def test_rest_is_offered_to_those_who_may_and_works_once(table):
    await table.make_party("ana")
    await table.do("dn", "/dn damage target:Aria amount:30")
    assert "Down" in (await table.do("ana", "click Act")).private
    assert "Rest the whole party?" in (await table.do("ana", "click Rest everyone")).private
    assert (await table.in_party("Aria"))["life"] == 0
    rest = table.control("ana", "Yes, rest everyone")
    await table.do("ana", "click Yes, rest everyone")
    await table.do("dn", "/dn damage target:Aria amount:1")
    await table.stale_click("ana", rest)
    assert (await table.in_party("Aria"))["life"] == 29
    assert "Rest everyone" not in (await table.do("cy", "/party show")).messages[0].labels
    await table.do("dn", "/encounter options name:sheet_edits value:dn")
    assert "Rest everyone" not in (await table.do("ana", "/party show")).messages[0].labels


@pytest.mark.parametrize(
    ("rules", "details", "faces"),
    [("moment", "level=1, effect=healing, dice=3", 'rolled:"1"'), ("drn", "cost=5, healing=3", "")],
)
async def test_an_area_catches_the_whole_party_and_a_spell_with_no_range_only_its_caster(table, rules, details, faces):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", f'/library add kind:spell name:Glow details:"{details}, range=0, radius=1"')
    await table.do("dn", f'/library add kind:spell name:Purr details:"{details}, range=0"')
    for spell in ("Glow", "Purr"):
        await table.do("ben", f"/character learn name:{spell}")
    await table.do("dn", "/dn damage target:party amount:5")
    offered = (await table.do("ben", "click Act")).messages[0].labels
    assert [label for label in offered if label.startswith(("Glow", "Purr"))] == ["Glow on everyone", "Purr on Bo"]
    assert "only on its caster" in await table.refused("ben", "/cast spell:Purr target:Aria")
    await table.do("dn", "/encounter add name:orc count:12")
    await table.do("dn", "/dn damage target:orcs amount:5")
    before = (await table.party())["members"]
    await table.do("dn", f"/cast as:Bo spell:Glow {faces}")
    after = (await table.party())["members"]
    assert [after[name]["life"] - before[name]["life"] for name in before] == [3] * 14


@both_systems
async def test_the_page_shows_how_everyone_is(table, rules):
    await table.make_party("ana", "ben", rules=rules)
    await table.do("dn", "/dn condition target:Aria condition:cursed")
    await table.do("dn", f"/dn modifier target:Bo name:Blessed stat:{ATTACK[rules]} amount:1 rounds:3")
    await table.do("dn", '/dn give target:Bo item:"40 gold"')
    await table.do("dn", "/dn give target:stash item:rope")
    for line in ("/party show", "/status", "/map", "click Party"):
        page = (await table.do("ana", line)).private
        assert all(
            word in page for word in ("level 1", "cursed", "Blessed", "40 gold", "Stash**: rope", "Rest", "Leave")
        )
    assert "Bo" in (await table.do("ana", "click Sheet of Bo")).private
    await table.do("ana", "click Party")
    assert (await table.do("ana", "click Journal")).files


async def test_the_page_links_to_the_fight_and_keeps_a_hidden_members_state_secret(table):
    await table.make_party("ana", "ben")
    cellar = table.add_thread("cellar")
    await table.fight(OGRE, LURKER, channel=cellar)
    await table.do("dn", "/dn hide target:Aria")
    before = (await table.do("ben", "/party show")).private
    assert "#cellar" in before
    await table.do("dn", "/dn damage target:Aria amount:7")
    await table.do("dn", "/dn condition target:Aria condition:cursed")
    await table.do("dn", "/dn give target:Aria item:key")
    assert (await table.do("ben", "/party show")).private == before
    assert "23/30" in (await table.do("ana", "/party show")).private
    await table.do("ana", "/leave")
    assert (await table.do("ben", "/party show")).private == before
    assert "Lurker" not in (await table.do("dn", "/party show")).private


@pytest.mark.parametrize("has_left", [False, True])
async def test_a_hidden_members_rest_and_edit_are_secret(table, has_left):
    await table.make_party("ana", "ben")
    await table.fight(OGRE, begin=False)
    await table.do("dn", "/dn hide target:Aria")
    if has_left:
        await table.do("ana", "/leave")
    for line in ("/character rest", "/character edit stat:might value:19"):
        outcome = await table.do("ana", line)
        assert not outcome.public
        assert "Aria" in outcome.private
    assert "19" not in (await table.do("ben", "/recap")).private


async def test_an_edit_in_a_setup_is_told_alike_whether_or_not_anyone_is_hidden(table):
    await table.make_party("ana")
    told = []
    for foes in ([OGRE], [OGRE, LURKER]):
        await table.fight(*foes, begin=False)
        told.append((await table.do("ana", "/character equip item:dagger")).public)
        await table.do("ana", "/undo")
        await table.do("dn", "/encounter end")
    assert told[0] == told[1] != ""


async def test_the_dn_cannot_mistake_a_member_who_has_left_for_someone_else(table):
    await table.make_party("ana", "ben")
    await table.do("ana", "/away")
    await table.fight(OGRE | {"name": "Bowman"})
    await table.do("ben", "/leave")
    assert "Bo has left this fight" in await table.refused("dn", "/dn set target:Bo stat:life value:1")
    await table.do("dn", "/dn set target:Aria stat:life value:1")
    assert (await table.in_party("Aria"))["life"] == 1


@both_systems
async def test_the_dns_panel_has_only_the_tools_that_work_between_fights(table, rules):
    await table.make_party("ana", rules=rules)
    labels = set((await table.do("dn", "click Act")).messages[0].labels)
    assert {"Start a fight", "Aria", "Damage someone", "Set a value", "Rest the party", "Remove someone"} <= labels
    assert not labels & {"Begin", "End the fight", "Hide someone", "Place someone", "Lay terrain", "Export the fight"}
    await table.fight({"monster": "orc"}, rules=rules)
    assert not {"Set a value", "Disband the party"} & set((await table.do("dn", "/dn panel")).messages[0].labels)


@both_systems
async def test_the_dn_runs_the_party_by_tapping(table, rules):
    await table.make_party("ana", rules=rules)
    assert "as a companion" in (await use_tool(table, "Add a companion", name="Fang", monster="Wolf")).public
    assert "exactly one" in (await use_tool(table, "Add a companion", name="Nobody")).private
    await use_tool(table, "Set a value", who="Aria", stat="life", value="4")
    assert (await table.in_party("Aria"))["life"] == 4
    stat = ATTACK[rules]
    assert (
        "gains Luck"
        in (await use_tool(table, "Give a modifier", who="Aria", name="Luck", stat=stat, amount="2")).public
    )
    assert "lifted" in (await use_tool(table, "Lift a modifier", who="Aria", name="Luck")).public
    assert "rests" in (await table.do("dn", "click Rest the party")).public
    await use_tool(table, "Remove someone", who="Fang")
    assert list((await table.party())["members"]) == ["Aria"]
    await table.do("dn", "click Disband the party")
    await table.do("dn", "click Yes, disband it")
    assert await table.party() is None


async def test_the_dn_answers_a_request_on_the_panel(table):
    await table.make_party()
    await table.do("dn", "/encounter options name:joining value:approve")
    await table.do("ana", f"/character create {HEROES['moment']['ana']}")
    await table.do("ana", "/party join")
    assert "takes back" in (await table.do("ana", "/party leave")).public
    await table.do("ana", "/party join")
    await table.do("dn", "click DN")
    await table.do("dn", "click Admit Aria")
    assert list((await table.party())["members"]) == ["Aria"]


async def test_a_dn_who_passes_the_seat_loses_the_panel(table):
    await table.make_party("ana")
    await use_tool(table, "Pass the seat", member="Whoever plays Aria")
    assert panel_of(table, "dn") is None
    assert "The DN's panel" in (await table.do("ana", "click DN")).private


async def test_a_former_dn_can_use_no_tool_between_fights(table):
    await table.make_party("ana")
    (panel,) = (await table.do("dn", "click DN")).messages
    await table.do("dn", "/dn transfer member:ana")
    tools = [control for control in panel.controls if control.label in {tool.label for tool in TOOLS}]
    assert {"Rest the party", "Disband the party", "Set a value"} <= {control.label for control in tools}
    # Anyone may look at the party's items, and at their own drafts.
    for control in (control for control in tools if control.label not in ("Items", "Drafts", "Build")):
        outcome = await table.stale_click("dn", control)
        assert (outcome.ok, outcome.modal) == (False, None), control.label


async def test_a_fights_end_leads_back_to_the_party_and_tells_a_guest_how_to_stay(table):
    await table.make_party("ben")
    await table.fight(OGRE)
    await table.do("ana", f"/character create {HEROES['moment']['ana']}")
    assert "is a guest" in (await table.do("ana", "/join")).public
    await table.do("dn", "/dn damage target:Ogre amount:30")
    ending = await table.do("dn", "click End")
    assert "**The Lanterns** goes on" in ending.public
    assert "Aria can stay, with /party join" in ending.public
    assert "New fight" not in ending.public + ending.private
    assert "Start a fight" in panel_of(table, "dn").labels


async def test_the_controls_of_one_fight_do_nothing_after_it(table):
    await table.make_party("ana")
    await table.fight(OGRE)
    await table.do("dn", "/dn panel")
    old_controls = [table.control("dn", label) for label in ("Add Goblin", "Forecast the fight")]
    await table.do("dn", "click End the fight")
    old_controls.append(table.control("dn", "Yes, end it"))
    await table.do("dn", "/encounter end")
    for _ in range(2):
        before = await table.state(), await table.party()
        for control in old_controls:
            assert STALE in (await table.stale_click("dn", control)).private
        assert (await table.state(), await table.party()) == before
        if before[0] is None:
            await table.fight(OGRE)


async def test_a_party_whose_dn_has_gone_says_how_to_get_another(table):
    await table.make_party("ana")
    await table.do("dn", "/privacy")
    await table.do("dn", "click Erase")
    await table.advance(5)
    assert "This party has no DN" in table.board().text
    assert "This party has no DN" in (await table.do("ana", "/status")).private
    await table.do("admin", "/dn transfer")
    assert "no DN" not in table.board().text


async def test_suggestions_know_the_party(table):
    async def suggested(member, command, option):
        return list((await table.suggest(member, command, option)).values())

    await table.make_party("ana", "ben")
    await table.do("ana", "/character create name:Ash")
    assert await suggested("dn", "/party use", "name") == ["The Lanterns"]
    assert await suggested("ana", "/party use", "name") == []
    assert await suggested("ana", "/party join", "character") == ["Ash"]
    assert await suggested("ana", "/party leave", "character") == ["Aria"]
    assert await suggested("dn", "/party leave", "character") == ["Aria", "Bo"]
    assert await suggested("dn", "/dn damage", "target") == ["Aria", "Bo", "party"]
    assert await suggested("ana", "/move", "to") == []
    await table.fight(OGRE, {"monster": "wolf", "side": "party"})
    assert await suggested("dn", "/party join", "character") == ["Wolf"]


async def test_the_largest_party_fits_its_board_and_its_page(table):
    await table.make_party()
    await table.do("dn", f'/encounter add name:"{"W*" * 14}" monster:wolf count:{MAX_PARTY_MEMBERS}')
    for number in range(4):
        await table.do("dn", f'/dn condition target:party condition:"{"c*" * 15}{number}"')
    for item in [*(f"{'thing ' * 5}{letter}" for letter in "abcdefghijkl"), "40 gold"]:
        await table.do("dn", f'/dn give target:party item:"{item}"')
    assert (await table.do("dn", "/party show")).private.count("40 gold") == MAX_PARTY_MEMBERS
    for text in (table.board().text, (await table.do("dn", "/party show")).private):
        assert text.count("W\\*" * 14) == MAX_PARTY_MEMBERS


async def test_a_raise_that_is_owed_shows_on_the_board_and_the_page(table):
    await table.make_party("ana", "ben")
    assert "Choose a raise" not in table.board().labels
    await table.do("dn", "/dn award target:Aria xp:1200 levels:1")
    assert "A raise waits for Aria." in table.board().text
    assert "Choose a raise" in table.board().labels
    assert "level 2\n-# 1,200 XP · ⭐ 1 raise" in (await table.do("ben", "/party show")).private


@both_systems
async def test_any_control_old_or_new_is_answered_in_any_of_the_partys_channels(table, rules):
    rng = random.Random(rules)
    await table.make_party("ana", "ben", rules=rules)
    channels = [table.channel, table.add_channel("side"), table.add_thread("cellar")]
    await table.do("dn", "/party use name:Lanterns", channels[1])
    # These are slow, or would end the party.
    skipped = ("Forecast", "Export", "Journal", "disband")
    controls_by_member = {"dn": [], "ana": [], "cy": []}
    for turn in range(200):
        if turn % 50 == 25:
            await table.type("dn", "/encounter end")
            await table.fight({"monster": "orc"}, rules=rules, channel=rng.choice(channels))
        elif turn % 50 == 0:
            await table.type("dn", "/encounter end")
        member = rng.choice(["dn", "dn", "ana", "ana", "cy"])
        controls = controls_by_member[member]
        if not controls or rng.random() < 0.2:
            outcome = await table.type(member, rng.choice(["/status", "/dn panel"]), rng.choice(channels))
        else:
            outcome = await table.stale_click(member, rng.choice(rng.choice([controls, controls[-30:]])))
        assert "Something went wrong" not in outcome.private
        assert "did not respond" not in outcome.private
        for message in outcome.messages:
            if message.only_for in (None, member):
                controls += [each for each in message.controls if not any(word in each.label for word in skipped)]


@pytest.mark.parametrize(("rules", "armor"), [("moment", "leather"), ("drn", "ring mail")])
async def test_spare_armour_is_put_on_from_the_panel(table, rules, armor):
    await table.make_party("ana", rules=rules)
    await table.do("dn", f'/dn give target:Aria item:"{armor}"')
    await table.do("ana", "click Act")
    assert armor in (await table.do("ana", f"click Put on the {armor}")).public
    assert armor not in (await table.in_party("Aria"))["items"]


@both_systems
@pytest.mark.parametrize("pace", ["chat", "live"])
async def test_a_partys_fight_leads_to_items_and_speech_in_two_rows(table, rules, pace):
    await table.make_party("ana", "ben", rules=rules)
    await table.fight({"monster": "orc"}, rules=rules, pace=pace)
    assert "Say" in table.board().labels
    assert len(table.board().labels) <= 8
    await table.do("ana", "click Act")
    assert (await table.do("ana", "click Say")).modal
    assert "healing potion" in (await table.do("ana", "click Items")).private
