"""Commit, then publish: brings each channel up to date with what is stored.

A fight that is behind has one task. However many steps pile up meanwhile, they cost one board, so the backlog is
bounded by the number of fights. What to do is read from the database, so a crash loses none of it.
"""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

import aiohttp
import discord

from bot.chat import board, telling
from bot.chat.post import Post, note
from bot.chat.rights import lacking, rights_in
from bot.rules import codec, view
from bot.rules.commands import End
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.rules.text import escape
from bot.service import Service
from bot.service.caller import Caller
from bot.service.steps import Encounter, waited_for
from bot.store import boards, members
from bot.store import encounters as store
from bot.store.boards import Board
from bot.store.database import StorageTrouble

log = logging.getLogger(__name__)

NETWORK = (aiohttp.ClientError, OSError, asyncio.TimeoutError)
_A_SECOND = 40  # of Discord's 50
_AT_ONCE = 16
_BETWEEN_BOARDS = 1.0
_RETRY_SECONDS = 20
_MOST_CAUGHT_UP = 8
_CHANNEL_GONE = (10003, 10004)
# Deleted, in an archived thread, or edited too often: a new message cures each.
_POST_ANEW = (10008, 50083, 30046)


class Publisher:
    def __init__(self, client: discord.Client, service: Service) -> None:
        self._client = client
        self._service = service
        self._behind: set[int] = set()
        self._to_remind: set[int] = set()
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._retry_at: dict[int, float] = {}
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._next_request = 0.0
        self._paced = service.settings.rate_limits

    @property
    def backlog(self) -> int:
        return len(self._behind)

    def wake(self, encounter: int, *, remind: bool = False) -> None:
        self._behind.add(encounter)
        if remind:
            self._to_remind.add(encounter)
        if encounter not in self._tasks:
            self._tasks[encounter] = asyncio.create_task(self._work(encounter))

    async def catch_up(self) -> None:
        for encounter in await self._service.db.read(boards.behind):
            self.wake(encounter)

    def retry(self) -> None:
        now = self._service.clock()
        for encounter in [e for e, at in self._retry_at.items() if at <= now]:
            del self._retry_at[encounter]
            self.wake(encounter)

    async def stop(self, patience: float) -> None:
        if self._tasks:
            _, late = await asyncio.wait(self._tasks.values(), timeout=patience)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    async def _work(self, encounter: int) -> None:
        try:
            while encounter in self._behind:
                async with self._slots:
                    self._behind.discard(encounter)
                    await self._try(encounter)
                if self._paced:
                    await asyncio.sleep(_BETWEEN_BOARDS)
        finally:
            del self._tasks[encounter]

    async def _try(self, encounter: int) -> None:
        found = None
        try:
            if found := await self._service.encounters.by_id(encounter):
                await self._publish(found)
        except (discord.HTTPException, StorageTrouble, *NETWORK) as error:
            status, code = getattr(error, "status", 500), getattr(error, "code", 0)
            log.warning("Encounter %s was not published: %s", encounter, error)
            if found and code in _CHANNEL_GONE:
                await self._abandon(found)
            elif status >= 500 or status == 429:
                self._retry_at[encounter] = self._service.clock() + _RETRY_SECONDS
        except Exception:
            log.exception("Encounter %s was not published.", encounter)

    async def _abandon(self, encounter: Encounter) -> None:
        """Its channel is gone. Ending the fight lets the characters take their wounds home."""
        service, head = self._service, encounter.head
        with suppress(Refusal):
            if not encounter.fight.ended:
                step = await service.encounters.act(Caller(head.guild, head.channel, REFEREE), End())
                service.encounters.outbox.release(step.key)
                head = step.encounter.head
            for row in await service.db.read(store.unposted, head.id):
                service.encounters.outbox.posted((head.id, row.seq))
            await service.db.run(boards.put, head.id, Board(seq=head.seq))

    async def _turn(self) -> None:
        if self._paced:
            now = asyncio.get_running_loop().time()
            self._next_request = max(now, self._next_request) + 1 / _A_SECOND
            await asyncio.sleep(self._next_request - now - 1 / _A_SECOND)

    async def send(self, channel: int, post: Post, nonce: str | None = None) -> discord.Message:
        await self._turn()
        fields = post.fields(rights_in(self._client, channel)[0])
        if nonce:
            fields["nonce"] = nonce
        return await self._client.get_partial_messageable(channel).send(**fields)

    async def _publish(self, encounter: Encounter) -> None:
        head, outbox = encounter.head, self._service.encounters.outbox
        rights, thread = rights_in(self._client, head.channel)
        if lacking(rights, thread=thread):
            return  # Whoever acts next is told, and their step wakes this again.
        settled = outbox.settled(head.id)
        rows, shown = await self._service.db.read(lambda sql: (store.unposted(sql, head.id), boards.get(sql, head.id)))
        settled |= outbox.settled(head.id)
        await self._post_steps(encounter, [row for row in rows if row.seq not in settled and row.seq <= head.seq])
        seen = view.view(encounter.fight)
        if shown.seq < head.shown:
            await self._post_board(encounter, seen, shown, rights)
        if head.id in self._to_remind:
            self._to_remind.discard(head.id)
            if head.due_at and (people := waited_for(seen)):
                text = f"{_mentions(people)} ⌛ The deadline is <t:{int(head.due_at)}:R>."
                await self.send(head.channel, Post(content=text, pings=people))

    async def _post_steps(self, encounter: Encounter, rows: list[store.StepRow]) -> None:
        head, outbox = encounter.head, self._service.encounters.outbox
        # Those that piled up go as one telling, so that coming back is no flood.
        for batch in [rows] if len(rows) > _MOST_CAUGHT_UP else [[row] for row in rows]:
            events = [event for row in batch for event in codec.load_events(row.events)]
            for index, post in enumerate(telling.posts(encounter.fight, events)):
                try:
                    await self.send(head.channel, post, f"{head.id:x}.{batch[-1].seq:x}.{index}")
                except discord.HTTPException as error:
                    if error.code not in (200000, 50035):
                        raise
                    # AutoMod, or a fault of ours. It would fail the same way for ever, and hold up all that follows.
                    log.warning("A step of encounter %s was refused: %s", head.id, error)
                    await self.send(head.channel, Post(content="Discord would not take this step. /recap has it."))
            for row in batch:
                outbox.posted((head.id, row.seq))

    async def _post_board(self, encounter: Encounter, seen: view.View, old: Board, rights: discord.Permissions) -> None:
        head, service = encounter.head, self._service
        people = waited_for(seen)
        newly = [user for user in people if old.window != seen.window or user not in old.called]
        calling = bool(newly) and seen.options["pace"] == "chat"
        post = board.board(encounter, seen)
        if board.has_picture(seen) and service.settings.pictures and rights.attach_files and rights.embed_links:
            post.show(await board.picture(seen.scene))
        channel = self._client.get_partial_messageable(head.channel)
        new = replace(old, seq=head.seq, window=seen.window, called=tuple(people))
        if old.message and not calling:
            try:
                await self._turn()
                await channel.get_partial_message(old.message).edit(**post.fields(rights, editing=True))
                await service.db.run(boards.put, head.id, new)
                return
            except discord.HTTPException as error:
                if error.code not in _POST_ANEW:
                    raise
        if calling:
            post.content, post.pings = _mentions(newly), newly
        message = await self.send(head.channel, post, f"{head.id:x}b{head.seq:x}.{(old.message or 0) % 251:x}")
        await service.db.run(boards.put, head.id, replace(new, message=message.id))
        if old.message and old.message != message.id:
            with suppress(discord.HTTPException):
                await self._turn()
                await channel.get_partial_message(old.message).delete()
        if calling:
            await self._send_dms(encounter, seen, newly, message.id)

    async def _send_dms(self, encounter: Encounter, seen: view.View, users: list[int], message: int) -> None:
        head = encounter.head
        link = f"https://discord.com/channels/{head.guild}/{head.channel}/{message}"
        text = f"You are awaited: {escape(board.stage(encounter, seen))}. [Go to the board]({link})"
        for user in await self._service.db.read(members.wanting_dms, users):
            try:
                await self._turn()
                dm = await self._client.create_dm(discord.Object(user))
                await self.send(dm.id, note(f"{text}\n/notify turns these messages off.", escape(seen.name)))
            except discord.HTTPException as error:
                # They have been pinged in the channel anyway. Closed DMs are not tried again.
                if error.code in (50007, 50278):
                    await self._service.db.run(members.set_dms, user, False)


def _mentions(users: list[int]) -> str:
    return " ".join(f"<@{user}>" for user in users[:60])
