"""Tells a fight's events to one viewer, as Discord messages."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import discord

from bot.chat import style
from bot.chat.markup import escape, to_markdown
from bot.chat.post import Post, embed_post, pack_embeds, split_into_embeds
from bot.rules import telling, visibility
from bot.rules.api import AnyFight
from bot.rules.common.events import Results
from bot.rules.events import Event

# One step is told in at most this many messages, however much happened in it.
MAX_MESSAGES = 4


def lines(fight: AnyFight, events: Iterable[Event], viewer: int) -> list[str]:
    """Return the events as lines of Markdown. An event that was undone is its first line, struck out."""
    told = []
    for event in events:
        event_lines = telling.event_lines(fight, event, viewer, to_markdown)
        told += [f"~~{line}~~" for line in event_lines[:1]] if event.undone else event_lines
    return told


def outcome_lines(fight: AnyFight) -> list[str]:
    """Return the fight's last outcome as a few short lines of Markdown, which anyone may be shown."""
    return [to_markdown(telling.deed_text(deed)) for deed in fight.outcome]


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
