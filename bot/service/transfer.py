"""Exporting all of a server's data as one file, and importing it, so that a campaign can move to another host."""

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.rules.refusal import Refusal
from bot.service import Service, campaign_reader, campaign_writer, permissions
from bot.service.caller import Caller, Download
from bot.service.campaign_file import TooLarge
from bot.service.campaign_reader import SplitFile
from bot.service.campaign_writer import WrittenFile
from bot.store import boards, campaigns, cleanup
from bot.store import transfer as store
from bot.store.database import Sql, StorageError
from bot.store.encounters import UNDO_DEPTH, EncounterRow

# An export or an import counts as this many commands towards the member's rate limit.
_THROTTLE_COST = 10
# How many steps of each fight's undo history an export keeps if the whole does not fit, and if that does not either.
_SHORTER_UNDO_DEPTHS = (20, 0)


@dataclass(frozen=True)
class CampaignExport:
    """A campaign file, and all that the member should know of it."""

    content: bytes
    undo_depth: int | None  # How many steps of each fight can be undone, or None if it holds all the history.
    damaged_fights: int  # How many fights it lacks because their state cannot be read.
    import_refusal: str  # What an import of it would be refused with. This is empty unless what is stored is damaged.


@dataclass(frozen=True)
class ImportResult:
    """What came of importing a campaign file."""

    character_count: int
    entry_count: int
    fight_count: int
    stranded_count: int  # The fights that were going on, and have been ended because their channel is not here.
    live_ids: list[int]  # The fights that go on.
    old_boards: list[tuple[int, int]]  # The channel and the message of each board of a fight that was replaced.


async def export_campaign(service: Service, caller: Caller) -> CampaignExport:
    """Return all of the data of the caller's server, secrets included, as a file that `import_campaign` reads."""
    permissions.require_can_export_server(caller)
    service.throttle.consume(caller.user, _THROTTLE_COST)
    with service.workers.sole_transfer(caller.guild):
        async with service.workers.transfer_slots:
            file, undo_depth = await _write_to_fit(service, caller.guild)
            import_refusal = await _rehearse_import(service, caller.guild, file.content)
    return CampaignExport(file.content, undo_depth, file.damaged_fights, import_refusal)


async def import_campaign(
    service: Service, caller: Caller, download: Download, *, replacing: bool, is_here: Callable[[int], Awaitable[bool]]
) -> ImportResult:
    """Make an exported file the data of the caller's server, which must have none unless `replacing` is set.

    All of the file is stored, or none of it. `is_here` says whether a channel is in this server. A fight whose channel
    is not is kept as ended.
    """
    permissions.require_can_import_server(caller)
    service.throttle.consume(caller.user, _THROTTLE_COST)
    guild = caller.guild
    with service.workers.sole_transfer(guild):
        _, content = await download()
        await campaign_reader.screen(service.workers, guild, content)
        await service.db.read(_require_room, guild, replacing=replacing)
        async with service.workers.transfer_slots:
            file = await campaign_reader.split(service.workers, guild, content)
            await _delete_staged(service, guild)
            try:
                fights = await _stage(service, guild, file)
                return await _swap_in(service, guild, file, fights, replacing=replacing, is_here=is_here)
            except (OverflowError, sqlite3.IntegrityError):
                raise Refusal(
                    "That campaign file contradicts itself. Attach it just as /campaign export gave it."
                ) from None
            finally:
                # What cannot be deleted now goes when the bot next starts.
                with suppress(StorageError):
                    await _delete_staged(service, guild)


async def _write_to_fit(service: Service, guild: int) -> tuple[WrittenFile, int | None]:
    """Return a file with as much undo history as fits, and its depth, which is None if nothing was left out."""
    with suppress(TooLarge):
        return await campaign_writer.write(service, guild, UNDO_DEPTH), None
    *longer_depths, shortest_depth = _SHORTER_UNDO_DEPTHS
    for depth in longer_depths:
        with suppress(TooLarge):
            return await campaign_writer.write(service, guild, depth), depth
    try:
        return await campaign_writer.write(service, guild, shortest_depth), shortest_depth
    except TooLarge as error:
        raise Refusal(f"This server's data is too large, even without its undo history. {error}") from None


async def _rehearse_import(service: Service, guild: int, content: bytes) -> str:
    """Read a file just as an import does, storing nothing, and return the refusal that it meets, if any."""
    try:
        file = await campaign_reader.split(service.workers, guild, content)
        async for _ in campaign_reader.read_pieces(service.workers, guild, file):
            pass
    except Refusal as refusal:
        return refusal.message
    return ""


def _require_room(sql: Sql, guild: int, *, replacing: bool) -> None:
    if guild in cleanup.list_server_erasures(sql):
        raise Refusal("This server's data is still being erased. Try again in a minute.")
    if not replacing and campaigns.has_data(sql, guild):
        raise Refusal("This server has data already. Add replace:true to erase it and take the file's instead.")


async def _stage(service: Service, guild: int, file: SplitFile) -> list[EncounterRow]:
    """Store a file's rows where nobody sees them, and return its fights' rows under the ids that they were given."""
    fights: list[EncounterRow] = []
    async for rows in campaign_reader.read_pieces(service.workers, guild, file):
        fights += await service.db.write(store.stage, guild, rows, fights)
    return fights


async def _swap_in(
    service: Service,
    guild: int,
    file: SplitFile,
    fights: list[EncounterRow],
    *,
    replacing: bool,
    is_here: Callable[[int], Awaitable[bool]],
) -> ImportResult:
    """Make what is staged the server's data, in one transaction."""
    header = file.header
    is_same_server = header.guild == guild
    live_channels = [fight.channel for fight in fights if fight.ended_at is None]
    channels_here = {channel for channel in live_channels if is_same_server and await is_here(channel)}
    # A role's id means nothing in another server.
    settings = header.settings if is_same_server else header.settings.model_copy(update={"dn_role": None})
    now = service.clock()
    moved = [_move_row(fight, guild, channels_here, exported_at=header.at, now=now) for fight in fights]

    def work(sql: Sql) -> list[tuple[int, int]]:
        _require_room(sql, guild, replacing=replacing)
        old_boards = boards.list_live_messages(sql, guild)
        store.swap_in(sql, guild, settings.model_dump_json(), moved)
        campaigns.set_authors(sql, guild, header.authors)
        return old_boards

    old_boards = await service.db.write(work)
    service.invalidate_caches(guild)
    live_ids = [fight.id for fight in moved if fight.ended_at is None]
    stranded_count = len(live_channels) - len(live_ids)
    return ImportResult(file.character_count, file.entry_count, len(fights), stranded_count, live_ids, old_boards)


async def _delete_staged(service: Service, guild: int) -> None:
    while await service.db.write(store.delete_staged_batch, guild):
        pass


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
