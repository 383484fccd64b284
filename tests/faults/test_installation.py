"""A bot that is installed wrongly, and a database that must reach the disk."""

from contextlib import closing

import pytest

from bot.chat.bot_permissions import INVITE_PERMISSIONS
from bot.practice.sim import BOT_ID
from bot.store.opening import open_migrated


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
