"""Requests to channels, paced to stay under Discord's limit for the whole bot. Replies to interactions are exempt."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import discord

from bot.chat.post import Post

_A_SECOND = 40  # of Discord's 50
_GIVE_WAY = 0.1  # seconds at most, for each request. As much may be made up afterwards.


class Channels:
    def __init__(self, client: discord.Client, *, paced: bool) -> None:
        self._client = client
        self._paced = paced
        self._queue = asyncio.Lock()
        self._next_request = 0.0
        self._replies: set[object] = set()
        self._lull = asyncio.Event()

    def give_way(self) -> Callable[[], None]:
        """A reply is being worked out, and unlike a board it cannot wait. Call the result once it is on its way."""
        self._replies.add(reply := object())
        self._lull.clear()

        def done() -> None:
            self._replies.discard(reply)
            if not self._replies:
                self._lull.set()

        return done

    async def turn(self) -> None:
        """Wait until one more request may go."""
        if not self._paced:
            return
        clock = asyncio.get_running_loop().time
        async with self._queue:
            await asyncio.sleep(self._next_request - clock())
            if self._replies:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_GIVE_WAY):
                        await self._lull.wait()
            self._next_request = max(self._next_request, clock() - _GIVE_WAY) + 1 / _A_SECOND

    async def send(self, channel: int, post: Post, rights: discord.Permissions, nonce: str = "") -> discord.Message:
        """For some minutes, Discord answers a nonce that it has seen with the earlier message, and posts nothing."""
        await self.turn()
        fields = post.fields(rights)
        if nonce:
            fields["nonce"] = nonce
        return await self._client.get_partial_messageable(channel).send(**fields)

    async def edit(self, channel: int, message: int, post: Post, rights: discord.Permissions) -> None:
        await self.turn()
        await self._message(channel, message).edit(**post.fields(rights, editing=True))

    async def delete(self, channel: int, message: int) -> None:
        await self.turn()
        await self._message(channel, message).delete()

    async def whisper(self, user: int, post: Post) -> None:
        await self.turn()
        dm = await self._client.create_dm(discord.Object(user))
        await self.send(dm.id, post, discord.Permissions.all())

    def _message(self, channel: int, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel).get_partial_message(message)
