"""The only module that imports simcord. It leans on private parts of 3.2.1, which is why that version is pinned."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import discord
import simcord
from discord.ext import tasks
from simcord import _dpy_internals, _modal, interactions
from simcord.backend import Backend, serializers
from simcord.backend.command_access import command_access
from simcord.backend.models import Interaction, Message, Overwrite
from simcord.enums import OverwriteType
from simcord.http import router
from simcord.preview import _markdown

from bot.rules.refusal import Refusal

log = logging.getLogger(__name__)

Json = dict[str, Any]
Stored = Message
Record = Interaction

BOT_ID = 1_100_000_000_000_000_001
UPLOAD_LIMIT = 10 * 2**20
# What an app may do in a DM, or in a server that has not added it.
_GUEST = discord.Permissions(embed_links=True, attach_files=True, mention_everyone=True, external_emojis=True)
_AT_BOTTOM = "ui.timeline.scrollHeight - ui.timeline.scrollTop - ui.timeline.clientHeight <= 1"
_FOLLOW = Path(__file__).with_name("follow.js").read_text(encoding="utf-8")


def _pin(request: router.RequestContext) -> None:
    channel = request.require_channel_permissions(request.int_arg("channel_id"), "pin_messages")
    message = request.require_message(channel.id, request.int_arg("message_id"))
    request.backend.set_pinned(channel.id, message.id, request.method == "PUT")


# simcord still asks for Manage Messages here. Of two equal routes, the first wins.
for _method in ("PUT", "DELETE"):
    router._ROUTES[_method].insert(0, (["channels", "{channel_id}", "messages", "pins", "{message_id}"], _pin))


class Discord(Backend):
    """simcord's servers and messages, with ids that suit a kept database and a report of every post and edit."""

    def __init__(self) -> None:
        self._fixed = [BOT_ID, BOT_ID]
        self._last_id = 0
        # Two runs can pass through the same millisecond, so each counts from its own random place.
        self._salt = secrets.randbelow(2**21)
        self.watchers: list[Callable[[Stored, bool], None]] = []
        self.uninvited: set[int] = set()
        super().__init__()
        self.bot_user.name = "Hexmarshal"
        # `elapsed` is also the bot's monotonic clock, which is never near zero on a real machine.
        self.clock.elapsed = 100_000.0
        self.clock._epoch = datetime.now(UTC) - timedelta(seconds=self.clock.elapsed)

    def fix_next_id(self, value: int) -> None:
        self._fixed.append(value)

    def ids_after(self, value: int) -> None:
        self._last_id = max(self._last_id, value)

    def snowflake(self) -> int:
        if self._fixed:
            return self._fixed.pop()
        self._last_id = max(self._last_id + 1, discord.utils.time_snowflake(self.clock.now()) + self._salt)
        return self._last_id

    def commit_message(self, message: Stored, *, broadcast: bool = True) -> Stored:
        message = super().commit_message(message, broadcast=broadcast)
        for watcher in self.watchers:
            watcher(message, False)
        return message

    def edit_message(self, channel_id: int, message_id: int, fields: Json) -> Stored:
        message = super().edit_message(channel_id, message_id, fields)
        for watcher in self.watchers:
            watcher(message, True)
        return message

    def emit(self, event: str, payload: Mapping[str, Any]) -> None:
        guild = int(payload.get("guild_id") or payload.get("id") or 0)
        if event == "INTERACTION_CREATE" or guild not in self.uninvited:
            super().emit(event, payload)

    def may_use(self, command: Json, user: int, channel: int) -> bool:
        if self.channels[channel].guild_id in self.uninvited and 1 not in (command.get("integration_types") or [1]):
            return False
        return command_access(self, command, user_id=user, channel_id=channel).allowed

    def deny_bot(self, channel: int, permissions: int) -> None:
        self.set_overwrite(channel, Overwrite(BOT_ID, OverwriteType.MEMBER, deny=permissions))

    def message_json(self, message: Stored) -> Json:
        return dict(serializers.message_payload(self, message))

    def resolve(self, kind: str, value: int, channel: int, resolved: Json) -> str:
        """Add one of the `users`, `roles` or `channels` that an option names to an interaction's data."""
        guild = self.guilds.get(self.channels[channel].guild_id or 0)
        found: Mapping[str, Any]
        if kind == "users":
            found = serializers.user_payload(self.users[value])
            if guild:
                member = serializers.member_payload(self, guild, guild.members[value], with_user=False)
                allowed = str(self.compute_permissions(guild.id, value, channel))
                resolved.setdefault("members", {})[str(value)] = {**member, "permissions": allowed}
        elif kind == "roles" and guild:
            found = serializers.role_payload(guild.roles[value])
        else:
            found = {**serializers.channel_payload(self, self.channels[value]), "permissions": "0"}
        resolved.setdefault(kind, {})[str(value)] = found
        return str(value)

    def upload(self, name: str, content: bytes, channel: int, resolved: Json) -> str:
        return interactions.store_interaction_attachment(self, channel, name, content, resolved)

    def fill(self, modal: Json, values: Json, channel: int) -> Json:
        """The data of a submitted modal."""
        resolved: Json = {}
        uploads: list[tuple[Json, str, bytes]] = []
        try:
            rows = _modal._modal_submit_nodes(modal["components"], None, values, resolved, channel, uploads)
        except simcord.SetupError as error:
            raise Refusal(f"{error}.") from None
        for field, name, content in uploads:
            field["values"].append(self.upload(name, content, channel, resolved))
        return {"custom_id": modal["custom_id"], "components": rows, "resolved": resolved}

    def interaction(self, kind: int, user: int, channel: int, data: Json, source: Json | None) -> tuple[Record, Json]:
        """A new interaction, not yet sent. `source` is the message that was clicked."""
        guild = self.channels[channel].guild_id
        record, payload = interactions.base_payload(
            self, type=kind, channel_id=channel, guild_id=guild, user_id=user, data=data
        )
        payload["attachment_size_limit"] = UPLOAD_LIMIT
        owners = {"1": str(user)} if guild in self.uninvited else {"0": str(guild or 0)}
        payload["authorizing_integration_owners"] = owners
        if guild is None or guild in self.uninvited:
            payload["app_permissions"] = str(_GUEST.value)
        if guild is not None:
            payload["guild"] = {"id": str(guild), "locale": "en-US", "features": []}
        if source is not None:
            payload["message"] = source
            record.source_message_id = int(source["id"])
        return record, payload


