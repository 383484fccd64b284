"""A dungeon's board and its players' panels, through the real cogs."""

import pytest

from bot.chat.screen import count_lines
from tests.dungeon.at_table import (
    EAST_DOOR,
    act,
    both_systems,
    enter,
    known,
    panel_of,
    place_of,
    places_on,
    wait_for,
    with_and_without_party,
)
from tests.dungeon.vault import HALL, ORC, VAULT
from tests.party.test_journal import assert_in_order, journal
from tests.support.game import Game

PURSE = {"name": "Purse", "at": "D2", "items": ["Bone key", "25 gold"]}
LEVER = {"name": "Lever", "at": "D6"}
FURTHER = "Search further along the walls"
STALE = "what you can do now"
# Every part of a dungeon, in a row: a key in the hall, a lock, a trap, a second door, a foe, and a foe in hiding.
OSSUARY = {
    "room": [
        HALL | {"text": "Bones are stacked to the roof."},
        VAULT | {"text": "A lamp gutters.", "note": "He lies."},
    ],
    "loot": [PURSE],
    "door": [{"at": "E4", "key": "Bone key"}, {"at": "G4"}],
    "trap": [{"name": "Needle", "at": "F4", "damage": "2"}],
    "foes": [ORC, {"monster": "goblin", "at": "L2", "hidden": True}],
    "event": [{"when": "Orc below half", "text": "The orc whistles.", "reveal": "Goblin"}],
}


# From the entrance to the end


@both_systems
@with_and_without_party
async def test_a_dungeon_is_walked_by_typing(table, rules, has_party):
    assert "Bones are stacked" in (await enter(table, rules, has_party=has_party, **OSSUARY)).public
    assert (await table.state())["phase"] == "explore"
    assert "F4" not in await known(table)
    life = (await table.of("Aria"))["life"]

    assert "It is locked" in (await table.do("ana", "/manage action:door at:E4")).public
    assert "25 gold" in (await table.do("ana", "/manage action:take at:D2")).public
    await table.do("ana", "/manage action:door at:E4")
    assert (await table.state())["map"]["doors"]["E4"] == "open"
    assert "Needle" in (await table.do("ana", "/move to:F4")).public
    assert (await table.of("Aria"))["life"] == life - 2
    assert_in_order((await table.do("ana", "/manage action:door at:G4")).public, "A lamp", "Orc", "A fight begins")
    assert (await table.state())["round"] == 1

    wound = (await table.of("Orc"))["life"] - 1
    assert_in_order((await table.do("dn", f"/dn damage target:Orc amount:{wound}")).public, "whistles", "Goblin")
    await table.do("dn", "/dn damage target:foes amount:99")
    assert (await table.state())["phase"] == "explore"
    await table.do("dn", "/encounter end")
    assert await table.state() is None
    if has_party:
        aria = await table.in_party("Aria")
        assert (aria["life"], aria["items"]["gold"]) == (life - 2, 25)
        story = (
            "│ Bones",
            "25 gold",
            "Needle",
            "│ A lamp",
            "Orc is here",
            "│ The orc whistles",
            "fight is won",
            "over",
        )
        assert_in_order(await journal(table), *story)
        assert "He lies" not in await journal(table)
        assert "He lies" in await journal(table, "dn")
    else:
        assert "adventure is over" in table.board().text
        log = b"".join((await table.do("ana", "/encounter export")).files.values()).decode()
        assert_in_order(log, "Bones", "25 gold", "Needle", "A lamp", "whistles", "fight is won")
        assert "He lies" not in log


@both_systems
@with_and_without_party
async def test_a_dungeon_is_walked_by_tapping_across_a_restart(table, rules, has_party):
    await enter(table, rules, has_party=has_party, **OSSUARY)
    assert places_on(await act(table, "ana")) == ["Take Purse", EAST_DOOR, FURTHER]
    await table.do("ana", "click Take Purse")
    await table.restart()
    assert "Needle" in (await table.do("ana", "click Door,")).public
    assert panel_of(table, "ana").id > table.board().id
    assert "A fight begins" in (await table.do("ana", "click Door,")).public
    await table.restart()
    await table.do("dn", "/dn damage target:Orc amount:99")
    await table.do("dn", "/dn damage target:foes amount:99")
    assert places_on(await act(table, "ben"))[0] == "Go into Vault"
    await table.do("ben", "click Go into Vault")
    assert "📍 Vault" in table.board().text
    assert "No open way leads on" in panel_of(table, "ben").text
    await table.do("ben", "click Back to Hall")
    assert "📍 Hall" in table.board().text


