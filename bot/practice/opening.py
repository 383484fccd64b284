"""The lines that set a fight up at the practice table, so that one person can play at once."""

from bot.rules import names, scenario
from bot.rules.common.seats import claimable
from bot.service.starting import built_in_scenarios

# The members whose seat the page offers. It opens on the first.
MEMBERS = ("player", "dn", "friend")
DEFAULT_SCENARIO = "bridge"


def opening_lines(scenario_name: str, player: str = "player") -> list[tuple[str, str]]:
    """Return the (member, line) pairs that begin a built-in scenario.

    `player` joins as every fighter of the party. Another member is the DN, whose fighters act automatically.
    """
    dn = "friend" if player == "dn" else "dn"
    scenarios = built_in_scenarios()
    key = names.resolve(scenario_name, scenarios, "scenario")
    system, table = scenarios[key]
    # This fight is built only to learn the party's names, so it needs no DN, characters or options.
    fight = scenario.build(system, table, 0, system.sheets.starter, {}, {})
    lines = [(dn, f"/encounter start scenario:{key}")]
    for fighter_name in claimable(fight):
        lines.append((player, f'/join character:"{fighter_name}"'))
    lines.append((dn, "/dn auto"))
    lines.append((dn, "/encounter begin"))
    return lines


def directing_lines(scenario_key: str, dn: str) -> list[tuple[str, str]]:
    """Return the (member, line) pairs that begin a scenario in which `dn` runs the foes, and the party runs itself."""
    return [(dn, f"/encounter start scenario:{scenario_key}"), (dn, "/dn auto target:party"), (dn, "/encounter begin")]
