"""The lines that set a fight or a party up at the practice table, so that one person can play at once."""

from itertools import cycle

from bot.practice.messages import Outcome
from bot.practice.table import Table
from bot.rules import names, scenario
from bot.rules.api import AnySystem
from bot.rules.common.seats import claimable
from bot.service.starting import built_in_scenarios

# The members whose seat the page offers. It opens on the first.
MEMBERS = ("player", "dn", "friend", "cousin", "neighbour")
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


async def type_opening_line(table: Table, member: str, line: str) -> Outcome:
    """Type one line of an opening, and return its outcome.

    The notice of each seat taken is deleted. It would push the story off a phone's screen, and the board says as much.
    """
    outcome = await table.type(member, line)
    if outcome.ok and line.startswith("/join "):
        new_ids = {message.id for message in outcome.messages}
        for message in table.messages():
            if message.id in new_ids and not message.controls:
                table.delete_message(message)
    return outcome


def directing_lines(scenario_key: str, dn: str) -> list[tuple[str, str]]:
    """Return the (member, line) pairs that begin a scenario in which `dn` runs the foes, and the party runs itself."""
    return [(dn, f"/encounter start scenario:{scenario_key}"), (dn, "/dn auto target:party"), (dn, "/encounter begin")]


def party_lines(system: AnySystem) -> list[tuple[str, str]]:
    """Return the (member, line) pairs that make a party, with `dn` as its DN and a ready-made for each other seat."""
    kinds = system.sheets.starter.names("character")
    players = [member for member in MEMBERS if member != "dn"]
    lines = [("dn", f"/party create rules:{system.key}")]
    for player, kind in zip(players, cycle(kinds), strict=False):
        lines += [(player, "click Join"), (player, f"click New {kind}")]
    return lines
