"""A bot at a simulated table: members type and click, and each gets back all that it caused."""

import asyncio
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import discord

from bot.practice import acts
from bot.practice.acts import Act
from bot.practice.memory import recall, remember
from bot.practice.messages import Control, Message, Modal, Outcome
from bot.practice.options import Files
from bot.practice.sim import Json, Record, Stage
from bot.practice.world import World
from bot.rules.refusal import Refusal

MakeBot = Callable[[], discord.Client]

_MOST_LEAPS = 120


class Table(World):
    """`async with Table(make_bot) as table`. Every awaited method returns once the bot has nothing left to do.

    The clock stands still between calls to `advance`. `memory` is a file that keeps the channel between runs, and
    `patience` is how many real seconds the bot may stay busy.
    """

    def __init__(self, make_bot: MakeBot, *, memory: Path | None = None, patience: float = 60) -> None:
        super().__init__()
        self._make_bot = make_bot
        self._memory = memory
        self._patience = patience
        self._seen: list[Message] = []
        self.discord.watchers.append(lambda message, edited: self._seen.append(self.shown(message, edited)))

    async def __aenter__(self) -> Self:
        if self._memory:
            recall(self, self._memory)
        self.stage = Stage(self._make_bot(), self.discord, self._patience)
        try:
            await self.stage.start()
            # A bot that remembers its last sync skips this one, and a new simulation knows no commands.
            if not self.discord.commands and (tree := getattr(self.bot, "tree", None)):
                await tree.sync()
            await self.settle()
        except BaseException:
            await self._stop()
            raise
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._stop()
        if self._memory:
            remember(self, self._memory)

    async def _stop(self) -> None:
        try:
            await self._ask("rest")
        finally:
            await self.stage.shutdown()

    async def _ask(self, method: str, *arguments: object) -> Any:
        with self.stage.time_context():
            return await getattr(self.bot, method)(*arguments) if hasattr(self.bot, method) else None

    @property
    def bot(self) -> discord.Client:
        return self.stage.bot

    @property
    def now(self) -> datetime:
        return self.stage.now()

    async def state(self, channel: int | None = None) -> Json | None:
        """The DN's view of the channel's fight."""
        state: Json | None = await self._ask("dn_state", channel or self.channel)
        return state

    async def type(self, member: str, line: str, channel: int | None = None, files: Files | None = None) -> Outcome:
        """Type a slash command, or `click LABEL`. `files` holds the attachments by name, or is their folder."""
        return await self._try(lambda: acts.line(self, member, line, channel or self.channel, files or {}))

    async def click(self, member: str, label: str, channel: int | None = None) -> Outcome:
        return await self._try(lambda: acts.press(self, member, self.control(member, label, channel)))

    def control(self, member: str, label: str, channel: int | None = None) -> Control:
        """The button or option that `click` would press."""
        return acts.find_control(self, member, label, channel or self.channel)

    async def submit(self, member: str, modal: Modal, values: Mapping[str, object]) -> Outcome:
        return await self._try(lambda: acts.submit(self, member, modal, values))

    async def suggest(
        self, member: str, command: str, option: str, typed: str = "", /, channel: int | None = None, **filled: object
    ) -> dict[str, Any]:
        """An option's suggestions, from the name shown to the value sent. Write `as_` for the option `as`."""
        so_far = {name.rstrip("_"): str(value) for name, value in filled.items()} | {option: typed}
        record, payload = acts.autocomplete(self, member, command, option, so_far, channel or self.channel).open(self)
        await self._deliver([(record, payload)])
        return {choice["name"]: choice["value"] for choice in record.autocomplete_choices or []}

    async def advance(self, seconds: float) -> Outcome:
        """Let time pass, a second at a time, or in 120 equal leaps when that is fewer."""
        leaps = max(1, min(math.ceil(seconds), _MOST_LEAPS))
        for _ in range(leaps):
            # The extra microsecond keeps a timer that is due on the second from missing by a rounding error.
            await self.stage.leap(seconds / leaps + 1e-6)
        return await self.settle()

    async def restart(self, *, downtime: float = 0) -> Outcome:
        """Stop the bot and start a new one, `downtime` seconds later."""
        await self._ask("rest")
        self.discord.advance_clock(downtime)
        await self.stage.restart_bot(self._make_bot())
        return await self.settle()

    async def settle(self) -> Outcome:
        """Let the bot finish, and return what it has posted since the last outcome."""
        return _outcome(await self._deliver([]), self.channel, None)

    async def _try(self, prepare: Callable[[], Act]) -> Outcome:
        try:
            act = prepare()
        except Refusal as refusal:
            return Outcome(ok=False, private=refusal.message, notice=refusal.message)
        return (await self._send([act.open(self)]))[0]

    async def _deliver(self, interactions: Sequence[tuple[Record, Json]]) -> list[Message]:
        """Send them all at once, and return every version of every message that followed."""
        # Sent from this task, the bot's work would count as its child, and a crash would not be logged until it ends.
        for _, payload in interactions:
            asyncio.get_running_loop().call_soon(self.discord.emit, "INTERACTION_CREATE", payload)
        await self.stage.settle()
        seen, self._seen = self._seen, []
        return seen

    async def _send(self, interactions: Sequence[tuple[Record, Json]]) -> list[Outcome]:
        seen = await self._deliver(interactions)
        batch = {record.id for record, _ in interactions}
        outcomes = []
        for record, payload in interactions:
            others = batch - {record.id}
            mine = [message for message in seen if message.interaction not in others]
            outcome = _outcome(mine, record.channel_id, self.discord.users[record.user_id].name)
            replies = {record.message_id, *record.followup_ids}
            ok = not any(message.refusal and message.id in replies for message in outcome.messages)
            modal = Modal(record.channel_id, record.modal, payload.get("message")) if record.modal else None
            notice = f"(form {modal.title}: {', '.join(modal.fields)})" if modal else ""
            if self._unanswered(record):
                ok, notice = False, "The application did not respond."
            private = "\n".join(filter(None, (outcome.private, notice)))
            outcomes.append(replace(outcome, ok=ok, modal=modal, private=private, notice=notice))
        return outcomes

    def _unanswered(self, record: Record) -> bool:
        thinking = record.loading and record.message_id in self.discord.messages.get(record.channel_id, {})
        return thinking or not record.responded


def _outcome(seen: Sequence[Message], channel: int, member: str | None) -> Outcome:
    last: dict[int, Message] = {}
    for version in seen:
        first = last.get(version.id, version)
        last[version.id] = replace(version, edited=first.edited, pings=first.pings)
    messages = tuple(message for message in last.values() if message.text)
    public = [m for m in messages if m.channel == channel and not m.ephemeral]
    private = [m for m in messages if member and m.only_for == member and m not in public]
    return Outcome(
        ok=True,
        public="\n".join(message.text for message in public),
        private="\n".join(message.text for message in private),
        pings=tuple(dict.fromkeys(name for message in public for name in message.pings)),
        files={name: content for message in public + private for name, content in message.files.items()},
        messages=messages,
    )
