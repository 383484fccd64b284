"""The DN overrules: in the open, unless it touches a secret."""

from typing import Any

from bot.rules import names
from bot.rules.commands import Damage, Heal, Hide, Place, Reveal, SetCondition, SetModifier, SetValue, Terrain
from bot.rules.common import effects, placing
from bot.rules.common.control import select
from bot.rules.common.roster import read_side
from bot.rules.dice import damage
from bot.rules.forms import Library, key_of, read_form, read_name, vet_absolute, within, write_form
from bot.rules.grid import hexes
from bot.rules.grid.field import TERRAIN
from bot.rules.play import AnyPlay
from bot.rules.refusal import Refusal
from bot.rules.sheet import Modifier
from bot.rules.state import Fighter
from bot.rules.switches import between
from bot.rules.text import fold, listed, tidy

MAX_LIFE = 9999
MAX_ROUNDS = 999


def _amount(play: AnyPlay, text: str) -> tuple[int, dict[str, Any]]:
    dice = damage(text)
    rolled = dice.roll(play.dice)
    if rolled.total < 0 and not rolled.faces:
        raise Refusal("An amount cannot be negative. Use /dn damage to hurt and /dn heal to heal.")
    return max(0, rolled.total), {"dice": dice.text, "faces": rolled.faces}


def deal_damage(play: AnyPlay, command: Damage) -> None:
    targets = select(play.fight, command.target)
    amount, facts = _amount(play, command.amount)
    for target in targets:
        felled = effects.hurt(target, amount)
        play.tell("damaged", target, amount=amount, health=effects.health(target), **facts)
        play.deed(target, "took", tail=str(amount))
        if felled:
            effects.fall(play, target)


def heal(play: AnyPlay, command: Heal) -> None:
    targets = select(play.fight, command.target)
    if fold(command.amount) in ("full", "all", "max"):
        for target in targets:
            _set_life(play, target, "life", str(target.max_life))
        return
    amount, facts = _amount(play, command.amount)
    for target in targets:
        effects.heal_by(play, target, amount, **facts)


def settable(running: tuple[str, ...], sheet_keys: list[str]) -> list[str]:
    fixed = ("name", "modifiers")
    return list(dict.fromkeys(["life", "max_life", "side", *running, *(k for k in sheet_keys if k not in fixed)]))


def set_value(play: AnyPlay, command: SetValue) -> None:
    sheets = play.system.sheets
    known = settable(sheets.running, list(sheets.keys.values()))
    aliases = {key_of(key): name for key, name in sheets.keys.items() if name in known}
    aliases |= dict.fromkeys((fold(play.system.life_name), "hp", "health"), "life")
    stat = names.match(command.stat, known[: 3 + len(sheets.running)]) or aliases.get(key_of(command.stat))
    stat = stat or names.pick(command.stat, known, "value", whole=True)
    if not tidy(command.value):
        raise Refusal(f"There is nothing in the option value. Say what {stat} becomes.")
    vet_absolute(command.value)
    for fighter in select(play.fight, command.target):
        if stat in ("life", "max_life"):
            _set_life(play, fighter, stat, command.value)
            continue
        if stat == "side":
            fighter.side = read_side(command.value)
        elif stat in sheets.running:
            with within(stat):
                sheets.set_running(play.fight, fighter, stat, command.value)
        else:
            table = write_form(fighter.sheet, Library()) | {stat: command.value}
            fighter.sheet = sheets.read(table, play.library)
        before = fighter.max_life
        sheets.refresh(play.fight, fighter)
        # A number from which a foe's health follows is as secret as that health.
        if fighter.side == "foe" and (fighter.max_life != before or stat == "notes"):
            if fighter.max_life != before:
                play.tell("changed", fighter, health=effects.health(fighter))
            play.whisper("set", fighter, stat=stat, value=tidy(command.value))
        else:
            play.tell("set", fighter, stat=stat, value=tidy(command.value))


def _set_life(play: AnyPlay, fighter: Fighter, stat: str, text: str) -> None:
    with within(stat):
        value = between(0 if stat == "life" else 1, MAX_LIFE)(text)
    if stat == "life" and value > fighter.max_life:
        raise Refusal(f"{fighter.name} can have at most {fighter.max_life}. To raise that, set max_life.")
    stood = bool(fighter.life)
    if stat == "max_life":
        fighter.extra_life += value - fighter.max_life
        play.system.sheets.refresh(play.fight, fighter)
    elif value > fighter.life:
        effects.restore(play, fighter, value - fighter.life)
    else:
        fighter.life = value
    play.tell("changed", fighter, health=effects.health(fighter))
    if stood and not fighter.life:
        effects.fall(play, fighter)


