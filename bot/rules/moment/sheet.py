"""Moment's sheets: a full character, or the short block of a monster or companion."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from bot.rules import data, names
from bot.rules.moment.gear import CAPABILITIES, FISTS, Armor, Learned, Potion, Shield, Small, Spell, Wand, Weapon
from bot.rules.parsing import (
    DiceText,
    Library,
    Name,
    Table,
    accepted_keys,
    dump_model,
    error_context,
    normalize_keys,
    parse_int,
    parse_list,
    parse_model,
    parse_text,
)
from bot.rules.refusal import Refusal
from bot.rules.scene import Side
from bot.rules.sheet import Sheet
from bot.rules.switches import int_between

Score = Annotated[int, Field(ge=1, le=30)]
_COMPANIONS = data.load(__package__, "companions.toml")["level"]


class Equipped(Sheet):
    aliases = {"spell": "spells", "potion": "potions", "wand": "wands", "modifier": "modifiers", "note": "notes"}

    spells: Annotated[tuple[Spell, ...], Field(max_length=25)] = ()
    potions: Annotated[tuple[Potion, ...], Field(max_length=25)] = ()
    wands: Annotated[tuple[Wand, ...], Field(max_length=25)] = ()

    @cached_property
    def memo(self) -> dict[object, Any]:
        """What has been worked out from this sheet, which never changes."""
        return {}


class Character(Equipped):
    aliases = {**Equipped.aliases, "weapon": "weapons", "intelligence": "intellect"}
    always = CAPABILITIES

    kind: Literal["character"] = "character"
    level: Annotated[int, Field(ge=1, le=99)] = 1
    might: Score = 9
    agility: Score = 9
    magic: Score = 9
    perception: Score = 9
    intellect: Score = 9
    persuasion: Score = 9
    vitality: Score = 9
    durability: Score = 9
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=12)] = ()
    armor: Armor | None = None
    shield: Shield | None = None
    natural_dar: Small = 0
    learned: Annotated[tuple[Learned, ...], Field(max_length=20)] = ()
    allow_gear: bool = False  # the DN allows gear whose minimum is not met

    @property
    def usual_side(self) -> Side:
        return "party"

    @cached_property
    def arms(self) -> tuple[Weapon, ...]:
        return self.weapons if any(w.melee for w in self.weapons) else (*self.weapons, FISTS)


class Block(Equipped):
    aliases = {**Equipped.aliases, "life_force": "life", "hp": "life", "specials": "special"}

    kind: Literal["block"] = "block"
    strike: Small
    damage: DiceText
    life: Annotated[int, Field(ge=1, le=9999)]
    attack: Name = "attack"  # what it strikes with
    dar: Small = 0
    beats: Small = 12
    morale: Small = 10
    detect_danger: Small = 10
    skullduggery: Small = 0
    missile: Weapon | None = None
    special: Annotated[tuple[Weapon, ...], Field(max_length=10)] = ()
    companion: Annotated[int, Field(ge=0, le=6)] = 0  # its level
    hirer: Annotated[str, Field(max_length=32)] = ""

    @property
    def usual_side(self) -> Side:
        return "party" if self.companion else "foe"

    def check_fields(self) -> None:
        if self.missile and not self.missile.range:
            raise Refusal("missile: range is missing. Add it.")

    @cached_property
    def arms(self) -> tuple[Weapon, ...]:
        natural = Weapon(name=self.attack, damage=self.damage)
        return (natural, *([self.missile] if self.missile else ()), *self.special)


MomentSheet = Annotated[Character | Block, Field(discriminator="kind")]
KEYS = accepted_keys(Character) | accepted_keys(Block) | {key: key for key in ("ac", "scrolls")}
del KEYS["kind"]


def read_sheet(table: Table, library: Library) -> Character | Block:
    fields = normalize_keys(table, KEYS)
    if "scrolls" in fields:
        fields["wands"] = parse_list(fields.get("wands", [])) + parse_list(fields.pop("scrolls"))
    if "ac" in fields:
        with error_context("ac"):
            fields["dar"] = 10 - int_between(-20, 10)(str(fields.pop("ac")))
    if isinstance(fields.get("missile"), Mapping) and not names.find_exact("name", fields["missile"]):
        fields["missile"] = {"name": "missile", **fields["missile"]}
    fields = _base(fields, library) | fields
    if any(name in fields for name in CAPABILITIES):
        return parse_model(Character, fields, library)
    return parse_model(Block, fields, library)


def _base(fields: dict[str, Any], library: Library) -> dict[str, Any]:
    """What a companion's level fills in, or the library's monster of this name."""
    if "companion" in fields:
        with error_context("companion"):
            level = int_between(1, len(_COMPANIONS))(str(parse_int(fields["companion"])))
        return {"name": "Companion", "attack": "weapon", **_COMPANIONS[level - 1]}
    if (
        any(name in fields for name in CAPABILITIES)
        or {"strike", "damage", "life"} <= fields.keys()
        or "name" not in fields
    ):
        return {}
    name = parse_text(fields["name"])
    if found := library.find("monster", name):
        fields["name"] = found.name
        return dump_model(found, Library())
    if not {"strike", "damage", "life"} & fields.keys():
        missing = names.unknown_name(name, library.names("monster"), "monster")
        raise Refusal(f"{missing} Or give its strike, damage and life.")
    return {}
