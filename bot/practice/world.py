"""The simulated servers: their members, roles and channels, and what each member can read there."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

import discord

from bot.chat.bot_permissions import INVITE_PERMISSIONS
from bot.practice.messages import Message, controls_of, lines_of
from bot.practice.sim import BOT_ID, Discord, Stored

MANAGERS = ("dn", "admin")
_MEMBER = discord.Permissions(INVITE_PERMISSIONS) | discord.Permissions(use_application_commands=True, connect=True)
_MENTION = re.compile(r"(?<!\\)<(@[!&]?|#)(\d{1,20})>")


def fixed_id(*names: object) -> int:
    """The same id in every run, older than any message."""
    digest = hashlib.blake2b(repr(names).encode(), digest_size=7).digest()
    return 10**18 + int.from_bytes(digest)


@dataclass(frozen=True)
class Member:
    id: int
    name: str


class World:
    """Starts with one server and one channel. Channels are ids, and `channel=None` is that first one."""

    def __init__(self) -> None:
        self.discord = Discord()
        self.channel = self.add_guild("Practice")
        self.guild = self.guild_of(self.channel)

    def guild_of(self, channel: int | None) -> int:
        """The server that a channel is in, or 0 for a DM."""
        return self.discord.channels[channel or self.channel].guild_id or 0

    def add_guild(self, name: str, *, invited: bool = True) -> int:
        """Make a server and return its first channel. Where the bot is not invited, it is a user-installed app."""
        guild_id = fixed_id("guild", name)
        if not invited:
            self.discord.uninvited.add(guild_id)
        guild = self.discord.create_guild(name, id=guild_id)
        # Members get their rights from a role, so that the bot inherits nothing from @everyone.
        self.discord.edit_role(guild_id, guild_id, {"permissions": 0})
        self.discord.edit_role(guild_id, guild.members[BOT_ID].role_ids[0], {"permissions": INVITE_PERMISSIONS})
        if not invited:
            del guild.members[BOT_ID]
        self._role(guild_id, "Members", _MEMBER.value)
        self._role(guild_id, "Managers", discord.Permissions.manage_guild.flag)
        return self._channel(guild_id, "table", discord.ChannelType.text)

    def _role(self, guild: int, name: str, permissions: int = 0) -> int:
        role = fixed_id("role", guild, name.casefold())
        if role not in self.discord.guilds[guild].roles:
            self.discord.fix_next_id(role)
            self.discord.create_role(guild, name, permissions=permissions, mentionable=True)
        return role

    def _channel(self, guild: int, name: str, kind: discord.ChannelType) -> int:
        channel = fixed_id("channel", guild, kind.name, name)
        if channel not in self.discord.channels:
            self.discord.fix_next_id(channel)
            self.discord.create_channel(guild, name, type=kind.value)
        return channel

    def member(self, name: str, channel: int | None = None) -> Member:
        """The member of that name, who joins the channel's server on first use."""
        typed = name.strip().removeprefix("@")
        member = Member(fixed_id("user", typed.casefold()), typed.casefold())
        if member.id not in self.discord.users:
            self.discord.fix_next_id(member.id)
            self.discord.make_user(member.name, global_name=typed)
        guild = self.guild_of(channel)
        if guild and member.id not in self.discord.guilds[guild].members:
            roles = ["Members", "Managers"] if member.name in MANAGERS else ["Members"]
            self.discord.add_member(guild, member.id, roles=[self._role(guild, role) for role in roles])
        return member

    def add_role(self, name: str, members: Iterable[str] = (), channel: int | None = None) -> int:
        guild = self.guild_of(channel)
        role = self._role(guild, name)
        for member in members:
            self.discord.add_member_role(guild, self.member(member, channel).id, role)
        return role

    def add_channel(self, name: str, beside: int | None = None) -> int:
        return self._channel(self.guild_of(beside), name, discord.ChannelType.text)

    def add_voice(self, name: str, members: Iterable[str] = (), beside: int | None = None) -> int:
        guild = self.guild_of(beside)
        channel = self._channel(guild, name, discord.ChannelType.voice)
        for member in members:
            self.discord.set_voice_state(guild, self.member(member, channel).id, channel)
        return channel

    def add_thread(self, name: str, parent: int | None = None) -> int:
        parent = parent or self.channel
        owner = self.discord.guilds[self.guild_of(parent)].owner_id
        self.discord.fix_next_id(fixed_id("thread", parent, name))
        thread = self.discord.create_thread(parent, name, owner, broadcast=False)
        self.discord.announce_thread_create(thread)
        return thread.id

    def add_forum_post(self, name: str, beside: int | None = None) -> int:
        return self.add_thread(name, self._channel(self.guild_of(beside), "forum", discord.ChannelType.forum))

    def dm(self, member: str) -> int:
        user = self.member(member).id
        if user not in self.discord.dm_channels:
            self.discord.fix_next_id(fixed_id("dm", user))
        return self.discord.get_dm_channel(user).id

    def archive(self, thread: int, *, locked: bool = False) -> None:
        self.discord.edit_channel(thread, {}, thread_metadata={"archived": True, "locked": locked})

    def reopen(self, thread: int) -> None:
        self.discord.edit_channel(thread, {}, thread_metadata={"archived": False, "locked": False})

    def delete_message(self, message: Message) -> None:
        self.discord.delete_message(message.channel, message.id)

    def delete_channel(self, channel: int) -> None:
        self.discord.delete_channel(channel)

    def deny(self, *permissions: str, channel: int | None = None) -> None:
        """Set what the bot may not do in a channel, such as `embed_links`. With none named, it gets all back."""
        denied = discord.Permissions(**dict.fromkeys(permissions, True))
        if denied.send_messages:
            denied.update(embed_links=True, attach_files=True)
        self.discord.deny_bot(self.discord.channels[channel or self.channel].permission_channel_id(), denied.value)

    def messages(self, member: str | None = None, channel: int | None = None) -> list[Message]:
        """A channel as that member sees it, oldest first. With no member, only what everyone sees."""
        viewer = self.member(member, channel).id if member else None
        stored = self.discord.messages[channel or self.channel].values()
        return [self.shown(message) for message in stored if message.visible_to(viewer)]

    def dms(self, member: str) -> list[Message]:
        return self.messages(member, self.dm(member))

    def shown(self, message: Stored, edited: bool = False) -> Message:
        source = self.discord.message_json(message)
        guild = self.guild_of(message.channel_id)
        cause = message.interaction_metadata
        readers = self.discord.channels[message.channel_id].recipient_ids
        if message.is_ephemeral and cause:
            readers = [int(cause["user"]["id"])]
        pings = [self.discord.users[user].name for user in message.ping_user_ids]
        pings += [self._named(guild, "@&", role) for role in message.ping_role_ids]
        # Many servers let everyone mention everyone, so count it whether or not this one does.
        pings += re.findall("@everyone|@here", message.content) if message.allowed_mentions.everyone else []
        text = "\n".join(line for line in lines_of(source) if line.strip("\u200b \n"))
        return Message(
            id=message.id,
            channel=message.channel_id,
            text=_MENTION.sub(lambda m: self._named(guild, m[1], int(m[2])) or m[0], text),
            content=message.content,
            embeds=source["embeds"],
            controls=controls_of(source),
            files={file["filename"]: self.discord.cdn.get(file["url"]) or b"" for file in message.attachments},
            pings=() if edited or message.is_ephemeral else tuple(pings),
            only_for=self.discord.users[readers[0]].name if readers else None,
            ephemeral=message.is_ephemeral,
            edited=edited,
            interaction=int(cause["id"]) if cause else None,
        )

    def _named(self, guild: int, mark: str, target: int) -> str:
        roles = self.discord.guilds[guild].roles if guild else {}
        found = (self.discord.channels if mark == "#" else roles if mark == "@&" else self.discord.users).get(target)
        return f"{mark[0]}{found.name}" if found else ""
