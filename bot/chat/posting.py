"""One pass over one fight's channel: the steps that it has not been told, then the board, then a reminder."""

import logging
from dataclasses import dataclass, replace

import discord

from bot.chat import board, narration
from bot.chat.channels import Channels
from bot.chat.errors import AUTOMOD, DMS_CLOSED, OUR_BUG, POST_ANEW, REQUEST_ERRORS, code_of, is_transient
from bot.chat.markup import escape
from bot.chat.post import Post, note
from bot.rules import view
from bot.service import Service
from bot.service.rows import BoardRow, StepRow
from bot.service.steps import Encounter, events_of, waited_for

log = logging.getLogger(__name__)

_MOST_CAUGHT_UP = 8
_LINGER = 0.05  # seconds, in the hope of sharing a step's commit


@dataclass
class Posting:
    service: Service
    channels: Channels
    encounter: Encounter
    rights: discord.Permissions
    shown: BoardRow  # as it is stored

    async def _send(self, post: Post, nonce: str) -> discord.Message:
        head = self.encounter.head
        return await self.channels.send(head.channel, post, self.rights, f"{head.id:x}{nonce}")

    async def _record(self, new: BoardRow) -> None:
        delay = _LINGER if self.service.settings.rate_limits else 0
        await self.service.boards.record(self.encounter.id, self.shown, new, delay)
        self.shown = new

    async def steps(self, rows: list[StepRow]) -> None:
        # Those that piled up go as one telling, so that coming back is no flood.
        for batch in [rows] if len(rows) > _MOST_CAUGHT_UP else [[row] for row in rows]:
            posts = narration.posts(self.encounter.fight, [event for row in batch for event in events_of(row)])
            for index, post in enumerate(part for whole in posts for part in whole.parts(self.rights)):
                nonce = f"{'.' if len(batch) == 1 else '+'}{batch[-1].seq:x}.{index:x}"
                try:
                    await self._send(post, nonce)
                except discord.HTTPException as error:
                    if error.code not in (AUTOMOD, *OUR_BUG):
                        raise
                    # It would fail the same way for ever, and hold up all that follows.
                    log.warning("A step of encounter %s was refused: %s", self.encounter.id, error)
                    await self._send(Post(content="Discord would not take this step. /recap has it."), f"{nonce}x")
            for row in batch:
                self.service.encounters.outbox.posted((self.encounter.id, row.seq))

    async def board(self, *, unsure: bool) -> bool:
        """False if it takes another pass. `unsure` says that a board may have been posted and never recorded."""
        await self._remove_old_board()
        head, old = self.encounter.head, self.shown
        if old.seq >= head.shown:
            return True
        seen = view.view(self.encounter.fight)
        people = waited_for(seen)
        newly = [user for user in people if old.window != seen.window or user not in old.called]
        calling = bool(newly) and seen.options["pace"] == "chat"
        post = await self._draw(seen)
        new = BoardRow(old.message, head.seq, seen.window, tuple(people))
        if old.message and not calling and await self._edit(old.message, post):
            await self._record(new)
            return True
        if calling:
            post.content, post.pings = _mentions(newly), newly
        # The nonce names the board that this one follows, so an earlier try is found, and not left lying about.
        message = await self._send(post, f"b{(old.message or 0) % 0xFFFFFFFB:x}")
        new = replace(new, message=message.id, stale=old.message)
        # With no board on record and steps behind it, the fight may have been imported over its own self.
        if unsure := unsure or (old.message is None and head.seq > 0):
            new = replace(new, seq=-1, called=new.called if message.content.startswith(post.content) else ())
        await self._record(new)
        await self._remove_old_board()
        if calling and new.called:
            await self._send_dms(seen, newly, message.id)
        return not unsure

    async def _draw(self, seen: view.View) -> Post:
        post, rights = board.board(self.encounter, seen), self.rights
        if board.has_picture(seen) and self.service.settings.pictures and rights.attach_files and rights.embed_links:
            try:
                post.show(await board.picture(seen.scene))
            except Exception:
                # A board without its picture is better than one that never moves again.
                log.exception("The map of encounter %s could not be drawn.", self.encounter.id)
        return post

    async def _edit(self, message: int, post: Post) -> bool:
        try:
            await self.channels.edit(self.encounter.head.channel, message, post, self.rights)
        except discord.RateLimited:  # a long wait, which is how Discord rations edits to old messages
            return False
        except discord.HTTPException as error:
            if error.code not in POST_ANEW:
                raise
            return False
        return True

    async def _remove_old_board(self) -> None:
        if stale := self.shown.stale:
            try:
                await self.channels.delete(self.encounter.head.channel, stale)
            except discord.HTTPException as error:
                if is_transient(error):
                    raise
            await self._record(replace(self.shown, stale=None))

    async def _send_dms(self, seen: view.View, users: list[int], message: int) -> None:
        head = self.encounter.head
        link = f"https://discord.com/channels/{head.guild}/{head.channel}/{message}"
        text = f"You are awaited: {escape(board.stage(self.encounter, seen))}. [Go to the board]({link})"
        for user in await self.service.members.wanting_dms(users):
            try:
                await self.channels.whisper(user, note(f"{text}\n/notify turns these messages off.", escape(seen.name)))
            except REQUEST_ERRORS as error:
                # They have been pinged in the channel anyway. Closed DMs are not tried again.
                if code_of(error) in DMS_CLOSED:
                    await self.service.members.record_dms_closed(user)

    async def reminder(self) -> None:
        head = self.encounter.head
        # With a reminder still to come, the deadline is no longer the one that this is for.
        if head.due_at and head.remind_at is None and (people := waited_for(view.view(self.encounter.fight))):
            text = f"{_mentions(people)} ⌛ The deadline is <t:{int(head.due_at)}:R>."
            await self._send(Post(content=text, pings=people), f"r{int(head.due_at):x}")


def _mentions(users: list[int]) -> str:
    return " ".join(f"<@{user}>" for user in users[:60])
