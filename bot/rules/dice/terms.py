"""Reads one term of dice, such as `4d6ro1kh3`."""

import re

from bot.rules.dice import limits
from bot.rules.dice.cursor import COMPARISON, SPELLED, Cursor
from bot.rules.dice.tree import Clamp, Count, Explode, Keep, Modifier, Pool, Reroll

# 3d6 and 3 d6; 3 d 6; 20d
DICE = re.compile(r"(?:(\d+) *)?d(\d+|%|f|rn)|(?:(\d+) +)?d +(\d+)|(\d+)d")

_FACES = rf"(?:(?:{COMPARISON}) *-?)?\d+"
_NEEDED_FACES = rf"(?: *(?:{COMPARISON}) *-?)?\d+"
MODIFIER = re.compile(
    rf"(?P<keep>k[hl]?|[dp][lh]|d(?=\d))(?P<count>\d*)"
    rf"|(?P<explode>!!?(?:p(?![lh]))?|[ex])(?P<on>{_FACES})?"
    rf"|(?P<match>r[or]?|cs)(?P<faces>{_NEEDED_FACES})"
    rf"|(?P<clamp>m[ia])(?P<bound>\d+)"
)
_CONDITION = re.compile(rf" *({COMPARISON})? *(-?\d+)")
_MAY_FOLLOW = re.compile(r" *[kdpexrcm!]")
_TIMES = re.compile(r" *(x) *(\d+)")
_FAR = limits.NUMBER + 1


def read_pool(cursor: Cursor, found: re.Match[str], notes: list[str]) -> Pool:
    """The term that starts with a match of DICE."""
    count = int(found[1] or found[3] or 1)
    size = found[2] or found[4] or found[5]
    if size.isdecimal():
        pool = Pool(count, int(size), "")
    else:
        sides, kind = {"%": (100, ""), "f": (3, "F"), "rn": (6, "rn")}[size]
        pool = Pool(count, sides, kind)
    if count > limits.DICE:
        raise cursor.refuse(limits.TOO_MANY_DICE)
    if not 1 <= pool.sides <= limits.SIDES:
        raise cursor.refuse(
            f"A die has from 1 to {limits.SIDES:,} sides, which is the limit. Try d6 or d20.",
            found.start(found.lastindex or 0),
        )
    cursor.at = found.end()
    while _MAY_FOLLOW.match(cursor.plain, cursor.at) and (word := _modifier_word(cursor, pool)):
        for modifier in word:
            _add(cursor, pool, modifier, notes)
        cursor.at = word[-1].end()
    return pool


def _modifier_word(cursor: Cursor, pool: Pool) -> list[re.Match[str]]:
    """The modifiers that come next. After a space there are none unless the whole word is notation."""
    plain = cursor.plain
    if times := _TIMES.match(plain, cursor.at):
        raise _refuse_times(cursor, pool.text, times)
    spaced = plain[cursor.at] == " "
    cursor.peek()
    word, at = [], cursor.at
    while found := MODIFIER.match(plain, at):
        word.append(found)
        at = found.end()
    if spaced and word:
        if plain[at].isalnum() or plain[at] in "_'" or (len(word) > 1 and plain[cursor.at : at].isalpha()):
            return []
        if len(word) == 1 and plain[at] == "-" and plain[cursor.at : at].isalpha() and plain[at + 1].isalpha():
            return [] if not DICE.match(plain, at + 1) else word  # x-ray is a word
        first = word[0]
        if first["keep"] == "d" and int(first["count"]) >= pool.count:
            raise cursor.refuse(
                f"{cursor.quote(cursor.at)} here would drop every die. To add dice, put + between them."
            )
    return word


def _refuse_times(cursor: Cursor, dice: str, times: re.Match[str]) -> Exception:
    number = times[2][:16]
    return cursor.refuse(
        f"x{number} can be read three ways. Write {dice}*{number} to multiply, {number}x {dice} to repeat, "
        f"or {dice}e{number} to explode on a {number}.",
        times.start(1),
    )


