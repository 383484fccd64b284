"""Reads the tables that members write (sheets, gear, spells) into frozen models, and writes them back.

A table is a dictionary as a TOML, JSON or CSV file gives it. All leniency about its spelling and types is here, so the
models themselves load from storage with no Python validators.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.rules import names
from bot.rules.dice import damage
from bot.rules.names import quoted
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, fold_name, plain_punctuation

Table = Mapping[str, Any]
MAX_NAME = 32  # characters

_TRUE_WORDS = ("true", "yes", "y", "on", "1")
_FALSE_WORDS = ("false", "no", "n", "off", "0")
_AMERICAN_SPELLINGS = {"armour": "armor", "defence": "defense", "colour": "color"}
# This matches "potion x2" and "potion (×2)".
_REPEATED_ITEM = re.compile(r"(?P<item>.+?)\s+\(?[x×]\s*(?P<count>\d{1,2})\)?", re.IGNORECASE)


# Saying where a mistake is


@contextmanager
def error_context(place: str) -> Iterator[None]:
    """Put `place`, such as a key of a file, in front of any refusal that is raised in the block."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal.message}", refusal.spot) from None


def describe_entry(kind: str, number: int, name: object) -> str:
    """Name one table of a list for `error_context`, such as `fighter 2 (Ogre)`. `name` is unchecked, or empty."""
    if not name:
        return f"{kind} {number}"
    return f"{kind} {number} ({str(name)[:MAX_NAME]})"


def describe_validation_error(error: ValidationError) -> str:
    """Put the first of pydantic's complaints into a sentence for a member."""
    complaint = error.errors()[0]
    place = ".".join(map(str, complaint["loc"][:4]))
    if complaint["type"] == "missing":
        return f"{place} is missing. Add it."
    return f"{place}: {quoted(str(complaint['input']))} will not do. {complaint['msg'].replace('Input', 'It')}."


# Single values and keys


def parse_name(text: str) -> str:
    """Return the text tidied for use as a name. Refuse it if it is blank or too long."""
    name = clean_line(plain_punctuation(text))
    if not fold_name(name):
        raise Refusal("A name needs at least one letter, digit or symbol.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A name has at most {MAX_NAME} characters, and {quoted(name)} has {len(name)}. Shorten it.")
    return name


def parse_int(value: object) -> int:
    """Parse a whole number, in any of the ways in which a spreadsheet may have saved it, such as `'14` or `1.4E+01`."""
    text = plain_punctuation(str(value)).strip().lstrip("'").replace(" ", "").replace("\u00a0", "")
    if re.fullmatch(r"\d(\.\d{1,9})?E\+0\d", text):
        text = f"{float(text):.10g}"
    # 14.0 and 14,00 both mean 14. Three zeros are refused, since they could be thousands.
    match = re.fullmatch(r"(?P<number>[+-]?\d{1,9})(?:[.,]0{1,2})?", text)
    if match is None:
        raise Refusal(f"{quoted(str(value))} is not a whole number. Write one such as 12.")
    return int(match["number"])


def require_absolute_value(text: str) -> None:
    """Refuse a new value that is written like `+1`, which could mean either 1 or 1 more."""
    if re.fullmatch(r"\s*\+\s*\d+\s*", text):
        raise Refusal(f"{quoted(text)} could be the new value or an increase. Give the new value, or add a modifier.")


def parse_bool(value: object) -> bool:
    """Parse true or false, or a word that means the same, such as `yes` or `off`."""
    word = fold_name(str(value))
    if word in _TRUE_WORDS:
        return True
    if word in _FALSE_WORDS:
        return False
    raise Refusal(f"{quoted(str(value))} is neither true nor false. Write one of those.")


def parse_text(value: object) -> str:
    """Return text, or a whole number, as one tidy line. Refuse a value of any other type."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise Refusal(f"{quoted(str(value))} should be text. Put it in quotes.")
    return clean_line(str(value))


def parse_list(value: object) -> list[Any]:
    """Parse a list, or a spreadsheet's cell such as `long sword; short bow; potion x2`.

    Blank items are dropped, and a value of any other type becomes a list of one.
    """
    value = _unpack(value)
    if isinstance(value, str):
        pieces: list[Any] = re.split(r"[,;|\n]", value)
    elif isinstance(value, list):
        pieces = value
    else:
        pieces = [value]
    items: list[Any] = []
    for piece in pieces:
        repeated = _REPEATED_ITEM.fullmatch(piece.strip()) if isinstance(piece, str) else None
        if repeated:
            items += [repeated["item"]] * int(repeated["count"])
        elif str(piece).strip():
            items.append(piece)
    return items


def _unpack(value: object) -> object:
    """Decode a cell that holds a table or a list as JSON, and turn a tuple into a list. Leave anything else alone."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise Refusal(f"{quoted(value)} starts like JSON but is not. Mend it, or write plain names.") from None
    return list(value) if isinstance(value, tuple) else value


