"""Moment's advanced options, house rules and Beat costs."""

from bot.rules.switches import Options, Switch, int_between

_OFF = (False, True)
ADVANCED = (
    Switch("range_bonus", "+2 to a Missile Strike within half range", _OFF),
    Switch("exploit", "a second strike after a melee hit", _OFF),
    Switch("reckless", "harder to hit, 2d6 more damage, and a riposte", _OFF),
    Switch("quick_shot", "two shots with a bow", _OFF),
    Switch("cripple", "a hard shot that halves the target's Beats", _OFF),
    Switch("defend", "give up the strike to ward off two opponents", _OFF),
    Switch("shield_rush", "charge with a shield in Movement", _OFF),
    Switch("rear_attack", "facing, +4 from the rear, and bushwhacking", _OFF),
    Switch("knock_back", "a great blow pushes back and forces a morale check", _OFF),
)

SWITCHES = (
    *ADVANCED,
    Switch("armor_table", "which armour table the fight uses", ("basic", "advanced")),
    Switch("naturals", "1 always succeeds and 20 always fails", _OFF),
    Switch("derived", "(A + B) / 2, or A + B / 2 as printed", ("average", "literal")),
    Switch("detect_danger", "the average of Perception and Intellect, or their sum", ("average", "sum")),
    Switch("exploit_die", "what Exploit's second strike adds to the die", (-2, 2)),
    Switch("cost_move", "Beats to move 5 feet", (1, 2), int_between(1, 20)),
    Switch("cost_sneak", "Beats to sneak 5 feet", (2, 1, 3), int_between(1, 20)),
    Switch("cost_vault", "Beats to enter a low obstacle", (4, 2, 3), int_between(1, 20)),
    Switch("cost_clamber", "Beats to enter a high obstacle", (6, 4, 8), int_between(1, 20)),
    Switch("cost_climb", "Beats for each 10 feet of rope or ladder", (1, 2), int_between(1, 20)),
    Switch("cost_prone", "Beats to drop prone; 0 is half one's total", (0, 1, 2), int_between(0, 20)),
    Switch("cost_rise", "Beats to rise; 0 is all", (0, 4, 6), int_between(0, 20)),
)

PRESETS: dict[str, Options] = {
    "basic": {**{switch.name: False for switch in ADVANCED}, "armor_table": "basic"},
    "advanced": {**{switch.name: True for switch in ADVANCED}, "armor_table": "advanced"},
}
