"""The DN's tools, which the DN's panel offers in one menu.

To add a tool, write its `Form` in `fighters.py` or `table.py`, and give it a line in `TOOLS`. The menu, the form, the
check that its user is the DN, and the step all follow. A tool without a form either stands for a `button`, or has its
handler in `cogs/components/dn_tools.py`. `applies` keeps a tool to the states in which it works.
"""

from collections.abc import Sequence

from bot.chat import party_buttons
from bot.chat.controls import MAX_MENU_OPTIONS, Choice
from bot.chat.dn_tools import campaign, fighters, party, stocking, table, things
from bot.chat.dn_tools.tool import Situation, Tool, between_fights, on_a_field, without_turns
from bot.chat.form_fields import Menu
from bot.chat.ids.building import BuildPage
from bot.chat.ids.items import Items
from bot.chat.ids.party import DisbandParty
from bot.chat.ids.story import Narrate
from bot.service.steps import Encounter

__all__ = ["TOOLS", "Situation", "Tool", "available_tools", "find_tool", "fit_one_page", "form_menus", "tool_choices"]

# They are offered in this order. Messages keep their keys for good, and scripts click their labels.
TOOLS = (
    Tool("describe", "📝", "Name and description", "the channel reads them when the fight starts", table.DESCRIBE),
    stocking.STOCK,
    Tool("damage", "💥", "Damage someone", "armour does not count", fighters.DAMAGE),
    Tool("heal", "💚", "Heal someone", "this also revives the fallen", fighters.HEAL),
    Tool("condition", "🌀", "Give a condition", "one with rules, or your own", fighters.GIVE_CONDITION),
    Tool("lift", "✨", "Lift a condition", "", fighters.LIFT_CONDITION),
    Tool("give", "🎁", "Give an item", "loot, money, or anything from the library", things.GIVE),
    Tool("take", "🧺", "Take an item", "", things.TAKE),
    Tool("items", "🎒", "Items", "see what each carries, and hand it over", button=Items.for_fight, suits_drafts=False),
    Tool(
        "call", "🎲", "Call for a check", "one message, on which each player rolls", campaign.CALL, suits_drafts=False
    ),
    Tool("award", "⭐", "Award experience or levels", "each level earns one raise", campaign.AWARD, suits_drafts=False),
    Tool("modifier", "🎚️", "Give a modifier", "such as Blessed +1", fighters.GIVE_MODIFIER, without_turns),
    Tool("unmodify", "🧽", "Lift a modifier", "", fighters.LIFT_MODIFIER, without_turns),
    Tool("set", "📝", "Set a value", "it changes the sheet for good", fighters.SET_VALUE, between_fights),
    Tool("rest", "🛏️", "Rest the party", "everyone is whole again", None, without_turns, party_buttons.rest_id),
    Tool("target", "🎯", "Give a group one target", "each attacks in the way that suits it", fighters.ATTACK_ORDER),
    Tool(
        "add",
        "➕",
        "Bring in several, or hidden",
        "monsters from the library, on either side",
        fighters.ADD,
        on_a_field,
    ),
    Tool("place", "📍", "Place someone", "", fighters.PLACE, on_a_field),
    Tool("hide", "🙈", "Hide someone", "the players are told only that it is gone", fighters.HIDE, on_a_field),
    Tool("reveal", "👀", "Reveal someone", "", fighters.REVEAL),
    Tool("remove", "🚪", "Remove someone", "its player is kept out until you let them back", fighters.REMOVE),
    Tool("undo", "⏪", "Take back the last step", "an undo, of anyone's step"),
    Tool("table", "⏰", "Pace, map and deadline", "and what players see of foes, and who may join", table.TABLE),
    Tool("terrain", "🧱", "Lay terrain", "walls, obstacles, water and props", table.TERRAIN),
    Tool("map", "📐", "Map size and theme", "", table.MAP),
    Tool("rules", "📖", "Optional rules", "turn several on or off at once", table.OPTIONAL_RULES),
    Tool("switches", "🔧", "All switches", "see them, and change any"),
    Tool("kept_out", "🚫", "Who is kept out", "see them, and let them back", suits_drafts=False),
    Tool(
        "forecast",
        "🔮",
        "Forecast the fight",
        "how it is likely to go, for you alone",
        applies=on_a_field,
        suits_drafts=False,
    ),
    Tool(
        "export",
        "💾",
        "Export the fight",
        "its log, and a file to resume it from",
        applies=on_a_field,
        suits_drafts=False,
    ),
    Tool("narrate", "📜", "Narrate", "tell the story", None, on_a_field, Narrate.for_fight, suits_drafts=False),
    Tool(
        "build",
        "🏗️",
        "Build",
        "rooms, doors, traps and drafts",
        None,
        on_a_field,
        BuildPage.for_fight,
        suits_drafts=False,
    ),
    Tool("companion", "🐕", "Add a companion", "one of the party, whom you play", party.ADD_COMPANION, between_fights),
    Tool("seat", "🪑", "Pass the seat", "make a player the DN", party.PASS_SEAT, between_fights),
    Tool("disband", "🏁", "Disband the party", "you are asked first", None, between_fights, DisbandParty.for_fight),
)


def available_tools(situation: Situation) -> list[Tool]:
    """Return the tools that apply, and have something to work on."""
    tools = [tool for tool in TOOLS if tool.suits_drafts or not situation.fight.preparation]
    if situation.fight.dungeon:
        # A dungeon's tools run to a second page, and there this one is among the most wanted.
        tools.sort(key=lambda tool: tool.key != "build")
    return [tool for tool in tools if tool.is_available(situation)]


def tool_choices(encounter: Encounter, tools: Sequence[Tool]) -> list[Choice]:
    """Return the tools as the options of a menu."""
    return [
        Choice(tool.label, str(tool.button(encounter)) if tool.button else tool.key, tool.detail, emoji=tool.emoji)
        for tool in tools
    ]


def fit_one_page(situation: Situation, choices: Sequence[Choice]) -> list[Choice]:
    """Return a plain fight's menu of tools without those that it needs least, if it would not fit one page with them.

    A second page would add a row of buttons to the panel. A party and a dungeon keep all their tools.
    """
    fight = situation.fight
    if fight.party or fight.dungeon:
        return list(choices)
    # A description is read only when the fight starts, and the other two can be typed.
    spare_keys = ["describe", "take", "award"] if fight.is_under_way else ["take", "award"]
    offered_keys = {choice.value for choice in choices}
    excess = max(0, len(choices) - MAX_MENU_OPTIONS)
    left_out = [key for key in spare_keys if key in offered_keys][:excess]
    return [choice for choice in choices if choice.value not in left_out]


def form_menus(situation: Situation, tools: Sequence[Tool]) -> list[Sequence[Choice]]:
    """Return the choices of each menu in these tools' forms, whose pages turn with the panel's."""
    fields = [field for tool in tools if tool.form for field in tool.form.fields(situation)]
    return [field.choices for field in fields if isinstance(field, Menu)]


def find_tool(situation: Situation, key: str) -> Tool | None:
    """Return the available tool with this key, or None. Each switch has a tool too, which is not in the menu."""
    switch_tools = [table.switch_tool(switch) for switch in situation.system.switches]
    for tool in (*TOOLS, *switch_tools):
        if tool.key == key and tool.is_available(situation):
            return tool
    return None
