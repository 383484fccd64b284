"""Turns a parsed roll back into notation."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.rules.dice.tree import Node, Number, Pool, Product, Roll, Sum


@dataclass(frozen=True, slots=True)
class Spelling:
    pool: Callable[[Pool], str] = lambda pool: pool.text
    label: Callable[[str], str] = lambda label: f" [{label}]"
    minus: str = "-"
    times: str = "*"


NOTATION = Spelling()


def write(node: Node, spelling: Spelling = NOTATION) -> str:
    """Operators are spaced, so that a subtraction is never read back as a range."""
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
            text += write(term, spelling)
        return text
    if isinstance(node, Product):
        text = write(node.first, spelling)
        for operator, factor, _ in node.rest:
            text += f" {spelling.times if operator == '*' else '/'} {write(factor, spelling)}"
        return text
    text = f"({write(node.inner, spelling)})" if node.brackets else write(node.inner, spelling)
    return text + spelling.label(node.label) if node.label else text


def write_formula(roll: Roll) -> str:
    """One roll without its repeats or its trailing label."""
    return write(roll.left) if roll.right is None else f"{write(roll.left)} {roll.test} {write(roll.right)}"


def write_rolls(rolls: list[Roll]) -> str:
    return "; ".join(
        (f"{roll.repeats}x " if roll.repeats > 1 else "")
        + write_formula(roll)
        + (f" # {roll.label}" if roll.label else "")
        for roll in rolls
    )
