"""What the board, and `hexmarshal play --json`, show of a fighter beside its health."""

from bot.rules import visibility
from bot.rules.drn import action_budget, values
from bot.rules.drn.state import DrnFight, DrnFighter


def board_notes(fight: DrnFight, fighter: DrnFighter) -> list[str]:
    """Return notes on the fighter's actions left, if it may act now, and on its fatigue, Defense and bow."""
    notes = []
    is_up_or_hidden = fighter.name == fight.up or visibility.is_hidden(fight, fighter)
    if is_up_or_hidden and action_budget.is_mid_turn(fight, fighter):
        notes.append(_describe_actions_left(fighter))
    if fighter.fatigue:
        notes.append(f"fatigue {fighter.fatigue}")
    defense = values.defense(fight, fighter)
    usual_defense = values.current(fighter, "defense")
    if defense < usual_defense:
        notes.append(f"Defense {defense} (−{usual_defense - defense})")
    if values.is_passed_out(fight, fighter):
        notes.append("passed out")
    if any(name in fighter.unloaded for name in fighter.hands):
        notes.append("unloaded")
    return notes


def _describe_actions_left(fighter: DrnFighter) -> str:
    actions = []
    if fighter.main:
        actions.append("Main")
    if fighter.off_hand:
        actions.append("off hand")
    if fighter.minors:
        actions.append(f"{fighter.minors} Minor")
    return f"{' + '.join(actions) or 'no actions'} left"


def json_figures(fight: DrnFight, fighter: DrnFighter) -> dict[str, int]:
    """Return the fighter's fatigue, and the Defense that an attack would meet."""
    return {"fatigue": fighter.fatigue, "defense": values.defense(fight, fighter)}
