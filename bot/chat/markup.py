"""Writes the rules' text as Discord's Markdown."""

from bot.rules.dice.markdown import escape
from bot.rules.richtext import Mention, Styled, Text, to_plain

__all__ = ["escape", "to_markdown"]

_FORMS = {"bold": "**{}**", "italic": "*{}*", "quote": "> {}"}


def to_markdown(text: Text) -> str:
    """Write the text as Markdown. Every string in it is escaped, so it shows just as it was typed."""
    if isinstance(text, str):
        return escape(text)
    if isinstance(text, int):
        return str(text)
    if isinstance(text, Mention):
        return f"<@{text.user}>"
    if not isinstance(text, Styled):
        return "".join([to_markdown(item) for item in text])
    if text.style == "code":
        # A backslash escapes nothing inside code, so a backtick is swapped for a mark that looks like one.
        return f"`{to_plain(text.content).replace('`', 'ˋ')}`"
    return _FORMS[text.style].format(to_markdown(text.content))
