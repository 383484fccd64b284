"""The forms of the DN's tools that set the table: its switches, its map, and the name of a draft."""

from functools import partial

from bot.chat.controls import MAX_MENU_OPTIONS, Choice
from bot.chat.dn_tools.tool import Form, Situation, Tool
from bot.chat.form_fields import Answers, FormField, Menu, TextBox
from bot.rules import commands, preparation
from bot.rules.grid.field import PROPS, TERRAIN_HINTS, TERRAIN_KINDS, THEMES
from bot.rules.grid.hexes import MAX_SIDE
from bot.rules.switches import Switch, describe_switch_value, format_switch_value, title_of_switch

# The switches that a DN is most likely to change, which fill one form.
_USUAL_SWITCHES = ("pace", "map", "deadline", "foe_health", "joining")


# Switches


def _switch_menu(situation: Situation, switch: Switch) -> Menu:
    """Return a menu of a switch's values, in which the one that it has starts out picked."""
    current = situation.fight.options[switch.name]
    values = switch.values if current in switch.values else (*switch.values, current)
    choices = [
        Choice(describe_switch_value(switch.name, value), format_switch_value(value), selected=value == current)
        for value in values
    ]
    return Menu(switch.name, title_of_switch(switch.name), choices, switch.about)


def _table_fields(situation: Situation) -> list[FormField]:
    switches = {switch.name: switch for switch in situation.system.switches}
    return [_switch_menu(situation, switches[name]) for name in _USUAL_SWITCHES]


def _set_table(situation: Situation, answers: Answers) -> commands.Command:
    return commands.SetOptions(values={name: answers.text(name) for name in _USUAL_SWITCHES})


def _on_or_off_rules(situation: Situation) -> list[Switch]:
    """Return as many of the rule system's on-or-off switches as one menu holds."""
    return [switch for switch in situation.system.own_switches if isinstance(switch.default, bool)][:MAX_MENU_OPTIONS]


def _optional_rules_fields(situation: Situation) -> list[FormField]:
    choices = [
        Choice(
            title_of_switch(switch.name), switch.name, switch.about, selected=bool(situation.fight.options[switch.name])
        )
        for switch in _on_or_off_rules(situation)
    ]
    fields: list[FormField] = [Menu("on", "Rules that are on", choices, required=False, multiple=True)]
    if presets := [Choice(name, name) for name in situation.system.presets]:
        fields.append(Menu("preset", "Or a preset", presets, "It goes before what is picked above", required=False))
    return fields


def _set_optional_rules(situation: Situation, answers: Answers) -> commands.Command:
    if preset := answers.text("preset"):
        return commands.SetOptions(preset=preset)
    turned_on = answers.picks("on")
    return commands.SetOptions(values={switch.name: switch.name in turned_on for switch in _on_or_off_rules(situation)})


def switch_tool_key(switch_name: str) -> str:
    """Return the key of the tool that changes one switch."""
    return f"switch.{switch_name}"


def switch_tool(switch: Switch) -> Tool:
    """Return the tool that changes one switch."""
    form = Form(partial(_one_switch_fields, switch), partial(_set_one_switch, switch))
    return Tool(switch_tool_key(switch.name), "", title_of_switch(switch.name), switch.about, form)


def _one_switch_fields(switch: Switch, situation: Situation) -> list[FormField]:
    fields: list[FormField] = [_switch_menu(situation, switch)]
    if switch.reader:
        fields.append(TextBox("typed", "Or another value", required=False))
    return fields


def _set_one_switch(switch: Switch, situation: Situation, answers: Answers) -> commands.Command:
    return commands.SetOptions(values={switch.name: answers.text("typed") or answers.text(switch.name)})


TABLE = Form(_table_fields, _set_table)
OPTIONAL_RULES = Form(_optional_rules_fields, _set_optional_rules)


# The map


def _terrain_fields(situation: Situation) -> list[FormField]:
    if not situation.fight.has_map:
        return []
    kinds = [Choice(kind, kind, TERRAIN_HINTS[kind]) for kind in TERRAIN_KINDS]
    props = [Choice(name, name, "a prop", emoji=emoji) for name, emoji in PROPS.items()]
    return [
        Menu("kind", "What", [*kinds, *props]),
        TextBox("hexes", "Hexes", "A list (A1 B2), a line (A1-A9), a box (A1:C4) or a circle (D4+2)"),
    ]


def _lay_terrain(situation: Situation, answers: Answers) -> commands.Command:
    return commands.Terrain(kind=answers.text("kind"), hexes=answers.text("hexes"))


def _map_fields(situation: Situation) -> list[FormField]:
    if not situation.fight.has_map:
        return []
    field = situation.fight.field
    size_hint = f"Columns x rows, up to {MAX_SIDE}x{MAX_SIDE}. Terrain past the new edge is dropped"
    return [
        TextBox("size", "Size", size_hint, filled=f"{field.columns}x{field.rows}"),
        Menu("theme", "Theme", [Choice(theme, theme, selected=theme == field.theme) for theme in THEMES]),
    ]


def _set_map(situation: Situation, answers: Answers) -> commands.Command:
    return commands.SetMap(size=answers.text("size"), theme=answers.text("theme"))


TERRAIN = Form(_terrain_fields, _lay_terrain)
MAP = Form(_map_fields, _set_map)


# A draft's name and description


def _describe_fields(situation: Situation) -> list[FormField]:
    fight = situation.fight
    if fight.preparation is None:
        return []
    return [
        TextBox("name", "Name", filled=fight.name),
        TextBox("about", "Description", "It sets the scene", filled=fight.preparation.about, required=False),
    ]


def _describe(situation: Situation, answers: Answers) -> commands.Command:
    return preparation.Describe(name=answers.text("name"), about=answers.text("about"))


DESCRIBE = Form(_describe_fields, _describe)
