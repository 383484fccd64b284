"""Answers `/rules` from the manual: a system's own page, and the page about the table that every system shares.

An answer opens with the passage that defines the word, and goes on with as much as fits a phone's screen.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.chat.command_mentions import escape_prose
from bot.chat.manual_pages import Passage, Topics, read_page
from bot.chat.markup import escape
from bot.chat.screen import count_lines
from bot.rules import names, scenario
from bot.rules.api import AnySystem
from bot.rules.models import Entry, Library
from bot.rules.parsing import normalize_key
from bot.rules.refusal import Refusal
from bot.rules.switches import Options, Value, format_switch_value

GUIDE_TOPIC = "How a round goes"
_SHARED_PAGE = "table"
# The lines that fit on a phone's screen, under a title and above two menus and a button.
ANSWER_LINES = 15
# This topic lists the switches' values. What they do is told in the others, so it is the last resort.
_LIST_OF_SWITCHES = "Switches"
_MIN_PREFIX_CHARS = 3
_MAX_PHRASE_WORDS = 6
# The number in a note such as "12 Beats".
_COUNT = re.compile(r"^\s*\d+\s")


class Place(NamedTuple):
    """A passage, and the heading of the topic that it is in."""

    topic: str
    passage: Passage


@dataclass(frozen=True)
class Answer:
    """What `/rules` shows."""

    topic: str  # its heading
    lines: list[str]  # as Markdown
    is_whole: bool  # nothing of the topic is left out


def topics(system: AnySystem) -> Topics:
    """Return the topics by their headings: a system's guide, those of its own page if it has one, and the shared."""
    guide = tuple(Passage(f"- {escape_prose(sentence)}", starts_block=False) for sentence in system.guide)
    guide_topics: Topics = {GUIDE_TOPIC: guide} if guide else {}
    return guide_topics | read_page(system.key) | read_page(_SHARED_PAGE)


def _places(system: AnySystem) -> list[Place]:
    return [Place(heading, passage) for heading, passages in topics(system).items() for passage in passages]


def _defining_places(system: AnySystem) -> list[Place]:
    return [place for place in _places(system) if place.topic != _LIST_OF_SWITCHES]


def defined_words(system: AnySystem) -> list[str]:
    """Return the headings of a system's topics, and then every other word that the manual defines."""
    words = [*topics(system)]
    for _topic, passage in _defining_places(system):
        words += [*passage.terms, *passage.subjects]
    by_key: dict[str, str] = {}
    for word in words:
        by_key.setdefault(_key(word), word)
    return list(by_key.values())


def _key(word: str) -> str:
    """Return the form in which words are compared, which is the same for a plural."""
    return normalize_key(word.strip("/?. ")).removesuffix("s")


def find_definitions(system: AnySystem, word: str) -> list[Place]:
    """Return the passages that define a word, the best first. A topic's first passage defines its heading."""
    key = _key(word)
    places = _defining_places(system)
    openings = [Place(heading, passages[0]) for heading, passages in topics(system).items() if _key(heading) == key]
    explanations = [place for place in places if key in map(_key, place.passage.terms)]
    rows = [place for place in places if key in map(_key, place.passage.subjects)]
    # A switch, an option or an action is explained where the page first names it in backticks.
    as_code = [place for place in places if key in map(_key, re.findall(r"`(?:\w+:)?(\w+)`", place.passage.text))]
    definitions = [*openings, *explanations, *rows]
    if "_" in word or not definitions:
        definitions += as_code[:1]
    return list(dict.fromkeys(definitions))


def whole_topic(system: AnySystem, heading: str, options: Options) -> Answer:
    """Return all of a topic."""
    passages = topics(system)[heading]
    lines: list[str] = []
    for passage in passages:
        if lines and passage.starts_block:
            lines.append("")
        lines.append(passage.text)
    return Answer(heading, lines + _switch_lines(system, passages, options), is_whole=True)


