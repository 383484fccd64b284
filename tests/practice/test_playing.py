"""Tests of reading a script and of `hexmarshal play`, on the toy bot."""

import json

import pytest

from bot.practice import play
from bot.practice.script import read_script
from bot.rules.refusal import Refusal
from tests.practice.toy import Toy, picture


@pytest.fixture
def run(tmp_path, capsys):
    """Return a function that plays a script's text, and returns its JSON objects or else its transcript."""

    async def run(text, *, as_json=True, out=None, memory=None):
        script = tmp_path / "fight.play"
        script.write_text(text, encoding="utf-8")
        await play(script, lambda: Toy(tmp_path / "toy.db"), as_json=as_json, out=out, memory=memory)
        printed = capsys.readouterr().out
        return [json.loads(line) for line in printed.splitlines()] if as_json else printed

    return run


async def test_json_has_one_object_for_each_command_line(run, tmp_path):
    (tmp_path / "my note.txt").write_text("inside")
    lines = await run('# A fight\n\nana: /dn heal\ndn: /echo say:"a # b" file:"my note.txt" # why\nana: click Flee\n')
    assert lines[0] == {
        "line": 3,
        "ok": False,
        "public": "",
        "private": "⛔ Only the DN heals.",
        "state": {"life": 9},
        "party": None,
    }
    assert json.loads(lines[1]["public"]) == {"say": "a # b", "file": "inside"}
    assert [(line["line"], line["ok"]) for line in lines] == [(3, False), (4, True), (5, False)]


async def test_plain_output_marks_what_is_private(run):
    printed = await run("ana: /fight\nbo: click hit\nbo: /dn heal\nbo: /nothing", as_json=False)
    assert printed.startswith("ana: /fight\n  (only ana sees this)\n  | Begun\n\n  | Life 9 @ana\n")
    assert "  | An ogre waits\n" in printed
    assert "bo: click hit\n  (edited)\n  | Life 8\n" in printed
    assert printed.count("(refused, only bo sees this)") == 2


async def test_attachments_never_replace_each_other(run, tmp_path):
    for _ in range(2):
        await run("ana: /fight", out=tmp_path / "a" / "b")
    saved = {path.name: path.read_bytes() for path in (tmp_path / "a" / "b").iterdir()}
    assert saved == {"001-map.png": picture(), "001-map-2.png": picture()}


async def test_a_later_script_clicks_an_earlier_board(run, tmp_path):
    memory = tmp_path / "channel.json"
    await run("ana: /fight\nana: click Hit", memory=memory)
    (line,) = await run('bo: click "Hit hard"', memory=memory)
    assert line["ok"]
    assert line["state"] == {"life": 6}

    # A damaged file loses the board, and does no other harm.
    memory.write_text("[")
    assert [line["ok"] for line in await run("bo: click Hit\nbo: /fight", memory=memory)] == [False, True]


@pytest.mark.parametrize("bad_line", ["/fight", "just words", "/echo say:x", ": /fight"])
async def test_a_line_with_no_member_refuses_the_script_before_any_of_it_runs(run, tmp_path, bad_line):
    with pytest.raises(Refusal, match=r"Line 2 of fight\.play"):
        await run(f"ana: /fight\n{bad_line}")
    assert not (tmp_path / "toy.db").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_script_is_read_in_utf_8_and_utf_16(tmp_path, encoding):
    text = "Zoë : /echo say:“a # b” # c\r\n\r\n@bo:/echo say:Bram's # Aria's\r\n"
    (tmp_path / "fight.play").write_bytes(text.encode(encoding))
    lines = [(line.number, line.member, line.text) for line in read_script(tmp_path / "fight.play")]
    assert lines == [(1, "Zoë", "/echo say:“a # b”"), (3, "bo", "/echo say:Bram's")]


@pytest.mark.parametrize("name", ["missing", "picture", "."])
def test_an_unreadable_script_is_refused(tmp_path, name):
    (tmp_path / "picture").write_bytes(picture())
    with pytest.raises(Refusal, match="Cannot read"):
        read_script(tmp_path / name)
