"""Encounters, which are fights as they are stored, each with a log of steps and a stack of snapshots.

A step is one command and all that followed from it. Steps are numbered by `seq`, and their log only grows. A snapshot
is the fight's whole state after a step, and its place on the stack is its `depth`. Each step pushes a snapshot, except
for an undo, which pops one.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, replace

from bot.rules.refusal import Refusal
from bot.store import drafts, parties, snapshots, wear
from bot.store.characters import WearEntry
from bot.store.cleanup import DISCARDED
from bot.store.database import Sql
from bot.store.parties import RosterChange
from bot.store.snapshots import Snapshot

UNDO_DEPTH = 200  # steps that can be undone in a row
MAX_LIVE_FIGHTS = 500  # fights going on in one server
MAX_ENDED_FIGHTS = 500  # ended fights kept for one server


class DuplicateAction(Refusal):
    """The same interaction, or the same button, has been acted on already."""

    def __init__(self) -> None:
        super().__init__("That was done already, so it was not done again. /status shows where things stand.")


@dataclass(frozen=True)
class EncounterRow:
    """A row of `encounters`, with its fields in the order of the columns. Times are Unix timestamps."""

    id: int  # the id of the interaction that started it
    guild: int
    channel: int
    rules: str  # the key of its rule system
    seq: int = 0  # its newest step
    shown: int = 0  # its newest step that changed the board
    depth: int = 0  # its current snapshot
    bound: str = "{}"  # JSON: usernames from the scenario, to members' ids; undo leaves these alone
    carried: str = "{}"  # JSON: the wear written back at its end, if the first release ended it
    due_at: float | None = None  # the deadline of those who are awaited
    remind_at: float | None = None  # when to remind them of it
    ended_at: float | None = None
    is_party: bool = False  # it lasts through all of a party's fights, and `channel` is only where its board is
    draft_of: int = 0  # the DN who prepares it in private, if it is a draft, whose `channel` is 0
    draft_name: str = ""  # a copy of the name in a draft's state

    @property
    def is_draft(self) -> bool:
        """Whether it is a fight that is being prepared, which is in no channel and is never published."""
        return self.draft_of != 0

    @property
    def place(self) -> int:
        """The id that it is locked and cached under: its own if it is a party or a draft, and else its channel's."""
        return self.id if self.is_party or self.is_draft else self.channel


@dataclass(frozen=True)
class StepRow:
    """A row of `steps`, with its fields in the order of `_STEP_COLUMNS`."""

    seq: int
    token: str | None  # the interaction or button behind it; no two steps of a fight can have the same one
    user: int
    at: float  # a Unix timestamp
    command: str  # a description for the record, which is never parsed
    faces: str  # JSON: the faces that the dice showed
    events: str  # JSON
    takes_back: bool  # whether the member who took the step may undo it without the DN
    undone: bool = False
    posted: bool = False  # whether the channel has been told of it, or need not be
    channel: int = 0  # where a party's step is told; 0 for any other


@dataclass(frozen=True)
class Change:
    """All that one step writes."""

    row: EncounterRow  # the encounter's row as it is to be after the step
    step: StepRow
    snapshot: Snapshot
    people: Iterable[int] = ()  # members to record as having taken part
    wear_added: Mapping[str, WearEntry] = field(default_factory=dict)  # by character id, if the step ends the fight
    wear_withdrawn: Iterable[str] = ()  # the ids of the fight's characters, if the step undoes its end
    origin: int = 0  # of that fight
    interaction: str | None = None  # the id of the interaction behind the step
    undoes: int | None = None  # the step that this one undoes, if it is an undo
    roster: RosterChange = field(default_factory=RosterChange)


_STEP_COLUMNS = "seq, token, user, at, command, faces, events, takes_back, undone, posted, channel"


def get_latest(sql: Sql, guild: int, channel: int) -> EncounterRow | None:
    """Return the fight that is going on in the channel, or else the one that ended there last. A party is neither."""
    select = "SELECT * FROM encounters WHERE guild = ? AND channel = ? AND NOT is_party AND NOT draft_of"
    row = sql.execute(f"{select} AND ended_at IS NULL", (guild, channel)).fetchone()
    if row is None:
        row = sql.execute(f"{select} ORDER BY ended_at DESC, id DESC LIMIT 1", (guild, channel)).fetchone()
    return EncounterRow(*row) if row else None


def get_by_id(sql: Sql, encounter_id: int) -> EncounterRow | None:
    row = sql.execute("SELECT * FROM encounters WHERE id = ?", (encounter_id,)).fetchone()
    return EncounterRow(*row) if row else None


def get_at_place(sql: Sql, guild: int, place: int) -> EncounterRow | None:
    """Return the latest fight of the channel with this id, or else the party or the draft with this id."""
    if fight := get_latest(sql, guild, place):
        return fight
    row = get_by_id(sql, place)
    return row if row and row.place == place and row.guild == guild else None


