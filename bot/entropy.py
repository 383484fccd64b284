"""Unbiased numbers from the operating system's random source."""

import os
import secrets
from array import array

_SPAN = 1 << 32
_BLOCK = 4096  # bytes fetched at a time, to save a system call on every die

# list.pop and list.extend are atomic, so no two threads are handed the same word.
_words: list[int] = []

if hasattr(os, "register_at_fork"):  # a child must not repeat its parent's dice
    os.register_at_fork(after_in_child=_words.clear)


def below(n: int) -> int:
    """A whole number from 0 to n − 1, each as likely as the next."""
    if not 0 < n <= _SPAN:
        return secrets.randbelow(n)
    while True:
        try:
            word = _words.pop()
        except IndexError:
            _words.extend(array("I", os.urandom(_BLOCK)))
            continue
        number = word % n
        # The last, incomplete run of n words would favour low numbers.
        if word - number + n <= _SPAN:
            return number
