"""Every input gets a result or a Refusal."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.dice import check_macro, damage, odds, roll
from bot.rules.dice.everyday import everyday, parse
from bot.rules.dice.parser import Parser
from bot.rules.dice.show import MARKDOWN, lay_out
from bot.rules.dice.writing import write_rolls
from bot.rules.refusal import Refusal
from tests.rules.dice.support import seeded

MACROS = {"hit": "d20+5 [a] to ]hit", "axe": "1-8 +3", "all": "2x hit vs 3; axe # x", "loop": "loop", "neg": "-d4"}
OPERANDS = "d6 2d6 3d4 d20 4dF d% drn 2drn 8d d1 0d6 0 1 7 1-6 2-7 adv hit axe all loop neg ２d٦ 999999999999999"
MODIFIERS = "k kh2 kl1 d1 dh1 pl1 k0 ! !p !! x e e1 !>2 !<0 ro1 r<3 rr>1 ro=-1 mi2 ma0 cs>=2 cs1"
JOINS = "+ - * / + - − × ; vs < <= >= ="
NOISE = [*"()[]#; \t\n\0%,.²½①İßﬁ\u200b\u202e\ud800🔥\\", " adv", " dis", " fire", "[a]", "3x ", "9" * 120, "(" * 60]


def near_miss(rng):
    """Mostly notation, with slips in it."""
    parts = []
    for _ in range(rng.randint(1, 4)):
        operand = rng.choice(OPERANDS.split())
        modifiers = rng.choices(MODIFIERS.split(), k=rng.choice([0, 0, 1, 2, 3]) if "d" in operand else 0)
        term = [operand, *modifiers]
        parts += ["(", *term, ")"] if rng.random() < 0.1 else term
        parts.append(rng.choice(["{}", " {} "]).format(rng.choice(JOINS.split())))
    parts.pop()
    for _ in range(rng.choice([0, 0, 1, 1, 3])):
        parts.insert(rng.randint(0, len(parts)), rng.choice(NOISE))
    return "".join(parts)


def answer(call, *arguments):
    try:
        return call(*arguments)
    except Refusal as refusal:
        assert refusal.message.encode()
        if refusal.spot:
            assert 0 <= refusal.spot[1] <= len(refusal.spot[0])
        return None


def check(text, with_odds=True):
    rolls = answer(roll, text, seeded(), MACROS)
    if rolls:
        assert 0 < len(rolls.markdown().encode().decode()) <= 3500
        assert json.loads(json.dumps(rolls.as_json()))["totals"] == rolls.totals
        assert roll(rolls.source, seeded()).plain() == rolls.plain(), text
        if len(written := write_rolls(parse(rolls.source).rolls)) <= 500:
            assert roll(written, seeded()).totals == rolls.totals, text
    if not with_odds:
        return rolls
    if found := answer(odds, text, MACROS):
        json.dumps(found.as_json(), allow_nan=False)
        assert 0 < len(found.markdown()) <= 3500
        first = found.rolls[0]
        assert sum(first.totals.chances) == pytest.approx(1, abs=1e-9), text
        if rolls and first.chance is None:
            assert first.totals.low <= rolls.totals[0] <= first.totals.high, text
    if weapon := answer(damage, text):
        (total,) = roll(text, seeded()).totals
        assert weapon.roll(seeded()).total == total == damage(weapon.text).roll(seeded()).total, text
    return rolls


@pytest.mark.parametrize("seed", range(8))
def test_near_misses(seed):
    rng = random.Random(seed)
    rolled = [check(near_miss(rng), with_odds=attempt < 100) for attempt in range(800)]
    assert 100 < sum(map(bool, rolled)) < 700  # both the roller and the refusals were reached


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.text() | st.text("0123456789dDfkhlrox!p<>=+-*/()[]#; ", max_size=12), st.sampled_from(["", "d6", "d6 "]))
def test_any_text(text, start):
    check(start + text)
    if name := answer(check_macro, text, "7", {}):
        assert roll(name, seeded(), {name: "7"}).totals == [7]


@pytest.mark.parametrize(
    "text",
    [
        "-" * 499 + "1",
        "(" * 500,
        "-(" * 50 + "d6" + "*2)" * 40 + ")" * 10,
        "(" * 50 + "d6" + "[]" * 190 + ")" * 50,
        "9" * 250 + "d" + "9" * 249,
        "9" * 200 + "-" + "9" * 200,
        "9" * 490 + "x d6",
        "9" * 100_000,
        "d6" + "!" * 498,
        "d6" + " " * 497 + "k",
        "0" * 400 + "1d6",
        "d6#" + ";" * 497,
    ],
    ids=lambda text: text[:12],
)
def test_extremes(text):
    check(text)


def test_the_short_cut_reads_what_the_parser_reads():
    rng = random.Random(0)
    firsts = ["d20", "2d6", " 999D8", "4d6kh3", "3d6!", "2d6ro<3", "3", "-d6"]
    pieces = [*firsts, *MODIFIERS.split(), *"++++---<>=015 ", ">=", " - ", "+2", "+07", "+d4", "[a B]", "[]", "\n"]
    taken = 0
    for _ in range(20_000):
        text = rng.choice(firsts) + "".join(rng.choices(pieces, k=rng.randint(0, 5)))
        if rng.random() < 0.2:
            text = f"({text}){rng.choice(['*2', ' / 3', '/0', '*2+1', ''])}"
        if quick := everyday(text):
            (parsed,) = Parser(text).rolls()
            lay_out(parsed, MARKDOWN)
            assert quick == parsed, text
            taken += 1
    assert taken > 3000
