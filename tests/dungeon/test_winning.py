"""Winning an adventure and finishing it, and the hints that lead there."""

import pytest

from bot.rules import commands, prompt
from bot.rules.dungeon.commands import Finish
from bot.rules.refusal import Refusal
from bot.rules.state import Seat
from tests.dungeon.at_table import OPEN_DOORS, act, both_systems, enter, places_on, with_and_without_party
from tests.dungeon.vault import ANA, BEN, DN, ORC, Delve, vault

PURSE = {"name": "Purse", "at": "D2", "items": ["Bone key"]}
WIN = {"when": "Orc falls", "win": True}
FURTHER = "Search further along the walls"


def offers_to(delve, name="Aria"):
    """Return the commands that a fighter is offered, by their labels."""
    fighter = delve.fight.fighters[name]
    offers = prompt.offers(delve.fight, fighter, fighter.player, delve.system.sheets.starter)
    return {offer.label: offer.command for offer in offers}


@both_systems
@with_and_without_party
async def test_a_player_finishes_an_adventure_that_is_won_and_can_undo_that(table, rules, has_party):
    await enter(
        table, rules, has_party=has_party, foes=[ORC], event=[WIN], door=[OPEN_DOORS[0], {"at": "G4"}], loot=[PURSE]
    )
    assert "Finish" not in table.board().labels
    await table.do("ana", "/manage action:door at:G4")
    story = (await table.do("dn", "/dn damage target:foes amount:99")).public
    assert "The adventure is won" in story
    assert "explores on" not in story
    assert "The adventure is won" in table.board().text
    assert "Finish" in table.board().labels
    panel = await act(table, "ben")
    assert "The adventure is won" in panel.text
    assert "No open way" not in panel.text
    await table.do("ben", "click Finish")
    assert "Not yet taken: Purse" in table.messages("ben")[-1].text
    await table.do("ben", "click No, go on")
    await table.do("ben", "click Take Purse")
    await table.restart()
    await table.do("ben", "click Finish")
    closing = (await table.do("ben", "click Yes, finish it")).public
    assert "is won, and over" in closing
    assert "Looted: Purse" in closing
    assert await table.state() is None
    if has_party:
        assert "Bone key" in (await table.in_party("Bo"))["items"]
    await table.do("ben", "/undo")
    assert "Finish" in table.board().labels


def test_the_win_waits_for_the_fight_and_only_its_players_finish_outside_a_pause():
    delve = Delve(vault(foes=[ORC, {"monster": "goblin", "at": "K4"}], event=[WIN], door=OPEN_DOORS))
    assert "adventure is won" not in delve.do(DN, commands.Damage(target="Orc", amount="99"))
    with pytest.raises(Refusal, match="adventure that is won"):
        delve.do(ANA, Finish())
    assert "adventure is won" in delve.do(DN, commands.Damage(target="foes", amount="99"))
    assert "adventure is won" not in delve.move("C2")
    with pytest.raises(Refusal, match="Only the Party's players"):
        delve.do(Seat(999), Finish())
    delve.do(DN, commands.Pause())
    with pytest.raises(Refusal, match="paused"):
        delve.do(ANA, Finish())


def test_a_plain_fight_cannot_have_a_win():
    with pytest.raises(Refusal, match="which needs exploring"):
        Delve(vault(foes=[ORC], event=[WIN], explore=False))


def test_a_lock_says_who_can_try_it_until_nobody_can():
    delve = Delve(vault(door=[{"at": "E4", "state": "locked", "check": "skullduggery"}]))
    assert "Bo can try Skullduggery on it once" in delve.manage("door", "E4")
    with pytest.raises(Refusal, match="Bo can try"):
        delve.manage("door", "E4")
    delve.do(DN, commands.Damage(target="Bo", amount="999"))
    with pytest.raises(Refusal, match="Nobody standing can try Skullduggery"):
        delve.manage("door", "E4")


@pytest.mark.parametrize("is_tried", [True, False])
async def test_only_a_door_that_was_tried_is_offered_to_be_unlocked(table, is_tried):
    await enter(table, loot=[PURSE], door=[{"at": "E4", "key": "Bone key"}])
    if is_tried:
        await table.do("ana", "/manage action:door at:E4")
    await table.do("ana", "/manage action:take at:D2")
    panel = await act(table, "ben")
    assert places_on(panel)[0] == ("Unlock E4" if is_tried else "Door, east (E4)")
    assert "No open way" not in panel.text
    assert "with the Bone key" in (await table.do("ben", f"click {places_on(panel)[0]}")).public


@both_systems
def test_searching_further_covers_a_rooms_walls_and_then_is_not_offered(rules):
    delve = Delve(vault(rules, door=OPEN_DOORS))
    delve.move("beyond G4")
    delve.move("H2")
    stories = []
    while FURTHER in offers_to(delve) and len(stories) < 8:
        stories.append(delve.do(ANA, offers_to(delve)[FURTHER]))
    assert "within 3 hexes" in stories[0]
    assert all("Part of Vault is left" in story for story in stories[:-1])
    assert "That is all of Vault" in stories[-1]
    assert delve.fight.dungeon.rooms[1].hexes.with_neighbours() <= delve.fight.progress.searched["Aria"]
    assert FURTHER not in offers_to(delve)
    assert delve.do(BEN, offers_to(delve, "Bo")[FURTHER])
