"""The cache that all sprites share."""

import pytest
from PIL import Image

from bot.chat.map.sprites import SPRITE_CACHE, Sprite, cached_sprite


@pytest.fixture(autouse=True)
def empty_cache():
    """Keep these tests' sprites apart from those of real pictures."""
    SPRITE_CACHE.clear()
    yield
    SPRITE_CACHE.clear()


def test_the_cache_drops_what_was_used_longest_ago_to_stay_within_16_mb():
    drawn = []

    @cached_sprite
    def square(name):
        """Return a sprite of over 6 MB, so that two fit in the cache and three do not."""
        drawn.append(name)
        return Sprite(Image.new("RGBA", (1250, 1250)))

    for name in "abacab":
        square(name)
        assert SPRITE_CACHE.currsize <= 16_000_000
    assert drawn == list("abcb")


def test_two_functions_with_the_same_arguments_each_get_their_own_sprite():
    @cached_sprite
    def wide(length):
        return Sprite(Image.new("L", (length, 1)))

    @cached_sprite
    def tall(length):
        return Sprite(Image.new("L", (1, length)))

    assert wide(5).pixels.size == (5, 1)
    assert tall(5).pixels.size == (1, 5)
