"""Discord's limits that simcord does not enforce.

Each `*_violations` function takes JSON as the bot sends it, and yields a sentence for every limit that it breaks.
"""

import os
import re
from collections import Counter

from discord import AppCommandOptionType, AppCommandType

from bot.practice.sim import UPLOAD_LIMIT, is_user_installable
from bot.rules.state import NOBODY

_MENTION = re.compile(r"<@[!&]?\d+>")
# Discord reads no mention in code, or where its first character is escaped.
_LITERAL_TEXT = re.compile(r"\\.|```.*?```|`[^`]+`", re.DOTALL)
_NAME = re.compile(r"[-_'\w]{1,32}")
_SLASH_COMMAND = AppCommandType.chat_input.value
_MAX_COMMANDS_BY_TYPE = {_SLASH_COMMAND: 100, AppCommandType.user.value: 15, AppCommandType.message.value: 15}
_GROUP = AppCommandOptionType.subcommand_group.value
_SUBCOMMAND = AppCommandOptionType.subcommand.value
# The choices of any other type of option are numbers.
_CHOICE_TYPES = {AppCommandOptionType.string.value: str, AppCommandOptionType.integer.value: int}
# This is the interaction context of group DMs and of DMs between members.
_PRIVATE_CHANNELS = 2
_MAX_REQUEST_BYTES = 25 * 2**20
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")


def tree_violations(commands):
    """Check the whole list of commands that the bot registers."""
    for kind, limit in _MAX_COMMANDS_BY_TYPE.items():
        commands_of_kind = [command for command in commands if command.get("type", _SLASH_COMMAND) == kind]
        if len(commands_of_kind) > limit:
            yield f"{len(commands_of_kind)} commands of type {kind}, over {limit}"
        yield from _repeated_names("the tree", commands_of_kind)
    for command in commands:
        name = f"/{command['name']}"
        if command.get("type", _SLASH_COMMAND) == _SLASH_COMMAND:
            yield from _node_violations(command, name, depth=0)
            size = _command_size(command)
            if size > 8000:
                yield f"{name} holds {size} characters, over 8000"
        if _PRIVATE_CHANNELS in (command.get("contexts") or []) and not is_user_installable(command):
            yield f"{name} is offered in private channels without a user install"


def choice_violations(choices, option_type, place):
    """Check an option's fixed choices, or its suggestions. `place` names the option in the sentences."""
    if len(choices) > 25:
        yield f"{place} has {len(choices)} choices, over 25"
    for choice in choices:
        name, value = choice["name"], choice["value"]
        if not name.strip() or len(name) > 100:
            yield f"{place} has a choice whose name is not 1-100 characters: {name!r}"
        if not isinstance(value, _CHOICE_TYPES.get(option_type, int | float)):
            yield f"{place} has a choice of the wrong type: {value!r}"
        elif isinstance(value, str) and len(value) > 100:
            yield f"{place} has a choice whose value is over 100 characters"


def message_violations(body, files, before=None):
    """Check a message and the files that are uploaded with it. For an edit, `before` is the stored message."""
    sizes = [_file_size(file) for file in files]
    if any(size > UPLOAD_LIMIT for size in sizes) or sum(sizes) > _MAX_REQUEST_BYTES:
        yield "a file is too large"
    if any(len(file.description or "") > 1024 for file in files):
        yield "alt text is over 1024 characters"
    filenames = [file.filename for file in files]
    if before:
        filenames += [attachment["filename"] for attachment in _attachments_left_by_edit(body, before)]
    if len(filenames) > 10:
        yield "a message has over 10 files"
    embeds = body.get("embeds", before.embeds if before else None) or []
    for embed in embeds:
        yield from _embed_violations(embed, filenames)
    if before and not filenames and not embeds:
        content = body.get("content", before.content) or ""
        components = body.get("components", before.components)
        if not content.strip() and not components:
            yield "an edit leaves the message empty"
    if len(str(body.get("nonce", ""))) > 25:
        yield "a nonce is over 25 characters"
    allowed_mentions = body.get("allowed_mentions") or {}
    if any(len(allowed_mentions.get(kind, [])) > 100 for kind in ("users", "roles")):
        yield "over 100 mentions are allowed"


