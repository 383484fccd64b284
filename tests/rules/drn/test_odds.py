import random
from fractions import Fraction
from math import sqrt

import icepool
import pytest

from bot.rules import prompt, view
from bot.rules.commands import Cast, Strike
from bot.rules.engine import apply
from tests.rules.drn.cast import extra, raid
from tests.rules.rig import DN

SWING = Strike(target="Raider")
# The rulebook's table, by Attack − Defense from 0 to +5.
TABLE = {1: "3/7 4/7 29/42 11/14 6/7 19/21", 2: "157/343 186/343 214/343 8623/12348 9419/12348 3359/4116"}


def from_the_table(dice, edge):
    return float(Fraction(TABLE[dice].split()[edge])) if edge >= 0 else 1 - from_the_table(dice, 1 - edge)


def odds(rig, command=SWING, name="Bram", viewer=DN.user):
    return prompt.chances(rig.fight, rig[name], command, viewer)


@pytest.mark.parametrize("edge", range(-4, 6))
@pytest.mark.parametrize("dice", TABLE)
def test_the_exact_chance_is_the_tables(dice, edge):
    rig = raid(bram={"attack": 10 + edge}, drn_dice=dice)
    assert odds(rig).hit == pytest.approx(from_the_table(dice, edge), abs=1e-12)


@pytest.mark.parametrize("edge", [-2, 0, 1, 2, 3, 4, 5])
@pytest.mark.parametrize("dice", TABLE)
def test_seeded_attacks_agree_with_the_table(dice, edge):
    fight = raid(bram={"attack": 10 + edge}, drn_dice=dice, minors_after_attack=True).fight
    below, tries, p = random.Random(f"{dice} {edge}").randrange, 2500, from_the_table(dice, edge)
    hits = sum(apply(fight, SWING, DN, below).events[0].facts["hit"] for _ in range(tries))
    assert abs(hits / tries - p) < 3.5 * sqrt(p * (1 - p) / tries)


@pytest.mark.parametrize("dice", TABLE)
@pytest.mark.parametrize(("command", "force"), [(SWING, 7 + 6), (Cast(spell="Bolt"), 17)])
def test_a_shots_chances_agree_with_icepool(dice, command, force):
    bram = {"wield": ["short bow"], "spells": [{"name": "Bolt", "cost": 5, "range": 20, "damage": 17}]}
    found = odds(raid(bram=bram, raider={"at": "C16"}, drn_dice=dice), command)
    die = dice @ (icepool.d6.explode(depth=14).map(lambda total: total - (total - 1) // 6))
    hit = float((8 + die >= 14).probability(True) * (11 + die > 10 + die).probability(True))
    damage = (force + die - (10 + die)).map(lambda amount: max(0, amount))
    assert found.hit == pytest.approx(hit, abs=1e-9)
    assert found.damage == pytest.approx(hit * float(damage.mean()), abs=1e-8)
    assert found.fell == pytest.approx(hit * float((damage >= 14).probability(True)), abs=1e-9)


def test_only_the_chance_to_fell_depends_on_health_and_players_do_not_get_it():
    whole, hurt = (odds(raid(raider={"wounds": wounds}), viewer=view.PUBLIC) for wounds in (0, 13))
    assert whole == hurt and whole.fell is None


def test_the_odds_of_the_hidden_allow_for_the_recovery_that_starts_their_turn():
    rig = raid(extra("Lurker", "foe", "B2", hidden=True, fatigue=101, encumbrance=1))
    assert odds(rig, Strike(actor="Lurker", target="Bram"), "Lurker").hit == pytest.approx(3 / 7)
