"""The fixtures that any test can use."""

import pytest

from tests.support.game import Game


@pytest.fixture
async def table(tmp_path):
    """Yield a `Game`: the real bot at a strict simulated Discord, with seeded dice and no map pictures."""
    async with Game(tmp_path) as game:
        yield game
