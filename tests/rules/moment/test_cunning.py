"""How cunning fighters choose in Moment."""

import pytest

from bot.rules.commands import Auto, Begin, Damage, Next
from tests.rules.moment.game import Game, aria, bran, ogre, rat, wren


def first_moment(game):
    """Begin the fight, and return the events of its first Moment, in which only the automatic fighters act."""
    game.do(Begin())
    events = list(game.outcome.events)
    while game.fight.round == 1:
        game.do(Next())
        events += game.outcome.events
    return events


def play(*fighters, cunning="Ogre", tactic="cunning", **setup):
    """Play one Moment, in which the fighters named in `cunning` are automatic and the rest pass. Return its events."""
    game = Game(*fighters, begin=False, **setup)
    game.do(Auto(target=cunning, tactic=tactic))
    return game, first_moment(game)


def blows(events, who):
    """Return the weapon and the target of each blow that this fighter struck."""
    return [(event.weapon, event.whom) for event in events if event.kind == "strike" and event.who == who]


def kinds(events, who):
    return [event.kind for event in events if event.who == who]


def test_it_finishes_off_the_wounded():
    _, events = play(bran("C4"), bran("C6", name="Cole", wounds=14), ogre(damage="2d6"))
    assert blows(events, "Ogre") == [("attack", "Cole")]


def test_it_walks_past_armour_to_a_caster():
    _, events = play(aria("C6"), wren("H3"), ogre("C8", damage="2d6"))
    assert blows(events, "Ogre") == [("attack", "Wren")]


def test_it_goes_by_path_and_not_by_distance():
    walled = {"size": "12x20", "walls": ["D1-D19"]}
    _, events = play(bran("C3"), bran("I3", name="Cole"), ogre("E3"), map=walled)
    assert blows(events, "Ogre") == [("attack", "Cole")]


def test_it_never_goes_for_the_hidden():
    game, _ = play(bran("C20"), bran("C2", name="Cole", hidden=True, wounds=17), ogre(beats=4))
    assert game.at("Ogre") == "C9"


def test_it_uses_a_special_attack_that_gets_through_armour():
    touch = {"name": "touch", "damage": "2d6", "ignores_dar": True, "uses": 1}
    _, events = play(aria(), ogre(damage="2d6+2", special=[touch]))
    assert blows(events, "Ogre") == [("touch", "Aria")]


def test_it_saves_a_special_attack_that_gains_nothing():
    touch = {"name": "touch", "damage": "2d6", "ignores_dar": True, "uses": 1}
    _, events = play(bran("C4"), ogre(damage="2d6", special=[touch]))
    assert blows(events, "Ogre") == [("attack", "Bran")]


def test_it_shoots_while_it_cannot_close_and_closes_when_it_can():
    assert blows(play(aria(), ogre("C18", missile="sling"))[1], "Ogre") == [("sling", "Aria")]
    assert blows(play(aria(), ogre("C9", missile="sling"))[1], "Ogre") == [("attack", "Aria")]


@pytest.mark.parametrize("tactic", ["cunning", "brute", "archer", "guard"])
def test_a_priest_revives_a_friend_rather_than_swing(tactic):
    priest = {"character": "priest", "at": "C4"}
    _, events = play(priest, aria("C3", wounds=30), ogre(), cunning="Priest", tactic=tactic)
    assert [(event.spell, event.whom) for event in events if event.kind == "spell"] == [("Mend", "Aria")]
    assert not blows(events, "Priest")


@pytest.mark.parametrize(("wounds", "drinks"), [(3, False), (27, True)])
def test_it_drinks_a_potion_in_melee_only_when_that_pays(wounds, drinks):
    _, events = play(aria(wounds=wounds, potions=["strong healing potion"]), ogre(), cunning="Aria")
    assert ("potion" in kinds(events, "Aria"), "strike" in kinds(events, "Aria")) == (drinks, not drinks)


def test_friends_of_one_who_burns_go_on_attacking():
    game = Game(aria(), rat("C3", "Left"), rat("C5", "Right"), ogre("D3"), begin=False)
    game.give_condition("Ogre", "burning")
    game.do(Auto(target="Left, Right"))
    events = first_moment(game)
    assert blows(events, "Left") == blows(events, "Right") == [("attack", "Aria")]


