"""Answers one command or tap: in time, in private or in public, and whatever goes wrong.

The bot makes a `CommandContext` for each interaction, and a cog replies through it. `Responder` makes the requests.
An action in a fight goes like this:

1. `act` has the service store the step. The service claims the step for this task in its outbox, so that the publisher
   leaves it alone.
2. `reply_with_step` narrates the step as the reply, since replies are exempt from Discord's rate limit. If the
   channel has then heard all that it should, the step is marked as posted. Otherwise the claim is released, and the
   publisher posts the step.
3. The publisher is asked to bring the board up to date.

An error at any point ends in `report_error`, and `close` runs when the interaction's task has ended.
"""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import discord

from bot.chat import narration
from bot.chat.bot_permissions import BotNotInServer, describe_missing_permissions
from bot.chat.discord_clock import DiscordClock
from bot.chat.errors import INVALID_MESSAGE, REQUEST_ERRORS, advice_for, error_code
from bot.chat.open_panels import OpenPanel, OpenPanels
from bot.chat.post import Post, embed_post, refusal_post
from bot.chat.publisher import Publisher
from bot.chat.responder import Responder
from bot.rules import visibility
from bot.rules.common.events import Finished
from bot.rules.dice import read_faces
from bot.rules.events import Event
from bot.rules.refusal import Refusal
from bot.rules.state import Seat
from bot.service import Service
from bot.service.caller import Caller
from bot.service.encounters import CommandSource
from bot.service.errors import StorageError
from bot.service.steps import Step, is_public

log = logging.getLogger(__name__)

_BYTES_PER_MB = 2**20
_INTERNAL_ERROR = (
    "Something went wrong on the bot's side. /status shows where things stand; the host's log has the cause."
)


