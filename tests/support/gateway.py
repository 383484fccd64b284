"""Discord's gateway on a real WebSocket, for the loopback server. It has plain JSON, shards, heartbeats and resume."""

import asyncio
import json
import secrets
from collections import deque
from contextlib import suppress
from enum import IntEnum

import discord
from aiohttp import WSMsgType, web
from simcord import intents
from simcord.backend import serializers

from bot.practice.sim import BOT_ID

# This is the close code for a wrong token.
_AUTHENTICATION_FAILED = 4004
_HEARTBEAT_MILLISECONDS = 41250
_MAX_REPLAYED_EVENTS = 2000


class Opcode(IntEnum):
    """The kinds of gateway frame, with Discord's numbers for them."""

    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


class Session:
    """One shard's stream of events. It outlives its socket, so that a resume can replay what was missed."""

    def __init__(self, intent_bits):
        self.id = secrets.token_hex(8)
        self.intents = discord.Intents(intent_bits)
        self.sequence = 0
        self.recent = deque(maxlen=_MAX_REPLAYED_EVENTS)  # These are (sequence, frame) pairs, oldest first.
        self.outbox = None  # This is the socket's queue of frames to send, or None while there is no socket.

    def send(self, event, payload):
        """Send an event if the shard is connected, and in any case keep it for a resume."""
        self.sequence += 1
        frame = json.dumps({"op": Opcode.DISPATCH, "t": event, "s": self.sequence, "d": payload})
        self.recent.append((self.sequence, frame))
        if self.outbox:
            self.outbox.put_nowait(frame)

    def can_resume_after(self, sequence):
        """Return whether every event after the one with this sequence number is still kept."""
        oldest_sequence, _frame = self.recent[0]
        return oldest_sequence <= sequence + 1


class Gateway:
    """Accepts the bot's connections, and passes each of the simulated Discord's events to the right shard."""

    def __init__(self, backend, token, shards):
        self.backend = backend
        self.token = token
        self.shards = shards  # This is the recommended number, until the bot says how many it runs.
        self.url = ""
        # These count the sessions that the bot has started, and those that it has resumed.
        self.identifies = 0
        self.resumes = 0
        # A test may set these: how many sessions the bot may start, and in how many seconds that allowance returns.
        self.daily_identifies = 1000
        self.resets_after = 0.0
        # A test may set this to a close code, with which every identify is then answered.
        self.identify_close_code = None
        self._sessions_by_shard = {}
        self._transports_by_outbox = {}
        backend.subscribers.append(self._route_event)

    @property
    def connected(self):
        """Whether every shard has a socket."""
        connected_sessions = [session for session in self._sessions_by_shard.values() if session.outbox is not None]
        return len(connected_sessions) == self.shards

    def shard_of(self, guild):
        """Return the number of the shard that serves a server, by Discord's formula."""
        return (guild >> 22) % self.shards

    def drop(self, shard=None, *, resumable=True):
        """Cut the connection of one shard or of all, with no close frame. Unless `resumable`, its session is lost."""
        for number, session in list(self._sessions_by_shard.items()):
            if shard is None or shard == number:
                if transport := self._transports_by_outbox.get(session.outbox):
                    transport.abort()
                session.outbox = None
                if not resumable:
                    del self._sessions_by_shard[number]

    async def handle(self, request):
        """Serve one WebSocket connection until it closes."""
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        outbox = asyncio.Queue()
        self._transports_by_outbox[outbox] = request.transport
        outbox.put_nowait(json.dumps({"op": Opcode.HELLO, "d": {"heartbeat_interval": _HEARTBEAT_MILLISECONDS}}))
        writer = asyncio.create_task(_write_frames(socket, outbox))
        try:
            async for message in socket:
                if message.type is not WSMsgType.TEXT:
                    break
                await self._handle_frame(message.json(), socket, outbox)
        finally:
            writer.cancel()
            del self._transports_by_outbox[outbox]
            for session in self._sessions_by_shard.values():
                if session.outbox is outbox:
                    session.outbox = None
        return socket

    async def _handle_frame(self, frame, socket, outbox):
        opcode, data = frame["op"], frame["d"]
        if opcode in (Opcode.IDENTIFY, Opcode.RESUME) and data["token"] != self.token:
            await socket.close(code=_AUTHENTICATION_FAILED)
        elif opcode == Opcode.IDENTIFY and self.identify_close_code:
            await socket.close(code=self.identify_close_code)
        elif opcode == Opcode.HEARTBEAT:
            outbox.put_nowait(json.dumps({"op": Opcode.HEARTBEAT_ACK}))
        elif opcode == Opcode.IDENTIFY:
            self._identify(data, outbox)
        elif opcode == Opcode.RESUME:
            self._resume(data, outbox)

    def _route_event(self, event, payload):
        """Send an event to its server's shard, if that has the intent for it. An event of no server goes to shard 0."""
        guild = payload.get("guild_id")
        if not guild and event.startswith("GUILD_"):
            guild = payload["id"]
        session = self._sessions_by_shard.get(self.shard_of(int(guild or 0)))
        if session is None:
            return
        required_intent = intents.required_intent(event, payload)
        if required_intent is not None and not getattr(session.intents, required_intent):
            return
        if event == "GUILD_CREATE":
            payload = dict(payload)
            intents.prune_guild_create(payload, session.intents, BOT_ID)
        session.send(event, payload)

    def _identify(self, data, outbox):
        """Start a shard's session, and send it READY and then each of its servers."""
        shard, shard_count = data.get("shard", (0, 1))
        self.shards = shard_count
        self.identifies += 1
        session = Session(data["intents"])
        session.outbox = outbox
        self._sessions_by_shard[shard] = session
        joined_guilds = [guild for guild in self.backend.guilds.values() if BOT_ID in guild.members]
        guilds = [guild for guild in joined_guilds if self.shard_of(guild.id) == shard]
        ready = {
            "v": 10,
            "user": serializers.user_payload(self.backend.bot_user),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, self.shards],
            "application": {"id": str(BOT_ID), "flags": 0},
        }
        session.send("READY", ready)
        for guild in guilds:
            self._route_event("GUILD_CREATE", serializers.guild_create_payload(self.backend, guild))

    def _resume(self, data, outbox):
        """Replay the events that a session missed, or tell the bot that it must start a new one."""
        sessions_by_id = {session.id: session for session in self._sessions_by_shard.values()}
        session = sessions_by_id.get(data["session_id"])
        if session is None or not session.can_resume_after(data["seq"]):
            outbox.put_nowait(json.dumps({"op": Opcode.INVALID_SESSION, "d": False}))
            return
        self.resumes += 1
        session.outbox = outbox
        for sequence, frame in session.recent:
            if sequence > data["seq"]:
                outbox.put_nowait(frame)
        session.send("RESUMED", {})


async def _write_frames(socket, outbox):
    """Send each frame that is put in the outbox, until the connection is lost."""
    with suppress(ConnectionError):
        while True:
            await socket.send_str(await outbox.get())
