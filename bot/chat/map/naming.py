"""The short code on each token: Gob for Goblin, 2Go for Goblin 2, GoA for Goblin Archer.

The number goes first, because letters followed by digits are a coordinate.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, product
from string import ascii_lowercase

from bot.rules.scene import Scene
from bot.rules.text import fold_name

# The letters that the font has, in scripts that need no shaping: Latin, Greek and Cyrillic.
_DRAWABLE = re.compile(r"[ -~¡-ɏΆ-ώЀ-џҐ-ӹḀ-ỹἀ-ῼ‐-…]")
_NUMBERED = re.compile(r"(.*?)(\d+)\W*", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")
_LIKE_COORDINATE = re.compile(r"[A-Z]{1,2}[lI][lIO]?")
# Letters that look alike on a token count as the same.
_LOOKALIKES = str.maketrans("авекмнорстухіјѕαβεζηικμνορτυχl0", "abekmhopctyxijsabezhikmnoptyxio")


def codes(names: Sequence[str]) -> dict[str, str]:
    """A different code for each name. Where two want the same one, the earlier name has it.

    So a newcomer at the end changes nobody's code, and a leaver changes only those that clashed with it.
    """
    found: dict[str, str] = {}
    taken: set[str] = set()
    for name in dict.fromkeys(names):
        for code in _candidates(name):
            look = fold_name(code).translate(_LOOKALIKES)
            if look not in taken and not _LIKE_COORDINATE.fullmatch(code):
                found[name] = code
                taken.add(look)
                break
    return found


def scene_codes(scene: Scene) -> dict[str, str]:
    """The codes in this scene's picture. The hidden choose last, so the DN sees the same codes as the players."""
    return codes([token.name for token in sorted(scene.tokens, key=lambda token: token.hidden)])


@lru_cache(maxsize=2048)
def spelling(text: str) -> str:
    """Text in characters that the font can draw."""
    text = "".join(filter(str.isprintable, unicodedata.normalize("NFKC", text)))
    kept = "".join(_DRAWABLE.findall(text))
    if any(map(str.isalpha, kept)):
        return kept.strip()
    return "".join(c if _DRAWABLE.match(c) else _sound(c) for c in text).strip()


def _sound(character: str) -> str:
    """What Unicode's name for it says: `go` for ゴ, `dragon` for 🐉."""
    if character.isdecimal():
        return str(int(character))
    if unicodedata.category(character) not in ("Lo", "Ll", "Lu", "So"):
        return ""
    words = unicodedata.name(character, "").lower().split()
    if not words or words[0] == "cjk":
        return _syllable(character)
    if character.isalpha():
        return words[-1] if "syllable" in words or words[0] in ("hiragana", "katakana") else words[-1][0]
    return words[0] + " "


def _syllable(text: str) -> str:
    """Arbitrary, but always the same for the same text."""
    number = zlib.crc32(text.encode(errors="replace"))
    return "BDFGHJKMNPRSTVZ"[number % 15] + "aeiou"[number // 15 % 5] + "bdgkmnprstxz"[number // 75 % 12]


def _candidates(name: str) -> Iterator[str]:
    """Ever less recognisable, and without end."""
    text, number = spelling(name), ""
    if numbered := _NUMBERED.fullmatch(text):
        text, number = numbered[1], numbered[2].lstrip("0")[:3] or "0"
    words = _WORD.findall(text.replace("'", "").replace("’", ""))
    if len(words) > 1 and words[0].lower() in ("the", "a", "an"):
        del words[0]
    if not words:
        if number:
            yield number
        words = [_syllable(name)]
    length = 3 if not number else 2 if len(number) < 3 else 1
    letters = "".join(words).lower()
    first, rest = letters[0].upper()[0], "".join(filter(str.isalpha, letters[1:]))
    stem = number + (first + rest)[: max(1, length - 1)]
    if length > 1 and len(words) > 1:
        yield number + (first + words[0][1:].lower())[: length - 1] + words[-1][0].upper()[0]
    yield number + (first + rest)[:length]
    if length > 1:
        yield from (stem + letter for letter in rest[length - 1 :] + ascii_lowercase)
    for extra in count(1):
        yield from (number + first + "".join(tail) for tail in product(ascii_lowercase, repeat=extra))
