"""Reads the tables that users write (sheets, gear, spells) into frozen models, and writes them back.

All leniency is here, so the models themselves load from storage with no Python validators.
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
MAX_NAME = 32
_YES = {"true": True, "yes": True, "y": True, "on": True, "1": True}
_NO = {"false": False, "no": False, "n": False, "off": False, "0": False}
_SPELLINGS = {"armour": "armor", "defence": "defense", "colour": "color"}
_TIMES = re.compile(r"(.+?)\s+\(?[x×]\s*(\d{1,2})\)?", re.I)


@dataclass(frozen=True)
class Cleaned:
    """Marks a text field with the function that checks it and gives its clean form."""

    clean: Callable[[str], str]


def parse_name(text: str) -> str:
    name = clean_line(plain_punctuation(text))
    if not fold_name(name):
        raise Refusal("A name needs at least one letter, digit or symbol.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A name has at most {MAX_NAME} characters, and {quoted(name)} has {len(name)}. Shorten it.")
    return name


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME), Cleaned(parse_name)]
DiceText = Annotated[str, Cleaned(lambda text: damage(text).text)]
Notes = Annotated[str, Field(max_length=500)]


class FileModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
    aliases: ClassVar[Mapping[str, str]] = {}
    always: ClassVar[tuple[str, ...]] = ()  # written out even at their defaults

    @classmethod
    def from_text(cls, text: str, library: "Library") -> Self:
        raise Refusal(f"{quoted(text)} should be a table with keys such as {', '.join(list(cls.model_fields)[:3])}.")

    @classmethod
    def prepare(cls, data: dict[str, Any], library: "Library") -> dict[str, Any]:
        """Turn shorthand into fields. Keys that are fields already have their proper names."""
        return data

    def check_fields(self) -> None:
        """Refuse fields that do not go together."""


class Entry(FileModel):
    """Something that a library holds, and that a sheet can therefore name."""

    shelf: ClassVar[str]
    name: Name

    @classmethod
    def from_text(cls, text: str, library: "Library") -> Self:
        found = library.get(cls.shelf, text)
        if not isinstance(found, cls):
            raise Refusal(f"{quoted(text)} does not fit here.")
        return found


@dataclass(frozen=True)
class Library:
    """Entries by shelf ("weapon", "monster"…), then by folded name."""

    shelves: Mapping[str, Mapping[str, Entry]] = field(default_factory=dict)

    def find(self, shelf: str, name: str) -> Entry | None:
        entries, key = self.shelves.get(shelf, {}), normalize_key(name)
        # A plural will do, and so will "kite" for the kite shield.
        return (
            entries.get(key)
            or entries.get(key.removesuffix("s"))
            or entries.get(key + shelf)
            or entries.get(key.removesuffix(shelf))
        )

    def get(self, shelf: str, name: str) -> Entry:
        found = self.find(shelf, name)
        if found is None:
            raise names.unknown_name(name, self.names(shelf), shelf)
        return found

    def names(self, shelf: str) -> list[str]:
        return [entry.name for entry in self.shelves.get(shelf, {}).values()]

    def plus(self, shelf: str, entries: list[Entry]) -> "Library":
        added = {normalize_key(entry.name): entry for entry in entries}
        return Library({**self.shelves, shelf: {**self.shelves.get(shelf, {}), **added}})


ModelT = TypeVar("ModelT", bound=FileModel)


@contextmanager
def error_context(place: str) -> Iterator[None]:
    """Put the place in the file in front of any refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal.message}", refusal.spot) from None


def normalize_key(text: str) -> str:
    key = fold_name(text)
    for british, american in _SPELLINGS.items():
        key = key.replace(british, american)
    return key


def normalize_keys(data: object, known: Mapping[str, str], *, others: bool = False) -> dict[str, Any]:
    """`data` under its proper keys, without blanks. `known` maps each accepted key to its proper one."""
    if not isinstance(data, Mapping):
        raise Refusal(f"This should be a table of keys and values, not {quoted(str(data))}.")
    proper = {normalize_key(accepted): name for accepted, name in known.items()}
    found: dict[str, Any] = {}
    for key, value in data.items():
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        name = proper.get(normalize_key(key))
        if name is None and not others:
            raise names.unknown_name(key, list(dict.fromkeys(known.values())), "field")
        if name in found:
            raise Refusal(f"{name} is given twice. Keep one.")
        found[name or key] = value
    return found


def accepted_keys(form: type[FileModel]) -> dict[str, str]:
    return {name: name for name in form.model_fields} | dict(form.aliases)


