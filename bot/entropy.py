"""Unbiased numbers from the operating system's random source."""

import os
import secrets
from array import array

_WORD_VALUES = 1 << 32  # A word is 32 random bits, and can have this many values.
_BLOCK_BYTES = 4096  # fetched at a time, to save a system call on every die

# Words that have been fetched and not yet used.
# list.pop and list.extend are atomic, so no two threads are handed the same word.
_words: list[int] = []

if hasattr(os, "register_at_fork"):  # A child process must not repeat its parent's dice.
    os.register_at_fork(after_in_child=_words.clear)


def below(n: int) -> int:
    """Return a whole number from 0 to n − 1, each as likely as the next."""
    if not 0 < n <= _WORD_VALUES:
        return secrets.randbelow(n)
    while True:
        try:
            word = _words.pop()
        except IndexError:
            _words.extend(array("I", os.urandom(_BLOCK_BYTES)))
            continue
        number = word % n
        # The last, incomplete run of n words would favour low numbers, so a word in it is thrown away.
        run_start = word - number
        if run_start + n <= _WORD_VALUES:
            return number
