"""The command `hexmarshal play`, which types a script at the bot and prints what happens."""

import json
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from textwrap import indent

from bot.practice.forms import parse_answers
from bot.practice.memory import ensure_place, load_channel, place_names, save_channel
from bot.practice.messages import Message, Modal, Outcome
from bot.practice.script import ScriptLine, Wait, read_script
from bot.practice.sim import Json
from bot.practice.syntax import split_first_word
from bot.practice.table import MakeBot, Table
from bot.practice.waiting import wait
from bot.rules.refusal import Refusal

# The Markdown that a transcript leaves out or rewrites. Code comes first, since nothing inside it is markup.
_MARKDOWN = re.compile(
    r"```(?:\w*\n)?(?P<block>.*?)\n?```"
    r"|`(?P<code>[^`\n]+)`"
    r"|\\(?P<escaped>[^\w\s]|_)"
    r"|<t:(?P<time>\d{1,11})(?::(?P<style>\w))?>"
    r"|\*\*"  # bold
    r"|^-\# "  # small print
    r"|^\#{1,3} ",  # a heading
    re.DOTALL | re.MULTILINE,
)
# A terminal would act on these. Tabs and line feeds are not among them.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TIME_UNITS = {"day": 86400, "hour": 3600, "minute": 60}  # in seconds
_MARGIN = "  | "
_MAX_FILENAME_LENGTH = 100


async def play(script: Path, make_bot: MakeBot, *, as_json: bool, out: Path | None, memory: Path | None = None) -> None:
    """Play each line of a script at the bot, and print a transcript, or one JSON object for each line.

    The files that the script attaches are read from its own folder. `out` is a folder in which to save the bot's
    attachments, and `memory` is a file that keeps the channels, the open forms and the clock for a later script.
    """
    lines = read_script(script)
    if out:
        _make_folder(out)
    table = Table(make_bot)
    forms = load_channel(table, memory, rewind_clock=True) if memory else {}
    async with table:
        try:
            for line in lines:
                if isinstance(line, Wait):
                    channel = table.channel
                    outcome = await wait(table, line.seconds)
                else:
                    channel = ensure_place(table, line.channel, line.thread)
                    outcome = await _type_line(table, line, channel, forms, script.parent)
                if out:
                    _save_attachments(outcome, line.number, out)
                if as_json:
                    _print(json.dumps(await _json_result(table, line.number, channel, outcome)))
                else:
                    transcript = "\n".join(_transcript(table, line, channel, outcome))
                    _print(_CONTROL_CHARACTERS.sub("", transcript))
        finally:
            if memory:
                save_channel(table, memory, forms)


async def _type_line(table: Table, line: ScriptLine, channel: int, forms: dict[str, Modal], folder: Path) -> Outcome:
    """Type a member's line in a channel. This keeps `forms` up to date: the form that each member has open, by name."""
    member = table.member(line.member, channel).name
    word, rest = split_first_word(line.text)
    try:
        match word.casefold().removesuffix(":"):
            case "submit":
                form = _require_open_form(table, forms.get(member), channel)
                outcome = await table.submit(member, form, parse_answers(form, rest))
                del forms[member]
            case "wait":
                raise Refusal("Time passes for everyone, so write wait with no member before it, like this: wait 2h")
            case _:
                outcome = await table.type(member, line.text, channel, folder)
    except Refusal as refusal:
        return Outcome(ok=False, private=refusal.message, notice=refusal.message)
    if outcome.modal:
        forms[member] = outcome.modal
    return outcome


def _require_open_form(table: Table, form: Modal | None, channel: int) -> Modal:
    if form is None:
        raise Refusal("You have no form open. Use the command or the button that opens one first.")
    if form.channel != channel:
        place = _place_label(table, form.channel)
        raise Refusal(f"Your form {form.title} is open in #{place}. Submit it there, with @{place} after your name.")
    return form


async def _json_result(table: Table, line_number: int, channel: int, outcome: Outcome) -> Json:
    return {
        "line": line_number,
        "ok": outcome.ok,
        "public": outcome.public,
        "private": outcome.private,
        "state": await table.state(channel),
        "party": await table.party(channel),
    }


def _place_label(table: Table, channel: int) -> str:
    """Return a channel's name as a script writes it, which for a thread is `channel/thread`."""
    return "/".join(name for name in place_names(table, channel) if name)


def _print(text: str) -> None:
    # A Windows pipe cannot carry every character that the bot writes.
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def _transcript(table: Table, line: ScriptLine | Wait, channel: int, outcome: Outcome) -> Iterator[str]:
    """Yield the text to print for one line: the line itself, and then each message that it caused."""
    yield str(line)
    for message in outcome.messages:
        if caption := _caption(table, message, channel):
            yield f"  ({caption})"
        text = _MARKDOWN.sub(lambda markup: _replace_markup(markup, table.now), message.text)
        # Without the predicate, blank lines would get no margin.
        yield indent(text, _MARGIN, predicate=lambda _: True)
        yield ""
    if outcome.notice and isinstance(line, ScriptLine):
        audience = f"only {table.member(line.member).name} sees this"
        yield f"  ({audience})" if outcome.ok else f"  (refused, {audience})"
        yield indent(outcome.notice, _MARGIN)
        yield ""


def _caption(table: Table, message: Message, channel: int) -> str:
    """Return the note that goes above a message. It is empty for a new, public post in the line's own channel."""
    notes = []
    if message.refusal:
        notes.append("refused")
    if message.edited:
        notes.append("edited")
    if message.only_for:
        notes.append(f"only {message.only_for} sees this")
        if not message.ephemeral:
            notes.append("by DM")
    elif message.channel != channel:
        notes.append(f"in #{_place_label(table, message.channel)}")
    return ", ".join(notes)


def _replace_markup(markup: re.Match[str], now: datetime) -> str:
    """Return the plain text for one match of `_MARKDOWN`."""
    if markup["style"] == "R":
        return _relative_time(int(markup["time"]) - now.timestamp())
    if markup["time"]:
        return f"{datetime.fromtimestamp(int(markup['time']), UTC):%Y-%m-%d %H:%M:%S} UTC"
    return markup["block"] or markup["code"] or markup["escaped"] or ""


def _relative_time(seconds_ahead: float) -> str:
    """Return a time as Discord's relative style shows it, such as "in 2 hours" or "5 seconds ago"."""
    distance = abs(seconds_ahead)
    # One and a half of a unit or more is counted in that unit, so that rounding is never far out.
    unit = next((name for name, length in _TIME_UNITS.items() if distance >= 1.5 * length), "second")
    count = round(distance / _TIME_UNITS.get(unit, 1))
    span = f"{count} {unit}" if count == 1 else f"{count} {unit}s"
    return f"in {span}" if seconds_ahead >= 0 else f"{span} ago"


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot use {folder} as a folder: {error.strerror}.") from None


def _save_attachments(outcome: Outcome, line_number: int, folder: Path) -> None:
    """Save each attachment under its line's number and its own name. None replaces another, even of an earlier run."""
    for message in outcome.messages:
        for name, content in message.files.items():
            safe_name = re.sub(r"[^A-Za-z0-9_.-]+", "_", name)[-_MAX_FILENAME_LENGTH:].rstrip(".")
            filename = f"{line_number:03}-{safe_name}"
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
