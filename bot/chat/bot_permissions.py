"""The Discord permissions that the bot asks for, and what to say when one is missing."""

from contextlib import suppress

import discord

from bot.rules.refusal import Refusal
from bot.rules.text import join_words

# Every permission that the bot uses, by discord.py's name for it.
REQUIRED_PERMISSIONS = ("view_channel", "send_messages", "send_messages_in_threads", "embed_links", "attach_files")
# What the invite link asks for, as Discord's bit field.
INVITE_PERMISSIONS = discord.Permissions(**dict.fromkeys(REQUIRED_PERMISSIONS, True)).value
# The labels that are not simply discord.py's name in title case.
_LABELS = {"send_messages_in_threads": "Send Messages in Threads"}


def invite_link(application_id: int) -> str:
    """Return the address at which a server's manager adds the bot."""
    return discord.utils.oauth_url(application_id, permissions=discord.Permissions(INVITE_PERMISSIONS))


class BotNotInServer(Refusal):
    """What was asked takes a board, and the bot is not a member of the server. `link` is the invite link."""

    def __init__(self, application_id: int) -> None:
        super().__init__(
            "A fight needs the bot to be in the server, and only its commands are here. "
            "Ask someone with Manage Server to invite it with this link."
        )
        self.link = invite_link(application_id)


def permission_label(permission: str) -> str:
    """Return what Discord's settings call a permission, given discord.py's name for it."""
    return _LABELS.get(permission, permission.replace("_", " ").title())


def describe_missing_permissions(permissions: discord.Permissions, channel: object) -> str:
    """Return, in words, what the bot still needs in order to post a board in this channel, or "" if it has it all."""
    thread = channel if isinstance(channel, discord.Thread) else None
    needed = ("view_channel", "send_messages_in_threads" if thread else "send_messages")
    missing = [permission_label(permission) for permission in needed if not getattr(permissions, permission)]
    if thread and thread.locked and not permissions.manage_threads:
        missing.append("Manage Threads (as this thread is locked)")
    return join_words(missing)


def look_up_permissions(client: discord.Client, guild_id: int, channel_id: int) -> tuple[discord.Permissions, object]:
    """Return the bot's permissions in a channel, and the channel, from discord.py's cache.

    For a channel that is not cached, such as an archived thread, this returns every permission and None.
    """
    # `client.get_channel` would search every server.
    guild = client.get_guild(guild_id)
    if guild and guild.me and (channel := guild.get_channel_or_thread(channel_id)):
        # discord.py raises this for a thread whose parent it does not know.
        with suppress(discord.ClientException):
            return channel.permissions_for(guild.me), channel
    return discord.Permissions.all(), None
