"""`hexmarshal doctor`: checks what a host must get right, and says how to mend each thing that is wrong."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import discord

from bot import hosting
from bot.chat.bot_permissions import REQUIRED_PERMISSIONS, invite_link, permission_label
from bot.private_apis import fetch_guild_permissions
from bot.rules.refusal import Refusal
from bot.rules.text import join_words, pluralize
from bot.settings import Settings
from bot.store import maintenance
from bot.store.opening import DatabaseInUse, lock_database

_MEGABYTE = 2**20
_MIN_FREE_BYTES = 100 * _MEGABYTE


@dataclass(frozen=True)
class Finding:
    """The result of one check, which is one line of the doctor's report."""

    subject: str  # what was checked, such as "database"
    ok: bool
    text: str


def _check_storage(path: Path) -> list[Finding]:
    """Check the database and its disk. If its folder cannot be written, that is the only finding."""
    try:
        with closing(lock_database(path)):
            in_use = False
    except DatabaseInUse:
        in_use = True
    except Refusal as refusal:
        return [Finding("database", ok=False, text=refusal.message)]
    return [_check_database(path, in_use=in_use), _check_disk(path.parent)]


def _check_database(path: Path, *, in_use: bool) -> Finding:
    if path.is_file() and not os.access(path, os.W_OK):
        text = f"This user may not write {path}. Give it to the user that runs the bot, with chown."
        return Finding("database", ok=False, text=text)
    is_empty = path.is_file() and path.stat().st_size == 0
    if is_empty or not path.exists():
        text = f"{path} will be made at the first run."
    else:
        try:
            contents = maintenance.verify(path)
        except Refusal as refusal:
            return Finding("database", ok=False, text=refusal.message)
        text = f"{path} is sound, with {_describe_contents(contents)}."
    if in_use:
        text += " A bot is running on it."
    return Finding("database", ok=True, text=text)


def _describe_contents(contents: maintenance.Contents) -> str:
    amounts = [f"{pluralize(contents.fights, 'fight')} going on"]
    if contents.parties:
        amounts.append(pluralize(contents.parties, "party", "parties"))
    if contents.drafts:
        amounts.append(pluralize(contents.drafts, "draft"))
    if contents.picture_bytes:
        amounts.append(f"{contents.picture_bytes / _MEGABYTE:,.1f} MB of pictures")
    return join_words(amounts)


def _check_disk(folder: Path) -> Finding:
    free_bytes = shutil.disk_usage(folder).free
    text = f"{free_bytes // _MEGABYTE:,} MB free."
    if free_bytes < _MIN_FREE_BYTES:
        return Finding("disk", ok=False, text=f"{text} Free some, or move the database.")
    return Finding("disk", ok=True, text=text)


def _check_application(application: discord.AppInfo) -> Finding:
    """Check the bot's settings on Discord's Developer Portal."""
    if application.interactions_endpoint_url:
        text = (
            "Commands are sent to a web address and not to the bot. "
            "Clear Interactions Endpoint URL on the Developer Portal's General Information page."
        )
        return Finding("application", ok=False, text=text)
    if application.guild_integration_config and not application.user_integration_config:
        text = (
            "Members cannot add the dice commands to their own accounts. "
            "Tick User Install on the Developer Portal's Installation page."
        )
        return Finding("application", ok=False, text=text)
    return Finding("application", ok=True, text="Its settings on the Developer Portal suit the bot.")


def _check_install_settings(application: discord.AppInfo) -> Finding:
    """Check that the Add App button on the bot's profile adds the bot user, with the permissions that it needs."""
    guild_install = application.guild_integration_config
    if application.user_integration_config and not guild_install:
        text = "No server can add the bot. Tick Guild Install on the Developer Portal's Installation page."
        return Finding("install", ok=False, text=text)
    defaults = guild_install.oauth2_install_params if guild_install else application.install_params
    if defaults is None or application.custom_install_url:
        return Finding("install", ok=True, text="Discord's default install link is not in use.")
    where = "under Default Install Settings, Guild Install, on the Developer Portal's Installation page"
    if "bot" not in defaults.scopes:
        text = f"Add App would add the commands without the bot, and no fight could start. Add the scope bot {where}."
        return Finding("install", ok=False, text=text)
    if missing := _describe_missing(defaults.permissions):
        return Finding("install", ok=False, text=f"Add App would not grant {missing}. Add that {where}.")
    return Finding("install", ok=True, text="Add App adds the bot, with all that it needs.")


def _describe_missing(permissions: discord.Permissions) -> str:
    """Return, in words, which of the permissions that the bot needs are not among these, or "" if they all are."""
    if permissions.administrator:
        return ""
    return join_words(permission_label(flag) for flag in REQUIRED_PERMISSIONS if not getattr(permissions, flag))


def _check_permissions(servers: list[tuple[str, discord.Permissions]], link: str) -> Iterator[Finding]:
    """Yield a finding for each server in which the bot lacks a permission, and one for all the others together."""
    if not servers:
        yield Finding("permissions", ok=False, text=f"The bot is in no server. Invite it: {link}")
    good_servers = []
    for server, permissions in servers:
        if missing := _describe_missing(permissions):
            text = f"{server} lacks {missing}. Grant that to the bot's role, or invite it again: {link}"
            yield Finding("permissions", ok=False, text=text)
        else:
            good_servers.append(server)
    if good_servers:
        text = f"The bot's role has all that it needs in {join_words(good_servers, most=5)}."
        yield Finding("permissions", ok=True, text=text)


async def _check_discord(settings: Settings) -> list[Finding]:
    """Log in, without connecting to the gateway, and check the token, the application and the permissions."""
    try:
        with hosting.explain_errors():
            async with discord.Client(intents=discord.Intents.none()) as client:
                await client.login(hosting.require_token(settings))
                application = client.application or await client.application_info()
                servers = await fetch_guild_permissions(client)
    except (Refusal, hosting.Unreachable) as error:
        return [Finding("token", ok=False, text=str(error))]
    return [
        Finding("token", ok=True, text=f"Discord knows it as {client.user}."),
        _check_application(application),
        _check_install_settings(application),
        *_check_permissions(servers, invite_link(application.id)),
    ]


async def run_checks(settings: Settings) -> list[Finding]:
    """Return the findings of every check, in the order that they are printed."""
    return [
        Finding("settings", ok=True, text="They can be read."),
        *_check_storage(settings.db),
        *await _check_discord(settings),
    ]
