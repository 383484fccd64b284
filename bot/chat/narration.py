"""Events as messages, and as a log."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

import discord

from bot.chat import style
from bot.chat.markup import escape
from bot.chat.post import Post, embeds_of, note, packed
from bot.rules import view
from bot.rules.api import AnyFight
from bot.rules.events import Event
from bot.rules.systems import system_of
from bot.rules.wording import word

MOST_MESSAGES = 4
_MARKDOWN = re.compile(r"\\(.)|[*`]|<@(\d+)>")


def lines(fight: AnyFight, events: Iterable[Event], viewer: int) -> list[str]:
    wording = system_of(fight).wording
    return [line for event in view.visible_events(fight, events, viewer) for line in word(event, wording).split("\n")]


def _embeds(fight: AnyFight, events: list[Event], viewer: int) -> Iterator[discord.Embed]:
    for is_results, run in groupby(events, lambda event: event.kind == "results"):
        if not is_results:
            yield from embeds_of(lines(fight, run, viewer), colour=style.ACTION)
            continue
        for event in run:
            yield from embeds_of(
                lines(fight, [event], viewer), f"Results: {escape(event.facts['title'])}", style.RESULTS
            )


def posts(fight: AnyFight, events: list[Event], viewer: int = view.PUBLIC) -> list[Post]:
    found = packed(_embeds(fight, events, viewer))
    if len(found) <= MOST_MESSAGES:
        return found
    gap = note("*More happened than fits here. /encounter export has all of it.*")
    return [*found[: MOST_MESSAGES - 2], gap, found[-1]]


def _plain(markdown: str, people: Mapping[int, str]) -> str:
    return _MARKDOWN.sub(lambda m: m[1] or (people.get(int(m[2]), "A member") if m[2] else ""), markdown)


def log(fight: AnyFight, events: list[Event], viewer: int) -> str:
    written = [fight.name, ""]
    # No usernames are stored, so people go by their part.
    people = {f.player: f"{f.name}'s player" for f in fight.seen()[::-1] if f.player} | {fight.dn: "The DN"}
    for event in events:
        if event.kind == "results":
            written += [f"--- End of {event.facts['title']} ---", ""]
        else:
            written += ["(secret) " * event.secret + _plain(line, people) for line in lines(fight, [event], viewer)]
    return "\n".join(written) + "\n"
