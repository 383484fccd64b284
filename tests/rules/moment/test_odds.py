"""The odds against every way that the dice can fall, played through `apply`."""

import math

import pytest

from bot.rules import prompt
from bot.rules.commands import Cast, Defend, Manage, Strike
from bot.rules.engine import apply
from tests.rules.moment.game import Game, aria, bran, ogre, rat, wren
from tests.rules.rig import ANA, DN

# Small dice keep the count of outcomes down.
SMALL_WEAPONS = {
    "weapons": [{"name": "rod", "damage": "1d2"}, {"name": "bow", "damage": "1d2", "range": 8, "bow": True}]
}


def all_outcomes(game, command, rolled=()):
    """Yield the chance and the outcome of every way that the dice can fall, after the faces in `rolled`.

    The faces, counted from 0, turn over like an odometer.
    """
    faces = []
    while True:
        dice_thrown = []  # the number of sides of each

        def below(sides, dice_thrown=dice_thrown):
            dice_thrown.append(sides)
            if len(faces) < len(dice_thrown):
                faces.append(0)
            return faces[len(dice_thrown) - 1]

        outcome = apply(game.fight, command, DN, below, rolled)
        yield 1 / math.prod(dice_thrown), outcome
        while faces and faces[-1] == dice_thrown[len(faces) - 1] - 1:
            faces.pop()
        if not faces:
            return
        faces[-1] += 1


def counted_odds(game, command):
    """Return the chance to hit, the expected damage and the chance to fell, by playing out every outcome."""
    hit = damage = fell = total = 0
    for chance, outcome in all_outcomes(game, command):
        blows = [event.facts for event in outcome.events if event.kind == "strike" and event.who == command.actor]
        total += chance
        damage += chance * sum(blow.get("damage", 0) for blow in blows)
        if any(blow["passed"] for blow in blows):
            hit += chance
        if not outcome.fight.fighters[command.target].life:
            fell += chance
    assert total == pytest.approx(1)
    return hit, damage, fell


def shown_odds(game, command, viewer=DN.user):
    """Return the same three numbers as the bot shows them."""
    odds = prompt.chances(game.fight, game[command.actor], command, viewer)
    return odds.hit, odds.damage, odds.fell


def aria_strikes(**options):
    """Return the command for Aria to strike the Ogre."""
    return Strike(actor="Aria", target="Ogre", **options)


@pytest.mark.parametrize(
    ("foe", "phase", "options"),
    [
        (ogre(life=3), "melee", {}),
        (ogre(dar=4), "melee", {"modifier": 9}),
        (ogre("C8", life=2), "missile", {}),
        (ogre("C9"), "missile", {"option": "cripple"}),
        (ogre("C8", life=5), "movement", {"option": "shield_rush"}),
        (ogre(), "melee", {"option": "exploit", "modifier": -8}),
        (ogre("C9"), "missile", {"option": "quick_shot", "modifier": -5}),
        (ogre("C9", life=2), "missile", {"option": "quick_shot", "second_target": "Rat", "modifier": -5}),
    ],
)
def test_the_odds_of_a_strike_are_exact(foe, phase, options):
    game = Game(aria(**SMALL_WEAPONS), foe, rat("F4"), phase=phase, preset="advanced", knock_back=False, naturals=True)
    assert shown_odds(game, aria_strikes(**options)) == pytest.approx(counted_odds(game, aria_strikes(**options)))


@pytest.mark.parametrize(
    ("foe", "options"),
    [
        (ogre(life=5), {"option": "exploit"}),
        (ogre(life=5), {"option": "exploit", "advance": True}),
        (ogre("C8", life=3), {"option": "quick_shot"}),
        (ogre("C12", life=3), {"option": "quick_shot"}),
    ],
)
def test_the_chance_to_fell_with_two_strikes_and_a_knock_back_between_is_exact(foe, options):
    game = Game(aria(**SMALL_WEAPONS), foe, phase="melee" if foe["at"] == "C5" else "missile", preset="advanced")
    command = aria_strikes(modifier=-12 if foe["at"] == "C5" else -10, **options)
    hit, _, fell = shown_odds(game, command)
    true_hit, _, true_fell = counted_odds(game, command)
    assert (hit, fell) == pytest.approx((true_hit, true_fell))


def test_the_odds_of_reckless_from_the_rear_are_exact():
    game = Game(aria(**SMALL_WEAPONS), ogre(life=10, facing="S"), phase="melee", reckless=True, rear_attack=True)
    game.give_condition("Ogre", "held")
    assert shown_odds(game, aria_strikes(option="reckless")) == pytest.approx(
        counted_odds(game, aria_strikes(option="reckless"))
    )


def test_the_warning_of_a_riposte_is_exact():
    game = Game(aria(), ogre(damage="1d8"), phase="melee", reckless=True)
    hit = damage = 0
    for chance, outcome in all_outcomes(game, aria_strikes(option="reckless"), rolled=(20,)):
        attacker = outcome.fight.fighters["Aria"]
        damage += chance * attacker.taken
        if "pinned" in attacker.conditions:
            hit += chance
    assert game.offers()["Reckless: Ogre"].chances.warning == f"riposte {hit:.0%}, {damage:.1f} damage"


def test_the_odds_of_a_bushwhack_are_exact():
    game = Game(
        aria("C3", **SMALL_WEAPONS, learned=["Skullduggery"]),
        ogre(facing="S", life=3),
        phase="movement",
        rear_attack=True,
    )
    game.move("C4", pace="sneak")
    game.skip_to("melee")
    assert shown_odds(game, aria_strikes(option="bushwhack")) == pytest.approx(
        counted_odds(game, aria_strikes(option="bushwhack"))
    )


def test_the_odds_against_a_defender_are_exact():
    game = Game(aria(), ogre(damage="1d8"), phase="melee", defend=True)
    game.act(Defend)
    command = Strike(actor="Ogre", target="Aria")
    assert shown_odds(game, command) == pytest.approx(counted_odds(game, command))


def test_the_odds_of_a_spell_are_exact():
    game = Game(wren(), ogre("C8", life=6), phase="magic")
    command = Cast(actor="Wren", spell="Spark", target="Ogre")
    assert shown_odds(game, command) == pytest.approx(counted_odds(game, command))


def test_the_odds_of_binding_a_wound_are_exact():
    game = Game(aria(learned=["Healer"]), bran("C3", wounds=9), phase="management")
    command = Manage(actor="Aria", action="bind", target="Bran")
    helped = sum(chance for chance, outcome in all_outcomes(game, command) if outcome.fight.fighters["Bran"].life > 9)
    hit, _, _ = shown_odds(game, command)
    assert hit == pytest.approx(helped)


@pytest.mark.parametrize(("foe_health", "ending"), [("words", ""), ("nothing", ""), ("numbers", " · 70% to fell")])
def test_the_chance_to_fell_is_for_those_who_may_see_the_health(foe_health, ending):
    game = Game(aria(), ogre(life=5), phase="melee", foe_health=foe_health)
    text = prompt.odds_text(game.offers(viewer=ANA.user)["Strike Ogre"].chances)
    assert text == "70% to hit · 7.7 damage" + ending


@pytest.mark.parametrize(("chance", "text"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")])
def test_a_percentage_is_never_rounded_to_a_certainty(chance, text):
    assert prompt.percent(chance) == text
