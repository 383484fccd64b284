"""Estimates how much of a phone's screen some text takes, so that a message can be cut to fit one."""

import re
import textwrap

# An embed's line holds about this many characters on a screen that is 390 pixels wide.
_LINE_CHARS = 38
_MARKUP = re.compile(r"[*`\\]")


def count_lines(text: str, line_chars: int = _LINE_CHARS) -> int:
    """Return about how many lines this Markdown takes in an embed on a phone."""
    lines = _MARKUP.sub("", text).split("\n")
    return sum(len(textwrap.wrap(line, line_chars)) or 1 for line in lines)