def test_only_one_of_two_gives_up_its_strike_to_revive_a_friend():
    potion = {"potions": ["healing potion"]}
    fighters = (aria(), rat("D3", "Left", **potion), rat("C5", "Right", **potion), ogre("D4", wounds=30))
    _, events = play(*fighters, cunning="Left, Right")
    assert ("potion" in kinds(events, "Left"), blows(events, "Right")) == (True, [("attack", "Aria")])


@pytest.mark.parametrize("tactic", ["cunning", "brute", "guard"])
def test_exploit_is_used_where_it_is_on(tactic):
    sure_to_hit = aria(modifiers=["Luck +9 strike"])
    _, events = play(sure_to_hit, ogre(life=99), cunning="Aria", tactic=tactic, exploit=True)
    assert blows(events, "Aria") == [("long sword", "Ogre")] * 2


def test_it_takes_two_quick_shots_for_one():
    _, events = play(aria(), ogre("C18", life=99), cunning="Aria", quick_shot=True)
    assert blows(events, "Aria") == [("short bow", "Ogre")] * 2


def test_it_swings_recklessly_at_armour_that_a_plain_blow_cannot_pierce():
    game = Game(bran("C4"), ogre(dar=6), begin=False, reckless=True)
    game.give_condition("Ogre", "held")
    game.do(Auto(target="Bran"))
    strike = next(event for event in first_moment(game) if event.kind == "strike")
    assert strike.check.needs == 9 - 4


def test_it_gets_behind_an_opponent_that_a_friend_keeps_busy():
    game, _ = play(aria(), rat("C5"), ogre("E7"), rear_attack=True)
    assert game.at("Ogre") in ("B3", "C3", "D3")


@pytest.mark.parametrize("tactic", ["cunning", "archer"])
@pytest.mark.parametrize("start", ["C5", "C7"])
def test_no_archer_backs_away_from_one_who_has_closed_with_it(tactic, start):
    game, _ = play(aria(), ogre(start, damage="1", missile="long bow"), tactic=tactic)
    assert game.at("Ogre") == start


def test_an_archer_backs_away_from_a_melee_that_it_is_no_part_of():
    game, _ = play(aria(facing="N"), rat("C3"), ogre("C6", damage="1", missile="long bow"), tactic="archer")
    assert game.at("Ogre") != "C6"


def choice_of_aria(left, right, **options):
    """Return whom a cunning Aria strikes, of two foes next to her that each differ from a rat in these ways."""
    game = Game(aria(), rat("C3", "Left", **left), rat("C5", "Right", **right), begin=False, **options)
    for name in ("Left", "Right"):
        game.do(Damage(target=name, amount="10"))
    game.do(Auto(target="Aria"))
    return blows(first_moment(game), "Aria")[0][1]


def test_the_partys_choice_does_not_depend_on_a_foes_exact_health():
    """Both are wounded after 10 damage, with 11 of 21 left and with 29 of 39."""
    weak, strong = {"life": 21}, {"life": 39}
    assert choice_of_aria(weak, strong) == choice_of_aria(strong, weak)
    assert choice_of_aria(strong, weak, foe_health="numbers") == "Right"
    assert choice_of_aria(weak, strong, foe_health="numbers") == "Left"


def test_the_partys_choice_goes_by_the_word_for_a_foes_health_only_if_that_is_shown():
    dying, scratched = {"life": 11}, {"life": 99}
    assert (choice_of_aria(dying, scratched), choice_of_aria(scratched, dying)) == ("Left", "Right")
    assert choice_of_aria(dying, scratched, foe_health="nothing") == choice_of_aria(
        scratched, dying, foe_health="nothing"
    )


def test_the_partys_choice_does_not_depend_on_a_foes_attacks():
    mild, deadly = {"life": 30}, {"life": 30, "damage": "9d6"}
    assert choice_of_aria(mild, deadly) == choice_of_aria(deadly, mild)
