"""Each of the ways in which a hidden fighter, or a foe's numbers, could leak. `test_secrecy.py` searches at random."""

import pytest

from bot.rules import commands as c
from bot.rules import view, visibility
from bot.rules.common import events
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused
from tests.rules.rig import ANA, BO, DN


def lurker(at, **changes):
    """Return the entry of a hidden foe."""
    return rat(at, "Lurker", hidden=True, **changes)


def traces(game):
    """Return the kind of each mark on the channel's map."""
    return [trace.kind for trace in view.view(game.fight).scene.traces]


def test_hiding_a_fighter_wipes_its_trail_from_the_map():
    game = Game(aria(), ogre("C12"), phase="movement foe")
    game.move("C9", who="Ogre", more=True)
    assert traces(game) == ["move"]
    game.do(c.Hide(target="Ogre"))
    assert traces(game) == []


def test_a_hidden_fighters_move_leaves_no_trail():
    game = Game(aria(), ogre("T20"), lurker("C12"))
    game.move("C9", who="Lurker")
    assert (game.at("Lurker"), traces(game)) == ("C9", [])


def test_a_strike_from_hiding_marks_the_map_but_the_approach_does_not():
    game = Game(aria(), ogre("T20"), lurker("C9"))
    game.move("Aria", who="Lurker")
    game.strike("20", "Aria", who="Lurker")
    assert traces(game) == ["miss"]


def test_what_a_hidden_fighter_did_is_not_in_the_summary_of_the_phase():
    game = Game(aria(), ogre("T20"), lurker("C12"), phase="movement")
    game.move("C3", more=True)
    game.move("C9", who="Lurker")
    messages = game.next_moment()
    assert "**Aria** moved" in messages
    assert "Lurker" not in messages


def test_the_hidden_are_not_in_the_tally_at_the_end():
    summary = Game(aria(), ogre(), lurker("A1")).do(c.End())
    assert "Ogre" in summary
    assert "Lurker" not in summary


def test_a_hidden_fighter_speaks_as_an_unseen_voice():
    game = Game(aria(), ogre(), lurker("A1"))
    assert game.act(c.Parley, who="Lurker", say="Turn back.") == "💬 **An unseen voice**: “Turn back.”"


def test_the_channel_hears_nothing_of_dice_rolled_by_hand_for_a_secret():
    game = Game(aria(), ogre(), lurker("A1"))
    assert game.do(c.Damage(target="Lurker", amount="1d6"), rolled="2") == ""
    assert "rolled by hand" in game.told(DN.user)


def test_a_player_cannot_find_the_hidden_by_trying_to_act_as_them():
    game = Game(aria(), ogre(), lurker("A1"))
    with refused("There is no fighter called “Lurker”. Choose from Aria or Ogre"):
        game.act(c.Done, who="Lurker", by=ANA)


def test_a_hidden_fighter_of_the_party_cannot_be_claimed():
    game = Game(aria(), ogre(), lurker("A1", side="party"))
    with refused("no Party fighter left"):
        game.do(c.Claim(), by=BO)


def test_a_kind_means_its_hidden_members_only_if_none_is_in_sight():
    game = Game(aria(), rat("A1"), rat("A2", hidden=True), lurker("A3"))
    game.do(c.Damage(target="all rats, all lurkers", amount="1"))
    assert [game.life(name) for name in ("Rat", "Rat 2", "Lurker")] == [5, 6, 5]


def test_offers_are_the_same_with_a_hidden_foe_in_the_way():
    without = Game(aria(), ogre("C11"), phase="movement")
    with_lurker = Game(aria(), ogre("C11"), lurker("C7"), phase="movement")
    assert "Close with Ogre" in without.offers(viewer=ANA.user)
    assert with_lurker.offers(viewer=ANA.user) == without.offers(viewer=ANA.user)


def test_a_hidden_foe_that_is_down_stops_nobody():
    game = Game(aria(), ogre("T20"), lurker("D6", wounds=6), phase="movement")
    assert "Lurker" not in game.move("S S S S S")
    assert game.at("Aria") == "C9"


def test_an_event_between_two_players_hidden_fighters_is_told_to_neither():
    fight = Game(aria(hidden=True), bran("C5", hidden=True), ogre("T20")).fight
    event = visibility.secret_if_hidden(fight, events.Finished(who="Aria", whom="Bran"))
    assert [seat for seat in (DN, ANA, BO) if visibility.is_told(fight, event, seat.user)] == [DN]


@pytest.mark.parametrize(("name", "readers"), [("Aria", [DN, ANA, BO]), ("Ogre", [DN])])
def test_the_partys_sheets_are_open_and_a_foes_is_not(name, readers):
    game = Game(aria(), ogre())
    assert [seat for seat in (DN, ANA, BO) if visibility.sees_sheet(game.fight, game[name], seat.user)] == readers


def test_only_the_dn_sees_which_fighters_are_automatic():
    game = Game(ogre(), aria(), begin=False)
    game.do(c.Auto(target="Ogre", tactic="coward"))

    def tags(viewer):
        return [tag for line in view.view(game.fight, viewer).lines for tag in line.tags]

    assert "auto: coward" in tags(DN.user)
    assert "auto: coward" not in tags(ANA.user)


def test_a_foes_health_bar_tells_no_more_than_its_word():
    def bar(wounds):
        _, token = view.view(Game(aria(), ogre(life=40, wounds=wounds)).fight).scene.tokens
        return token.health

    # The first two are both "wounded", and the third is "badly wounded".
    assert bar(wounds=10) == bar(wounds=19) > bar(wounds=20)


def test_a_value_from_which_a_foes_health_follows_is_set_in_secret():
    game = Game(aria(), bran("A1", player="", side="foe"))
    assert "durability" not in game.set_value("Bran", "durability", 12)
    assert "sets durability to 12" in game.told(DN.user)
