"""A Discord on 127.0.0.1, in real time, for a bot that runs as a child process.

Use it where a `Table` cannot show the behaviour: for signals, crashes, lost connections, rate limits and benchmarks.
"""

import asyncio
import os
import sys
import time
from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from aiohttp import web
from simcord import components
from simcord.http import router

from bot.practice import Control, Message, interactions
from bot.practice.world import World
from tests.support.gateway import Gateway
from tests.support.process import BotProcess
from tests.support.rest import Fault, LoopbackCdn, RestServer
from tests.support.strict_api import RESPONSE_SECONDS, StrictApi

ROOT = Path(__file__).parents[2]
# This is the only bot token that the server accepts.
TOKEN = "loopback.test.token"
_LAUNCHER = ROOT / "tests/support/child.py"
_MAX_LEAN_INTERACTIONS = 5000
_MAX_LEAN_POSTS = 4


@dataclass(frozen=True)
class Reply:
    """The bot's first answer to an interaction."""

    id: int  # The interaction's id.
    latency: float | None  # In seconds, or None if no answer came in time.
    message: Message | None  # None for a modal, a defer or no answer.
    deferred: bool  # Whether the bot only acknowledged it, with any message still to come.

    @property
    def ok(self):
        """Whether an answer came in time, and was not a refusal."""
        is_refusal = self.message is not None and self.message.refusal
        return self.latency is not None and not is_refusal

    @property
    def text(self):
        """The message's text, which is empty if there is no message."""
        return self.message.text if self.message else ""


