"""Words for a thrown roll, in Discord's Markdown or for a terminal."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.rules.dice.markdown import escape
from bot.rules.dice.throwing import Die, Thrown
from bot.rules.dice.tree import TESTS, Number, Roll
from bot.rules.dice.writing import Spelling, write
from bot.rules.text import truncate

SIGNS = {"<=": "≤", ">=": "≥"}


@dataclass(slots=True)
class Result:
    roll: Roll
    thrown: list[Thrown]  # one for each of the roll's pools
    left: int
    right: int  # 0 where there is no comparison

    @property
    def success(self) -> bool:
        return TESTS[self.roll.test](self.left, self.right)

    @property
    def total(self) -> int:
        test = self.roll.test
        return self.left - self.right if test in ("", "vs") else int(self.success)


@dataclass(frozen=True, slots=True)
class Style:
    name: str
    escape: Callable[[str], str]
    bold: str
    dropped: str
    rerolled: str
    spelling: Spelling


def _spelling(escape: Callable[[str], str]) -> Spelling:
    """Writes a roll with a %s where each pool's dice will go."""
    return Spelling(lambda pool: pool.text + "%s", lambda text: escape(f" [{text}]").replace("%", "%%"), "−", "×")


MARKDOWN = Style("markdown", escape, "**", "~~%s~~", "~~%s~~↻", _spelling(escape))
PLAIN = Style("plain", str, "", "%s dropped", "%s rerolled", _spelling(str))


def line(result: Result, style: Style, most: int) -> str:
    """The whole working, with at most `most` dice shown from each pool."""
    roll, bold = result.roll, style.bold
    label, left, right = roll.layouts.get(style.name) or lay_out(roll, style)
    dice: tuple[str, ...] = ()
    for _, thrown in result.thrown:
        dice += (_pool(thrown, style, most),)
    if not roll.test:
        return f"{label}{left % dice}{bold}{result.left}{bold}"
    left = f"{left}{bold}{result.left}{bold}"
    right = f"{right}{bold}{result.right}{bold}" if right or roll.test == "vs" else str(result.right)
    working = f"{left} {SIGNS.get(roll.test, roll.test)} {right}" % dice
    return f"{label}{working}: {bold}{_verdict(result)}{bold}"


def lay_out(roll: Roll, style: Style) -> tuple[str, str, str]:
    left, right = roll.left, roll.right
    layout = roll.layouts[style.name] = (
        f"{style.escape(roll.label)}: " if roll.label else "",
        "" if isinstance(left, Number) else f"{write(left, style.spelling)} = ",
        "" if right is None or isinstance(right, Number) else f"{write(right, style.spelling)} = ",
    )
    return layout


def _verdict(result: Result) -> str:
    if result.roll.test != "vs":
        return "success" if result.success else "failure"
    margin = result.left - result.right
    return f"{'first' if margin > 0 else 'second'} wins {f'by {abs(margin)}' if margin else 'the tie'}"


def _pool(dice: list[int] | list[Die], style: Style, most: int) -> str:
    if not most or not dice:
        return ""
    shown = []
    for die in dice[:most]:
        shown.append(f"{die}" if isinstance(die, int) else _die(die, style, most))
    return f" ({', '.join(shown)}{', …' if len(dice) > most else ''})"


def _die(die: Die, style: Style, most: int) -> str:
    if die.chain:
        text = f"{' → '.join(map(str, die.chain[:most]))}{' → …' if len(die.chain) > most else ''} = {die.value}"
    else:
        text = f"{die.face}!" if die.exploded else str(die.face)
        if die.value != die.face:
            text += f" as {die.value}"
    if die.rerolled:
        return style.rerolled % text
    if die.dropped:
        return style.dropped % text
    return text + "✓" if die.counted else text


def brief(result: Result, style: Style, label_room: int) -> str:
    """The totals alone."""
    roll, bold = result.roll, style.bold
    label = f"{style.escape(truncate(roll.label, label_room))}: " if roll.label and label_room else ""
    if not roll.test:
        return f"{label}{bold}{result.left}{bold}"
    working = f"{result.left} {SIGNS.get(roll.test, roll.test)} {result.right}"
    return f"{label}{bold}{working}{bold}{f': {_verdict(result)}' if label_room else '✓' if result.success else ''}"
