"""Reads one pool of dice with its modifiers, such as `4d6ro1kh3`."""

import re

from bot.rules.dice import limits
from bot.rules.dice.cursor import COMPARISON_ALIASES, COMPARISON_PATTERN, Cursor
from bot.rules.dice.tree import DRN, FUDGE, Clamp, CountSuccesses, Explode, Keep, Modifier, Pool, Reroll

DICE = re.compile(
    r"(?:(?P<count>\d+) *)?d(?P<sides>\d+|%|f|rn)"  # 3d6 and 3 d6
    r"|(?:(?P<spaced_count>\d+) +)?d +(?P<spaced_sides>\d+)"  # 3 d 6
    r"|(?P<leading_sides>\d+)d"  # 20d, which means 1d20
)

# An explosion's condition is optional, so it may not follow a space: `1d6! >= 5` compares the total.
_TIGHT_CONDITION = rf"(?:(?:{COMPARISON_PATTERN}) *-?)?\d+"
_SPACED_CONDITION = rf"(?: *(?:{COMPARISON_PATTERN}) *-?)?\d+"
MODIFIER = re.compile(
    rf"(?P<keep>k[hl]?|[dp][lh]|d(?=\d))(?P<count>\d*)"
    rf"|(?P<explode>!!?(?:p(?![lh]))?|[ex])(?P<explode_condition>{_TIGHT_CONDITION})?"
    rf"|(?P<reroll_or_count>r[or]?|cs)(?P<condition>{_SPACED_CONDITION})"
    rf"|(?P<clamp>m[ia])(?P<bound>\d+)"
)
_CONDITION = re.compile(rf" *(?P<comparison>{COMPARISON_PATTERN})? *(?P<value>-?\d+)")
_MODIFIER_START = re.compile(r" *[kdpexrcm!]")
_AMBIGUOUS_X = re.compile(r" *(?P<x>x) *(?P<number>\d+)")
# This stands for infinity at the open end of a condition's range.
_UNBOUNDED = limits.MAX_NUMBER + 1


def read_pool(cursor: Cursor, dice: re.Match[str], notes: list[str]) -> Pool:
    """Read the pool that starts with `dice`, a match of DICE, and move the cursor past its modifiers.

    Any remarks for the user about how it was read are appended to `notes`.
    """
    count = int(dice["count"] or dice["spaced_count"] or 1)
    sides = dice["sides"] or dice["spaced_sides"] or dice["leading_sides"]
    if sides == "%":
        pool = Pool(count, 100)
    elif sides == "f":
        pool = Pool(count, 3, FUDGE)
    elif sides == "rn":
        pool = Pool(count, 6, DRN)
    else:
        pool = Pool(count, int(sides))

    if count > limits.MAX_DICE:
        raise cursor.refusal(limits.TOO_MANY_DICE)
    if not 1 <= pool.sides <= limits.MAX_SIDES:
        assert dice.lastgroup  # in every form of DICE, the last group holds the sides
        raise cursor.refusal(
            f"A die has from 1 to {limits.MAX_SIDES:,} sides, which is the limit. Try d6 or d20.",
            dice.start(dice.lastgroup),
        )

    cursor.position = dice.end()
    while _MODIFIER_START.match(cursor.normalized, cursor.position):
        matches = _match_modifiers(cursor, pool)
        if not matches:
            break
        for match in matches:
            _add_modifier(cursor, pool, match, notes)
        cursor.position = matches[-1].end()
    return pool


def _match_modifiers(cursor: Cursor, pool: Pool) -> list[re.Match[str]]:
    """Move past any spaces, and return a match of MODIFIER for each modifier in the word that comes next.

    After a space there are none unless the whole word is notation, since the word may be the start of a label.
    """
    _reject_ambiguous_x(cursor, pool, cursor.position)
    follows_space = cursor.normalized[cursor.position] == " "
    cursor.skip_spaces()

    matches = []
    end = cursor.position
    while match := MODIFIER.match(cursor.normalized, end):
        matches.append(match)
        end = match.end()
    if not (follows_space and matches):
        return matches

    if _is_ordinary_word(cursor, end, len(matches)):
        return []
    # `1d20 d4` would read as "drop four", but is far more likely to be missing its plus sign.
    if matches[0]["keep"] == "d" and int(matches[0]["count"]) >= pool.count:
        raise cursor.refusal(
            f"{cursor.quote(cursor.position)} here would drop every die. To add dice, put + between them."
        )
    return matches


