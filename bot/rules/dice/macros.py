"""Macros: rolls that a member has saved under a name.

A text that uses macros is parsed and then written out again as plain notation. That notation is what gets rolled, so a
roll can be repeated later even if its macros have changed.
"""

from collections.abc import Collection, Mapping

from bot.rules.dice import limits
from bot.rules.dice.cursor import NAME, Cursor, normalize
from bot.rules.dice.fast_parser import parse
from bot.rules.dice.parser import Parser
from bot.rules.dice.pool_parser import DICE, MODIFIER
from bot.rules.dice.tree import Request, Roll
from bot.rules.dice.unparse import unparse_rolls
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, truncate

_RESERVED_NAMES = ("adv", "dis", "vs", "d")
_TOO_LONG = (
    f"With its macros written out, that is longer than {limits.MAX_LENGTH} characters, which is the limit. "
    "Use fewer or shorter macros."
)


class _Expander:
    """Writes out the macros in one text. Each macro's own body gets another expander."""

    def __init__(self, bodies: Mapping[str, str], ancestors: tuple[str, ...], cache: dict[str, str]) -> None:
        self.bodies = bodies  # the saved text of each macro, by its normalized name
        self.ancestors = ancestors  # the macros that led to this text, outermost first
        self.cache = cache  # the macros that have been written out so far, shared by all the expanders of a request
        # The written-out length of each macro in this text. It is keyed by position, which the parser may read twice.
        self.lengths: dict[int, int] = {}

    @property
    def names(self) -> Collection[str]:
        return self.bodies

    def write_out(self, text: str) -> str:
        """Return notation that means the same as `text` and has no macros. A text that uses none is left as typed."""
        rolls = Parser(text, self).parse()
        source = unparse_rolls(rolls) if self.lengths else text
        if len(source) > limits.MAX_LENGTH:
            raise Refusal(_TOO_LONG, (text, 0))
        return source

    def expand(self, name: str, cursor: Cursor) -> list[Roll]:
        """Return a fresh copy of a macro's rolls, or refuse if it uses itself, nests too deep or grows too long."""
        if name in self.ancestors:
            cycle = " → ".join((*self.ancestors[self.ancestors.index(name) :], name))
            raise cursor.refusal(f"A macro cannot use itself: {cycle}. Save one of them with dice instead.")
        if len(self.ancestors) == limits.MAX_MACRO_DEPTH:
            raise cursor.refusal(f"Macros nest at most {limits.MAX_MACRO_DEPTH} deep. Save this one with dice instead.")
        if name not in self.cache:
            self.cache[name] = self._write_out_macro(name)
        self.lengths[cursor.position] = len(self.cache[name])
        if sum(self.lengths.values()) > limits.MAX_LENGTH:
            raise cursor.refusal(_TOO_LONG)
        return Parser(self.cache[name]).parse()

    def _write_out_macro(self, name: str) -> str:
        """Write out a macro's body. A refusal from inside it names only the macro that the user typed."""
        expander = _Expander(self.bodies, (*self.ancestors, name), self.cache)
        try:
            return expander.write_out(self.bodies[name])
        except Refusal as refusal:
            if self.ancestors:
                raise
            raise Refusal(f"In the macro {name}: {refusal.message}", refusal.spot) from None


def parse_with_macros(text: str, macros: Mapping[str, str]) -> Request:
    """Parse notation that may use `macros`, which maps each macro's name to its text."""
    if macros:
        text = _Expander(_normalize_names(macros), ancestors=(), cache={}).write_out(text)
    return parse(text)


def _normalize_names(macros: Mapping[str, str]) -> dict[str, str]:
    return {normalize(name): body for name, body in macros.items()}


def check_macro(name: str, text: str, macros: Mapping[str, str]) -> str:
    """Check that `text` can be saved as a macro called `name`, and return the name in the form in which it is stored.

    `macros` maps the names of the macros that are already saved to their texts, and the new one may use them. This
    raises `Refusal` if the name is malformed or could be mistaken for notation, or if the text could not be rolled.
    """
    name = normalize(clean_line(name))
    if len(name) > limits.MAX_MACRO_NAME_LENGTH:
        raise Refusal(f"A macro's name has at most {limits.MAX_MACRO_NAME_LENGTH} characters. Shorten it.")
    if not NAME.fullmatch(name):
        raise Refusal(
            f"“{truncate(name, 32)}” cannot name a macro. Start with a letter, then use letters, digits and _, "
            "such as fire_bolt."
        )
    if _looks_like_notation(name):
        raise Refusal(f"“{name}” could be mistaken for dice notation. Choose another name, such as my_{name[:20]}.")
    expander = _Expander(_normalize_names(macros) | {name: text}, ancestors=(name,), cache={})
    parse(expander.write_out(text))
    return name


def _looks_like_notation(name: str) -> bool:
    if name in _RESERVED_NAMES or MODIFIER.fullmatch(name):
        return True
    dice = DICE.match(name)
    if dice is None:
        return False
    # A name like d20_attack would hide a typing slip.
    if dice["sides"].isdecimal():
        return True
    # dfire and drnk_potion are words, but drnk is a drn followed by nothing except modifiers.
    return MODIFIER.sub("", name[dice.end() :]) == ""
