from fractions import Fraction

import pytest

from bot.rules.dice import Dice, chain, damage, drn, drn_chances, odds
from tests.rules.dice.support import no_more, refusal


@pytest.mark.parametrize(
    ("typed", "text", "faces", "terms", "mean"),
    [
        ("2d6+3", "2d6+3", (3, 4), (7, 3), 10),
        ("1-6", "1d6", (5,), (5,), 3.5),
        ("2-12 +3", "2d6+3", (6, 6), (12, 3), 10),
        ("3", "3", (), (3,), 3),
        ("1d4-5", "1d4-5", (2,), (2, -5), -2.5),
        ("D8 [slash] - d4 + 1 hot", "1d8-1d4+1", (8, 3), (8, -3, 1), 3),
        ("2*(d4+1)", "2*(1d4+1)", (3,), (8,), 7),
        ("drn+1", "drn+1", (6, 2), (7, 1), 5),
        ("1 - 6", "1 - 6", (), (1, -6), -5),
    ],
)
def test_damage(typed, text, faces, terms, mean):
    weapon = damage(typed)
    assert (weapon.text, weapon.mean) == (text, mean)
    assert weapon.roll(Dice(no_more, faces)) == (sum(terms), faces, terms)
    assert damage(text).chances() == weapon.chances()


def test_damage_chances():
    assert damage("2d6+3").chances() == pytest.approx({n + 3: (6 - abs(n - 7)) / 36 for n in range(2, 13)})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2-7", "fits no dice"),
        ("1-6 + 1d4", "fits no dice"),
        ("1-6 + 2-7", "fits no dice"),
        ("1-6+1-4", "one range"),
        ("2x d6", "one roll"),
        ("d6; d6", "one roll"),
        ("d6 vs d6", "one roll"),
        ("d6 > 3", "one roll"),
        ("101d6", "100 dice"),
        ("d1000000", "too long"),
        ("d999*d999", "too long"),
        ("6/(d2-1)", "zero"),
    ],
)
def test_refused_as_damage(text, words):
    refused = refusal(damage, text)
    assert words in refused.message
    assert refused.spot[0] == text


@pytest.mark.parametrize(
    ("count", "faces", "total", "shown"),
    [
        (1, (3,), 3, "3"),
        (1, (6, 6, 2), 12, "6 → 6 → 2 = 12"),
        (2, (3, 4), 7, "3 + 4 = 7"),
        (2, (6, 2, 3), 10, "(6 → 2) + 3 = 10"),
    ],
)
def test_drn(count, faces, total, shown):
    assert drn(Dice(no_more, faces), count) == (total, faces)
    assert chain(faces) == shown


HITS = {1: "3/7 4/7 29/42 11/14 6/7 19/21", 2: "157/343 186/343 214/343 8623/12348 9419/12348 3359/4116"}


@pytest.mark.parametrize("count", HITS)
def test_the_rulebooks_chances_to_hit(count):
    chances = drn_chances(count)
    assert sum(total * chance for total, chance in chances.items()) == pytest.approx(4 * count, abs=1e-12)
    for edge, fraction in enumerate(HITS[count].split()):
        expected = pytest.approx(float(Fraction(fraction)), abs=1e-12)
        assert sum(p * q for a, p in chances.items() for b, q in chances.items() if a + edge > b) == expected
        assert odds(f"{10 + edge}+{count}drn vs 10+{count}drn").as_json()["chance"] == expected
