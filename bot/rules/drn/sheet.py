"""DRN's one kind of sheet, for characters and monsters alike."""

from functools import cached_property
from typing import Annotated

from pydantic import Field

from bot.rules import names
from bot.rules.drn.gear import SCORES, Armor, Potion, Shield, Small, Spell, Weapon
from bot.rules.parsing import Library, Name, Table, accepted_keys, dump_model, normalize_keys, parse_model, parse_text
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet

VALUES = ("hp", *SCORES)
MAX_FATIGUE = 9999


class DrnSheet(Sheet):
    aliases = {
        **dict.fromkeys(("life", "hit_points"), "hp"),
        "str": "strength",
        "dex": "dexterity",
        "att": "attack",
        "def": "defense",
        "prec": "precision",
        "prot": "protection",
        "enc": "encumbrance",
        "stamina": "fatigue",
        **{one: f"{one}s" for one in ("weapon", "spell", "potion", "modifier", "note")},
    }
    always = VALUES

    hp: Annotated[int, Field(ge=1, le=9999)] = 10
    strength: Small = 10
    dexterity: Small = 10
    attack: Small = 10
    defense: Small = 10
    precision: Small = 10
    protection: Small = 0  # armour adds to these two
    encumbrance: Small = 0
    armor: Armor | None = None
    shield: Shield | None = None
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=12)] = ()
    spells: Annotated[tuple[Spell, ...], Field(max_length=25)] = ()
    potions: Annotated[tuple[Potion, ...], Field(max_length=25)] = ()
    # How it enters a fight.
    wield: Annotated[tuple[Name, ...], Field(max_length=2)] = ()
    fatigue: Annotated[int, Field(ge=0, le=MAX_FATIGUE)] = 0

    def check_fields(self) -> None:
        for weapon in self.weapons:
            if self.arms[weapon.name] != weapon:
                raise Refusal(f"weapons: two different weapons are called {weapon.name}. Rename one.")

    @cached_property
    def arms(self) -> dict[str, Weapon]:
        return {weapon.name: weapon for weapon in self.weapons}

    @cached_property
    def base(self) -> dict[str, int]:
        """Each value before modifiers, with the armour on."""
        found = {name: getattr(self, name) for name in (*VALUES, "protection", "encumbrance")}
        if self.armor:
            found["protection"] += self.armor.protection
            found["encumbrance"] += self.armor.encumbrance
        return found


KEYS = accepted_keys(DrnSheet)
_OWN = {*VALUES, "protection", "encumbrance", "weapons"}


def read_sheet(table: Table, library: Library) -> DrnSheet:
    """A name with no numbers or weapons of its own is the library's monster, if there is one."""
    fields = normalize_keys(table, KEYS)
    if "name" in fields and _OWN.isdisjoint(fields):
        name, monsters = parse_text(fields["name"]), library.names("monster")
        if found := library.find("monster", name):
            fields = dump_model(found, Library()) | fields | {"name": found.name}
        elif names.find_similar(name, monsters):
            raise Refusal(f"{names.unknown_name(name, monsters, 'monster')} Or give its own numbers, such as hp.")
    return parse_model(DrnSheet, fields, library)
