"""Discord's HTTP API on a real socket: tokens, the global rate limit, uploads and injected faults."""

import asyncio
import io
import json
import time
from collections import Counter, deque
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import reduce
from operator import or_
from types import SimpleNamespace
from urllib.parse import quote

from aiohttp import web
from simcord import BackendError
from simcord.backend.cdn import CdnStore

from bot.practice.sim import BOT_ID

REQUESTS_A_SECOND = 50
_EXEMPT = ("/interactions/", "/webhooks/")


@dataclass
class Fault:
    method: str
    path: str
    status: int | None
    code: int
    delay: float
    times: int | None
    applied: bool
    gate: asyncio.Event | None = None


class Uploads(CdnStore):
    """Attachments that the bot can download from this server."""

    def __init__(self):
        super().__init__()
        self.url = ""

    def store_attachment(self, attachment_id, channel_id, filename, data, description):
        stored = super().store_attachment(attachment_id, channel_id, filename, data, description)
        url = f"{self.url}/cdn/{attachment_id}/{quote(filename)}"
        self._blobs[str(attachment_id)] = self._blobs.pop(stored["url"])
        return stored | {"url": url, "proxy_url": url}

    def get(self, url):
        return self._blobs.get(url.split("/")[-2])

    def forget(self, attachment):
        self._blobs.pop(attachment["id"], None)

    async def download(self, request):
        content = self.get(request.path)
        return web.Response(status=404 if content is None else 200, body=content)


class Rest:
    def __init__(self, gate, gateway, token, on_request):
        self.gate, self.gateway, self.token, self.on_request = gate, gateway, token, on_request
        self.faults = []
        self.statuses = Counter()
        self.limited = 0  # requests that count towards the limit
        self.log = deque(maxlen=5000)
        self._resets = self._left = 0

    async def handle(self, request):
        path = "/" + request.match_info["path"]
        try:
            status, body = await self._answer(request, path)
        except BackendError as error:
            status, body = error.status, error.to_json()
        self.statuses[status] += 1
        self.log.append((request.method, path, status))
        if status == 204:
            return web.Response(status=204)
        # discord.py wants this exact type, and takes a 429 without Via for a ban.
        headers = {"Content-Type": "application/json", "Via": "1.1 google"}
        return web.Response(status=status, body=json.dumps(body).encode(), headers=headers)

    async def _answer(self, request, path):
        body, files = await _read(request)
        if not path.startswith(_EXEMPT):
            if request.headers.get("Authorization") != f"Bot {self.token}":
                raise BackendError(401, 0, "401: Unauthorized")
            now = time.monotonic()
            self.limited += 1
            # The whole allowance comes back at once. Freed one at a time, it would use up discord.py's five tries.
            if now >= self._resets:
                self._resets, self._left = now + 1, REQUESTS_A_SECOND
            if not self._left:
                return _slow_down(self._resets - now, everywhere=True)
            self._left -= 1
        fault = self._fault(request.method, path)
        if fault is None:
            return self._apply(request, path, body, files)
        if fault.status == 429:
            return _slow_down(fault.delay or 0.05, everywhere=False)
        result = self._apply(request, path, body, files) if fault.applied else None
        await (fault.gate.wait() if fault.gate else asyncio.sleep(fault.delay))
        if fault.status:
            raise BackendError(fault.status, fault.code, "Injected")
        return result or self._apply(request, path, body, files)

    def _fault(self, method, path):
        for fault in self.faults:
            if fault.times != 0 and fault.method in (method, "*") and fnmatchcase(path, fault.path):
                fault.times = fault.times and fault.times - 1
                return fault
        return None

    def _apply(self, request, path, body, files):
        if path == "/gateway/bot":
            left, reset = self.gateway.daily_identifies - self.gateway.identifies, int(self.gateway.resets_after * 1000)
            limit = {"total": 1000, "remaining": left, "reset_after": reset, "max_concurrency": 1}
            return 200, {"url": self.gateway.url, "shards": self.gateway.shards, "session_start_limit": limit}
        path = "/oauth2/applications/@me" if path == "/applications/@me" else path
        backend = self.gate.backend
        result = self.gate.dispatch(backend, request.method, path, json=body, files=files, params=dict(request.query))
        if path == "/users/@me/guilds":  # simcord leaves the permissions out
            result = [guild | {"permissions": str(_granted(backend.guilds[int(guild["id"])]))} for guild in result]
        self.on_request(path)
        return (204, None) if result is None else (200, result)


def _granted(guild):
    return reduce(or_, (guild.roles[role].permissions for role in (guild.id, *guild.members[BOT_ID].role_ids)))


def _slow_down(seconds, everywhere):
    return 429, {"message": "You are being rate limited.", "retry_after": seconds, "global": everywhere}


async def _read(request):
    if not request.content_type.startswith("multipart/"):
        raw = await request.read()
        return json.loads(raw) if raw else None, []
    body, uploads = {}, []
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            uploads.append((part.filename, await part.read()))
    alts = {str(item["id"]): item.get("description") for item in body.get("data", body).get("attachments", [])}
    return body, [
        SimpleNamespace(filename=name, fp=io.BytesIO(content), description=alts.get(str(index)))
        for index, (name, content) in enumerate(uploads)
    ]
