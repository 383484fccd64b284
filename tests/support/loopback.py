"""A Discord on 127.0.0.1, in real time, for a bot that runs as a child process."""

import asyncio
import os
import sys
import tempfile
import time
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from aiohttp import web
from simcord import components
from simcord.http import router

from bot.practice import Control, Message, acts
from bot.practice.world import World
from tests.support.gate import Gate
from tests.support.gateway import Gateway
from tests.support.rest import Fault, Rest, Uploads

ROOT = Path(__file__).parents[2]
TOKEN = "loopback.test.token"
DEADLINE = 3
_LEAN_INTERACTIONS = 5000
_LEAN_POSTS = 4


@dataclass(frozen=True)
class Reply:
    """The first answer. `latency` is None if none came in time, and `message` is None for a modal or a bare ack."""

    id: int
    latency: float | None
    message: Message | None
    deferred: bool

    @property
    def ok(self):
        return self.latency is not None and not (self.message and self.message.refusal)

    @property
    def text(self):
        return self.message.text if self.message else ""


class Loopback(World):
    """`async with Loopback() as server`. It has all of `World`: channels, threads, `deny`, `messages` and so on.

    A `lean` server's memory is bounded: it keeps the replies to the last 5000 interactions, a channel's last four
    posts and its newest one with buttons, and none of the bytes that the bot uploads.
    """

    def __init__(self, *, shards=1, lean=False):
        super().__init__()
        backend = self.discord
        backend.clock.now = lambda: datetime.now(UTC)
        backend.transcript = backend.http_requests = deque(maxlen=0)
        backend.cdn = Uploads()
        self._gate = Gate(backend)
        self.gateway = Gateway(backend, TOKEN, shards)
        self.rest = Rest(self._gate, self.gateway, TOKEN, self._answered)
        self._lean = lean
        self._waiting = {}
        self._children = []
        if lean:
            backend.watchers.append(self._trim_channel)
        self._undo = ExitStack()

    async def __aenter__(self):
        if self._lean:  # Half of simcord's time goes in deepcopy, and its time is part of every latency.
            self._undo.enter_context(patch.object(components, "deepcopy", _copy_json))
            self._undo.enter_context(patch.object(router, "copy", SimpleNamespace(deepcopy=_copy_json)))
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_route("*", "/api/v10/{path:.*}", self.rest.handle)
        app.router.add_get("/cdn/{path:.*}", self.discord.cdn.download)
        app.router.add_get("/", self.gateway.connect)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.discord.cdn.url = f"http://127.0.0.1:{self.port}"
        self.gateway.url = f"ws://127.0.0.1:{self.port}/"
        return self

    async def __aexit__(self, kind, *error):
        for child in self._children:
            await child.kill()
            child.close()
        await self._runner.cleanup()
        self._undo.close()
        assert kind or not self.faults, "\n".join(self.faults)

    @property
    def faults(self):
        """Requests that broke one of Discord's limits. Any that are left at the end fail the test."""
        return self._gate.faults

    async def launch(self, target, *argv, env=None, cwd=None, wait=True, python=None):
        """Run `module:function` with a good DISCORD_TOKEN unless `env` says otherwise, and wait for every shard.

        Another `python` runs what is installed for it, and cannot see the checkout.
        """
        variables = {name: value for name, value in os.environ.items() if not name.startswith("HEXMARSHAL_")}
        variables |= {"DISCORD_TOKEN": TOKEN, "PYTHONPATH": "" if python else str(ROOT), "PYTHONUNBUFFERED": "1"}
        variables |= {name: str(value) for name, value in (env or {}).items()}
        child = Child()
        command = (
            python or sys.executable,
            "-P",
            ROOT / "tests/support/child.py",
            str(self.port),
            target,
            *map(str, argv),
        )
        before = self.gateway.identifies
        await child.start(command, variables, cwd)
        self._children.append(child)

        def online():
            assert child.process.returncode is None, f"The bot exited:\n{child.output}"
            return self.gateway.identifies >= before + self.gateway.shards and self.gateway.connected

        if wait:
            await self.until(online, 60)
        return child

    async def until(self, condition, seconds=15):
        """Poll until `condition()` is true, and return it."""
        async with asyncio.timeout(seconds):
            while not (result := condition()):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        return result

    def fail(self, method, path, *, status=None, code=0, delay=0, times=1, applied=False):
        """Delay or fail requests to a pattern such as `/channels/*/messages`, `times` times or for good if None.

        With `applied`, Discord does the work first, and only its answer is late or lost. For a 429, `delay` is
        the wait that it asks for. Set `times` to 0 on the result to end it.
        """
        self.rest.faults.append(fault := Fault(method, path, status, code, delay, times, applied))
        return fault

    def hold(self, method, path, *, applied=False):
        """Keep the next such request waiting until `gate.set()` is called on the result."""
        fault = self.fail(method, path, applied=applied)
        fault.gate = asyncio.Event()
        return fault

    async def type(self, member, line, channel=None, files=None):
        """Send a slash command or `click LABEL`. What Discord's client would not send raises `Refusal`."""
        return await self.send(acts.line(self, member, line, channel or self.channel, files or {}))

    async def click(self, member, what, channel=None):
        """`what` is a label, or a control saved from a message."""
        control = what if isinstance(what, Control) else acts.find_control(self, member, what, channel or self.channel)
        return await self.send(acts.press(self, member, control))

    async def send(self, act):
        return await self.deliver(*act.open(self))

    async def deliver(self, record, payload):
        answer = self._waiting[record.id] = asyncio.get_running_loop().create_future()
        start = time.perf_counter()
        self.discord.emit("INTERACTION_CREATE", payload)
        self._trim_interactions()
        try:
            async with asyncio.timeout(DEADLINE):
                end, message, deferred = await answer
            return Reply(record.id, end - start, message, deferred)
        except TimeoutError:
            return Reply(record.id, None, None, False)
        finally:
            del self._waiting[record.id]

    async def finished(self, reply):
        """The message that a deferred reply turns into."""
        record = self.discord.interactions[reply.id]
        await self.until(lambda: not record.loading)
        return self.shown(self.discord.get_message(record.channel_id, record.message_id))

    def expired(self, reply):
        return datetime.now(UTC) > datetime.fromisoformat(self.discord.interactions[reply.id].initial_response_deadline)

    def _answered(self, path):
        if path.endswith("/callback"):
            record = self.discord.interactions[int(path.split("/")[2])]
            if (answer := self._waiting.get(record.id)) and not answer.done():
                end = time.perf_counter()
                stored = None if record.deferred else self.discord.messages[record.channel_id].get(record.message_id)
                answer.set_result((end, stored and self.shown(stored), record.deferred))

    def _trim_interactions(self):
        backend = self.discord
        while self._lean and len(backend.interactions) > _LEAN_INTERACTIONS:
            record = backend.interactions.pop(next(iter(backend.interactions)))
            del backend.interaction_tokens[record.token]
            messages = backend.messages.get(record.channel_id, {})
            for message in (record.message_id, *record.followup_ids):
                if message in messages and messages[message].interaction_metadata and not _is_board(messages, message):
                    del messages[message]

    def _trim_channel(self, message, edited):
        for attachment in message.attachments:
            self.discord.cdn.forget(attachment)
        messages = self.discord.messages[message.channel_id]
        if not edited and (message.components or not message.interaction_metadata):
            live = self.discord.interactions
            posts = [m for m in messages.values() if int((m.interaction_metadata or {}).get("id", 0)) not in live]
            for post in posts[:-_LEAN_POSTS]:
                if not _is_board(messages, post.id):
                    del messages[post.id]


def _copy_json(node):
    if type(node) is dict:
        return {key: _copy_json(value) for key, value in node.items()}
    return [_copy_json(item) for item in node] if type(node) is list else node


def _is_board(messages, message):
    return message == next((m.id for m in reversed(messages.values()) if m.components and not m.is_ephemeral), None)


class Child:
    """The bot's process. It runs in an empty folder unless given one, so that it finds no `.env`."""

    async def start(self, command, variables, cwd):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "output")
        with self._log.open("wb") as log:
            self.process = await asyncio.create_subprocess_exec(
                *command, env=variables, cwd=cwd or self._folder.name, stdout=log, stderr=log
            )

    @property
    def output(self):
        """Standard output and standard error so far."""
        return self._log.read_text(errors="replace")

    @property
    def cpu_seconds(self):
        """Processor time so far. Linux only, as is `peak_megabytes`."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    @property
    def peak_megabytes(self):
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    async def wait(self, seconds=30):
        return await asyncio.wait_for(self.process.wait(), seconds)

    async def terminate(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return await self.wait()

    async def kill(self):
        with suppress(ProcessLookupError):
            self.process.kill()
        return await self.wait()

    def close(self):
        self._folder.cleanup()
