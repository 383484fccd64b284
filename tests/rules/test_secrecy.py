"""Two fights that differ only in what is hidden look the same to a player, until it comes to light."""

import random

import pytest

from bot.chat.markup import to_markdown
from bot.rules import commands as c
from bot.rules import prompt, view, visibility
from bot.rules.common import actors
from bot.rules.engine import apply
from bot.rules.grid.hexes import label
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from tests.rules.random_play import Chooser, random_scenario, start
from tests.rules.rig import ANA, DN

STEPS = 50


def sight(system, fight):
    """All that Ana can look up."""
    mine = [f for f in fight.in_sight() if f.player == ANA.user]
    offers = [prompt.offers(fight, f, ANA.user, system.sheets.starter) for f in mine]
    in_range = [[other.name for other in system.choices.in_range(fight, f)] for f in mine]
    return view.view(fight, ANA.user), view.view(fight), offers, in_range


def attempt(system, fight, command, seat, seed):
    """The fight after the command, all that Ana hears of it, and what the rules brought to light."""
    try:
        outcome = apply(fight, command, seat, random.Random(seed).randrange)
    except Refusal as refusal:
        return fight, refusal.message if seat is ANA else "", []
    events = visibility.visible_events(outcome.fight, outcome.events, ANA.user)
    heard = [to_markdown(system.message(event)) for event in events], events, outcome.discreet, outcome.takes_back
    words = [visibility.visible_health(fight, e.health, ANA.user) for e in outcome.events if "health" in e.facts]
    return outcome.fight, heard, words + [event.who for event in events if event.kind == "revealed"]


def compare(system, rng, one, other, *, alike=lambda one, other: True):
    """Play both the same way for as long as they are `alike` in what is no secret. Gives the steps compared."""
    chooser = Chooser(system, rng, all_seeing=False)
    for step in range(STEPS):
        assert sight(system, one) == sight(system, other)
        if not one.in_sight():
            return step
        if rng.random() < 0.4:
            command, seat = chooser.anything(one)
        elif waiting := actors.awaited(system, one):
            fighter = rng.choice(waiting)
            command, seat = chooser.offer(one, fighter)[0], chooser.seat(one, fighter)
        else:
            command, seat = c.Resume() if one.paused else c.Next() if one.round else c.Begin(), DN
        # The DN knows the secrets, and may act on them: a wall cannot go on the hidden, nor health past its maximum.
        if isinstance(command, c.Terrain | c.SetValue) or (seat is DN and "hidden" in repr(command)):
            continue
        seed = rng.random()
        (one, heard, lit), (other, heard_too, lit_too) = (attempt(system, f, command, seat, seed) for f in (one, other))
        if lit != lit_too or not alike(one, other):
            return step
        assert heard == heard_too, command
    return STEPS


def open_scenario(system, rng):
    data = random_scenario(system, rng, rng.random() < 0.5, hiding=0)
    data["fighter"][0]["player"] = "ana"
    return data


def with_and_without_the_hidden(system, seed):
    rng = random.Random(seed)
    data = open_scenario(system, rng)
    one = start(system, data)
    taken = {f.at for f in one.fighters.values()} | one.field.walls
    places = rng.sample([label(at) for at in one.field.all_hexes() if at not in taken], 2)
    # Twins of those in sight, first in the file, so that names and order have every chance to slip.
    twins = [{**rng.choice(data["fighter"]), "player": "", "hidden": True, "at": at} for at in places]
    return compare(system, rng, one, start(system, data | {"fighter": twins + data["fighter"]}))


def with_other_health(system, seed):
    rng = random.Random(seed)
    data = open_scenario(system, rng)
    data["options"]["foe_health"] = rng.choice(("words", "nothing"))
    one = start(system, data)
    foes = [f for f in one.fighters.values() if f.side == "foe"]

    def wounded(fight, more):
        for foe in foes:
            for stat, value in (("max_life", foe.life + 6 + more * (seed % 2)), ("life", foe.life + 3 + more)):
                fight = apply(fight, c.SetValue(target=foe.name, stat=stat, value=str(value)), DN, None).fight
        return fight

    def outward(fight):
        """A foe's health shows, by the rules, in its word, its fall, a knock-back, and how its own side tends it."""
        tended = [(f.used, f.acts, f.at, f.conditions) for f in fight.fighters.values() if f.side == "foe"]
        words = [view.health_of(fight, f, ANA.user) for f in fight.fighters.values()]
        whole = [f.life == f.max_life for f in fight.fighters.values()]
        return words, whole, tended

    one, other = wounded(one, 0), wounded(one, 1)
    if outward(one) != outward(other):
        return 0
    return compare(system, rng, one, other, alike=lambda one, other: outward(one) == outward(other))


@pytest.mark.parametrize("pair", [with_and_without_the_hidden, with_other_health])
@pytest.mark.parametrize("rules", SYSTEMS)
def test_secrets_make_no_difference(rules, pair):
    compared = [pair(SYSTEMS[rules], seed) for seed in range(12)]
    assert sum(compared) > 100, "too few steps were compared for this to show anything"
