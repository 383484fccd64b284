"""`hexmarshal doctor`: checks what a host must get right, and says how to mend each."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import discord

from bot import hosting
from bot.chat.rights import invite_link, name_of
from bot.rules.refusal import Refusal
from bot.rules.text import counted, listed
from bot.settings import Settings
from bot.store import upkeep
from bot.store.database import hold

_NEEDED = ("view_channel", "send_messages", "send_messages_in_threads", "embed_links", "attach_files")
_LEAST_ROOM = 100 * 2**20


@dataclass(frozen=True)
class Finding:
    what: str
    sound: bool
    text: str


def _database(settings: Settings) -> Iterator[Finding]:
    path = settings.db
    try:
        with closing(hold(path)):
            running = ""
    except Refusal as refusal:
        if "Another" not in refusal.message:
            yield Finding("database", False, refusal.message)
            return
        running = " A bot is running on it."
    try:
        fresh = not path.exists() or (path.is_file() and not path.stat().st_size)
        state = (
            "will be made at the first run"
            if fresh
            else f"is sound, with {counted(upkeep.inspect(path), 'fight')} going on"
        )
        yield Finding("database", True, f"{path} {state}.{running}")
    except Refusal as refusal:
        yield Finding("database", False, refusal.message)
    free = shutil.disk_usage(path.parent).free
    yield Finding(
        "disk",
        free >= _LEAST_ROOM,
        f"{free // 2**20:,} MB free." + " Free some, or move the database." * (free < _LEAST_ROOM),
    )


async def _discord(settings: Settings) -> list[Finding]:
    try:
        with hosting.explained():
            async with discord.Client(intents=discord.Intents.none()) as client:
                await client.login(hosting.need_token(settings))
                servers = {
                    guild["name"]: int(guild.get("permissions", 0)) for guild in await client.http.get_guilds(200)
                }
    except (Refusal, hosting.Unreachable) as trouble:
        return [Finding("token", False, str(trouble))]
    link = invite_link(client.application_id or 0)
    found = [Finding("token", True, f"Discord knows it as {client.user}.")]
    if not servers:
        found.append(Finding("permissions", False, f"The bot is in no server. Invite it: {link}"))
    for name, value in servers.items():
        rights = discord.Permissions(value)
        missing = [] if rights.administrator else [name_of(p) for p in _NEEDED if not getattr(rights, p)]
        text = f"{name} lacks {listed(missing)}. Grant that to the bot's role, or invite it again: {link}"
        found.append(Finding("permissions", not missing, text if missing else f"{name} grants all that is needed."))
    return found


async def examine(settings: Settings) -> list[Finding]:
    return [Finding("settings", True, "They can be read."), *_database(settings), *await _discord(settings)]
