"""Handles the board's buttons, and the panels that those open, with which a fight is played by taps.

The controls under a sheet are handled here too.
The handlers of other components are beside the slash commands that show them.
"""

from cogs.components import (
    advancement,
    building,
    calls,
    character_editor,
    dn_panel,
    dn_tools,
    drafts,
    exploring,
    fighter_panel,
    party,
    plan_panel,
    sheets,
    stocking,
)

__all__ = [
    "advancement",
    "building",
    "calls",
    "character_editor",
    "dn_panel",
    "dn_tools",
    "drafts",
    "exploring",
    "fighter_panel",
    "party",
    "plan_panel",
    "sheets",
    "stocking",
]
