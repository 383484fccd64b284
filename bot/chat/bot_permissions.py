"""The Discord permissions that the bot asks for, and what to say when one is missing."""

from contextlib import suppress

import discord

from bot.rules.text import join_words

# What the invite link asks for, as Discord's bit field.
INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
    pin_messages=True,
).value
# The labels that are not simply discord.py's name in title case.
_LABELS = {"send_messages_in_threads": "Send Messages in Threads"}


def invite_link(application_id: int) -> str:
    """Return the address at which a server's manager adds the bot."""
    return discord.utils.oauth_url(application_id, permissions=discord.Permissions(INVITE_PERMISSIONS))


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
