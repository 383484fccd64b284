"""Ways to play the vault through the real cogs."""

import json

import pytest

from tests.dungeon.vault import vault

both_systems = pytest.mark.parametrize("rules", ["moment", "drn"])
with_and_without_party = pytest.mark.parametrize("has_party", [False, True], ids=["no party", "party"])
OPEN_DOORS = [{"at": "E4", "state": "open"}, {"at": "G4", "state": "open"}]
EAST_DOOR = "Door, east (E4)"


async def enter(table, rules="moment", *, has_party=False, begin=True, **keys):
    """Start `vault(rules, **keys)`, in which Ana plays Aria and Ben plays Bo, and return the last outcome."""
    scenario = vault(rules, **keys)
    if has_party:
        await table.make_party("ana", "ben", rules=rules)
        scenario["fighter"] = scenario["fighter"][2:]
    files = {"vault.json": json.dumps(scenario).encode()}
    outcome = await table.do("dn", "/encounter start file:vault.json", files=files)
    for player in ("ana", "ben"):
        await table.do(player, "/status")
    return await table.do("dn", "/encounter begin") if begin else outcome


def panel_of(table, member):
    """Return the last message that the member sees, which must be a private one with controls."""
    panel = table.messages(member)[-1]
    assert panel.ephemeral, panel.text
    assert panel.controls, panel.text
    return panel


async def act(table, member):
    """Tap the board's Act, and return the panel."""
    await table.stale_click(member, next(control for control in table.board().controls if control.label == "Act"))
    return panel_of(table, member)


def places_on(panel):
    """Return the labels in a panel's first menu."""
    return [control.label for control in panel.controls if control.custom_id == panel.controls[0].custom_id]


async def place_of(table, name):
    return (await table.of(name))["at"]


async def known(table):
    """Return the floor that the Party knows."""
    return set((await table.state())["map"]["known"])


async def wait_for(table, name):
    """Have the DN move the fight on until it waits for this fighter."""
    for _ in range(20):
        if name in (await table.state())["waiting"]:
            return
        await table.do("dn", "/encounter next")
    pytest.fail(f"{name} is never awaited.")
