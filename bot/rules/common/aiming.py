"""Whom a spell is for, when nobody is named."""

from bot.rules.refusal import Refusal
from bot.rules.state import FighterT
from bot.rules.text import join_words


def obvious_target(fighter: FighterT, some: list[FighterT], spell: str, *, helps: bool) -> FighterT:
    """`some` are those in range on whom the spell would make sense."""
    if helps and (not some or any(f is fighter for f in some)):
        return fighter
    if len(some) != 1:
        way = (
            f"Say which with the option target: {join_words((f.name for f in some), 'or')}." if some else "Get closer."
        )
        raise Refusal(f"{spell} has {'several targets' if some else 'no target'} in range. {way}")
    return some[0]