@both_systems
async def test_two_taps_lead_into_the_next_room(table, rules):
    await enter(table, rules)
    await table.do("ana", "click Act")
    await table.do("ana", f"click {EAST_DOOR}")
    assert "📍 Vault" in table.board().text


# The board


@with_and_without_party
async def test_the_board_says_where_the_party_is_and_has_no_turns(table, has_party):
    await enter(table, has_party=has_party, begin=False, loot=[PURSE])
    assert "at the entrance" in table.board().text
    assert "foes" not in table.board().text
    await table.do("dn", "/encounter begin")
    await table.do("ana", "/manage action:take")
    await table.do("ana", "/move to:B5")
    board = table.board()
    assert "📍 Hall." in board.text
    assert board.labels == ["Act", "Map", "Party" if has_party else "Recap", "Undo"]
    assert "Earlier" not in board.text + (await table.do("ana", "/status")).private


@both_systems
@with_and_without_party
async def test_every_button_of_the_board_and_the_panel_answers(table, rules, has_party):
    await enter(table, rules, has_party=has_party)
    for label in ("Map", "Party" if has_party else "Recap"):
        control = next(control for control in table.board().controls if control.label == label)
        assert (await table.stale_click("ana", control)).ok
    for label in ("Items", "Sheet"):
        control = next(control for control in (await act(table, "ana")).controls if control.label == label)
        assert (await table.stale_click("ana", control)).ok
    await act(table, "ana")
    form = (await table.do("ana", "click Say")).modal
    assert "Hush" in (await table.submit("ana", form, {"text": "Hush."})).public


async def test_a_fight_begins_and_ends_with_no_news_from_before(table):
    await enter(table, foes=[ORC], loot=[PURSE])
    await table.do("ana", "/manage action:take")
    await table.do("ana", '/move to:"beyond E4"')
    assert "Purse" not in table.board().text
    await table.do("dn", "/dn damage target:Orc amount:99")
    await table.do("dn", "/encounter add name:goblin at:Vault")
    assert (await table.state())["round"] == 1
    assert "fell" not in table.board().text


async def test_a_party_that_has_opened_a_door_is_outside_the_room_behind_it(table):
    await enter(table, room=OSSUARY["room"], door=[{"at": "G4"}])
    await table.do("ana", "/manage action:door")
    assert "📍 Outside Vault." in table.board().text


async def test_the_board_says_why_play_is_paused(table):
    await enter(table, feature=[LEVER], event=[{"when": "use Lever", "pause": True}])
    assert "dn" in (await table.do("ana", "/manage action:use")).pings
    assert "the DN must see to" in table.board().text
    panel = await act(table, "ben")
    assert "the DN must see to" in panel.text
    assert panel.labels == ["Items", "Say", "Sheet"]
    assert "Exploring goes on" in (await table.do("dn", "/encounter resume")).public
    assert "Exploring is paused" in (await table.do("dn", "/encounter pause")).public
    assert "The DN has paused" in table.board().text
    await table.do("dn", "/encounter resume")
    await table.do("dn", "/dn damage target:party amount:99")
    assert "whole Party has fallen" in table.board().text


async def test_a_foe_out_of_sight_is_named_beside_the_picture(tmp_path):
    async with Game(tmp_path, pictures=True) as table:
        await enter(table, foes=[ORC])
        await table.do("dn", "/dn reveal target:Orc")
        board = table.board()
    assert board.files
    (line,) = [line for line in board.text.split("\n") if "🌫️ Out of sight" in line]
    assert "Orc" in line
    assert "J4" not in board.text


