"""Several attacks, regeneration, conditions that hurt, and spells that do several things, by the Moment rules."""

import pytest

from bot.rules import commands
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused, wren
from tests.rules.rig import DN


def end_moment(game, face):
    """Skip the rest of the Moment, with every die showing this face, and return what the channel is told."""
    game.random.randrange = lambda sides: face - 1
    return game.next_moment()


def test_several_attacks_may_go_to_different_targets():
    game = Game(aria(), bran("C6"), ogre(attacks=2), phase="melee foe")
    game.ogre_strikes("1 2 2 2 2")
    assert game.waiting == ["Ogre"]
    assert game.offers("Ogre")["Strike Bran"].detail == "attack 2 of 2"
    game.strike("1 1 1 1 1", "Bran", who="Ogre")
    assert (game.life("Aria"), game.life("Bran")) == (27, 14)
    assert "Ogre" not in game.waiting
    with refused("no attack left|Melee"):
        game.ogre_strikes()


def test_done_gives_up_the_other_attacks_and_they_are_back_in_the_next_moment():
    game = Game(aria(), ogre(attacks=3), phase="melee foe")
    game.ogre_strikes("20")
    game.act(commands.Done, who="Ogre")
    assert game.fight.round == 2
    game.skip_to("melee", "foe")
    assert game.offers("Ogre")["Strike Aria"].detail == "attack 1 of 3"


def test_a_spell_or_an_area_takes_all_the_attacks():
    sweep = {"name": "sweep", "damage": "1", "radius": 1}
    game = Game(aria(), ogre(attacks=2, special=[sweep], spells=["Spark"]), phase="melee foe")
    game.ogre_strikes("20")
    with refused("must be plain strikes"):
        game.ogre_strikes(weapon="sweep")
    with refused("must be plain strikes"):
        game.cast("Spark", "Aria", who="Ogre")
    game = Game(aria(), ogre(attacks=2, special=[sweep]), phase="melee foe")
    game.ogre_strikes("20", weapon="sweep")
    assert game.fight.round == 2


def test_an_automatic_fighter_makes_all_its_attacks():
    game = Game(aria(), ogre(attacks=3, damage="1"), phase="melee foe")
    game.do(commands.Auto(target="Ogre", tactic="brute"))
    assert len(game.facts("strike")) == 3


def test_regeneration_stops_at_the_maximum_and_its_amount_is_the_dns_to_know():
    game = Game(aria(), ogre(regeneration=7, wounds=10))
    assert "7" not in end_moment(game, 1)
    assert "regenerates **7**" in game.told(DN.user)
    assert game.life("Ogre") == 27
    end_moment(game, 1)
    assert game.life("Ogre") == 30
    assert "regenerates" not in end_moment(game, 1)


def test_the_fallen_do_not_regenerate():
    game = Game(aria(), ogre(regeneration=7))
    game.do(commands.Damage(target="Ogre", amount="30"))
    end_moment(game, 1)
    assert game.life("Ogre") == 0


@pytest.mark.parametrize("stat", ["attacks", "regeneration"])
def test_the_channel_is_not_told_a_foes_new_power(stat):
    assert Game(aria(), ogre()).set_value("Ogre", stat, 3) == ""


def test_burning_ignores_dar_stops_regeneration_and_runs_out():
    game = Game(aria(), ogre(regeneration=1))
    game.give_condition("Ogre", "burning", 2)
    lives = []
    for _ in range(3):
        end_moment(game, 4)
        lives.append(game.life("Ogre"))
    assert lives == [26, 22, 23]


@pytest.mark.parametrize(
    ("condition", "dice", "life"), [("poisoned", "2d4", 24), ("burning", "0", 30), ("wet", "", 30)]
)
def test_the_dn_says_what_a_condition_does(condition, dice, life):
    game = Game(aria(), ogre())
    game.do(commands.SetCondition(target="Ogre", condition=condition, damage=dice))
    end_moment(game, 3)
    assert game.life("Ogre") == life


