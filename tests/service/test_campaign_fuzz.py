"""Seeded fuzzing of the campaign reader: whatever is done to a file, it is read or refused, and nothing else."""

import gzip
import json
import random
from pathlib import Path

from bot.rules.refusal import Refusal
from bot.service import campaign_reader

RELEASED = (Path(__file__).parents[1] / "fixtures/format-1/campaign.json.gz").read_bytes()
ODD_VALUES = [None, True, -1, 2**70, 1e308, "", "x", "\ud800", "[]", "{}", [], [[0, 5]], [[5, 0]], {}, {"name": 1}]


class InlineWorkers:
    """Runs each job in this process, which is quicker, and shows where it fails."""

    async def run(self, lane, guild, job, *, too_heavy):
        return job()


async def is_accepted(content):
    """Read a file as an import does, and return whether it gets through. Any error but a refusal is raised."""
    try:
        file = await campaign_reader.split(InlineWorkers(), 1, content)
        async for _ in campaign_reader.read_pieces(InlineWorkers(), 1, file):
            pass
    except Refusal:
        return False
    return True


def list_places(value):
    """Yield each list or object within a JSON value, once with each of its indexes or keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from list_places(value[key])


async def test_a_campaign_with_an_odd_value_anywhere_is_read_or_refused():
    source = random.Random(1)
    verdicts = set()
    for _ in range(200):
        document = json.loads(gzip.decompress(RELEASED))
        container, key = source.choice(list(list_places(document)))
        container[key] = source.choice(ODD_VALUES)
        verdicts.add(await is_accepted(json.dumps(document).encode()))
    assert verdicts == {True, False}


async def test_a_gzip_that_is_cut_short_or_has_a_wrong_byte_is_refused():
    source = random.Random(2)
    assert await is_accepted(RELEASED)
    for _ in range(50):
        position = source.randrange(10, len(RELEASED))  # The first ten bytes have no checksum.
        altered = bytearray(RELEASED)
        altered[position] ^= 0xFF
        assert not await is_accepted(bytes(altered))
        assert not await is_accepted(RELEASED[:position])
