"""Discord's Markdown."""

from bot.rules.dice.markdown import escape

__all__ = ["escape"]
