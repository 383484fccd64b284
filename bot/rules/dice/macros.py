"""Saved rolls. They are written out as plain notation, which then rolls with no macros at all."""

from collections.abc import Collection, Mapping

from bot.rules.dice import limits
from bot.rules.dice.cursor import NAME, Cursor, plainly
from bot.rules.dice.everyday import parse
from bot.rules.dice.parser import Parser
from bot.rules.dice.terms import DICE, MODIFIER
from bot.rules.dice.tree import Request, Roll
from bot.rules.dice.writing import write_rolls
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, truncate

_RESERVED = ("adv", "dis", "vs", "d")
_TOO_LONG = (
    f"With its macros written out, that is longer than {limits.LENGTH} characters, which is the limit. "
    "Use fewer or shorter macros."
)


class _Expansion:
    """The macros as seen from one text; `inside` names the macros that led to it."""

    def __init__(self, bodies: Mapping[str, str], inside: tuple[str, ...], written: dict[str, str]) -> None:
        self.bodies, self.inside, self.written = bodies, inside, written
        self.lengths: dict[int, int] = {}  # by place, since the parser may read a place twice

    @property
    def names(self) -> Collection[str]:
        return self.bodies

    def write(self, text: str) -> str:
        rolls = Parser(text, self).rolls()
        source = write_rolls(rolls) if self.lengths else text
        if len(source) > limits.LENGTH:
            raise Refusal(_TOO_LONG, (text, 0))
        return source

    def rolls(self, name: str, cursor: Cursor) -> list[Roll]:
        if name in self.inside:
            circle = " → ".join((*self.inside[self.inside.index(name) :], name))
            raise cursor.refuse(f"A macro cannot use itself: {circle}. Save one of them with dice instead.")
        if len(self.inside) == limits.MACRO_DEPTH:
            raise cursor.refuse(f"Macros nest at most {limits.MACRO_DEPTH} deep. Save this one with dice instead.")
        if name not in self.written:
            try:
                self.written[name] = _Expansion(self.bodies, (*self.inside, name), self.written).write(
                    self.bodies[name]
                )
            except Refusal as refusal:
                if self.inside:
                    raise
                raise Refusal(f"In the macro {name}: {refusal.message}", refusal.spot) from None
        self.lengths[cursor.at] = len(self.written[name])
        if sum(self.lengths.values()) > limits.LENGTH:
            raise cursor.refuse(_TOO_LONG)
        return Parser(self.written[name]).rolls()


def read(text: str, macros: Mapping[str, str]) -> Request:
    """Parse notation that may use macros."""
    if macros:
        text = _Expansion(_by_name(macros), (), {}).write(text)
    return parse(text)


def _by_name(macros: Mapping[str, str]) -> dict[str, str]:
    return {plainly(name): body for name, body in macros.items()}


def check_macro(name: str, text: str, macros: Mapping[str, str]) -> str:
    """Refuse a macro that could not be rolled beside the others, or give its name as it is stored."""
    name = plainly(clean_line(name))
    if len(name) > limits.MACRO_NAME:
        raise Refusal(f"A macro's name has at most {limits.MACRO_NAME} characters. Shorten it.")
    if not NAME.fullmatch(name):
        raise Refusal(
            f"“{truncate(name, 32)}” cannot name a macro. Start with a letter, then use letters, digits and _, "
            "such as fire_bolt."
        )
    if _is_notation(name):
        raise Refusal(f"“{name}” could be mistaken for dice notation. Choose another name, such as my_{name[:20]}.")
    parse(_Expansion(_by_name(macros) | {name: text}, (name,), {}).write(text))
    return name


def _is_notation(name: str) -> bool:
    if name in _RESERVED or MODIFIER.fullmatch(name):
        return True
    dice = DICE.match(name)
    # dfire and drnk_potion are words; d20_attack would hide a typing slip.
    return dice is not None and (dice[2].isdecimal() or not MODIFIER.sub("", name[dice.end() :]))
