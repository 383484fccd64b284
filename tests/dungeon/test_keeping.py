"""A dungeon in a saved fight and a campaign's file, and what erasing a member does to one."""

import json
from dataclasses import replace

import pytest

from tests.dungeon.test_secrecy_in_chat import current_fight
from tests.dungeon.vault import HALL, ORC, VAULT, vault
from tests.service.test_erasing import erase

TEXT = "Dust lies on everything."


async def delve_into_the_vault(table):
    """Have `zebulon` come as a ready-made Knight, lead, search, fail at a lock and read the Vault's text."""
    scenario = vault(
        foes=[ORC | {"at": "L2", "hidden": True}],
        room=[HALL, VAULT | {"text": TEXT}],
        door=[{"at": "E4"}, {"at": "A4", "state": "locked", "check": "might"}],
        trap=[{"at": "H6", "damage": "1d6"}],
        loot=[{"at": "C2", "items": ["gem"]}],
    )
    await table.do("dn", "/encounter start file:vault.json", files={"vault.json": json.dumps(scenario).encode()})
    await table.do("zebulon", "/join")
    await table.do("zebulon", "click Knight")
    await table.do("dn", "/encounter begin")
    await table.do("dn", "/encounter explore leader:Zebulon")
    for line in ("/manage action:search", "/manage action:door at:A4", '/move to:"beyond E4"'):
        await table.do("zebulon", line)


async def exported_log(table, member):
    return (await table.do(member, "/encounter export")).files["log.txt"].decode()


@pytest.mark.parametrize("kind", ["encounter", "campaign"])
async def test_a_dungeon_comes_back_whole_from_a_file(table, kind):
    await delve_into_the_vault(table)
    before = await current_fight(table)
    if kind == "encounter":
        files = (await table.do("dn", "/encounter export")).files
        await table.do("dn", "/encounter end")
        name = next(name for name in files if name.endswith(".json"))
        await table.do("dn", f"/encounter start file:{name}", files=files)
    else:
        files = (await table.do("admin", "/campaign export")).files
        await table.do("admin", "/campaign import file:campaign.json.gz replace:true", files=files)
    after = await current_fight(table)
    for key in ("mode", "field", "dungeon", "progress", "sleepers"):
        assert getattr(after, key) == getattr(before, key)
    await table.do("dn", "/move as:Aria to:Vault")
    assert "Ambush" in (await table.do("dn", "/move as:Aria to:L2")).public


async def test_erasing_a_player_takes_their_name_out_of_the_progress_and_leaves_the_dns_texts(table):
    await delve_into_the_vault(table)
    before = (await current_fight(table)).progress
    assert "zebulon" in before.leader
    await erase(table, "zebulon")
    after = (await current_fight(table)).progress
    assert "zebulon" not in repr(after).lower()
    assert replace(after, leader=before.leader, searched=before.searched, locks_tried=before.locks_tried) == before
    assert TEXT in await exported_log(table, "dn")
    await table.do("ana", "/move to:B2")


async def test_erasing_the_dn_takes_their_texts_out_of_the_log_in_whoevers_step_they_were_posted(table):
    await delve_into_the_vault(table)
    await erase(table, "dn")
    assert TEXT not in await exported_log(table, "ana")
