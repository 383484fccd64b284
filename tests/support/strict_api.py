"""Stands in front of simcord's HTTP routes, and answers as Discord would where simcord is lenient."""

import re
from collections import OrderedDict
from datetime import datetime, timedelta
from typing import NamedTuple

import discord
from discord import InteractionResponseType, InteractionType
from simcord import BackendError
from simcord.http import router

from bot.practice.sim import BOT_ID
from tests.support.limits import choice_violations, message_violations, tree_violations

# The bot has this long to give an interaction its first answer.
RESPONSE_SECONDS = 3
# For this long, a post with the same nonce as an earlier one is not made again. Discord says only "a few minutes".
NONCE_WINDOW = timedelta(minutes=2)

# This is taken before `StrictTable` patches it.
_simcord_dispatch = router.dispatch
_MESSAGES_PATH = re.compile(r"/channels/(?P<channel>\d+)/messages(?:/(?P<message>\d+))?")
_WEBHOOK_PATH = re.compile(r"/webhooks/\d+/(?P<token>[^/]+)(?:/messages/(?P<message>\d+|@original))?")
_CALLBACK_PATH = re.compile(r"/interactions/\d+/(?P<token>[^/]+)/callback")
_NEW_MESSAGE_RESPONSES = (
    InteractionResponseType.channel_message.value,
    InteractionResponseType.deferred_channel_message.value,
)
# An interaction may have this many follow-ups in a server that has not added the bot.
_MAX_GUEST_FOLLOWUPS = 5
# No message has this id, so looking it up gives Discord's "Unknown Message".
_UNKNOWN_MESSAGE_ID = -1
# These are Discord's error codes.
_MISSING_PERMISSIONS = 50013
_INVALID_FORM_BODY = 50035
# simcord answers with this HTTP status for a route that it does not have.
_NOT_IMPLEMENTED = 501


class _Post(NamedTuple):
    """When and where a message with a nonce was posted."""

    time: datetime
    channel_id: int
    message_id: int


