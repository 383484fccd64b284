"""Tests of a script's channels, threads, forms and waits, on the real bot."""

import json
from datetime import datetime, timedelta

import pytest

from bot.app import Hexmarshal
from bot.practice import play
from bot.practice.script import read_script
from bot.rules.refusal import Refusal
from bot.settings import Settings
from tests.support.game import ARIA, OGRE


@pytest.fixture
def run(tmp_path, capsys):
    """Return a function that plays lines as a script with `--db` would, and returns its objects or its transcript."""
    settings = Settings.model_construct(db=tmp_path / "play.db", rate_limits=False, pictures=False)
    (tmp_path / "duel.json").write_text(json.dumps({"rules": "moment", "fighter": [ARIA, OGRE]}))

    async def run(*lines, as_json=True):
        script = tmp_path / "fight.play"
        script.write_text("\n".join(lines), encoding="utf-8")
        await play(script, lambda: Hexmarshal(settings), as_json=as_json, out=None, memory=tmp_path / "play.db.channel")
        printed = capsys.readouterr().out
        return [json.loads(line) for line in printed.splitlines()] if as_json else printed

    return run


def begin_duel(place="", options=""):
    """Return the lines that begin a fight of ana's Aria against the ogre. `place` is such as `@side`."""
    return [
        f"dn{place}: /encounter start file:duel.json {options}",
        f"ana{place}: /status",
        f"dn{place}: /encounter begin",
    ]


def read_line(tmp_path, text):
    """Return what a script of this one line is read as."""
    (tmp_path / "one.play").write_text(text, encoding="utf-8")
    (line,) = read_script(tmp_path / "one.play")
    return line


async def test_each_channel_and_thread_has_its_own_fight_and_a_later_script_carries_on_in_all(run):
    *_, side, cellar, usual, other_cellar = await run(
        *begin_duel("@side"),
        *begin_duel("@table/cellar"),
        "dn@Side: /dn damage target:Ogre amount:5",
        "dn@TABLE/Cellar: /dn damage target:Ogre amount:7",
        "dn: /roll 1d6",
        "dn@side/cellar: /roll 1d6",
    )
    assert [line["state"]["fighters"]["Ogre"]["life"] for line in (side, cellar)] == [25, 23]
    assert "Ogre" in side["public"]
    assert "Ogre" in cellar["public"]
    assert usual["state"] is None
    assert other_cellar["state"] is None

    lines = await run("dn@side: click Undo", "dn@table/cellar: click Undo", "dn: click Undo")
    assert [line["ok"] for line in lines] == [True, True, False]
    assert [line["state"]["fighters"]["Ogre"]["life"] for line in lines[:2]] == [30, 30]


@pytest.mark.parametrize(
    "answer",
    [
        'text:"Hold: now"',
        "“Hold: now”",
        "What you say:“Hold: now”",
        '"what you SAY": "Hold: now"',
        "what_you_say:'Hold: now'",
    ],
)
async def test_a_form_is_filled_in_once_by_its_label(run, answer):
    *_, first, second = await run(*begin_duel(), "ana: click Act", "ana: click Speak", *[f"Ana: Submit {answer}"] * 2)
    assert "Hold: now" in first["public"]
    assert not second["ok"]
    assert "no form open" in second["private"]


async def test_a_form_stays_open_through_bad_answers_and_until_a_later_script(run):
    *_, stranger, elsewhere, empty, unknown, too_long = await run(
        *begin_duel("@side"),
        "ana@side: click Act",
        "ana@side: click Speak",
        "bo@side: submit Hello",
        "ana: submit Hello",
        "ana@side: submit",
        "ana@side: submit colour:red",
        f"ana@side: submit {'a' * 501}",
    )
    assert "no form open" in stranger["private"]
    assert "open in #side" in elsewhere["private"]
    assert "What you say needs an answer" in empty["private"]
    assert "what_you_say" in unknown["private"]
    assert "at most 500 characters" in too_long["private"]
    (line,) = await run("ana@side: submit Hello")
    assert "Hello" in line["public"]


