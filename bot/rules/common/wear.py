"""Wear: the wounds, and the things used up, that a character carries from one fight to the next."""

from collections.abc import Mapping

from bot.rules.api import AnyFight, AnySystem
from bot.rules.context import AnyContext
from bot.rules.state import Fighter


def wear_of(fighter: Fighter) -> dict[str, int]:
    """Return all that a rest would give back to the fighter. Amounts of 0 are left out.

    The key "life" holds its wounds, and "timed:NAME" the rounds that a modifier on its sheet has run. The rest of the
    keys are those of `Fighter.used`.
    """
    wear = dict(fighter.used)
    rounds_left = {modifier.name: modifier.rounds for modifier in fighter.modifiers}
    for modifier in fighter.sheet.modifiers:
        if modifier.rounds:
            wear[f"timed:{modifier.name}"] = modifier.rounds - rounds_left.get(modifier.name, 0)
    wear["life"] = fighter.max_life - fighter.life
    return {key: amount for key, amount in wear.items() if amount > 0}


def wear_limits(system: AnySystem, fight: AnyFight, fighter: Fighter) -> dict[str, int]:
    """Return the most wear of each kind that the fighter's character can have, by the keys of `wear_of`."""
    limits = dict(system.sheets.supplies(fight, fighter))
    for modifier in fighter.sheet.modifiers:
        if modifier.rounds:
            limits[f"timed:{modifier.name}"] = modifier.rounds
    # What the DN has added to the maximum stays behind in the fight.
    limits["life"] = fighter.max_life - fighter.extra_life
    return limits


def apply_wear(ctx: AnyContext, fighter: Fighter, wear: Mapping[str, int]) -> None:
    """Put what `wear_of` gave on a fresh fighter, and note it as the wear that the fighter came in with."""
    fighter.used = {key: amount for key, amount in wear.items() if key != "life" and not key.startswith("timed:")}
    remaining = []
    for modifier in fighter.modifiers:
        rounds_left = modifier.rounds - wear.get(f"timed:{modifier.name}", 0)
        if rounds_left > 0:
            remaining.append(modifier.model_copy(update={"rounds": rounds_left}))
        elif not modifier.rounds:
            remaining.append(modifier)
    fighter.modifiers = tuple(remaining)
    ctx.system.sheets.refresh(ctx.fight, fighter)
    fighter.life = max(0, fighter.max_life - wear.get("life", 0))
    fighter.entered = wear_of(fighter)
