"""The exact odds of an attack, against the rulebook's table, seeded play and icepool."""

import random
from fractions import Fraction
from math import sqrt

import icepool
import pytest

from bot.rules import prompt, view
from bot.rules.commands import Cast, Strike
from bot.rules.engine import apply
from tests.rules.drn.helpers import SWING, fighter_table, start_raid
from tests.rules.rig import DN

# The rulebook's table, by the number of dice and then by Attack − Defense from 0 to +5.
HIT_CHANCES = {1: "3/7 4/7 29/42 11/14 6/7 19/21", 2: "157/343 186/343 214/343 8623/12348 9419/12348 3359/4116"}


def rulebook_hit_chance(dice, advantage):
    """Look up the chance to hit when Attack exceeds Defense by `advantage`, which may be negative."""
    if advantage < 0:
        return 1 - rulebook_hit_chance(dice, 1 - advantage)
    return float(Fraction(HIT_CHANCES[dice].split()[advantage]))


def chances_of(rig, command=SWING, name="Bram", viewer=DN.user):
    """Return the odds of a fighter's command, as `viewer` is shown them."""
    return prompt.chances(rig.fight, rig[name], command, viewer)


@pytest.mark.parametrize("advantage", range(-4, 6))
@pytest.mark.parametrize("dice", HIT_CHANCES)
def test_the_exact_chance_to_hit_is_the_one_in_the_rulebook(dice, advantage):
    rig = start_raid(bram={"attack": 10 + advantage}, drn_dice=dice)
    assert chances_of(rig).hit == pytest.approx(rulebook_hit_chance(dice, advantage), abs=1e-12)


@pytest.mark.parametrize("advantage", [-2, 0, 1, 2, 3, 4, 5])
@pytest.mark.parametrize("dice", HIT_CHANCES)
def test_seeded_attacks_agree_with_the_table(dice, advantage):
    fight = start_raid(bram={"attack": 10 + advantage}, drn_dice=dice, minors_after_attack=True).fight
    random_below = random.Random(f"{dice} {advantage}").randrange
    tries = 2500
    expected = rulebook_hit_chance(dice, advantage)
    hits = sum(apply(fight, SWING, DN, random_below).events[0].facts["hit"] for _ in range(tries))
    assert abs(hits / tries - expected) < 3.5 * sqrt(expected * (1 - expected) / tries)


@pytest.mark.parametrize("dice", HIT_CHANCES)
@pytest.mark.parametrize(("command", "force"), [(SWING, 7 + 6), (Cast(spell="Bolt"), 17)])
def test_a_shots_chances_agree_with_icepool(dice, command, force):
    bram = {"wield": ["short bow"], "spells": [{"name": "Bolt", "cost": 5, "range": 20, "damage": 17}]}
    chances = chances_of(start_raid(bram=bram, raider={"at": "C16"}, drn_dice=dice), command)
    # An exploding d6, less 1 for each 6 that it showed.
    die = dice @ (icepool.d6.explode(depth=14).map(lambda total: total - (total - 1) // 6))
    hit = float((8 + die >= 14).probability(True) * (11 + die > 10 + die).probability(True))
    damage = (force + die - (10 + die)).map(lambda amount: max(0, amount))
    assert chances.hit == pytest.approx(hit, abs=1e-9)
    assert chances.damage == pytest.approx(hit * float(damage.mean()), abs=1e-8)
    assert chances.fell == pytest.approx(hit * float((damage >= 14).probability(True)), abs=1e-9)


def test_only_the_chance_to_fell_depends_on_health_and_players_do_not_get_it():
    whole, hurt = (chances_of(start_raid(raider={"wounds": wounds}), viewer=view.PUBLIC) for wounds in (0, 13))
    assert whole == hurt and whole.fell is None


def test_the_odds_of_the_hidden_allow_for_the_recovery_that_starts_their_turn():
    rig = start_raid(fighter_table("Lurker", "foe", "B2", hidden=True, fatigue=101, encumbrance=1))
    assert chances_of(rig, Strike(actor="Lurker", target="Bram"), "Lurker").hit == pytest.approx(3 / 7)
