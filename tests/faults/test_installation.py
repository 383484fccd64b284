"""A bot that is installed wrongly or removed, and a database that must reach the disk."""

from contextlib import closing

import pytest

from bot.chat.bot_permissions import INVITE_PERMISSIONS
from bot.practice.sim import BOT_ID
from bot.store.opening import open_migrated
from tests.support.game import ARIA, OGRE


@pytest.mark.parametrize("line", ["/encounter start", "/encounter start scenario:bridge"])
async def test_a_server_with_the_commands_but_not_the_bot_gets_the_invite_link(table, line):
    table.remove_bot(keep_commands=True)
    await table.settle()
    assert f"\nhttps://discord.com/oauth2/authorize?client_id={BOT_ID}&scope=bot" in await table.refused("dn", line)
    assert (await table.do("ana", "/roll 1d6")).public
    table.invite_bot()
    await table.settle()
    await table.do("dn", line)
    assert table.board()


@pytest.mark.parametrize("is_offline", [False, True])
async def test_a_removed_bots_fight_stands_still_until_it_is_invited_back(table, is_offline):
    async def change(action):
        if is_offline:
            await table.restart(meanwhile=action)
        else:
            action()
            await table.settle()

    await table.fight(ARIA, OGRE, deadline="60s")
    await change(table.remove_bot)
    requests_before = len(table.requests)
    await table.advance(300)
    assert len(table.requests) == requests_before
    await change(table.invite_bot)
    assert "Waiting for Aria" in table.board().text
    await table.advance(90)
    assert "Waiting for Aria" not in table.board().text


async def test_an_outage_is_not_a_removal(table):
    await table.fight(ARIA, OGRE, deadline="60s")
    table.set_outage()
    await table.advance(90)
    assert "Waiting for Aria" not in table.board().text
    table.set_outage(is_out=False)
    await table.settle()
    await table.do("ana", "/status")


async def test_doctor_checks_what_add_app_would_install(server):
    async def report_for(scopes, permissions):
        defaults = {"oauth2_install_params": {"scopes": scopes, "permissions": str(permissions)}}
        server.rest.application_settings = {"integration_types_config": {"0": defaults, "1": {}}}
        return await server.run_cli("doctor")

    status, output = await report_for(["applications.commands"], 0)
    assert status == 1
    assert "Add the scope bot under Default Install Settings" in output
    attach_files = 1 << 15
    status, output = await report_for(["applications.commands", "bot"], INVITE_PERMISSIONS - attach_files)
    assert status == 1
    assert "Add App would not grant Attach Files." in output
    status, output = await report_for(["applications.commands", "bot"], INVITE_PERMISSIONS)
    assert status == 0, output


def test_the_database_asks_macos_to_flush_the_drives_cache(tmp_path):
    with closing(open_migrated(tmp_path / "new.db")) as sql:
        assert sql.execute("PRAGMA fullfsync").fetchone()[0] == 1
