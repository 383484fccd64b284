"""A bot at a simulated table: members type and click, and each gets back all that it caused."""

import asyncio
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import discord

from bot.practice import interactions
from bot.practice.form_choices import resolve_choices
from bot.practice.interactions import PreparedInteraction
from bot.practice.memory import load_channel, save_channel
from bot.practice.messages import Control, Message, Modal, Outcome
from bot.practice.options import Files
from bot.practice.sim import BotRunner, Delivery, InteractionRecord, Json
from bot.practice.syntax import split_first_word
from bot.practice.world import World
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name

# A function that returns a new bot, which has not been started. It is called again for each restart.
MakeBot = Callable[[], discord.Client]

_MAX_CLOCK_STEPS = 120
_DN_PANEL_LABEL = "DN panel"


class Table(World):
    """A running bot in a `World`, and the things that members can do to it.

        async with Table(make_bot) as table:
            outcome = await table.type("ana", "/roll dice:1d20")

    Every awaited method returns once the bot has nothing left to do, which may take up to `patience` real
    seconds. The clock stands still between calls to `advance`. `memory` is a file that keeps the channel between runs.
    """

    def __init__(self, make_bot: MakeBot, *, memory: Path | None = None, patience: float = 60) -> None:
        super().__init__()
        self._make_bot = make_bot
        self._memory = memory
        self._patience = patience
        # Every version of every message since the last outcome.
        self._unreported: list[Message] = []
        self.discord.watchers.append(
            lambda message, edited: self._unreported.append(self.to_message(message, edited=edited))
        )

    async def __aenter__(self) -> Self:
        if self._memory:
            load_channel(self, self._memory)
        self.runner = BotRunner(self._make_bot(), self.discord, self._patience)
        try:
            await self.runner.start()
            # A bot that remembers its last sync skips this one, and a new simulation knows no commands.
            tree = getattr(self.bot, "tree", None)
            if tree and not self.discord.commands:
                await tree.sync()
            await self.settle()
        except BaseException:
            await self._stop()
            raise
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self._stop()
        if self._memory:
            save_channel(self, self._memory)

    @property
    def bot(self) -> discord.Client:
        """The running bot. After `restart` it is another object."""
        return self.runner.bot

    @property
    def now(self) -> datetime:
        """The time on the simulated clock."""
        return self.runner.now()

    async def state(self, channel: int | None = None) -> Json | None:
        """Return the DN's view of the channel's fight as JSON, or None if the channel has no fight."""
        state: Json | None = await self._call_bot("get_dn_view", channel or self.channel)
        return state

    async def party(self, channel: int | None = None) -> Json | None:
        """Return the members and the stash of the channel's party as JSON, or None if it has no party."""
        party: Json | None = await self._call_bot("get_party_view", channel or self.channel)
        return party

    async def type(self, member: str, line: str, channel: int | None = None, files: Files | None = None) -> Outcome:
        """Type a slash command, or `click LABEL`. `files` holds the attachments by name, or is their folder."""
        word, rest = split_first_word(line)
        if word.casefold().removesuffix(":") == "click":
            await self._turn_to_dn_panel(member, rest, channel)
        return await self._try_to_send(
            lambda: interactions.parse_line(self, member, line, channel or self.channel, files or {})
        )

    async def click(self, member: str, label: str, channel: int | None = None) -> Outcome:
        """Press a button or pick a select's option, in the newest message that offers it. Part of a label will do."""
        return await self._try_to_send(lambda: interactions.press(self, member, self.control(member, label, channel)))

    def control(self, member: str, label: str, channel: int | None = None) -> Control:
        """Return the button or option that `click` would press. If there is none, this raises `Refusal`."""
        return interactions.find_control(self, member, label, channel or self.channel)

    async def submit(self, member: str, modal: Modal, values: Mapping[str, object]) -> Outcome:
        """Fill in the modal of an earlier outcome, and send it. The keys of `values` are labels or custom ids."""
        return await self._try_to_send(lambda: interactions.submit(self, member, modal, resolve_choices(modal, values)))

    async def suggest(
        self, member: str, command: str, option: str, typed: str = "", /, channel: int | None = None, **filled: object
    ) -> dict[str, Any]:
        """Return an option's autocomplete suggestions, as a mapping from the name shown to the value sent.

        `typed` is the option's text so far, and `filled` holds the other options. Write `as_` for the option `as`.
        """
        options = {name.rstrip("_"): str(value) for name, value in filled.items()}
        options[option] = typed
        record, payload = interactions.autocomplete(
            self, member, command, option, options, channel or self.channel
        ).register(self)
        await self._deliver([(record, payload)])
        return {choice["name"]: choice["value"] for choice in record.autocomplete_choices or []}

    async def advance(self, seconds: float) -> Outcome:
        """Let time pass, and return what the bot posted meanwhile.

        The clock moves a second at a time, or in 120 equal steps when that is fewer.
        """
        steps = max(1, min(math.ceil(seconds), _MAX_CLOCK_STEPS))
        for _ in range(steps):
            # The extra microsecond keeps a timer that is due on the second from missing by a rounding error.
            await self.runner.jump_clock(seconds / steps + 1e-6)
        return await self.settle()

    async def restart(self, *, downtime: float = 0, meanwhile: Callable[[], object] | None = None) -> Outcome:
        """Stop the bot, start a new one `downtime` seconds later, and return what was posted meanwhile.

        `meanwhile` is called while no bot is running, so that neither hears of what it changes.
        """
        await self._call_bot("shut_down")
        if meanwhile:
            with self.discord.bot_offline():
                meanwhile()
        self.discord.advance_clock(downtime)
        await self.runner.restart_bot(self._make_bot())
        return await self.settle()

    async def settle(self) -> Outcome:
        """Let the bot finish, and return what it has posted since the last outcome."""
        return _summarize(await self._deliver([]), self.channel, member=None)

    async def _turn_to_dn_panel(self, member: str, label: str, channel: int | None) -> None:
        """Press the member's button "DN panel", if they have one and no message offers this label.

        After a step the DN is shown the next foe's panel, whereas a script may go on with one of the DN's own orders.
        """
        controls = [control for message in self.messages(member, channel) for control in message.controls]
        wanted = fold_name(label)
        if any(wanted in fold_name(control.label) for control in controls):
            return
        if buttons := [control for control in controls if control.label == _DN_PANEL_LABEL]:
            await self._try_to_send(lambda: interactions.press(self, member, buttons[-1]))

    async def _stop(self) -> None:
        try:
            await self._call_bot("shut_down")
        finally:
            await self.runner.shutdown()

    async def _call_bot(self, method: str, *arguments: object) -> Any:
        """Call one of the bot's methods on the simulated clock. Return None if this bot has no such method."""
        if not hasattr(self.bot, method):
            return None
        with self.runner.time_context():
            return await getattr(self.bot, method)(*arguments)

    async def _try_to_send(self, prepare: Callable[[], PreparedInteraction]) -> Outcome:
        """Send the interaction that `prepare` returns. If the client refuses to send it, that is the outcome."""
        try:
            prepared = prepare()
        except Refusal as refusal:
            return Outcome(ok=False, private=refusal.message, notice=refusal.message)
        (outcome,) = await self._send([prepared.register(self)])
        return outcome

    async def _send(self, deliveries: Sequence[Delivery]) -> list[Outcome]:
        """Send these interactions all at once, and return the outcome of each.

        A reply belongs to its own interaction's outcome. A message that replies to none of them is in every outcome.
        """
        versions = await self._deliver(deliveries)
        interaction_ids = {record.id for record, _ in deliveries}
        outcomes = []
        for record, payload in deliveries:
            other_ids = interaction_ids - {record.id}
            own_versions = [message for message in versions if message.interaction not in other_ids]
            outcomes.append(self._outcome_of(record, payload, own_versions))
        return outcomes

    async def _deliver(self, deliveries: Sequence[Delivery]) -> list[Message]:
        """Send these interactions all at once, and return every version of every message since the last outcome.

        A private message that came and went meanwhile is left out.
        """
        # Sent from this task, the bot's work would count as its child, and a crash would not be logged until it ends.
        for _, payload in deliveries:
            asyncio.get_running_loop().call_soon(self.discord.emit, "INTERACTION_CREATE", payload)
        await self.runner.settle()
        versions = self._unreported
        self._unreported = []
        return [message for message in versions if not self._has_vanished(message)]

    def _has_vanished(self, message: Message) -> bool:
        """Return whether this is a private message that the bot has deleted again, other than a refusal."""
        is_deleted = message.id not in self.discord.messages.get(message.channel, {})
        return is_deleted and message.ephemeral and not message.refusal

    def _outcome_of(self, record: InteractionRecord, payload: Json, versions: Sequence[Message]) -> Outcome:
        outcome = _summarize(versions, record.channel_id, self.discord.users[record.user_id].name)
        reply_ids = {record.message_id, *record.followup_ids}
        ok = not any(message.refusal and message.id in reply_ids for message in outcome.messages)
        modal = None
        notice = ""
        if record.modal:
            modal = Modal(record.channel_id, record.modal, payload.get("message"))
            notice = f"(form {modal.title}: {', '.join(modal.fields)})"
        if self._is_unanswered(record):
            ok = False
            notice = "The application did not respond."
        private = "\n".join(text for text in (outcome.private, notice) if text)
        return replace(outcome, ok=ok, modal=modal, private=private, notice=notice)

    def _is_unanswered(self, record: InteractionRecord) -> bool:
        """Return whether the bot ignored an interaction, or left its "thinking" message in the channel."""
        is_thinking = record.loading and record.message_id in self.discord.messages.get(record.channel_id, {})
        return is_thinking or not record.responded


def _summarize(versions: Sequence[Message], channel: int, member: str | None) -> Outcome:
    """Return what a run of posts and edits comes to, for one member in one channel. Its `ok` is always true."""
    latest: dict[int, Message] = {}
    for version in versions:
        # A message that was posted and then edited counts as a post, with its last text and its first pings.
        earlier = latest.get(version.id, version)
        latest[version.id] = replace(version, edited=earlier.edited, pings=earlier.pings)
    messages = tuple(message for message in latest.values() if message.text)
    public = []
    private = []
    for message in messages:
        if message.channel == channel and not message.ephemeral:
            public.append(message)
        elif member and message.only_for == member:
            private.append(message)
    return Outcome(
        ok=True,
        public="\n".join(message.text for message in public),
        private="\n".join(message.text for message in private),
        pings=tuple(dict.fromkeys(name for message in public for name in message.pings)),
        files={name: content for message in public + private for name, content in message.files.items()},
        messages=messages,
    )
