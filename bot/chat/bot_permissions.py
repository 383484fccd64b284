"""The permissions that the bot asks for, and what to say when one is missing."""

from contextlib import suppress

import discord

from bot.rules.text import join_words

INVITE_PERMISSIONS = 2252109051448320
_NAMES = {"view_channel": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=discord.Permissions(INVITE_PERMISSIONS))


def name_of(permission: str) -> str:
    return _NAMES.get(permission, permission.replace("_", " ").title())


def lacking(rights: discord.Permissions, channel: object) -> str:
    """What the bot would need in order to post a board in this channel; empty if it has it."""
    thread = channel if isinstance(channel, discord.Thread) else None
    needed = ("view_channel", "send_messages_in_threads" if thread else "send_messages")
    missing = [name_of(permission) for permission in needed if not getattr(rights, permission)]
    if thread and thread.locked and not rights.manage_threads:
        missing.append("Manage Threads (as this thread is locked)")
    return join_words(missing)


def rights_in(client: discord.Client, guild: int, channel: int) -> tuple[discord.Permissions, object]:
    """The bot's permissions there, and the channel. An archived thread is not cached, so there all are assumed."""
    # `client.get_channel` would search every server.
    server = client.get_guild(guild)
    if server and server.me and (found := server.get_channel_or_thread(channel)):
        with suppress(discord.ClientException):  # a thread whose parent is unknown
            return found.permissions_for(server.me), found
    return discord.Permissions.all(), None
