"""A fight's outcome is the gist of its latest step that had a public result."""

from bot.chat import narration
from bot.rules import commands, outcome
from tests.rules.rig import Rig
from tests.support.game import ARIA, LURKER, OGRE

RATS = [OGRE | {"name": f"Rat {number}", "at": f"K{number}", "life": 3} for number in (1, 3, 5)]


def in_melee(*fighters):
    rig = Rig("moment", *fighters)
    rig.do(commands.Next(to="melee"))
    return rig


def test_a_fall_comes_before_the_hit_that_caused_it():
    rig = in_melee(ARIA, OGRE | {"life": 11})
    rig.do(commands.Strike(actor="Aria", target="Ogre"), "14 3 4")
    assert rig.fight.outcome == (("Ogre", "fell", "", ""), ("Aria", "hit", "Ogre", "for 11"))


def test_many_falls_are_one_deed():
    rig = in_melee(ARIA, OGRE, *RATS)
    rig.do(commands.Damage(target="foes", amount="3"))
    assert narration.outcome_lines(rig.fight)[0] == "💀 **Rat 1** and 2 others fell."
    assert len(rig.fight.outcome) == 3


def test_of_those_who_fell_one_of_the_party_is_named():
    rig = in_melee(*RATS, ARIA, OGRE)
    rig.do(commands.Damage(target="all", amount="99"))
    assert narration.outcome_lines(rig.fight)[0] == "💀 **Aria** and 4 others fell."


def test_the_hits_on_one_fighter_are_one_deed_with_their_total():
    rig = in_melee(
        ARIA, OGRE | {"damage": "9", "strike": 20}, OGRE | {"name": "Brute", "at": "C1", "damage": "7", "strike": 20}
    )
    rig.do(commands.Auto(target="foes", tactic="brute"))
    rig.do(commands.Strike(actor="Aria", target="Ogre"), "20")
    wounds, miss = (("Ogre", "and another hit", "Aria", f"for {9 - 5 + 7 - 5}"), ("Aria", "missed", "Ogre", ""))
    assert rig.fight.outcome == (wounds, miss)
    assert outcome.news_for(rig.fight.outcome, "Aria", {"Aria"}) == [miss, wounds]


def test_a_step_with_no_public_result_leaves_the_outcome():
    rig = in_melee(ARIA, OGRE, LURKER)
    rig.do(commands.Strike(actor="Aria", target="Ogre"), "20")
    rig.do(commands.Damage(target="Lurker", amount="1"))
    rig.do(commands.Done(actor="Ogre"))
    assert rig.fight.outcome == (("Aria", "missed", "Ogre", ""),)
    assert narration.outcome_lines(rig.fight)[0].startswith("-# Earlier: ")


def test_a_secret_step_does_not_make_the_outcome_older():
    rig = in_melee(ARIA, OGRE, LURKER)
    rig.do(commands.Strike(actor="Aria", target="Ogre"), "20")
    rig.do(commands.Damage(target="Lurker", amount="1"))
    assert not rig.fight.outcome_is_old


def test_a_fighter_who_slips_out_of_sight_leaves_the_outcome():
    rig = in_melee(ARIA, OGRE)
    rig.do(commands.Strike(actor="Aria", target="Ogre"), "20")
    rig.do(commands.Hide(target="Ogre"))
    assert rig.fight.outcome == ()


def test_many_moves_are_one_deed():
    rig = Rig("moment", ARIA, *(rat | {"beats": 2} for rat in RATS))
    rig.do(commands.Next(to="movement"))
    rig.do(commands.Auto(target="foes"))
    rig.do(commands.Done(actor="Aria"))
    assert rig.fight.outcome == (("Rat 1", "and 2 others moved", "", ""),)


def test_those_who_come_next_to_a_players_fighter_are_the_news():
    rig = Rig("moment", ARIA, *RATS)
    rig.do(commands.Next(to="movement"))
    rig.do(commands.Done(actor="Aria"))
    rig.do(commands.Move(actor="Rat 3", to="Aria"))
    assert rig.fight.outcome == (("Rat 3", "reached", "Aria", ""),)


def test_a_harmless_hit_comes_after_one_that_hurt():
    rig = Rig("moment", ARIA, OGRE | {"dar": 50}, reckless=True)
    rig.do(commands.Next(to="melee"))
    rig.do(commands.Strike(actor="Aria", target="Ogre", option="reckless"), "1 1 1 1 1 1 3 3 3 3")
    riposte, blow = narration.outcome_lines(rig.fight)
    assert riposte.endswith("**Aria** for 7.") and blow.endswith("**Ogre** harmlessly.")
