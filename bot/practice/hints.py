"""Suggests what a member may have meant by a name that does not exist."""

from collections.abc import Collection

from rapidfuzz import fuzz, process

from bot.rules.text import join_words

# A refusal lists at most this many names, which is as many as Discord shows in one list.
MAX_LISTED = 25
# What to type for the words that people try as commands, where the nearest spelling would be a wrong guess.
_WORDS_BY_COMMAND = {
    "/manage action:door": ("/open", "/close", "/shut", "/unlock", "/door"),
    "/manage action:take": ("/take", "/get", "/grab", "/loot"),
    "/manage action:use": ("/use", "/pull", "/climb"),
    "/manage action:search": ("/search",),
    "/manage action:potion": ("/drink",),
    "/party rest": ("/rest", "/sleep"),
    "/move": ("/go", "/walk"),
    "/strike": ("/attack", "/hit", "/shoot"),
}


def closest_name(typed: str, known: Collection[str], cutoff: int = 60) -> str | None:
    """Return the known name most like `typed`, or None if none scores `cutoff` out of 100."""
    best = process.extractOne(typed, list(known), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=cutoff)
    if best is None:
        return None
    name, _score, _index = best
    return name


def hint(typed: str, known: Collection[str]) -> str:
    """Return the last sentence of a refusal: it suggests the closest known name, or else lists the known names."""
    if suggestion := closest_name(typed, known):
        return f"Did you mean {suggestion}?"
    if not known:
        return "There are none."
    return f"Choose from {join_words(known, 'or', MAX_LISTED)}."


def command_hint(typed: str, known: Collection[str]) -> str:
    """Return the `hint` for a command that does not exist, going by its meaning before its spelling."""
    for command, words in _WORDS_BY_COMMAND.items():
        if typed in words:
            return f"Did you mean {command}?"
    return hint(typed, known)