def _is_ordinary_word(cursor: Cursor, end: int, modifier_count: int) -> bool:
    """Return whether the modifiers from the cursor to `end` are really a word, like "evade", "ex" or "x-ray"."""
    text = cursor.normalized
    if text[end].isalnum() or text[end] in "_'":
        return True
    if not text[cursor.position : end].isalpha():
        return False
    if modifier_count > 1:
        return True
    # "x-ray" is a word, but "x-d4" explodes and then subtracts a d4.
    return text[end] == "-" and text[end + 1].isalpha() and not DICE.match(text, end + 1)


def _reject_ambiguous_x(cursor: Cursor, pool: Pool, position: int) -> None:
    """Refuse something like the `x2` of `2d6x2` at `position`, which could multiply, repeat or explode."""
    if match := _AMBIGUOUS_X.match(cursor.normalized, position):
        number = match["number"][:16]
        raise cursor.refusal(
            f"x{number} can be read three ways. Write {pool.text}*{number} to multiply, {number}x {pool.text} to "
            f"repeat, or {pool.text}e{number} to explode on a {number}.",
            match.start("x"),
        )


def _add_modifier(cursor: Cursor, pool: Pool, match: re.Match[str], notes: list[str]) -> None:
    """Add a modifier to the pool, or refuse one that does not fit there or would make the roll go on for ever."""
    start = match.start()
    _reject_ambiguous_x(cursor, pool, start)
    if len(pool.modifiers) == limits.MAX_MODIFIERS:
        raise cursor.refusal(f"Dice take at most {limits.MAX_MODIFIERS} modifiers. Leave some out.", start)
    if pool.modifiers and isinstance(pool.modifiers[-1], CountSuccesses):
        raise cursor.refusal("cs turns the dice into a count, so it comes last. Put this before it.", start)

    modifier = _parse_modifier(cursor, pool, match)
    if pool.kind == DRN and isinstance(modifier, Explode | Reroll):
        raise cursor.refusal("A drn already rolls again on a 6. To reroll or explode it, start from d6.", start)
    if isinstance(modifier, Explode):
        if _count_matching_faces(pool, modifier.on) == 0:
            notes.append(f"No face matches {modifier.text}. To compare the total, put a space before the comparison.")
        modifier = _merge_explosions(cursor, pool, modifier, start)
        if _count_matching_faces(pool, modifier.on) == pool.sides:
            raise cursor.refusal("Every face would explode, so that roll could never end. Leave a face out.", start)
    elif (
        isinstance(modifier, Reroll) and not modifier.once and _count_matching_faces(pool, (modifier.on,)) == pool.sides
    ):
        raise cursor.refusal(
            "Every face would be rerolled, so that roll could never end. Use ro to reroll once.", start
        )
    pool.modifiers += (modifier,)


def _parse_modifier(cursor: Cursor, pool: Pool, match: re.Match[str]) -> Modifier:
    """Turn a match of MODIFIER into a modifier, with its text in the standard spelling."""
    start = match.start()

    if keyword := match["keep"]:
        count = cursor.parse_number(match["count"] or "1", start)
        drop = not keyword.startswith("k")
        # A bare k keeps the highest, and a bare d drops the lowest.
        highest = keyword.endswith("h") or keyword == "k"
        action = "d" if drop else "k"
        end = "h" if highest else "l"
        return Keep(f"{action}{end}{count}", count, highest, drop)

    if keyword := match["explode"]:
        if match["explode_condition"]:
            condition, values = _parse_condition(cursor, match["explode_condition"], start)
        else:
            condition = ""
            values = pool.faces[-1:]  # the highest face
        if keyword in ("e", "x"):
            keyword = "!"
        penalty = 1 if keyword.endswith("p") else 0
        return Explode(keyword + condition, (values,), penalty, compound=keyword.startswith("!!"))

    if keyword := match["reroll_or_count"]:
        condition, values = _parse_condition(cursor, match["condition"], start)
        if keyword == "cs":
            return CountSuccesses(f"cs{condition}", values)
        if keyword == "ro":
            return Reroll(f"ro{condition}", values, once=True)
        return Reroll(f"rr{condition}", values, once=False)

    bound = cursor.parse_number(match["bound"], start)
    if bound > limits.MAX_SIDES:
        raise cursor.refusal(f"A die counts at most {limits.MAX_SIDES:,}. Use a smaller number.", start)
    return Clamp(f"{match['clamp']}{bound}", bound, at_least=match["clamp"] == "mi")


