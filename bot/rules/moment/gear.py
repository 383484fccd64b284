"""What a Moment library holds: weapons, armour, shields, spells, potions, wands and learned capabilities."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from bot.rules.common.effects import parse_stat
from bot.rules.parsing import (
    Cleaned,
    DiceText,
    Entry,
    FileModel,
    Library,
    Name,
    error_context,
    normalize_key,
    parse_int,
    parse_name,
)
from bot.rules.refusal import Refusal
from bot.rules.sheet import Amount, Rounds

Capability = Literal["might", "agility", "magic", "perception", "intellect", "persuasion", "vitality", "durability"]
CAPABILITIES: tuple[Capability, ...] = (
    "might", "agility", "magic", "perception", "intellect", "persuasion", "vitality", "durability",
)  # fmt: skip
DERIVED = (
    "melee_strike", "missile_strike", "magic_strike", "melee_damage", "missile_damage",
    "dar", "beats", "detect_danger", "morale", "fast_talk",
)  # fmt: skip
# "strike" and "damage" stand for every kind of each.
STATS = (*DERIVED, "strike", "damage", "life_force", "quanta")

Small = Annotated[int, Field(ge=0, le=99)]
Condition = Annotated[str, Cleaned(lambda text: parse_name(text).lower())]


class Weapon(Entry):
    """A monster's special attack is a weapon too, perhaps with its own strike, a condition and a number of uses."""

    shelf: ClassVar[str] = "weapon"
    aliases = {"least_might": "might", "least_agility": "agility", "dice": "damage"}

    damage: DiceText
    range: Small = 0  # 0 for a melee weapon
    thrown: bool = False  # it serves in melee as well
    bow: bool = False
    load: Annotated[int, Field(ge=0, le=9)] = 0  # Moments
    might: Small = 0
    agility: Small = 0
    strike: Small = 0
    condition: Condition = ""
    duration: Rounds = 0
    ignores_dar: bool = False
    uses: Small = 0  # 0 for no limit

    def check_fields(self) -> None:
        if self.range == 1 or (not self.range and (self.thrown or self.bow or self.load)):
            raise Refusal("range: a missile needs a range of 2 or more. Leave it out for a melee weapon.")

    @property
    def melee(self) -> bool:
        return self.thrown or not self.range


class Row(FileModel):
    """One line of an armour table. A shield's `beats` are added to the armour's."""

    name: str = ""
    dar: Small = 0
    beats: Amount = 0
    might: Small = 0
    weight: str = ""


class Worn(Entry):
    usual: ClassVar[dict[str, Any]]

    basic: Row
    advanced: Row

    @classmethod
    def prepare(cls, data: dict[str, Any], library: Library) -> dict[str, Any]:
        """Homebrew gives one row, which serves both tables."""
        if "basic" in data or "advanced" in data:
            return data
        row = {normalize_key(key): value for key, value in data.items() if key != "name"}
        if "ac" in row:
            with error_context("ac"):
                row["dar"] = 10 - parse_int(row.pop("ac"))
        return {"name": data.get("name"), "basic": cls.usual | row, "advanced": cls.usual | row}

    def row(self, table: object) -> Row:
        return self.advanced if table == "advanced" else self.basic


class Armor(Worn):
    shelf: ClassVar[str] = "armor"
    usual = {"beats": 14}


class Shield(Worn):
    shelf: ClassVar[str] = "shield"
    usual = {"dar": 1, "weight": "light"}


class Spell(Entry):
    shelf: ClassVar[str] = "spell"
    aliases = {"rounds": "duration", "moments": "duration"}

    level: Annotated[int, Field(ge=0, le=20)] = 1
    range: Small = 1
    effect: Literal["damage", "healing", "condition", "modifier"] = "damage"
    dice: DiceText = ""
    condition: Condition = ""
    stat: Annotated[str, Cleaned(lambda text: parse_stat(text, STATS))] = ""
    amount: Amount = 0
    duration: Rounds = 0
    ignores_dar: bool = False
    friendly: bool = False  # for a condition that one would wish on an ally

    def check_fields(self) -> None:
        needs = {"condition": ("condition",), "modifier": ("stat", "amount")}.get(self.effect, ("dice",))
        for name in needs:
            if not getattr(self, name):
                raise Refusal(f"{name} is missing: a spell whose effect is {self.effect} needs it.")

    @property
    def helps(self) -> bool:
        return self.friendly or self.effect == "healing" or (self.effect == "modifier" and self.amount > 0)


class Potion(Entry):
    shelf: ClassVar[str] = "potion"
    aliases = {"healing": "dice"}

    dice: DiceText


class Wand(Entry):
    """A wand, staff or scroll."""

    shelf: ClassVar[str] = "wand"

    spell: Spell
    charges: Annotated[int, Field(ge=1, le=99)] = 1


class Learned(Entry):
    shelf: ClassVar[str] = "learned"

    name: Name
    pair: Annotated[tuple[Capability, ...], Field(min_length=2, max_length=2)]
    about: Annotated[str, Field(max_length=100)] = ""


SHELVES: dict[str, type[Entry]] = {kind.shelf: kind for kind in (Weapon, Armor, Shield, Spell, Potion, Wand, Learned)}
FISTS = Weapon(name="fists", damage="1d6")
