"""A fighter from a sheet, and what the DN can set on it."""

from bot.rules.common.effects import set_max_life
from bot.rules.drn import action_budget, hands, values
from bot.rules.drn.sheet import MAX_FATIGUE, DrnSheet
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.parsing import error_context, parse_bool, parse_list, parse_text
from bot.rules.refusal import Refusal
from bot.rules.switches import int_between

RUNNING = ("fatigue", "defense_lost", "wield", "main_action", "minor_actions")


def _first_weapon(sheet: DrnSheet) -> tuple[str, ...]:
    return tuple(sheet.arms)[:1]


def enter(fight: DrnFight, sheet: DrnSheet) -> DrnFighter:
    with error_context("wield"):
        held = hands.read_wield(sheet, sheet.wield) if sheet.wield else _first_weapon(sheet)
    return DrnFighter(name=sheet.name, sheet=sheet, fatigue=sheet.fatigue, hands=held)


def refresh(fight: DrnFight, fighter: DrnFighter) -> None:
    set_max_life(fighter, values.value(fighter, "hp"))
    # The DN may have changed its weapons.
    arms = fighter.sheet.arms
    fighter.unloaded = tuple(name for name in fighter.unloaded if name in arms and arms[name].loads)
    try:
        fighter.hands = hands.read_wield(fighter.sheet, fighter.hands)
    except Refusal:
        fighter.hands = _first_weapon(fighter.sheet)
    fighter.off_hand &= len(fighter.hands) == 2


def set_running(fight: DrnFight, fighter: DrnFighter, stat: str, text: str) -> None:
    if stat == "fatigue":
        fighter.fatigue = int_between(0, MAX_FATIGUE)(text)
    elif stat == "defense_lost":
        fighter.defense_lost = int_between(0, 99)(text)
    elif stat == "wield":
        fighter.hands = hands.read_wield(fighter.sheet, [parse_text(name) for name in parse_list(text)])
    elif not action_budget.under_way(fight, fighter):
        raise Refusal(f"{fighter.name} gets a full set of actions when its turn starts. Set this during that turn.")
    elif stat == "main_action":
        fighter.main, fighter.off_hand = parse_bool(text), False
    else:
        fighter.minors = int_between(0, 20)(text)