def _add(cursor: Cursor, pool: Pool, found: re.Match[str], notes: list[str]) -> None:
    at = found.start()
    if times := _TIMES.match(cursor.plain, at):
        raise _refuse_times(cursor, pool.text, times)
    if len(pool.modifiers) == limits.MODIFIERS:
        raise cursor.refuse(f"Dice take at most {limits.MODIFIERS} modifiers. Leave some out.", at)
    if pool.modifiers and isinstance(pool.modifiers[-1], Count):
        raise cursor.refuse("cs turns the dice into a count, so it comes last. Put this before it.", at)
    modifier = _read_modifier(cursor, pool, found)
    if isinstance(modifier, Explode | Reroll) and pool.kind == "rn":
        raise cursor.refuse("A drn already rolls again on a 6. To reroll or explode it, start from d6.", at)
    if isinstance(modifier, Explode):
        if not _matched(pool, modifier.on):
            notes.append(f"No face matches {modifier.text}. To compare the total, put a space before the comparison.")
        modifier = _join_explosions(cursor, pool, modifier, at)
        if _matched(pool, modifier.on) == pool.sides:
            raise cursor.refuse("Every face would explode, so that roll could never end. Leave a face out.", at)
    elif isinstance(modifier, Reroll) and not modifier.once and _matched(pool, (modifier.on,)) == pool.sides:
        raise cursor.refuse("Every face would be rerolled, so that roll could never end. Use ro to reroll once.", at)
    pool.modifiers += (modifier,)


def _read_modifier(cursor: Cursor, pool: Pool, found: re.Match[str]) -> Modifier:
    at = found.start()
    if word := found["keep"]:
        count = cursor.number(found["count"] or "1", at)
        drop = word[0] != "k"
        highest = word[1:] == "h" or word == "k"
        return Keep(f"{'d' if drop else 'k'}{'h' if highest else 'l'}{count}", count, highest, drop)
    if word := found["explode"]:
        text, on = _condition(cursor, found["on"], at) if found["on"] else ("", pool.faces[-1:])
        word = word if word[0] == "!" else "!"
        return Explode(word + text, (on,), int("p" in word), "!!" in word)
    if word := found["match"]:
        text, on = _condition(cursor, found["faces"], at)
        if word == "cs":
            return Count(f"cs{text}", on)
        return Reroll(f"{'ro' if word == 'ro' else 'rr'}{text}", on, word == "ro")
    bound = cursor.number(found["bound"], at)
    if bound > limits.SIDES:
        raise cursor.refuse(f"A die counts at most {limits.SIDES:,}. Use a smaller number.", at)
    return Clamp(f"{found['clamp']}{bound}", bound, found["clamp"] == "mi")


def _condition(cursor: Cursor, text: str, at: int) -> tuple[str, range]:
    found = _CONDITION.match(text)
    assert found
    sign = SPELLED.get(found[1], found[1]) or "="
    value = cursor.number(found[2], at)
    low = -_FAR if "<" in sign else value + (sign == ">")
    high = _FAR if ">" in sign else value - (sign == "<")
    return f"{'' if sign == '=' and value >= 0 else sign}{value}", range(low, high + 1)


def _join_explosions(cursor: Cursor, pool: Pool, new: Explode, at: int) -> Explode:
    """`e5e6` names two faces of one explosion. The earlier half is taken off the pool."""
    old = next((modifier for modifier in pool.modifiers if isinstance(modifier, Explode)), None)
    if old is None:
        return new
    alike = (old.penalty, old.compound) == (new.penalty, new.compound)
    named = old.text[-1].isdecimal() and new.text[-1].isdecimal()
    if old is not pool.modifiers[-1] or not alike or not named or len(old.on) == limits.MODIFIERS:
        raise cursor.refuse("Dice explode in one way only. Name the faces together, such as !>=5 or e1e6.", at)
    pool.modifiers = pool.modifiers[:-1]
    return Explode(old.text + new.text, old.on + new.on, new.penalty, new.compound)


def _matched(pool: Pool, ranges: tuple[range, ...]) -> int:
    """How many of the die's faces lie in any of the ranges."""
    faces = pool.faces
    count, reached = 0, faces.start
    for part in sorted(ranges, key=lambda part: part.start):
        stop = min(part.stop, faces.stop)
        count += max(0, stop - max(part.start, reached))
        reached = max(reached, stop)
    return count


def give_advantage(pools: list[Pool], word: str) -> bool:
    """Turn the first lone d20 into the better (adv) or worse (dis) of two. False if there is none."""
    for pool in pools:
        if pool.count == 1 and pool.sides == 20:
            keep = Keep("kh1" if word == "adv" else "kl1", 1, word == "adv", False)
            place = sum(not isinstance(modifier, Count) for modifier in pool.modifiers)
            pool.count, pool.modifiers = 2, (*pool.modifiers[:place], keep, *pool.modifiers[place:])
            return True
    return False
