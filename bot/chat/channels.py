"""Requests to channels, paced to stay under Discord's limit for the whole bot. Replies to interactions are exempt."""

import asyncio

import discord

from bot.chat.post import Post

_A_SECOND = 40  # of Discord's 50


class Channels:
    def __init__(self, client: discord.Client, *, paced: bool) -> None:
        self._client = client
        self._paced = paced
        self._next_request = 0.0

    async def turn(self) -> None:
        """Wait until one more request may go."""
        if self._paced:
            now = asyncio.get_running_loop().time()
            mine = max(now, self._next_request)
            self._next_request = mine + 1 / _A_SECOND
            if mine > now:
                await asyncio.sleep(mine - now)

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