def mention_violations(message):
    """Check a posted `Message` for mentions that could show as raw ids, which Discord would not reject."""
    for embed in message.embeds:
        texts = [embed.get("title"), embed.get("description"), *(field["value"] for field in embed.get("fields", []))]
        for text in filter(None, texts):
            if _MENTION.search(_LITERAL_TEXT.sub("", text)):
                yield f"an embed holds a mention, which can show as a raw id: {text}"
    if f"<@{NOBODY}>" in _LITERAL_TEXT.sub("", message.content):
        yield f"the stand-in for an erased member is mentioned: {message.content}"


def is_same_but_for_names(written, posted):
    """Return whether an embed's posted text is the text that was written, with a name for each mention."""
    pattern = "[^\n]+?".join(map(re.escape, _MENTION.split(written)))
    return re.fullmatch(pattern, posted) is not None


def _command_size(node):
    """Return the characters in all of a command's names, descriptions and choices, with those of its options."""
    size = len(node["name"]) + len(node["description"])
    size += sum(len(choice["name"]) + len(str(choice["value"])) for choice in node.get("choices", []))
    return size + sum(_command_size(option) for option in node.get("options", []))


def _repeated_names(place, nodes):
    for name, times in Counter(node["name"] for node in nodes).items():
        if times > 1:
            yield f"{place} has {name} {times} times"


def _node_violations(node, place, depth):
    """Check a command, a group, a subcommand or an option, and all that is under it. A command has a depth of 0."""
    if not _NAME.fullmatch(node["name"]) or node["name"] != node["name"].lower():
        yield f"{place} needs a name of 1-32 lower-case characters"
    if not 1 <= len(node.get("description", "")) <= 100:
        yield f"{place} needs a description of 1-100 characters"
    if node.get("choices") and node.get("autocomplete"):
        yield f"{place} has both choices and autocomplete"
    if node.get("max_length", 0) > 6000 or node.get("min_length", 0) > 6000:
        yield f"{place} allows a length over 6000"
    yield from choice_violations(node.get("choices", []), node.get("type"), place)
    options = node.get("options", [])
    if len(options) > 25:
        yield f"{place} has {len(options)} options, over 25"
    yield from _repeated_names(place, options)
    required_flags = [bool(option.get("required")) for option in options]
    if required_flags != sorted(required_flags, reverse=True):
        yield f"{place} has a required option after an optional one"
    nested_types = [option["type"] for option in options if option["type"] in (_GROUP, _SUBCOMMAND)]
    if nested_types and len(nested_types) < len(options):
        yield f"{place} mixes subcommands and options"
    # Below the command itself, only a group may hold subcommands, and nothing may hold a group.
    if depth > 0 and nested_types and (node["type"] != _GROUP or _GROUP in nested_types):
        yield f"{place} is nested too deeply"
    for option in options:
        yield from _node_violations(option, f"{place} {option['name']}", depth + 1)


def _attachments_left_by_edit(body, before):
    """Return the attachments that an edit keeps: those that it lists, or all of them if it has no list."""
    if "attachments" not in body:
        return before.attachments
    listed_ids = {str(attachment["id"]) for attachment in body["attachments"] or []}
    return [attachment for attachment in before.attachments if attachment["id"] in listed_ids]


def _file_size(file):
    """Return how many bytes an upload has left to read, without moving its position."""
    start = file.fp.tell()
    end = file.fp.seek(0, os.SEEK_END)
    file.fp.seek(start)
    return end - start


def _embed_violations(embed, filenames):
    """Check an embed, in a message whose attachments have these names."""
    visible_parts = ("title", "description", "fields", "image", "thumbnail", "author", "footer")
    if not any(str(embed.get(part) or "").strip() for part in visible_parts):
        yield "an embed is empty"
    if any(not field["name"].strip() or not field["value"].strip() for field in embed.get("fields", [])):
        yield "an embed's field has no name or no value"
    for part, key in (("image", "url"), ("thumbnail", "url"), ("author", "icon_url"), ("footer", "icon_url")):
        url = embed.get(part, {}).get(key, "")
        if url.startswith("attachment://"):
            filename = url.removeprefix("attachment://")
            if filename not in filenames or not filename.lower().endswith(_PICTURE_SUFFIXES):
                yield f"{url} is dangling: no such picture is attached"