class Loopback(World):
    """A `World` that is served on a real port, with its channels, threads, `deny`, `messages` and so on.

        async with Loopback() as server:
            bot = await server.launch("bot.cli:main", "run")
            reply = await server.type("ana", "/roll dice:1d20")

    Leaving the block kills every process that was launched. It fails the test if any request broke one of Discord's
    limits.

    A `lean` server's memory is bounded: it keeps the replies to the last 5000 interactions, a channel's last four
    posts and its newest one with buttons, and none of the bytes that the bot uploads.
    """

    def __init__(self, *, shards=1, lean=False):
        super().__init__()
        backend = self.discord
        self._clock_lead = timedelta()
        backend.clock.now = lambda: datetime.now(UTC) + self._clock_lead
        # simcord's own logs would grow without end, so they go into a queue that keeps nothing.
        backend.transcript = backend.http_requests = deque(maxlen=0)
        backend.cdn = LoopbackCdn()
        self._api = StrictApi(backend)
        self.gateway = Gateway(backend, TOKEN, shards)
        self.rest = RestServer(self._api, self.gateway, TOKEN, on_applied=self._record_answer)
        self._lean = lean
        self._awaited_answers = {}  # These are futures, by the id of each interaction in flight.
        self._children = []
        if lean:
            backend.watchers.append(self._trim_channel)
        self._cleanup = ExitStack()

    async def __aenter__(self):
        if self._lean:
            # Half of simcord's time goes in deepcopy, and its time is part of every latency.
            self._cleanup.enter_context(patch.object(components, "deepcopy", _copy_json))
            self._cleanup.enter_context(patch.object(router, "copy", SimpleNamespace(deepcopy=_copy_json)))
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_route("*", "/api/v10/{path:.*}", self.rest.handle)
        app.router.add_get("/cdn/{path:.*}", self.discord.cdn.handle)
        app.router.add_get("/", self.gateway.handle)
        app.on_response_prepare.append(self._add_date)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port=0).start()
        _host, self.port = self._runner.addresses[0]
        self.discord.cdn.url = f"http://127.0.0.1:{self.port}"
        self.gateway.url = f"ws://127.0.0.1:{self.port}/"
        return self

    async def __aexit__(self, exc_type, *exc_info):
        for child in self._children:
            await child.kill()
            child.close()
        await self._runner.cleanup()
        self._cleanup.close()
        if exc_type is None:
            assert not self._api.violations, "\n".join(self._api.violations)

    async def launch(self, target, *argv, env=None, cwd=None, wait=True, python=None):
        """Run `module:function` in a new process that can reach only this server, and return that process.

        It has a good DISCORD_TOKEN unless `env` says otherwise. With `wait`, this waits for every shard to connect.
        `python` names another interpreter, which runs what is installed for it and cannot see the checkout.
        """
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HEXMARSHAL_")}
        environment |= {"DISCORD_TOKEN": TOKEN, "PYTHONPATH": "" if python else str(ROOT), "PYTHONUNBUFFERED": "1"}
        environment |= {name: str(value) for name, value in (env or {}).items()}
        # -P keeps the launcher's own folder out of the import path.
        command = [python or sys.executable, "-P", _LAUNCHER, str(self.port), target, *map(str, argv)]
        identifies_before = self.gateway.identifies
        child = BotProcess()
        await child.start(command, environment, cwd)
        self._children.append(child)

        def is_online():
            assert child.process.returncode is None, f"The bot exited:\n{child.output}"
            return self.gateway.identifies >= identifies_before + self.gateway.shards and self.gateway.connected

        if wait:
            await self.wait_until(is_online, seconds=60)
        return child

    def set_clock_lead(self, seconds):
        """Put Discord's clock so many seconds ahead of the host's. The ids that it makes follow, even backwards."""
        self._clock_lead = timedelta(seconds=seconds)
        self.discord.rewind_ids()

    async def wait_until(self, condition, seconds=15):
        """Poll until `condition()` gives a true value, and return that. After `seconds`, raise `TimeoutError`."""
        async with asyncio.timeout(seconds):
            while not (result := condition()):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        return result

    def fail(self, method, path, *, status=None, code=0, delay=0, times=1, applied=False):
        """Delay or fail the next requests to a pattern such as `/channels/*/messages`, and return the `Fault`.

        That class explains the arguments. To end the fault, set its `times` to 0.
        """
        fault = Fault(method, path, status, code, delay, times, applied)
        self.rest.faults.append(fault)
        return fault

    def hold(self, method, path, *, applied=False):
        """Keep the next such request waiting, and return a `Fault` whose `gate.set()` lets it go on."""
        fault = self.fail(method, path, applied=applied)
        fault.gate = asyncio.Event()
        return fault

    async def type(self, member, line, channel=None, files=None):
        """Send a slash command or `click LABEL`, and return the `Reply`.

        A line that Discord's client would not send raises `Refusal`.
        """
        return await self.send(interactions.parse_line(self, member, line, channel or self.channel, files or {}))

    async def click(self, member, label_or_control, channel=None):
        """Press the control with this label, or one that was saved from a message, and return the `Reply`."""
        if isinstance(label_or_control, Control):
            control = label_or_control
        else:
            control = interactions.find_control(self, member, label_or_control, channel or self.channel)
        return await self.send(interactions.press(self, member, control))

    async def send(self, prepared):
        """Send a prepared interaction under a new id, and return the `Reply`."""
        record, payload = prepared.register(self)
        return await self.deliver(record, payload)

    async def deliver(self, record, payload):
        """Send an interaction that has its id, perhaps for a second time, and return the `Reply`.

        This waits only as long as Discord would.
        """
        answer = asyncio.get_running_loop().create_future()
        self._awaited_answers[record.id] = answer
        sent_at = time.perf_counter()
        self.discord.emit("INTERACTION_CREATE", payload)
        if self._lean:
            self._trim_interactions()
        try:
            async with asyncio.timeout(RESPONSE_SECONDS):
                answered_at, message, deferred = await answer
            return Reply(record.id, answered_at - sent_at, message, deferred)
        except TimeoutError:
            return Reply(record.id, latency=None, message=None, deferred=False)
        finally:
            del self._awaited_answers[record.id]

    async def wait_for_message(self, reply):
        """Wait for the bot to stop "thinking", and return the message that a deferred reply has turned into."""
        record = self.discord.interactions[reply.id]
        # An edit changes this in place, and the bot may delete it soon afterwards.
        message = self.discord.get_message(record.channel_id, record.message_id)
        await self.wait_until(lambda: not record.loading)
        return self.to_message(message)

    def has_expired(self, reply):
        """Return whether the time for the first answer to this reply's interaction is over."""
        deadline = self.discord.interactions[reply.id].initial_response_deadline
        return self.discord.clock.now() > datetime.fromisoformat(deadline)

    async def _add_date(self, request, response):
        """Date a response by Discord's clock, where aiohttp would use the host's."""
        response.headers["Date"] = format_datetime(self.discord.clock.now(), usegmt=True)

    def _record_answer(self, path):
        """If a request was the first answer to an interaction, hand that answer to the waiting `deliver`."""
        if not path.endswith("/callback"):
            return
        interaction_id, _, _ = path.removeprefix("/interactions/").partition("/")
        record = self.discord.interactions[int(interaction_id)]
        answer = self._awaited_answers.get(record.id)
        if answer is None or answer.done():
            return
        answered_at = time.perf_counter()
        stored_message = self.discord.messages[record.channel_id].get(record.message_id)
        message = self.to_message(stored_message) if stored_message and not record.deferred else None
        answer.set_result((answered_at, message, record.deferred))

    def _trim_interactions(self):
        """Forget the oldest interactions that a lean server has no room for, and their replies, except for a board."""
        backend = self.discord
        while len(backend.interactions) > _MAX_LEAN_INTERACTIONS:
            oldest_id = next(iter(backend.interactions))
            record = backend.interactions.pop(oldest_id)
            del backend.interaction_tokens[record.token]
            messages = backend.messages.get(record.channel_id, {})
            for message_id in (record.message_id, *record.followup_ids):
                is_reply = message_id in messages and messages[message_id].interaction_metadata
                if is_reply and message_id != _board_id(messages):
                    del messages[message_id]

    def _trim_channel(self, message, edited):
        """Drop a message's uploads. If it is a new post or has controls, drop the channel's older posts too."""
        for attachment in message.attachments:
            self.discord.cdn.forget(attachment)
        is_plain_reply = message.interaction_metadata and not message.components
        if edited or is_plain_reply:
            return
        messages = self.discord.messages[message.channel_id]
        # A reply stays for as long as its interaction does, and after that it counts as a post.
        posts = [other for other in messages.values() if _interaction_id(other) not in self.discord.interactions]
        for post in posts[:-_MAX_LEAN_POSTS]:
            if post.id != _board_id(messages):
                del messages[post.id]


def _copy_json(node):
    """Return a deep copy of plain JSON, much faster than `copy.deepcopy` does."""
    if type(node) is dict:
        return {key: _copy_json(value) for key, value in node.items()}
    if type(node) is list:
        return [_copy_json(item) for item in node]
    return node


def _interaction_id(message):
    """Return the id of the interaction that a stored message answers, or None if it answers none."""
    return int(message.interaction_metadata["id"]) if message.interaction_metadata else None


def _board_id(messages):
    """Return the id of the newest public message with controls, or None. `messages` holds one channel's, by id."""
    for message in reversed(messages.values()):
        if message.components and not message.is_ephemeral:
            return message.id
    return None