def list_in_channel(sql: Sql, guild: int, channel: int) -> list[EncounterRow]:
    """Return the encounters that post in a channel: its latest fight, and any party that has its board there."""
    query = "SELECT * FROM encounters WHERE guild = ? AND channel = ? AND is_party"
    rows = [get_latest(sql, guild, channel), *(EncounterRow(*row) for row in sql.execute(query, (guild, channel)))]
    return list(filter(None, rows))


def get_last_activity(sql: Sql, encounter: EncounterRow) -> tuple[float, int]:
    """Return the time of an encounter's newest step, and the id of its interaction, which breaks a tie."""
    query = "SELECT at, CAST(coalesce(interaction, token, 0) AS INTEGER) FROM steps WHERE encounter = ? AND seq = ?"
    at, interaction = sql.execute(query, (encounter.id, encounter.seq)).fetchone() or (0, 0)
    return at, interaction


def get_snapshot(sql: Sql, encounter_id: int, depth: int) -> Snapshot | None:
    """Return the fight's snapshot at this depth, if there is one. A damaged one has an empty state."""
    return snapshots.get(sql, encounter_id, depth)


def with_snapshot(sql: Sql, encounter: EncounterRow | None) -> tuple[EncounterRow, Snapshot | None] | None:
    """Return the encounter with its current snapshot, or None if there is no encounter."""
    if encounter is None:
        return None
    return encounter, get_snapshot(sql, encounter.id, encounter.depth)


def get_step_at_depth(sql: Sql, encounter_id: int, depth: int) -> StepRow | None:
    """Return the step that made the snapshot at this depth."""
    snapshot_seq = "SELECT seq FROM snapshots WHERE encounter = ?1 AND depth = ?2"
    query = f"SELECT {_STEP_COLUMNS} FROM steps WHERE encounter = ?1 AND seq = ({snapshot_seq})"
    row = sql.execute(query, (encounter_id, depth)).fetchone()
    return StepRow(*row) if row else None


def insert_row(sql: Sql, encounter: EncounterRow) -> None:
    """Add the encounter's row alone, with no step or snapshot, and with none of the checks that `create` makes."""
    values = astuple(encounter)
    sql.execute(f"INSERT INTO encounters VALUES ({', '.join('?' * len(values))})", values)


def create(sql: Sql, change: Change) -> EncounterRow:
    """Store a new fight with its first step, and discard the server's oldest ended fights beyond `MAX_ENDED_FIGHTS`."""
    encounter = change.row
    if get_by_id(sql, encounter.id):
        raise DuplicateAction
    count_live = "SELECT count(*) FROM encounters WHERE guild = ? AND ended_at IS NULL AND NOT draft_of"
    if encounter.is_draft:
        drafts.require_room(sql, encounter.guild, encounter.draft_of)
    elif sql.execute(count_live, (encounter.guild,)).fetchone()[0] >= MAX_LIVE_FIGHTS:
        raise Refusal(f"A server holds at most {MAX_LIVE_FIGHTS} fights at once. End one with /encounter end.")
    insert_row(sql, replace(encounter, seq=encounter.seq - 1))  # `save_step` expects the row to be one step behind.
    if encounter.is_party:
        parties.link_channel(sql, encounter.guild, encounter.channel, encounter.id)
    oldest_ended = (
        "SELECT id FROM encounters WHERE guild = ? AND ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT -1 OFFSET ?"
    )
    discard = f"UPDATE encounters SET guild = ? WHERE id IN ({oldest_ended})"
    sql.execute(discard, (DISCARDED, encounter.guild, MAX_ENDED_FIGHTS))
    return save_step(sql, change)


def add_step(sql: Sql, encounter_id: int, step: StepRow, interaction: str | None = None) -> None:
    # Every action comes through here, and `astuple` is slow because it copies each field deeply.
    row = (encounter_id, interaction, *vars(step).values())
    sql.execute(
        f"INSERT INTO steps (encounter, interaction, {_STEP_COLUMNS}) VALUES ({', '.join('?' * len(row))})", row
    )


def replace_snapshot(sql: Sql, encounter: EncounterRow, snapshot: Snapshot, people: Iterable[int] = ()) -> None:
    """Replace the fight's current snapshot and its `bound` without logging a step, and record who has taken part."""
    snapshots.overwrite(sql, encounter.id, encounter.depth, snapshot)
    sql.execute("UPDATE encounters SET bound = ? WHERE id = ?", (encounter.bound, encounter.id))
    add_participants(sql, encounter.id, people)


def add_participants(sql: Sql, encounter_id: int, people: Iterable[int]) -> None:
    """Record that these members have taken part in the fight, so that their data can be found and erased."""
    rows = [(user, encounter_id) for user in people]
    if rows:
        sql.executemany("INSERT OR IGNORE INTO seats VALUES (?, ?)", rows)


