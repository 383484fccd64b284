"""A short cut for the sums that make up most rolls, such as `2d20kh1+1d4+5 >= 15`.

It gives exactly what the parser would, in one pass, and leaves everything else to the parser, errors included.
"""

import re
from functools import lru_cache

from bot.rules.dice.parser import Parser
from bot.rules.dice.show import MARKDOWN
from bot.rules.dice.tree import Node, Number, Pool, Product, Request, Roll, Sum, Wrapped
from bot.rules.refusal import Refusal

_LONGEST = 60  # too short to hold more than 10,000 dice in terms of up to 999
_TERMS = re.compile(
    r"""[ ]* ([-+]|[<>]=?|) [ ]*
        (?: ([1-9]\d{0,2}|) [dD] ([1-9]\d{0,5}) ((?:[a-z!]{1,2}[<>]?=?\d+)*!?(?![<>=])|(?=[<>])) | (\d{1,9}) )
        [ ]* (?: \[([A-Za-z]+(?:[ ][A-Za-z]+)*)\] )?
      | .""",
    re.VERBOSE | re.ASCII | re.DOTALL,
).findall
_SCALED = re.compile(r"\(([^()]*)\) *([*/]) *([1-9][0-9]{0,2})").fullmatch


@lru_cache(maxsize=512)
def parse(text: str) -> Request:
    """Notation with no macros in it."""
    roll = everyday(text)
    return Request(text.strip(), [roll] if roll else Parser(text).rolls())


def everyday(text: str) -> Roll | None:
    if len(text) > _LONGEST:
        return None
    return _scaled(text) if text[:1] == "(" else _sum(text)


def _scaled(text: str) -> Roll | None:
    """A critical hit or a halved spell: `(2d6+3)*2`."""
    found = _SCALED(text)
    if not found or not (roll := _sum(found[1])) or roll.test:
        return None
    roll.left = Product(Wrapped(roll.left, True), [(found[2], Number(int(found[3])), (text, found.start(3)))])
    roll.spot = text, 0
    inner = roll.layouts[MARKDOWN.name][1].removesuffix(" = ")
    roll.layouts[MARKDOWN.name] = "", f"({inner}) {'×' if found[2] == '*' else '/'} {found[3]} = ", ""
    return roll


def _sum(text: str) -> Roll | None:
    terms: list[tuple[int, Node]] = []
    pools = []
    test = layout = ""
    node: Node
    right = None
    for sign, count, sides, modifiers, number, label in _TERMS(text):
        if test or (not sign) == bool(terms):
            return None
        if modifiers:
            if not (known := _modified(f"{count}d{sides}{modifiers}")):
                return None
            node, shown = known
            pools.append(node)
        elif sides:
            node, shown = Pool(int(count or 1), int(sides), ""), f"{count or 1}d{sides}%s"
            pools.append(node)
        elif number and terms:  # a number at the start may open a range
            node = Number(int(number))
            shown = str(node.value)
        else:
            return None
        if label:
            node, shown = Wrapped(node, False, label), f"{shown} \\[{label}]"
        if sign == "-":
            terms.append((-1, node))
            layout = f"{layout} − {shown}"
        elif sign in "+":
            terms.append((1, node))
            layout = f"{layout} + {shown}" if sign else shown
        elif number and not label:
            test, right = sign, node
        else:
            return None
    if not terms:
        return None
    left = Sum(terms) if len(terms) > 1 else terms[0][1]
    spot = text, len(text) - len(text.lstrip())
    return Roll(left, test, right, pools, spot, [], {MARKDOWN.name: ("", f"{layout} = ", "")})


@lru_cache(maxsize=512)
def _modified(term: str) -> tuple[Pool, str] | None:
    """Dice with modifiers, as the parser reads them."""
    try:
        (roll,) = Parser(term).rolls()
    except Refusal:
        return None
    return None if roll.test or roll.notes else (roll.pools[0], f"{roll.pools[0].text}%s")
