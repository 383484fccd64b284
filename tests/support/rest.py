"""Discord's HTTP API, for the loopback server. It has tokens, the rate limits, uploads and injected faults."""

import asyncio
import io
import json
import re
import time
from collections import Counter, deque
from dataclasses import dataclass
from fnmatch import fnmatchcase
from types import SimpleNamespace
from urllib.parse import quote

from aiohttp import web
from simcord import BackendError
from simcord.backend.cdn import CdnStore

from bot.practice.sim import BOT_ID

MAX_REQUESTS_PER_SECOND = 50
# An answer to an interaction needs no bot token, and does not count towards the rate limit.
_EXEMPT_PATHS = ("/interactions/", "/webhooks/")
_CHANNEL_MESSAGES = re.compile(r"/channels/(?P<channel>\d+)/messages(?:/\d+)?")


class RouteLimits:
    """The limits on posting, on editing and on deleting in one channel, which Discord tells only by its headers.

    The figures are the often-quoted ones, which Discord does not confirm. A test may change them.
    """

    def __init__(self):
        self.limit = 5
        self.seconds = 5
        self._windows = {}  # When each allowance comes back, and how much of it is used, by method and channel.

    def spend(self, method, path):
        """Count a request. Return the headers for its answer, and the seconds that it must wait, or 0."""
        match = _CHANNEL_MESSAGES.fullmatch(path)
        if match is None:
            return {}, 0
        now = time.monotonic()
        key = (method, match["channel"])
        resets_at, used = self._windows.get(key, (now, 0))
        if resets_at <= now:
            resets_at = now + self.seconds
            used = 0
        self._windows[key] = (resets_at, used + 1)
        reset_after = resets_at - now
        headers = {
            # As on Discord, a bucket's name leaves the channel out.
            "X-RateLimit-Bucket": f"{method.lower()}-messages",
            "X-RateLimit-Limit": str(self.limit),
            "X-RateLimit-Remaining": str(max(0, self.limit - used - 1)),
            "X-RateLimit-Reset": f"{time.time() + reset_after:.3f}",
            "X-RateLimit-Reset-After": f"{reset_after:.3f}",
        }
        if used < self.limit:
            return headers, 0
        return headers | {"X-RateLimit-Scope": "user"}, reset_after


@dataclass
class Fault:
    """A delay or an error for the requests that match. `Loopback.fail` and `Loopback.hold` make these."""

    method: str  # An HTTP method, or `*` for any.
    path: str  # A pattern such as `/channels/*/messages`.
    status: int | None  # The HTTP status to fail with. With None, the request is only late.
    code: int  # Discord's error code.
    delay: float  # In seconds. For a 429, this is the wait that the answer asks for.
    times: int | None  # How many more requests it will affect. With None there is no end.
    applied: bool  # Whether the request is carried out first, so that only its answer is late or lost.
    gate: asyncio.Event | None = None  # If there is one, the request waits for this in place of `delay`.

    def matches(self, method, path):
        """Return whether this fault is still in force, and is for such a request."""
        return self.times != 0 and self.method in (method, "*") and fnmatchcase(path, self.path)


class LoopbackCdn(CdnStore):
    """Holds attachments at addresses on the loopback server, from which the bot can download them."""

    def __init__(self):
        super().__init__()
        self.url = ""
        self._contents_by_id = {}

    def store_attachment(self, attachment_id, channel_id, filename, data, description):
        """Keep a file, and return its attachment's payload."""
        # A throwaway store builds the payload, so that no second reference keeps the bytes alive after `forget`.
        attachment = CdnStore().store_attachment(attachment_id, channel_id, filename, data, description)
        self._contents_by_id[str(attachment_id)] = data
        url = f"{self.url}/cdn/{attachment_id}/{quote(filename)}"
        return attachment | {"url": url, "proxy_url": url}

    def get(self, url):
        """Return the bytes of the attachment at this address, or None if they are not kept."""
        *_, attachment_id, _filename = url.split("/")
        return self._contents_by_id.get(attachment_id)

    def forget(self, attachment):
        """Drop an attachment's bytes, to save memory."""
        self._contents_by_id.pop(attachment["id"], None)

    async def handle(self, request):
        """Answer a request to download an attachment."""
        content = self.get(request.path)
        return web.Response(status=404 if content is None else 200, body=content)


