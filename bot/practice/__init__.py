"""A simulated Discord, on which the real bot runs with no token and no network.

It has three users: `play` runs a script, `practice` serves a page in the browser, and the tests drive a `Table`
directly. Start reading at `table.py`. The package needs the `practice` extra.
"""

from bot.practice.messages import Control, Message, Modal, Outcome
from bot.practice.playing import play
from bot.practice.serving import practice
from bot.practice.table import Table

__all__ = ["Control", "Message", "Modal", "Outcome", "Table", "play", "practice"]
