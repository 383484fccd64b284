"""Making a fighter from a sheet, keeping it in line with that sheet, and the DN's changes to its values."""

from typing import Any

from bot.rules.common.effects import DN_MODIFIER, remove_conditions, set_max_life
from bot.rules.moment import derived, values
from bot.rules.moment.gear import DERIVED_STATS, Weapon, Worn
from bot.rules.moment.sheet import Block, Character
from bot.rules.moment.state import FLEETING_CONDITIONS, MomentFight, MomentFighter
from bot.rules.parsing import error_context
from bot.rules.refusal import Refusal
from bot.rules.sheet import Modifier
from bot.rules.switches import Options, int_between

MIN_VALUE_TO_LEARN = 12
MAX_AMOUNT = 99  # of a value that the DN sets, and of a modifier either way
# What `/dn set` changes on the fighter, and not on its sheet.
FIGHTER_STATS = ("quanta", "beats_left", *DERIVED_STATS)


def create_fighter(fight: MomentFight, sheet: Character | Block) -> MomentFighter:
    """Make a fresh fighter. Refuse a character whose gear or learning is beyond it under the fight's switches."""
    if isinstance(sheet, Character):
        _validate_character(sheet, fight.options)
    return MomentFighter(name=sheet.name, sheet=sheet)


def _validate_character(sheet: Character, options: Options) -> None:
    with error_context("weapons"):
        for weapon in sheet.weapons:
            validate_gear(sheet, weapon, options)
    for key, worn in (("armor", sheet.armor), ("shield", sheet.shield)):
        if worn:
            with error_context(key):
                validate_gear(sheet, worn, options)
    for capability in sheet.learned:
        value, working = derived.learned_value(sheet, capability, options)
        if value < MIN_VALUE_TO_LEARN:
            raise Refusal(
                f"learned: {capability.name} needs a value of {MIN_VALUE_TO_LEARN}, and for {sheet.name} it is "
                f"{working} = {value}. Learn something else, or raise those."
            )


def validate_gear(sheet: Character, gear: Weapon | Worn, options: Options) -> None:
    """Refuse gear whose least Might or Agility the character does not have, unless the DN allows it."""
    if sheet.allow_gear:
        return
    if isinstance(gear, Weapon):
        minimums = {"might": gear.might, "agility": gear.agility}
        in_table = ""
    else:
        minimums = {"might": gear.row(options["armor_table"]).might}
        in_table = f" in the {options['armor_table']} table"
    for capability, minimum in minimums.items():
        score = getattr(sheet, capability)
        if score < minimum:
            raise Refusal(
                f"{gear.name.capitalize()} needs {capability.title()} {minimum}{in_table}, and {sheet.name} has "
                f"{score}. Choose lighter gear, or have the DN allow it (allow_gear)."
            )


def refresh(fight: MomentFight, fighter: MomentFighter) -> None:
    """Work out the maximum Life Force anew, and forget the loading of any weapon that has left the sheet."""
    set_max_life(fighter, values.value(fight, fighter, "life_force"))
    if loading := fighter.loading:
        fighter.loading = {weapon.name: loading[weapon.name] for weapon in fighter.arms if weapon.name in loading}


def catch_breath(fight: MomentFight, fighter: MomentFighter) -> None:
    """End the conditions that belong to one fight, and load every weapon. A timed condition keeps its count."""
    untimed = [condition for condition in ("prone", "shaken") if fighter.conditions.get(condition) == 0]
    remove_conditions(fighter, *FLEETING_CONDITIONS, *untimed)
    fighter.loading = {}


def with_more_life(table: dict[str, Any], amount: int) -> dict[str, Any]:
    """Return a sheet's table with more Life Force. A character's is derived, so it gets a modifier."""
    if "life" in table:
        return table | {"life": table["life"] + amount}
    modifier = {"name": DN_MODIFIER, "stat": "life_force", "amount": amount}
    others = []
    for other in table.get("modifiers", []):
        if (other["name"], other["stat"]) == (DN_MODIFIER, "life_force"):
            modifier["amount"] += other["amount"]
        else:
            others.append(other)
    return table | {"modifiers": [*others, modifier] if modifier["amount"] else others}


def set_fighter_stat(fight: MomentFight, fighter: MomentFighter, stat: str, text: str) -> None:
    """Set one of `FIGHTER_STATS` to the value that was typed. New Beats also open the fighter's Movement again."""
    if stat == "quanta":
        pool = values.value(fight, fighter, "quanta")
        fighter.used = {**fighter.used, "quanta": pool - int_between(0, pool)(text)}
        return
    wanted = int_between(0, MAX_AMOUNT)(text)
    if stat == "beats_left":
        fighter.spent = values.total_beats(fight, fighter) - wanted
        fighter.moved = fighter.stopped = False
    else:
        _set_derived_value(fight, fighter, stat, wanted)


def _set_derived_value(fight: MomentFight, fighter: MomentFighter, stat: str, wanted: int) -> None:
    """Make up the difference with a modifier in the DN's name, so that the value keeps its working."""
    fighter.modifiers = tuple(
        modifier for modifier in fighter.modifiers if (modifier.name, modifier.stat) != (DN_MODIFIER, stat)
    )
    current = values.base(fight, fighter, stat) + sum(amount for amount, _ in values.modifiers(fighter, stat))
    difference = min(MAX_AMOUNT, max(-MAX_AMOUNT, wanted - current))
    if difference:
        fighter.modifiers += (Modifier(name=DN_MODIFIER, stat=stat, amount=difference),)