def normalize_key(text: str) -> str:
    """Return the form in which keys are compared: that of `fold_name`, with American spellings."""
    key = fold_name(text)
    for british, american in _AMERICAN_SPELLINGS.items():
        key = key.replace(british, american)
    return key


def normalize_keys(data: object, accepted: Mapping[str, str], *, keep_unknown: bool = False) -> dict[str, Any]:
    """Return a table with every value under its proper key, and without blank values.

    `accepted` maps each key that may be written to its proper one. Any other key is refused, unless `keep_unknown`.
    """
    if not isinstance(data, Mapping):
        raise Refusal(f"This should be a table of keys and values, not {quoted(str(data))}.")
    proper_keys = {normalize_key(key): proper_key for key, proper_key in accepted.items()}
    table: dict[str, Any] = {}
    for key, value in data.items():
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        proper_key = proper_keys.get(normalize_key(key))
        if proper_key is None and not keep_unknown:
            raise names.unknown_name(key, list(dict.fromkeys(accepted.values())), "field")
        if proper_key in table:
            raise Refusal(f"{proper_key} is given twice. Keep one.")
        table[proper_key or key] = value
    return table


# Models, and the library that holds them


@dataclass(frozen=True)
class Cleaned:
    """Marks a text field with the function that checks it and returns its tidy form. `parse_model` calls that."""

    clean: Callable[[str], str]


# Types for the fields of a model.
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME), Cleaned(parse_name)]
DiceText = Annotated[str, Cleaned(lambda text: damage(text).text)]
Notes = Annotated[str, Field(max_length=500)]


class FileModel(BaseModel):
    """The base of everything that a member can write as a table. A subclass overrides the hooks that it needs."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    # Other keys that may be written, each with the field that it stands for.
    aliases: ClassVar[Mapping[str, str]] = {}
    # The fields that `dump_model` writes even when they are at their defaults.
    always: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def from_text(cls, text: str, library: "Library") -> Self:
        """Read text that stands where a table of this model belongs. By default, that is refused."""
        some_keys = ", ".join(list(cls.model_fields)[:3])
        raise Refusal(f"{quoted(text)} should be a table with keys such as {some_keys}.")

    @classmethod
    def prepare(cls, data: dict[str, Any], library: "Library") -> dict[str, Any]:
        """Turn any shorthand in the table into fields. The keys that are fields already have their proper names."""
        return data

    def validate_fields(self) -> None:
        """Refuse fields that do not go together."""


class Entry(FileModel):
    """Something that a library holds, and that a sheet can therefore give by name."""

    # The library's shelf for this kind of entry.
    shelf: ClassVar[str]
    name: Name

    @classmethod
    def from_text(cls, text: str, library: "Library") -> Self:
        """Return the library's entry of this name."""
        entry = library.get(cls.shelf, text)
        if not isinstance(entry, cls):
            raise Refusal(f"{quoted(text)} does not fit here.")
        return entry


@dataclass(frozen=True)
class Library:
    """The monsters, ready-made characters and gear that can be given by name. Each kind has a shelf of its own."""

    # By shelf, such as "weapon" or "monster", and then by `normalize_key` of the entry's name.
    shelves: Mapping[str, Mapping[str, Entry]] = field(default_factory=dict)

    def find(self, shelf: str, name: str) -> Entry | None:
        """Return the entry of this name, or None.

        A plural is understood, and the shelf's own name may be left off or added: "kite" finds the kite shield.
        """
        entries = self.shelves.get(shelf, {})
        key = normalize_key(name)
        return (
            entries.get(key)
            or entries.get(key.removesuffix("s"))
            or entries.get(key + shelf)
            or entries.get(key.removesuffix(shelf))
        )

    def get(self, shelf: str, name: str) -> Entry:
        """Return the entry that `find` finds, or refuse with suggestions."""
        entry = self.find(shelf, name)
        if entry is None:
            raise names.unknown_name(name, self.names(shelf), shelf)
        return entry

    def names(self, shelf: str) -> list[str]:
        """Return the names of the entries on a shelf, as they are written."""
        return [entry.name for entry in self.shelves.get(shelf, {}).values()]

    def plus(self, shelf: str, entries: list[Entry]) -> "Library":
        """Return a new library that has these entries too. Each replaces any of the same name on that shelf."""
        added = {normalize_key(entry.name): entry for entry in entries}
        return Library({**self.shelves, shelf: {**self.shelves.get(shelf, {}), **added}})


