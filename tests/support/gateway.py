"""Discord's gateway over a real WebSocket: plain JSON, shards, heartbeats and resume."""

import asyncio
import json
import secrets
from collections import deque

import discord
from aiohttp import WSMsgType, web
from simcord import intents
from simcord.backend import serializers

from bot.practice.sim import BOT_ID


class Session:
    """One shard's stream of events. It outlives its socket, so that a resume can replay what was missed."""

    def __init__(self, wanted):
        self.id = secrets.token_hex(8)
        self.intents = discord.Intents._from_value(wanted)
        self.sequence = 0
        self.recent = deque(maxlen=2000)
        self.outbox = None

    def send(self, event, payload):
        self.sequence += 1
        frame = json.dumps({"op": 0, "t": event, "s": self.sequence, "d": payload})
        self.recent.append((self.sequence, frame))
        if self.outbox:
            self.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, backend, token, shards):
        self.backend, self.token, self.shards = backend, token, shards
        self.url = ""
        self.identifies = self.resumes = 0
        self.daily_identifies = 1000
        self.resets_after = 0.0
        self.refusal = None  # a close code for every identify
        self._sessions = {}
        self._transports = {}
        backend.subscribers.append(self._route)

    @property
    def connected(self):
        return sum(session.outbox is not None for session in self._sessions.values()) == self.shards

    def shard_of(self, guild):
        return (guild >> 22) % self.shards

    def drop(self, shard=None, *, resumable=True):
        """Cut the connection of one shard or all, with no goodbye."""
        for number, session in list(self._sessions.items()):
            if shard in (None, number):
                if transport := self._transports.get(session.outbox):
                    transport.abort()
                session.outbox = None
                if not resumable:
                    del self._sessions[number]

    def _route(self, event, payload):
        guild = payload.get("guild_id") or (payload["id"] if event.startswith("GUILD_") else 0)
        if session := self._sessions.get(self.shard_of(int(guild))):
            needed = intents.required_intent(event, payload)
            if needed is None or getattr(session.intents, needed):
                if event == "GUILD_CREATE":
                    intents.prune_guild_create(payload := dict(payload), session.intents, BOT_ID)
                session.send(event, payload)

    async def connect(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        outbox = asyncio.Queue()
        self._transports[outbox] = request.transport
        outbox.put_nowait(json.dumps({"op": 10, "d": {"heartbeat_interval": 41250}}))
        writer = asyncio.create_task(_write(socket, outbox))
        try:
            async for frame in socket:
                if frame.type is not WSMsgType.TEXT:
                    break
                op, data = (frame.json()[key] for key in ("op", "d"))
                if op in (2, 6) and data["token"] != self.token:
                    await socket.close(code=4004)
                elif op == 2 and self.refusal:
                    await socket.close(code=self.refusal)
                elif op == 1:
                    outbox.put_nowait('{"op": 11}')
                elif op == 2:
                    self._identify(data, outbox)
                elif op == 6:
                    self._resume(data, outbox)
        finally:
            writer.cancel()
            del self._transports[outbox]
            for session in self._sessions.values():
                if session.outbox is outbox:
                    session.outbox = None
        return socket

    def _identify(self, data, outbox):
        shard, self.shards = data.get("shard", (0, 1))
        self.identifies += 1
        session = self._sessions[shard] = Session(data["intents"])
        session.outbox = outbox
        guilds = [g for g in self.backend.guilds.values() if self.shard_of(g.id) == shard and BOT_ID in g.members]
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
            self._route("GUILD_CREATE", serializers.guild_create_payload(self.backend, guild))

    def _resume(self, data, outbox):
        session = next((s for s in self._sessions.values() if s.id == data["session_id"]), None)
        if session is None or session.recent[0][0] > data["seq"] + 1:
            outbox.put_nowait('{"op": 9, "d": false}')
            return
        self.resumes += 1
        session.outbox = outbox
        for sequence, frame in session.recent:
            if sequence > data["seq"]:
                outbox.put_nowait(frame)
        session.send("RESUMED", {})


async def _write(socket, outbox):
    try:
        while True:
            await socket.send_str(await outbox.get())
    except ConnectionError:
        pass
