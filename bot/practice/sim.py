"""Adapts simcord, the library that simulates Discord, to this project.

Only this module and `page.preview` import simcord. They use private parts of version 3.2.1, which is why that version
is pinned. Each use has a comment that begins "Private" and gives the reason: check them all when the pin moves.
"""

import logging
import secrets
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

import discord
import simcord
from discord.ext import tasks
from simcord import _dpy_internals, _modal, interactions
from simcord.backend import Backend, models, serializers
from simcord.backend.command_access import command_access
from simcord.enums import AppCommandType, OverwriteType

from bot.practice.ids import fixed_id
from bot.rules.refusal import Refusal

log = logging.getLogger(__name__)

Json = dict[str, Any]
# A message as the simulated Discord stores it. An edit changes it in place.
StoredMessage = models.Message
# What the simulated Discord knows of an interaction, such as whether and how the bot has answered it.
InteractionRecord = models.Interaction
# An interaction's record, and the gateway payload that carries it to the bot.
Delivery = tuple[InteractionRecord, Json]
# A function to call with each message that is posted or edited, and with whether it was an edit.
MessageWatcher = Callable[[StoredMessage, bool], None]

BOT_ID = 1_100_000_000_000_000_001
# The most bytes that one attachment may hold.
UPLOAD_LIMIT = 10 * 2**20
# Discord's integration types: an app is either added to a server or installed by one user.
GUILD_INSTALL = 0
USER_INSTALL = 1
# What an app may do in a DM, or in a server that has not added it.
_GUEST_PERMISSIONS = discord.Permissions(
    embed_links=True, attach_files=True, mention_everyone=True, external_emojis=True
)
_MAX_DELETED_PANELS = 200


def is_user_installable(command: Json) -> bool:
    """Return whether a registered command is offered to users who installed the app. It is unless it says otherwise."""
    return USER_INSTALL in (command.get("integration_types") or [USER_INSTALL])


