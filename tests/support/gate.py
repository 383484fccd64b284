"""Stands in front of simcord's routes and answers as Discord would where simcord is lenient."""

import re
from collections import OrderedDict
from datetime import timedelta

import discord
from simcord import BackendError
from simcord.http import router

from bot.practice.sim import BOT_ID
from tests.support.limits import choice_faults, message_faults, tree_faults

# Discord says only "a few minutes".
NONCE_WINDOW = timedelta(minutes=2)

_dispatch = router.dispatch
_CHANNEL = re.compile(r"/channels/(\d+)/messages(?:/pins)?(?:/(\d+))?")
_WEBHOOK = re.compile(r"/webhooks/\d+/([^/]+)(?:/messages/(\d+|@original))?")
_CALLBACK = re.compile(r"/interactions/\d+/([^/]+)/callback")
_EPHEMERAL = 64


class Gate:
    """`faults` gathers the requests that are the bot's own bug, even if it catches the error."""

    def __init__(self, backend):
        self.backend = backend
        self.faults = []
        self._nonces = OrderedDict()
        self._focused = {}
        backend.subscribers.insert(0, self._note_focus)

    def _note_focus(self, event, payload):
        if event == "INTERACTION_CREATE" and payload["type"] == 4:
            focused = next(option for option in typed_options(payload["data"]) if option.get("focused"))
            self._focused[int(payload["id"])] = focused["type"]

    def dispatch(self, backend, method, path, *, json=None, files=None, **rest):
        def send():
            return _dispatch(backend, method, path, json=json, files=files, **rest)

        try:
            if method == "GET":
                return send()
            if path.endswith("/commands"):
                _reject(tree_faults(json))
            elif found := _CHANNEL.fullmatch(path):
                return self._channel(send, method, int(found[1]), int(found[2] or 0), json or {}, files or [])
            elif found := _WEBHOOK.fullmatch(path):
                self._webhook(method, backend.interaction_by_token(found[1]), found[2], json or {}, files or [])
            elif (found := _CALLBACK.fullmatch(path)) and found[1] in backend.interaction_tokens:
                self._callback(backend.interactions[backend.interaction_tokens[found[1]]], json, files or [])
            return send()
        except BackendError as error:
            if error.code == 50035 or error.status == 501:
                self.faults.append(f"{method} {path}: {error.message}")
            raise

    def _channel(self, send, method, channel, message, body, files):
        stored = self.backend.get_channel(channel)
        self.backend.require_permissions(stored.guild_id, BOT_ID, channel)
        if method != "POST":
            before = self.backend.get_message(channel, message)
            self._still_open(stored)
            if method == "PATCH":
                self._write(stored, body, files, before)
            return send()
        if stored.type == discord.ChannelType.forum.value:
            raise BackendError(400, 40058, "Cannot send a message in a forum channel")
        self._write(stored, body, files)
        now = self.backend.clock.now()
        while self._nonces and now - next(iter(self._nonces.values()))[0] > NONCE_WINDOW:
            self._nonces.popitem(last=False)
        # A nonce belongs to the author, whatever the channel.
        nonce = str(body.get("nonce", ""))
        if body.get("enforce_nonce") and nonce in self._nonces:
            _, first_channel, first = self._nonces[nonce]
            if earlier := self.backend.messages.get(first_channel, {}).get(first):
                return self.backend.message_json(earlier)
        self._reopen(stored)
        sent = send()
        if nonce:
            self._nonces[nonce] = (now, channel, int(sent["id"]))
        return sent

    def _callback(self, record, body, files):
        data = body.get("data") or {}
        if record.responded:
            return
        if body["type"] == 8:
            _reject(choice_faults(data.get("choices", []), self._focused.pop(record.id, None), "autocomplete"))
        elif body["type"] == 9 and record.type == 5:
            _reject(["a modal cannot answer a modal"])
        elif body["type"] in (4, 5):
            self._reply(record, data, files, None)
        elif body["type"] == 7 and record.source_message_id:
            self._reply(record, data, files, record.source_message_id)

    def _webhook(self, method, record, target, body, files):
        if not record.responded:
            raise BackendError(404, 10015, "Unknown Webhook")
        if target == "@original" or (method == "POST" and record.loading):
            target = record.message_id or -1
        elif method == "POST" and record.guild_id in self.backend.uninvited and len(record.followup_ids) >= 5:
            raise BackendError(400, 40094, "This interaction has hit the maximum number of follow up messages")
        if method == "POST" and record.loading and bool(body.get("flags", 0) & _EPHEMERAL) > record.ephemeral:
            self.faults.append("an ephemeral follow-up to a public defer shows in public")
        if method != "DELETE":
            self._reply(record, body, files, int(target or 0))

    def _reply(self, record, body, files, edited):
        channel = self.backend.get_channel(record.channel_id)
        before = self.backend.get_message(channel.id, edited) if edited else None
        try:
            self._write(channel, body, files, before)
        except BackendError as error:
            # Discord may strip these in silence, and the interaction's app_permissions gave warning.
            if error.code == 50013:
                self.faults.append(f"a reply ignores app_permissions: {error.message}")
            raise
        if before and not before.is_ephemeral:
            self._still_open(channel)
        elif not before and not body.get("flags", 0) & _EPHEMERAL:
            self._reopen(channel)

    def _write(self, channel, body, files, before=None):
        _reject(message_faults(body, files, before))
        if channel.guild_id and channel.guild_id not in self.backend.uninvited:
            allowed = discord.Permissions(self.backend.compute_permissions(channel.guild_id, BOT_ID, channel.id))
            if body.get("embeds") and not allowed.embed_links:
                raise BackendError(403, 50013, "Missing Permissions (Embed Links)")
            if files and not allowed.attach_files:
                raise BackendError(403, 50013, "Missing Permissions (Attach Files)")

    def _still_open(self, channel):
        if (thread := channel.thread_metadata) and thread.archived:
            raise BackendError(400, 50083, "Thread is archived")
        if thread and thread.locked:
            raise BackendError(403, 160005, "Thread is locked")

    def _reopen(self, channel):
        if (thread := channel.thread_metadata) and thread.locked:
            raise BackendError(403, 160005, "Thread is locked")
        if thread and thread.archived:
            self.backend.edit_channel(channel.id, {}, thread_metadata={"archived": False})


def typed_options(node):
    """The options that a member filled in, from under any group and subcommand."""
    for option in node.get("options", []):
        yield from [option] if "value" in option else typed_options(option)


def _reject(faults):
    if found := list(faults):
        raise BackendError(400, 50035, f"Invalid Form Body: {'; '.join(found)}")
