"""Answering one interaction: in time, in private or in public, and whatever goes wrong."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

import discord

from bot.chat import narration
from bot.chat.bot_permissions import lacking
from bot.chat.errors import OUR_BUG, REQUEST_ERRORS, cause_of, code_of
from bot.chat.post import Post, note, refusal_post
from bot.chat.publisher import Publisher
from bot.chat.responder import Responder
from bot.rules import view
from bot.rules.common.events import Finished
from bot.rules.dice import read_faces
from bot.rules.events import Event
from bot.rules.refusal import Refusal
from bot.rules.state import Seat
from bot.service import Service
from bot.service.caller import Caller
from bot.service.encounters import Order
from bot.service.errors import StorageError
from bot.service.steps import Step, is_public

log = logging.getLogger(__name__)

_OUR_FAULT = "Something went wrong on the bot's side. /status shows where things stand; the host's log has the cause."


class CommandContext:
    def __init__(self, interaction: discord.Interaction, service: Service, publisher: Publisher) -> None:
        self.interaction = interaction
        self.service = service
        self.publisher = publisher
        user = interaction.user
        roles = frozenset(role.id for role in user.roles if role) if isinstance(user, discord.Member) else frozenset()
        seat = Seat(user.id, user.name, interaction.permissions.manage_guild)
        guild, channel = interaction.guild_id or 0, interaction.channel_id or 0
        self.caller = Caller(guild, channel, seat, roles, interaction.id, str(interaction.id))
        # Not where the bot is only a member's own app, nor in a DM: there it can reply, and do nothing else.
        self.at_home = bool(guild) and (interaction.is_guild_integration() or not interaction.is_user_integration())
        self.rights = interaction.app_permissions
        self.responder = Responder(interaction, self.rights)
        self._task = asyncio.current_task()
        self._stored = False

    def __str__(self) -> str:
        """For the log: what and where, and none of the member's words."""
        command, data = self.interaction.command, dict(self.interaction.data or {})
        what = f"/{command.qualified_name}" if command else ":".join(str(data.get("custom_id", "?")).split(":")[:2])
        return f"{what} in {self.caller.guild}/{self.caller.channel}"

    @staticmethod
    def of(interaction: discord.Interaction) -> "CommandContext":
        reply: CommandContext = interaction.extras["reply"]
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
        return lacking(self.rights, self.interaction.channel) if self.at_home else ""

    def once(self, token: str) -> None:
        """However often this control is tapped, it makes at most one step."""
        self.caller = replace(self.caller, token=f"{self.user}:{token}")

    def close(self) -> None:
        """The interaction's task has ended. A step that it stored and never told is left to the publisher."""
        self.responder.close()
        self.interaction.extras.clear()  # or the two would keep each other until the collector came by
        for encounter in self.service.encounters.outbox.release_all(self._task):
            self.publisher.wake(encounter)

    async def private(self, *posts: Post) -> None:
        await self.responder.send(posts, private=True)

    async def public(self, *posts: Post) -> None:
        for post in posts:
            try:
                await self.responder.send([post], private=False)
            except REQUEST_ERRORS:
                if not (self.responder.dead and self.at_home) or self.lacking:
                    raise
                # In the channel it has no "used /command" above it to say whose it is.
                await self.announce(replace(post, content=post.content or f"For <@{self.user}>:"))

    async def panel(self, post: Post) -> None:
        """In place of the private panel that was tapped, or else as a new one."""
        await self.responder.send([post], private=True, replacing=self.in_panel)

    async def give(self, post: Post) -> None:
        """Files, in private."""
        if not self.rights.attach_files:
            raise Refusal("I need Attach Files here to give you a file. Grant it, or use another channel.")
        limit = self.interaction.filesize_limit
        if any(len(upload.content) > limit for upload in post.uploads):
            raise Refusal(f"That file is over the {limit / 2**20:.0f} MB that Discord takes here. Ask the bot's host.")
        await self.private(post)

    async def revise(self, post: Post) -> None:
        await self.responder.revise(post)

    async def form(self, modal: discord.ui.Modal) -> None:
        await self.responder.form(modal)

    async def announce(self, post: Post) -> None:
        """In public, but not as the reply, whose "used /command" would show the options."""
        if self.at_home and not self.lacking:
            for part in post.parts(self.rights):
                await self.publisher.channels.send(self.caller.channel, part, self.rights)
        else:
            await self.private(note("I cannot post in this channel, so nobody else has been told."))

    def _log(self, error: BaseException) -> None:
        if isinstance(error, StorageError):
            log.warning("Storage refused %s: %s", self, error.__cause__ or error)
        elif isinstance(error, REQUEST_ERRORS) and code_of(error) not in OUR_BUG:
            log.warning("Discord did not take the reply to %s: %r", self, error)
        elif not isinstance(error, Refusal):
            log.error("%s failed.", self, exc_info=error)

    async def fail(self, error: BaseException) -> None:
        self._log(error)
        if self._stored or self.service.encounters.outbox.holds(self._task):
            # Never a refusal, or the member would do it again.
            post = note(f"That is done and stored, but my reply did not get through. {cause_of(error)}".strip())
        elif isinstance(error, Refusal):
            post = refusal_post(error)
        elif isinstance(error, REQUEST_ERRORS) and code_of(error) not in OUR_BUG:
            advice = cause_of(error) or "/status shows where things stand; then try again."
            post = refusal_post(Refusal(f"Discord would not take my reply. {advice}"))
        else:
            post = refusal_post(Refusal(_OUR_FAULT))
        with suppress(*REQUEST_ERRORS):
            await self.private(post)

    async def act(self, order: Order, rolled: str = "") -> None:
        await self.tell(await self.service.encounters.act(self.caller, order, read_faces(rolled)))

    async def tell(self, step: Step, panel: Post | None = None) -> None:
        """Answer with a committed step. What this fails to post, the publisher posts in the channel."""
        if not step.events:
            await self.panel(panel or note("That is how things stand already, so nothing changed."))
            return
        outbox, head = self.service.encounters.outbox, step.encounter.head
        self._stored, warned = True, False
        try:
            if await self._answer(step, panel):
                outbox.posted(step.key)
            if missing := self.lacking:
                await self.private(note(f"That is done, but I cannot keep the board here without {missing}."))
                warned = True
        except REQUEST_ERRORS as error:
            await self.fail(error)
            warned = bool(cause_of(error))
        finally:
            outbox.release(step.key)
            if head.shown == head.seq:
                self.publisher.wake(head.id, asker=None if warned or self.responder.dead else self.interaction)

    async def _answer(self, step: Step, panel: Post | None) -> bool:
        """True if the channel needs to be told no more."""
        fight, events = step.encounter.fight, step.events
        secrets = [event for event in events if event.secret]
        quiet = fight.options["pace"] == "live" and all(event.secret or isinstance(event, Finished) for event in events)
        # From a panel, the panel is the answer and the telling follows it.
        if panel is None and (step.discreet or quiet or not is_public(events)):
            await self.private(*narration.posts(fight, events, self.user) or [note("Done.")])
            return quiet
        if panel is not None:
            await self.panel(panel)
            if step.discreet:
                await self._whisper(step, secrets)
                return quiet
        if not quiet:
            await self.responder.send(narration.posts(fight, events, view.PUBLIC), private=False)
        self.service.encounters.outbox.posted(step.key)
        await self._whisper(step, secrets)
        return True

    async def _whisper(self, step: Step, secrets: list[Event]) -> None:
        if secrets:
            await self.private(*narration.posts(step.encounter.fight, secrets, self.user))