@both_systems
async def test_players_are_pinged_when_exploring_starts_or_goes_on_and_not_for_each_move(table, rules):
    assert set((await enter(table, rules, foes=[ORC], options={"deadline": "1h"})).pings) == {"ana", "ben"}
    assert not (await table.do("ana", "/move to:D2")).pings
    assert not (await table.advance(3 * 3600)).public
    assert (await table.do("ana", '/move to:"beyond E4"')).pings
    await table.do("dn", "/encounter explore leader:Bo")
    assert (await table.do("dn", "/dn damage target:Orc amount:99")).pings == ("ben",)
    await table.restart()
    assert not (await table.do("ben", "/move to:Vault")).pings
    await table.do("dn", "/encounter pause")
    assert (await table.do("dn", "/encounter resume")).pings == ("ben",)


async def test_a_live_table_is_not_pinged(table):
    assert not (await enter(table, options={"pace": "live"})).pings


# A player's panel


async def test_the_ways_on_come_before_features_and_a_used_one_is_not_offered_again(table):
    await enter(table, loot=[PURSE], feature=[{"name": "Barrel", "at": "B5"}, LEVER])
    panel = await act(table, "ana")
    assert places_on(panel) == ["Take Purse", EAST_DOOR, "Use Lever", "Use Barrel", FURTHER]
    assert count_lines(panel.embeds[0]["description"]) <= 2
    assert "Nothing seems to happen" in (await table.do("ana", "click Use Barrel")).public
    assert "Use Barrel" not in panel_of(table, "ana").labels


async def test_only_the_nearest_numbered_rooms_are_offered_as_ways_back(table):
    rooms = [{"name": f"Room {number}", "hexes": at} for number, at in enumerate(["D4", "E4", "F4", "G4"], start=1)]
    await enter(table, door=[], room=[*rooms, {"name": "Stair", "hexes": "B4"}])
    await table.do("ana", "/move to:J4")
    ways_back = [label for label in (await act(table, "ana")).labels if label.startswith("Back")]
    assert ways_back == ["Back to Room 4", "Back to Room 3", "Back to Stair"]
    assert "west" in table.control("ana", "Back to Room 4").description


@pytest.mark.parametrize("start", ["B5", "D4"])
async def test_two_who_pick_at_once_move_the_party_once(table, start):
    await enter(table, room=[HALL, {"name": "Passage", "hexes": "F4", "text": "It drips."}, VAULT])
    await table.do("ana", f"/move to:{start}")
    picks = [(member, (await act(table, member)).controls[0]) for member in ("ana", "ben")]
    outcomes = await table.together(*picks)
    assert sorted(outcome.ok for outcome in outcomes) == [False, True]
    assert STALE in "".join(outcome.private for outcome in outcomes)
    assert (await table.state())["map"]["doors"] == {"E4": "open", "G4": "closed"}


@both_systems
async def test_a_scout_goes_alone_until_told_otherwise(table, rules):
    await enter(table, rules, loot=[PURSE])
    start = await place_of(table, "Bo")
    await table.do("ana", "click Act")
    await table.do("ana", "click Scout")
    assert "Go to Purse" in panel_of(table, "ana").labels
    await table.do("ana", f"click {EAST_DOOR}")
    assert await place_of(table, "Bo") == start
    assert "apart" in table.board().text
    assert "Scout ✓" in panel_of(table, "ana").labels

    rejoin = table.control("ana", "Rejoin Bo")
    await table.do("ben", "/move to:B6 alone:true")
    assert "Scout alone" in (await table.stale_click("ana", rejoin)).private
    await table.do("ana", "click Rejoin Bo")
    assert await place_of(table, "Bo") == "B6"
    assert "apart" not in table.board().text


@both_systems
async def test_a_sneaking_party_ambushes(table, rules):
    await enter(table, rules, foes=[ORC])
    await table.do("ana", "click Act")
    await table.do("ana", "click Sneak")
    assert "crept up" in (await table.do("ana", f"click {EAST_DOOR}")).public


@both_systems
async def test_search_is_tried_once_at_each_spot(table, rules):
    await enter(table, rules)
    await table.do("ana", "click Act")
    assert "finds nothing" in (await table.do("ana", "click Search")).public
    searches = {each.label: each.disabled for each in panel_of(table, "ana").controls if "Search" in each.label}
    assert searches == {FURTHER: False, "Searched": True}


