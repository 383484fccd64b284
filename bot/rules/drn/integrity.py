"""What DRN takes for granted about a fight's state, beside what every rule system does."""

from bot.rules.drn import hands
from bot.rules.drn.manage import ACTIONS
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.integrity import require, with_departed
from bot.rules.parsing import MAX_NAME, error_context

# These are far beyond what play or `/dn set` gives.
_MAX_MINOR_ACTIONS = 100
_MAX_POINTS = 10**9  # of fatigue, and of Defense lost


def validate_state(fight: DrnFight) -> None:
    """Refuse a state that DRN's rules could not have reached."""
    # In a paused fight, this may name a fighter who has been removed.
    require(len(fight.up) <= MAX_NAME, "up")
    require(len(fight.reached) in (0, 2), "reached")
    for fighter in with_departed(fight):
        with error_context(fighter.name):
            _validate_weapons(fighter)
            _validate_turn(fight, fighter)


def _validate_weapons(fighter: DrnFighter) -> None:
    weapons = fighter.sheet.weapons_by_name
    require(all(name in weapons for name in fighter.hands), "hands")
    with error_context("hands"):
        hands.parse_wield(fighter.sheet, fighter.hands)
    require(not fighter.off_hand or hands.is_dual_wielding(fighter), "off_hand")
    require(all(name in weapons and weapons[name].is_bow for name in fighter.unloaded), "unloaded")


def _validate_turn(fight: DrnFight, fighter: DrnFighter) -> None:
    require(0 <= fighter.fatigue <= _MAX_POINTS, "fatigue")
    require(0 <= fighter.defense_lost <= _MAX_POINTS, "defense_lost")
    require(0 <= fighter.minors <= _MAX_MINOR_ACTIONS, "minors")
    for key in ("placed", "started", "finished"):
        require(0 <= getattr(fighter, key) <= fight.round, key)
    require(fighter.plan is None or fighter.plan.otherwise in ("", *ACTIONS), "plan")