class RestServer:
    """Answers the bot's HTTP requests through a `StrictApi`, and keeps count of them.

    `on_applied` is called with the path of each request that has been carried out.
    """

    def __init__(self, api, gateway, token, on_applied):
        self._api = api
        self._gateway = gateway
        self._token = token
        self._on_applied = on_applied
        self.faults = []
        self.route_limits = RouteLimits()
        self.application_settings = {}  # A test may add fields of the application here, as the Developer Portal would.
        self.statuses = Counter()  # How many answers have had each HTTP status.
        self.counted_requests = 0  # How many requests have counted towards the rate limit.
        self.log = deque(maxlen=5000)  # The newest requests, as (method, path, status).
        self._allowance = 0
        self._allowance_resets_at = 0

    async def handle(self, request):
        """Answer one request to the API."""
        path = "/" + request.match_info["path"]
        headers = {}
        try:
            status, body = await self._answer(request, path, headers)
        except BackendError as error:
            status, body = error.status, error.to_json()
        self.statuses[status] += 1
        self.log.append((request.method, path, status))
        if status == 204:
            return web.Response(status=204, headers=headers)
        # discord.py wants this exact type, and takes a 429 without Via for a ban.
        headers |= {"Content-Type": "application/json", "Via": "1.1 google"}
        return web.Response(status=status, body=json.dumps(body).encode(), headers=headers)

    async def _answer(self, request, path, headers):
        """Return a request's status and body, after the token, the rate limits and any fault have had their say.

        The headers that tell of its route's limit are added to `headers`.
        """
        body, files = await _read_request(request)
        if not path.startswith(_EXEMPT_PATHS):
            if request.headers.get("Authorization") != f"Bot {self._token}":
                raise BackendError(401, 0, "401: Unauthorized")
            if retry_after := self._spend_allowance():
                return _too_many_requests(retry_after, is_global=True)
            route_headers, retry_after = self.route_limits.spend(request.method, path)
            headers.update(route_headers)
            if retry_after:
                return _too_many_requests(retry_after, is_global=False)
        fault = self._take_fault(request.method, path)
        if fault is None:
            return self._apply(request, path, body, files)
        if fault.status == 429:
            return _too_many_requests(fault.delay or 0.05, is_global=False)
        answer = self._apply(request, path, body, files) if fault.applied else None
        if fault.gate:
            await fault.gate.wait()
        else:
            await asyncio.sleep(fault.delay)
        if fault.status:
            raise BackendError(fault.status, fault.code, "Injected")
        return answer or self._apply(request, path, body, files)

    def _spend_allowance(self):
        """Count a request towards the rate limit. Return the seconds that it must wait, or 0 if it may go ahead."""
        now = time.monotonic()
        self.counted_requests += 1
        # The whole allowance comes back at once. Freed one at a time, it would use up discord.py's five tries.
        if now >= self._allowance_resets_at:
            self._allowance_resets_at = now + 1
            self._allowance = MAX_REQUESTS_PER_SECOND
        if self._allowance == 0:
            return self._allowance_resets_at - now
        self._allowance -= 1
        return 0

    def _take_fault(self, method, path):
        """Return the first fault that matches a request, if any does, and use up one of its times."""
        for fault in self.faults:
            if fault.matches(method, path):
                if fault.times is not None:
                    fault.times -= 1
                return fault
        return None

    def _apply(self, request, path, body, files):
        """Carry a request out, and return its status and body."""
        if path == "/gateway/bot":
            return 200, self._gateway_details()
        if path == "/applications/@me":  # simcord knows this route only by its other name.
            path = "/oauth2/applications/@me"
        backend = self._api.backend
        result = self._api.dispatch(backend, request.method, path, json=body, files=files, params=dict(request.query))
        if path == "/users/@me/guilds":  # simcord leaves the permissions out.
            for guild in result:
                guild["permissions"] = str(_bot_permissions(backend.guilds[int(guild["id"])]))
        if path == "/oauth2/applications/@me":
            result |= self.application_settings
        self._on_applied(path)
        if result is None:
            return 204, None
        return 200, result

    def _gateway_details(self):
        gateway = self._gateway
        session_start_limit = {
            "total": 1000,
            "remaining": gateway.daily_identifies - gateway.identifies,
            "reset_after": int(gateway.resets_after * 1000),
            "max_concurrency": 1,
        }
        return {"url": gateway.url, "shards": gateway.shards, "session_start_limit": session_start_limit}


def _bot_permissions(guild):
    """Return the permission bits that the bot has in a server, from @everyone and from its own roles."""
    permissions = guild.roles[guild.id].permissions
    for role in guild.members[BOT_ID].role_ids:
        permissions |= guild.roles[role].permissions
    return permissions


def _too_many_requests(retry_after, *, is_global):
    return 429, {"message": "You are being rate limited.", "retry_after": retry_after, "global": is_global}


async def _read_request(request):
    """Return a request's JSON body, and its uploads as objects that stand in for `discord.File`."""
    if not request.content_type.startswith("multipart/"):
        raw_body = await request.read()
        body = json.loads(raw_body) if raw_body else None
        return body, []
    body = {}
    uploads = []
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            uploads.append((part.filename, await part.read()))
    # An interaction's first answer has its message under `data`. A new attachment's id is its place among the uploads.
    attachments = body.get("data", body).get("attachments", [])
    descriptions = {str(attachment["id"]): attachment.get("description") for attachment in attachments}
    files = [
        SimpleNamespace(filename=filename, fp=io.BytesIO(content), description=descriptions.get(str(index)))
        for index, (filename, content) in enumerate(uploads)
    ]
    return body, files
