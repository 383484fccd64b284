"""`/manage`: everything that is not fighting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.rules import names
from bot.rules.commands import Manage
from bot.rules.common import effects
from bot.rules.common import events as shared_events
from bot.rules.context import trial_dice
from bot.rules.dice import Dice
from bot.rules.grid.hexes import distance
from bot.rules.moment import checks, events, legality, values
from bot.rules.moment.creation import equip
from bot.rules.moment.sheet import Character, read_sheet
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.moment.strike import arms, read_weapon
from bot.rules.parsing import Library, dump_model
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.rules.text import clean_line, fold_name, join_words

TASKS = ("search", "door", "other")
ACTIONS = ("potion", "bind", "search", "rally", "reload", "swap", "draw", "stow", "door", "other")
BINDING = "1d6"
# A plan to do one of these is reason enough to be awaited.
_NEED_NO_REASON = (*TASKS, "swap", "draw", "stow")


class NoNeed(Refusal):
    """There is no call for the action just now, though there may be by Management."""


def read_action(text: str) -> str:
    return names.resolve(text, ACTIONS, "Management action")


def shaken_allies(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    return [f for f in fight.allies(fighter) if f.life and "shaken" in f.conditions]


def has_reason(fight: MomentFight, fighter: MomentFighter) -> bool:
    plan = fighter.plan
    if fighter.loading or (
        plan and plan.round == fight.round and plan.otherwise in _NEED_NO_REASON and "otherwise" not in plan.done
    ):
        return True
    if shaken_allies(fight, fighter):
        return True
    if values.learned(fight, fighter, "healer") is not None:
        return bool(legality.patients(fight, fighter))
    return bool(fighter.sheet.potions and legality.potions(fighter)) and any(
        f.life < f.max_life for f in legality.patients(fight, fighter)
    )


def manage(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    fight = ctx.fight
    command = replace(command, action=read_action(command.action), note=clean_line(command.note), say="")
    _need_wits(fighter)
    if _handles_a_weapon(ctx, fighter, command):
        ctx.emit(
            events.WeaponHandled(
                who=fighter.name,
                weapon=read_weapon(fighter, command.item).name,
                verb="stow" if command.action == "stow" else "draw",
            )
        )
        return
    if fighter.struck:
        raise Refusal(
            f"{fighter.name} has used this Moment's strike, and so has no Management action. Wait for the next Moment."
        )
    if fighter.managed:
        raise Refusal(f"There is one Management action a Moment, and {fighter.name} has taken it. Wait for the next.")
    if legality.in_part(fight, fighter, "management"):
        fighter.holding, fighter.holding_faces = None, ()
        _do(ctx, fighter, command)
    elif fight.phase == "management" and fighter.side == "party":
        raise legality.out_of_phase(ctx, fighter, "It is too late for the Party to manage")
    else:
        _hold(ctx, fighter, command)


def _need_wits(fighter: MomentFighter) -> None:
    if "surprised" in fighter.conditions:
        raise Refusal(f"{fighter.name} is surprised, and does nothing this Moment. Wait for the next.")


def _handles_a_weapon(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> bool:
    """That is free, where a shield or armour takes the action."""
    if command.action == "swap":
        return names.find_exact(command.item, arms(fighter)) is not None
    shield = fighter.sheet.shield if isinstance(fighter.sheet, Character) else None
    is_shield = ctx.library.find("shield", command.item) or (
        shield and fold_name(command.item) == fold_name(shield.name)
    )
    return command.action in ("draw", "stow") and not is_shield


def _hold(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    if command.target:
        command = replace(command, target=ctx.target(fighter, command.target).name)
    trial = replace(ctx, fight=ctx.fight.draft(), dice=trial_dice(ctx.rolled), events=[])
    try:
        _do(trial, trial.fight.fighters[fighter.name], command)
        trial.dice.finish()
    except NoNeed:
        pass
    ctx.dice.give(())
    fighter.holding, fighter.holding_faces = command, ctx.rolled
    ctx.emit(events.ActionHeld(who=fighter.name, action=command.action))


def do_held(ctx: MomentContext) -> None:
    """At the start of a side's part of Management."""
    for fighter in ctx.fight.fighters.values():
        command, faces = fighter.holding, fighter.holding_faces
        if command is None or fighter.side != ctx.fight.side:
            continue
        fighter.holding, fighter.holding_faces = None, ()
        if not fighter.life:
            continue
        held = replace(ctx, seat=REFEREE, dice=Dice(ctx.dice.below, faces))
        refusal = held.attempt(partial(_do, held, fighter, command))
        ctx.dice.faces += held.dice.faces
        if refusal:
            ctx.emit(events.HeldActionRefused(who=fighter.name, action=command.action, why=refusal.message))
        elif held.dice.by_hand:
            ctx.emit(shared_events.RolledByHand(who=fighter.name))