@both_systems
@with_and_without_party
async def test_rest_counts_down_and_two_at_once_spend_one(table, rules, has_party):
    await enter(table, rules, has_party=has_party, rests=2)
    life = (await table.of("Bo"))["life"]
    await table.do("dn", "/dn damage target:Bo amount:99")
    panel = await act(table, "ben")
    assert "The others carry you" in panel.text
    assert panel.labels == ["Rest (2 left)", "Items", "Say", "Sheet"]
    await act(table, "ana")
    for member in ("ana", "ben"):
        await table.do(member, "click Rest (2 left)")
    await table.together(*((member, table.control(member, "Yes, rest everyone")) for member in ("ana", "ben")))
    await act(table, "ana")
    assert (await table.of("Bo"))["life"] == life
    await table.do("ana", "click Rest (1 left)")
    await table.do("ana", "click Yes, rest everyone")
    await act(table, "ana")
    assert not [label for label in panel_of(table, "ana").labels if label.startswith("Rest")]


@pytest.mark.parametrize(("rules", "label"), [("moment", "Healing potion for Bo"), ("drn", "Give Bo the healing")])
async def test_a_potion_is_given_from_the_panel(table, rules, label):
    await enter(table, rules, has_party=True)
    await table.do("dn", "/dn damage target:Bo amount:99")
    await table.do("ana", "click Act")
    await table.do("ana", f"click {label}")
    assert (await table.of("Bo"))["life"]
    assert EAST_DOOR in panel_of(table, "ana").labels


async def test_one_who_does_not_lead_can_only_scout(table):
    await enter(table)
    await table.do("dn", "/encounter explore leader:Bo")
    assert "Bo leads." in table.board().text
    panel = await act(table, "ana")
    assert "Bo leads the Party" in panel.text
    assert "Scout alone to" in panel.text
    start = await place_of(table, "Bo")
    await table.do("ana", f"click {EAST_DOOR}")
    assert await place_of(table, "Bo") == start


async def test_a_player_with_two_fighters_moves_the_party_without_naming_one(table):
    await enter(table)
    await table.do("dn", "/dn assign target:Bo member:@ana")
    await table.do("ana", "/move to:D2")
    assert await place_of(table, "Aria") == "D2"
    await act(table, "ana")
    await table.do("ana", "click Act as Bo")
    assert "**Bo**" in panel_of(table, "ana").text


@both_systems
async def test_undo_takes_back_a_step_with_its_fog(table, rules):
    await enter(table, rules)
    start, known_at_start = await place_of(table, "Aria"), await known(table)
    await table.do("ana", "/move to:C2")
    await table.do("ana", "click Undo")
    assert await place_of(table, "Aria") == start
    await table.do("ana", '/move to:"beyond E4"')
    await table.restart()
    assert "only the DN" in await table.refused("ana", "click Undo")
    await table.do("dn", "click Undo")
    assert (await place_of(table, "Aria"), await known(table)) == (start, known_at_start)
    assert places_on(await act(table, "ana")) == [EAST_DOOR, FURTHER]


# In a fight


async def fight_by_the_door(table, rules):
    """Begin a fight in which Aria is awaited next to the shut door at E4, some loot and a lever."""
    things = {"loot": [PURSE | {"at": "D3"}], "feature": [LEVER | {"at": "D5"}]}
    await enter(table, rules, foes=[ORC], **things)
    await table.do("ana", "/move to:D4")
    await table.do("dn", "/dn reveal target:Orc")
    await wait_for(table, "Aria")


@pytest.mark.parametrize(("rules", "cost"), [("moment", "Moment"), ("drn", "1 Minor action")])
async def test_what_is_in_reach_is_offered_in_a_fight_with_its_cost(table, rules, cost):
    await fight_by_the_door(table, rules)
    await act(table, "ana")
    for label in ("Open the door at E4", "Take Purse", "Use Lever", "Search here"):
        assert cost in table.control("ana", label).description
    await table.do("ana", "click Open the door at E4")
    if rules == "moment":
        await table.do("dn", "/encounter next to:management")
    assert (await table.state())["map"]["doors"]["E4"] == "open"


async def test_search_is_offered_once_in_management(table):
    await fight_by_the_door(table, "moment")
    await table.do("dn", "/encounter next to:management")
    assert [label for label in (await act(table, "ana")).labels if "Search" in label] == ["Search here"]


