"""A server's data as one file, to take to another host."""

import asyncio
import gzip
import json
import sqlite3
import zlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from bot.files import saved
from bot.rules import codec
from bot.rules.parsing import describe_validation_error
from bot.rules.refusal import Refusal
from bot.rules.switches import parse_options
from bot.rules.systems import SYSTEMS
from bot.service import Service, permissions
from bot.service.caller import Caller, Download
from bot.service.campaigns import MAX_ENTRIES, CampaignSettings, stocked
from bot.service.characters import sheet_of
from bot.store import boards, campaigns, characters
from bot.store import encounters as store
from bot.store.database import Sql
from bot.store.encounters import EncounterRow, Snapshot, StepRow

# Format 2 stores events in their typed form. Those of format 1 are upgraded when they are read.
FORMAT = 2
MAX_BYTES = 10 * 1024 * 1024
_MAX_UNPACKED = 200 * 1024 * 1024
# An export or an import counts as this many commands towards the member's rate limit.
_THROTTLE_COST = 10


class _Layer(BaseModel):
    depth: int
    seq: int
    format: int
    state: str


class _Fight(BaseModel):
    head: EncounterRow
    people: list[int]
    steps: list[StepRow]
    snapshots: list[_Layer]


class CampaignFile(BaseModel):
    hexmarshal: Literal["campaign"]
    format: int
    guild: int
    at: float
    settings: CampaignSettings
    library: Annotated[list[campaigns.LibraryEntry], Field(max_length=MAX_ENTRIES)]
    characters: list[characters.CharacterRow]
    encounters: Annotated[list[_Fight], Field(max_length=store.MAX_LIVE_FIGHTS + store.MAX_ENDED_FIGHTS + 1)]


@dataclass(frozen=True)
class ImportResult:
    """What came of importing a campaign file."""

    file: CampaignFile
    live_ids: list[int]  # The fights that go on.
    old_boards: list[tuple[int, int]]  # The channel and the message of each board of a fight that was replaced.


def _fight(sql: Sql, encounter: int) -> _Fight | None:
    head, layers = store.get_by_id(sql, encounter), []
    for depth, seq in campaigns.list_snapshots(sql, encounter):
        if (stored := store.get_snapshot(sql, encounter, depth)) and stored.state:
            layers.append(_Layer(depth=depth, seq=seq, format=stored.format, state=stored.state.decode()))
    if head is None or not layers or layers[-1].depth != head.depth:
        return None
    steps = [
        replace(row, takes_back=bool(row.takes_back), undone=bool(row.undone), posted=True)
        for row in store.list_steps(sql, encounter)
    ]
    return _Fight(head=head, people=campaigns.list_participants(sql, encounter), steps=steps, snapshots=layers)


async def pack(service: Service, caller: Caller) -> bytes:
    """Return all of the data of the caller's server, secrets included, as a file that `unpack` reads."""
    permissions.require_can_export_server(caller)
    service.throttle.admit(caller.user, _THROTTLE_COST)
    guild = caller.guild
    db = service.db
    # A fight at a time, so that other servers' actions get in between.
    fights = [await db.read(_fight, encounter) for encounter in await db.read(campaigns.list_encounter_ids, guild)]
    file = CampaignFile(
        hexmarshal="campaign",
        format=FORMAT,
        guild=guild,
        at=service.clock(),
        settings=(await service.campaigns.of(guild)).settings,
        library=await db.read(campaigns.list_library, guild),
        characters=(await db.read(characters.list_characters, guild))[::-1],
        encounters=[fight for fight in fights if fight],
    )
    packed = await asyncio.to_thread(lambda: gzip.compress(file.model_dump_json().encode(), 6))
    if len(packed) > MAX_BYTES:
        raise Refusal("This server's data is over Discord's 10 MB for a file. Ask the host for hexmarshal backup.")
    return packed


