"""Keeps Discord's rules for answering one interaction.

An interaction takes exactly one initial response, which is due within three seconds. It is a message, an edit of the
tapped message, a form, or a deferral, which Discord shows as "thinking". Everything after it is a follow-up, or an edit
of the initial response. `Responder` chooses among these, so that its caller need only say what to show and to whom.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import discord

from bot.chat.discord_clock import DiscordClock
from bot.chat.errors import INTERACTION_EXPIRED, REQUEST_ERRORS, ErrorCode
from bot.chat.post import Post, embed_post
from bot.rules.refusal import Refusal

_RESPONSE_SECONDS = 3
# This leaves one of Discord's three seconds for the deferral to get there.
_DEFER_AFTER_SECONDS = 2.0


@dataclass(frozen=True)
class SentMessage:
    """A message that was sent or edited in answer to an interaction."""

    id: int
    is_initial_response: bool  # Otherwise it is a follow-up.


class Responder:
    """Makes the requests that answer one interaction, one at a time. `permissions` are the bot's in its channel."""

    def __init__(self, interaction: discord.Interaction, permissions: discord.Permissions, clock: DiscordClock) -> None:
        self._interaction = interaction
        self._permissions = permissions
        self._clock = clock
        self._message_id: int | None = None  # The message that the initial response made or edited, once that is known.
        self._lock = asyncio.Lock()
        self._has_responded = False  # The initial response has been made.
        # "Thinking" is showing. It is also set after a deferral that failed, which Discord may have received anyway.
        self._is_thinking = False
        self._is_thinking_in_public = False
        self._expiry_error: discord.HTTPException | None = None
        self._doubts_clock = False  # The interaction was judged to be dead, so no response should be accepted.
        self._on_responding: Callable[[], None] = lambda: None
        self._defer_timer: asyncio.TimerHandle | None = None
        self._defer_task: asyncio.Task[None] | None = None  # The event loop keeps only a weak reference to a task.

    @property
    def is_expired(self) -> bool:
        """Whether Discord has said that it takes nothing more for this interaction."""
        return self._expiry_error is not None

    @property
    def has_answered(self) -> bool:
        """Whether the member has had an answer that needs nothing after it, which "thinking" does."""
        return self._has_responded and not self._is_thinking

    @property
    def tapped_message(self) -> SentMessage | None:
        """The tapped message, if the initial response edited or acknowledged it, so that the token can delete it."""
        tapped = self._interaction.message
        return SentMessage(tapped.id, is_initial_response=True) if tapped and tapped.id == self._message_id else None

    @property
    def is_surely_late(self) -> bool:
        """Whether the time for the initial response is over, by what Discord has shown of its clock."""
        return self._clock.proven_age(self._interaction.id) > _RESPONSE_SECONDS

    async def has_arrived_dead(self) -> bool:
        """Return whether the interaction came too late to be answered, so that its member has been shown a failure.

        If it only seems so, Discord is asked, by deferring. If even that does not tell, it counts as alive.
        """
        if self.is_surely_late:
            # Should Discord take a reply all the same, the estimate was wrong, and must not turn others away.
            self._doubts_clock = True
            return True
        if self._clock.guessed_age(self._interaction.id) > _RESPONSE_SECONDS:
            await self._defer()
        return self.is_expired

    def start_defer_timer(self, on_responding: Callable[[], None]) -> None:
        """Start the timer that defers the interaction if its initial response is slow.

        `on_responding` is called once there is no more hurry: before each request, and on closing.
        """
        self._on_responding = on_responding

        def start_deferring() -> None:
            self._defer_task = asyncio.create_task(self._defer())

        delay = _DEFER_AFTER_SECONDS - self._clock.proven_age(self._interaction.id)
        self._defer_timer = asyncio.get_running_loop().call_later(delay, start_deferring)

    def close(self) -> None:
        """Stop the timer, because the interaction's handler has ended."""
        self._on_responding()
        if self._defer_timer:
            self._defer_timer.cancel()

    async def send(self, posts: Iterable[Post], *, private: bool, replacing: bool = False) -> list[SentMessage]:
        """Show the posts in order: the first as the initial response if that is still open, and the rest after it.

        With `replacing`, the initial response edits the message that was tapped instead of sending a new one.
        Files are never part of it, since they could take longer to upload than Discord waits. It is a deferral instead.
        The result leaves out a message whose id Discord did not give.
        """
        sent = []
        for post in posts:
            # A panel stays one message, since a tap replaces it.
            parts = [post] if replacing and not self._has_responded else post.split(self._permissions)
            for part in parts:
                async with self._request():
                    if part.uploads and not self._has_responded:
                        await self._start_thinking(private=private, replacing=replacing)
                    if self._has_responded or not await self._try_initial(part, private=private, replacing=replacing):
                        message = await self._follow_up(part, private=private)
                    else:
                        message = self._initial_response()
                if message:
                    sent.append(message)
        return sent

    async def acknowledge_tap(self) -> None:
        """Answer a tap with no message, unless the initial response has been made."""
        async with self._request():
            if not self._has_responded:
                await self._start_thinking(private=True, replacing=True)
                self._is_thinking = False

    async def edit_response(self, post: Post) -> None:
        """Replace the initial response, which must have been made, with the post."""
        async with self._request():
            await self._interaction.edit_original_response(**post.to_kwargs(self._permissions, editing=True))

    async def send_modal(self, modal: discord.ui.Modal) -> None:
        """Open a form. Only an initial response can do so, and this raises `Refusal` if that has been made."""
        # discord.py does not keep a stopped form, and the form's id is enough to route its answer.
        modal.stop()
        async with self._request():
            if self._has_responded:
                raise Refusal("That took too long for Discord to open a form. Choose it again.")
            await self._interaction.response.send_modal(modal)
            self._has_responded = True

    @asynccontextmanager
    async def _request(self) -> AsyncIterator[None]:
        """Guard a request, so that it overlaps no other. Once the interaction has expired, raise that error again."""
        self._on_responding()
        async with self._lock:
            if self._expiry_error:
                raise self._expiry_error
            try:
                yield
            except discord.HTTPException as error:
                if error.code in INTERACTION_EXPIRED:
                    self._expiry_error = error
                raise

    async def _defer(self) -> None:
        """Show "thinking" if nothing has been sent. It is always private, since the answer may yet be a refusal."""
        with suppress(*REQUEST_ERRORS):
            async with self._request():
                if not self._has_responded:
                    await self._start_thinking(private=True)

    async def _start_thinking(self, *, private: bool, replacing: bool = False) -> None:
        """Make the initial response a deferral. With `replacing`, it is the tapped message that waits to be edited."""
        self._is_thinking = True
        self._is_thinking_in_public = not private
        try:
            self._record(await self._interaction.response.defer(ephemeral=private, thinking=not replacing))
        except discord.HTTPException as error:
            # discord.py tries again after a 5xx, and Discord may have had the first try.
            if error.code != ErrorCode.ALREADY_ACKNOWLEDGED:
                raise
        if replacing and self._interaction.message:
            self._message_id = self._interaction.message.id
        self._has_responded = True

    def _initial_response(self) -> SentMessage | None:
        return SentMessage(self._message_id, is_initial_response=True) if self._message_id else None

    def _record(self, callback: discord.InteractionCallbackResponse[Any] | None) -> None:
        """Note which message the initial response is, and what the id of a new one shows of Discord's clock."""
        if self._doubts_clock:
            self._clock.reset()
        self._message_id = callback.message_id if callback else None
        tapped = self._interaction.message
        if self._message_id and (tapped is None or tapped.id != self._message_id):
            self._clock.observe_new_id(self._message_id)

    async def _try_initial(self, post: Post, *, private: bool, replacing: bool) -> bool:
        """Send the post as the initial response. Return False if it must be sent again as a follow-up."""
        response = self._interaction.response
        try:
            if replacing:
                callback = await response.edit_message(**post.to_kwargs(self._permissions, editing=True))
            else:
                callback = await response.send_message(**post.to_kwargs(self._permissions), ephemeral=private)
        except discord.HTTPException as error:
            if replacing and error.code == ErrorCode.UNKNOWN_MESSAGE:
                # The panel was deleted just as it was tapped.
                return await self._try_initial(post, private=private, replacing=False)
            if error.code != ErrorCode.ALREADY_ACKNOWLEDGED:
                raise
            self._has_responded = True
            # discord.py tries again after a 5xx, so the response that Discord has is as a rule this very post, unless
            # it is a deferral. A private post is sent again to be sure, since only one member would see it twice.
            return not (private or self._is_thinking)
        self._record(callback)
        if replacing and self._interaction.message:
            self._message_id = self._interaction.message.id
        self._has_responded = True
        self._is_thinking = False
        return True

    async def _follow_up(self, post: Post, *, private: bool) -> SentMessage | None:
        """Show a post after the initial response, first replacing "thinking" if that is showing."""
        if self._is_thinking:
            # A follow-up would take the place of "thinking", and be as public as that whatever it asked for.
            has_same_audience = private != self._is_thinking_in_public
            if has_same_audience:
                replacement = post
            elif private:
                replacement = embed_post("That did not get through.")
            else:
                replacement = embed_post("Done.")
            await self._interaction.edit_original_response(**replacement.to_kwargs(self._permissions, editing=True))
            self._is_thinking = False
            if has_same_audience:
                return self._initial_response()
        message = await self._interaction.followup.send(
            **post.to_kwargs(self._permissions), ephemeral=private, wait=True
        )
        return SentMessage(message.id, is_initial_response=False)
