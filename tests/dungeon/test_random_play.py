"""Random play in random dungeons, and in saved ones that have been edited. `benchmarks/soak.py` plays many more."""

import json
import random
from collections import Counter

import pytest

from bot.files import saved
from bot.rules import commands, prompt, view
from bot.rules.engine import apply
from bot.rules.refusal import Refusal
from bot.rules.state import Seat
from bot.rules.systems import SYSTEMS
from tests.dungeon.random_play import RandomDelve
from tests.files import samples
from tests.files.test_fuzz import EFFORT, exercise
from tests.rules.random_play import visible_texts

DUNGEON_KEYS = ("dungeon", "progress", "mode")
SLEEPER_KEYS = ("name", "at", "side", "life", "hidden", "player", "billing", "met", "unseen", "peaceful")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_random_play_in_a_dungeon_breaks_nothing(rules):
    counts = Counter()
    for seed in range(8):
        counts += RandomDelve(SYSTEMS[rules], seed, everything=seed % 2 == 1).play(max_commands=80)
    assert counts["ended"] == 8
    assert {f"dungeon.{kind}" for kind in ("walked", "woke", "door", "trap_sprung", "loot", "sight")} <= set(counts)


def spoil_dungeon(document, rng):
    """Return a copy of a saved fight with one value spoilt in its dungeon, its progress or a sleeper."""
    state = dict(document["state"])
    if state["sleepers"] and rng.random() < 0.3:
        first, *others = state["sleepers"]
        state["sleepers"] = [first | samples.spoil_document({key: first[key] for key in SLEEPER_KEYS}, rng), *others]
    else:
        state |= samples.spoil_document({key: state[key] for key in DUNGEON_KEYS}, rng)
    return document | {"state": state}


def delve_on(fight, rng):
    """Take a few offers, wake a sleeper, and show each result. Only a refusal may come of it."""
    system, dn = SYSTEMS[fight.rules], Seat(fight.dn)
    for _ in range(6):
        choices = [commands.Resume(), *(commands.Reveal(target=sleeper.name) for sleeper in fight.sleepers[:1])]
        for fighter in fight.in_sight()[:1]:
            choices += [offer.command for offer in prompt.offers(fight, fighter, fight.dn, system.sheets.starter)]
        try:
            outcome = apply(fight, rng.choice(choices), dn, rng.randrange)
        except Refusal:
            continue
        fight = outcome.fight
        for viewer in (fight.dn, view.PUBLIC):
            visible_texts(system, fight, outcome.events, viewer)


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_saved_dungeon_resumes_whole_and_a_spoilt_one_is_refused_or_can_be_played(rules):
    outcomes = Counter()
    for seed in range(4 * EFFORT):
        game = RandomDelve(SYSTEMS[rules], seed)
        game.wander(15)
        document = json.loads(saved.write_fight(game.fight))
        assert saved.read_fight(document) == game.fight
        rng = random.Random(seed)
        for _ in range(20):
            try:
                fight = saved.read_fight(spoil_dungeon(document, rng))
            except Refusal:
                outcomes["refused"] += 1
                continue
            outcomes["read"] += 1
            delve_on(fight, rng)
            exercise(fight, rng)
    assert len(outcomes) == 2, "some must be read, and some refused"
