"""What can happen to a fighter: harm, healing, coming out of hiding, conditions and modifiers."""

from bot.rules import names, visibility
from bot.rules.common import events, placing
from bot.rules.context import AnyContext
from bot.rules.dice import damage
from bot.rules.events import ExactHealth
from bot.rules.parsing import normalize_key
from bot.rules.refusal import Refusal
from bot.rules.sheet import Modifier
from bot.rules.state import Fighter
from bot.rules.text import fold_name

# How many modifiers a fighter can have, and how many conditions it can have before the DN may give it no more.
MAX_EFFECTS = 20
# A strike or a spell is never refused for the condition that it leaves, so the rules may go on up to this many.
_MAX_CONDITIONS_FROM_RULES = 2 * MAX_EFFECTS


# Health


def health(fighter: Fighter) -> ExactHealth:
    """Return the fighter's health as an event holds it."""
    return ExactHealth(fighter.side, fighter.life, fighter.max_life)


def hurt(target: Fighter, amount: int, by: Fighter | None = None) -> bool:
    """Take `amount` off the target's health, add it to the tallies, and return whether it felled the target.

    This emits nothing. The caller emits the blow's event, and then calls `fall` if the target was felled.
    """
    felled = 0 < target.life <= amount
    target.life = max(0, target.life - amount)
    target.taken += amount
    if by is not None:
        by.dealt += amount
        if felled:
            by.felled += 1
    return felled


def fall(ctx: AnyContext, fighter: Fighter) -> None:
    """Announce that a fighter is down, and that the fight is decided if it was the last of its side in sight."""
    fight = ctx.fight
    ctx.emit(events.Fell(who=fighter.name))
    if not visibility.is_hidden(fight, fighter) and fighter.side not in fight.standing_sides():
        fight.decided_round = fight.round
        ctx.emit(events.Decided(side=fighter.side, round=fight.round))


def restore(ctx: AnyContext, target: Fighter, amount: int) -> None:
    """Give health back, up to the maximum, without an event. Any amount revives a fighter who is down."""
    was_down = not target.life
    target.life = min(target.max_life, target.life + max(0, amount))
    if was_down and target.life:
        _step_aside(ctx, target)


def heal(ctx: AnyContext, target: Fighter, dice: str) -> None:
    """Roll the dice, heal the target by their total, and announce it."""
    roll = damage(dice).roll(ctx.dice)
    heal_by(ctx, target, max(0, roll.total), dice, roll.faces)


def heal_by(ctx: AnyContext, target: Fighter, amount: int, dice: str, faces: tuple[int, ...]) -> None:
    """Heal the target by an amount that has been rolled already, and announce it with those dice and faces."""
    restore(ctx, target, amount)
    ctx.emit(events.Healed(who=target.name, amount=amount, dice=dice, faces=faces, health=health(target)))


def set_max_life(fighter: Fighter, maximum: int) -> None:
    """Set the fighter's maximum health to what its sheet gives, plus whatever the DN has added.

    Its wounds stay as they are, except that a change of maximum neither fells nor revives.
    """
    maximum = max(1, maximum + fighter.extra_life)
    is_new = not fighter.max_life
    if fighter.life or is_new:
        fighter.life = max(1, fighter.life + maximum - fighter.max_life)
    fighter.max_life = maximum


# Coming out of hiding


def reveal(ctx: AnyContext, fighter: Fighter) -> None:
    """Bring a fighter into sight, and announce it. Nothing happens if it is in sight already."""
    if visibility.is_hidden(ctx.fight, fighter):
        _step_aside(ctx, fighter)
        fighter.hidden = False
        ctx.revealed = True
        ctx.emit(events.Revealed(who=fighter.name, at=fighter.at))


def _step_aside(ctx: AnyContext, fighter: Fighter) -> None:
    """Move the fighter to the nearest free hex if someone in sight shares its own, as they may with the hidden."""
    if any(other is not fighter and other.at == fighter.at for other in ctx.fight.in_sight()):
        fighter.at = placing.free_near(ctx.fight, fighter.at, fighter)


# Conditions and modifiers


def add_condition(fighter: Fighter, condition: str, rounds: int = 0) -> None:
    """Give a fighter a condition for so many rounds, or with 0 for good. This emits nothing.

    A condition does not stack. If the fighter has it already, the longer duration stands.
    """
    if condition in fighter.conditions:
        rounds_left = fighter.conditions[condition]
        rounds = 0 if 0 in (rounds_left, rounds) else max(rounds_left, rounds)
    elif len(fighter.conditions) >= _MAX_CONDITIONS_FROM_RULES:
        return
    fighter.conditions = {**fighter.conditions, condition: rounds}


def remove_conditions(fighter: Fighter, *conditions: str) -> None:
    """Take away whichever of these conditions the fighter has. This emits nothing."""
    if fighter.conditions:
        fighter.conditions = {name: left for name, left in fighter.conditions.items() if name not in conditions}


def parse_stat(text: str, stats: tuple[str, ...]) -> str:
    """Return the one of `stats` that the text names in full, or refuse."""
    return names.find_exact(normalize_key(text), stats) or names.resolve(text, stats, "stat", whole=True)


def add_modifier(ctx: AnyContext, fighter: Fighter, modifier: Modifier) -> None:
    """Give a fighter a modifier, or refuse if it has too many. This emits nothing.

    It replaces any of the same name on the same value, so a spell that is cast twice does not stack.
    """
    name = fold_name(modifier.name)
    others = [other for other in fighter.modifiers if fold_name(other.name) != name or other.stat != modifier.stat]
    if len(others) >= MAX_EFFECTS:
        raise Refusal(f"{fighter.name} has {MAX_EFFECTS} modifiers, which is the limit. Remove one first.")
    fighter.modifiers = (*others, modifier)
    ctx.system.sheets.refresh(ctx.fight, fighter)


def count_down(ctx: AnyContext, fighter: Fighter, quiet: tuple[str, ...] = ()) -> None:
    """Take a round off each of the fighter's timed conditions and modifiers, and announce those that run out.

    The conditions in `quiet` run out unannounced.
    """
    ran_out = [name for name, left in fighter.conditions.items() if left == 1 and name not in quiet]
    if fighter.conditions:
        # One that lasts has 0 rounds left, and stays at 0.
        fighter.conditions = {name: max(0, left - 1) for name, left in fighter.conditions.items() if left != 1}
    if any(modifier.rounds for modifier in fighter.modifiers):
        remaining = []
        for modifier in fighter.modifiers:
            if modifier.rounds == 0:
                remaining.append(modifier)
            elif modifier.rounds == 1:
                ran_out.append(modifier.name)
            else:
                remaining.append(modifier.model_copy(update={"rounds": modifier.rounds - 1}))
        fighter.modifiers = tuple(remaining)
        ctx.system.sheets.refresh(ctx.fight, fighter)
    if ran_out:
        ctx.emit(events.RanOut(who=fighter.name, effects=ran_out))
