"""The models that users' tables are read into (sheets, gear and spells), and the library that holds them.

All leniency is in `parse_model`, so the models themselves load from storage with no Python validators.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.rules import names
from bot.rules.dice import damage
from bot.rules.names import quoted
from bot.rules.parsing import (
    MAX_NAME,
    _unpack,
    describe_validation_error,
    error_context,
    normalize_key,
    normalize_keys,
    parse_bool,
    parse_int,
    parse_list,
    parse_name,
    parse_text,
)
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name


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


@dataclass
class UnreadEntry:
    """A library entry that is read only when it is first used, since reading hundreds of sheets takes seconds."""

    name: str
    read: Callable[[], Entry]

    @cached_property
    def entry(self) -> Entry:
        """The entry itself."""
        return self.read()


@dataclass(frozen=True)
class Library:
    """The monsters, ready-made characters and gear that can be given by name. Each kind has a shelf of its own."""

    # By shelf, such as "weapon" or "monster", and then by `normalize_key` of the entry's name.
    shelves: Mapping[str, Mapping[str, Entry | UnreadEntry]] = field(default_factory=dict)

    def find(self, shelf: str, name: str) -> Entry | None:
        """Return the entry of this name, or None.

        A plural is understood, and the shelf's own name may be left off or added: "kite" finds the kite shield.
        """
        entries = self.shelves.get(shelf, {})
        key = normalize_key(name)
        entry = (
            entries.get(key)
            or entries.get(key.removesuffix("s"))
            or entries.get(key + shelf)
            or entries.get(key.removesuffix(shelf))
        )
        return entry.entry if isinstance(entry, UnreadEntry) else entry

    def get(self, shelf: str, name: str) -> Entry:
        """Return the entry that `find` finds, or refuse with suggestions."""
        entry = self.find(shelf, name)
        if entry is None:
            raise names.unknown_name(name, self.names(shelf), shelf)
        return entry

    def names(self, shelf: str) -> list[str]:
        """Return the names of the entries on a shelf, as they are written."""
        return [entry.name for entry in self.shelves.get(shelf, {}).values()]

    def entries(self, shelf: str) -> list[Entry]:
        """Return every entry on a shelf. This reads them all, so it can be slow."""
        entries = self.shelves.get(shelf, {}).values()
        return [entry.entry if isinstance(entry, UnreadEntry) else entry for entry in entries]

    def plus(self, shelf: str, entries: Iterable[Entry | UnreadEntry]) -> "Library":
        """Return a new library that has these entries too. Each replaces any of the same name on that shelf."""
        added = {normalize_key(entry.name): entry for entry in entries}
        return Library({**self.shelves, shelf: {**self.shelves.get(shelf, {}), **added}})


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
