"""DRN's one kind of sheet, for characters and monsters alike."""

from functools import cached_property
from typing import Annotated

from pydantic import Field

from bot.rules import names
from bot.rules.common.traits import Attacks, Regeneration
from bot.rules.drn.gear import ABILITIES, Armor, Potion, Shield, Spell, StatValue, Weapon
from bot.rules.models import Library, Name, accepted_keys, dump_model, parse_model
from bot.rules.parsing import Table, normalize_keys, parse_text
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet

# The numbers of a new character, in the order in which they are typed.
SCORE_NAMES = ("hp", *ABILITIES)
MAX_FATIGUE = 9999


class DrnSheet(Sheet):
    """A fighter's values and gear. The fields are the keys of users' files and are stored, so none can be renamed."""

    aliases = {
        "life": "hp",
        "hit_points": "hp",
        "str": "strength",
        "dex": "dexterity",
        "att": "attack",
        "def": "defense",
        "prec": "precision",
        "prot": "protection",
        "enc": "encumbrance",
        "stamina": "fatigue",
        "weapon": "weapons",
        "spell": "spells",
        "potion": "potions",
        "modifier": "modifiers",
        "note": "notes",
    }
    always = SCORE_NAMES

    hp: Annotated[int, Field(ge=1, le=9999)] = 10  # maximum hit points
    strength: StatValue = 10
    dexterity: StatValue = 10
    attack: StatValue = 10
    defense: StatValue = 10
    precision: StatValue = 10
    # These two are the fighter's own. Its armour adds to them.
    protection: StatValue = 0
    encumbrance: StatValue = 0

    armor: Armor | None = None
    shield: Shield | None = None
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=12)] = ()  # a pair is listed twice
    spells: Annotated[tuple[Spell, ...], Field(max_length=25)] = ()
    potions: Annotated[tuple[Potion, ...], Field(max_length=25)] = ()  # one entry for each that is carried

    # It enters a fight with these weapons in hand (its first weapon, if none is named), and with this fatigue.
    wield: Annotated[tuple[Name, ...], Field(max_length=2)] = ()
    fatigue: Annotated[int, Field(ge=0, le=MAX_FATIGUE)] = 0

    attacks: Attacks = 1
    regeneration: Regeneration = 0

    def validate_fields(self) -> None:
        for weapon in self.weapons:
            if self.weapons_by_name[weapon.name] != weapon:
                raise Refusal(f"weapons: two different weapons are called {weapon.name}. Rename one.")

    @cached_property
    def weapons_by_name(self) -> dict[str, Weapon]:
        """Its weapons in the sheet's order. A pair appears once."""
        return {weapon.name: weapon for weapon in self.weapons}

    @cached_property
    def area_weapons(self) -> tuple[Weapon, ...]:
        """Those of its weapons that have a radius."""
        return tuple(weapon for weapon in self.weapons_by_name.values() if weapon.radius)

    @cached_property
    def base_values(self) -> dict[str, int]:
        """Each value before modifiers, with the armour on."""
        values = {name: getattr(self, name) for name in (*SCORE_NAMES, "protection", "encumbrance")}
        if self.armor:
            values["protection"] += self.armor.protection
            values["encumbrance"] += self.armor.encumbrance
        return values


KEYS = accepted_keys(DrnSheet)
# A table with any of these describes a fighter of its own, whatever its name.
_DEFINING_KEYS = {*SCORE_NAMES, "protection", "encumbrance", "weapons"}


def parse(table: Table, library: Library) -> DrnSheet:
    """Read a sheet. A name with no numbers or weapons of its own means the library's monster, if there is one."""
    fields = normalize_keys(table, KEYS)
    if "name" in fields and _DEFINING_KEYS.isdisjoint(fields):
        name = parse_text(fields["name"])
        monster_names = library.names("monster")
        if monster := library.find("monster", name):
            fields = dump_model(monster, Library()) | fields | {"name": monster.name}
        elif names.find_similar(name, monster_names):
            raise Refusal(f"{names.unknown_name(name, monster_names, 'monster')} Or give its own numbers, such as hp.")
    return parse_model(DrnSheet, fields, library)