async def test_a_reminder_and_then_the_deadline_fall_due_across_scripts(run):
    *_, begun, early = await run(*begin_duel(options="deadline:12h"), "wait 8h 59m")
    assert early == {"line": 4, "ok": True, "public": "", "private": "", "state": begun["state"], "party": None}
    reminded, almost = await run("wait 1m", "wait 2h 59m 58s")
    assert reminded["public"]
    assert almost["state"] == begun["state"]
    (late,) = await run("wait 2s")
    assert late["state"] != begun["state"]


async def test_one_long_wait_does_what_many_short_ones_do_in_every_channel(run):
    await run(*begin_duel(options="deadline:1d"), *begin_duel("@side", "deadline:1d"))
    transcript = await run("wait 31d", as_json=False)
    assert transcript.startswith("wait 31d\n")
    assert "(in #side)" in transcript
    long_wait, side = await run("wait 0s", "dn@side: /status")
    *_, short_waits = await run("dn: /encounter end", *begin_duel(options="deadline:1d"), *["wait 12h"] * 62)
    assert long_wait["state"]["round"] > 1
    assert long_wait["state"]["round"] == side["state"]["round"] == short_waits["state"]["round"]


async def test_the_real_time_between_two_scripts_does_not_pass(run, tmp_path):
    memory = tmp_path / "play.db.channel"
    memory.write_text(json.dumps({"clock": "2024-05-01T12:00:00+00:00", "members": [], "messages": []}))
    await run("wait 90m")
    clock = datetime.fromisoformat(json.loads(memory.read_text())["clock"])
    assert abs(clock - datetime.fromisoformat("2024-05-01T13:30:00+00:00")) < timedelta(seconds=1)
    *_, begun = await run(*begin_duel())
    assert "Undo" in begun["public"]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("wait 2h", 7200), ("WAIT 1D 6H # rest", 108_000), ("Wait “1.5 hours”", 5400), ("wait: 90s", 90),
     ("wait 1h30m", 5400), ("wait for 1 week and 2 days", 777_600), ("wait2m", 120)],
)  # fmt: skip
def test_a_wait_is_read_as_people_write_it(tmp_path, text, seconds):
    assert read_line(tmp_path, text).seconds == seconds


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("wait: /roll 1d6", ("wait", "table", "")),
        ("waiter: click Act", ("waiter", "table", "")),
        ("@Ana @ Side Room : /status", ("Ana", "side-room", "")),
        ("ana@#side/Cellar: /status # look", ("ana", "side", "cellar")),
        ("ana: /dn assign member:bo@side", ("ana", "table", "")),
    ],
)
def test_a_member_and_a_place_are_read_as_people_write_them(tmp_path, text, expected):
    line = read_line(tmp_path, text)
    assert (line.member, line.channel, line.thread) == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        *[(f"wait {time}", "needs a time") for time in ("", "2", "-2h", "soon", "1:30", "2 months", "1,5h")],
        ("wait 401d", "more than 400 days"),
        ('wait "2h', "never closed"),
        ("ana@: /status", "leaves out the name"),
        ("ana@table/: /status", "leaves out the name"),
        ("ana@a/b/c: /status", "thread inside a thread"),
        (f"ana@{'a' * 101}: /status", "over 100 characters"),
    ],
)
def test_a_malformed_line_is_refused_with_its_cause(tmp_path, text, problem):
    with pytest.raises(Refusal, match=rf"Line 1 of one\.play .*{problem}"):
        read_line(tmp_path, text)


async def test_a_transcript_gives_a_deadline_as_a_span_and_not_as_a_second_date(run):
    transcript = await run(*begin_duel(options="deadline:2h"), "ana: /status", as_json=False)
    lines = [line for line in transcript.splitlines() if "⌛" in line]
    assert lines
    assert all("in 2 hours" in line and line.count("UTC") <= 1 for line in lines)
