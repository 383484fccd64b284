"""Fighting by taps: the handlers of the board's buttons, and of the panels that those open.

The handlers of other components are beside the slash commands that show them.
"""

from cogs.components import acting, directing, planning

__all__ = ["acting", "directing", "planning"]