class Stage(simcord.Env):
    """Runs a bot against a `Discord`, on its clock."""

    def __init__(self, bot: discord.Client, backend: Discord, patience: float) -> None:
        unsized = isinstance(bot, discord.AutoShardedClient) and getattr(bot, "shard_count", None) is None
        super().__init__(bot, shard_count=1 if unsized else None, settle_timeout=patience)
        self.backend = backend

    def _capture_errors(self) -> None:
        """simcord would count every refusal that reaches the bot's own error handler as a crash."""

    def _record_error(self, error: BaseException) -> None:
        log.error("A task of the bot failed", exc_info=error)

    async def _settle_internal(self, **options: Any) -> None:
        # The default poll of 50 ms allows 19 interactions a second, and start-up gets a fixed 5 s.
        options.update(idle=0.001, timeout=None)
        await super()._settle_internal(**options)

    async def leap(self, seconds: float) -> None:
        """Move the clock in one step. A loop that missed several turns takes one, not all of them."""
        self.backend.advance_clock(seconds)
        for task in self._work.tasks:
            loop = _dpy_internals._tasks_loop_self(task)
            if isinstance(loop, tasks.Loop) and loop._next_iteration is not None and loop.time is None:
                loop._next_iteration = max(loop._next_iteration, self.now() - timedelta(seconds=loop._sleep / 2))
        await self.settle()


class Page:
    """The channel in a browser. simcord refuses overlapping work, so the clock and the users take turns."""

    def __init__(self, stage: Stage, backend: Discord, channel: int, viewers: Sequence[int], port: int | None) -> None:
        # Discord shows a mention in an embed as a name, where simcord would leave the id.
        for part in ("embed_description", "embed_field_value"):
            _markdown._FIELD_POLICIES[part]["mentions"] = True
        stored = backend.channels[channel]
        guild = simcord.GuildHandle(stage, backend.guilds[stored.guild_id or 0])
        actors = [simcord.MemberActor(stage, guild, simcord.UserHandle(stage, backend.users[v])) for v in viewers]
        handle = simcord.ChannelHandle(stage, guild, stored)
        self.preview = stage.preview(handle, viewers=actors, layout="channel", port=port)
        self._stage = stage
        self._turn = asyncio.Lock()
        self._changed: set[str] = set()
        self._just_changed: set[str] = set()
        backend.watchers.append(lambda message, _: self._changed.add(str(message.id)))
        self._act = self.preview._action
        self._static = self.preview._server._static
        # With no message in focus, the page does not jump back to an old board.
        vars(self.preview).update(_action=self._act_in_turn, _initial_target=lambda *_: None)
        vars(self.preview._server).update(_static=self._follow_newest)

    async def _follow_newest(self, request: Any) -> Any:
        response = await self._static(request)
        if request.path == "/timeline.js":
            response.text = response.text.replace(_AT_BOTTOM, "following") + _FOLLOW
        return response

    @asynccontextmanager
    async def served(self, ended: asyncio.Event) -> AsyncIterator[str]:
        """Serve the page and give its address. `ended` is set when a user ends the session there."""
        try:
            await self.preview.__aenter__()
        except (OSError, simcord.SetupError) as error:
            raise Refusal(f"Cannot serve the practice table: {error}. Try another port.") from None
        watch = asyncio.create_task(self.preview.wait_closed())
        watch.add_done_callback(lambda _: ended.set())
        try:
            yield self.preview.url
        finally:
            await self.preview.close()
            await watch

    async def _act_in_turn(self, page_id: str | None, body: Any) -> Json:
        async with self._turn:
            page = self.preview._get_page(page_id)
            # A page learns of a timed post up to half a second late. That spoils only a click on what changed.
            if isinstance(body, dict) and str(body.get("target_id")) not in self._just_changed:
                body = {**body, "published_revision": page.revision}
            self.preview._advance_presentation_time()
            receipt = await self._act(page_id, body)
            self._publish(skip=page.id)
            return receipt

    async def tick(self, seconds: float) -> None:
        async with self._turn:
            await self._stage.leap(seconds)
            self._publish()

    def _publish(self, skip: str = "") -> None:
        if self._changed:
            self._just_changed, self._changed = self._changed, set()
            self.preview._advance_presentation_time()
            for page in tuple(self.preview._pages.values()):
                if page.id not in (skip, "python") and page.id in self.preview._pages:
                    self.preview._publish(page, reason="refresh")
