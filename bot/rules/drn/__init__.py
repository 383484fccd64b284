"""DRN: opposed open-ended dice, fatigue, and one turn at a time. `system.py` ties its parts together."""

from bot.rules.drn.system import DrnSystem

DRN = DrnSystem()
