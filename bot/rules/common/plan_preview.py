"""Plays a plan out on a draft, to learn what it would come to if every other fighter stood still."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from bot.rules import visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.commands import Act, Begin, Cast, Done, SetPlan, Strike
from bot.rules.common import events, flow, plans
from bot.rules.context import ActionContext, AnyContext, trial_dice
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Fighter, Plan, Seat

# A plan is for this round or the next, and no two rounds have this many windows and parts between them.
_MAX_PREVIEW_STEPS = 60


@dataclass(frozen=True)
class PlannedAttack:
    """A plan's strike or spell, with the fight as it would stand just before. Its odds follow from the two."""

    command: Strike | Cast
    fight: AnyFight


@dataclass
class Preview:
    """What a plan would come to."""

    asked: Plan  # the plan as it was given
    accepted: Plan  # the same as the rules would store it, with its round, and without any part that cannot fit
    commands: list[Act] = field(default_factory=list)  # those that would be carried out, in order
    attack: PlannedAttack | None = None  # the first, if there are several
    steps: int = 0  # how far the fighter would move
    is_handed_back: bool = False  # the rules would refuse a part


@dataclass(frozen=True)
class Previewer:
    """Previews one fighter's plans. Nothing that is hidden makes any difference, and the fight is not changed."""

    system: AnySystem
    fight: AnyFight
    fighter: Fighter
    library: Library
    checkpoint: Callable[[], None] = lambda: None  # is called often, and may raise an exception to abandon the work

    def preview(self, plan: Plan) -> Preview | None:
        """Return what the plan would come to, or None if the rules would refuse it outright."""
        self.checkpoint()
        draft = visibility.without_hidden(self.fight, self.fighter).draft()
        fighter = draft.fighters[self.fighter.name]
        ctx: AnyContext = ActionContext(self.system, draft, Seat(draft.controller(fighter)), trial_dice(), self.library)
        ctx.rehearsing = True
        try:
            plans.set_plan(ctx, fighter, SetPlan(plan=plan))
        except Refusal:
            return None
        preview = Preview(asked=plan, accepted=fighter.plan)
        ctx.seat = REFEREE
        if not draft.round:
            flow.begin(ctx, Begin())
        _play_round(ctx, fighter, preview)
        preview.steps = sum(event.steps for event in ctx.events if isinstance(event, events.Moved))
        return preview


def _play_round(ctx: AnyContext, fighter: Fighter, preview: Preview) -> None:
    """Move the fight on to the end of the plan's round, and carry out each part when its time comes."""
    fight, turns = ctx.fight, ctx.system.turns
    for _ in range(_MAX_PREVIEW_STEPS):
        fight.paused = ""
        fight.stalled = False
        if fighter.plan is None or fight.round > preview.accepted.round or preview.is_handed_back:
            return
        if fight.round == preview.accepted.round and turns.is_awaited(fight, fighter):
            _try_next_part(ctx, fighter, fighter.plan, preview)
            continue
        # This saves going through a crowd's turns one at a time.
        for other in fight.fighters.values():
            if other is not fighter:
                turns.finish(ctx, other)
        turns.advance(ctx)


def _try_next_part(ctx: AnyContext, fighter: Fighter, plan: Plan, preview: Preview) -> None:
    """Carry out the plan's next part, and note in the preview what came of it."""
    part, command = ctx.system.choices.next_plan_part(ctx.fight, fighter, plan)
    # A choice that the plan leaves open is the player's to make, and no part of the plan.
    if isinstance(command, Done) or command == plans.open_strike(fighter):
        ctx.system.turns.finish(ctx, fighter)
        return
    attack = None
    if preview.attack is None and isinstance(command, Strike | Cast):
        attack = PlannedAttack(command, ctx.fight.draft())
    rule = ctx.system.acts[type(command)]
    if plans.why_handed_back(ctx.fight, fighter, command) or ctx.attempt(partial(rule, ctx, fighter, command)):
        preview.is_handed_back = True
        return
    preview.commands.append(command)
    preview.attack = preview.attack or attack
    fighter.plan = plans.with_part_done(plan, part)