class SimulatedDiscord(Backend):
    """Discord's side of the simulation: its servers, channels, users and messages.

    It adds two things to simcord's backend. Its ids suit a database that is kept from one run to the next, and it
    reports every post and edit to its `watchers`.
    """

    def __init__(self) -> None:
        # The base class takes its first two ids for the bot's user and for its application.
        self._chosen_ids = [BOT_ID, BOT_ID]
        self._last_id = 0
        # Two runs can pass through the same millisecond, so each counts from its own random place.
        self._id_offset = secrets.randbelow(2**21)
        self.watchers: list[MessageWatcher] = []
        self.deletion_watchers: list[Callable[[StoredMessage], None]] = []
        # The last private messages with controls that the bot has deleted, which a script may still click.
        self.deleted_panels: deque[StoredMessage] = deque(maxlen=_MAX_DELETED_PANELS)
        # The servers that have not added the bot, where it runs as a user-installed app.
        self.uninvited_guilds: set[int] = set()
        # Those of them that have added its commands all the same.
        self.command_only_guilds: set[int] = set()
        super().__init__()
        self.bot_user.name = "Hexmarshal"
        # `elapsed` is also the bot's monotonic clock, which is never near zero on a real machine.
        self.clock.elapsed = 100_000.0
        # Private: the clock starts at a fixed date, whereas a kept database needs each run to start at the real time.
        self.clock._epoch = datetime.now(UTC) - timedelta(seconds=self.clock.elapsed)

    def set_clock(self, now: datetime) -> None:
        """Set the time of day, forward or back, and leave the monotonic clock alone. Do it before the bot starts."""
        # Private: the clock has no other way to go back.
        self.clock._epoch = now - timedelta(seconds=self.clock.elapsed)

    @contextmanager
    def bot_offline(self) -> Iterator[None]:
        """Lose every gateway event of the block, as happens when no bot is connected."""
        subscribers = list(self.subscribers)
        self.subscribers.clear()
        try:
            yield
        finally:
            self.subscribers.extend(subscribers)

    def set_next_id(self, next_id: int) -> None:
        """Give this id to the next thing that is created."""
        self._chosen_ids.append(next_id)

    def skip_ids_up_to(self, used_id: int) -> None:
        """Make every id that is generated from here on greater than this one."""
        self._last_id = max(self._last_id, used_id)

    def rewind_ids(self) -> None:
        """Make the next id tell the time on the clock, even if that has gone back since the last one was made."""
        self._last_id = 0

    def snowflake(self) -> int:
        """Return the id from `set_next_id` if one is waiting, or else a new one that is made from the clock."""
        if self._chosen_ids:
            return self._chosen_ids.pop()
        self._last_id = max(self._last_id + 1, discord.utils.time_snowflake(self.clock.now()) + self._id_offset)
        return self._last_id

    def register_commands(self, guild_id: int | None, payloads: list[Json]) -> list[Json]:
        """Store the bot's commands. Each has the same id in every run, so that a kept message can still mention it."""
        commands = super().register_commands(guild_id, payloads)
        for command in commands:
            command["id"] = str(fixed_id("command", guild_id, command["name"], int(command["type"])))
        return commands

    def is_command_id(self, name: str, command_id: int) -> bool:
        """Return whether the bot has registered a command of this name and id, in any server."""
        commands = (scope.get((name, AppCommandType.CHAT_INPUT)) for scope in self.commands.values())
        return any(command and int(command["id"]) == command_id for command in commands)

    def commit_message(self, message: StoredMessage, *, broadcast: bool = True) -> StoredMessage:
        """Store a new message, and report it to the watchers."""
        message = super().commit_message(message, broadcast=broadcast)
        self._notify_watchers(message, edited=False)
        return message

    def edit_message(self, channel_id: int, message_id: int, fields: Json) -> StoredMessage:
        """Edit a message, and report it to the watchers."""
        old_controls = self.get_message(channel_id, message_id).components
        message = super().edit_message(channel_id, message_id, fields)
        # An edit that only clears a menu's pick shows the member nothing new.
        if fields.keys() - {"components", "allowed_mentions"} or message.components != old_controls:
            self._notify_watchers(message, edited=True)
        return message

    def tell_privately(self, user: int, channel: int, text: str) -> None:
        """Show one member a notice from their client, which looks like a private reply from the bot."""
        metadata = {
            "id": str(self.snowflake()),
            "type": discord.InteractionType.component.value,
            "user": serializers.user_payload(self.users[user]),
        }
        flags = discord.MessageFlags.ephemeral.flag
        self.create_message(channel, BOT_ID, text, flags=flags, interaction_metadata=metadata, broadcast=False)

    def delete_message(self, channel_id: int, message_id: int) -> None:
        """Delete a message, and report it to the deletion watchers."""
        message = self.get_message(channel_id, message_id)
        super().delete_message(channel_id, message_id)
        if message.is_ephemeral and message.components:
            self.deleted_panels.append(message)
        for watcher in self.deletion_watchers:
            watcher(message)

    def _notify_watchers(self, message: StoredMessage, *, edited: bool) -> None:
        for watcher in self.watchers:
            watcher(message, edited)

    def emit(self, event: str, payload: Mapping[str, Any]) -> None:
        """Send a gateway event to the bot. From a server that has not added it, the bot hears only interactions."""
        guild = int(payload.get("guild_id") or payload.get("id") or 0)
        if event == "INTERACTION_CREATE" or guild not in self.uninvited_guilds:
            super().emit(event, payload)

    def remove_bot(self, guild: int, *, keep_commands: bool) -> None:
        """Take the bot out of a server, and tell it so."""
        self.emit("GUILD_DELETE", {"id": str(guild)})
        del self.guilds[guild].members[BOT_ID]
        self.uninvited_guilds.add(guild)
        if keep_commands:
            self.command_only_guilds.add(guild)

    def add_bot(self, guild: int) -> None:
        """Make the bot a member of a server, with its own role, and tell it so."""
        self.uninvited_guilds.discard(guild)
        self.command_only_guilds.discard(guild)
        self.add_member(guild, BOT_ID, roles=[role.id for role in self.guilds[guild].roles.values() if role.managed])
        # Discord leaves `unavailable` out for a server that the bot has just joined.
        payload = dict(serializers.guild_create_payload(self, self.guilds[guild]))
        payload.pop("unavailable", None)
        self.emit("GUILD_CREATE", payload)

    def announce_guild(self, guild: int, *, is_available: bool) -> None:
        """Send the gateway event with which an outage of one server begins or ends."""
        if is_available:
            payload = serializers.guild_create_payload(self, self.guilds[guild])
            self.emit("GUILD_CREATE", {**payload, "unavailable": False})
        else:
            self.emit("GUILD_DELETE", {"id": str(guild), "unavailable": True})

    def _is_user_app_in(self, guild: int | None) -> bool:
        """Return whether a server has added nothing of the app, so that only a member's own install works there."""
        return guild in self.uninvited_guilds and guild not in self.command_only_guilds

    def can_use_command(self, command: Json, user: int, channel: int) -> bool:
        """Return whether Discord's client would offer this command to the user in this channel."""
        if self._is_user_app_in(self.channels[channel].guild_id) and not is_user_installable(command):
            return False
        return command_access(self, command, user_id=user, channel_id=channel).allowed

    def deny_bot(self, channel: int, permissions: int) -> None:
        """Deny the bot these permission bits in a channel, in place of whatever it was denied before."""
        self.set_overwrite(channel, models.Overwrite(BOT_ID, OverwriteType.MEMBER, deny=permissions))

    def message_payload(self, message: StoredMessage) -> Json:
        """Return a message in the form in which Discord's API sends it."""
        return dict(serializers.message_payload(self, message))

    def attachment_content(self, attachment: Json) -> bytes:
        """Return the bytes of a message's attachment, or no bytes if they were not kept."""
        return self.cdn.get(attachment["url"]) or b""

    def resolve_user(self, user: int, channel: int, resolved: Json) -> None:
        """Add a user to an interaction's `resolved` data, and their membership too if the channel is in a server."""
        guild = self.guilds.get(self.channels[channel].guild_id or 0)
        if guild:
            member = serializers.member_payload(self, guild, guild.members[user], with_user=False)
            permissions = str(self.compute_permissions(guild.id, user, channel))
            resolved.setdefault("members", {})[str(user)] = {**member, "permissions": permissions}
        resolved.setdefault("users", {})[str(user)] = serializers.user_payload(self.users[user])

    def resolve_role(self, role: int, guild: int, resolved: Json) -> None:
        """Add a role to an interaction's `resolved` data."""
        resolved.setdefault("roles", {})[str(role)] = serializers.role_payload(self.guilds[guild].roles[role])

    def resolve_channel(self, channel: int, resolved: Json) -> None:
        """Add a channel to an interaction's `resolved` data."""
        payload = serializers.channel_payload(self, self.channels[channel])
        resolved.setdefault("channels", {})[str(channel)] = {**payload, "permissions": "0"}

    def upload(self, name: str, content: bytes, channel: int, resolved: Json) -> str:
        """Store a file that a member attaches, add it to an interaction's `resolved` data, and return its id."""
        return interactions.store_interaction_attachment(self, channel, name, content, resolved)

    def fill_modal(self, modal: Json, values: Json, channel: int) -> Json:
        """Return the `data` of the interaction that submits a modal with these values, which go by custom id.

        A value that Discord's client would not accept raises `Refusal`.
        """
        resolved: Json = {}
        uploads: list[tuple[Json, str, bytes]] = []
        try:
            # Private: the public way to submit a modal also sends it and waits, and we need the data alone.
            rows = _modal._modal_submit_nodes(
                modal["components"],
                actor=None,
                values=values,
                resolved=resolved,
                channel_id=channel,
                pending_uploads=uploads,
            )
        except simcord.SetupError as error:
            raise Refusal(f"{error}.") from None
        for field, name, content in uploads:
            field["values"].append(self.upload(name, content, channel, resolved))
        return {"custom_id": modal["custom_id"], "components": rows, "resolved": resolved}

    def create_interaction(self, kind: int, user: int, channel: int, data: Json, source: Json | None) -> Delivery:
        """Register a new interaction, without sending it. `source` is the message that was clicked, if any."""
        guild = self.channels[channel].guild_id
        record, payload = interactions.base_payload(
            self, type=kind, channel_id=channel, guild_id=guild, user_id=user, data=data
        )
        payload["attachment_size_limit"] = UPLOAD_LIMIT
        if self._is_user_app_in(guild):
            payload["authorizing_integration_owners"] = {str(USER_INSTALL): str(user)}
        else:
            payload["authorizing_integration_owners"] = {str(GUILD_INSTALL): str(guild or 0)}
        if guild is None or guild in self.uninvited_guilds:
            payload["app_permissions"] = str(_GUEST_PERMISSIONS.value)
        if guild is not None:
            payload["guild"] = {"id": str(guild), "locale": "en-US", "features": []}
        if source is not None:
            payload["message"] = source
            record.source_message_id = int(source["id"])
        return record, payload


