"""Talk, Fast Talk, truces and ambushes."""

import pytest

from bot.rules.commands import Ambush, AnswerParley, Begin, Next, Parley
from tests.rules.moment.game import Game, aria, bran, ogre, refused, wren
from tests.rules.rig import ANA


def start_truce(*fighters, rolled="1 1"):
    """Return a fight in which the DN has accepted the first fighter's Fast Talk, whose dice show `rolled`."""
    game = Game(*(fighters or (aria(persuasion=16), ogre())))
    game.act(Parley, say="Peace!", fast_talk=True)
    game.do(AnswerParley(answer="accept"), rolled)
    return game


def test_speaking_ends_ones_part_in_parley():
    game = Game(aria(), bran("A1"), ogre())
    assert "“Let us pass.”" in game.do(Parley(say="Let us pass."), by=ANA)
    assert game.waiting == ["Bran"]


def test_parley_waits_in_the_moment_after_someone_spoke_outside_it():
    game = Game(aria(), ogre(), phase="melee")
    game.act(Parley, say="Yield!")
    assert game.waiting == ["Aria"]
    game.next_moment()
    assert game.now == ("parley", "party")
    game.act(Parley, say="Well?")
    game.next_moment()
    assert game.now == ("movement", "party")


def test_speech_is_accepted_before_the_fight_and_from_the_fallen():
    assert "Ow" in Game(aria(wounds=30), ogre(), begin=False).do(Parley(say="Ow"), by=ANA)


def test_a_truce_lasts_as_many_moments_as_the_fast_talk_dice_show():
    game = start_truce()
    for _ in range(2):
        assert game.now[0] == "parley"
        game.skip_to("melee")
        with refused("truce"):
            game.ogre_strikes()
        message = game.next_moment()
    assert "The truce is over" in message
    game.skip_to("melee", "foe")
    assert "misses" in game.ogre_strikes("20")


def test_a_strike_by_the_party_breaks_the_truce_hit_or_miss():
    game = start_truce()
    game.skip_to("melee")
    assert "breaks the truce" in game.strike("20")
    assert game.waiting == ["Ogre"]


def test_healing_keeps_the_truce_and_a_hostile_spell_breaks_it():
    for spell, target, left in (("Mend", "Wren", 6), ("Grasping Roots", "Ogre", 0)):
        game = start_truce(wren(persuasion=14, wounds=3), bran("A1", magic=12, spells=["Spark"]), ogre(), rolled="6")
        game.skip_to("magic")
        game.cast(spell, target)
        assert game.fight.truce == left


def test_the_dn_ends_a_truce():
    game = start_truce()
    game.do(AnswerParley(answer="end"))
    game.skip_to("melee", "foe")
    assert game.waiting == ["Ogre"]


def test_fast_talk_works_once_an_encounter():
    with refused("once an encounter"):
        start_truce().act(Parley, say="Again!", fast_talk=True)


def test_a_refused_fast_talk_rolls_nothing_and_is_not_used_up():
    game = Game(aria(persuasion=14), ogre())
    game.act(Parley, say="Peace!", fast_talk=True)
    game.do(AnswerParley(answer="refuse"))
    assert (game.outcome.faces, game.fight.truce) == ([], 0)
    game.act(Parley, "5", say="Please?", fast_talk=True)
    assert "a truce of 5 Moments" in game.do(AnswerParley(answer="accept"))


def test_fast_talk_needs_dice_and_the_party():
    game = Game(aria(persuasion=13), ogre())
    with refused("no Fast Talk dice"):
        game.act(Parley, say="Peace!", fast_talk=True)
    with refused("no Fast Talk dice"):
        game.do(AnswerParley(answer="accept", target="Aria"))
    with refused("one of the Party"):
        game.do(AnswerParley(answer="accept", target="Ogre"))


@pytest.mark.parametrize("begin", [True, False])
def test_those_who_fail_detect_danger_sit_out_the_first_moment(begin):
    game = Game(aria(), bran("C6"), ogre(), begin=begin)
    game.do(Ambush(target="party"), "12 10")
    assert game.needs == [12, 9]
    if not begin:
        game.do(Begin())
    assert game.waiting == ["Aria"]
    with refused("surprised"):
        game.manage("search", who="Bran")
    game.next_moment()
    assert game.waiting == ["Aria", "Bran"]


def test_the_foes_can_be_ambushed():
    game = Game(aria(), ogre())
    game.do(Ambush(target="foes"), "11")
    game.do(Next())
    assert game.has_condition("Ogre", "surprised") and game.now == ("movement", "party")


def test_there_is_no_ambush_after_talk():
    game = Game(aria(), ogre())
    game.act(Parley, say="Who goes there?")
    with refused("takes the place of talk"):
        game.do(Ambush())
