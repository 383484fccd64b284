"""Keeps the end of the channel between runs, as Discord would, so that a later script can click an earlier board."""

import json
import logging
from base64 import b64decode, b64encode
from datetime import datetime
from pathlib import Path

from bot.practice.sim import BOT_ID, Stored
from bot.practice.world import World, fixed_id

log = logging.getLogger(__name__)

_KEPT = 50
_FIELDS = ("id", "content", "timestamp", "type", "flags", "embeds", "components", "interaction_metadata")


def remember(world: World, path: Path) -> None:
    backend = world.discord
    messages = [m for m in backend.messages.get(world.channel, {}).values() if m.author_id == BOT_ID]
    older = [message for message in messages[:-_KEPT] if message.components][-_KEPT:]
    saved = {
        "clock": backend.now_iso(),
        "members": [u.global_name for u in backend.users.values() if u.id == fixed_id("user", u.name)],
        "messages": [
            {name: getattr(message, name) for name in _FIELDS}
            | {
                "files": [
                    (
                        int(f["id"]),
                        f["filename"],
                        b64encode(backend.cdn.get(f["url"]) or b"").decode(),
                        f["description"],
                    )
                    for f in message.attachments
                ]
            }
            for message in older + messages[-_KEPT:]
        ],
    }
    try:
        path.write_text(json.dumps(saved), encoding="utf-8")
    except OSError as error:
        log.warning("The channel's messages were not kept in %s: %s", path, error.strerror)


def recall(world: World, path: Path) -> None:
    """A missing or damaged file only means an empty channel: the fight itself is in the database."""
    backend = world.discord
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        backend.advance_clock(max(0, (datetime.fromisoformat(saved["clock"]) - backend.clock.now()).total_seconds()))
        for name in saved["members"]:
            world.member(name)
        for item in saved["messages"]:
            message = Stored(channel_id=world.channel, author_id=BOT_ID, **{name: item[name] for name in _FIELDS})
            message.attachments = [
                backend.cdn.store_attachment(file, world.channel, name, b64decode(content), alt)
                for file, name, content, alt in item["files"]
            ]
            backend.ids_after(message.id)
            backend.messages[world.channel][message.id] = message
    except FileNotFoundError:
        pass
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        log.warning("%s is unreadable, so the channel starts without its earlier messages.", path)
