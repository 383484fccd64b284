"""A sheet as it is shown, and the board's short figures."""

from bot.rules import visibility
from bot.rules.api import Card
from bot.rules.drn import action_budget, attack, values
from bot.rules.drn.gear import FISTS, SCORES, Spell, Weapon
from bot.rules.drn.state import FATIGUE_LIMIT, DrnFight, DrnFighter
from bot.rules.drn.values import Parts
from bot.rules.richtext import to_plain
from bot.rules.text import join_words, pluralize, with_sign
from bot.rules.wording import sum_text


def added_up(parts: Parts) -> str:
    return to_plain(sum_text(parts))


def stat_name(stat: str) -> str:
    return {"hp": "hit points", "damage": "damage", "encumbrance": "encumbrance"}.get(stat, stat.title())


def _worked(name: str, parts: Parts) -> str:
    return f"{name} {values.total(parts)}" + (f": {added_up(parts)}" if len(parts) > 1 else "")


def _worn(fighter: DrnFighter, stat: str) -> str:
    sheet = fighter.sheet
    parts = [(getattr(sheet, stat), "own")]
    parts += [(getattr(sheet.armor, stat), sheet.armor.name)] if sheet.armor else []
    parts = [part for part in parts + values.modifiers(fighter, stat) if part[0]]
    working = f": {added_up(parts)}" if parts and parts != [(getattr(sheet, stat), "own")] else ""
    return f"{stat.title()} {values.value(fighter, stat)}{working}"


def _weapon(fight: DrnFight, fighter: DrnFighter, weapon: Weapon) -> str:
    count, power = fighter.sheet.weapons.count(weapon), attack.power(fighter, weapon)
    facts = [
        f"damage {values.total(power)} ({added_up(power)})",
        weapon.range and f"{'thrown' if weapon.kind == 'thrown' else 'range'} {fight.describe_distance(weapon.range)}",
        weapon.both_hands and "both hands",
        weapon.loads and ("not loaded" if weapon.name in fighter.unloaded else "loaded"),
    ]
    return f"{weapon.name}{f' ×{count}' * (count > 1)}: {', '.join(str(fact) for fact in facts if fact)}"


def _spell(fight: DrnFight, fighter: DrnFighter, spell: Spell) -> str:
    does = f"damage {spell.damage}" if spell.damage else f"heals {spell.healing}" if spell.healing else spell.condition
    does = does or f"{with_sign(spell.amount)} {stat_name(spell.stat)}"
    lasting = f" for {pluralize(spell.duration, 'turn')}" if spell.duration else ""
    reach = f"range {fight.describe_distance(spell.range)}" if spell.range else "the caster only"
    return f"{spell.name}: {does}{lasting}, {reach}, {attack.cost_of(fighter, spell)} fatigue"


def card(fight: DrnFight, fighter: DrnFighter) -> Card:
    sheet, left = fighter.sheet, values.potions(fighter)
    scores = {s: values.defense_parts(fight, fighter) if s == "defense" else values.parts(fighter, s) for s in SCORES}
    holding = f"In hand: {join_words(fighter.hands) or 'nothing'}" + " (−1 and −2 Attack)" * (len(fighter.hands) == 2)
    shield = [f"{sheet.shield.name.capitalize()}: adds {sheet.shield.protection} to Protection"] if sheet.shield else []
    sections = {
        "Values": [
            " · ".join(f"{stat.title()} {values.total(parts)}" for stat, parts in scores.items()),
            *(_worked(stat.title(), parts) for stat, parts in scores.items() if len(parts) > 1),
        ],
        "Armour": [_worn(fighter, "protection"), *shield, _worn(fighter, "encumbrance")],
        "Weapons": [holding, *(_weapon(fight, fighter, weapon) for weapon in sheet.arms.values() or [FISTS])],
        "Spells": [_spell(fight, fighter, spell) for spell in sheet.spells],
        "Potions": list({f"{p.name}: heals {p.healing}, {left.get(p.name, 0)} left": None for p in sheet.potions}),
    }
    subtitle = f"Fatigue {fighter.fatigue} of {FATIGUE_LIMIT}"
    return Card(subtitle, tuple((heading, tuple(lines)) for heading, lines in sections.items() if lines))


def notes(fight: DrnFight, fighter: DrnFighter) -> list[str]:
    found = []
    if action_budget.under_way(fight, fighter) and (visibility.is_hidden(fight, fighter) or fighter.name == fight.up):
        left = ["Main"] * fighter.main + ["off hand"] * fighter.off_hand
        left += [f"{fighter.minors} Minor"] * bool(fighter.minors)
        found.append(f"{' + '.join(left) or 'no actions'} left")
    if fighter.fatigue:
        found.append(f"fatigue {fighter.fatigue}")
    now, usual = values.defense(fight, fighter), values.value(fighter, "defense")
    if now < usual:
        found.append(f"Defense {now} (−{usual - now})")
    found += ["passed out"] * values.is_out(fight, fighter)
    return found + ["unloaded"] * any(name in fighter.unloaded for name in fighter.hands)


def figures(fight: DrnFight, fighter: DrnFighter) -> dict[str, int]:
    return {"fatigue": fighter.fatigue, "defense": values.defense(fight, fighter)}