def _parse_condition(cursor: Cursor, text: str, position: int) -> tuple[str, range]:
    """Return the standard spelling of a condition such as `>=5` or `1`, and the values that meet it."""
    match = _CONDITION.match(text)
    assert match  # MODIFIER has matched the same text
    comparison = COMPARISON_ALIASES.get(match["comparison"], match["comparison"]) or "="
    value = cursor.parse_number(match["value"], position)
    if comparison == "<":
        values = range(-_UNBOUNDED, value)
    elif comparison == "<=":
        values = range(-_UNBOUNDED, value + 1)
    elif comparison == ">":
        values = range(value + 1, _UNBOUNDED + 1)
    elif comparison == ">=":
        values = range(value, _UNBOUNDED + 1)
    else:
        values = range(value, value + 1)
    # The = is left out, except before a minus sign, which would otherwise be read back as a subtraction.
    if comparison == "=" and value >= 0:
        return str(value), values
    return f"{comparison}{value}", values


def _merge_explosions(cursor: Cursor, pool: Pool, new: Explode, position: int) -> Explode:
    """Return the pool's one explosion, given a new one that is about to be added.

    `e5e6` names two faces of one explosion, so the earlier half is taken off the pool and merged with the new one. Any
    other second explosion is refused.
    """
    earlier = next((modifier for modifier in pool.modifiers if isinstance(modifier, Explode)), None)
    if earlier is None:
        return new
    are_adjacent = earlier is pool.modifiers[-1]
    are_alike = earlier.penalty == new.penalty and earlier.compound == new.compound
    both_name_faces = earlier.text[-1].isdecimal() and new.text[-1].isdecimal()
    if not (are_adjacent and are_alike and both_name_faces) or len(earlier.on) == limits.MAX_MODIFIERS:
        raise cursor.refusal("Dice explode in one way only. Name the faces together, such as !>=5 or e1e6.", position)
    pool.modifiers = pool.modifiers[:-1]
    return Explode(earlier.text + new.text, earlier.on + new.on, new.penalty, new.compound)


def _count_matching_faces(pool: Pool, ranges: tuple[range, ...]) -> int:
    """Return how many faces of one of the pool's dice lie in any of the ranges, which may overlap.

    It works from the ends of the ranges, because a die may have a million faces.
    """
    faces = pool.faces
    count = 0
    counted_up_to = faces.start
    for values in sorted(ranges, key=lambda values: values.start):
        stop = min(values.stop, faces.stop)
        count += max(0, stop - max(values.start, counted_up_to))
        counted_up_to = max(counted_up_to, stop)
    return count


def apply_advantage(pools: list[Pool], keyword: str) -> bool:
    """Turn the first lone d20 into the better (`adv`) or worse (`dis`) of two, and return whether there was one."""
    for pool in pools:
        if pool.count == 1 and pool.sides == 20:
            highest = keyword == "adv"
            keep = Keep("kh1" if highest else "kl1", 1, highest, drop=False)
            pool.count = 2
            if pool.modifiers and isinstance(pool.modifiers[-1], CountSuccesses):
                pool.modifiers = (*pool.modifiers[:-1], keep, pool.modifiers[-1])
            else:
                pool.modifiers += (keep,)
            return True
    return False
