"""The fixture for the tests that run the real process."""

import pytest

from tests.faults.hosted import Hosted


@pytest.fixture
async def server(tmp_path):
    """A loopback Discord, with no bot running yet."""
    async with Hosted(tmp_path) as hosted:
        yield hosted
