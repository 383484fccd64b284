"""`/manage`: who has a reason to manage, when an action is taken, and holding one that is given early.

What each action does is in `management_actions.py`.
"""

from dataclasses import replace
from functools import partial

from bot.rules import names
from bot.rules.belongings import entry_of
from bot.rules.commands import Manage
from bot.rules.common import events as shared_events
from bot.rules.common import upkeep
from bot.rules.context import trial_dice
from bot.rules.dice import Dice
from bot.rules.dungeon import working
from bot.rules.giving import gear
from bot.rules.items import WORN_SHELVES
from bot.rules.moment import events, inventory, legality, management_actions, morale, values
from bot.rules.moment.gear import Weapon
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.rules.text import clean_line, fold_name

ACTIONS = (
    "potion",
    "bind",
    "search",
    "rally",
    "reload",
    "swap",
    "draw",
    "stow",
    "door",
    "other",
    "treat",
    "take",
    "use",
)
_TASKS = ("search", "door", "other", "take", "use")
# A plan to do one of these is reason enough to be awaited.
_ACTIONS_THAT_NEED_NO_REASON = (*_TASKS, "swap", "draw", "stow")


def parse_action(text: str) -> str:
    """Return the one of `ACTIONS` that was typed."""
    return names.resolve(text, ACTIONS, "Management action")


