"""DRN: opposed open-ended dice, fatigue, and one turn at a time. The rules are in `docs/rules/drn.md`.

A DRN (Dominant Random Number) is a d6 on which a 6 counts as 5, and is rolled again and added. `system.py` ties the
parts together. To follow an attack, read `strike.py`, then `fatigue.py` and `attack.py`.
"""

from bot.rules.drn.system import DrnSystem

DRN = DrnSystem()
