"""The lines that set the practice table up, so that one person can play at once."""

from bot.rules import names, scenario
from bot.rules.common.roster import claimable
from bot.service.starting import built_in_scenarios

MEMBERS = ("player", "dn", "friend")


def opening(name: str) -> list[tuple[str, str]]:
    scenarios = built_in_scenarios()
    key = names.resolve(name, scenarios, "scenario")
    system, table = scenarios[key]
    party = claimable(scenario.build(system, table, 0, system.sheets.starter, {}, {}).seen())
    return [
        ("dn", f"/encounter start scenario:{key}"),
        *(("player", f'/join character:"{fighter}"') for fighter in party),
        ("dn", "/dn auto"),
        ("dn", "/encounter begin"),
    ]
