"""The DN overrules: in the open, unless it touches a secret."""

from typing import Any

from bot.rules import names, visibility
from bot.rules.commands import Damage, Heal, Hide, Place, Reveal, SetCondition, SetModifier, SetValue, Terrain
from bot.rules.common import effects, events, placing
from bot.rules.common.actors import select
from bot.rules.common.roster import parse_side
from bot.rules.context import AnyContext
from bot.rules.dice import damage
from bot.rules.grid import hexes
from bot.rules.grid.field import TERRAIN
from bot.rules.parsing import (
    Library,
    dump_model,
    error_context,
    normalize_key,
    parse_model,
    parse_name,
    require_absolute_value,
)
from bot.rules.refusal import Refusal
from bot.rules.sheet import Modifier
from bot.rules.state import Fighter
from bot.rules.switches import int_between
from bot.rules.text import clean_line, fold_name, join_words

MAX_LIFE = 9999
MAX_ROUNDS = 999


def _amount(ctx: AnyContext, text: str) -> tuple[int, dict[str, Any]]:
    dice = damage(text)
    rolled = dice.roll(ctx.dice)
    if rolled.total < 0 and not rolled.faces:
        raise Refusal("An amount cannot be negative. Use /dn damage to hurt and /dn heal to heal.")
    return max(0, rolled.total), {"dice": dice.text, "faces": rolled.faces}


def deal_damage(ctx: AnyContext, command: Damage) -> None:
    targets = select(ctx.fight, command.target)
    amount, facts = _amount(ctx, command.amount)
    for target in targets:
        felled = effects.hurt(target, amount)
        ctx.emit(events.Damaged(who=target.name, amount=amount, health=effects.health(target), **facts))
        if felled:
            effects.fall(ctx, target)


def heal(ctx: AnyContext, command: Heal) -> None:
    targets = select(ctx.fight, command.target)
    if fold_name(command.amount) in ("full", "all", "max"):
        for target in targets:
            _set_life(ctx, target, "life", str(target.max_life))
        return
    amount, facts = _amount(ctx, command.amount)
    for target in targets:
        effects.heal_by(ctx, target, amount, **facts)


def settable_stats(running: tuple[str, ...], sheet_keys: list[str]) -> list[str]:
    fixed = ("name", "modifiers")
    return list(dict.fromkeys(["life", "max_life", "side", *running, *(k for k in sheet_keys if k not in fixed)]))


def set_value(ctx: AnyContext, command: SetValue) -> None:
    sheets = ctx.system.sheets
    known = settable_stats(sheets.fighter_stats, list(sheets.keys.values()))
    aliases = {normalize_key(key): name for key, name in sheets.keys.items() if name in known}
    aliases |= dict.fromkeys((fold_name(ctx.system.life_name), "hp", "health"), "life")
    stat = names.find_exact(command.stat, known[: 3 + len(sheets.fighter_stats)]) or aliases.get(
        normalize_key(command.stat)
    )
    stat = stat or names.resolve(command.stat, known, "value", whole=True)
    if not clean_line(command.value):
        raise Refusal(f"There is nothing in the option value. Say what {stat} becomes.")
    require_absolute_value(command.value)
    for fighter in select(ctx.fight, command.target):
        if stat in ("life", "max_life"):
            _set_life(ctx, fighter, stat, command.value)
            continue
        if stat == "side":
            fighter.side = parse_side(command.value)
        elif stat in sheets.fighter_stats:
            with error_context(stat):
                sheets.set_fighter_stat(ctx.fight, fighter, stat, command.value)
        else:
            table = dump_model(fighter.sheet, Library()) | {stat: command.value}
            fighter.sheet = sheets.parse(table, ctx.library)
        before = fighter.max_life
        sheets.refresh(ctx.fight, fighter)
        # A number from which a foe's health follows is as secret as that health.
        if fighter.side == "foe" and (fighter.max_life != before or stat == "notes"):
            if fighter.max_life != before:
                ctx.emit(events.HealthChanged(who=fighter.name, health=effects.health(fighter)))
            ctx.whisper(events.ValueSet(who=fighter.name, stat=stat, value=clean_line(command.value)))
        else:
            ctx.emit(events.ValueSet(who=fighter.name, stat=stat, value=clean_line(command.value)))


def _set_life(ctx: AnyContext, fighter: Fighter, stat: str, text: str) -> None:
    with error_context(stat):
        value = int_between(0 if stat == "life" else 1, MAX_LIFE)(text)
    if stat == "life" and value > fighter.max_life:
        raise Refusal(f"{fighter.name} can have at most {fighter.max_life}. To raise that, set max_life.")
    stood = bool(fighter.life)
    if stat == "max_life":
        fighter.extra_life += value - fighter.max_life
        ctx.system.sheets.refresh(ctx.fight, fighter)
    elif value > fighter.life:
        effects.restore(ctx, fighter, value - fighter.life)
    else:
        fighter.life = value
    ctx.emit(events.HealthChanged(who=fighter.name, health=effects.health(fighter)))
    if stood and not fighter.life:
        effects.fall(ctx, fighter)


