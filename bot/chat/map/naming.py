"""Chooses the short code on each token: Gob for Goblin, 2Go for Goblin 2, GoA for Goblin Archer.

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

# The characters that the font has, in scripts that need no shaping: Latin, Greek and Cyrillic.
_DRAWABLE = re.compile(r"[ -~¡-ɏΆ-ώЀ-џҐ-ӹḀ-ỹἀ-ῼ‐-…]")
_ENDS_IN_NUMBER = re.compile(r"(?P<text>.*?)(?P<digits>\d+)\W*", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")
# On a token, l and I look like 1 and O looks like 0, so that "Al" would be read as the hex A1.
_LOOKS_LIKE_COORDINATE = re.compile(r"[A-Z]{1,2}[lI][lIO]?")
# Letters that look alike on a token count as the same.
_LOOKALIKES = str.maketrans("авекмнорстухіјѕαβεζηικμνορτυχl0", "abekmhopctyxijsabezhikmnoptyxio")
_ARTICLES = ("the", "a", "an")
_MAX_DIGITS = 3
# Unicode's categories for uncased letters, lower case, upper case, and symbols such as emoji.
_TRANSLITERATED_CATEGORIES = ("Lo", "Ll", "Lu", "So")
# The letters from which a syllable is invented: its first, its second and its third.
_SYLLABLE_LETTERS = ("BDFGHJKMNPRSTVZ", "aeiou", "bdgkmnprstxz")


def assign_codes(names: Sequence[str]) -> dict[str, str]:
    """Return a different code for each name. Where two names want the same code, the earlier one has it.

    So adding a name at the end changes no other code, and removing one changes only the codes that clashed with it.
    """
    codes: dict[str, str] = {}
    used_appearances: set[str] = set()
    for name in names:
        if name in codes:
            continue
        for code in _candidate_codes(name):
            appearance = fold_name(code).translate(_LOOKALIKES)
            if appearance not in used_appearances and not _LOOKS_LIKE_COORDINATE.fullmatch(code):
                codes[name] = code
                used_appearances.add(appearance)
                break
    return codes


def scene_codes(scene: Scene) -> dict[str, str]:
    """Return the code of each fighter in the scene's picture, by name.

    Hidden fighters choose last, so that the DN sees the same codes as the players.
    """
    hidden_last = sorted(scene.tokens, key=lambda token: token.hidden)
    return assign_codes([token.name for token in hidden_last])


@lru_cache(maxsize=2048)
def to_drawable(text: str) -> str:
    """Return the text in characters that the font can draw.

    If it has any letter that can be drawn, the characters that cannot are dropped. Otherwise they are transliterated.
    """
    printable = [character for character in unicodedata.normalize("NFKC", text) if character.isprintable()]
    drawable = [character for character in printable if _DRAWABLE.match(character)]
    if any(character.isalpha() for character in drawable):
        return "".join(drawable).strip()
    return "".join(_transliterate(character) for character in printable).strip()


def _transliterate(character: str) -> str:
    """Return drawable text for a character, taken from its Unicode name: `go` for ゴ, and `dragon` for 🐉."""
    if _DRAWABLE.match(character):
        return character
    if character.isdecimal():
        return str(int(character))
    if unicodedata.category(character) not in _TRANSLITERATED_CATEGORIES:
        return ""
    name_words = unicodedata.name(character, "").lower().split()
    # The name of a Chinese character is only its number.
    if not name_words or name_words[0] == "cjk":
        return _invent_syllable(character)
    first_word = name_words[0]
    last_word = name_words[-1]
    if not character.isalpha():
        return first_word + " "
    # A letter's name starts with its script and ends with its sound, as in KATAKANA LETTER GO or HEBREW LETTER BET.
    is_syllable = "syllable" in name_words or first_word in ("hiragana", "katakana")
    return last_word if is_syllable else last_word[0]


def _invent_syllable(text: str) -> str:
    """Return a syllable of three letters that is arbitrary, but always the same for the same text."""
    checksum = zlib.crc32(text.encode(errors="replace"))
    syllable = ""
    for letters in _SYLLABLE_LETTERS:
        checksum, position = divmod(checksum, len(letters))
        syllable += letters[position]
    return syllable


def _split_name(name: str) -> tuple[list[str], str]:
    """Return the drawable words of a name, without a leading article, and the digits that it ends in, if any."""
    text = to_drawable(name)
    number = ""
    if match := _ENDS_IN_NUMBER.fullmatch(text):
        text = match["text"]
        number = match["digits"].lstrip("0")[:_MAX_DIGITS] or "0"
    words = _WORD.findall(text.replace("'", "").replace("’", ""))
    if len(words) > 1 and words[0].lower() in _ARTICLES:
        del words[0]
    return words, number


def _candidate_codes(name: str) -> Iterator[str]:
    """Yield codes for a name without end, the most recognisable first."""
    words, number = _split_name(name)
    if not words:
        if number:
            yield number
        words = [_invent_syllable(name)]
    length = _letter_count(number)
    letters = "".join(words).lower()
    initial = _capital_initial(letters)
    later_letters = "".join(letter for letter in letters[1:] if letter.isalpha())

    # The start of the first word and the initial of the last: GoA for Goblin Archer.
    if length > 1 and len(words) > 1:
        first_word = initial + words[0][1:].lower()
        yield number + first_word[: length - 1] + _capital_initial(words[-1])
    # The start of the name: Gob.
    yield number + (initial + later_letters)[:length]
    # The same with another last letter, from the name and then from the alphabet: Gol, Goi, Gon, Goa.
    if length > 1:
        stem = number + (initial + later_letters)[: length - 1]
        for letter in later_letters[length - 1 :] + ascii_lowercase:
            yield stem + letter
    # The initial and any letters at all: Ga, Gb, and in time Gaa.
    for suffix_length in count(1):
        for suffix in product(ascii_lowercase, repeat=suffix_length):
            yield number + initial + "".join(suffix)


def _letter_count(number: str) -> int:
    """Return how many letters fit on a token beside these digits."""
    if not number:
        return 3
    return 2 if len(number) < _MAX_DIGITS else 1


def _capital_initial(word: str) -> str:
    """Return the word's first letter as one capital, even where its upper case is longer, as SS is for ß."""
    return word[0].upper()[0]
