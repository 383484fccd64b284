"""The command `hexmarshal play`, which types a script at the bot and prints what happens."""

import json
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from textwrap import indent

from bot.practice.messages import Message, Outcome
from bot.practice.script import ScriptLine, read_script
from bot.practice.table import MakeBot, Table
from bot.rules.refusal import Refusal

# The Markdown that a transcript leaves out or rewrites. Code comes first, since nothing inside it is markup.
_MARKDOWN = re.compile(
    r"```(?:\w*\n)?(?P<block>.*?)\n?```"
    r"|`(?P<code>[^`\n]+)`"
    r"|\\(?P<escaped>[^\w\s]|_)"
    r"|<t:(?P<time>\d{1,11})(?::\w)?>"
    r"|\*\*"  # bold
    r"|^-\# "  # small print
    r"|^\#{1,3} ",  # a heading
    re.DOTALL | re.MULTILINE,
)
# A terminal would act on these. Tabs and line feeds are not among them.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MARGIN = "  | "
_MAX_FILENAME_LENGTH = 100


async def play(script: Path, make_bot: MakeBot, *, as_json: bool, out: Path | None, memory: Path | None = None) -> None:
    """Type each line of a script at the bot, and print a transcript, or one JSON object for each line.

    The files that the script attaches are read from its own folder. `out` is a folder in which to save the bot's
    attachments, and `memory` is a file that keeps the channel for a later script.
    """
    lines = read_script(script)
    if out:
        _make_folder(out)
    async with Table(make_bot, memory=memory) as table:
        for line in lines:
            outcome = await table.type(line.member, line.text, files=script.parent)
            if out:
                _save_attachments(outcome, line, out)
            if as_json:
                result = {
                    "line": line.number,
                    "ok": outcome.ok,
                    "public": outcome.public,
                    "private": outcome.private,
                    "state": await table.state(),
                }
                _print(json.dumps(result))
            else:
                transcript = "\n".join(_transcript(table, line, outcome))
                _print(_CONTROL_CHARACTERS.sub("", transcript))


def _print(text: str) -> None:
    # A Windows pipe cannot carry every character that the bot writes.
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def _transcript(table: Table, line: ScriptLine, outcome: Outcome) -> Iterator[str]:
    """Yield the text to print for one line: the line itself, and then each message that it caused."""
    yield f"{line.member}: {line.text}"
    for message in outcome.messages:
        if caption := _caption(table, message):
            yield f"  ({caption})"
        text = _MARKDOWN.sub(_replace_markup, message.text)
        # Without the predicate, blank lines would get no margin.
        yield indent(text, _MARGIN, predicate=lambda _: True)
        yield ""
    if outcome.notice:
        audience = f"only {table.member(line.member).name} sees this"
        yield f"  ({audience})" if outcome.ok else f"  (refused, {audience})"
        yield indent(outcome.notice, _MARGIN)
        yield ""


def _caption(table: Table, message: Message) -> str:
    """Return the note that goes above a message. It is empty for a new, public post in the table's own channel."""
    notes = []
    if message.refusal:
        notes.append("refused")
    if message.edited:
        notes.append("edited")
    if message.only_for:
        notes.append(f"only {message.only_for} sees this")
        if not message.ephemeral:
            notes.append("by DM")
    elif message.channel != table.channel:
        notes.append(f"in #{table.discord.channels[message.channel].name}")
    return ", ".join(notes)


def _replace_markup(markup: re.Match[str]) -> str:
    """Return the plain text for one match of `_MARKDOWN`."""
    if markup["time"]:
        return f"{datetime.fromtimestamp(int(markup['time']), UTC):%Y-%m-%d %H:%M:%S} UTC"
    return markup["block"] or markup["code"] or markup["escaped"] or ""


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot use {folder} as a folder: {error.strerror}.") from None


def _save_attachments(outcome: Outcome, line: ScriptLine, folder: Path) -> None:
    """Save each attachment under its line's number and its own name. None replaces another, even of an earlier run."""
    for message in outcome.messages:
        for name, content in message.files.items():
            safe_name = re.sub(r"[^A-Za-z0-9_.-]+", "_", name)[-_MAX_FILENAME_LENGTH:].rstrip(".")
            filename = f"{line.number:03}-{safe_name}"
            try:
                _unused_path(folder / filename).write_bytes(content)
            except OSError as error:
                raise Refusal(f"Cannot save {filename} in {folder}: {error.strerror}.") from None


def _unused_path(wanted: Path) -> Path:
    """Return the first of `map.png`, `map-2.png`, `map-3.png` and so on that does not exist."""
    path = wanted
    number = 1
    while path.exists():
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path
