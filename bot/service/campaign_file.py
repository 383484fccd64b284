"""The file that holds all of a server's data, as gzipped JSON: its format, and reading and writing it.

The names of the fields here are the file's keys, so they cannot be changed.
"""

import gzip
import json
import zlib
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from bot.files import saved
from bot.rules import codec
from bot.rules.parsing import describe_validation_error
from bot.rules.refusal import Refusal
from bot.rules.switches import parse_options
from bot.rules.systems import SYSTEMS
from bot.service.campaigns import MAX_ENTRIES, CampaignSettings, validate_entries
from bot.service.sheets import sheet_of
from bot.store.campaigns import LibraryEntry
from bot.store.characters import CharacterRow
from bot.store.encounters import MAX_ENDED_FIGHTS, MAX_LIVE_FIGHTS, EncounterRow, StepRow

# Format 2 stores events in their typed form. Those of format 1 are upgraded when they are read.
FORMAT = 2
_MAX_UNPACKED_BYTES = 200 * 1024 * 1024
_MAX_CHARACTER_ID_LENGTH = 32
_COMPRESSION_LEVEL = 6
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WBITS = zlib.MAX_WBITS + 16  # This tells zlib to expect a gzip header.
_ADVICE = "Attach the file just as /campaign export gave it."


class ExportedSnapshot(BaseModel):
    """One snapshot of a fight's undo stack."""

    depth: int
    seq: int  # The step that made it.
    format: int
    state: str  # JSON, as `codec` writes it.


class ExportedEncounter(BaseModel):
    """All that is stored about one fight, but for its board."""

    head: EncounterRow
    people: list[int]  # The members who have taken part.
    steps: list[StepRow]
    snapshots: list[ExportedSnapshot]  # The oldest is first.


class CampaignFile(BaseModel):
    """The content of a campaign file."""

    hexmarshal: Literal["campaign"]  # This tells it from the bot's other files.
    format: int
    guild: int  # The server that it was exported from.
    at: float  # When it was exported, in seconds since 1970.
    settings: CampaignSettings
    library: Annotated[list[LibraryEntry], Field(max_length=MAX_ENTRIES)]
    characters: list[CharacterRow]
    encounters: Annotated[list[ExportedEncounter], Field(max_length=MAX_LIVE_FIGHTS + MAX_ENDED_FIGHTS + 1)]


def write(file: CampaignFile) -> bytes:
    """Return the bytes of a campaign file. This is slow, so use a thread."""
    return gzip.compress(file.model_dump_json().encode(), _COMPRESSION_LEVEL)


def read(content: bytes) -> CampaignFile:
    """Parse and validate a campaign file, gzipped or not, or raise `Refusal`. This is slow, so use a thread."""
    try:
        if content.startswith(_GZIP_MAGIC):
            content = zlib.decompressobj(_GZIP_WBITS).decompress(content, _MAX_UNPACKED_BYTES)
        file = CampaignFile.model_validate_json(content)
    except zlib.error:
        raise Refusal(f"That file is damaged. {_ADVICE}") from None
    except ValidationError as error:
        problem = describe_validation_error(error)
        raise Refusal(f"That is not a campaign file, or it is damaged ({problem}) {_ADVICE}") from None
    rules_used = {file.settings.rules, file.settings.last_rules, *(character.rules for character in file.characters)}
    rules_used.discard("")
    if file.format > FORMAT or not rules_used <= SYSTEMS.keys():
        raise Refusal("That campaign was exported by a newer release of Hexmarshal. Ask the host to upgrade.")
    try:
        _validate(file)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Refusal(f"That campaign file is damaged. {_ADVICE}") from None
    return file


def _validate(file: CampaignFile) -> None:
    """Load each part of a file as the bot later would, so that whatever would fail then raises before it is stored."""
    validate_entries(file.library)
    for system in SYSTEMS.values():
        parse_options(file.settings.options_for(system), system.switches)
    for character in file.characters:
        sheet_of(character)
        if not character.id.isalnum() or len(character.id) > _MAX_CHARACTER_ID_LENGTH:
            raise ValueError("A character's id must fit in a button's.")
    for encounter in file.encounters:
        _validate_encounter(encounter)


def _validate_encounter(encounter: ExportedEncounter) -> None:
    row = encounter.head
    if not isinstance(json.loads(row.bound), dict) or not isinstance(json.loads(row.carried), dict):
        raise ValueError("The claims and the wear must be JSON objects.")
    if encounter.snapshots[-1].depth != row.depth or max(step.seq for step in encounter.steps) != row.seq:
        raise ValueError("The steps and snapshots do not match.")
    for snapshot in encounter.snapshots:
        saved.load_untrusted(row.rules, snapshot.format, snapshot.state.encode())
    for step in encounter.steps:
        codec.load_events(step.events)
