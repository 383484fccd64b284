"""Discord's limits that simcord lets through. Each function yields a sentence for every fault."""

import re
from collections import Counter

from bot.practice.sim import UPLOAD_LIMIT

_NAME = re.compile(r"[-_'\w]{1,32}")
_GROUP, _SUBCOMMAND, _STRING, _INTEGER, _NUMBER = 2, 1, 3, 4, 10
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif")


def tree_faults(commands):
    for kind, most in ((1, 100), (2, 15), (3, 15)):
        named = [command for command in commands if command.get("type", 1) == kind]
        if len(named) > most:
            yield f"{len(named)} commands of type {kind}, over {most}"
        yield from _repeats("the tree", named)
    for command in commands:
        if command.get("type", 1) == 1:
            yield from _node_faults(command, f"/{command['name']}", 0)
            if (size := command_size(command)) > 8000:
                yield f"/{command['name']} holds {size} characters, over 8000"
        if 2 in (command.get("contexts") or []) and 1 not in (command.get("integration_types") or [1]):
            yield f"/{command['name']} is offered in private channels without a user install"


def command_size(node):
    choices = sum(len(choice["name"]) + len(str(choice["value"])) for choice in node.get("choices", []))
    return len(node["name"]) + len(node["description"]) + choices + sum(map(command_size, node.get("options", [])))


def _repeats(place, nodes):
    for name, times in Counter(node["name"] for node in nodes).items():
        if times > 1:
            yield f"{place} has {name} {times} times"


def _node_faults(node, place, depth):
    if not _NAME.fullmatch(node["name"]) or node["name"] != node["name"].lower():
        yield f"{place} needs a name of 1-32 lower-case characters"
    if not 1 <= len(node.get("description", "")) <= 100:
        yield f"{place} needs a description of 1-100 characters"
    if node.get("choices") and node.get("autocomplete"):
        yield f"{place} has both choices and autocomplete"
    if node.get("max_length", 0) > 6000 or node.get("min_length", 0) > 6000:
        yield f"{place} allows a length over 6000"
    yield from choice_faults(node.get("choices", []), node.get("type"), place)
    options = node.get("options", [])
    if len(options) > 25:
        yield f"{place} has {len(options)} options, over 25"
    yield from _repeats(place, options)
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        yield f"{place} has a required option after an optional one"
    nested = [option["type"] for option in options if option["type"] in (_GROUP, _SUBCOMMAND)]
    if nested and len(nested) < len(options):
        yield f"{place} mixes subcommands and options"
    if depth and nested and (node["type"] != _GROUP or _GROUP in nested):
        yield f"{place} is nested too deeply"
    for option in options:
        yield from _node_faults(option, f"{place} {option['name']}", depth + 1)


def choice_faults(choices, kind, place):
    if len(choices) > 25:
        yield f"{place} has {len(choices)} choices, over 25"
    for choice in choices:
        name, value = choice["name"], choice["value"]
        if not 1 <= len(name.strip()) <= len(name) <= 100:
            yield f"{place} has a choice whose name is not 1-100 characters: {name!r}"
        if not isinstance(value, {_STRING: str, _INTEGER: int}.get(kind, int | float)):
            yield f"{place} has a choice of the wrong type: {value!r}"
        elif isinstance(value, str) and len(value) > 100:
            yield f"{place} has a choice whose value is over 100 characters"


def message_faults(body, files, before=None):
    """`before` is the stored message when this is an edit."""
    sizes = [_size(file) for file in files]
    if any(size > UPLOAD_LIMIT for size in sizes) or sum(sizes) > 25 * 2**20:
        yield "a file is too large"
    if any(len(file.description or "") > 1024 for file in files):
        yield "alt text is over 1024 characters"
    listed = {str(item["id"]) for item in body.get("attachments") or []}
    kept = [f for f in before.attachments if "attachments" not in body or f["id"] in listed] if before else []
    names = [file.filename for file in files] + [file["filename"] for file in kept]
    if len(names) > 10:
        yield "a message has over 10 files"
    embeds = body.get("embeds", before.embeds if before else None) or []
    for embed in embeds:
        yield from _embed_faults(embed, names)
    if before and not names and not embeds:
        content, components = body.get("content", before.content), body.get("components", before.components)
        if not (content or "").strip() and not components:
            yield "an edit leaves the message empty"
    if len(str(body.get("nonce", ""))) > 25:
        yield "a nonce is over 25 characters"
    if any(len((body.get("allowed_mentions") or {}).get(kind, [])) > 100 for kind in ("users", "roles")):
        yield "over 100 mentions are allowed"


def _size(file):
    start = file.fp.tell()
    size = file.fp.seek(0, 2) - start
    file.fp.seek(start)
    return size


def _embed_faults(embed, names):
    shown = ("title", "description", "fields", "image", "thumbnail", "author", "footer")
    if not any(str(embed.get(key) or "").strip() for key in shown):
        yield "an embed is empty"
    if any(not item["name"].strip() or not item["value"].strip() for item in embed.get("fields", [])):
        yield "an embed's field has no name or no value"
    for part, key in (("image", "url"), ("thumbnail", "url"), ("author", "icon_url"), ("footer", "icon_url")):
        url = embed.get(part, {}).get(key, "")
        name = url.removeprefix("attachment://")
        if name != url and (name not in names or not name.lower().endswith(_PICTURES)):
            yield f"{url} is dangling: no such picture is attached"