def parse_model(form: type[ModelT], data: object, library: Library) -> ModelT:
    fields = normalize_keys(
        form.prepare(normalize_keys(data, accepted_keys(form), others=True), library), accepted_keys(form)
    )
    for name, value in fields.items():
        with error_context(name):
            fields[name] = _read(form.model_fields[name].rebuild_annotation(), value, library)
    try:
        made = form.model_validate(fields)
    except ValidationError as error:
        raise Refusal(describe_validation_error(error)) from None
    made.check_fields()
    return made


def describe_validation_error(error: ValidationError) -> str:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"][:4]))
    if first["type"] == "missing":
        return f"{place} is missing. Add it."
    return f"{place}: {quoted(str(first['input']))} will not do. {first['msg'].replace('Input', 'It')}."


def parse_int(value: object) -> int:
    text = plain_punctuation(str(value)).strip().lstrip("'").replace(" ", "").replace("\u00a0", "")
    if re.fullmatch(r"\d(\.\d{1,9})?E\+0\d", text):
        text = f"{float(text):.10g}"
    # 14.0 and 14,00 are how spreadsheets save 14. Three zeros could be thousands.
    match = re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0{1,2})?", text)
    if match is None:
        raise Refusal(f"{quoted(str(value))} is not a whole number. Write one such as 12.")
    return int(match[1])


def require_absolute_value(text: str) -> None:
    """Where a value is being changed, +1 could mean 1, or 1 more."""
    if re.fullmatch(r"\s*\+\s*\d+\s*", text):
        raise Refusal(f"{quoted(text)} could be the new value or an increase. Give the new value, or add a modifier.")


def parse_bool(value: object) -> bool:
    truth = (_YES | _NO).get(fold_name(str(value)))
    if truth is None:
        raise Refusal(f"{quoted(str(value))} is neither true nor false. Write one of those.")
    return truth


def parse_text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise Refusal(f"{quoted(str(value))} should be text. Put it in quotes.")
    return clean_line(str(value))


def parse_list(value: object) -> list[Any]:
    """A list, or a spreadsheet's cell: `long sword; short bow; potion x2`."""
    value = _unpacked(value)
    items = re.split(r"[,;|\n]", value) if isinstance(value, str) else value if isinstance(value, list) else [value]
    found: list[Any] = []
    for item in items:
        times = _TIMES.fullmatch(item.strip()) if isinstance(item, str) else None
        found += [times[1]] * int(times[2]) if times else [item] if str(item).strip() else []
    return found


def _unpacked(value: object) -> object:
    """A cell holds a table, or a list of them, as JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise Refusal(f"{quoted(value)} starts like JSON but is not. Mend it, or write plain names.") from None
    return list(value) if isinstance(value, tuple) else value


def _read(kind: Any, value: Any, library: Library) -> Any:
    origin, args = get_origin(kind), get_args(kind)
    if origin is Annotated:
        cleaned = next((mark for mark in args if isinstance(mark, Cleaned)), None)
        return cleaned.clean(parse_text(value)) if cleaned else _read(args[0], value, library)
    if origin in (Union, UnionType):
        if NoneType in args and isinstance(value, str) and fold_name(value) in ("none", "no", ""):
            return None
        # A column "shield" that says yes means the plain one.
        if (
            issubclass(args[0], Entry)
            and fold_name(str(value)) in ("yes", "true")
            and library.find(args[0].shelf, args[0].shelf)
        ):
            value = args[0].shelf
        return _read(args[0], value, library)
    if origin is tuple:
        return tuple(_read(args[0], item, library) for item in parse_list(value))
    if origin is Literal:
        return names.resolve(parse_text(value), args, "choice", whole=True)
    if issubclass(kind, FileModel):
        return _read_inner(kind, value, library)
    return parse_bool(value) if kind is bool else parse_int(value) if kind is int else parse_text(value)


def _read_inner(form: type[FileModel], value: object, library: Library) -> FileModel:
    if isinstance(value, form):
        return value
    value = _unpacked(value)
    if isinstance(value, Mapping) and not (issubclass(form, Entry) and list(value) == ["name"]):
        return parse_model(form, value, library)
    return form.from_text(parse_text(value["name"] if isinstance(value, Mapping) else value), library)


def dump_model(form: FileModel, library: Library) -> dict[str, Any]:
    """The table that reads back as `form`. What `library` holds unchanged is written by name."""

    def plain(value: object) -> object:
        if isinstance(value, tuple):
            return [plain(item) for item in value]
        if isinstance(value, Entry) and library.find(value.shelf, value.name) == value:
            return value.name
        return dump_model(value, library) if isinstance(value, FileModel) else value

    fields = type(form).model_fields
    kept = [name for name in fields if name in form.always or getattr(form, name) != fields[name].default]
    # A table with only a name would be read as the library's entry of that name.
    if kept == ["name"]:
        kept += [name for name in fields if name != "name"][:1]
    return {name: plain(getattr(form, name)) for name in kept}
