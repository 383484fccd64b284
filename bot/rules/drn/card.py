"""A sheet as it is shown, with the sum behind each number."""

from bot.rules import items
from bot.rules.api import Card, CardItem
from bot.rules.common import traits
from bot.rules.drn import attack, fatigue, hands, values
from bot.rules.drn.gear import ABILITIES, FISTS, Armor, Potion, Shield, Spell, Weapon
from bot.rules.drn.grips import OFF_HAND, PRIMARY
from bot.rules.drn.sheet import DrnSheet
from bot.rules.drn.state import FATIGUE_LIMIT, DrnFight, DrnFighter
from bot.rules.drn.wording import describe_change, describe_duration
from bot.rules.events import Term
from bot.rules.models import Entry
from bot.rules.richtext import to_plain
from bot.rules.text import join_words, with_sign
from bot.rules.wording import sum_text


def card(fight: DrnFight, fighter: DrnFighter) -> Card:
    """Describe the fighter's sheet, without its hit points. A section that would be empty is left out."""
    sections = {
        "Values": _ability_lines(fight, fighter),
        "Powers": traits.sheet_lines(fighter, "round"),
        "Armour": _armor_lines(fighter),
        "Weapons": _weapon_lines(fight, fighter),
        "Spells": [_spell_line(fight, fighter, spell) for spell in fighter.sheet.spells],
        "Potions": _potion_lines(fighter),
        "Items": items.describe_other_items(fighter),
    }
    return Card(
        f"fatigue {fighter.fatigue} of {FATIGUE_LIMIT}",
        tuple((heading, tuple(lines)) for heading, lines in sections.items() if lines),
        figures={
            "Attack": values.current(fighter, "attack"),
            "Defense": values.defense(fight, fighter),
            "Protection": values.total(values.protection_terms(fighter)),
        },
        summary=_summary(fight, fighter),
    )


# The sheet at a glance


def _summary(fight: DrnFight, fighter: DrnFighter) -> dict[str, list[CardItem]]:
    sheet = fighter.sheet
    gear = [worn.name for worn in (sheet.armor, sheet.shield) if worn]
    left = values.potions_left(fighter)
    gear += [f"{potion.name} ({left.get(potion.name, 0)} left)" for potion in dict.fromkeys(fighter.potions)]
    return {
        "Strikes": [_weapon_item(fight, fighter, weapon) for weapon in sheet.weapons_by_name.values() or [FISTS]],
        "Spells": [_spell_item(fight, fighter, spell) for spell in sheet.spells],
        "Powers": [CardItem(power) for power in traits.sheet_lines(fighter, "round")],
        "Gear": [CardItem(name) for name in gear],
        "Items": [CardItem(words) for words in items.describe_other_items(fighter)],
        "Values": [
            CardItem(f"{stat.title()} {values.current(fighter, stat)}")
            for stat in ("strength", "dexterity", "precision", "encumbrance")
        ],
    }


def _weapon_item(fight: DrnFight, fighter: DrnFighter, weapon: Weapon) -> CardItem:
    details = [f"damage {values.total(attack.weapon_damage_terms(fighter, weapon))}"]
    if weapon.name in fighter.hands:
        details.append("in hand")
    if weapon.name in fighter.unloaded:
        details.append("not loaded")
    return CardItem(_counted_name(fighter, weapon), ", ".join(details), ", ".join(_weapon_traits(fight, weapon)))


def _spell_item(fight: DrnFight, fighter: DrnFighter, spell: Spell) -> CardItem:
    detail = f"{_spell_effect(spell)}, {fatigue.spell_cost(fighter, spell)} fatigue"
    return CardItem(spell.name, detail, ", ".join(traits.entry_parts(fight, spell)))


# Entries of the library


def describe_monster(sheet: DrnSheet) -> str:
    """Give a monster's health, the damage of its best melee weapon with its Strength, and what else it does."""
    weapon_damage = max((weapon.damage for weapon in sheet.weapons if not weapon.range), default=FISTS.damage)
    times = f" ×{sheet.attacks}" if sheet.attacks > 1 else ""
    parts = [f"{sheet.hp} health", f"{sheet.strength + weapon_damage}{times} damage"]
    if any(weapon.range for weapon in sheet.weapons):
        parts.append("shoots")
    if sheet.spells:
        parts.append(f"casts {join_words((spell.name for spell in sheet.spells), most=3)}")
    if sheet.regeneration:
        parts.append("regenerates")
    return " · ".join(parts)


def protection(fight: DrnFight, fighter: DrnFighter) -> tuple[str, int]:
    """Return the name of the value that armour adds to, and the fighter's, with its shield."""
    return "Protection", values.total(values.protection_terms(fighter))


def describe_entry(fight: DrnFight, entry: Entry, owner: DrnFighter | None) -> str:
    """Say what an entry does. Nothing in these rules has a minimum, so it is the same for any `owner`."""
    if isinstance(entry, Weapon):
        return ", ".join([f"damage {with_sign(entry.damage)}", *_weapon_traits(fight, entry)])
    if isinstance(entry, Armor):
        return f"Protection {with_sign(entry.protection)}, encumbrance {entry.encumbrance}"
    if isinstance(entry, Shield):
        return f"Protection {with_sign(entry.protection)}"
    if isinstance(entry, Spell):
        return f"{_describe_spell(fight, entry)}, {entry.cost} fatigue"
    if isinstance(entry, Potion):
        return f"heals {entry.healing}"
    return ""