class StrictApi:
    """Checks each of the bot's requests before simcord carries it out.

    A request that Discord would reject gets Discord's error. If it is the bot's own bug, a sentence about it is added
    to `violations` too, so that the test fails even when the bot catches the error.
    """

    def __init__(self, backend):
        self.backend = backend
        self.violations = []
        self._posts_by_nonce = OrderedDict()
        self._focused_option_types = {}  # These go by the id of each autocomplete interaction.
        # The error code for each word that a filter objects to, wherever in a message it is.
        self.blocked_words = {}
        backend.subscribers.insert(0, self._record_focused_option)

    def dispatch(self, backend, method, path, *, json=None, files=None, **options):
        """Check a request and then carry it out. This takes the place of simcord's `router.dispatch`."""

        def forward():
            return _simcord_dispatch(backend, method, path, json=json, files=files, **options)

        try:
            return self._handle(forward, method, path, json, files or [])
        except BackendError as error:
            if error.code == _INVALID_FORM_BODY or error.status == _NOT_IMPLEMENTED:
                self.violations.append(f"{method} {path}: {error.message}")
            raise

    def _record_focused_option(self, event, payload):
        """Note the type of the option that an autocomplete interaction is for, since its choices must match."""
        if event == "INTERACTION_CREATE" and payload["type"] == InteractionType.autocomplete.value:
            focused = next(option for option in typed_options(payload["data"]) if option.get("focused"))
            self._focused_option_types[int(payload["id"])] = focused["type"]

    def _handle(self, forward, method, path, body, files):
        """Make the checks that suit a request's path, and return its answer. `forward` passes it on to simcord."""
        if method == "GET":
            return forward()
        if path.endswith("/commands"):
            _reject_if_any(tree_violations(body))
        elif match := _MESSAGES_PATH.fullmatch(path):
            channel = self.backend.get_channel(int(match["channel"]))
            self.backend.require_permissions(channel.guild_id, BOT_ID, channel.id)
            if method == "POST":
                return self._post_message(forward, channel, body or {}, files)
            message = self.backend.get_message(channel.id, int(match["message"] or 0))
            _require_open(channel)
            if method == "PATCH":
                self._validate_message(channel, body or {}, files, message)
        elif match := _WEBHOOK_PATH.fullmatch(path):
            record = self.backend.interaction_by_token(match["token"])
            self._validate_followup(method, record, match["message"], body or {}, files)
        elif match := _CALLBACK_PATH.fullmatch(path):
            interaction_id = self.backend.interaction_tokens.get(match["token"])
            if interaction_id is not None:
                self._validate_first_answer(self.backend.interactions[interaction_id], body, files)
        return forward()

    def _post_message(self, forward, channel, body, files):
        """Post to a channel and return the new message, or return the earlier one that had the same nonce."""
        if channel.type == discord.ChannelType.forum.value:
            raise BackendError(400, 40058, "Cannot send a message in a forum channel")
        self._validate_message(channel, body, files)
        now = self.backend.clock.now()
        self._forget_old_nonces(now)
        # A nonce belongs to the author, whatever the channel.
        nonce = str(body.get("nonce", ""))
        if body.get("enforce_nonce") and nonce in self._posts_by_nonce:
            post = self._posts_by_nonce[nonce]
            if earlier_message := self.backend.messages.get(post.channel_id, {}).get(post.message_id):
                return self.backend.message_payload(earlier_message)
        self._unarchive(channel)
        payload = forward()
        if nonce:
            self._posts_by_nonce[nonce] = _Post(now, channel.id, int(payload["id"]))
        return payload

    def _forget_old_nonces(self, now):
        while self._posts_by_nonce:
            oldest = next(iter(self._posts_by_nonce.values()))
            if now - oldest.time <= NONCE_WINDOW:
                break
            self._posts_by_nonce.popitem(last=False)

    def _validate_first_answer(self, record, body, files):
        """Check the first answer to an interaction. simcord rejects a second one by itself."""
        if record.responded:
            return
        kind = body["type"]
        data = body.get("data") or {}
        if files:
            self.violations.append("a first answer holds files, which can take longer to upload than Discord waits")
        if kind == InteractionResponseType.autocomplete_result.value:
            option_type = self._focused_option_types.pop(record.id, None)
            _reject_if_any(choice_violations(data.get("choices", []), option_type, "autocomplete"))
        elif kind == InteractionResponseType.modal.value and record.type == InteractionType.modal_submit.value:
            _reject_if_any(["a modal cannot answer a modal"])
        elif kind in _NEW_MESSAGE_RESPONSES:
            self._validate_reply(record, data, files, edited_id=None)
        elif kind == InteractionResponseType.message_update.value and record.source_message_id:
            self._validate_reply(record, data, files, edited_id=record.source_message_id)

    def _validate_followup(self, method, record, target, body, files):
        """Check a request to an interaction's webhook. `target` is the path's message id, `@original` or None."""
        if not record.responded:
            raise BackendError(404, 10015, "Unknown Webhook")
        # The first follow-up after a defer takes the place of the "thinking" message, and keeps its visibility.
        replaces_thinking = method == "POST" and record.loading
        is_guest = record.guild_id in self.backend.uninvited_guilds
        if target == "@original" or replaces_thinking:
            target = record.message_id or _UNKNOWN_MESSAGE_ID
        elif method == "POST" and is_guest and len(record.followup_ids) >= _MAX_GUEST_FOLLOWUPS:
            raise BackendError(400, 40094, "This interaction has hit the maximum number of follow up messages")
        if replaces_thinking and _is_ephemeral(body) and not record.ephemeral:
            self.violations.append("an ephemeral follow-up to a public defer shows in public")
        if method != "DELETE":
            self._validate_reply(record, body, files, edited_id=int(target) if target else None)

    def _validate_reply(self, record, body, files, edited_id):
        """Check a message that is sent through an interaction, or an edit of the one whose id is `edited_id`."""
        channel = self.backend.get_channel(record.channel_id)
        before = self.backend.get_message(channel.id, edited_id) if edited_id else None
        try:
            self._validate_message(channel, body, files, before)
        except BackendError as error:
            # Discord may strip these in silence, and the interaction's app_permissions gave warning.
            if error.code == _MISSING_PERMISSIONS:
                self.violations.append(f"a reply ignores app_permissions: {error.message}")
            raise
        if before and not before.is_ephemeral:
            _require_open(channel)
        elif not before and not _is_ephemeral(body):
            self._unarchive(channel)

    def _validate_message(self, channel, body, files, before=None):
        """Check a message against the limits and the bot's permissions. For an edit, `before` is the stored message."""
        _reject_if_any(message_violations(body, files, before))
        self._apply_filters(body, files)
        if channel.guild_id and channel.guild_id not in self.backend.uninvited_guilds:
            permissions = discord.Permissions(self.backend.compute_permissions(channel.guild_id, BOT_ID, channel.id))
            if body.get("embeds") and not permissions.embed_links:
                raise BackendError(403, _MISSING_PERMISSIONS, "Missing Permissions (Embed Links)")
            if files and not permissions.attach_files:
                raise BackendError(403, _MISSING_PERMISSIONS, "Missing Permissions (Attach Files)")

    def _apply_filters(self, body, files):
        """Reject a message that holds one of the `blocked_words`, as AutoMod and the filter of harmful links do."""
        for word, code in self.blocked_words.items():
            texts = [body.get("content"), body.get("embeds"), *(file.description for file in files)]
            if word in str(texts).replace("\\", ""):
                raise BackendError(400, code, "Message blocked")

    def _unarchive(self, channel):
        """Open an archived thread, as a new post in it does. A locked thread rejects the post."""
        _require_unlocked(channel)
        if channel.thread_metadata and channel.thread_metadata.archived:
            self.backend.edit_channel(channel.id, {}, thread_metadata={"archived": False})


def typed_options(data):
    """Yield the options that a member filled in, from under any group and subcommand in an interaction's data."""
    for option in data.get("options", []):
        if "value" in option:
            yield option
        else:
            yield from typed_options(option)


def _is_ephemeral(body):
    return bool(body.get("flags", 0) & discord.MessageFlags.ephemeral.flag)


def _require_open(channel):
    """Reject a change to a message in a thread that is archived or locked."""
    if channel.thread_metadata and channel.thread_metadata.archived:
        raise BackendError(400, 50083, "Thread is archived")
    _require_unlocked(channel)


def _require_unlocked(channel):
    if channel.thread_metadata and channel.thread_metadata.locked:
        raise BackendError(403, 160005, "Thread is locked")


def _reject_if_any(violations):
    """Raise Discord's "Invalid Form Body" with these sentences, unless there are none."""
    if sentences := list(violations):
        raise BackendError(400, _INVALID_FORM_BODY, f"Invalid Form Body: {'; '.join(sentences)}")
