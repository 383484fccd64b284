"""An interaction's own line to Discord: one first answer, due in three seconds, and then follow-ups."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress

import discord

from bot.chat.errors import ALREADY_ANSWERED, REQUEST_ERRORS, TOO_LATE
from bot.chat.post import Post, note
from bot.rules.refusal import Refusal

_THINK_AFTER = 2.0


class Responder:
    def __init__(self, interaction: discord.Interaction, rights: discord.Permissions) -> None:
        self._interaction = interaction
        self._rights = rights
        self._lock = asyncio.Lock()
        self._answered = False
        self._thinking = False  # or may be, if the first answer is still open
        self._too_late: discord.HTTPException | None = None
        self._on_its_way: Callable[[], None] = lambda: None
        self._timer: asyncio.TimerHandle | None = None
        self._deferring: asyncio.Task[None] | None = None

    @property
    def dead(self) -> bool:
        return self._too_late is not None

    def watch(self, on_its_way: Callable[[], None]) -> None:
        """Say "thinking" if the answer is slow. `on_its_way` is called once there is no more hurry."""
        self._on_its_way = on_its_way

        def defer() -> None:
            self._deferring = asyncio.create_task(self._think())

        self._timer = asyncio.get_running_loop().call_later(_THINK_AFTER, defer)

    def close(self) -> None:
        self._on_its_way()
        if self._timer:
            self._timer.cancel()

    @asynccontextmanager
    async def _request(self) -> AsyncIterator[None]:
        """One at a time, and none on a token that Discord has called dead."""
        self._on_its_way()
        async with self._lock:
            if self._too_late:
                raise self._too_late
            try:
                yield
            except discord.HTTPException as error:
                if error.code in TOO_LATE:
                    self._too_late = error
                raise

    async def _think(self) -> None:
        """Always in private, since the answer may yet be a refusal."""
        with suppress(*REQUEST_ERRORS):
            async with self._request():
                if not self._answered:
                    self._thinking = True
                    await self._interaction.response.defer(ephemeral=True, thinking=True)
                    self._answered = True

    async def send(self, posts: Iterable[Post], *, private: bool, replacing: bool = False) -> None:
        for post in posts:
            # A panel stays one message, since a tap replaces it.
            for part in [post] if replacing else post.parts(self._rights):
                async with self._request():
                    if self._answered or not await self._first(part, private, replacing):
                        await self._later(part, private)

    async def _first(self, post: Post, private: bool, replacing: bool) -> bool:
        """False if the post has yet to be shown."""
        response = self._interaction.response
        try:
            if replacing:
                await response.edit_message(**post.fields(self._rights, editing=True))
            else:
                await response.send_message(**post.fields(self._rights), ephemeral=private)
        except discord.HTTPException as error:
            if error.code != ALREADY_ANSWERED:
                raise
            self._answered = True
            # discord.py tries again after a 5xx, so the answer that Discord has is as a rule this very one.
            return not (private or self._thinking)
        self._answered, self._thinking = True, False
        return True

    async def _later(self, post: Post, private: bool) -> None:
        if self._thinking:
            # A follow-up would take the place of "thinking", and be private whatever it asked for.
            first = post if private else note("Done.")
            await self._interaction.edit_original_response(**first.fields(self._rights, editing=True))
            self._thinking = False
            if private:
                return
        await self._interaction.followup.send(**post.fields(self._rights), ephemeral=private)

    async def revise(self, post: Post) -> None:
        async with self._request():
            await self._interaction.edit_original_response(**post.fields(self._rights, editing=True))

    async def form(self, modal: discord.ui.Modal) -> None:
        modal.stop()  # so that discord.py does not keep it: its id is enough
        async with self._request():
            if self._answered:
                raise Refusal("That took too long for Discord to open a form. Choose it again.")
            await self._interaction.response.send_modal(modal)
            self._answered = True
