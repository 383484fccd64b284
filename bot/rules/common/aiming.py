"""Chooses a spell's target when the caster names none."""

from bot.rules.context import AnyContext
from bot.rules.refusal import Refusal
from bot.rules.state import FighterT
from bot.rules.text import join_words


def obvious_target(caster: FighterT, candidates: list[FighterT], spell: str, *, helps: bool) -> FighterT:
    """Return the only fighter that the spell could be meant for, or refuse.

    `candidates` are those in range on whom it would make sense. A spell that `helps` is for the caster, unless it makes
    sense only on others.
    """
    if helps and (not candidates or any(candidate is caster for candidate in candidates)):
        return caster
    if not candidates:
        raise Refusal(f"{spell} has no target in range. Get closer.")
    if len(candidates) > 1:
        choices = join_words((candidate.name for candidate in candidates), "or")
        raise Refusal(f"{spell} has several targets in range. Say which with the option target: {choices}.")
    return candidates[0]


def require_use_for(ctx: AnyContext, spell_name: str, *, helps: bool) -> None:
    """Refuse a player's harmful spell outside a fight, where it could catch only friends."""
    if not (helps or ctx.fight.has_turns or ctx.by_dn):
        raise Refusal(f"{spell_name} is for a fight, and there is no foe here. Tell what you do with /say.")
