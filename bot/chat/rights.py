"""The permissions that the bot asks for, and what to say when one is missing."""

import discord

from bot.rules.text import listed

INVITE_PERMISSIONS = 2252109051448320
_NAMES = {"view_channel": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=discord.Permissions(INVITE_PERMISSIONS))


def name_of(permission: str) -> str:
    return _NAMES.get(permission, permission.replace("_", " ").title())


def lacking(rights: discord.Permissions, *, thread: bool) -> str:
    """What the bot would need in order to post a board here; empty if it has it."""
    needed = ("view_channel", "send_messages_in_threads" if thread else "send_messages")
    return listed(name_of(permission) for permission in needed if not getattr(rights, permission))


def rights_in(client: discord.Client, channel: int) -> tuple[discord.Permissions, bool]:
    """The bot's permissions there, and whether it is a thread. An archived thread is not cached, so all are assumed."""
    found = client.get_channel(channel)
    try:
        if isinstance(found, discord.abc.GuildChannel | discord.Thread) and found.guild.me:
            return found.permissions_for(found.guild.me), isinstance(found, discord.Thread)
    except discord.ClientException:  # a thread whose parent is unknown
        pass
    return discord.Permissions.all(), True
