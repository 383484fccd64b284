"""Hidden fighters: how they act, how they are revealed, and that nothing else betrays them."""

from bot.rules import view
from bot.rules.commands import Add, Hide, Join, Place, Reveal
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused
from tests.rules.rig import ANA, BO, DN


def lurker(at, **changes):
    """Return a hidden foe."""
    return rat(at, "Lurker", hidden=True, **changes)


def test_the_hidden_are_never_awaited_and_stop_nobody_from_being_shot():
    game = Game(aria(), ogre("C9"), lurker("C5"), phase="missile")
    assert "hits" in game.strike("1 1")
    game.skip_to("movement", "foe")
    assert game.waiting == ["Ogre"]


def test_a_mover_who_comes_next_to_a_hidden_foe_reveals_it_and_stops():
    game = Game(aria(), ogre("T20"), lurker("C8"), phase="movement")
    message = game.move("C12", more=True, by=ANA)
    assert "stops short" in message and "**Lurker** is revealed at C8" in message
    assert (game.at("Aria"), game.of("Aria")["beats"], game.outcome.takes_back) == ("C7", 0, False)


def test_stepping_straight_at_a_hidden_foe_reveals_it_and_goes_nowhere():
    game = Game(aria(), ogre("T20"), lurker("C5"), phase="movement")
    game.move("C5")
    assert (game.at("Aria"), game.at("Lurker"), game["Lurker"].hidden) == ("C4", "C5", False)


def test_a_hidden_fighters_own_side_reveals_nothing_and_may_take_its_hex():
    game = Game(ogre(), aria("T20"), lurker("C8"), phase="movement foe")
    assert "Lurker" not in game.move("C8")
    assert (game.at("Ogre"), game["Lurker"].hidden) == ("C8", True) and game.at("Lurker") != "C8"


def test_a_facing_cannot_be_used_to_fish_for_the_hidden():
    with refused("not a direction"):
        Game(aria(), ogre("T20"), lurker("C8"), phase="movement").move("C12", face="Lurker")


def test_a_hidden_fighter_moves_in_secret_at_any_time_and_is_revealed_when_it_strikes():
    game = Game(aria(), ogre("T20"), lurker("C8"))
    assert game.move("Aria", who="Lurker") == "" and game.outcome.discreet
    assert "revealed at C5" in game.strike("20", "Aria", who="Lurker")
    assert game.now == ("parley", "party")


def test_a_hidden_fighter_cannot_manage_and_then_strike():
    game = Game(aria(), lurker("C5"))
    game.manage("search", who="Lurker")
    with refused("has taken the action"):
        game.strike(target="Aria", who="Lurker")


def test_nobody_can_aim_at_a_hidden_fighter_or_learn_its_name():
    game = Game(aria(), ogre(), lurker("C3"), phase="melee")
    with refused("no fighter in sight called “Lurker”. Choose from Aria or Ogre"):
        game.strike(target="Lurker", by=ANA)


def test_a_hidden_character_is_known_to_its_own_player_alone():
    game = Game(aria(hidden=True), bran("A1"), ogre("T20"))
    assert game.move("C6", by=ANA) == game.told(BO.user) == ""
    assert "C6" in game.told(ANA.user) and "C6" in game.told(DN.user)
    assert [line.name for line in view.view(game.fight, BO.user).lines] == ["Bran", "Ogre"]


def test_the_dn_hides_and_reveals():
    game = Game(aria(), ogre(), lurker("A1"), bran("A9", hidden=True), phase="melee")
    game.do(Hide(target="Ogre"))
    assert game.do(Place(target="Ogre", at="K9")) == ""
    game.do(Reveal(target="foes"))
    assert [fighter.name for fighter in game.fight.in_sight()] == ["Aria", "Ogre", "Lurker"]


def test_those_in_sight_are_numbered_as_if_the_hidden_were_not_there():
    game = Game(aria(), rat("A1", hidden=True))
    assert game.do(Add(entry=rat("A1"))) == "**Rat** joins the Foes at A1."
    assert game["Rat 2"].hidden


def test_a_player_can_join_on_a_hidden_fighters_hex_and_learns_nothing():
    game = Game(aria(), lurker("K9"))
    message = game.do(Join(sheet=game.library.get("character", "Mage"), character="Mage", at="K9"), by=BO)
    assert "Lurker" not in message and game.at("Mage") == "K9" != game.at("Lurker")