# The working


def _describe_sum(terms: list[Term]) -> str:
    return to_plain(sum_text(terms))


def _ability_lines(fight: DrnFight, fighter: DrnFighter) -> list[str]:
    """Return one line with every ability, and then the sum for each that something has changed."""
    totals = []
    sums = []
    for stat in ABILITIES:
        terms = values.effective_terms(fight, fighter, stat)
        total = f"{stat.title()} {values.total(terms)}"
        totals.append(total)
        if len(terms) > 1:
            sums.append(f"{total}: {_describe_sum(terms)}")
    return [" · ".join(totals), *sums]


def _armor_lines(fighter: DrnFighter) -> list[str]:
    lines = [_armor_stat_line(fighter, "protection")]
    if shield := fighter.sheet.shield:
        lines.append(f"{shield.name.capitalize()}: adds {shield.protection} to Protection")
    lines.append(_armor_stat_line(fighter, "encumbrance"))
    return lines


def _armor_stat_line(fighter: DrnFighter, stat: str) -> str:
    """Describe Protection or encumbrance, with its sum unless all of it is the fighter's own."""
    sheet = fighter.sheet
    own_term = (getattr(sheet, stat), "own")
    terms = [own_term]
    if sheet.armor:
        terms.append((getattr(sheet.armor, stat), sheet.armor.name))
    terms += values.modifier_terms(fighter, stat)
    terms = [(amount, name) for amount, name in terms if amount]
    line = f"{stat.title()} {values.current(fighter, stat)}"
    if terms and terms != [own_term]:
        line += f": {_describe_sum(terms)}"
    return line


def _weapon_lines(fight: DrnFight, fighter: DrnFighter) -> list[str]:
    in_hand = f"In hand: {join_words(fighter.hands) or 'nothing'}"
    if hands.is_dual_wielding(fighter):
        in_hand += f" ({with_sign(PRIMARY.attack_modifier)} and {with_sign(OFF_HAND.attack_modifier)} Attack)"
    weapons = fighter.sheet.weapons_by_name.values() or [FISTS]
    return [in_hand, *(_weapon_line(fight, fighter, weapon) for weapon in weapons)]


def _weapon_line(fight: DrnFight, fighter: DrnFighter, weapon: Weapon) -> str:
    damage = attack.weapon_damage_terms(fighter, weapon)
    details = [f"damage {values.total(damage)} ({_describe_sum(damage)})", *_weapon_traits(fight, weapon)]
    if weapon.is_bow:
        details.append("not loaded" if weapon.name in fighter.unloaded else "loaded")
    return f"{_counted_name(fighter, weapon)}: {', '.join(details)}"


def _counted_name(fighter: DrnFighter, weapon: Weapon) -> str:
    count = fighter.sheet.weapons.count(weapon)
    return f"{weapon.name} ×{count}" if count > 1 else weapon.name


def _weapon_traits(fight: DrnFight, weapon: Weapon) -> list[str]:
    """Return what is special about a weapon, whoever holds it."""
    parts = []
    if weapon.range:
        parts.append(_describe_range(fight, weapon))
    if weapon.takes_both_hands:
        parts.append("both hands")
    if weapon.condition:
        parts.append(f"leaves the target {weapon.condition}{describe_duration(weapon.duration)}")
    return parts + traits.entry_parts(fight, weapon)


def _describe_range(fight: DrnFight, weapon: Weapon) -> str:
    label = "thrown" if weapon.kind == "thrown" else "range"
    return f"{label} {fight.describe_distance(weapon.range)}"


def _spell_line(fight: DrnFight, fighter: DrnFighter, spell: Spell) -> str:
    return f"{spell.name}: {_describe_spell(fight, spell)}, {fatigue.spell_cost(fighter, spell)} fatigue"


def _describe_spell(fight: DrnFight, spell: Spell) -> str:
    reach = f"range {fight.describe_distance(spell.range)}" if spell.range else "the caster only"
    effect = _spell_effect(spell) + describe_duration(spell.duration)
    return ", ".join([effect, reach, *traits.entry_parts(fight, spell)])


def _spell_effect(spell: Spell) -> str:
    effects = []
    if spell.damage:
        effects.append(f"damage {spell.damage}")
    if spell.healing:
        effects.append(f"heals {spell.healing}")
    if spell.condition:
        effects.append(spell.condition)
    if spell.stat:
        effects.append(describe_change(spell.stat, spell.amount))
    return join_words(effects)


def _potion_lines(fighter: DrnFighter) -> list[str]:
    """Return one line for each kind of potion that it has, even a kind that has run out."""
    left = values.potions_left(fighter)
    kinds = dict.fromkeys(fighter.potions)
    return [f"{potion.name}: heals {potion.healing}, {left.get(potion.name, 0)} left" for potion in kinds]
