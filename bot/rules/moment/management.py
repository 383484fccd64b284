"""`/manage`: everything that is not fighting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.rules import names
from bot.rules.commands import Manage
from bot.rules.common import effects
from bot.rules.dice import Dice
from bot.rules.forms import Library, write_form
from bot.rules.grid.hexes import distance
from bot.rules.moment import able, checks, values
from bot.rules.moment.creation import equip
from bot.rules.moment.sheet import Character, read_sheet
from bot.rules.moment.state import MomentFight, MomentFighter, MomentPlay
from bot.rules.moment.strike import arms, read_weapon
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.rules.text import fold, listed, tidy

TASKS = ("search", "door", "other")
ACTIONS = ("potion", "bind", "search", "rally", "reload", "swap", "draw", "stow", "door", "other")
BINDING = "1d6"
# A plan to do one of these is reason enough to be awaited.
_NEED_NO_REASON = (*TASKS, "swap", "draw", "stow")


class NoNeed(Refusal):
    """There is no call for the action just now, though there may be by Management."""


def read_action(text: str) -> str:
    return names.pick(text, ACTIONS, "Management action")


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
        return bool(able.patients(fight, fighter))
    return bool(fighter.sheet.potions and able.potions(fighter)) and any(
        f.life < f.max_life for f in able.patients(fight, fighter)
    )


def manage(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    fight = play.fight
    command = replace(command, action=read_action(command.action), note=tidy(command.note), say="")
    _need_wits(fighter)
    if _handles_a_weapon(play, fighter, command):
        verb = "stow" if command.action == "stow" else "draw"
        play.tell("drew", fighter, weapon=read_weapon(fighter, command.item).name, verb=verb)
        return
    if fighter.struck:
        raise Refusal(
            f"{fighter.name} has used this Moment's strike, and so has no Management action. Wait for the next Moment."
        )
    if fighter.managed:
        raise Refusal(f"There is one Management action a Moment, and {fighter.name} has taken it. Wait for the next.")
    if able.in_part(fight, fighter, "management"):
        fighter.holding, fighter.holding_faces = None, ()
        _do(play, fighter, command)
    elif fight.phase == "management" and fighter.side == "party":
        raise able.out_of_phase(play, fighter, "It is too late for the Party to manage")
    else:
        _hold(play, fighter, command)


def _need_wits(fighter: MomentFighter) -> None:
    if "surprised" in fighter.conditions:
        raise Refusal(f"{fighter.name} is surprised, and does nothing this Moment. Wait for the next.")


def _handles_a_weapon(play: MomentPlay, fighter: MomentFighter, command: Manage) -> bool:
    """That is free, where a shield or armour takes the action."""
    if command.action == "swap":
        return names.match(command.item, arms(fighter)) is not None
    shield = fighter.sheet.shield if isinstance(fighter.sheet, Character) else None
    is_shield = play.library.find("shield", command.item) or (shield and fold(command.item) == fold(shield.name))
    return command.action in ("draw", "stow") and not is_shield


def _hold(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    if command.target:
        command = replace(command, target=play.target(fighter, command.target).name)
    trial = replace(play, fight=play.fight.draft(), dice=Dice(lambda sides: 0, play.rolled), events=[])
    try:
        _do(trial, trial.fight.fighters[fighter.name], command)
        trial.dice.finish()
    except NoNeed:
        pass
    play.dice.give(())
    fighter.holding, fighter.holding_faces = command, play.rolled
    play.tell("holds", fighter, action=command.action)


def do_held(play: MomentPlay) -> None:
    """At the start of a side's part of Management."""
    for fighter in play.fight.fighters.values():
        command, faces = fighter.holding, fighter.holding_faces
        if command is None or fighter.side != play.fight.side:
            continue
        fighter.holding, fighter.holding_faces = None, ()
        if not fighter.life:
            continue
        held = replace(play, seat=REFEREE, dice=Dice(play.dice.below, faces))
        refusal = held.attempt(partial(_do, held, fighter, command))
        play.dice.faces += held.dice.faces
        if refusal:
            play.tell("dropped", fighter, action=command.action, why=refusal.message)
        elif held.dice.by_hand:
            play.tell("by_hand", fighter)