# From a table to a model, and back

ModelT = TypeVar("ModelT", bound=FileModel)


def accepted_keys(model_type: type[FileModel]) -> dict[str, str]:
    """Return every key that the model's table may have, mapped to the field that it stands for."""
    return {name: name for name in model_type.model_fields} | dict(model_type.aliases)


def parse_model(model_type: type[ModelT], data: object, library: Library) -> ModelT:
    """Read a table into a model, or refuse with the place of the mistake. What it only names is found in `library`."""
    keys = accepted_keys(model_type)
    # An unknown key may be shorthand, so it is refused only if `prepare` leaves it there.
    prepared = model_type.prepare(normalize_keys(data, keys, keep_unknown=True), library)
    fields = normalize_keys(prepared, keys)
    for name, value in fields.items():
        with error_context(name):
            fields[name] = _parse_field(model_type.model_fields[name].rebuild_annotation(), value, library)
    try:
        model = model_type.model_validate(fields)
    except ValidationError as error:
        raise Refusal(describe_validation_error(error)) from None
    model.validate_fields()
    return model


def _parse_field(annotation: Any, value: Any, library: Library) -> Any:
    """Convert a value to the type with which its field is annotated. Limits are left for pydantic to check."""
    origin = get_origin(annotation)
    args = get_args(annotation)
    if origin is Annotated:
        inner_type, *marks = args
        for mark in marks:
            if isinstance(mark, Cleaned):
                return mark.clean(parse_text(value))
        return _parse_field(inner_type, value, library)
    if origin in (Union, UnionType):
        return _parse_union(args, value, library)
    if origin is tuple:
        item_type = args[0]
        return tuple(_parse_field(item_type, item, library) for item in parse_list(value))
    if origin is Literal:
        return names.resolve(parse_text(value), args, "choice", whole=True)
    if issubclass(annotation, FileModel):
        return _parse_nested_model(annotation, value, library)
    if annotation is bool:
        return parse_bool(value)
    if annotation is int:
        return parse_int(value)
    return parse_text(value)


def _parse_union(types: tuple[Any, ...], value: Any, library: Library) -> Any:
    """Parse a field such as `Shield | None` as the first of its types, or as None if the value says so."""
    if NoneType in types and isinstance(value, str) and fold_name(value) in ("none", "no", ""):
        return None
    main_type = types[0]
    # A column "shield" that says yes means the plain shield, which is the entry that has the name of its shelf.
    if issubclass(main_type, Entry) and fold_name(str(value)) in ("yes", "true"):
        shelf = main_type.shelf
        if library.find(shelf, shelf):
            value = shelf
    return _parse_field(main_type, value, library)


def _parse_nested_model(model_type: type[FileModel], value: object, library: Library) -> FileModel:
    """Parse a field that is itself a model. Its value is a table, text such as an entry's name, or a ready model."""
    if isinstance(value, model_type):
        return value
    value = _unpack(value)
    if not isinstance(value, Mapping):
        return model_type.from_text(parse_text(value), library)
    if issubclass(model_type, Entry) and list(value) == ["name"]:
        return model_type.from_text(parse_text(value["name"]), library)
    return parse_model(model_type, value, library)


def dump_model(model: FileModel, library: Library) -> dict[str, Any]:
    """Return a table that `parse_model` reads back as this model.

    Fields that are at their defaults are left out, and an entry that `library` holds unchanged is written as its name.
    """
    fields = type(model).model_fields
    keys = [name for name in fields if name in model.always or getattr(model, name) != fields[name].default]
    # A table with only a name would be read as the library's entry of that name, so it gets one more field.
    if keys == ["name"]:
        keys += [name for name in fields if name != "name"][:1]
    return {key: _dump_field(getattr(model, key), library) for key in keys}


def _dump_field(value: object, library: Library) -> object:
    if isinstance(value, tuple):
        return [_dump_field(item, library) for item in value]
    if isinstance(value, Entry) and library.find(value.shelf, value.name) == value:
        return value.name
    if isinstance(value, FileModel):
        return dump_model(value, library)
    return value
