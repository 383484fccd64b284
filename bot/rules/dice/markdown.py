"""Escaping text for Markdown.

This is below `bot/chat` only because `Rolls.markdown()` and `Odds.markdown()` are public API. Outside this package,
import `escape` from `bot.chat.markup`.
"""

import re
from functools import lru_cache

# An underscore inside a word is no markup, so switch names stay readable.
# A slash that begins a word is no markup to Discord, but the bot would make a tappable command of it.
_MARKUP = re.compile(
    r"[\\*~`|<\[]|(?<![^\W_])_|_(?![^\W_])|^[>#]|^-(?=[ #])|(?<=\w):(?=//)|(?<![^\s(*_~\"“])/(?=[a-z])", re.MULTILINE
)


@lru_cache(maxsize=2048)
def escape(text: str) -> str:
    """Make text show as typed inside Discord's Markdown, mentions and links included."""
    return _MARKUP.sub(r"\\\g<0>", text)
