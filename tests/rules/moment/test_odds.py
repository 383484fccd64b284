"""The odds against every way that the dice can fall, played through `apply`."""

import pytest

from bot.rules import prompt
from bot.rules.commands import Cast, Defend, Manage, Strike
from bot.rules.engine import apply
from tests.rules.moment.game import Game, aria, bran, ogre, rat, wren
from tests.rules.rig import ANA, DN

# Small dice keep the count of outcomes down.
KIT = {"weapons": [{"name": "rod", "damage": "1d2"}, {"name": "bow", "damage": "1d2", "range": 8, "bow": True}]}


def outcomes(game, command, rolled=()):
    """Each with its chance. The faces turn over like an odometer."""
    faces = []
    while True:
        sides = []

        def below(n, sides=sides):
            sides.append(n)
            if len(faces) < len(sides):
                faces.append(0)
            return faces[len(sides) - 1]

        outcome, chance = apply(game.fight, command, DN, below, rolled), 1.0
        for n in sides:
            chance /= n
        yield chance, outcome
        while faces and faces[-1] == sides[len(faces) - 1] - 1:
            faces.pop()
        if not faces:
            return
        faces[-1] += 1


def counted(game, command):
    hit = damage = fell = total = 0
    for chance, outcome in outcomes(game, command):
        blows = [e.facts for e in outcome.events if e.kind == "strike" and e.who == command.actor]
        total += chance
        hit += chance * any(f["passed"] for f in blows)
        damage += chance * sum(f.get("damage", 0) for f in blows)
        fell += chance * (not outcome.fight.fighters[command.target].life)
    assert total == pytest.approx(1)
    return hit, damage, fell


def told(game, command, viewer=DN.user):
    odds = prompt.chances(game.fight, game[command.actor], command, viewer)
    return odds.hit, odds.damage, odds.fell


def blow(**options):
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
def test_hit_damage_and_fell(foe, phase, options):
    game = Game(aria(**KIT), foe, rat("F4"), phase=phase, preset="advanced", knock_back=False, naturals=True)
    assert told(game, blow(**options)) == pytest.approx(counted(game, blow(**options)))


@pytest.mark.parametrize(
    ("foe", "options"),
    [
        (ogre(life=5), {"option": "exploit"}),
        (ogre(life=5), {"option": "exploit", "advance": True}),
        (ogre("C8", life=3), {"option": "quick_shot"}),
        (ogre("C12", life=3), {"option": "quick_shot"}),
    ],
)
def test_the_chance_to_fell_with_two_strikes_and_a_knock_back_between(foe, options):
    game = Game(aria(**KIT), foe, phase="melee" if foe["at"] == "C5" else "missile", preset="advanced")
    command = blow(modifier=-12 if foe["at"] == "C5" else -10, **options)
    (hit, _, fell), (true_hit, _, true_fell) = told(game, command), counted(game, command)
    assert (hit, fell) == pytest.approx((true_hit, true_fell))


def test_reckless_from_the_rear():
    game = Game(aria(**KIT), ogre(life=10, facing="S"), phase="melee", reckless=True, rear_attack=True)
    game.give("Ogre", "held")
    assert told(game, blow(option="reckless")) == pytest.approx(counted(game, blow(option="reckless")))


def test_the_warning_of_a_riposte():
    game = Game(aria(), ogre(damage="1d8"), phase="melee", reckless=True)
    after = [(p, o.fight.fighters["Aria"]) for p, o in outcomes(game, blow(option="reckless"), (20,))]
    hit, harm = sum(p for p, f in after if "pinned" in f.conditions), sum(p * f.taken for p, f in after)
    assert game.offers()["Reckless: Ogre"].chances.warning == f"riposte {hit:.0%}, {harm:.1f} damage"


def test_a_bushwhack():
    game = Game(
        aria("C3", **KIT, learned=["Skullduggery"]), ogre(facing="S", life=3), phase="movement", rear_attack=True
    )
    game.move("C4", pace="sneak")
    game.to("melee")
    assert told(game, blow(option="bushwhack")) == pytest.approx(counted(game, blow(option="bushwhack")))


def test_a_strike_at_a_defender():
    game = Game(aria(), ogre(damage="1d8"), phase="melee", defend=True)
    game.act(Defend)
    command = Strike(actor="Ogre", target="Aria")
    assert told(game, command) == pytest.approx(counted(game, command))


def test_a_spell():
    game, command = Game(wren(), ogre("C8", life=6), phase="magic"), Cast(actor="Wren", spell="Spark", target="Ogre")
    assert told(game, command) == pytest.approx(counted(game, command))


def test_binding_a_wound():
    game = Game(aria(learned=["Healer"]), bran("C3", wounds=9), phase="management")
    command = Manage(actor="Aria", action="bind", target="Bran")
    helped = sum(p for p, outcome in outcomes(game, command) if outcome.fight.fighters["Bran"].life > 9)
    assert told(game, command)[0] == pytest.approx(helped)


@pytest.mark.parametrize(("foe_health", "shown"), [("words", False), ("nothing", False), ("numbers", True)])
def test_the_chance_to_fell_is_for_those_who_may_see_the_health(foe_health, shown):
    game = Game(aria(), ogre(life=5), phase="melee", foe_health=foe_health)
    text = prompt.odds_text(game.offers(viewer=ANA.user)["Strike Ogre"].chances)
    assert text == "70% to hit · 7.7 damage" + " · 70% to fell" * shown


@pytest.mark.parametrize(("chance", "text"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")])
def test_a_percentage_is_never_rounded_to_a_certainty(chance, text):
    assert prompt.percent(chance) == text
