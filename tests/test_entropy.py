"""The random source is unbiased, and never hands the same bits to two threads or processes."""

import os
import subprocess
import sys
from array import array
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from textwrap import dedent

import pytest

from bot import entropy


@pytest.fixture
def supply_words(monkeypatch):
    """A function that replaces the operating system's random bytes with an iterator of 32-bit words."""

    def supply_words(words):
        monkeypatch.setattr(entropy, "_words", [])
        monkeypatch.setattr(os, "urandom", lambda size: array("I", islice(words, size // 4)).tobytes())

    return supply_words


@pytest.mark.parametrize("n", [1, 2, 6, 20])
def test_every_number_comes_up(n):
    assert {entropy.below(n) for _ in range(2000)} == set(range(n))


def test_words_that_would_bias_the_die_are_passed_over(supply_words):
    # 2^32 leaves 4 over when shared among six faces. Words are used from the end.
    supply_words(iter([2**32 - 5, *range(2**32 - 4, 2**32)]))
    assert entropy.below(6) == 5
    assert not entropy._words


def test_a_range_may_be_wider_than_one_word():
    assert 2**64 < entropy.below(2**200) < 2**200


def test_an_empty_range_is_an_error():
    with pytest.raises(ValueError, match="positive"):
        entropy.below(0)


def test_threads_never_share_a_word(supply_words):
    supply_words(count())
    with ThreadPoolExecutor(4) as pool:
        batches = list(pool.map(lambda _: [entropy.below(2**32) for _ in range(20_000)], range(4)))
    assert len(set().union(*batches)) == 80_000


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_rolls_its_own_dice():
    script = dedent("""
        import os
        from bot.entropy import below

        below(6)  # This fetches a block of words before the fork.
        is_parent = os.fork() != 0
        if is_parent:
            os.wait()
        print([below(2**32) for _ in range(4)])
    """)
    root = os.path.dirname(os.path.dirname(entropy.__file__))
    child, parent = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).splitlines()
    assert child != parent
