"""The cached entry point to parsing, and a fast path for the sums that make up most rolls: `2d20kh1+1d4+5 >= 15`.

The fast path gives exactly what `Parser` would, in one pass of a regular expression, and builds the roll's Markdown
layout (see `formatting.build_layout`) as it goes. It leaves everything else to `Parser`, errors included. It exists
only for speed, so it avoids function calls; `benchmarks/dice.py` measures it.
"""

import re
from functools import lru_cache

from bot.rules.dice.formatting import MARKDOWN
from bot.rules.dice.parser import Parser
from bot.rules.dice.tree import Node, Number, Pool, Product, Request, Roll, Sum, Wrapped
from bot.rules.refusal import Refusal

# A text of this length cannot hold more than 10,000 dice in pools of up to 999, so the limit needs no check here.
_MAX_LENGTH = 60
_TERM = re.compile(
    r"""
    [ ]* (?P<symbol> [-+] | [<>]=? | ) [ ]*
    (?:
        (?P<count> [1-9]\d{0,2} | ) [dD] (?P<sides> [1-9]\d{0,5} )
        # A comparison straight after modifiers could belong to the last of them, so that is left to the parser.
        (?P<modifiers> (?:[a-z!]{1,2}[<>]?=?\d+)* !? (?![<>=]) | (?=[<>]) )
      | (?P<number> \d{1,9} )
    )
    [ ]* (?: \[ (?P<label> [A-Za-z]+ (?:[ ][A-Za-z]+)* ) \] )?
    | .  # Any other character matches with every group empty, so that nothing is skipped unnoticed.
    """,
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_SCALED_SUM = re.compile(r"\((?P<sum>[^()]*)\) *(?P<symbol>[*/]) *(?P<factor>[1-9][0-9]{0,2})")


@lru_cache(maxsize=512)
def parse(text: str) -> Request:
    """Parse notation that has no macros in it. The result is cached and shared, so do not change it."""
    roll = parse_simple_roll(text)
    rolls = [roll] if roll else Parser(text).parse()
    return Request(text.strip(), rolls)


def parse_simple_roll(text: str) -> Roll | None:
    """Parse a roll by the fast path, or return None if it needs the full parser."""
    if len(text) > _MAX_LENGTH:
        return None
    return _parse_scaled_sum(text) if text[:1] == "(" else _parse_sum(text)


def _parse_scaled_sum(text: str) -> Roll | None:
    """Parse a sum that is multiplied or divided by a number, as for a critical hit or a halved spell: `(2d6+3)*2`."""
    match = _SCALED_SUM.fullmatch(text)
    if match is None:
        return None
    sum_text, symbol, factor = match.groups()
    roll = _parse_sum(sum_text)
    if roll is None or roll.test:
        return None

    factor_spot = text, match.start("factor")
    roll.left = Product(Wrapped(roll.left, brackets=True), [(symbol, Number(int(factor)), factor_spot)])
    roll.spot = text, 0
    _, sum_template, _ = roll.layouts[MARKDOWN.name]
    printed_symbol = "×" if symbol == "*" else "/"
    roll.layouts[MARKDOWN.name] = "", f"({sum_template.removesuffix(' = ')}) {printed_symbol} {factor} = ", ""
    return roll


def _parse_sum(text: str) -> Roll | None:
    """Parse dice and numbers joined by + and -, which may end in a comparison with a number."""
    terms: list[tuple[int, Node]] = []
    pools = []
    template = ""
    comparison = ""
    right = None
    node: Node
    for symbol, count, sides, modifiers, number, label in _TERM.findall(text):
        # The first term has no symbol before it, every later term has one, and nothing follows a comparison.
        if comparison or (symbol and not terms) or (terms and not symbol):
            return None

        if modifiers:
            parsed = _parse_modified_pool(f"{count}d{sides}{modifiers}")
            if parsed is None:
                return None
            node, term_template = parsed
            pools.append(node)
        elif sides:
            node = Pool(int(count or 1), int(sides))
            term_template = f"{count or 1}d{sides}%s"
            pools.append(node)
        elif number and terms:  # a number at the start may open a range
            node = Number(int(number))
            term_template = str(node.value)
        else:
            return None
        if label:
            node = Wrapped(node, brackets=False, label=label)
            term_template = f"{term_template} \\[{label}]"

        if not symbol:
            terms.append((1, node))
            template = term_template
        elif symbol == "+":
            terms.append((1, node))
            template = f"{template} + {term_template}"
        elif symbol == "-":
            terms.append((-1, node))
            template = f"{template} − {term_template}"
        elif number and not label:
            comparison = symbol
            right = node
        else:
            return None

    if not terms:
        return None
    _, first_term = terms[0]
    left = Sum(terms) if len(terms) > 1 else first_term
    spot = text, len(text) - len(text.lstrip())
    notes: list[str] = []
    layouts = {MARKDOWN.name: ("", f"{template} = ", "")}
    return Roll(left, comparison, right, pools, spot, notes, layouts)


@lru_cache(maxsize=512)
def _parse_modified_pool(text: str) -> tuple[Pool, str] | None:
    """Return a pool with modifiers as the full parser reads it, and its template, or None if it is not just a pool."""
    try:
        (roll,) = Parser(text).parse()
    except Refusal:
        return None
    if roll.test or roll.notes:
        return None
    pool = roll.pools[0]
    return pool, f"{pool.text}%s"