class BotRunner(simcord.Env):
    """Runs a bot against a `SimulatedDiscord`, on that simulation's clock.

    To "settle" is to wait until the bot has nothing left to do. That may take up to `settle_timeout` real seconds.
    """

    def __init__(self, bot: discord.Client, backend: SimulatedDiscord, settle_timeout: float) -> None:
        needs_shard_count = isinstance(bot, discord.AutoShardedClient) and getattr(bot, "shard_count", None) is None
        super().__init__(bot, shard_count=1 if needs_shard_count else None, settle_timeout=settle_timeout)
        self.backend = backend

    def _capture_errors(self) -> None:
        # Private: simcord's version would count every refusal that reaches the bot's own error handler as a crash.
        pass

    def _record_error(self, error: BaseException) -> None:
        # Private: simcord's version keeps the error in a list, where somebody at the table would never see it.
        log.error("A task of the bot failed", exc_info=error)

    async def _settle_internal(self, **options: Any) -> None:
        # Private: the default poll of 50 ms allows only 19 interactions a second, and start-up gets a fixed 5 s.
        # With no timeout here, `settle_timeout` applies.
        options.update(idle=0.001, timeout=None)
        await super()._settle_internal(**options)

    async def jump_clock(self, seconds: float) -> None:
        """Move the clock on in one step, and let the bot settle. A loop that missed several turns takes only one."""
        self.backend.advance_clock(seconds)
        # Private, in discord.py too: neither library can list the running loops or skip their missed turns.
        for task in self._work.tasks:
            loop = _dpy_internals._tasks_loop_self(task)
            if isinstance(loop, tasks.Loop) and loop._next_iteration is not None and loop.time is None:
                half_a_turn_ago = self.now() - timedelta(seconds=loop._sleep / 2)
                loop._next_iteration = max(loop._next_iteration, half_a_turn_ago)
        await self.settle()