def test_a_fall_ends_burning():
    game = Game(aria(), rat("C9"))
    game.give_condition("Rat", "burning")
    end_moment(game, 6)
    assert (game.life("Rat"), game.of("Rat")["conditions"], game.fight.decided_round) == (0, [], 1)


def test_a_neighbour_is_awaited_to_treat_burning():
    game = Game(bran("C3"), aria(), ogre("C12"))
    game.give_condition("Aria", "burning")
    game.skip_to("management")
    game.do(game.offers()["Treat Aria"].command)
    end_moment(game, 6)
    assert (game.life("Aria"), game.has_condition("Aria", "burning")) == (30, False)


def test_treating_needs_a_condition_that_hurts():
    game = Game(aria(wounds=3, potions=["healing potion"]), ogre("C12"), phase="management")
    with refused("no condition that hurts"):
        game.manage("treat")


def test_the_hidden_burn_by_the_average_and_throw_no_die():
    game = Game(aria(), ogre(), rat("K9", hidden=True))
    game.give_condition("Rat", "burning")
    assert "Rat" not in end_moment(game, 6)
    assert (game.life("Rat"), game.outcome.faces) == (3, [])


@pytest.mark.parametrize("effect", ["damage", "condition", "modifier"])
@pytest.mark.parametrize("radius", [0, 1])
def test_a_spell_does_all_that_its_entry_says(effect, radius):
    acid = {"name": "Acid", "range": 5, "effect": effect, "dice": "1d6", "stat": "dar", "amount": -1, "duration": 1}
    acid |= {"condition": "corroding", "condition_damage": "2", "radius": radius}
    game = Game(wren(spells=[acid]), ogre("C7"), bran("K9", wounds=1, potions=["healing potion"]), phase="magic")
    game.cast("Acid", "Ogre", "1 6")
    assert (game.life("Ogre"), game.value("dar", "Ogre")) == (26, 1)
    end_moment(game, 1)
    end_moment(game, 1)
    assert (game.life("Ogre"), game.value("dar", "Ogre"), game.of("Ogre")["conditions"]) == (22, 2, [])


@pytest.mark.parametrize("effect", ["healing", "modifier"])
def test_the_dice_of_a_helpful_spell_heal(effect):
    balm = {"name": "Balm", "effect": effect, "dice": "1d6", "stat": "dar", "amount": 2}
    game = Game(wren(spells=[balm], wounds=9), ogre("C9"), phase="magic")
    game.cast("Balm", "me", "1 4")
    assert (game.life("Wren"), game.value("dar")) == (13, 2)


def test_act_uses_exploit_and_a_typed_strike_does_not():
    game = Game(aria(), ogre(), phase="melee", exploit=True)
    offers = game.offers()
    assert [label for label in offers if "Ogre" in label] == ["Strike Ogre"]
    game.do(offers["Strike Ogre"].command, "5 1 1 16 2 2")
    assert game.life("Ogre") == 16
    with refused("left over"):
        Game(aria(), ogre(), phase="melee", exploit=True).strike("5 1 1 16 2 2")


def test_cripple_does_not_mark_a_target_that_it_fells():
    game = Game(aria(), rat("C9"), phase="missile", cripple=True)
    game.strike("1 6", "Rat", option="cripple")
    assert (game.life("Rat"), game.has_condition("Rat", "crippled")) == (0, False)


def test_what_could_change_nothing_is_not_offered():
    game = Game(aria(), ogre("C9"), phase="missile", cripple=True, rear_attack=True)
    assert "Cripple: Ogre" in game.offers()
    game.give_condition("Ogre", "crippled")
    assert "Cripple: Ogre" not in game.offers()
    game.skip_to("movement")
    assert ("Stay and face N" in game.offers(), "Stay and face S" in game.offers()) == (True, False)
