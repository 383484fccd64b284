"""The host's commands for looking after the bot: `doctor`, `backup` and `restore`."""

import asyncio
import sqlite3
import stat
from contextlib import closing

import discord
import pytest

from bot.rules.refusal import Refusal
from bot.store import maintenance
from bot.store.database import Database

HURT = "/dn damage target:Ogre amount:1"


def count_damage_steps(path):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("SELECT count(*) FROM steps WHERE command LIKE 'Damage%'").fetchone()[0]


async def test_a_backup_in_busy_play_is_consistent_and_play_goes_on_from_it(server, tmp_path):
    copy = tmp_path / "copy.db"
    env = {"HEXMARSHAL_RATE_LIMITS": "false"}
    bot = await server.start_bot(**env)
    await server.fight(pace="live")
    await server.do("dn", HURT)
    backing_up = asyncio.create_task(server.run_cli("backup", copy))
    while not backing_up.done():
        await server.do("dn", HURT if server.ogre_wounds() < 900 else "/parley say:on")
    status, _ = backing_up.result()
    assert status == 0
    await server.do("dn", HURT)
    latest_wounds = server.ogre_wounds()
    saved_wounds = count_damage_steps(copy)
    assert 1 <= saved_wounds < latest_wounds
    assert {stat.S_IMODE(path.stat().st_mode) for path in (copy, server.db)} == {0o600}

    with pytest.raises(Refusal, match="Stop it first"):
        maintenance.restore(server.db, copy)
    await bot.kill()
    status, output = await server.run_cli("restore", copy)
    assert status == 0
    assert "before-restore-1" in output
    assert server.ogre_wounds() == saved_wounds
    assert count_damage_steps(f"{server.db}.before-restore-1") == latest_wounds

    await server.start_bot(**env)
    await server.do("dn", "/undo")
    await server.wait_until_published()
    assert server.ogre_wounds() == saved_wounds - 1
    assert len(server.boards()) == 1
    # The commands are sent to Discord at the first start, and again after the restore.
    assert sum(method == "PUT" for method, _, _ in server.rest.log) == 2


async def test_doctor_passes_a_sound_host_and_says_how_to_mend_another(server):
    await server.start_bot()
    await server.fight()
    status, output = await server.run_cli("doctor")
    assert "is sound, with 1 fight going on. A bot is running on it." in output
    assert status == 0, output
    assert "MEND" not in output

    guild = server.discord.guilds[server.guild_of(server.add_guild("Mean"))]
    bot_role = guild.members[server.discord.bot_user.id].role_ids[0]
    permissions = discord.Permissions(view_channel=True, send_messages=True)
    server.discord.edit_role(guild.id, bot_role, {"permissions": permissions.value})
    junk = server.db.with_name("junk.db")
    junk.write_bytes(b"not a database" * 99)
    (status, output), (_, wrong_token_output) = await asyncio.gather(
        server.run_cli("doctor", HEXMARSHAL_DB=junk), server.run_cli("doctor", DISCORD_TOKEN="wrong")
    )
    assert status == 1
    assert "Mean lacks Send Messages in Threads, Embed Links and Attach Files. Grant" in output
    assert "is not a sound database" in output
    assert "MEND  token: Discord refused DISCORD_TOKEN" in wrong_token_output


@pytest.fixture
async def db(tmp_path):
    """The path of a new, migrated database that no bot is using."""
    database = Database(tmp_path / "live.db")
    await database.open()
    await database.close()
    return database.path


def test_a_backup_replaces_nothing_but_a_backup(db, tmp_path):
    copy = tmp_path / "copy.db"
    notes = tmp_path / "notes.txt"
    notes.write_text("Mine. " * 100)
    maintenance.backup(db, copy)
    maintenance.backup(db, copy)
    for source, target, words in (
        (db, db, "database itself"),
        (db, notes, "not a Hexmarshal backup"),
        (copy, db, "not a Hexmarshal backup"),
        (db, tmp_path / "no" / "copy.db", "Cannot write"),
        (tmp_path / "none.db", copy, "There is no database"),
    ):
        with pytest.raises(Refusal, match=words):
            maintenance.backup(source, target)
    assert notes.read_text() == "Mine. " * 100
    assert list(tmp_path.glob("*.partial")) == []


def test_a_damaged_database_never_replaces_a_good_backup_or_a_good_database(db, tmp_path):
    copy = tmp_path / "copy.db"
    maintenance.backup(db, copy)
    good_backup = copy.read_bytes()
    with db.open("r+b") as file:  # Overwrite the fourth page.
        file.seek(4096 * 3)
        file.write(b"\xff" * 4096)
    with pytest.raises(Refusal, match=r"live\.db is not a sound database"):
        maintenance.backup(db, copy)
    with pytest.raises(Refusal, match="not a sound database"):
        maintenance.restore(copy, db)
    assert copy.read_bytes() == good_backup
    maintenance.restore(db, copy)
    assert maintenance.verify(db) == maintenance.Contents(fights=0)


async def test_another_programs_database_is_left_alone(tmp_path):
    path = tmp_path / "theirs.db"
    with closing(sqlite3.connect(path)) as sql:
        sql.execute("CREATE TABLE recipes (name)")
    before = path.read_bytes()
    with pytest.raises(Refusal, match="some other program"):
        await Database(path).open()
    assert path.read_bytes() == before