def has_reason(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether the fighter has a weapon to load, a planned task, a shaken or burning ally, or a wound to heal."""
    if fighter.loading or _has_planned_task(fight, fighter) or morale.shaken_allies(fight, fighter):
        return True
    if upkeep.sufferers(fight, fighter):
        return True
    if values.has_learned(fight, fighter, "healer"):
        return bool(legality.patients(fight, fighter))
    if fighter.potions and inventory.potions_left(fighter):
        return any(patient.life < patient.max_life for patient in legality.patients(fight, fighter))
    return False


def _has_planned_task(fight: MomentFight, fighter: MomentFighter) -> bool:
    plan = fighter.plan
    if plan is None or plan.round != fight.round:
        return False
    return plan.otherwise in _ACTIONS_THAT_NEED_NO_REASON and "otherwise" not in plan.done


def manage(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Take the Moment's one Management action, or hold it if the fighter's part of Management is still to come."""
    fight = ctx.fight
    command = replace(command, action=parse_action(command.action), note=clean_line(command.note), say="")
    _require_not_surprised(ctx.fight, fighter)
    if working.handles(fight, command):
        command = working.resolved(fight, fighter, command)
    if _is_late_task(fight, fighter, command) and working.is_in_reach(fighter, command):
        management_actions.perform(ctx, fighter, command)
        return
    if spare := _find_spare_weapon(fighter, command):
        management_actions.take_up_weapon(ctx, fighter, spare, is_swap=command.action == "swap")
        return
    if _is_weapon_handling(ctx, fighter, command):
        _handle_weapon(ctx, fighter, command)
        return
    if fighter.struck:
        raise Refusal(
            f"{fighter.name} has used this Moment's strike, and so has no Management action. Wait for the next Moment."
        )
    if fighter.managed:
        raise Refusal(f"There is one Management action a Moment, and {fighter.name} has taken it. Wait for the next.")
    if legality.is_in_part(fight, fighter, "management"):
        fighter.drop_held_action()
        _take_action(ctx, fighter, command)
    elif fight.phase == "management" and fighter.side == "party":
        raise legality.out_of_phase(ctx, fighter, "It is too late for the Party to manage")
    else:
        _hold_action(ctx, fighter, command)


def allow_late_tasks(fight: MomentFight) -> None:
    """Note who may still do a task once this Moment has ended: those with an action left that nobody waited for.

    A fight with nobody to wait for runs straight on from Movement, before a player can say what they went there to do.
    """
    for fighter in fight.fighters.values():
        is_spent = fighter.struck or fighter.managed or not fighter.life or "surprised" in fighter.conditions
        was_awaited = fighter.done or fight.management_called
        # Nobody types for an automatic fighter, and leaving those out keeps a forecast quick.
        is_allowed = not (is_spent or was_awaited or fighter.tactic or has_reason(fight, fighter))
        fighter.late_task_at = fighter.acts if is_allowed else -1


def _is_late_task(fight: MomentFight, fighter: MomentFighter, command: Manage) -> bool:
    """Whether the command is a task that the fighter does at once, with the last Moment's action."""
    # `acts` has counted this command already.
    has_done_nothing_since = fighter.late_task_at >= 0 and fighter.acts == fighter.late_task_at + 1
    return has_done_nothing_since and command.action in _TASKS and not legality.is_in_part(fight, fighter, "management")


def _require_not_surprised(fight: MomentFight, fighter: MomentFighter) -> None:
    if "surprised" in fighter.conditions and fight.has_turns:
        raise Refusal(f"{fighter.name} is surprised, and does nothing this Moment. Wait for the next.")


def _find_spare_weapon(fighter: MomentFighter, command: Manage) -> Weapon | None:
    """Return the weapon among the fighter's items that the command takes up, if it does. That is free too."""
    if command.action not in ("swap", "draw"):
        return None
    others = [*inventory.weapons(fighter), *(spare.name for spare in gear.spares(fighter))]
    spare = gear.find_spare(fighter, command.item, ["weapon"], others)
    weapon = entry_of(spare, Weapon) if spare else None
    return None if weapon in fighter.sheet.arms else weapon


def _is_weapon_handling(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> bool:
    """Whether the command draws or stows a weapon. That is free, whereas a shield or armour takes the action."""
    if command.action == "swap":
        return names.find_exact(command.item, inventory.weapons(fighter)) is not None
    if command.action not in ("draw", "stow"):
        return False
    shield = fighter.sheet.shield if isinstance(fighter.sheet, Character) else None
    if shield and fold_name(command.item) == fold_name(shield.name):
        return False
    is_spare = command.action == "draw" and gear.find_spare(
        fighter, command.item, WORN_SHELVES, inventory.weapons(fighter)
    )
    return not (is_spare or ctx.library.find("shield", command.item))


def _handle_weapon(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    weapon = inventory.parse_weapon(fighter, command.item)
    is_stowed = command.action == "stow"
    ctx.emit(events.WeaponHandled(who=fighter.name, weapon=weapon.name, verb="stow" if is_stowed else "draw"))


def _take_action(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    _require_not_surprised(ctx.fight, fighter)
    management_actions.perform(ctx, fighter, command)
    fighter.managed = True


def _hold_action(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    """Keep the action, and any faces rolled by hand, until Management. Refuse at once one that could not work."""
    if command.target:
        command = replace(command, target=ctx.target(fighter, command.target).name)
    trial = replace(ctx, fight=ctx.fight.draft(), dice=trial_dice(ctx.rolled), events=[])
    try:
        _take_action(trial, trial.fight.fighters[fighter.name], command)
        trial.dice.finish()
    except management_actions.NotNeededYet:
        pass
    # The faces are kept for later, so they must not be refused as left over in this step.
    ctx.dice.give(())
    fighter.holding = command
    fighter.holding_faces = ctx.rolled
    fighter.holding_by_player = not ctx.by_dn
    ctx.emit(events.ActionHeld(who=fighter.name, action=command.action))


def take_held_actions(ctx: MomentContext) -> None:
    """Take the held actions of the side whose part of Management is starting. Those of the fallen lapse."""
    for fighter in ctx.fight.fighters.values():
        command, faces = fighter.holding, fighter.holding_faces
        if command is None or fighter.side != ctx.fight.side:
            continue
        library = management_actions.without_gifts(ctx.library) if fighter.holding_by_player else ctx.library
        fighter.drop_held_action()
        if not fighter.life:
            continue
        held_ctx = replace(ctx, seat=REFEREE, dice=Dice(ctx.dice.below, faces), library=library)
        refusal = held_ctx.attempt(partial(_take_action, held_ctx, fighter, command))
        ctx.dice.faces += held_ctx.dice.faces
        ctx.revealed = held_ctx.revealed
        if refusal:
            ctx.emit(events.HeldActionRefused(who=fighter.name, action=command.action, why=refusal.message))
        elif held_ctx.dice.by_hand:
            ctx.emit(shared_events.RolledByHand(who=fighter.name))
