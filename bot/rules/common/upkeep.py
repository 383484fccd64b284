"""What befalls a fighter each round by itself, which is harm from its conditions or else regeneration."""

from collections.abc import Iterator

from bot.rules import visibility
from bot.rules.api import Offer
from bot.rules.commands import Manage
from bot.rules.common import effects
from bot.rules.common import upkeep_events as events
from bot.rules.context import AnyContext
from bot.rules.dice import damage
from bot.rules.refusal import Refusal
from bot.rules.state import Fight, Fighter, FighterT
from bot.rules.text import join_words


class NothingToTreat(Refusal):
    """The fighter to be treated is out of reach, or has no condition that hurts."""


def harm_or_regenerate(ctx: AnyContext, fighter: Fighter, regeneration: int) -> None:
    """Let each condition that hurts do its damage, against which armour is no help. With none, regenerate.

    A rule system calls this once a round, just before `effects.count_down`. The fallen are left as they are.
    """
    if fighter.harms:
        for condition, dice in fighter.harms.items():
            if fighter.life:
                _harm(ctx, fighter, condition, dice)
    elif regeneration and 0 < fighter.life < fighter.max_life:
        before = effects.health(fighter)
        effects.restore(ctx, fighter, regeneration)
        ctx.emit(events.Regenerated(who=fighter.name, before=before, health=effects.health(fighter)))


def _harm(ctx: AnyContext, fighter: Fighter, condition: str, dice: str) -> None:
    faces: tuple[int, ...] = ()
    if visibility.is_hidden(ctx.fight, fighter):
        # A step in which dice were thrown cannot be undone by a player, which would betray the hidden.
        total = int(damage(dice).mean)
    else:
        total, faces, _ = damage(dice).roll(ctx.dice)
    amount = max(0, total)
    felled = effects.hurt(fighter, amount)
    health = effects.health(fighter)
    ctx.emit(events.Harmed(who=fighter.name, condition=condition, amount=amount, dice=dice, faces=faces, health=health))
    if felled:
        effects.fall(ctx, fighter)


def sufferers(fight: Fight[FighterT], fighter: FighterT) -> list[FighterT]:
    """Return those whom a condition is hurting, among the fighter itself and the allies next to it."""
    return [
        other
        for other in fight.fighters.values()
        if other.harms
        and other.side == fighter.side
        and fight.steps_apart(other, fighter) <= 1
        and (other is fighter or not visibility.is_hidden(fight, other))
    ]


def treat(ctx: AnyContext, fighter: Fighter, command: Manage) -> None:
    """End every condition that hurts the fighter, or the neighbour that it names. The caller spends the action."""
    target = ctx.target(fighter, command.target) if command.target else fighter
    if ctx.fight.steps_apart(fighter, target) > 1:
        raise NothingToTreat(f"That works on oneself or a neighbour, and {target.name} is neither. Move first.")
    if not target.harms:
        others = [other.name for other in sufferers(ctx.fight, fighter)]
        advice = f"Name {join_words(others, 'or')} as the target." if others else "Do something else."
        raise NothingToTreat(f"{target.name} has no condition that hurts, such as burning. {advice}")
    if target is not fighter:
        effects.reveal(ctx, fighter)
    conditions = list(target.harms)
    effects.remove_conditions(target, *conditions)
    ctx.emit(events.Treated(who=fighter.name, whom=target.name, conditions=conditions))


def treatment_offers(fight: Fight[FighterT], fighter: FighterT, cost: str) -> Iterator[Offer]:
    """Yield an offer to treat each of the `sufferers`. `cost` says what that takes, where there are turns."""
    for sufferer in sufferers(fight, fighter):
        command = Manage(actor=fighter.name, action="treat", target=sufferer.name)
        purpose = f"no longer {join_words(sufferer.harms)}"
        yield Offer("other", f"Treat {sufferer.name}", command, f"{purpose} · {cost}" if fight.has_turns else purpose)
