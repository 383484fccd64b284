"""A post's controls are laid out within Discord's limits."""

import pytest

from bot.chat import component_ids as ids
from bot.chat.controls import button
from bot.chat.post import Post


def rows_sent(*lengths):
    """Return how many buttons each row has when a post with rows of these lengths is sent."""
    numbers = iter(range(100))
    rows = [[button("Tap", ids.EraseMember(next(numbers))) for _ in range(length)] for length in lengths]
    return [len(row["components"]) for row in Post(rows=rows)._build_view().to_components()]


async def test_a_row_of_too_many_buttons_goes_on_in_the_next():
    assert rows_sent(6, 0, 2) == [5, 1, 2]


async def test_too_many_rows_is_an_error_that_names_the_limit():
    with pytest.raises(ValueError, match="holds 5 rows"):
        rows_sent(1, 1, 1, 1, 6)