def _do(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    _need_wits(fighter)
    _ACTIONS.get(command.action, _task)(play, fighter, command)
    fighter.managed = True


def _patient(play: MomentPlay, fighter: MomentFighter, command: Manage, *, or_crippled: bool) -> MomentFighter:
    def needy(f: MomentFighter) -> bool:
        return f.life < f.max_life or (or_crippled and "crippled" in f.conditions)

    target = play.target(fighter, command.target) if command.target else fighter
    if distance(fighter.at, target.at) > 1:
        raise NoNeed(
            f"That works on oneself or a neighbour, and {target.name} is not next to {fighter.name}. Move first."
        )
    if target.side == fighter.side and not needy(target):
        others = listed((f.name for f in able.patients(play.fight, fighter) if needy(f)), "or")
        raise NoNeed(
            f"{target.name} has no wound to treat." + (f" Name {others} as the target." if others else " Use /done.")
        )
    return target


def _potion(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    carried = list(able.potions(fighter))
    name = values.pick_gear(command.item or next(iter(carried), ""), carried, "potion left", fighter)
    if not command.item and len(carried) > 1:
        raise Refusal(f"Say which potion with the option item: {listed(carried, 'or')}.")
    target = _patient(play, fighter, command, or_crippled=False)
    fighter.use_up(f"item:{name}")
    play.tell("potion", fighter, None if target is fighter else target, potion=name)
    effects.heal(play, target, next(p.dice for p in fighter.sheet.potions if p.name == name))


def _bind(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    if values.learned(play.fight, fighter, "healer") is None:
        raise Refusal(f"Binding a wound is a Healer check, and {fighter.name} has not learned Healer. Try a potion.")
    target = _patient(play, fighter, command, or_crippled=True)
    facts = checks.roll(play.fight, checks.needs_for(play.fight, fighter, "Healer", command.modifier), play.dice)
    play.tell("bind", fighter, target, **facts)
    if not facts["passed"]:
        play.deed(fighter, "failed to bind the wound of", target)
        return
    effects.heal(play, target, BINDING)
    if "crippled" in target.conditions:
        effects.lift(target, "crippled")
        play.tell("lifted", target, condition="crippled")


def rally_needs(fight: MomentFight, fighter: MomentFighter, modifier: int) -> checks.Needs:
    if not isinstance(fighter.sheet, Character):
        return checks.needs_of(fight, fighter, "morale", modifier)
    leads = values.learned(fight, fighter, "leadership") is not None
    return checks.needs_for(fight, fighter, "Leadership" if leads else "Persuasion", modifier)


def _rally(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    shaken = shaken_allies(play.fight, fighter)
    if command.target:
        named = play.target(fighter, command.target)
        shaken = [f for f in shaken if f is named]
    if not shaken:
        raise NoNeed("A rally steadies someone shaken on one's own side, and this finds nobody. Use /done.")
    if len(shaken) > 1:
        raise Refusal(f"Say whom to rally with the option target: {listed((f.name for f in shaken), 'or')}.")
    facts = checks.roll(play.fight, rally_needs(play.fight, fighter, command.modifier), play.dice)
    play.tell("rally", fighter, shaken[0], **facts)
    play.deed(fighter, "rallied" if facts["passed"] else "failed to rally", None if shaken[0] is fighter else shaken[0])
    if facts["passed"]:
        effects.lift(shaken[0], "shaken")


def _reload(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    name = read_weapon(fighter, command.item).name if command.item else next(iter(fighter.loading), "")
    if name not in fighter.loading:
        raise Refusal(f"{fighter.name} has nothing to load there. Only a heavy crossbow needs it, after a shot.")
    left = fighter.loading[name] - 1
    fighter.loading = {weapon: n for weapon, n in {**fighter.loading, name: left}.items() if n}
    play.tell("loads", fighter, weapon=name, left=left)
    play.deed(fighter, "went on loading" if left else "loaded", tail=f"the {name}")


def _swap(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    sheet, library = fighter.sheet, play.library
    if not isinstance(sheet, Character):
        raise Refusal(f"{fighter.name} has no armour or shield to swap. The DN changes its DAR with /dn set.")
    off = command.action == "stow" or fold(command.item) == "noshield"
    if sheet.shield and command.action == "draw":
        raise Refusal(f"{fighter.name} is holding a shield already. Use action:swap to change it.")
    if off and not sheet.shield:
        raise Refusal(f"{fighter.name} is holding no shield. Use action:swap to take one up.")
    worn = Library({shelf: library.shelves[shelf] for shelf in ("armor", "shield")})
    if not command.item:
        raise Refusal("Say what to put on with the option item: an armour, a shield, or no shield.")
    table = write_form(sheet, Library())
    changed = read_sheet({**table, "shield": None} if off else equip(table, command.item, False, worn), library)
    assert isinstance(changed, Character)
    for gear, old in ((changed.armor, sheet.armor), (changed.shield, sheet.shield)):
        if gear and gear != old:
            values.vet_gear(changed, gear, play.fight.options)
    fighter.sheet = changed
    wearing = listed(gear.name for gear in (changed.armor, changed.shield) if gear) or "no armour"
    play.tell("swapped", fighter, wearing=wearing, dar=values.value(play.fight, fighter, "dar"))
    play.deed(fighter, "changed to", tail=wearing)


def _task(play: MomentPlay, fighter: MomentFighter, command: Manage) -> None:
    deed = {"search": "searches", "door": "works a door", "other": "sees to something"}[command.action]
    play.tell("task", fighter, deed=deed, note=command.note)
    play.deed(fighter, "saw to a task")
    if command.check:
        needs = checks.needs_for(play.fight, fighter, command.check, command.modifier)
        play.tell("check", fighter, **checks.roll(play.fight, needs, play.dice))


_ACTIONS: dict[str, Callable[[MomentPlay, MomentFighter, Manage], None]] = {
    "potion": _potion,
    "bind": _bind,
    "rally": _rally,
    "reload": _reload,
    "swap": _swap,
    "stow": _swap,
    "draw": _swap,
}
