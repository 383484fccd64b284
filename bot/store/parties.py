"""A party's channels, and its characters' rows.

A party is an encounter, whose state is the one truth about its characters. Their rows in `characters` are written with
each step that changes them, so that whatever only reads a character need not know of parties.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from bot.rules.refusal import Refusal
from bot.store import characters
from bot.store.characters import CharacterRow
from bot.store.database import Sql

MAX_CHANNELS = 25  # of one party


@dataclass(frozen=True)
class RosterChange:
    """What one step does to the rows of characters, other than write back wear."""

    # Those that come into the party, as they were read. The step is refused if one has changed since.
    entering: Sequence[CharacterRow] = ()
    updated: Sequence[CharacterRow] = ()  # the members whose sheet, wear or belongings are new
    member_ids: Sequence[str] | None = None  # all that are in the party afterwards, if any may have left
    guest_ids: Sequence[str] = ()  # those that come into a fight as copies, and so must be in no party


def save_roster_change(sql: Sql, guild: int, party: int, change: RosterChange) -> None:
    """Write the change, or raise `Refusal` if a character is not free to come."""
    for character_id in change.guest_ids:
        guest = characters.get_character(sql, guild, character_id)
        if guest and guest.party:
            raise Refusal(
                f"{guest.name} is in a party now, and joins no other fight. It would have to leave that first."
            )
    for expected in change.entering:
        if characters.get_character(sql, guild, expected.id) != expected:
            raise Refusal(f"{expected.name} has just changed, so nothing was done. Try again.")
        sql.execute("UPDATE characters SET party = ? WHERE guild = ? AND id = ?", (party, guild, expected.id))
    for member in change.updated:
        sql.execute(
            "UPDATE characters SET sheet = ?, wear = ?, belongings = ? WHERE guild = ? AND id = ? AND party = ?",
            (json.dumps(member.sheet), json.dumps(member.wear), json.dumps(member.belongings), guild, member.id, party),
        )
    if change.member_ids is not None:
        release_characters(sql, guild, party, keep=change.member_ids)


def release_characters(sql: Sql, guild: int, party: int, keep: Sequence[str] = ()) -> None:
    """Free a party's characters, but for those with these ids. Each stays as the party last had it."""
    query = "SELECT id, wear FROM characters WHERE party = ? AND party != 0 AND guild = ?"
    for character_id, wear in sql.execute(query, (party, guild)).fetchall():
        if character_id not in keep:
            sql.execute("UPDATE characters SET party = 0 WHERE guild = ? AND id = ?", (guild, character_id))
            # What earlier fights did to it has been overtaken, so undoing one of them must take nothing off.
            characters.set_wear(sql, guild, character_id, json.loads(wear))


def get_channels(sql: Sql, guild: int) -> dict[int, int]:
    """Return the id of the party of each of a server's channels that has one, or had one that was disbanded."""
    rows = sql.execute("SELECT channel, party FROM party_channels WHERE guild = ?", (guild,))
    return {row["channel"]: row["party"] for row in rows}


def link_channel(sql: Sql, guild: int, channel: int, party: int) -> None:
    """Make this one of the party's channels, in place of any disbanded party's. Refuse if that is too many."""
    count_others = "SELECT count(*) FROM party_channels WHERE party = ? AND channel != ?"
    if sql.execute(count_others, (party, channel)).fetchone()[0] >= MAX_CHANNELS:
        raise Refusal(f"A party has at most {MAX_CHANNELS} channels. Free one with /party use and remove:true there.")
    sql.execute("INSERT OR REPLACE INTO party_channels VALUES (?, ?, ?)", (guild, channel, party))


def unlink_channel(sql: Sql, guild: int, channel: int) -> None:
    """Leave the channel without a party."""
    sql.execute("DELETE FROM party_channels WHERE guild = ? AND channel = ?", (guild, channel))


def move_board(sql: Sql, party: int, channel: int) -> None:
    """Have the party's board posted in another channel."""
    sql.execute("UPDATE encounters SET channel = ? WHERE id = ?", (channel, party))
    sql.execute("UPDATE boards SET seq = -1 WHERE encounter = ?", (party,))


def list_party_ids(sql: Sql, guild: int, user: int | None = None) -> list[int]:
    """Return the ids of a server's parties, or of those that a member has had a part in, without the disbanded."""
    query = "SELECT id FROM encounters WHERE guild = ?1 AND is_party AND ended_at IS NULL"
    seat = "SELECT 1 FROM seats WHERE user = ?2 AND encounter = id"
    return [
        party for (party,) in sql.execute(f"{query} AND (?2 IS NULL OR EXISTS ({seat})) ORDER BY id", (guild, user))
    ]


def list_homeless_ids(sql: Sql, guild: int) -> list[int]:
    """Return the ids of a server's parties that have no channel, without the disbanded."""
    has_channel = "EXISTS (SELECT 1 FROM party_channels WHERE party = id)"
    query = f"SELECT id FROM encounters WHERE guild = ? AND is_party AND ended_at IS NULL AND NOT {has_channel}"
    return [party for (party,) in sql.execute(query, (guild,))]
