"""`hexmarshal play`: types a script at the bot and prints what happens."""

import json
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from textwrap import indent

from bot.practice.messages import Message, Outcome
from bot.practice.script import ScriptLine, read_script
from bot.practice.table import MakeBot, Table
from bot.rules.refusal import Refusal

# Code comes first, since nothing inside it is markup.
_MARKDOWN = re.compile(
    r"```(?:\w*\n)?(?P<block>.*?)\n?```|`(?P<code>[^`\n]+)`|\\(?P<escaped>[^\w\s]|_)|<t:(?P<time>\d{1,11})(?::\w)?>"
    r"|\*\*|^-\# |^\#{1,3} ",
    re.DOTALL | re.MULTILINE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


async def play(script: Path, make_bot: MakeBot, *, as_json: bool, out: Path | None, memory: Path | None = None) -> None:
    """`out` is a folder for the attachments, and `memory` a file that keeps the channel for a later script."""
    lines = read_script(script)
    if out:
        _make_folder(out)
    async with Table(make_bot, memory=memory) as table:
        for line in lines:
            outcome = await table.type(line.member, line.text, files=script.parent)
            if out:
                _save(outcome, line, out)
            if as_json:
                shown = {"line": line.number, "ok": outcome.ok, "public": outcome.public, "private": outcome.private}
                _print(json.dumps(shown | {"state": await table.state()}))
            else:
                _print(_CONTROL.sub("", "\n".join(_transcript(table, line, outcome))))


def _print(text: str) -> None:
    # A Windows pipe cannot carry every character that the bot writes.
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def _transcript(table: Table, line: ScriptLine, outcome: Outcome) -> Iterator[str]:
    yield f"{line.member}: {line.text}"
    for message in outcome.messages:
        if label := _label(table, message):
            yield f"  ({label})"
        yield indent(_MARKDOWN.sub(_readable, message.text), "  | ", lambda _: True)
        yield ""
    if outcome.notice:
        yield f"  ({'' if outcome.ok else 'refused, '}only {table.member(line.member).name} sees this)"
        yield indent(outcome.notice, "  | ")
        yield ""


def _label(table: Table, message: Message) -> str:
    notes = ["refused"] * message.refusal + ["edited"] * message.edited
    if message.only_for:
        notes.append(f"only {message.only_for} sees this{'' if message.ephemeral else ', by DM'}")
    elif message.channel != table.channel:
        notes.append(f"in #{table.discord.channels[message.channel].name}")
    return ", ".join(notes)


def _readable(markup: re.Match[str]) -> str:
    if markup["time"]:
        return f"{datetime.fromtimestamp(int(markup['time']), UTC):%Y-%m-%d %H:%M:%S} UTC"
    return markup["block"] or markup["code"] or markup["escaped"] or ""


def _make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot use {out} as a folder: {error.strerror}.") from None


def _save(outcome: Outcome, line: ScriptLine, out: Path) -> None:
    """Each file is named after its line, and none replaces another, even from an earlier run."""
    for message in outcome.messages:
        for name, content in message.files.items():
            safe = Path(f"{line.number:03}-" + re.sub(r"[^A-Za-z0-9_.-]+", "_", name)[-100:].rstrip("."))
            names = (out / (f"{safe.stem}-{n}{safe.suffix}" if n > 1 else safe) for n in count(1))
            try:
                next(path for path in names if not path.exists()).write_bytes(content)
            except OSError as error:
                raise Refusal(f"Cannot save {safe} in {out}: {error.strerror}.") from None
