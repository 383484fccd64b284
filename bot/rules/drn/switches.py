"""DRN's house rules."""

from bot.rules.switches import Options, Switch

SWITCHES = (
    Switch("drn_dice", "how many open-ended dice make a DRN", (1, 2)),
    Switch("order", "the Party goes first, or everyone goes by Dexterity", ("players_first", "dexterity")),
    Switch("pass_out", "at 100 fatigue or more, no actions and Defense 0", (False, True)),
    Switch("minors_after_attack", "Minor actions may follow an attack or a spell", (False, True)),
)

# The one preset has every switch at its default.
PRESETS: dict[str, Options] = {"standard": {switch.name: switch.default for switch in SWITCHES}}
