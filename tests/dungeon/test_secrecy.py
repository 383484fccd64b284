"""Two dungeons that differ only where the Party has not looked are the same to a player, Ana, in all that she gets."""

import random
from dataclasses import replace

import pytest

from bot.rules import commands as c
from bot.rules import prompt, view, visibility
from bot.rules.common import actors
from bot.rules.dungeon.commands import SetDoor
from bot.rules.engine import apply
from bot.rules.grid.hexes import label
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.rules.telling import log_lines
from tests.dungeon.random_dungeons import DungeonChooser, random_dungeon
from tests.dungeon.twins import Looked, have_parted, make_twin
from tests.rules.random_input import build_fight, restart_command, seat_of
from tests.rules.rig import ANA, DN

MAX_STEPS = 30
SEEDS = range(6)


def all_that_ana_can_look_up(system, fight):
    """Return her view and the channel's, what the board sums up, and the offers and targets of each of the Party."""
    party = [fighter for fighter in fight.in_sight() if fighter.side == "party" and fighter.life]
    return {
        "her view": view.view(fight, ANA.user),
        "the channel's view": view.view(fight),
        "summary": (fight.deeds, fight.outcome, fight.outcome_is_old, fight.explained),
        "offers": [prompt.offers(fight, fighter, ANA.user, system.sheets.starter) for fighter in party[:2]],
        "in range": [[target.name for target in system.choices.in_range(fight, fighter)] for fighter in party],
        "tally": [(fighter.dealt, fighter.felled) for fighter in party],
    }


def take_step(fight, command, seat, seed):
    """Apply a command with seeded dice, and return the fight after it with all that a player hears of it."""
    try:
        outcome = apply(fight, command, seat, random.Random(seed).randrange)
    except Refusal as refusal:
        return fight, {"refusal": "" if seat is DN else refusal.message}
    viewer = ANA.user if seat is DN else seat.user
    return outcome.fight, {
        "lines": list(log_lines(outcome.fight, outcome.events, viewer)),
        "events": visibility.visible_events(outcome.fight, outcome.events, viewer),
        "is discreet": outcome.discreet,
        "may be undone": seat is not DN and outcome.takes_back,
    }


def choose_command(system, chooser, fight):
    """Return a player's command, legal or not, or the DN's where the game needs one to go on, with its seat."""
    rng = chooser.rng
    party = [fighter for fighter in fight.in_sight() if fighter.side == "party"]
    awaited = actors.awaited(system, fight) if fight.has_turns else [fighter for fighter in party if fighter.life]
    if rng.random() < 0.35:
        return chooser.players_command(fight, rng.choice(party))
    if fight.paused or not (awaited and fight.is_under_way):
        return restart_command(fight), DN
    fighter = rng.choice(awaited)
    if fighter.side == "foe":
        return c.Next(), DN
    return chooser.offered_command(fight, fighter)[0], seat_of(fight, fighter)


def has_party(fight):
    return any(fighter.side == "party" for fighter in fight.in_sight())


def secret_command(twin, looked, rng):
    """Return a command by which the DN changes something that the Party never sees, or None."""
    strangers = [sleeper.name for sleeper in twin.sleepers if sleeper.billing.startswith("Stranger")]
    far_floor = list(twin.field.open_hexes - looked.hexes)
    if not (strangers and far_floor):
        return None
    name, at = rng.choice(strangers), label(rng.choice(far_floor))
    commands = [
        c.Damage(target=name, amount="1d20"),
        c.SetCondition(target=name, condition="wet"),
        c.Place(target=name, at=at),
        c.Hide(target=name),
        c.Remove(target=name),
        c.Add(entry={"monster": "goblin", "at": at}),
        c.Terrain(kind="low", hexes=at),
        SetDoor(at=at),
    ]
    return rng.choice(commands)


