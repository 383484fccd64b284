"""Text with emphasis and mentions, in no particular markup.

The rules word their events as `Text`. `bot/chat/markup.py` writes that as Discord's Markdown, and `to_plain` as plain
text. A string in a `Text` is always literal, so nothing that a user typed can become markup.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Styled:
    """Text that is set off from what is around it. A quote, and small print, each take up a line of their own."""

    style: Literal["bold", "italic", "code", "quote", "small", "fighter", "detail"]
    content: "Text"


@dataclass(frozen=True, slots=True)
class Mention:
    """A member, to be shown by name."""

    user: int


class Prose(str):
    """The bot's own words. They are as literal as any string, but a command that they name can be tapped."""

    __slots__ = ()


# A sequence stands for its items, one after another.
Text: TypeAlias = "str | int | Styled | Mention | Sequence[Text]"


def bold(content: Text) -> Styled:
    return Styled("bold", content)


def italic(content: Text) -> Styled:
    return Styled("italic", content)


def code(content: Text) -> Styled:
    return Styled("code", content)


def quote(content: Text) -> Styled:
    return Styled("quote", content)


def small(content: Text) -> Styled:
    """Return a line of small print. It must begin a line, and hold no line break."""
    return Styled("small", content)


def fighter(name: str) -> Styled:
    """Return a fighter's name in bold, with its emoji before it wherever the writer knows that."""
    return Styled("fighter", name)


def detail(content: Text) -> Styled:
    """Return text that the log keeps, and that the channel is spared."""
    return Styled("detail", content)


def without(text: Text, *styles: str) -> Text:
    """Return the text with every part in one of these styles left out."""
    if isinstance(text, str | int | Mention):
        return text
    if isinstance(text, Styled):
        return "" if text.style in styles else Styled(text.style, without(text.content, *styles))
    return [without(item, *styles) for item in text]


def join(separator: str, items: Iterable[Text]) -> list[Text]:
    """Put `separator` between the items, as `str.join` does. Empty strings and lists are left out."""
    joined: list[Text] = []
    for item in items:
        if item != "" and item != []:
            joined += [separator, item] if joined else [item]
    return joined


def join_list(items: Iterable[Text], most: int = 12) -> list[Text]:
    """Write `a, b and c`. A list of more than `most` items ends with a count of the rest."""
    listed = list(items)
    if len(listed) > most:
        listed = [*listed[: most - 1], f"{len(listed) - most + 1} more"]
    if len(listed) < 2:
        return listed
    return [join(", ", listed[:-1]), " and ", listed[-1]]


def to_plain(text: Text, name_of: Callable[[int], str] = str) -> str:
    """Write the text with no markup. `name_of` says what to call a member who is mentioned."""
    if isinstance(text, str | int):
        return str(text)
    if isinstance(text, Mention):
        return name_of(text.user)
    if isinstance(text, Styled):
        content = to_plain(text.content, name_of)
        return f"> {content}" if text.style == "quote" else content
    return "".join([to_plain(item, name_of) for item in text])