def look_up(system: AnySystem, query: str, options: Options, library: Library) -> Answer:
    """Return what the manual says about a word, or what `library` has of that name, or raise `Refusal`.

    A word that the manual does not define is taken as the start of one that it does, or else is searched for. A
    phrase that is nowhere in it is answered by one of its words.
    """
    if not _key(query):
        raise _unknown_word(system, query)
    definitions = find_definitions(system, query)
    entry = _find_entry(system, query, library)
    # Gear that the manual does not name is described from the library, above what it says of that kind of gear.
    if entry and not (definitions and _mentions(definitions[0].passage, entry.name)):
        background = definitions or find_definitions(system, entry.shelf)[:1]
        if background:
            return _excerpt(system, query, background, options, lead=_describe_entry(system, entry, options))
    if definitions:
        return _excerpt(system, query, definitions, options)
    words = defined_words(system)
    if len(query) >= _MIN_PREFIX_CHARS and (longer_words := names.find_by_prefix(query, words)):
        return _excerpt(system, longer_words[0], find_definitions(system, longer_words[0]), options)
    if (counted := _COUNT.sub("", query)) != query and (definitions := find_definitions(system, counted)):
        return _excerpt(system, counted, definitions, options)
    mentions = [place for place in _places(system) if _mentions(place.passage, query)]
    if not mentions:
        if word := _defined_word_in(system, query):
            return _excerpt(system, word, find_definitions(system, word), options)
        raise _unknown_word(system, query)
    headings = [place.topic for place in mentions]
    best = max(mentions, key=lambda place: (place.topic != _LIST_OF_SWITCHES, headings.count(place.topic)))
    return _excerpt(system, query, [best], options)


def _defined_word_in(system: AnySystem, phrase: str) -> str:
    """Return the longest word of a phrase, such as the note `holding: potion`, that the manual defines, or else ""."""
    words = re.findall(r"[^\W\d]+", phrase)[:_MAX_PHRASE_WORDS]
    return max((word for word in words if find_definitions(system, word)), key=len, default="")


def _unknown_word(system: AnySystem, query: str) -> Refusal:
    words = defined_words(system)
    if names.find_similar(query, words):
        return names.unknown_name(query, words, "topic")
    return Refusal(f"The {system.title} rules have no topic called {names.quoted(query)}. /rules alone lists them.")


def _mentions(passage: Passage, word: str) -> bool:
    """Return whether some word of the passage begins with this one."""
    return re.search(rf"(?<!\w){re.escape(word.strip())}", passage.text, re.IGNORECASE) is not None


def _find_entry(system: AnySystem, name: str, library: Library) -> Entry | None:
    """Return the gear or the spell of this name. Monsters are left out, since their numbers are the DN's to know."""
    for shelf in system.sheets.shelves:
        if entry := library.find(shelf, name):
            return entry
    return None


def _describe_entry(system: AnySystem, entry: Entry, options: Options) -> str:
    detail = system.sheets.describe_entry(scenario.empty_fight(system, 0, options), entry, None)
    return f"**{escape(entry.name)}**: {escape(detail)}."


def _excerpt(system: AnySystem, word: str, definitions: list[Place], options: Options, lead: str = "") -> Answer:
    """Return the first definition, under `lead` if there is one, with as much else about the word as fits.

    The other definitions come first. After them comes the rest of a topic that the word names, or otherwise whatever
    else the first definition's topic says about it.
    """
    first, *other_definitions = definitions
    passages = topics(system)[first.topic]
    chosen = [first]

    def lines_of(places: list[Place]) -> list[str]:
        lines = [lead] if lead else []
        for heading in dict.fromkeys(place.topic for place in places):
            if heading != first.topic:
                lines.append(f"-# Under {heading}")
            lines += [place.passage.text for place in places if place.topic == heading]
        return lines + _switch_lines(system, [place.passage for place in places], options)

    def add_if_it_fits(place: Place) -> bool:
        if place not in chosen:
            if count_lines("\n".join(lines_of([*chosen, place]))) > ANSWER_LINES:
                return False
            chosen.append(place)
        return True

    if _key(word) == _key(first.topic):
        # The topic's own words matter more than a second definition, and none of them may be skipped.
        for passage in passages:
            if not add_if_it_fits(Place(first.topic, passage)):
                break
    for place in other_definitions:
        add_if_it_fits(place)
    if _key(word) != _key(first.topic):
        for passage in passages:
            if not passage.subjects and _mentions(passage, word):
                add_if_it_fits(Place(first.topic, passage))
    is_whole = all(Place(first.topic, passage) in chosen for passage in passages)
    return Answer(first.topic, lines_of(chosen), is_whole)


def _describe_value(value: Value) -> str:
    """Return a switch's value as the manual's own sentences have it, in which a switch is on or off."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return format_switch_value(value)


def _switch_lines(system: AnySystem, passages: Iterable[Passage], options: Options) -> list[str]:
    """Return a line with this table's values of the switches that the passages name, or no line if they name none."""
    text = "\n".join(passage.text for passage in passages)
    values = [
        f"`{switch.name}` is {_describe_value(options[switch.name])}"
        for switch in system.switches
        if f"`{switch.name}`" in text
    ]
    return [f"**At this table:** {', '.join(values)}."] if values else []
