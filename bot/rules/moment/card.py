"""A sheet as it is shown, with where each derived number comes from."""

from bot.rules.api import Card
from bot.rules.moment import legality, values
from bot.rules.moment.checks import title
from bot.rules.moment.gear import CAPABILITIES, Spell, Weapon
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentFight, MomentFighter
from bot.rules.text import pluralize, with_sign

_OF_A_BLOCK = ("melee_strike", "dar", "beats", "morale", "detect_danger")


def _weapon(fight: MomentFight, fighter: MomentFighter, weapon: Weapon) -> str:
    parts = [
        weapon.damage,
        weapon.strike and f"strike {weapon.strike}",
        weapon.range and f"{'thrown' if weapon.thrown else 'range'} {fight.describe_distance(weapon.range)}",
        weapon.load and ("not loaded" if weapon.name in fighter.loading else "loaded"),
        weapon.condition and f"leaves {weapon.condition}",
        weapon.ignores_dar and "ignores DAR",
        weapon.uses and f"{pluralize(legality.left(fighter, weapon.name, weapon.uses), 'use')} left",
    ]
    return f"{weapon.name}: {', '.join(str(part) for part in parts if part)}"


def _spell(fight: MomentFight, spell: Spell) -> str:
    effect = {"condition": spell.condition, "modifier": f"{with_sign(spell.amount)} {title(spell.stat)}"}
    lasting = f" for {pluralize(spell.duration, 'Moment')}" if spell.duration else ""
    does = effect.get(spell.effect, f"{spell.dice} {spell.effect}") + lasting + ", ignores DAR" * spell.ignores_dar
    return f"{does}, range {fight.describe_distance(spell.range)}"


def _derived(fight: MomentFight, fighter: MomentFighter, stat: str) -> str:
    working = values.worked(fighter.sheet, fight.options)[stat][1]
    working += "".join(f", {name} {with_sign(amount)}" for amount, name in values.modifiers(fighter, stat))
    number = values.value(fight, fighter, stat)
    name = {"quanta": "Quanta pool", "fast_talk": "Fast Talk dice"}.get(stat, title(stat).replace("Damage", "damage"))
    shown = with_sign(number) if stat.endswith("damage") else number
    return f"{name} {shown}" + (f": {working.removeprefix(', ')}" if working else "")


def card(fight: MomentFight, fighter: MomentFighter) -> Card:
    sheet = fighter.sheet
    gear = [_weapon(fight, fighter, weapon) for weapon in sheet.arms]
    sections: dict[str, list[str]] = {}
    if isinstance(sheet, Character):
        pool = values.value(fight, fighter, "quanta")
        subtitle = f"Level {sheet.level} · quanta {values.quanta_left(fight, fighter)}/{pool}"
        scores = [f"{name.title()} {getattr(sheet, name)}" for name in CAPABILITIES]
        sections["Capabilities"] = [" · ".join(scores[:4]), " · ".join(scores[4:])]
        sections["Derived"] = [_derived(fight, fighter, stat) for stat in values.worked(sheet, fight.options)]
        sections["Learned"] = [
            "{} {}: {}".format(c.name, *values.learned_value(sheet, c, fight.options)) for c in sheet.learned
        ]
        for worn in filter(None, (sheet.armor, sheet.shield)):
            row = worn.row(fight.options["armor_table"])
            counts = f", counts as {row.name}" if row.name not in ("", worn.name) else ""
            gear.append(f"{worn.name}: DAR {row.dar}{', ' * bool(row.weight)}{row.weight}{counts}")
    else:
        subtitle = f"Companion of level {sheet.companion}" if sheet.companion else "Monster"
        sections["Values"] = [_derived(fight, fighter, stat) for stat in _OF_A_BLOCK]
    left = legality.potions(fighter)
    gear += {f"{p.name}: heals {p.dice}, {left.get(p.name, 0)} left": None for p in sheet.potions}
    sections["Gear"] = gear
    sections["Magic"] = [f"{s.name} (level {s.level}): {_spell(fight, s)}" for s in sheet.spells]
    sections["Magic"] += {
        f"{w.name}: {_spell(fight, w.spell)}, {legality.charges(fighter, w)} left": None for w in sheet.wands
    }
    return Card(subtitle, tuple((heading, tuple(lines)) for heading, lines in sections.items() if lines))


def notes(fight: MomentFight, fighter: MomentFighter) -> list[str]:
    found = []
    if fight.round and fight.phase == "movement" and fight.side == fighter.side and not (fighter.moved or fighter.done):
        found.append(pluralize(values.beats_left(fight, fighter), "Beat"))
    if fighter.used.get("quanta"):
        found.append(f"{values.quanta_left(fight, fighter)} quanta")
    if fighter.holding:
        found.append(f"holding: {fighter.holding.action}")
    return found + ["unloaded"] * bool(fighter.loading) + ["has struck"] * fighter.struck


def figures(fight: MomentFight, fighter: MomentFighter) -> dict[str, int]:
    return {"beats": values.beats_left(fight, fighter), "quanta": values.quanta_left(fight, fighter)}
