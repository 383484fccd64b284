"""Keeps Discord's rules for answering one interaction.

An interaction takes exactly one initial response, which is due within three seconds. It is a message, an edit of the
tapped message, a form, or a deferral, which Discord shows as "thinking". Everything after it is a follow-up, or an edit
of the initial response. `Responder` chooses among these, so that its caller need only say what to show and to whom.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress

import discord

from bot.chat.errors import INTERACTION_EXPIRED, REQUEST_ERRORS, ErrorCode
from bot.chat.post import Post, embed_post
from bot.rules.refusal import Refusal

# This leaves one of Discord's three seconds for the deferral to get there.
_DEFER_AFTER_SECONDS = 2.0


class Responder:
    """Makes the requests that answer one interaction, one at a time. `permissions` are the bot's in its channel."""

    def __init__(self, interaction: discord.Interaction, permissions: discord.Permissions) -> None:
        self._interaction = interaction
        self._permissions = permissions
        self._lock = asyncio.Lock()
        self._has_responded = False  # The initial response has been made.
        # "Thinking" is showing. It is also set after a deferral that failed, which Discord may have received anyway.
        self._is_thinking = False
        self._expiry_error: discord.HTTPException | None = None
        self._on_responding: Callable[[], None] = lambda: None
        self._defer_timer: asyncio.TimerHandle | None = None
        self._defer_task: asyncio.Task[None] | None = None  # The event loop keeps only a weak reference to a task.

    @property
    def is_expired(self) -> bool:
        """Whether Discord has said that it takes nothing more for this interaction."""
        return self._expiry_error is not None

    def start_defer_timer(self, on_responding: Callable[[], None]) -> None:
        """Start the timer that defers the interaction if its initial response is slow.

        `on_responding` is called once there is no more hurry: before each request, and on closing.
        """
        self._on_responding = on_responding

        def start_deferring() -> None:
            self._defer_task = asyncio.create_task(self._defer())

        self._defer_timer = asyncio.get_running_loop().call_later(_DEFER_AFTER_SECONDS, start_deferring)

    def close(self) -> None:
        """Stop the timer, because the interaction's handler has ended."""
        self._on_responding()
        if self._defer_timer:
            self._defer_timer.cancel()

    async def send(self, posts: Iterable[Post], *, private: bool, replacing: bool = False) -> None:
        """Show the posts in order: the first as the initial response if that is still open, and the rest after it.

        With `replacing`, the initial response edits the message that was tapped instead of sending a new one.
        """
        for post in posts:
            # A panel stays one message, since a tap replaces it.
            parts = [post] if replacing else post.split(self._permissions)
            for part in parts:
                async with self._request():
                    if self._has_responded or not await self._try_initial(part, private=private, replacing=replacing):
                        await self._follow_up(part, private=private)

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
                    self._is_thinking = True
                    await self._interaction.response.defer(ephemeral=True, thinking=True)
                    self._has_responded = True

    async def _try_initial(self, post: Post, *, private: bool, replacing: bool) -> bool:
        """Send the post as the initial response. Return False if it must be sent again as a follow-up."""
        response = self._interaction.response
        try:
            if replacing:
                await response.edit_message(**post.to_kwargs(self._permissions, editing=True))
            else:
                await response.send_message(**post.to_kwargs(self._permissions), ephemeral=private)
        except discord.HTTPException as error:
            if error.code != ErrorCode.ALREADY_ACKNOWLEDGED:
                raise
            self._has_responded = True
            # discord.py tries again after a 5xx, so the response that Discord has is as a rule this very post, unless
            # it is a deferral. A private post is sent again to be sure, since only one member would see it twice.
            return not (private or self._is_thinking)
        self._has_responded = True
        self._is_thinking = False
        return True

    async def _follow_up(self, post: Post, *, private: bool) -> None:
        """Show a post after the initial response, first replacing "thinking" if that is showing."""
        if self._is_thinking:
            # A follow-up would take the place of "thinking", and be private whatever it asked for.
            replacement = post if private else embed_post("Done.")
            await self._interaction.edit_original_response(**replacement.to_kwargs(self._permissions, editing=True))
            self._is_thinking = False
            if private:
                return
        await self._interaction.followup.send(**post.to_kwargs(self._permissions), ephemeral=private)
