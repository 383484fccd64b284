"""Keeps each called check's message up to date, as one part of a pass over its encounter.

A record holds a digest of what its message shows, so a message is edited only when that would change it.
"""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import discord

from bot.chat import call_message
from bot.chat.component_ids import short_key
from bot.chat.errors import is_content_refusal, is_transient
from bot.chat.post import Post
from bot.rules.calls.state import Call
from bot.service.rows import CallPostRow

if TYPE_CHECKING:
    from bot.chat.publish_pass import PublishPass

log = logging.getLogger(__name__)

Result = TypeVar("Result")


@dataclass
class CallPublisher:
    """Posts and edits the messages of one encounter's calls. Passing faults are left to the publisher."""

    publish_pass: "PublishPass"
    was_interrupted: bool  # An earlier pass may have sent a message and never recorded it.

    async def publish(self) -> None:
        """Post the new calls, edit those that have changed, and take the buttons off any that were undone."""
        encounter, records = self.publish_pass.encounter, self.publish_pass.service.call_posts
        rows = {row.key: row for row in await records.list_for(encounter)}
        for call in encounter.fight.calls:
            if row := rows.pop(call.key, None):
                await self._update(call, row)
        if rows:
            for row in await records.list_undone(encounter):
                await self._try_to_edit(row, call_message.withdrawn_post())
                await records.forget(row)

    async def _update(self, call: Call, row: CallPostRow) -> None:
        post = call_message.call_post(self.publish_pass.encounter, call, row.due_at)
        digest = short_key((post.content, post.embeds[0].description, [len(buttons) for buttons in post.rows]))
        if digest == row.digest:
            return
        if not await self._try_to_edit(row, post):
            # Those who are called are pinged only once, even if the message has to be sent again.
            row = await self._send(row, replace(post, pings=()) if row.message else post)
            if self.was_interrupted:
                # Discord may have answered with the earlier try, which shows an earlier step.
                await self._try_to_edit(row, post)
        await self.publish_pass.service.call_posts.record_posted(replace(row, digest=digest))

    async def _try_to_edit(self, row: CallPostRow, post: Post) -> bool:
        """Edit a call's message into the post. Return False if it has none, or if Discord will not have it edited."""
        if row.message is None:
            return False
        permissions = self.publish_pass.permissions_in(row.channel)
        edit = partial(self.publish_pass.channels.edit, row.channel, row.message, permissions=permissions)
        try:
            await self._show(replace(post, pings=()), edit)
        except discord.RateLimited:
            # Discord asks for a long wait, which is how it rations edits to old messages.
            return False
        except discord.HTTPException as error:
            if is_transient(error):
                raise
            return False
        return True

    async def _send(self, row: CallPostRow, post: Post) -> CallPostRow:
        """Send a call's message, and return its new record. If its channel is closed, it goes beside the board."""
        publish_pass = self.publish_pass
        board_channel = publish_pass.encounter.row.channel
        nonce = f"{row.encounter:x}c{short_key((row.key, row.message))}"
        permissions = publish_pass.permissions_in(row.channel)
        send = partial(publish_pass.channels.send, row.channel, permissions=permissions, nonce=nonce)
        try:
            message = await self._show(post, send)
        except discord.HTTPException as error:
            if is_transient(error) or row.channel == board_channel:
                raise
            return await self._send(replace(row, channel=board_channel), post)
        if row.channel == board_channel:
            publish_pass.on_post(message.id)
        return replace(row, message=message.id)

    async def _show(self, post: Post, show: Callable[[Post], Awaitable[Result]]) -> Result:
        """Call `show` with the post, or with a plainer one if Discord refuses it for its content."""
        encounter, names = self.publish_pass.encounter, self.publish_pass.names
        try:
            return await show(names.fill_in(post, encounter.row.guild, encounter.fight))
        except discord.HTTPException as error:
            if not is_content_refusal(error):
                raise
            log.warning("A call of encounter %s was refused: %s", encounter.id, error)
        return await show(names.fill_in(call_message.plainer_post(post), encounter.row.guild, encounter.fight))
