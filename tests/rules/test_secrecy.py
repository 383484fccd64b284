"""Two fights that differ only in a secret look the same to a player, Ana, until the secret comes to light."""

import random
from typing import NamedTuple

import pytest

from bot.chat.markup import to_markdown
from bot.rules import commands as c
from bot.rules import prompt, view, visibility
from bot.rules.api import AnyFight
from bot.rules.common import actors
from bot.rules.engine import apply
from bot.rules.grid.hexes import label
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from tests.rules.random_input import Chooser, build_fight, random_scenario, restart_command, seat_of
from tests.rules.rig import ANA, DN

MAX_STEPS = 50


class Step(NamedTuple):
    """What came of one command."""

    fight: AnyFight
    heard: object  # all that Ana hears of it
    disclosed: list  # what the rules themselves brought to light: words for health, and the names of the revealed


def all_that_ana_can_look_up(system, fight):
    """Return her view and the channel's, and the offers and targets of each of her fighters."""
    fighters = [fighter for fighter in fight.in_sight() if fighter.player == ANA.user]
    offers = [prompt.offers(fight, fighter, ANA.user, system.sheets.starter) for fighter in fighters]
    in_range = [[target.name for target in system.choices.in_range(fight, fighter)] for fighter in fighters]
    return view.view(fight, ANA.user), view.view(fight), offers, in_range


def take_step(system, fight, command, seat, seed):
    """Apply a command with seeded dice. Ana hears of a refusal only if the command was hers."""
    try:
        outcome = apply(fight, command, seat, random.Random(seed).randrange)
    except Refusal as refusal:
        return Step(fight, heard=refusal.message if seat is ANA else "", disclosed=[])
    events = visibility.visible_events(outcome.fight, outcome.events, ANA.user)
    messages = [to_markdown(system.message(event)) for event in events]
    health_words = [
        visibility.visible_health(fight, event.health, ANA.user) for event in outcome.events if "health" in event.facts
    ]
    revealed = [event.who for event in events if event.kind == "revealed"]
    heard = (messages, events, outcome.discreet, outcome.takes_back)
    return Step(outcome.fight, heard, disclosed=health_words + revealed)


def choose_command(system, chooser, fight):
    """Return a random command that takes no account of the hidden, with its seat."""
    if chooser.rng.random() < 0.4:
        return chooser.other_command(fight)
    awaited = actors.awaited(system, fight)
    if not awaited:
        return restart_command(fight), DN
    fighter = chooser.rng.choice(awaited)
    command, _ = chooser.offered_command(fight, fighter)
    return command, seat_of(fight, fighter)


def compare(system, rng, first, second, *, open_signs=lambda fight: None):
    """Give two fights the same commands, and assert that Ana cannot tell them apart. Return how many steps that took.

    This stops when the rules disclose different things in the two, or when `open_signs` of the two differ.
    """
    chooser = Chooser(system, rng, all_seeing=False)
    for steps_taken in range(MAX_STEPS):
        assert all_that_ana_can_look_up(system, first) == all_that_ana_can_look_up(system, second)
        if not first.in_sight():
            return steps_taken
        command, seat = choose_command(system, chooser, first)
        # The DN knows the secrets, and may act on them: a wall cannot go on the hidden, nor health past its maximum.
        if isinstance(command, c.Terrain | c.SetValue) or (seat is DN and "hidden" in repr(command)):
            continue
        seed = rng.random()
        first_step = take_step(system, first, command, seat, seed)
        second_step = take_step(system, second, command, seat, seed)
        first, second = first_step.fight, second_step.fight
        if first_step.disclosed != second_step.disclosed or open_signs(first) != open_signs(second):
            return steps_taken
        assert first_step.heard == second_step.heard, command
    return MAX_STEPS


def scenario_with_nobody_hidden(system, rng):
    """Return a random scenario in which Ana plays the first fighter."""
    data = random_scenario(system, rng, everything=rng.random() < 0.5, hidden_chance=0)
    data["fighter"][0]["player"] = "ana"
    return data


def compare_with_and_without_the_hidden(system, seed):
    """Compare a fight with the same fight plus two hidden fighters."""
    rng = random.Random(seed)
    data = scenario_with_nobody_hidden(system, rng)
    plain = build_fight(system, data)
    taken = {fighter.at for fighter in plain.fighters.values()} | plain.field.walls
    places = rng.sample([label(at) for at in plain.field.all_hexes() if at not in taken], 2)
    # They are twins of those in sight, and come first in the file, so that names and order have every chance to slip.
    twins = [{**rng.choice(data["fighter"]), "player": "", "hidden": True, "at": at} for at in places]
    return compare(system, rng, plain, build_fight(system, data | {"fighter": twins + data["fighter"]}))


def raise_foes_health(fight, *, life_by, max_life_by):
    """Return the fight with more health, and a higher maximum, for each foe. They must all be unhurt."""
    foes = [fighter for fighter in fight.fighters.values() if fighter.side == "foe"]
    for foe in foes:
        for stat, value in (("max_life", foe.life + max_life_by), ("life", foe.life + life_by)):
            fight = apply(fight, c.SetValue(target=foe.name, stat=stat, value=str(value)), DN, below=None).fight
    return fight


def signs_of_health(fight):
    """Return where the rules let a foe's health show: its word, its fall, a knock-back, and how its side tends it."""
    fighters = fight.fighters.values()
    words = [view.health_of(fight, fighter, ANA.user) for fighter in fighters]
    unhurt = [fighter.life == fighter.max_life for fighter in fighters]
    foes = [(foe.used, foe.acts, foe.at, foe.conditions) for foe in fighters if foe.side == "foe"]
    return words, unhurt, foes


def compare_with_other_health(system, seed):
    """Compare two fights whose wounded foes differ by 1 in health, and for an odd seed in their maximum too."""
    rng = random.Random(seed)
    data = scenario_with_nobody_hidden(system, rng)
    data["options"]["foe_health"] = rng.choice(("words", "nothing"))
    fight = build_fight(system, data)
    weaker = raise_foes_health(fight, life_by=3, max_life_by=6)
    stronger = raise_foes_health(fight, life_by=4, max_life_by=7 if seed % 2 else 6)
    if signs_of_health(weaker) != signs_of_health(stronger):
        return 0
    return compare(system, rng, weaker, stronger, open_signs=signs_of_health)


@pytest.mark.parametrize("comparison", [compare_with_and_without_the_hidden, compare_with_other_health])
@pytest.mark.parametrize("rules", SYSTEMS)
def test_secrets_make_no_difference_to_a_player(rules, comparison):
    steps = sum(comparison(SYSTEMS[rules], seed) for seed in range(12))
    assert steps > 100, "too few steps were compared for this to show anything"
