"""Moment: d20 roll-under, six phases, hexes. `system.py` ties its parts together."""

from bot.rules.moment.system import MomentSystem

MOMENT = MomentSystem()