def _do(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    _need_wits(fighter)
    _ACTIONS.get(command.action, _task)(ctx, fighter, command)
    fighter.managed = True


def _patient(ctx: MomentContext, fighter: MomentFighter, command: Manage, *, or_crippled: bool) -> MomentFighter:
    def needy(f: MomentFighter) -> bool:
        return f.life < f.max_life or (or_crippled and "crippled" in f.conditions)

    target = ctx.target(fighter, command.target) if command.target else fighter
    if distance(fighter.at, target.at) > 1:
        raise NoNeed(
            f"That works on oneself or a neighbour, and {target.name} is not next to {fighter.name}. Move first."
        )
    if target.side == fighter.side and not needy(target):
        others = join_words((f.name for f in legality.patients(ctx.fight, fighter) if needy(f)), "or")
        raise NoNeed(
            f"{target.name} has no wound to treat." + (f" Name {others} as the target." if others else " Use /done.")
        )
    return target


def _potion(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    carried = list(legality.potions(fighter))
    name = values.pick_gear(command.item or next(iter(carried), ""), carried, "potion left", fighter)
    if not command.item and len(carried) > 1:
        raise Refusal(f"Say which potion with the option item: {join_words(carried, 'or')}.")
    target = _patient(ctx, fighter, command, or_crippled=False)
    fighter.use_up(f"item:{name}")
    ctx.emit(events.PotionUsed(who=fighter.name, whom="" if target is fighter else target.name, potion=name))
    effects.heal(ctx, target, next(p.dice for p in fighter.sheet.potions if p.name == name))


def _bind(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    if values.learned(ctx.fight, fighter, "healer") is None:
        raise Refusal(f"Binding a wound is a Healer check, and {fighter.name} has not learned Healer. Try a potion.")
    target = _patient(ctx, fighter, command, or_crippled=True)
    check = checks.roll(ctx.fight, checks.needs_for(ctx.fight, fighter, "Healer", command.modifier), ctx.dice)
    ctx.emit(events.WoundTended(who=fighter.name, whom=target.name, check=check))
    if not check.passed:
        return
    effects.heal(ctx, target, BINDING)
    if "crippled" in target.conditions:
        effects.remove_conditions(target, "crippled")
        ctx.emit(shared_events.Lifted(who=target.name, condition="crippled"))


def rally_needs(fight: MomentFight, fighter: MomentFighter, modifier: int) -> checks.Needs:
    if not isinstance(fighter.sheet, Character):
        return checks.needs_of(fight, fighter, "morale", modifier)
    leads = values.learned(fight, fighter, "leadership") is not None
    return checks.needs_for(fight, fighter, "Leadership" if leads else "Persuasion", modifier)


def _rally(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    shaken = shaken_allies(ctx.fight, fighter)
    if command.target:
        named = ctx.target(fighter, command.target)
        shaken = [f for f in shaken if f is named]
    if not shaken:
        raise NoNeed("A rally steadies someone shaken on one's own side, and this finds nobody. Use /done.")
    if len(shaken) > 1:
        raise Refusal(f"Say whom to rally with the option target: {join_words((f.name for f in shaken), 'or')}.")
    check = checks.roll(ctx.fight, rally_needs(ctx.fight, fighter, command.modifier), ctx.dice)
    ctx.emit(events.Rallied(who=fighter.name, whom=shaken[0].name, check=check))
    if check.passed:
        effects.remove_conditions(shaken[0], "shaken")


def _reload(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    name = read_weapon(fighter, command.item).name if command.item else next(iter(fighter.loading), "")
    if name not in fighter.loading:
        raise Refusal(f"{fighter.name} has nothing to load there. Only a heavy crossbow needs it, after a shot.")
    left = fighter.loading[name] - 1
    fighter.loading = {weapon: n for weapon, n in {**fighter.loading, name: left}.items() if n}
    ctx.emit(events.Loaded(who=fighter.name, weapon=name, left=left))


def _swap(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    sheet, library = fighter.sheet, ctx.library
    if not isinstance(sheet, Character):
        raise Refusal(f"{fighter.name} has no armour or shield to swap. The DN changes its DAR with /dn set.")
    off = command.action == "stow" or fold_name(command.item) == "noshield"
    if sheet.shield and command.action == "draw":
        raise Refusal(f"{fighter.name} is holding a shield already. Use action:swap to change it.")
    if off and not sheet.shield:
        raise Refusal(f"{fighter.name} is holding no shield. Use action:swap to take one up.")
    worn = Library({shelf: library.shelves[shelf] for shelf in ("armor", "shield")})
    if not command.item:
        raise Refusal("Say what to put on with the option item: an armour, a shield, or no shield.")
    table = dump_model(sheet, Library())
    changed = read_sheet({**table, "shield": None} if off else equip(table, command.item, worn), library)
    assert isinstance(changed, Character)
    for gear, old in ((changed.armor, sheet.armor), (changed.shield, sheet.shield)):
        if gear and gear != old:
            values.validate_gear(changed, gear, ctx.fight.options)
    fighter.sheet = changed
    wearing = [gear.name for gear in (changed.armor, changed.shield) if gear]
    ctx.emit(events.GearSwapped(who=fighter.name, worn=wearing, dar=values.value(ctx.fight, fighter, "dar")))


def _task(ctx: MomentContext, fighter: MomentFighter, command: Manage) -> None:
    ctx.emit(events.TaskDone(who=fighter.name, action=command.action, note=command.note))
    if command.check:
        needs = checks.needs_for(ctx.fight, fighter, command.check, command.modifier)
        ctx.emit(events.CapabilityChecked(who=fighter.name, check=checks.roll(ctx.fight, needs, ctx.dice)))


_ACTIONS: dict[str, Callable[[MomentContext, MomentFighter, Manage], None]] = {
    "potion": _potion,
    "bind": _bind,
    "rally": _rally,
    "reload": _reload,
    "swap": _swap,
    "stow": _swap,
    "draw": _swap,
}
