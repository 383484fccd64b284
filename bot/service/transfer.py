"""Exporting all of a server's data as one file, and importing it, so that a campaign can move to another host."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from bot.rules.refusal import Refusal
from bot.service import Service, campaign_file, permissions
from bot.service.caller import Caller, Download
from bot.service.campaign_file import CampaignFile, ExportedEncounter, ExportedSnapshot
from bot.store import boards, campaigns, characters
from bot.store import encounters as store
from bot.store.database import Sql
from bot.store.encounters import EncounterRow, Snapshot

MAX_BYTES = 10 * 1024 * 1024  # Discord's limit for a file.
# An export or an import counts as this many commands towards the member's rate limit.
_THROTTLE_COST = 10


@dataclass(frozen=True)
class ImportResult:
    """What came of importing a campaign file."""

    file: CampaignFile
    live_ids: list[int]  # The fights that go on.
    old_boards: list[tuple[int, int]]  # The channel and the message of each board of a fight that was replaced.


async def export_campaign(service: Service, caller: Caller) -> bytes:
    """Return all of the data of the caller's server, secrets included, as a file that `import_campaign` reads."""
    permissions.require_can_export_server(caller)
    service.throttle.consume(caller.user, _THROTTLE_COST)
    guild = caller.guild
    db = service.db
    encounters = []
    # Read one fight at a time, so that other servers' actions get in between.
    for encounter_id in await db.read(campaigns.list_encounter_ids, guild):
        if encounter := await db.read(_export_encounter, encounter_id):
            encounters.append(encounter)
    file = CampaignFile(
        hexmarshal="campaign",
        format=campaign_file.FORMAT,
        guild=guild,
        at=service.clock(),
        settings=(await service.campaigns.get(guild)).settings,
        library=await db.read(campaigns.list_library, guild),
        # The character that is saved last is put in use, so the one in use goes last.
        characters=list(reversed(await db.read(characters.list_characters, guild))),
        encounters=encounters,
    )
    content = await asyncio.to_thread(campaign_file.write, file)
    if len(content) > MAX_BYTES:
        raise Refusal("This server's data is over Discord's 10 MB for a file. Ask the host for hexmarshal backup.")
    return content


async def import_campaign(
    service: Service, caller: Caller, download: Download, *, replacing: bool, is_here: Callable[[int], Awaitable[bool]]
) -> ImportResult:
    """Make an exported file the data of the caller's server, which must have none unless `replacing` is set.

    `is_here` says whether a channel is in this server. A fight whose channel is not is kept as ended.
    """
    permissions.require_can_import_server(caller)
    service.throttle.consume(caller.user, _THROTTLE_COST)
    guild = caller.guild
    old_boards = await service.db.read(boards.list_live_messages, guild)
    _, content = await download()
    file = await asyncio.to_thread(campaign_file.read, content)
    is_same_server = file.guild == guild
    live_channels = {encounter.head.channel for encounter in file.encounters if encounter.head.ended_at is None}
    channels_here = {channel for channel in live_channels if is_same_server and await is_here(channel)}
    # A role's id means nothing in another server.
    settings = file.settings if is_same_server else file.settings.model_copy(update={"dn_role": None})
    now = service.clock()

    def work(sql: Sql) -> list[int]:
        if campaigns.has_data(sql, guild) and not replacing:
            raise Refusal("This server has data already. Add replace:true to erase it and take the file's instead.")
        campaigns.erase(sql, guild)
        campaigns.save_settings(sql, guild, settings.model_dump_json())
        campaigns.save_library_entries(sql, guild, file.library)
        characters.save_characters(sql, guild, file.characters)
        live_ids = []
        for encounter in file.encounters:
            row = _move_row(encounter.head, guild, channels_here, exported_at=file.at, now=now)
            encounter_id = _insert_encounter(sql, row, encounter)
            if row.ended_at is None:
                live_ids.append(encounter_id)
        return live_ids

    try:
        live_ids = await service.db.write(work)
    except (OverflowError, sqlite3.IntegrityError):
        raise Refusal("That campaign file contradicts itself. Attach it just as /campaign export gave it.") from None
    service.invalidate_caches(guild)
    return ImportResult(file, live_ids, old_boards)


def _export_encounter(sql: Sql, encounter_id: int) -> ExportedEncounter | None:
    """Return a fight without its damaged snapshots, or None if it is gone or its current snapshot is one of those."""
    row = store.get_by_id(sql, encounter_id)
    snapshots = []
    for depth, seq in campaigns.list_snapshots(sql, encounter_id):
        snapshot = store.get_snapshot(sql, encounter_id, depth)
        if snapshot and snapshot.state:
            state = snapshot.state.decode()
            snapshots.append(ExportedSnapshot(depth=depth, seq=seq, format=snapshot.format, state=state))
    if row is None or not snapshots or snapshots[-1].depth != row.depth:
        return None
    # SQLite gives booleans back as integers.
    steps = [
        replace(step, takes_back=bool(step.takes_back), undone=bool(step.undone), posted=True)
        for step in store.list_steps(sql, encounter_id)
    ]
    people = campaigns.list_participants(sql, encounter_id)
    return ExportedEncounter(head=row, people=people, steps=steps, snapshots=snapshots)


def _move_row(
    row: EncounterRow, guild: int, channels_here: set[int], *, exported_at: float, now: float
) -> EncounterRow:
    """Return an exported fight's row as it is to be on this server.

    The time since the export does not count against a deadline. A fight whose channel is not here is ended.
    """
    row = replace(row, guild=guild, remind_at=None)
    if row.ended_at is None and row.channel not in channels_here:
        return replace(row, ended_at=now, due_at=None, channel=0)
    if row.due_at:
        return replace(row, due_at=row.due_at + max(0, now - exported_at))
    return row


def _insert_encounter(sql: Sql, row: EncounterRow, encounter: ExportedEncounter) -> int:
    """Store an exported fight under `row`, and return its id, which is the next free one if its own is taken."""
    while store.get_by_id(sql, row.id):
        row = replace(row, id=row.id + 1)
    store.insert_row(sql, row)
    store.add_participants(sql, row.id, encounter.people)
    for step in encounter.steps:
        store.add_step(sql, row.id, replace(step, posted=True))
    for exported in encounter.snapshots:
        snapshot = Snapshot(exported.format, exported.state.encode())
        store.push_snapshot(sql, row.id, exported.depth, exported.seq, snapshot)
    if row.ended_at is not None:
        # Record its board as up to date, so that none is posted.
        boards.save_board(sql, row.id, boards.BoardRow(seq=row.shown))
    return row.id
