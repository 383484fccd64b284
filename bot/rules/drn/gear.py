"""What a DRN library holds: weapons, armour, shields, spells and potions."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from bot.rules import names
from bot.rules.common.effects import parse_stat
from bot.rules.parsing import Cleaned, DiceText, Entry, Library, error_context, parse_model, parse_name, parse_text
from bot.rules.refusal import Refusal
from bot.rules.sheet import Amount, Rounds
from bot.rules.text import fold_name, join_words

SCORES = ("strength", "dexterity", "attack", "defense", "precision")
STATS = (*SCORES, "protection", "encumbrance", "damage", "hp")
EFFECTS = {"damage": "damage", "healing": "healing", "condition": "condition", "modifier": "stat"}

Small = Annotated[int, Field(ge=0, le=99)]


class Weapon(Entry):
    shelf: ClassVar[str] = "weapon"
    aliases = {"type": "kind"}

    damage: Small
    kind: Literal["melee", "bow", "crossbow", "thrown"] = "melee"
    range: Annotated[int, Field(ge=0, le=999)] = 0  # tiles
    two_handed: bool = False  # bows and crossbows always are

    @classmethod
    def prepare(cls, data: dict[str, Any], library: Library) -> dict[str, Any]:
        """A ranged weapon's name often says what kind it is."""
        if "kind" in data or str(data.get("range", 0)) == "0":
            return data
        name = str(data.get("name", ""))
        known = library.find("weapon", name)
        usual = known.kind if isinstance(known, Weapon) and known.range else None
        return {**data, "kind": usual or next((kind for kind in ("crossbow", "bow") if kind in fold_name(name)), None)}

    def check_fields(self) -> None:
        if self.kind == "melee" and self.range:
            raise Refusal("kind: a weapon with a range is a bow, a crossbow or thrown. Say which, or leave out range.")
        if self.kind != "melee" and not self.range:
            raise Refusal("range is missing: a missile weapon needs one. Add it.")

    @property
    def loads(self) -> bool:
        return self.kind in ("bow", "crossbow")

    @property
    def both_hands(self) -> bool:
        return self.two_handed or self.loads


class Worn(Entry):
    protection: Small

    @classmethod
    def prepare(cls, data: dict[str, Any], library: Library) -> dict[str, Any]:
        return {"name": cls.shelf, **data}

    @classmethod
    def from_text(cls, text: str, library: Library) -> Self:
        """`shield = 3` is a nameless one that protects 3."""
        if text.lstrip("+-").replace(".", "").isdigit():
            return parse_model(cls, {"protection": text}, library)
        return super().from_text(text, library)


class Armor(Worn):
    shelf: ClassVar[str] = "armor"

    encumbrance: Small = 0


class Shield(Worn):
    shelf: ClassVar[str] = "shield"


class Spell(Entry):
    """It does one thing: whichever of damage, healing, condition and stat it has."""

    shelf: ClassVar[str] = "spell"
    aliases = {"fatigue": "cost", "rounds": "duration", "turns": "duration"}

    cost: Annotated[int, Field(ge=0, le=999)]
    range: Annotated[int, Field(ge=0, le=999)] = 1  # 0 for the caster alone
    damage: Small = 0
    healing: DiceText = ""
    condition: Annotated[str, Cleaned(lambda text: parse_name(text).lower())] = ""
    stat: Annotated[str, Cleaned(lambda text: parse_stat(text, STATS))] = ""
    amount: Amount = 0
    duration: Rounds = 0
    friendly: bool = False  # for a condition that one would wish on an ally

    @classmethod
    def prepare(cls, data: dict[str, Any], library: Library) -> dict[str, Any]:
        """A file may name the effect as well, as long as it agrees."""
        rest = {key: value for key, value in data.items() if fold_name(key) != "effect"}
        for key in data.keys() - rest.keys():
            with error_context("effect"):
                effect = names.resolve(parse_text(data[key]), EFFECTS, "effect", whole=True)
            if EFFECTS[effect] not in rest:
                raise Refusal(f"{EFFECTS[effect]} is missing: a spell whose effect is {effect} needs it.")
        return rest

    def check_fields(self) -> None:
        if sum(bool(getattr(self, key)) for key in EFFECTS.values()) != 1:
            raise Refusal(f"A spell does one thing. Give it exactly one of {join_words(EFFECTS.values(), 'or')}.")
        if bool(self.stat) != bool(self.amount):
            raise Refusal("stat and amount go together: the value that the spell changes, and by how much.")
        if not (self.range or self.helps):
            raise Refusal("range: 0 reaches only the caster. Give a harmful spell a range of 1 or more.")

    @property
    def helps(self) -> bool:
        if self.stat:
            return (self.amount > 0) != (self.stat == "encumbrance")
        return bool(self.healing or (self.condition and self.friendly))


class Potion(Entry):
    shelf: ClassVar[str] = "potion"
    aliases = {"dice": "healing"}

    healing: DiceText


SHELVES: dict[str, type[Entry]] = {kind.shelf: kind for kind in (Weapon, Armor, Shield, Spell, Potion)}
FISTS = Weapon(name="fists", damage=0)
