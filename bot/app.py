"""The bot: wires Discord to the cogs and the service, and keeps the clock."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from cachetools import LRUCache
from discord import app_commands
from discord.ext import commands, tasks

from bot import entropy
from bot.chat.context import CommandContext
from bot.chat.publisher import Publisher
from bot.rules import view
from bot.rules.dice import Below
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.service import Service
from bot.service.caller import Caller
from bot.service.errors import DuplicateAction, StaleComponent, StorageError
from bot.settings import Settings
from cogs import COGS, routing
from cogs.components.choices import explain_stale

log = logging.getLogger(__name__)

MAX_OPTION = 1000
_PATIENCE = 8  # seconds, for each of the replies and the boards in flight at a stop
_TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)


def _options(node: Any) -> Iterator[tuple[str, object]]:
    """Straight from the payload: `interaction.namespace` would be built a second time."""
    for option in node.get("options", ()):
        yield from [(option["name"], option["value"])] if "value" in option else _options(option)


class Tree(app_commands.CommandTree["Hexmarshal"]):
    async def interaction_check(self, interaction: discord.Interaction["Hexmarshal"], /) -> bool:
        ctx = self.client.receive(interaction)
        if interaction.type is discord.InteractionType.autocomplete:
            return True
        try:
            self.client.admit(ctx)
            for name, value in _options(interaction.data):
                if isinstance(value, str) and len(value) > MAX_OPTION and name not in ("dice", "rolled"):
                    raise Refusal(f"The option {name} takes at most {MAX_OPTION} characters. Shorten it.")
        except Refusal as refusal:
            await ctx.fail(refusal)
            return False
        return True

    async def on_error(
        self, interaction: discord.Interaction["Hexmarshal"], error: app_commands.AppCommandError, /
    ) -> None:
        cause: BaseException = error.original if isinstance(error, app_commands.CommandInvokeError) else error
        if isinstance(error, app_commands.TransformerError):
            cause = Refusal("That is not a member or role of this server. Pick one from the list.")
        elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            cause = Refusal("That command has changed. Reload Discord, then type it again.")
        await (interaction.extras.get("reply") or self.client.receive(interaction)).fail(cause)


class Hexmarshal(commands.AutoShardedBot):
    def __init__(self, settings: Settings, below: Below = entropy.below) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            # Voice states tell /encounter invite who is in the channel. Neither intent is privileged.
            intents=discord.Intents(guilds=True, voice_states=True),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            shard_count=settings.shards,
            # A longer wait is raised and not slept through, so that one channel cannot hold up the others.
            max_ratelimit_timeout=30,
        )
        self.service = Service(settings, lambda: discord.utils.utcnow().timestamp(), below)
        self.publisher = Publisher(self, self.service)
        self._in_flight: set[asyncio.Task[Any]] = set()
        self._heard: LRUCache[int, bool] = LRUCache(maxsize=4096)
        self._offline: set[int] = set()
        self._resting: asyncio.Task[None] | None = None
        self._ticking = asyncio.Lock()
        self._clock = tasks.loop(seconds=settings.tick)(self._tick)

    async def setup_hook(self) -> None:
        await self.service.open()
        await self.service.deadlines.make_up_for_downtime()
        await self.publisher.take_stock()
        for cog in COGS:
            await self.add_cog(cog())
        await self._sync_if_changed()

    async def _sync_if_changed(self) -> None:
        described = json.dumps([command.to_dict(self.tree) for command in self.tree.get_commands()], sort_keys=True)
        digest = hashlib.sha256(described.encode()).hexdigest()
        if await self.service.synced_commands(self.application_id) != digest:
            await self.tree.sync()
            await self.service.record_synced_commands(self.application_id, digest)
            log.info("The commands have been sent to Discord.")

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d servers.", self.user, len(self.guilds))
        if self._resting is None and not self._clock.is_running():
            self._clock.start()

    async def on_shard_disconnect(self, shard: int) -> None:
        self._offline.add(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._offline.discard(shard)

    on_shard_connect = on_shard_resumed

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.publisher.channel_gone(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self.publisher.channel_gone(thread.guild_id, thread.thread_id)

    async def on_guild_channel_update(self, _: object, now: discord.abc.GuildChannel | discord.Role) -> None:
        self.publisher.reconsider(now.guild.id)

    # Without the members intent, the only member whose changes arrive is the bot itself.
    on_guild_role_update = on_member_update = on_guild_channel_update

    async def on_raw_thread_update(self, thread: discord.RawThreadUpdateEvent) -> None:
        self.publisher.reconsider(thread.guild_id)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.publisher.reconsider(guild.id)

    async def _tick(self) -> None:
        # Any error that left this function would stop the loop for good.
        async with self._ticking:
            try:
                self.publisher.retry()
                await self.service.encounters.flush()
                if not self._offline:
                    await self.service.deadlines.tick(self.publisher.wake, partial(self.publisher.wake, remind=True))
            except StorageError as trouble:
                log.warning("The deadlines could not be kept: %s", trouble.__cause__ or trouble)
            except Exception:
                log.exception("The deadlines could not be kept.")

    def receive(self, interaction: discord.Interaction[Any]) -> CommandContext:
        """Every interaction starts here, in a task of its own."""
        ctx = interaction.extras["reply"] = CommandContext(interaction, self.service, self.publisher)
        if task := asyncio.current_task():
            self._in_flight.add(task)
            task.add_done_callback(self._in_flight.discard)
            task.add_done_callback(lambda _: ctx.close())
        return ctx

    def admit(self, ctx: CommandContext) -> None:
        if self._resting:
            raise Refusal("The bot is restarting, so nothing was changed. Try again in a minute.")
        # Steps are guarded by the database, across restarts. This covers what is not stored, such as a roll.
        if self._heard.get(ctx.interaction.id):
            raise DuplicateAction
        self._heard[ctx.interaction.id] = True
        self.service.throttle.admit(ctx.user)
        log.debug("Heard %s.", ctx)
        ctx.responder.watch(self.publisher.channels.give_way())

    def dispatch(self, event: str, /, *args: Any, **named: Any) -> None:
        # The tree has the commands, and a task for each just to find that out would be wasted.
        if event != "interaction" or args[0].type in _TAPS:
            super().dispatch(event, *args, **named)

    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        ctx = self.receive(interaction)
        try:
            self.admit(ctx)
            try:
                await routing.dispatch(ctx)
            except (StaleComponent, DuplicateAction) as refusal:
                await explain_stale(ctx, refusal)
        except Exception as error:
            await ctx.fail(error)

    async def dn_state(self, channel: int) -> dict[str, object] | None:
        """The DN's view of a channel's fight, for `hexmarshal play --json`."""
        guild = getattr(self.get_channel(channel), "guild", None)
        found = await self.service.encounters.find(Caller(guild.id if guild else 0, channel, REFEREE))
        return view.as_json(found.fight) if found else None

    async def rest(self) -> None:
        """Finish what is in flight, and let go of the database."""
        self._resting = self._resting or asyncio.create_task(self._wind_down())
        await asyncio.shield(self._resting)

    async def _wind_down(self) -> None:
        async with self._ticking:
            self._clock.cancel()
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=_PATIENCE)
        self.service.forecasts.stop()
        await self.publisher.stop(_PATIENCE)
        with suppress(StorageError):
            await self.service.encounters.flush()
        await self.service.close()

    async def close(self) -> None:
        await self.rest()
        await super().close()