@both_systems
async def test_a_plan_falls_back_on_the_door(table, rules):
    await fight_by_the_door(table, rules)
    await table.do("ana", "/plan otherwise:door")
    while (await table.state())["round"] == 1:
        await table.do("dn", "/encounter next")
    assert (await table.state())["map"]["doors"]["E4"] == "open"


# The story


@both_systems
async def test_a_victory_is_told_once_and_the_fallen_keep_their_emoji(table, rules):
    await enter(table, rules, foes=[ORC | {"emoji": "🐗"}])
    await table.do("ana", '/move to:"beyond E4"')
    told = (await table.do("dn", "/dn damage target:Orc amount:99")).public
    assert table.board().text.count("🏆") == 1
    assert told.count("🏆") == 2  # the story and the board
    assert told.count("explores on") == 1
    assert "🐗 **Orc**" in told


async def test_an_event_that_brings_more_foes_is_not_preceded_by_a_victory(table):
    await enter(table, **OSSUARY | {"event": [{"when": "Orc falls", "reveal": "Goblin"}]})
    await table.do("dn", "/dn reveal target:Orc")
    assert "🏆" not in (await table.do("dn", "/dn damage target:Orc amount:99")).public


@pytest.mark.parametrize(("rules", "first_round"), [("moment", "Moment 1"), ("drn", "Round 1")])
async def test_a_recap_reads_as_a_story(table, rules, first_round):
    await enter(table, rules, foes=[ORC], room=OSSUARY["room"])
    await table.do("ana", '/move to:"beyond E4"')
    await table.do("dn", "/dn damage target:Orc amount:99")
    await table.do("ana", "/move to:Vault")
    recap = (await table.do("ben", "/recap")).private
    story = ("Before the fight", "Exploring", "enters", "Bones", "A lamp", "is here", "A fight begins", "fight is won")
    assert_in_order(recap, *story, "Exploring", "leads the Party", "📍 Vault")
    assert recap.lower().index(first_round.lower()) < recap.index("A fight begins")
    assert "He lies" not in recap


@both_systems
async def test_help_and_the_rules_explain_exploring(table, rules):
    assert "In a dungeon" in (await table.do("ana", "/help")).private
    assert "no turn order" in (await table.do("ana", f"/rules topic:Exploring rules:{rules}")).private
    assert "in a dungeon" in (await table.do("ana", f"/rules topic:ambush rules:{rules}")).private


# Suggestions


@both_systems
async def test_a_player_is_suggested_only_what_the_party_knows(table, rules):
    far_things = {"loot": [PURSE, PURSE | {"name": "Hoard", "at": "L6"}], "feature": [{"name": "Idol", "at": "K2"}]}
    await enter(table, rules, foes=[ORC], **far_things)

    async def values(command, option, typed="", **filled):
        return list((await table.suggest("ana", f"/{command}", option, typed, **filled)).values())

    assert await values("move", "to") == ["beyond E4", "Hall", "Purse", "Bo"]
    assert await values("move", "to", "c3") == ["C3"]
    assert "J4" not in await values("move", "to", "j4")
    assert await values("move", "pace") == ["walk", "sneak"]
    assert (await values("manage", "action"))[:4] == ["door", "take", "search", "use"]
    assert set(await values("manage", "at")) == {"D2", "E4"}
    assert await values("manage", "at", action="door") == ["E4"]
    for command, option in (("dn door", "at"), ("dn place", "at"), ("join", "at"), ("dn reveal", "target")):
        assert await values(command, option) == []
    assert "Orc" not in await values("dn damage", "target")

    label = next(iter(await table.suggest("ana", "/move", "to")))
    await table.do("ana", f'/move to:"{label}"')
    assert (await table.state())["map"]["doors"]["E4"] == "open"


async def test_a_foe_out_of_sight_is_suggested_only_to_the_dn(table):
    await enter(table, foes=[ORC])
    await table.do("dn", "/dn reveal target:Orc")
    for command, option in (("/cast", "target"), ("/move", "to"), ("/give", "target")):
        assert "Orc" not in (await table.suggest("ana", command, option)).values()
    assert "Orc" in (await table.suggest("dn", "/map", "near")).values()
