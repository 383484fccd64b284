"""Keeps the ends of the channels between runs, as Discord would, so that a later script can click an earlier board."""

import json
import logging
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from bot.practice.ids import fixed_id
from bot.practice.messages import Modal
from bot.practice.sim import BOT_ID, Json, StoredMessage
from bot.practice.world import World

log = logging.getLogger(__name__)

# This many of a channel's newest messages are saved, and as many again of the older ones that have buttons or selects.
_MAX_MESSAGES = 50
_SAVED_FIELDS = ("id", "content", "timestamp", "type", "flags", "embeds", "components", "interaction_metadata")


def ensure_place(world: World, channel_name: str, thread_name: str = "") -> int:
    """Return the id of a channel of the first server, or of a thread under it. Each is created on first use."""
    channel = world.add_channel(channel_name)
    if not thread_name:
        return channel
    for thread in world.discord.guilds[world.guild].thread_ids:
        if place_names(world, thread) == (channel_name, thread_name):
            return thread
    return world.add_thread(thread_name, channel)


def place_names(world: World, channel: int) -> tuple[str, str]:
    """Return the names from which `ensure_place` finds this channel or thread."""
    channels = world.discord.channels
    name = channels[channel].name or ""
    if parent := channels[channel].parent_id:
        return channels[parent].name or "", name
    return name, ""


def save_channel(world: World, path: Path, forms: Mapping[str, Modal] | None = None) -> None:
    """Write the clock, the members and the bot's messages in the first server to a file. A failure is only logged.

    `forms` holds the form that each member has open, by their name.
    """
    backend = world.discord
    guild = backend.guilds[world.guild]
    # Only a member's id is made from their name, so this leaves out the bot and the servers' owners.
    members = [user for user in backend.users.values() if user.id == fixed_id("user", user.name)]
    other_channels = [channel for channel in guild.channel_ids + guild.thread_ids if channel != world.channel]
    saved = {
        "clock": backend.now_iso(),
        "last_id": backend.snowflake(),
        "members": [member.global_name for member in members],
        "messages": _dump_messages(world, world.channel),
        "other_channels": [
            {"names": place_names(world, channel), "messages": _dump_messages(world, channel)}
            for channel in other_channels
        ],
        "forms": {member: asdict(form) for member, form in (forms or {}).items()},
    }
    try:
        # A stop in the middle of writing must not spoil the last whole file.
        draft = path.with_name(f"{path.name}.new")
        draft.write_text(json.dumps(saved), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        log.warning("The channels' messages were not kept in %s: %s", path, error.strerror)


def load_channel(world: World, path: Path, *, rewind_clock: bool = False) -> dict[str, Modal]:
    """Put back what `save_channel` wrote, and return the forms that were open.

    The clock moves on to the saved time if that is later. With `rewind_clock` it goes there even if that is earlier.
    A missing or damaged file only means empty channels, since the fights themselves are in the database.
    """
    backend = world.discord
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        saved_time = datetime.fromisoformat(saved["clock"])
        if rewind_clock or saved_time > backend.clock.now():
            backend.set_clock(saved_time)
        # The first release wrote no `last_id`, `other_channels` or `forms`.
        backend.skip_ids_up_to(saved.get("last_id", 0))
        for name in saved["members"]:
            world.member(name)
        for saved_message in saved["messages"]:
            _restore_message(world, world.channel, saved_message)
        for saved_channel in saved.get("other_channels", []):
            channel = ensure_place(world, *saved_channel["names"])
            for saved_message in saved_channel["messages"]:
                _restore_message(world, channel, saved_message)
        return {member: Modal(**form) for member, form in saved.get("forms", {}).items()}
    except FileNotFoundError:
        pass
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        log.warning("%s is unreadable, so the channels start without their earlier messages.", path)
    return {}


def _dump_messages(world: World, channel: int) -> list[Json]:
    messages = [message for message in world.discord.messages.get(channel, {}).values() if message.author_id == BOT_ID]
    newest = messages[-_MAX_MESSAGES:]
    older_with_controls = [message for message in messages[:-_MAX_MESSAGES] if message.components]
    return [_dump_message(world, message) for message in older_with_controls[-_MAX_MESSAGES:] + newest]


def _dump_message(world: World, message: StoredMessage) -> Json:
    saved = {name: getattr(message, name) for name in _SAVED_FIELDS}
    saved["files"] = []
    for attachment in message.attachments:
        encoded = b64encode(world.discord.attachment_content(attachment)).decode()
        saved["files"].append((int(attachment["id"]), attachment["filename"], encoded, attachment["description"]))
    return saved


def _restore_message(world: World, channel: int, saved: Json) -> None:
    backend = world.discord
    fields = {name: saved[name] for name in _SAVED_FIELDS}
    message = StoredMessage(channel_id=channel, author_id=BOT_ID, **fields)
    message.attachments = [
        backend.cdn.store_attachment(attachment_id, channel, filename, b64decode(encoded), description)
        for attachment_id, filename, encoded, description in saved["files"]
    ]
    backend.skip_ids_up_to(message.id)
    backend.messages[channel][message.id] = message