class CommandContext:
    """One interaction: who sent it and where, and the ways to answer it. Create it in the task that handles it."""

    def __init__(
        self,
        interaction: discord.Interaction,
        service: Service,
        publisher: Publisher,
        clock: DiscordClock,
        panels: OpenPanels,
    ) -> None:
        self.interaction = interaction
        self.service = service
        self.publisher = publisher
        self.names = publisher.names
        self.names.learn(interaction)
        user = interaction.user
        roles = frozenset(role.id for role in user.roles if role) if isinstance(user, discord.Member) else frozenset()
        seat = Seat(user.id, user.name, interaction.permissions.manage_guild)
        guild_id = interaction.guild_id or 0
        self.caller = Caller(guild_id, interaction.channel_id or 0, seat, roles, interaction.id, str(interaction.id))
        # Whether the bot is a member of this server. In a direct message, where it is only a member's own app, or where
        # a server has added its commands without its bot user, it can reply and do nothing else.
        is_members_own_app = interaction.is_user_integration() and not interaction.is_guild_integration()
        self.is_installed = not is_members_own_app and interaction.client.get_guild(guild_id) is not None
        self.bot_permissions = interaction.app_permissions  # What the bot may do in this channel.
        self.responder = Responder(interaction, self.bot_permissions, clock)
        self._panels = panels
        self._panel: OpenPanel | None = None  # The panel that this interaction has shown, if it has.
        self._task = asyncio.current_task()  # The outbox knows who claimed a step by its task.
        self._has_stored_step = False

    def __str__(self) -> str:
        """Describe the interaction for the log: what it was and where, with none of the member's words."""
        if command := self.interaction.command:
            name = f"/{command.qualified_name}"
        else:
            custom_id = str(dict(self.interaction.data or {}).get("custom_id", "?"))
            prefix_and_action = custom_id.split(":")[:2]
            name = ":".join(prefix_and_action)
        return f"{name} in {self.caller.guild}/{self.caller.channel}"

    @staticmethod
    def of(interaction: discord.Interaction) -> "CommandContext":
        """Return the context that the bot made when it received this interaction."""
        ctx: CommandContext = interaction.extras["reply"]
        return ctx

    @property
    def user(self) -> int:
        """The id of the member who sent the interaction."""
        return self.caller.user

    @property
    def is_from_panel(self) -> bool:
        """Whether the interaction is a tap on a private message."""
        message = self.interaction.message
        return message is not None and message.flags.ephemeral

    @property
    def missing_permissions(self) -> str:
        """What the bot still needs in order to keep a board here, in words.

        It is empty if the bot has it all, and also where the bot has not been added to the server.
        """
        return describe_missing_permissions(self.bot_permissions, self.interaction.channel) if self.is_installed else ""

    async def require_in_time(self) -> None:
        """Raise `Refusal` if the interaction arrived dead. Its member saw it fail, and will send it again."""
        if await self.responder.has_arrived_dead():
            log.info("%s came too late to be answered, and was not applied.", self)
            raise Refusal("That reached me too late, so nothing was changed. Try again.")

    def require_installed(self) -> None:
        """Raise `BotNotInServer`, which gives the invite link, unless the bot is a member of this server."""
        if not self.is_installed:
            raise BotNotInServer(self.interaction.application_id)

    def set_step_token(self, token: str) -> None:
        """Let the member store at most one step under this token, however often they tap the control that it names."""
        self.caller = replace(self.caller, token=f"{self.user}:{token}")

    def close(self) -> None:
        """Clean up after the interaction's task. A step that it stored and never narrated is left to the publisher."""
        self.responder.close()
        # The interaction and this context refer to each other, and would otherwise wait for the garbage collector.
        self.interaction.extras.clear()
        for encounter_id in self.service.encounters.outbox.release_all(self._task):
            self.publisher.schedule(encounter_id)

    # Sending messages

    async def send_private(self, *posts: Post) -> None:
        """Reply with messages that only the member sees."""
        await self._reply(posts, private=True)

    async def send_public(self, *posts: Post) -> None:
        """Reply with messages that the whole channel sees. If the interaction has expired, post them there instead."""
        for post in posts:
            try:
                await self._reply([post], private=False)
            except REQUEST_ERRORS:
                if not self.responder.is_expired or not self.is_installed or self.missing_permissions:
                    raise
                # In the channel it has no "used /command" above it to say whose it is.
                await self.announce(replace(post, content=post.content or f"For <@{self.user}>:"))

    async def show_panel(self, post: Post) -> None:
        """Show a private panel, in place of the one that was tapped if there is one."""
        tapped = self.interaction.message
        if tapped and self.is_from_panel:
            panel = self._panels.get(tapped.id)
            # An earlier tap's picture may be on its way, and must not land after this.
            async with panel.lock:
                await self._reply([post], private=True, replacing=True)
                self._record_panel()
        else:
            await self._reply([post], private=True)
            self._record_panel()

    async def remove_tapped_controls(self) -> None:
        """Take the buttons off the tapped message, which has been answered. This must be the first reply."""
        if tapped := self.interaction.message:
            post = Post(content=tapped.content, embeds=tapped.embeds)
            # The buttons refuse a second answer anyway, so a failure here need not stop the reply that follows.
            with suppress(*REQUEST_ERRORS):
                await self.responder.send([post], private=self.is_from_panel, replacing=True)

    def _record_panel(self) -> None:
        """Note that the message of the first reply shows this interaction's panel."""
        if message_id := self.responder.message_id:
            self._panel = self._panels.get(message_id)
            self._panel.shown_by = self.interaction.id

    async def send_files(self, post: Post) -> None:
        """Reply in private with a post that has files. Raise `Refusal` if Discord would not take them here."""
        if not self.bot_permissions.attach_files:
            raise Refusal("I need Attach Files here to give you a file. Grant it, or use another channel.")
        max_bytes = self.interaction.filesize_limit
        if any(len(upload.content) > max_bytes for upload in post.uploads):
            max_mb = max_bytes / _BYTES_PER_MB
            raise Refusal(f"That file is over the {max_mb:.0f} MB that Discord takes here. Ask the bot's host.")
        await self.send_private(post)

    async def edit_reply(self, post: Post) -> None:
        """Replace the first reply, which must have been sent, with the post.

        If that reply was a panel, and a later tap has replaced it, the post is dropped.
        """
        post = await self._with_names(post)
        if self._panel is None:
            await self.responder.edit_response(post)
            return
        async with self._panel.lock:
            if self._panel.shown_by == self.interaction.id:
                await self.responder.edit_response(post)

    async def open_form(self, modal: discord.ui.Modal) -> None:
        """Open a form. It must be the first reply."""
        await self.responder.send_modal(modal)

    async def announce(self, post: Post) -> None:
        """Post in the channel, but not as a reply, whose "used /command" would show everyone the command's options."""
        if self.is_installed and not self.missing_permissions:
            post = await self._with_names(post)
            for part in post.split(self.bot_permissions):
                await self.publisher.channels.send(self.caller.channel, part, self.bot_permissions)
        else:
            await self.send_private(embed_post("I cannot post in this channel, so nobody else has been told."))

    async def _reply(self, posts: Iterable[Post], *, private: bool, replacing: bool = False) -> None:
        named_posts = [await self._with_names(post) for post in posts]
        await self.responder.send(named_posts, private=private, replacing=replacing)

    async def _with_names(self, post: Post) -> Post:
        """Return the post with names for the mentions in its embeds, looking up the fight only if that takes it."""
        encounter = None
        if self.names.needs_fight(post, self.caller.guild):
            # The reply must go out even if the fight cannot be read.
            with suppress(Refusal):
                encounter = await self.service.encounters.get_latest(self.caller)
        return self.names.fill_in(post, self.caller.guild, encounter.fight if encounter else None)

    # Errors

    async def report_error(self, error: BaseException) -> None:
        """Log an error, unless it is an ordinary refusal, and tell the member in private if Discord allows."""
        self._log_error(error)
        if self._has_stored_step or self.service.encounters.outbox.has_claim(self._task):
            # This must never look like a refusal, or the member would do it again.
            post = embed_post(f"That is done and stored, but my reply did not get through. {advice_for(error)}".strip())
        elif isinstance(error, BotNotInServer):
            post = refusal_post(error, link=error.link)
        elif isinstance(error, Refusal):
            post = refusal_post(error)
        elif _is_delivery_failure(error):
            advice = advice_for(error) or "/status shows where things stand; then try again."
            post = refusal_post(Refusal(f"Discord would not take my reply. {advice}"))
        else:
            post = refusal_post(Refusal(_INTERNAL_ERROR))
        with suppress(*REQUEST_ERRORS):
            await self.send_private(post)

    def _log_error(self, error: BaseException) -> None:
        if isinstance(error, StorageError):
            log.warning("Storage refused %s: %s", self, error.__cause__ or error)
        elif _is_delivery_failure(error):
            log.warning("Discord did not take the reply to %s: %r", self, error)
        elif not isinstance(error, Refusal):
            log.error("%s failed.", self, exc_info=error)

    # Steps of a fight

    async def act(self, order: CommandSource, rolled: str = "") -> None:
        """Make a step in this channel's fight, and reply with it. `rolled` holds the faces of any real dice."""
        step = await self.service.encounters.act(self.caller, order, read_faces(rolled))
        await self.reply_with_step(step)

    async def reply_with_step(self, step: Step, panel: Post | None = None) -> None:
        """Reply with a stored step, after showing `panel` if there is one, and have the board brought up to date.

        Whatever the reply does not tell the channel, by design or because it fails, the publisher posts there.
        """
        if not step.events:
            await self.show_panel(panel or embed_post("That is how things stand already, so nothing changed."))
            return
        outbox = self.service.encounters.outbox
        encounter_row = step.encounter.row
        self._has_stored_step = True
        has_warned = False  # The member has been told why the bot cannot post here.
        try:
            if await self._narrate(step, panel):
                outbox.mark_posted(step.key)
            if missing := self.missing_permissions:
                await self.send_private(
                    embed_post(f"That is done, but I cannot keep the board here without {missing}.")
                )
                has_warned = True
        except REQUEST_ERRORS as error:
            await self.report_error(error)
            has_warned = bool(advice_for(error))
        finally:
            outbox.release(step.key)
            changed_board = encounter_row.shown == encounter_row.seq
            if changed_board:
                should_warn = not has_warned and not self.responder.is_expired
                self.publisher.schedule(encounter_row.id, interaction=self.interaction if should_warn else None)

    async def _narrate(self, step: Step, panel: Post | None) -> bool:
        """Send the replies for a step, and return whether the channel needs to be told no more of it.

        A discreet step is never narrated in a public reply, above which anyone could read the command's options.
        """
        fight = step.encounter.fight
        events = step.events
        secrets = [event for event in events if event.secret]
        # At a live table, the board is enough to show that a fighter has finished its turn.
        is_quiet = fight.options["pace"] == "live" and all(
            event.secret or isinstance(event, Finished) for event in events
        )
        if panel is not None:
            # The panel is the first reply, and the narration follows it.
            await self.show_panel(panel)
            if step.discreet:
                await self._narrate_secrets(step, secrets)
                return is_quiet
        elif step.discreet or is_quiet or not is_public(events):
            posts = narration.posts(fight, events, self.user) or [embed_post("Done.")]
            await self.send_private(*posts)
            return is_quiet
        if not is_quiet:
            await self._reply(narration.posts(fight, events, visibility.PUBLIC), private=False)
        # Marking it here keeps the publisher from repeating the public part if the private part fails.
        self.service.encounters.outbox.mark_posted(step.key)
        await self._narrate_secrets(step, secrets)
        return True

    async def _narrate_secrets(self, step: Step, secrets: list[Event]) -> None:
        """Tell the member, in private, of those secret events that they may know of."""
        if secrets:
            await self.send_private(*narration.posts(step.encounter.fight, secrets, self.user))


def _is_delivery_failure(error: BaseException) -> bool:
    """Return whether a request to Discord failed for a reason other than a bug in the bot."""
    return isinstance(error, REQUEST_ERRORS) and error_code(error) not in INVALID_MESSAGE
