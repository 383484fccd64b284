"""`hexmarshal doctor`: checks what a host must get right, and says how to mend each."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import discord

from bot import hosting
from bot.chat.bot_permissions import invite_link, name_of
from bot.rules.refusal import Refusal
from bot.rules.text import join_words, pluralize
from bot.settings import Settings
from bot.store import maintenance
from bot.store.opening import InUse, lock_database

_NEEDED = ("view_channel", "send_messages", "send_messages_in_threads", "embed_links", "attach_files")
_LEAST_ROOM = 100 * 2**20
_PAGE = 200


@dataclass(frozen=True)
class Finding:
    what: str
    sound: bool
    text: str


def _database(settings: Settings) -> Iterator[Finding]:
    path = settings.db
    try:
        with closing(lock_database(path)):
            running = ""
    except InUse:
        running = " A bot is running on it."
    except Refusal as refusal:
        yield Finding("database", False, refusal.message)
        return
    try:
        if path.is_file() and not os.access(path, os.W_OK):
            raise Refusal(f"This user may not write {path}. Give it to the user that runs the bot, with chown.")
        fresh = not path.exists() or (path.is_file() and not path.stat().st_size)
        state = (
            "will be made at the first run"
            if fresh
            else f"is sound, with {pluralize(maintenance.inspect(path), 'fight')} going on"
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


def _application(about: discord.AppInfo) -> Finding:
    if about.interactions_endpoint_url:
        text = "Commands are sent to a web address and not to the bot. Clear Interactions Endpoint URL"
        return Finding("application", False, f"{text} on the Developer Portal's General Information page.")
    if about.guild_integration_config and not about.user_integration_config:
        text = "Members cannot add the dice commands to their own accounts. Tick User Install"
        return Finding("application", False, f"{text} on the Developer Portal's Installation page.")
    return Finding("application", True, "Its settings on the Developer Portal suit the bot.")


def _permissions(servers: list[tuple[str, discord.Permissions]], link: str) -> Iterator[Finding]:
    if not servers:
        yield Finding("permissions", False, f"The bot is in no server. Invite it: {link}")
    granting = []
    for name, rights in servers:
        if not rights.administrator and (missing := [name_of(p) for p in _NEEDED if not getattr(rights, p)]):
            text = f"{name} lacks {join_words(missing)}. Grant that to the bot's role, or invite it again: {link}"
            yield Finding("permissions", False, text)
        else:
            granting.append(name)
    if granting:
        yield Finding("permissions", True, f"The bot's role has all that it needs in {join_words(granting, most=5)}.")


async def _servers(client: discord.Client) -> list[tuple[str, discord.Permissions]]:
    # `fetch_guilds` would drop the permissions.
    found = page = await client.http.get_guilds(_PAGE, with_counts=False)
    while len(page) == _PAGE:
        page = await client.http.get_guilds(_PAGE, after=page[-1]["id"], with_counts=False)
        found = [*found, *page]
    return [(guild["name"], discord.Permissions(int(guild.get("permissions", 0)))) for guild in found]


async def _discord(settings: Settings) -> list[Finding]:
    try:
        with hosting.explained():
            async with discord.Client(intents=discord.Intents.none()) as client:
                await client.login(hosting.require_token(settings))
                about, servers = client.application or await client.application_info(), await _servers(client)
    except (Refusal, hosting.Unreachable) as trouble:
        return [Finding("token", False, str(trouble))]
    known = Finding("token", True, f"Discord knows it as {client.user}.")
    return [known, _application(about), *_permissions(servers, invite_link(about.id))]


async def examine(settings: Settings) -> list[Finding]:
    return [Finding("settings", True, "They can be read."), *_database(settings), *await _discord(settings)]
