"""A sheet as it is shown, with the sum behind each number."""

from bot.rules.api import Card
from bot.rules.drn import attack, fatigue, hands, values
from bot.rules.drn.gear import ABILITIES, FISTS, Spell, Weapon
from bot.rules.drn.grips import OFF_HAND, PRIMARY
from bot.rules.drn.state import FATIGUE_LIMIT, DrnFight, DrnFighter
from bot.rules.drn.wording import describe_change, describe_duration
from bot.rules.events import Term
from bot.rules.richtext import to_plain
from bot.rules.text import join_words, with_sign
from bot.rules.wording import sum_text


def card(fight: DrnFight, fighter: DrnFighter) -> Card:
    """Describe the fighter's sheet, without its hit points. A section that would be empty is left out."""
    sections = {
        "Values": _ability_lines(fight, fighter),
        "Armour": _armor_lines(fighter),
        "Weapons": _weapon_lines(fight, fighter),
        "Spells": [_spell_line(fight, fighter, spell) for spell in fighter.sheet.spells],
        "Potions": _potion_lines(fighter),
    }
    subtitle = f"Fatigue {fighter.fatigue} of {FATIGUE_LIMIT}"
    return Card(subtitle, tuple((heading, tuple(lines)) for heading, lines in sections.items() if lines))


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
    details = [f"damage {values.total(damage)} ({_describe_sum(damage)})"]
    if weapon.range:
        label = "thrown" if weapon.kind == "thrown" else "range"
        details.append(f"{label} {fight.describe_distance(weapon.range)}")
    if weapon.takes_both_hands:
        details.append("both hands")
    if weapon.is_bow:
        details.append("not loaded" if weapon.name in fighter.unloaded else "loaded")
    count = fighter.sheet.weapons.count(weapon)
    name = f"{weapon.name} ×{count}" if count > 1 else weapon.name
    return f"{name}: {', '.join(details)}"


def _spell_line(fight: DrnFight, fighter: DrnFighter, spell: Spell) -> str:
    if spell.damage:
        effect = f"damage {spell.damage}"
    elif spell.healing:
        effect = f"heals {spell.healing}"
    elif spell.condition:
        effect = spell.condition
    else:
        effect = describe_change(spell.stat, spell.amount)
    duration = describe_duration(spell.duration)
    reach = f"range {fight.describe_distance(spell.range)}" if spell.range else "the caster only"
    return f"{spell.name}: {effect}{duration}, {reach}, {fatigue.spell_cost(fighter, spell)} fatigue"


def _potion_lines(fighter: DrnFighter) -> list[str]:
    """Return one line for each kind of potion on the sheet, even a kind that has run out."""
    left = values.potions_left(fighter)
    kinds = dict.fromkeys(fighter.sheet.potions)
    return [f"{potion.name}: heals {potion.healing}, {left.get(potion.name, 0)} left" for potion in kinds]
