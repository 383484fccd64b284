"""Spoilt files, from fixed seeds. Set HEXMARSHAL_FUZZ to a number to try that many times as many."""

import json
import os
import random
from collections import Counter

import pytest
import tomli_w

from bot.files import saved
from bot.rules import codec, commands, prompt, view
from bot.rules.engine import apply
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Seat
from bot.rules.systems import SYSTEMS
from tests.files import samples
from tests.rules.random_input import random_scenario, restart_command
from tests.rules.random_play import RandomFight, visible_texts

EFFORT = int(os.environ.get("HEXMARSHAL_FUZZ", "1"))
MAX_REFUSAL = 1000  # characters


def attempt(read, name, content, rules):
    """Return what a reader makes of a file, or None if it refuses it with a message that can be sent."""
    try:
        return read(name, content, rules)
    except Refusal as refusal:
        assert 0 < len(refusal.message) <= MAX_REFUSAL
        assert refusal.message.encode()
        return None
    except Exception as error:
        error.add_note(f"{name}: {content[:3000]!r}")
        raise


def write_spoilt(file_format, document, write, rng):
    """Return a file of the document with a fault in its values or, failing that, in its bytes."""
    if rng.random() < 0.6:
        try:
            return write(file_format, samples.spoil_document(document, rng))
        except (TypeError, AttributeError):
            pass  # This format cannot hold that junk.
    return samples.spoil_bytes(write(file_format, document), rng)


def write_scenario(file_format, document):
    """Return a scenario as a JSON or a TOML file."""
    return (json.dumps(document) if file_format == "json" else tomli_w.dumps(document)).encode()


def exercise(fight, rng):
    """Do with a fight what the bot does: show it, offer choices, bring back the departed, and play on."""
    system = SYSTEMS[fight.rules]
    fight.ended = False
    dn = Seat(fight.dn)
    steps = [(commands.Join(sheet=gone.sheet, character=gone.character), dn) for gone in fight.departed]
    steps += [(restart_command(fight), dn), (commands.Timeout(), REFEREE), (commands.Next(), dn)]
    steps += [(commands.Auto(target="everyone"), dn), (commands.End(), dn)]
    view.as_json(fight)
    for fighter in fight.fighters.values():
        prompt.offers(fight, fighter, fight.dn, system.sheets.starter)
        system.sheets.card(fight, fighter)
    for command, seat in steps:
        try:
            outcome = apply(fight, command, seat, rng.randrange)
        except Refusal:
            continue
        fight = outcome.fight
        events = codec.load_events(codec.dump_events(outcome.events))
        for viewer in (fight.dn, view.PUBLIC):
            visible_texts(system, fight, events, viewer)
    codec.load(fight.rules, codec.FORMAT, codec.dump(fight))


@pytest.mark.parametrize("file_format", ["toml", "json", "csv"])
@pytest.mark.parametrize("kind", ["characters", "library"])
@pytest.mark.parametrize("rules", ["moment", "drn"])
def test_a_spoilt_file_of_tables_is_read_or_refused(rules, kind, file_format):
    rng = random.Random(f"{rules} {kind} {file_format}")
    if kind == "characters":
        read, shelves = samples.read_characters, ["character"]
    else:
        read, shelves = samples.read_library, [*SYSTEMS[rules].sheets.shelves, "monster"]
    document = samples.starter_tables(rules, shelves)
    name = f"a.{file_format}"
    assert len(read(name, samples.write(file_format, document), rules)) == 2 * len(shelves)
    outcomes = Counter()
    for _ in range(60 * EFFORT):
        content = write_spoilt(file_format, document, samples.write, rng)
        outcomes[attempt(read, name, content, rules) is None] += 1
    assert len(outcomes) == 2, "some must be read, and some refused"


@pytest.mark.parametrize("file_format", ["toml", "json"])
@pytest.mark.parametrize("rules", ["moment", "drn"])
def test_a_spoilt_scenario_is_refused_or_gives_a_sound_fight(rules, file_format):
    rng = random.Random(f"{rules} {file_format}")
    system = SYSTEMS[rules]
    outcomes = Counter()
    for _ in range(80 * EFFORT):
        document = rng.choice((random_scenario(system, rng), rng.choice(list(system.scenarios.values()))))
        content = write_spoilt(file_format, document, write_scenario, rng)
        fight = attempt(samples.read_scenario, f"a.{file_format}", content, rules)
        outcomes[fight is None] += 1
        if fight:
            assert saved.load_untrusted(rules, codec.FORMAT, codec.dump(fight)) == fight
    assert len(outcomes) == 2, "some must be read, and some refused"


@pytest.mark.parametrize("rules", ["moment", "drn"])
def test_a_spoilt_saved_fight_is_refused_or_can_be_played(rules):
    outcomes = Counter()
    for seed in range(5 * EFFORT):
        game = RandomFight(SYSTEMS[rules], seed)
        rng = game.rng
        game.play(max_commands=rng.randint(5, 40))
        document = json.loads(saved.write_fight(game.fight))
        for _ in range(20):
            content = write_spoilt("json", document, write_scenario, rng)
            fight = attempt(samples.read_scenario, "fight.json", content, rules)
            outcomes[fight is None] += 1
            if fight:
                exercise(fight, rng)
    assert len(outcomes) == 2, "some must be read, and some refused"
