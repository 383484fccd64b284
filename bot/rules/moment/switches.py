"""Moment's switches and presets: the advanced options, the house rules and the Beat costs."""

from bot.rules.moment.strike_options import OPTIONS
from bot.rules.switches import Options, Switch, int_between

_OFF_OR_ON = (False, True)

_HOUSE_RULES = (
    Switch("armor_table", "which armour table the fight uses", ("basic", "advanced")),
    Switch("naturals", "1 always succeeds and 20 always fails", _OFF_OR_ON),
    Switch("derived", "(A + B) / 2, or A + B / 2 as printed", ("average", "literal")),
    Switch("detect_danger", "the average of Perception and Intellect, or their sum", ("average", "sum")),
    Switch("auto_morale", "a side checks morale at its first fall and at half strength", _OFF_OR_ON),
    Switch("weapons_master", "what Weapons Master adds to Melee and Missile Strike", (0, 1, 2), int_between(0, 10)),
)
_BEAT_COSTS = (
    Switch("cost_move", "Beats to move 5 feet", (1, 2), int_between(1, 20)),
    Switch("cost_sneak", "Beats to sneak 5 feet", (2, 1, 3), int_between(1, 20)),
    Switch("cost_vault", "Beats to enter a low obstacle", (4, 2, 3), int_between(1, 20)),
    Switch("cost_clamber", "Beats to enter a high obstacle", (6, 4, 8), int_between(1, 20)),
    Switch("cost_climb", "Beats for each 10 feet of rope or ladder", (1, 2), int_between(1, 20)),
    Switch("cost_prone", "Beats to drop prone; 0 is half one's total", (0, 1, 2), int_between(0, 20)),
    Switch("cost_rise", "Beats to rise; 0 is all", (0, 4, 6), int_between(0, 20)),
)


def _strike_option_switches(*phases: str) -> list[Switch]:
    """Return the switch of each strike option of these phases that has one of its own."""
    return [
        Switch(option.name, option.description, _OFF_OR_ON)
        for option in OPTIONS.values()
        if option.phase in phases and not option.shared_switch
    ]


def _advanced_options() -> list[Switch]:
    """Return the switches that the advanced preset turns on, in the rulebook's order."""
    return [
        Switch("range_bonus", "+2 to a Missile Strike within half range", _OFF_OR_ON),
        *_strike_option_switches("melee", "missile"),
        Switch("defend", "give up the strike to ward off two opponents", _OFF_OR_ON),
        *_strike_option_switches("movement"),
        Switch("rear_attack", "facing, +4 from the rear, and bushwhacking", _OFF_OR_ON),
        Switch("knock_back", "a great blow pushes back and forces a morale check", _OFF_OR_ON),
    ]


def build_switches() -> tuple[Switch, ...]:
    """Return all of Moment's own switches, in the order in which they are listed."""
    tuning = [switch for option in OPTIONS.values() for switch in option.tuning_switches]
    return (*_advanced_options(), *_HOUSE_RULES, *tuning, *_BEAT_COSTS)


def build_presets() -> dict[str, Options]:
    """Return the presets by name. Each sets every advanced option, and the armour table."""
    names = [switch.name for switch in _advanced_options()]
    return {
        "basic": {**dict.fromkeys(names, False), "armor_table": "basic"},
        "advanced": {**dict.fromkeys(names, True), "armor_table": "advanced"},
    }
