"""Tells a fight's events to one viewer: as Discord messages, or as a plain-text log."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby

import discord

from bot.chat import style
from bot.chat.markup import escape, to_markdown
from bot.chat.post import Post, embed_post, pack_embeds, split_into_embeds
from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.common.events import Results
from bot.rules.events import Event
from bot.rules.richtext import Text, to_plain
from bot.rules.systems import system_of

logger = logging.getLogger(__name__)

# One step is told in at most this many messages, however much happened in it.
MAX_MESSAGES = 4
_UNTELLABLE = "Something happened that I cannot put into words. /status shows where things stand."


def _event_lines(fight: AnyFight, event: Event, viewer: int, write: Callable[[Text], str]) -> list[str]:
    """Return the lines that tell this viewer of one event. There are none if it is a secret from them."""
    if not visibility.is_told(fight, event, viewer):
        return []
    try:
        return write(system_of(fight).message(visibility.redact(fight, event, viewer))).split("\n")
    except Exception:
        # The event is stored, so it would fail the same way every time, and hold up all that follows it.
        logger.exception("An event of the kind %s could not be put into words.", event.tag)
        return [_UNTELLABLE]


def lines(fight: AnyFight, events: Iterable[Event], viewer: int) -> list[str]:
    """Return the events as lines of Markdown. An event that was undone is its first line, struck out."""
    told = []
    for event in events:
        event_lines = _event_lines(fight, event, viewer, to_markdown)
        told += [f"~~{line}~~" for line in event_lines[:1]] if event.undone else event_lines
    return told


def _embeds(fight: AnyFight, events: list[Event], viewer: int) -> Iterator[discord.Embed]:
    """Yield an embed for each summary of results, and others for the runs of events between them."""
    for is_results, run in groupby(events, lambda event: isinstance(event, Results)):
        if not is_results:
            yield from split_into_embeds(lines(fight, run, viewer), colour=style.ACTION)
            continue
        for event in run:
            assert isinstance(event, Results)
            yield from split_into_embeds(
                lines(fight, [event], viewer), f"Results: {escape(event.title)}", style.RESULTS
            )


def posts(fight: AnyFight, events: list[Event], viewer: int = visibility.PUBLIC) -> list[Post]:
    """Return the events as messages. If they would take too many, the middle is left out."""
    messages = pack_embeds(_embeds(fight, events, viewer))
    if len(messages) <= MAX_MESSAGES:
        return messages
    gap = embed_post("*More happened than fits here. /encounter export has all of it.*")
    return [*messages[: MAX_MESSAGES - 2], gap, messages[-1]]


def log(fight: AnyFight, events: list[Event], viewer: int) -> str:
    """Return the events as the text of a log file, with the secret ones marked."""
    write = partial(to_plain, name_of=partial(_describe_member, fight))
    log_lines = [fight.name, ""]
    for event in events:
        if isinstance(event, Results):
            log_lines += [f"--- End of {event.title} ---", ""]
        else:
            prefix = "(secret) " if event.secret else ""
            log_lines += [prefix + line for line in _event_lines(fight, event, viewer, write)]
    return "\n".join(log_lines) + "\n"


def _describe_member(fight: AnyFight, user: int) -> str:
    """No usernames are stored, so a log calls a member by their part in the fight."""
    if user == fight.dn:
        return "The DN"
    played = next((fighter for fighter in fight.in_sight() if fighter.player == user), None)
    return f"{played.name}'s player" if played else "A member"
