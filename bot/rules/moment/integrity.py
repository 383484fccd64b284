"""What Moment takes for granted about a fight's state, beside what every rule system does."""

from bot.rules.integrity import require, with_departed
from bot.rules.moment.fighters import MAX_AMOUNT
from bot.rules.moment.management import ACTIONS
from bot.rules.moment.morale import HALF_STRENGTH
from bot.rules.moment.state import PHASES, MomentFight, MomentFighter
from bot.rules.moment.strike_options import OPTIONS
from bot.rules.parsing import MAX_NAME, error_context
from bot.rules.state import MAX_FIGHTERS

_MAX_LOAD = 9  # the most Management actions that any weapon takes to load


def validate_state(fight: MomentFight) -> None:
    """Refuse a state that Moment's rules could not have reached. Names of fighters may be stale, as they can leave."""
    require(fight.phase in PHASES, "phase")
    require(fight.truce >= 0, "truce")
    require(len(fight.fast_talker) <= MAX_NAME, "fast_talker")
    require(all(0 <= losses <= HALF_STRENGTH for losses in fight.losses_checked.values()), "losses_checked")
    for fighter in with_departed(fight):
        with error_context(fighter.name):
            _validate_fighter(fighter)


def _validate_fighter(fighter: MomentFighter) -> None:
    weapon_names = {weapon.name for weapon in fighter.arms}
    for name, actions in fighter.loading.items():
        require(name in weapon_names and 0 < actions <= _MAX_LOAD, "loading")
    # This is negative when the DN has granted more Beats than the fighter has.
    require(fighter.spent >= -MAX_AMOUNT, "spent")
    require(fighter.hexes >= 0, "hexes")
    require(fighter.late_task_at <= fighter.acts, "late_task_at")
    require(len(fighter.guarding) <= MAX_FIGHTERS, "guarding")
    require(all(len(name) <= MAX_NAME for name in fighter.guarding), "guarding")
    require(fighter.holding is None or fighter.holding.action in ACTIONS, "holding")
    if plan := fighter.plan:
        require(plan.option in ("", *OPTIONS) and plan.otherwise in ("", *ACTIONS), "plan")