def set_condition(play: AnyPlay, command: SetCondition) -> None:
    name = names.match(command.condition, play.system.conditions) or read_name(command.condition).lower()
    if name == "down":
        raise Refusal("A fighter is down when its health is 0. Use /dn damage or /dn heal.")
    if name == "hidden":
        raise Refusal("Hiding has commands of its own. Use /dn hide or /dn reveal.")
    if not 0 <= command.rounds <= MAX_ROUNDS:
        raise Refusal(
            f"A condition lasts from 1 to {MAX_ROUNDS} {play.system.round_name}s. Leave that out for no limit."
        )
    chosen = select(play.fight, command.target)
    if command.remove:
        had = _carried(name, [c for f in chosen for c in f.conditions], "condition", chosen)
        for fighter in (f for f in chosen if had in f.conditions):
            effects.lift(fighter, had)
            play.tell("lifted", fighter, condition=had)
        return
    for fighter in chosen:
        if len(fighter.conditions) >= effects.MAX_EFFECTS:
            raise Refusal(f"{fighter.name} has {effects.MAX_EFFECTS} conditions, which is the limit. Remove one first.")
        effects.lift(fighter, name)
        effects.give(fighter, name, command.rounds)
        play.tell("condition", fighter, condition=name, rounds=command.rounds, unit=play.system.round_name)
        if name not in play.system.conditions and (near := names.alike(name, play.system.conditions)):
            play.whisper("invented", fighter, condition=name, near=near[0])


def _carried(text: str, carried: list[str], what: str, fighters: list[Fighter]) -> str:
    """What to take off a group: it is enough that one of them has it."""
    return names.pick(text, dict.fromkeys(carried), f"{what} on {listed((f.name for f in fighters), 'or', 4)}")


def set_modifier(play: AnyPlay, command: SetModifier) -> None:
    chosen = select(play.fight, command.target)
    if not command.amount:
        name = _carried(command.name, [m.name for f in chosen for m in f.modifiers], "modifier", chosen)
        for fighter in (f for f in chosen if any(m.name == name for m in f.modifiers)):
            fighter.modifiers = tuple(m for m in fighter.modifiers if m.name != name)
            play.system.sheets.refresh(play.fight, fighter)
            play.tell("lifted", fighter, condition=name)
        return
    for fighter in chosen:
        stat = effects.read_stat(command.stat, play.system.sheets.stats)
        table = {"name": command.name, "stat": stat, "amount": command.amount, "rounds": command.rounds}
        modifier = read_form(Modifier, table, play.library)
        effects.modify(play, fighter, modifier)
        play.tell("modified", fighter, modifier=str(modifier))


def place(play: AnyPlay, command: Place) -> None:
    if not (command.at or command.face):
        raise Refusal("Say where with the option at, or which way it looks with the option face.")
    for index, fighter in enumerate(select(play.fight, command.target)):
        if command.at:
            fighter.at = placing.read_place(play.fight, fighter, command.at, spread=index > 0)
        if command.face:
            fighter.facing = hexes.read_direction(command.face)
        play.tell("placed", fighter, at=fighter.at)


def hide(play: AnyPlay, command: Hide) -> None:
    for fighter in _those(play, command.target, hidden=False):
        play.tell("hid", fighter)
        fighter.hidden = True
    play.fight.traces = ()


def reveal(play: AnyPlay, command: Reveal) -> None:
    for fighter in _those(play, command.target, hidden=True):
        effects.reveal(play, fighter)


def _those(play: AnyPlay, text: str, *, hidden: bool) -> list[Fighter]:
    fight = play.fight
    if hidden and fold(text) in ("all", "everyone", "hidden", "foes", "party"):
        sides = {"foes": ("foe",), "party": ("party",)}.get(fold(text), ("party", "foe"))
        if found := [f for f in fight.fighters.values() if f.hidden and f.side in sides]:
            return found
        raise Refusal("None of those is hidden. /status shows you who is.")
    chosen = select(fight, text)
    if found := [f for f in chosen if f.hidden == hidden]:
        return found
    state = "in plain sight" if hidden else "hidden"
    raise Refusal(f"{listed(f.name for f in chosen)}: {state} already. Name someone who is not.")


def terrain(play: AnyPlay, command: Terrain) -> None:
    fight = play.fight
    if not fight.options["map"]:
        raise Refusal(f"{placing.NO_HEXES} Turn it on with /encounter options to lay terrain.")
    kind = names.pick(fold(command.kind).removesuffix("s"), TERRAIN, "terrain")
    area = fight.field.read_hexes(command.hexes)
    if kind == "wall" and (there := [f for f in fight.fighters.values() if f.at in area]):
        where = listed(f"{f.name} at {hexes.label(f.at)}" for f in there)
        raise Refusal(f"A wall cannot go on a fighter: {where}. Move them with /dn place, or leave those hexes out.")
    fight.field = fight.field.painted(kind, area)
    play.tell("terrain", terrain=kind, places=[hexes.label(h) for h in sorted(area)[:13]], count=len(area))