def set_condition(ctx: AnyContext, command: SetCondition) -> None:
    name = names.find_exact(command.condition, ctx.system.conditions) or parse_name(command.condition).lower()
    if name == "down":
        raise Refusal("A fighter is down when its health is 0. Use /dn damage or /dn heal.")
    if name == "hidden":
        raise Refusal("Hiding has commands of its own. Use /dn hide or /dn reveal.")
    if not 0 <= command.rounds <= MAX_ROUNDS:
        raise Refusal(
            f"A condition lasts from 1 to {MAX_ROUNDS} {ctx.system.round_name}s. Leave that out for no limit."
        )
    chosen = select(ctx.fight, command.target)
    if command.remove:
        had = _carried(name, [c for f in chosen for c in f.conditions], "condition", chosen)
        for fighter in (f for f in chosen if had in f.conditions):
            effects.remove_conditions(fighter, had)
            ctx.emit(events.Lifted(who=fighter.name, condition=had))
        return
    for fighter in chosen:
        if len(fighter.conditions) >= effects.MAX_EFFECTS:
            raise Refusal(f"{fighter.name} has {effects.MAX_EFFECTS} conditions, which is the limit. Remove one first.")
        effects.remove_conditions(fighter, name)
        effects.add_condition(fighter, name, command.rounds)
        ctx.emit(
            events.ConditionGiven(who=fighter.name, condition=name, rounds=command.rounds, unit=ctx.system.round_name)
        )
        if name not in ctx.system.conditions and (near := names.find_similar(name, ctx.system.conditions)):
            ctx.whisper(events.ConditionInvented(who=fighter.name, condition=name, near=near[0]))


def _carried(text: str, carried: list[str], what: str, fighters: list[Fighter]) -> str:
    """What to take off a group: it is enough that one of them has it."""
    return names.resolve(text, dict.fromkeys(carried), f"{what} on {join_words((f.name for f in fighters), 'or', 4)}")


def set_modifier(ctx: AnyContext, command: SetModifier) -> None:
    chosen = select(ctx.fight, command.target)
    if not command.amount:
        name = _carried(command.name, [m.name for f in chosen for m in f.modifiers], "modifier", chosen)
        for fighter in (f for f in chosen if any(m.name == name for m in f.modifiers)):
            fighter.modifiers = tuple(m for m in fighter.modifiers if m.name != name)
            ctx.system.sheets.refresh(ctx.fight, fighter)
            ctx.emit(events.Lifted(who=fighter.name, condition=name))
        return
    for fighter in chosen:
        stat = effects.parse_stat(command.stat, ctx.system.sheets.modifier_stats)
        table = {"name": command.name, "stat": stat, "amount": command.amount, "rounds": command.rounds}
        modifier = parse_model(Modifier, table, ctx.library)
        effects.add_modifier(ctx, fighter, modifier)
        ctx.emit(events.ModifierGiven(who=fighter.name, modifier=modifier))


def place(ctx: AnyContext, command: Place) -> None:
    if not (command.at or command.face):
        raise Refusal("Say where with the option at, or which way it looks with the option face.")
    for index, fighter in enumerate(select(ctx.fight, command.target)):
        if command.at:
            fighter.at = placing.parse_place(ctx.fight, fighter, command.at, spread=index > 0)
        if command.face:
            fighter.facing = hexes.parse_direction(command.face)
        ctx.emit(events.Placed(who=fighter.name, at=fighter.at))


def hide(ctx: AnyContext, command: Hide) -> None:
    for fighter in _those(ctx, command.target, hidden=False):
        ctx.emit(events.Hid(who=fighter.name))
        fighter.hidden = True
    ctx.fight.traces = ()


def reveal(ctx: AnyContext, command: Reveal) -> None:
    for fighter in _those(ctx, command.target, hidden=True):
        effects.reveal(ctx, fighter)


def _those(ctx: AnyContext, text: str, *, hidden: bool) -> list[Fighter]:
    fight = ctx.fight
    if hidden and fold_name(text) in ("all", "everyone", "hidden", "foes", "party"):
        sides = {"foes": ("foe",), "party": ("party",)}.get(fold_name(text), ("party", "foe"))
        if found := [f for f in fight.fighters.values() if visibility.is_hidden(fight, f) and f.side in sides]:
            return found
        raise Refusal("None of those is hidden. /status shows you who is.")
    chosen = select(fight, text)
    if found := [f for f in chosen if visibility.is_hidden(fight, f) == hidden]:
        return found
    state = "in plain sight" if hidden else "hidden"
    raise Refusal(f"{join_words(f.name for f in chosen)}: {state} already. Name someone who is not.")


def terrain(ctx: AnyContext, command: Terrain) -> None:
    fight = ctx.fight
    if not fight.options["map"]:
        raise Refusal(f"{placing.NO_HEXES} Turn it on with /encounter options to lay terrain.")
    kind = names.resolve(fold_name(command.kind).removesuffix("s"), TERRAIN, "terrain")
    area = fight.field.parse_hexes(command.hexes)
    if kind == "wall" and (there := [f for f in fight.fighters.values() if f.at in area]):
        where = join_words(f"{f.name} at {hexes.label(f.at)}" for f in there)
        raise Refusal(f"A wall cannot go on a fighter: {where}. Move them with /dn place, or leave those hexes out.")
    fight.field = fight.field.with_terrain(kind, area)
    ctx.emit(events.TerrainLaid(terrain=kind, places=sorted(area)[:13], count=len(area)))
