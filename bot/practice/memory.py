"""Keeps the end of the channel between runs, as Discord would, so that a later script can click an earlier board."""

import json
import logging
from base64 import b64decode, b64encode
from datetime import datetime
from pathlib import Path

from bot.practice.sim import BOT_ID, Json, StoredMessage
from bot.practice.world import World, fixed_id

log = logging.getLogger(__name__)

# This many of the newest messages are saved, and as many again of the older ones that have buttons or selects.
_MAX_MESSAGES = 50
_SAVED_FIELDS = ("id", "content", "timestamp", "type", "flags", "embeds", "components", "interaction_metadata")


def save_channel(world: World, path: Path) -> None:
    """Write the clock, the members and the bot's messages in the first channel to a file. A failure is only logged."""
    backend = world.discord
    messages = [message for message in backend.messages.get(world.channel, {}).values() if message.author_id == BOT_ID]
    newest = messages[-_MAX_MESSAGES:]
    older_with_controls = [message for message in messages[:-_MAX_MESSAGES] if message.components]
    # Only a member's id is made from their name, so this leaves out the bot and the servers' owners.
    members = [user for user in backend.users.values() if user.id == fixed_id("user", user.name)]
    saved = {
        "clock": backend.now_iso(),
        "members": [member.global_name for member in members],
        "messages": [_dump_message(world, message) for message in older_with_controls[-_MAX_MESSAGES:] + newest],
    }
    try:
        path.write_text(json.dumps(saved), encoding="utf-8")
    except OSError as error:
        log.warning("The channel's messages were not kept in %s: %s", path, error.strerror)


def load_channel(world: World, path: Path) -> None:
    """Put back what `save_channel` wrote, and move the clock on to the saved time if that is later.

    A missing or damaged file only means an empty channel, since the fight itself is in the database.
    """
    backend = world.discord
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        lead = datetime.fromisoformat(saved["clock"]) - backend.clock.now()
        backend.advance_clock(max(0, lead.total_seconds()))
        for name in saved["members"]:
            world.member(name)
        for saved_message in saved["messages"]:
            _restore_message(world, saved_message)
    except FileNotFoundError:
        pass
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        log.warning("%s is unreadable, so the channel starts without its earlier messages.", path)


def _dump_message(world: World, message: StoredMessage) -> Json:
    saved = {name: getattr(message, name) for name in _SAVED_FIELDS}
    saved["files"] = []
    for attachment in message.attachments:
        encoded = b64encode(world.discord.attachment_content(attachment)).decode()
        saved["files"].append((int(attachment["id"]), attachment["filename"], encoded, attachment["description"]))
    return saved


def _restore_message(world: World, saved: Json) -> None:
    backend = world.discord
    fields = {name: saved[name] for name in _SAVED_FIELDS}
    message = StoredMessage(channel_id=world.channel, author_id=BOT_ID, **fields)
    message.attachments = [
        backend.cdn.store_attachment(attachment_id, world.channel, filename, b64decode(encoded), description)
        for attachment_id, filename, encoded, description in saved["files"]
    ]
    backend.skip_ids_up_to(message.id)
    backend.messages[world.channel][message.id] = message
