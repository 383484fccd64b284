"""Answering one interaction: in time, in private or in public, and whatever goes wrong."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

import discord

from bot.chat import telling
from bot.chat.post import Post, note, refusal_post
from bot.chat.publisher import NETWORK, Publisher
from bot.chat.rights import lacking
from bot.rules import view
from bot.rules.dice import read_faces
from bot.rules.events import Event
from bot.rules.refusal import Refusal
from bot.rules.state import Seat
from bot.service import Service
from bot.service.caller import Caller
from bot.service.encounters import Order
from bot.service.steps import Step, is_public
from bot.store.database import StorageTrouble

log = logging.getLogger(__name__)

# Discord wants a first answer in three seconds.
_THINK_AFTER = 2.0
_ALREADY_ANSWERED = 40060
_OUR_FAULT = "Something went wrong on the bot's side. /status shows where things stand; the host's log has the cause."


class Reply:
    def __init__(self, interaction: discord.Interaction, service: Service, publisher: Publisher) -> None:
        self.interaction = interaction
        self.service = service
        self.publisher = publisher
        user = interaction.user
        roles = frozenset(role.id for role in user.roles if role) if isinstance(user, discord.Member) else frozenset()
        seat = Seat(user.id, user.name, interaction.permissions.manage_guild)
        guild, channel = interaction.guild_id or 0, interaction.channel_id or 0
        self.caller = Caller(guild, channel, seat, roles, interaction.id, str(interaction.id))
        # Where the bot is only a member's own app, or in a DM, it has no permissions to lack.
        self.at_home = bool(guild) and (interaction.is_guild_integration() or not interaction.is_user_integration())
        self.rights = interaction.app_permissions if self.at_home else discord.Permissions.all()
        self._answering = asyncio.Lock()
        self._answered = False
        self._thinking = False
        self._timer: asyncio.TimerHandle | None = None
        self._deferring: asyncio.Task[None] | None = None

    @staticmethod
    def to(interaction: discord.Interaction) -> "Reply":
        reply: Reply = interaction.extras["reply"]
        return reply

    @property
    def user(self) -> int:
        return self.caller.user

    @property
    def in_panel(self) -> bool:
        message = self.interaction.message
        return message is not None and message.flags.ephemeral

    @property
    def lacking(self) -> str:
        return lacking(self.rights, thread=isinstance(self.interaction.channel, discord.Thread))

    def once(self, token: str) -> None:
        """However often this control is tapped, it makes at most one step."""
        self.caller = replace(self.caller, token=f"{self.user}:{token}")

    def on_behalf_of(self, user: int) -> None:
        """The DN works on another member's character."""
        self.caller = replace(self.caller, seat=Seat(user))

    def watch(self) -> None:
        def defer() -> None:
            self._deferring = asyncio.create_task(self._think())

        self._timer = asyncio.get_running_loop().call_later(_THINK_AFTER, defer)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    async def _think(self) -> None:
        """Always in private, since the answer may yet be a refusal."""
        async with self._answering:
            if not self._answered:
                with suppress(discord.HTTPException, *NETWORK):
                    await self.interaction.response.defer(ephemeral=True, thinking=True)
                    self._answered = self._thinking = True

    async def _deliver(self, post: Post, *, private: bool, replacing: bool = False) -> None:
        interaction = self.interaction
        async with self._answering:
            first, self._answered = not self._answered, True
            if self._thinking:
                self._thinking = False
                await interaction.edit_original_response(
                    **(post if private else note("Done.")).fields(self.rights, editing=True)
                )
                if private:
                    return
            elif first:
                try:
                    if replacing:
                        await interaction.response.edit_message(**post.fields(self.rights, editing=True))
                    else:
                        await interaction.response.send_message(**post.fields(self.rights), ephemeral=private)
                    return
                except discord.HTTPException as error:
                    if error.code != _ALREADY_ANSWERED:
                        self._answered = False
                        raise
            await interaction.followup.send(**post.fields(self.rights), ephemeral=private)

    async def private(self, *posts: Post) -> None:
        for post in posts:
            await self._deliver(post, private=True)

    async def public(self, *posts: Post) -> None:
        for post in posts:
            await self._deliver(post, private=False)

    async def panel(self, post: Post) -> None:
        """In place of the private panel that was tapped, or else as a new one."""
        await self._deliver(post, private=True, replacing=self.in_panel)

    async def give(self, post: Post) -> None:
        """Files, in private."""
        if not self.rights.attach_files:
            raise Refusal("I need Attach Files here to give you a file. Grant it, or use another channel.")
        await self.private(post)

    async def revise(self, post: Post) -> None:
        await self.interaction.edit_original_response(**post.fields(self.rights, editing=True))

    async def form(self, modal: discord.ui.Modal) -> None:
        modal.stop()  # so that discord.py does not keep it: its id is enough
        async with self._answering:
            self._answered = True
            await self.interaction.response.send_modal(modal)

    async def announce(self, post: Post) -> None:
        """In public, but not as the reply, whose "used /command" would show the options."""
        if self.at_home and not self.lacking:
            await self.publisher.send(self.caller.channel, post)
        else:
            await self.private(note("I cannot post in this channel, so nobody else has been told."))

    async def fail(self, error: BaseException) -> None:
        if isinstance(error, StorageTrouble):
            log.warning("Storage refused an action: %s", error.__cause__ or error)
        elif isinstance(error, (discord.HTTPException, *NETWORK)) and getattr(error, "code", 0) != 50035:
            log.warning("Discord did not take a reply: %s", error)
            error = Refusal("Discord would not take my reply. /status shows where things stand; then try again.")
        elif not isinstance(error, Refusal):
            log.error("An interaction failed.", exc_info=error)
        with suppress(discord.HTTPException, *NETWORK):
            await self.private(refusal_post(error if isinstance(error, Refusal) else Refusal(_OUR_FAULT)))

    async def act(self, order: Order, rolled: str = "") -> None:
        await self.tell(await self.service.encounters.act(self.caller, order, read_faces(rolled)))

    async def tell(self, step: Step, panel: Post | None = None) -> None:
        """Answer with a committed step. What this fails to post, the publisher posts in the channel."""
        if not step.events:
            await self.panel(panel or note("That is how things stand already, so nothing changed."))
            return
        outbox, head = self.service.encounters.outbox, step.encounter.head
        try:
            if await self._answer(step, panel):
                outbox.posted(step.key)
            if self.lacking:
                await self.private(note(f"That is done, but I cannot keep the board here without {self.lacking}."))
        except (discord.HTTPException, *NETWORK) as error:
            log.warning("Discord did not take the reply to a step of encounter %s: %s", head.id, error)
            with suppress(discord.HTTPException, *NETWORK):
                await self.private(note("That is done and stored, but Discord would not take my reply."))
        finally:
            outbox.release(step.key)
            if head.shown == head.seq:
                self.publisher.wake(head.id)

    async def _answer(self, step: Step, panel: Post | None) -> bool:
        """True if the channel needs to be told no more."""
        fight, events = step.encounter.fight, step.events
        secrets = [event for event in events if event.secret]
        quiet = fight.options["pace"] == "live" and all(event.secret or event.kind == "done" for event in events)
        # From a panel, the panel is the answer and the telling follows it.
        if panel is None and (step.discreet or quiet or not is_public(events)):
            await self.private(*telling.posts(fight, events, self.user))
            return quiet
        if panel is not None:
            await self.panel(panel)
            if step.discreet:
                await self._whisper(step, secrets)
                return quiet
        if not quiet:
            await self.public(*telling.posts(fight, events, view.PUBLIC))
        self.service.encounters.outbox.posted(step.key)
        await self._whisper(step, secrets)
        return True

    async def _whisper(self, step: Step, secrets: list[Event]) -> None:
        await self.private(*telling.posts(step.encounter.fight, secrets, self.user))
