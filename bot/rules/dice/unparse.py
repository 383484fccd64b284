"""Turns a parsed roll back into notation."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.rules.dice.tree import Node, Number, Pool, Product, Roll, Sum


@dataclass(frozen=True, slots=True)
class Spelling:
    """How to write the parts of an expression. The defaults give notation that the parser can read back."""

    pool: Callable[[Pool], str] = lambda pool: pool.text
    label: Callable[[str], str] = lambda label: f" [{label}]"
    minus: str = "-"
    times: str = "*"


NOTATION = Spelling()


def unparse(node: Node, spelling: Spelling = NOTATION) -> str:
    """Return the text of an expression. Operators are spaced, so that a subtraction is never read back as a range."""
    if isinstance(node, Pool):
        return spelling.pool(node)
    if isinstance(node, Number):
        return str(node.value)
    if isinstance(node, Sum):
        text = ""
        for sign, term in node.terms:
            if text:
                text += " + " if sign > 0 else f" {spelling.minus} "
            elif sign < 0:
                text = spelling.minus
            text += unparse(term, spelling)
        return text
    if isinstance(node, Product):
        text = unparse(node.first, spelling)
        for symbol, factor, _ in node.rest:
            printed_symbol = spelling.times if symbol == "*" else "/"
            text += f" {printed_symbol} {unparse(factor, spelling)}"
        return text
    text = unparse(node.inner, spelling)
    if node.brackets:
        text = f"({text})"
    if node.label:
        text += spelling.label(node.label)
    return text


def unparse_formula(roll: Roll) -> str:
    """Return the notation of one roll, without its repeats or its trailing label."""
    if roll.right is None:
        return unparse(roll.left)
    return f"{unparse(roll.left)} {roll.test} {unparse(roll.right)}"


def unparse_rolls(rolls: list[Roll]) -> str:
    """Return the notation of a whole request, with its repeats and labels."""
    statements = []
    for roll in rolls:
        repeats = f"{roll.repeats}x " if roll.repeats > 1 else ""
        label = f" # {roll.label}" if roll.label else ""
        statements.append(repeats + unparse_formula(roll) + label)
    return "; ".join(statements)