def compare_with_a_twin(system, seed):
    """Play a dungeon, and then its twin with the same commands and dice. Return how many steps were compared."""
    rng = random.Random(seed)
    start = fight = build_fight(system, random_dungeon(system, rng, everything=seed % 2 == 1, fog=True))
    chooser = DungeonChooser(system, rng, all_seeing=False)
    looked = Looked()
    steps = []
    while len(steps) < MAX_STEPS and has_party(fight):
        command, seat = choose_command(system, chooser, fight)
        if fight.round and rng.random() < 0.1:
            command, seat = c.Damage(target="foes", amount="99"), DN
        fight, heard = take_step(fight, command, seat, len(steps))
        looked.note(fight)
        steps.append((command, seat, fight, heard))

    twin = make_twin(start, looked, rng)
    assert all_that_ana_can_look_up(system, twin) == all_that_ana_can_look_up(system, start)
    for number, (command, seat, fight, heard) in enumerate(steps):
        twin, heard_in_twin = take_step(twin, command, seat, number)
        if have_parted(fight, twin, looked):
            return number
        assert heard_in_twin == heard, command
        if rng.random() < 0.2 and (secret := secret_command(twin, looked, rng)):
            twin, heard_in_twin = take_step(twin, secret, DN, number)
            assert not heard_in_twin.get("events"), secret
            # Any command of the DN's, secret or not, puts off the pause of a fight in which nobody acts.
            twin = replace(twin, acted_round=fight.acted_round)
        assert all_that_ana_can_look_up(system, twin) == all_that_ana_can_look_up(system, fight), command
    assert take_step(twin, c.End(), DN, 0)[1] == take_step(fight, c.End(), DN, 0)[1], "the closing tally"
    return len(steps)


def lose_a_foe(system, rng):
    """Return two fights that differ only in where the foe Stray is, which is awake and out of sight in both."""
    data = random_dungeon(system, rng, everything=rng.random() < 0.5, fog=True, explore=True)
    data |= {"auto": False, "event": []}
    data["options"]["pause_fights"] = False
    data["door"] = [door | {"state": "open"} for door in data["door"]]
    fight = build_fight(system, data)
    fight, _ = take_step(fight, c.Begin(), DN, 0)
    taken = {each.at for each in (*fight.fighters.values(), *fight.sleepers)}
    in_sight = [at for at in fight.field.open_hexes & fight.progress.visible if at not in taken]
    for at in rng.sample(in_sight, min(1, len(in_sight))):
        fight, _ = take_step(fight, c.Add(entry={"monster": "goblin", "at": label(at)}), DN, 0)
    in_fog = [at for at in fight.field.open_hexes - fight.progress.visible if at not in taken]
    # One place is just out of sight, where paths, areas and knock-backs reach.
    near = [at for at in in_fog if at in fight.progress.known] or in_fog
    pair = []
    for at in (rng.choice(near), rng.choice(in_fog)):
        placed, _ = take_step(fight, c.Add(entry={"monster": "orc", "name": "Stray", "at": label(at)}), DN, 0)
        pair.append(take_step(placed, c.Reveal(target="Stray"), DN, 0)[0])
    return pair


def is_still_lost(fight):
    stray = fight.fighters.get("Stray")
    return stray is not None and stray.unseen and stray.life > 0


def compare_with_a_foe_elsewhere(system, seed):
    """Give the same commands to the fights of `lose_a_foe` until it is seen. Return how many steps that took."""
    rng = random.Random(seed)
    first, second = lose_a_foe(system, rng)
    chooser = DungeonChooser(system, rng, all_seeing=False)
    for number in range(MAX_STEPS):
        assert all_that_ana_can_look_up(system, first) == all_that_ana_can_look_up(system, second)
        if not has_party(first):
            return number
        command, seat = choose_command(system, chooser, first)
        first, heard_in_first = take_step(first, command, seat, number)
        second, heard_in_second = take_step(second, command, seat, number)
        if not (is_still_lost(first) and is_still_lost(second)):
            return number
        assert heard_in_first == heard_in_second, command
    return MAX_STEPS


@pytest.mark.parametrize("comparison", [compare_with_a_twin, compare_with_a_foe_elsewhere])
@pytest.mark.parametrize("rules", SYSTEMS)
def test_what_the_party_has_not_seen_makes_no_difference_to_a_player(rules, comparison):
    steps = sum(comparison(SYSTEMS[rules], seed) for seed in SEEDS)
    assert steps > 60, "too few steps were compared for this to show anything"
