"""A simulated Discord for the real bot: scripts, the practice table and the tests. Needs the `practice` extra."""

from bot.practice.messages import Control, Message, Modal, Outcome
from bot.practice.playing import play
from bot.practice.serving import practice
from bot.practice.table import Table

__all__ = ["Control", "Message", "Modal", "Outcome", "Table", "play", "practice"]
