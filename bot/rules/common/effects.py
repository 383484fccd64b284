"""Harm, healing, conditions, modifiers and coming out of hiding."""

from bot.rules import names, visibility
from bot.rules.common import events
from bot.rules.common.placing import free_near
from bot.rules.context import AnyContext
from bot.rules.dice import damage
from bot.rules.events import ExactHealth
from bot.rules.parsing import normalize_key
from bot.rules.refusal import Refusal
from bot.rules.sheet import Modifier
from bot.rules.state import Fighter
from bot.rules.text import fold_name

MAX_EFFECTS = 20


def health(fighter: Fighter) -> ExactHealth:
    """Return the fighter's health as an event holds it."""
    return ExactHealth(fighter.side, fighter.life, fighter.max_life)


def hurt(target: Fighter, amount: int, by: Fighter | None = None) -> bool:
    """Take `amount` off at once. True if that felled the target; follow it with `fall` once the blow is told."""
    felled = 0 < target.life <= amount
    target.life = max(0, target.life - amount)
    target.taken += amount
    if by is not None:
        by.dealt += amount
        by.felled += felled
    return felled


def fall(ctx: AnyContext, fighter: Fighter) -> None:
    ctx.emit(events.Fell(who=fighter.name))
    sides = ctx.fight.standing_sides()
    if not visibility.is_hidden(ctx.fight, fighter) and fighter.side not in sides:
        ctx.fight.decided_round = ctx.fight.round
        ctx.emit(events.Decided(side=fighter.side, round=ctx.fight.round))


def restore(ctx: AnyContext, target: Fighter, amount: int) -> None:
    was_down = not target.life
    target.life = min(target.max_life, target.life + max(0, amount))
    if was_down and target.life:
        make_room(ctx, target)


def heal(ctx: AnyContext, target: Fighter, dice: str) -> None:
    rolled = damage(dice).roll(ctx.dice)
    heal_by(ctx, target, max(0, rolled.total), dice, rolled.faces)


def heal_by(ctx: AnyContext, target: Fighter, amount: int, dice: str, faces: tuple[int, ...]) -> None:
    restore(ctx, target, amount)
    ctx.emit(events.Healed(who=target.name, amount=amount, dice=dice, faces=faces, health=health(target)))


def make_room(ctx: AnyContext, fighter: Fighter) -> None:
    """Step aside if someone in sight shares the hex, as they may with the hidden."""
    if any(other is not fighter and other.at == fighter.at for other in ctx.fight.in_sight()):
        fighter.at = free_near(ctx.fight, fighter.at, fighter)


def reveal(ctx: AnyContext, fighter: Fighter) -> None:
    if visibility.is_hidden(ctx.fight, fighter):
        make_room(ctx, fighter)
        fighter.hidden = False
        ctx.revealed = True
        ctx.emit(events.Revealed(who=fighter.name, at=fighter.at))


def add_condition(fighter: Fighter, condition: str, rounds: int = 0) -> None:
    """Conditions do not stack: the longer one stands."""
    old = fighter.conditions.get(condition)
    if old is None and len(fighter.conditions) >= MAX_EFFECTS * 2:
        return
    fighter.conditions = {**fighter.conditions, condition: 0 if 0 in (old, rounds) else max(old or 0, rounds)}


def remove_conditions(fighter: Fighter, *conditions: str) -> None:
    if fighter.conditions:
        fighter.conditions = {name: left for name, left in fighter.conditions.items() if name not in conditions}


def parse_stat(text: str, stats: tuple[str, ...]) -> str:
    return names.find_exact(normalize_key(text), stats) or names.resolve(text, stats, "stat", whole=True)


def add_modifier(ctx: AnyContext, fighter: Fighter, modifier: Modifier) -> None:
    """One of the same name and value is replaced, so a spell cast twice does not stack."""
    kept = [m for m in fighter.modifiers if (fold_name(m.name), m.stat) != (fold_name(modifier.name), modifier.stat)]
    if len(kept) >= MAX_EFFECTS:
        raise Refusal(f"{fighter.name} has {MAX_EFFECTS} modifiers, which is the limit. Remove one first.")
    fighter.modifiers = (*kept, modifier)
    ctx.system.sheets.refresh(ctx.fight, fighter)


def count_down(ctx: AnyContext, fighter: Fighter, quiet: tuple[str, ...] = ()) -> None:
    """A round has passed for this fighter's timed effects. Those in `quiet` end without a word."""
    ended = [name for name, left in fighter.conditions.items() if left == 1 and name not in quiet]
    if fighter.conditions:
        fighter.conditions = {name: max(0, left - 1) for name, left in fighter.conditions.items() if left != 1}
    if any(m.rounds for m in fighter.modifiers):
        ended += [m.name for m in fighter.modifiers if m.rounds == 1]
        fighter.modifiers = tuple(
            m.model_copy(update={"rounds": m.rounds - 1}) if m.rounds else m for m in fighter.modifiers if m.rounds != 1
        )
        ctx.system.sheets.refresh(ctx.fight, fighter)
    if ended:
        ctx.emit(events.RanOut(who=fighter.name, effects=ended))


def set_max_life(fighter: Fighter, maximum: int) -> None:
    """Wounds stay as they are, but a change of maximum neither fells nor revives."""
    maximum = max(1, maximum + fighter.extra_life)
    if fighter.life or not fighter.max_life:
        fighter.life = max(1, fighter.life + maximum - fighter.max_life)
    fighter.max_life = maximum
