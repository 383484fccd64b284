"""The lines that set the practice table up, so that one person can play at once."""

from bot.rules import names, scenario
from bot.rules.common.seats import claimable
from bot.service.starting import built_in_scenarios

# The members whose view the page can show. It opens on the first.
MEMBERS = ("player", "dn", "friend")


def opening_lines(scenario_name: str) -> list[tuple[str, str]]:
    """Return the (member, line) pairs that begin a built-in scenario.

    `player` joins as every fighter of the party, and the DN's fighters act automatically.
    """
    scenarios = built_in_scenarios()
    key = names.resolve(scenario_name, scenarios, "scenario")
    system, table = scenarios[key]
    # This fight is built only to learn the party's names, so it needs no DN, characters or options.
    fight = scenario.build(system, table, 0, system.sheets.starter, {}, {})
    lines = [("dn", f"/encounter start scenario:{key}")]
    for fighter_name in claimable(fight):
        lines.append(("player", f'/join character:"{fighter_name}"'))
    lines.append(("dn", "/dn auto"))
    lines.append(("dn", "/encounter begin"))
    return lines