def _unpack(content: bytes) -> CampaignFile:
    advice = "Attach the file just as /campaign export gave it."
    try:
        if content.startswith(b"\x1f\x8b"):
            content = zlib.decompressobj(31).decompress(content, _MAX_UNPACKED)
        file = CampaignFile.model_validate_json(content)
    except zlib.error:
        raise Refusal(f"That file is damaged. {advice}") from None
    except ValidationError as error:
        raise Refusal(
            f"That is not a campaign file, or it is damaged ({describe_validation_error(error)}) {advice}"
        ) from None
    used = {file.settings.rules, file.settings.last_rules, *(one.rules for one in file.characters)} - {""}
    if file.format > FORMAT or not used <= SYSTEMS.keys():
        raise Refusal("That campaign was exported by a newer release of Hexmarshal. Ask the host to upgrade.")
    try:
        _vet(file)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Refusal(f"That campaign file is damaged. {advice}") from None
    return file


def _vet(file: CampaignFile) -> None:
    stocked(file.library)
    for system in SYSTEMS.values():
        parse_options(file.settings.options_for(system), system.switches)
    for one in file.characters:
        sheet_of(one)
        if not (one.id.isalnum() and len(one.id) <= 32):
            raise ValueError("A character's id must fit in a button's.")
    for fight in file.encounters:
        dict(json.loads(fight.head.bound) | json.loads(fight.head.carried))
        if fight.snapshots[-1].depth != fight.head.depth or max(step.seq for step in fight.steps) != fight.head.seq:
            raise ValueError("The steps and snapshots do not match.")
        for layer in fight.snapshots:
            saved.load_untrusted(fight.head.rules, layer.format, layer.state.encode())
        for step in fight.steps:
            codec.load_events(step.events)


async def unpack(
    service: Service, caller: Caller, download: Download, *, replacing: bool, is_here: Callable[[int], Awaitable[bool]]
) -> ImportResult:
    """Make a file from `pack` the data of the caller's server, which must have none unless `replacing` is set.

    `is_here` says whether a channel is in this server. A fight whose channel is not is kept as ended.
    """
    permissions.require_can_import_server(caller)
    service.throttle.admit(caller.user, _THROTTLE_COST)
    guild = caller.guild
    old_boards = await service.db.read(boards.list_live_messages, guild)
    _, content = await download()
    file = await asyncio.to_thread(_unpack, content)
    channels = {fight.head.channel for fight in file.encounters if fight.head.ended_at is None}
    here = {channel for channel in channels if file.guild == guild and await is_here(channel)}
    now = service.clock()

    def work(sql: Sql) -> list[int]:
        if campaigns.has_data(sql, guild) and not replacing:
            raise Refusal("This server has data already. Add replace:true to erase it and take the file's instead.")
        campaigns.erase(sql, guild)
        settings = file.settings if file.guild == guild else file.settings.model_copy(update={"dn_role": None})
        campaigns.save_settings(sql, guild, settings.model_dump_json())
        campaigns.save_library_entries(sql, guild, file.library)
        characters.save_characters(sql, guild, file.characters)
        heads = [
            _settle(sql, guild, fight, fight.head.channel in here, now - file.at, now) for fight in file.encounters
        ]
        return [head.id for head in heads if head.ended_at is None]

    try:
        live = await service.db.write(work)
    except (OverflowError, sqlite3.IntegrityError):
        raise Refusal("That campaign file contradicts itself. Attach it just as /campaign export gave it.") from None
    forget(service, guild)
    return ImportResult(file, live, old_boards)


def _settle(sql: Sql, guild: int, fight: _Fight, is_here: bool, delay: float, now: float) -> EncounterRow:
    head = replace(
        fight.head, guild=guild, remind_at=None, due_at=fight.head.due_at and fight.head.due_at + max(0, delay)
    )
    while store.get_by_id(sql, head.id):
        head = replace(head, id=head.id + 1)
    if head.ended_at is None and not is_here:
        head = replace(head, ended_at=now, due_at=None, channel=0)
    store.insert_row(sql, head)
    store.add_participants(sql, head.id, fight.people)
    for step in fight.steps:
        store.add_step(sql, head.id, replace(step, posted=True))
    for layer in fight.snapshots:
        store.push_snapshot(sql, head.id, layer.depth, layer.seq, Snapshot(layer.format, layer.state.encode()))
    if head.ended_at is not None:
        boards.save_board(sql, head.id, boards.BoardRow(seq=head.shown))
    return head


def forget(service: Service, guild: int) -> None:
    service.campaigns.forget(guild)
    service.encounters.forget()
