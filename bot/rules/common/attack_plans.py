"""The plans by which a fighter could attack one target in a round, and the DN's order that gives a group one target."""

from collections.abc import Iterator
from dataclasses import replace

from bot.rules.api import PlanParts
from bot.rules.commands import AttackOrder, SetPlan
from bot.rules.common import plans, selecting
from bot.rules.common.plan_preview import Preview, Previewer
from bot.rules.context import AnyContext
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter, Plan
from bot.rules.targets import find_in_sight

# Only a sheet's first few weapons, and its first few spells, are tried, because each costs a preview for each target.
MAX_MEANS = 4


def standing_attacks(parts: PlanParts, target: Fighter) -> list[Plan]:
    """Return a plan to attack the target without moving, for each weapon and each hostile spell."""
    strikes = [Plan(strike=target.name, weapon=weapon) for weapon in parts.weapons[:MAX_MEANS]]
    spells = [Plan(cast=spell, target=target.name) for spell in parts.hostile_spells[:MAX_MEANS]]
    return [*strikes, *spells]


def closing(plan: Plan, target: Fighter) -> Plan:
    """Return the plan with a move to close with the target."""
    return replace(plan, move=target.name)


def advance_on(target: Fighter) -> Plan:
    """Return the plan for a target that is out of reach: to close in, and to strike should it come near enough."""
    return Plan(move=target.name, strike=target.name)


def preview_attacks(previewer: Previewer, parts: PlanParts, target: Fighter) -> Iterator[Preview]:
    """Yield a preview for each weapon and spell that can reach the target. The fighter moves only if it must."""
    for standing in standing_attacks(parts, target):
        # An attack that is too late for this round is worth less than one that closes in and is in time.
        previews = []
        for plan in (standing, closing(standing, target)):
            preview = previewer.preview(plan)
            if preview and preview.attack and not preview.is_handed_back:
                previews.append(preview)
                if preview.accepted.round <= previewer.fight.round:
                    break
        if previews:
            yield min(previews, key=lambda preview: preview.accepted.round)


def order_attack(ctx: AnyContext, command: AttackOrder) -> None:
    """Give each standing opponent of the victim in a group the plan by which it would hurt the victim most."""
    victim = find_in_sight(ctx.fight, command.victim)
    if not victim.life:
        raise Refusal(f"{victim.name} is down already. Choose another target.")
    opponents = {fighter.name for fighter in ctx.fight.opponents(victim)}
    attackers = [fighter for fighter in selecting.select(ctx.fight, command.target) if fighter.name in opponents]
    if not attackers:
        raise Refusal(f"None of those stands against {victim.name} in plain sight. Choose from the other side.")
    for fighter in attackers:
        # A plan goes before a tactic, so an automatic fighter obeys, and is automatic again afterwards.
        tactic = "" if fighter.tactic_once else fighter.tactic
        plans.set_plan(ctx, fighter, SetPlan(plan=_best_plan(ctx, fighter, victim)))
        fighter.tactic = tactic
        fighter.acts += 1


def _best_plan(ctx: AnyContext, fighter: Fighter, victim: Fighter) -> Plan:
    """Return the plan that attacks the victim soonest and hardest, or else the one that closes in.

    An attack that has a warning, such as an area that would catch a friend, comes after those that have none.
    """
    choices = ctx.system.choices
    previewer = Previewer(ctx.system, ctx.fight, fighter, ctx.library, ctx.checkpoint)

    def rank(preview: Preview) -> tuple[int, bool, float]:
        attack = preview.attack
        odds = choices.chances(attack.fight, attack.fight.fighters[fighter.name], attack.command) if attack else None
        damage = odds.damage if odds and odds.damage else 0
        return preview.accepted.round, bool(odds and odds.warning), -damage

    previews = list(preview_attacks(previewer, choices.plan_parts(ctx.fight, fighter), victim))
    if advance := previewer.preview(advance_on(victim)):
        previews.append(advance)
    return min(previews, key=rank).asked if previews else advance_on(victim)
