"""The DN's tools, which the DN's panel offers in one menu.

To add a tool, write its `Form` in `fighters.py` or `table.py`, and give it a line in `TOOLS`. The menu, the form, the
check that its user is the DN, and the step all follow. A tool without a form makes no command, and has its handler in
`cogs/components/dn_tools.py`.
"""

from bot.chat.dn_tools import campaign, fighters, table
from bot.chat.dn_tools.tool import Situation, Tool

__all__ = ["TOOLS", "Situation", "Tool", "available_tools", "find_tool"]

# They are offered in this order. Messages keep their keys for good, and scripts click their labels.
TOOLS = (
    Tool("describe", "📝", "Name and description", "the channel reads them when the fight starts", table.DESCRIBE),
    Tool("damage", "💥", "Damage someone", "armour does not count", fighters.DAMAGE),
    Tool("heal", "💚", "Heal someone", "this also revives the fallen", fighters.HEAL),
    Tool("condition", "🌀", "Give a condition", "one with rules, or your own", fighters.GIVE_CONDITION),
    Tool("lift", "✨", "Lift a condition", "", fighters.LIFT_CONDITION),
    Tool("target", "🎯", "Give a group one target", "each attacks in the way that suits it", fighters.ATTACK_ORDER),
    Tool("add", "➕", "Bring in several, or hidden", "monsters from the library, on either side", fighters.ADD),
    Tool("place", "📍", "Place someone", "", fighters.PLACE),
    Tool("hide", "🙈", "Hide someone", "the players are told only that it is gone", fighters.HIDE),
    Tool("reveal", "👀", "Reveal someone", "", fighters.REVEAL),
    Tool("remove", "🚪", "Remove someone", "its player is kept out until you let them back", fighters.REMOVE),
    Tool("undo", "⏪", "Take back the last step", "an undo, of anyone's step"),
    Tool("table", "⏰", "Pace, map and deadline", "and what players see of foes, and who may join", table.TABLE),
    Tool("terrain", "🧱", "Lay terrain", "walls, obstacles, water and props", table.TERRAIN),
    Tool("map", "📐", "Map size and theme", "", table.MAP),
    Tool("rules", "📖", "Optional rules", "turn several on or off at once", table.OPTIONAL_RULES),
    Tool("switches", "🔧", "All switches", "see them, and change any"),
    Tool("kept_out", "🚫", "Who is kept out", "see them, and let them back", suits_drafts=False),
    Tool("forecast", "🔮", "Forecast the fight", "how it is likely to go, for you alone", suits_drafts=False),
    Tool("export", "💾", "Export the fight", "its log, and a file to resume it from", suits_drafts=False),
    Tool(
        "call", "🎲", "Call for a check", "one message, on which each player rolls", campaign.CALL, suits_drafts=False
    ),
    Tool("award", "⭐", "Award experience or levels", "each level earns one raise", campaign.AWARD, suits_drafts=False),
)


def available_tools(situation: Situation) -> list[Tool]:
    """Return the tools that have something to work on."""
    tools = [tool for tool in TOOLS if tool.suits_drafts or not situation.fight.preparation]
    return [tool for tool in tools if tool.form is None or tool.form.is_available(situation)]


def find_tool(situation: Situation, key: str) -> Tool | None:
    """Return the available tool with this key, or None. Each switch has a tool too, which is not in the menu."""
    switch_tools = [table.switch_tool(switch) for switch in situation.system.switches]
    for tool in (*TOOLS, *switch_tools):
        if tool.key == key and (tool.form is None or tool.form.is_available(situation)):
            return tool
    return None