def save_step(sql: Sql, change: Change) -> EncounterRow:
    """Write one step of an existing fight, and return the encounter's new row.

    It raises `DuplicateAction` if the step's token has been used, and `Refusal` if the stored fight is not exactly one
    step behind the change.
    """
    parties.save_roster_change(sql, change.row.guild, change.row.id, change.roster)
    encounter = _save_wear(sql, change)
    if encounter.is_draft:
        drafts.require_free_name(sql, encounter.guild, encounter.draft_of, encounter.id, encounter.draft_name)
    updated = sql.execute(
        "UPDATE encounters SET seq = :seq, shown = :shown, depth = :depth, carried = :carried, due_at = :due_at,"
        " remind_at = :remind_at, ended_at = :ended_at, channel = :channel, draft_name = :draft_name"
        " WHERE id = :id AND guild = :guild AND seq = :seq - 1",
        vars(encounter),
    )
    if not updated.rowcount:
        raise Refusal("This fight has just been erased or replaced. /status shows where things stand.")
    is_tap = change.step.token != change.interaction
    if is_tap:
        _free_undone_token(sql, encounter.id, change.step.token, change.interaction)
    try:
        add_step(sql, encounter.id, change.step, change.interaction if is_tap else None)
    except sqlite3.IntegrityError:
        raise DuplicateAction from None
    if change.undoes is None:
        snapshots.push(sql, encounter.id, encounter.depth, encounter.seq, change.snapshot)
    else:
        sql.execute("UPDATE steps SET undone = 1 WHERE encounter = ? AND seq = ?", (encounter.id, change.undoes))
        sql.execute("DELETE FROM snapshots WHERE encounter = ? AND depth > ?", (encounter.id, encounter.depth))
        replace_snapshot(sql, encounter, change.snapshot)
    add_participants(sql, encounter.id, change.people)
    if encounter.depth > UNDO_DEPTH:
        delete_old_snapshots(sql, encounter.id, below=encounter.depth - UNDO_DEPTH)
    return encounter


def _save_wear(sql: Sql, change: Change) -> EncounterRow:
    """Write a step's wear to the characters, or take it off them, and return the encounter's row as it then is."""
    encounter = change.row
    for character_id, entry in change.wear_added.items():
        wear.add(sql, encounter.guild, character_id, entry)
    if change.wear_withdrawn and encounter.carried != "{}":
        wear.withdraw_unlogged(sql, encounter.guild, encounter.id, json.loads(encounter.carried))
        return replace(encounter, carried="{}")
    for character_id in change.wear_withdrawn:
        wear.withdraw(sql, encounter.guild, character_id, encounter.channel, change.origin)
    return encounter


def _free_undone_token(sql: Sql, encounter_id: int, token: str | None, interaction: str | None) -> None:
    """Let a tap be made again if the step that has its token was undone, but refuse the very same interaction.

    The undone step takes its interaction's id as its token, so that this interaction still cannot be stored twice.
    """
    sql.execute(
        "UPDATE steps SET token = interaction WHERE encounter = ? AND token = ? AND undone", (encounter_id, token)
    )
    if sql.execute("SELECT 1 FROM steps WHERE encounter = ? AND token = ?", (encounter_id, interaction)).fetchone():
        raise DuplicateAction


def delete_old_snapshots(sql: Sql, encounter_id: int, below: int) -> None:
    """Delete the fight's snapshots whose depth is less than `below`, so that undo cannot reach them."""
    sql.execute("DELETE FROM snapshots WHERE encounter = ? AND depth < ?", (encounter_id, below))


def end_unreadable(sql: Sql, encounter_id: int, at: float) -> None:
    """End a fight whose state cannot be read. Its rows stay, for whoever can mend them."""
    sql.execute("UPDATE encounters SET ended_at = ?, due_at = NULL, remind_at = NULL WHERE id = ?", (at, encounter_id))
    if encounter := get_by_id(sql, encounter_id):
        parties.release_characters(sql, encounter.guild, encounter_id)


def list_unposted_steps(sql: Sql, encounter_id: int) -> list[StepRow]:
    """Return the steps that the channel has yet to be told of, oldest first."""
    query = f"SELECT {_STEP_COLUMNS} FROM steps INDEXED BY unposted WHERE encounter = ? AND posted = 0 ORDER BY seq"
    return [StepRow(*row) for row in sql.execute(query, (encounter_id,))]


def mark_posted(sql: Sql, steps: Iterable[tuple[int, int]]) -> None:
    """Record that the channel has been told of these steps, each given as its encounter's id and its `seq`."""
    sql.executemany("UPDATE steps SET posted = 1 WHERE encounter = ? AND seq = ?", steps)
