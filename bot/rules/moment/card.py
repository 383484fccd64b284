"""How a fighter is shown: its card, with where each derived number comes from, and its notes on the board."""

from bot.rules.api import Card
from bot.rules.moment import derived, inventory, values
from bot.rules.moment.checks import title
from bot.rules.moment.gear import CAPABILITIES, Spell, Weapon, Worn
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentFight, MomentFighter
from bot.rules.text import pluralize, with_sign

_BLOCK_STATS = ("melee_strike", "dar", "beats", "morale", "detect_danger")
# The values that a card does not call by their plain titles.
_LABELS = {
    "quanta": "Quanta pool",
    "fast_talk": "Fast Talk dice",
    "melee_damage": "Melee damage",
    "missile_damage": "Missile damage",
}


def card(fight: MomentFight, fighter: MomentFighter) -> Card:
    """Describe the fighter's sheet. A section with nothing in it is left out."""
    sheet = fighter.sheet
    if isinstance(sheet, Character):
        pool = values.value(fight, fighter, "quanta")
        subtitle = f"Level {sheet.level} · quanta {values.quanta_left(fight, fighter)}/{pool}"
        sections = _character_sections(fight, fighter, sheet)
    else:
        subtitle = f"Companion of level {sheet.companion}" if sheet.companion else "Monster"
        sections = {"Values": [_describe_stat(fight, fighter, stat) for stat in _BLOCK_STATS]}
    sections["Gear"] = _gear_lines(fight, fighter)
    sections["Magic"] = _magic_lines(fight, fighter)
    return Card(subtitle, tuple((heading, tuple(lines)) for heading, lines in sections.items() if lines))


def _character_sections(fight: MomentFight, fighter: MomentFighter, sheet: Character) -> dict[str, list[str]]:
    scores = [f"{name.title()} {getattr(sheet, name)}" for name in CAPABILITIES]
    learned = []
    for capability in sheet.learned:
        value, working = derived.learned_value(sheet, capability, fight.options)
        learned.append(f"{capability.name} {value}: {working}")
    return {
        "Capabilities": [" · ".join(scores[:4]), " · ".join(scores[4:])],
        "Derived": [_describe_stat(fight, fighter, stat) for stat in derived.sheet_values(sheet, fight.options)],
        "Learned": learned,
    }


def _describe_stat(fight: MomentFight, fighter: MomentFighter, stat: str) -> str:
    """Write a value with its working and its modifiers, as in `DAR 4: mail 3, Ring +1`."""
    value = values.value(fight, fighter, stat)
    number = with_sign(value) if stat.endswith("damage") else str(value)
    heading = f"{_LABELS.get(stat, title(stat))} {number}"
    working = derived.sheet_values(fighter.sheet, fight.options)[stat].working
    sources = [working] if working else []
    sources += [f"{name} {with_sign(amount)}" for amount, name in values.modifiers(fighter, stat)]
    return f"{heading}: {', '.join(sources)}" if sources else heading


def _gear_lines(fight: MomentFight, fighter: MomentFighter) -> list[str]:
    sheet = fighter.sheet
    lines = [_describe_weapon(fight, fighter, weapon) for weapon in sheet.arms]
    if isinstance(sheet, Character):
        lines += [_describe_worn(fight, worn) for worn in (sheet.armor, sheet.shield) if worn]
    left = inventory.potions_left(fighter)
    potions = [f"{potion.name}: heals {potion.dice}, {left.get(potion.name, 0)} left" for potion in sheet.potions]
    return lines + _without_repeats(potions)


def _magic_lines(fight: MomentFight, fighter: MomentFighter) -> list[str]:
    spells = [f"{spell.name} (level {spell.level}): {_describe_spell(fight, spell)}" for spell in fighter.sheet.spells]
    wands = [
        f"{wand.name}: {_describe_spell(fight, wand.spell)}, {inventory.charges_left(fighter, wand)} left"
        for wand in fighter.sheet.wands
    ]
    return spells + _without_repeats(wands)


def _without_repeats(lines: list[str]) -> list[str]:
    return list(dict.fromkeys(lines))


def _describe_weapon(fight: MomentFight, fighter: MomentFighter, weapon: Weapon) -> str:
    parts = [weapon.damage] if weapon.damage else []
    if weapon.strike:
        parts.append(f"strike {weapon.strike}")
    if weapon.range:
        parts.append(f"{'thrown' if weapon.thrown else 'range'} {fight.describe_distance(weapon.range)}")
    if weapon.load:
        parts.append("not loaded" if weapon.name in fighter.loading else "loaded")
    if weapon.condition:
        parts.append(f"leaves {weapon.condition}")
    if weapon.ignores_dar:
        parts.append("ignores DAR")
    if weapon.uses:
        parts.append(f"{pluralize(inventory.uses_left(fighter, weapon), 'use')} left")
    return f"{weapon.name}: {', '.join(parts)}"


def _describe_worn(fight: MomentFight, worn: Worn) -> str:
    row = worn.row(fight.options["armor_table"])
    parts = [f"DAR {row.dar}"]
    if row.weight:
        parts.append(row.weight)
    if row.name and row.name != worn.name:
        parts.append(f"counts as {row.name}")
    return f"{worn.name}: {', '.join(parts)}"


def _describe_spell(fight: MomentFight, spell: Spell) -> str:
    if spell.effect == "condition":
        text = spell.condition
    elif spell.effect == "modifier":
        text = f"{with_sign(spell.amount)} {title(spell.stat)}"
    else:
        text = f"{spell.dice} {spell.effect}"
    if spell.duration:
        text += f" for {pluralize(spell.duration, 'Moment')}"
    if spell.ignores_dar:
        text += ", ignores DAR"
    return f"{text}, range {fight.describe_distance(spell.range)}"


def board_notes(fight: MomentFight, fighter: MomentFighter) -> list[str]:
    """Return the short notes that the board shows beside a standing fighter."""
    notes = []
    is_its_movement = fight.round > 0 and fight.phase == "movement" and fight.side == fighter.side
    if is_its_movement and not (fighter.moved or fighter.done):
        notes.append(pluralize(values.beats_left(fight, fighter), "Beat"))
    if fighter.used.get("quanta"):
        notes.append(f"{values.quanta_left(fight, fighter)} quanta")
    if fighter.holding:
        notes.append(f"holding: {fighter.holding.action}")
    if fighter.loading:
        notes.append("unloaded")
    if fighter.struck:
        notes.append("has struck")
    return notes


def json_figures(fight: MomentFight, fighter: MomentFighter) -> dict[str, int]:
    """Return the Beats and the quanta that the fighter has left."""
    return {"beats": values.beats_left(fight, fighter), "quanta": values.quanta_left(fight, fighter)}
