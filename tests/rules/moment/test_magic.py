"""Spells, wands and innate powers."""

import pytest

from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused, wren


def magic_phase(*others, **changes):
    """Return a fight in the Party's part of Magic, with Wren and the others, or else an Ogre 4 hexes off."""
    return Game(wren(**changes), *(others or [ogre("C8")]), phase="magic")


def test_a_spell_checks_magic_strike_and_dar_applies():
    game = magic_phase(might=18, agility=18)
    game.cast("Fire Lance", "Ogre", "16 1 2 3")
    assert (game.needs, game.life("Ogre"), game.of("Wren")["quanta"]) == ([16], 30 - (6 + 2 - 2), 33 - 6)


def test_a_spell_may_ignore_dar():
    game = magic_phase()
    game.cast("Soul Lash", "Ogre", "1 1 1 1")
    assert (game.life("Ogre"), game.of("Wren")["quanta"]) == (27, 33 - 9)


def test_quanta_are_spent_on_a_miss():
    game = magic_phase()
    game.cast("Spark", rolled="17")
    assert (game.life("Ogre"), game.of("Wren")["quanta"]) == (30, 30)


def test_casting_needs_the_quanta():
    game = magic_phase(quanta=5)
    with refused("costs 6 quanta, and Wren has 5"):
        game.cast("Fire Lance", "Ogre")


def test_casting_needs_magic_twelve():
    game = magic_phase(bran("C3", magic=11, spells=["Spark"]), ogre("C8"))
    assert game.waiting == ["Wren"]
    with refused("needs Magic 12"):
        game.cast("Spark", "Ogre", who="Bran")


def test_a_scroll_spends_a_charge_and_needs_no_magic():
    game = magic_phase(bran("C3", wands=["scroll of roots"]), ogre("C8"))
    game.cast("scroll", "Ogre", "9", who="Bran")
    assert (game.needs, game.has_condition("Ogre", "held"), game.of("Bran")["quanta"]) == ([9], True, 18)
    game.next_moment()
    game.skip_to("magic")
    with refused("no charge left"):
        game.cast("scroll", "Ogre", who="Bran")


def test_a_monsters_spells_are_innate():
    game = Game(aria(), ogre("C8", spells=["Spark"]), phase="magic foe")
    game.cast("Spark", "Aria", "12 6 6", who="Ogre")
    assert game.life("Aria") == 30 - 7


@pytest.mark.parametrize(("rolled", "life"), [("16 2", 5), ("17", 0)])
def test_healing_is_checked_too_and_revives(rolled, life):
    game = magic_phase(bran("C3", wounds=18), ogre("C8"))
    game.cast("Mend", "Bran", rolled)
    assert game.life("Bran") == life


def test_healing_the_unhurt_is_refused():
    with refused("no wound"):
        magic_phase().cast("Mend", "Wren")


def test_a_duration_is_the_rest_of_this_moment_and_that_many_more():
    game = magic_phase(ogre("C8"), rat("C9", spells=["Spark"]))
    game.cast("Grasping Roots", "Ogre", "1")
    game.next_moment()
    assert (game.fight.round, game.has_condition("Ogre", "held")) == (2, True)
    game.next_moment()
    assert not game.has_condition("Ogre", "held")


def test_a_modifier_spell_does_not_stack_and_runs_out():
    game = magic_phase()
    game.cast("Stone Skin", rolled="1")
    game.skip_to("magic")
    game.cast("Stone Skin", rolled="1")
    dar_by_moment = {}
    while game.fight.round < 7:
        dar_by_moment[game.fight.round] = game.value("dar")
        game.next_moment()
    assert dar_by_moment == {3: 3, 4: 3, 5: 3, 6: 0}


def test_a_spell_is_refused_past_its_range_or_through_a_wall():
    with refused("7 hexes away, and Soul Lash reaches 6"):
        magic_phase(ogre("C11")).cast("Soul Lash", "Ogre")
    with refused("A wall blocks"):
        Game(wren(), ogre("C8"), map={"walls": ["C6"]}, phase="magic").cast("Spark", "Ogre")


def test_a_spell_is_the_moments_one_strike():
    game = Game(wren(), ogre(), phase="melee")
    game.strike("20")
    with refused("one strike a Moment"):
        game.cast("Spark", "Ogre")


def test_a_choice_of_targets_is_never_guessed():
    with refused("Ogre or Rat"):
        magic_phase(ogre("C8"), rat("C9")).cast("Spark")


def test_the_dn_can_invent_a_spell():
    rust = {"name": "Rust", "level": 2, "range": 5, "effect": "modifier", "stat": "DAR", "amount": -5}
    game = magic_phase(spells=[rust])
    game.cast("Rust", rolled="1")
    assert game.value("dar", "Ogre") == 0
