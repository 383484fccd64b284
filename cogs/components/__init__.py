"""Handles the board's buttons, and the panels that those open, with which a fight is played by taps.

The handlers of other components are beside the slash commands that show them.
"""

from cogs.components import dn_panel, fighter_panel, plan_panel

__all__ = ["dn_panel", "fighter_panel", "plan_panel"]
