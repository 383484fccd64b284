"""A server's library as one member may use it. `permissions` says who may use which entry.

Wherever a member's words are looked up among the monsters, the library must come from here. Otherwise they could read
another's monster by naming it. Authors are read from the database each time, so that no cache outlives an erasure.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from bot.rules import commands
from bot.rules.models import Entry, Library, UnreadEntry
from bot.rules.systems import SYSTEMS
from bot.service import permissions
from bot.service.campaigns import with_homebrew
from bot.store import campaigns as store

if TYPE_CHECKING:
    from bot.service.caller import Caller
    from bot.service.campaigns import Campaign
    from bot.store.database import Database

# An entry's rule system, shelf and key.
EntryKey = tuple[str, str, str]


async def get_authors(db: Database, campaign: Campaign, guild: int) -> dict[EntryKey, int]:
    """Return the author of each of a server's entries that has one."""
    if not any(library.shelves for library in campaign.homebrew.values()):
        return {}
    rows = await db.read_inline(store.list_authors, guild)
    return {(row.rules, row.shelf, row.key): row.author for row in rows}


async def list_foreign_keys(db: Database, campaign: Campaign, caller: Caller) -> set[EntryKey]:
    """Return the entries that the caller may not change, because they are another member's."""
    authors = await get_authors(db, campaign, caller.guild)
    return {key for key, author in authors.items() if not permissions.can_manage_entry(caller, campaign, author)}


async def readable_campaign(db: Database, campaign: Campaign, caller: Caller) -> Campaign:
    """Return the campaign without the monsters that are another member's to know."""
    foreign_keys = await list_foreign_keys(db, campaign, caller)
    return without_entries(campaign, {(rules, shelf, key) for rules, shelf, key in foreign_keys if shelf == "monster"})


async def library_for_command(
    db: Database, campaign: Campaign, caller: Caller, rules: str, command: commands.Command
) -> Library:
    """Return the library in which the rules are to look things up for one of the caller's commands."""
    if isinstance(command, commands.Override):
        campaign = await readable_campaign(db, campaign, caller)
    elif isinstance(command, commands.Join):
        # Gear that the member put in the library themselves is still their own, and the DN is to be told of it.
        authors = await get_authors(db, campaign, caller.guild)
        campaign = without_entries(campaign, {key for key, author in authors.items() if author == caller.user})
    return campaign.libraries[rules]


def without_entries(campaign: Campaign, keys: Collection[EntryKey]) -> Campaign:
    """Return a campaign as if it lacked some of its own entries. A built-in entry that one of them replaced is back."""
    if not keys:
        return campaign
    homebrew = {}
    libraries = {}
    for rules, own_library in campaign.homebrew.items():
        homebrew[rules] = Library()
        for shelf, entries in own_library.shelves.items():
            if remaining := [entry for key, entry in entries.items() if (rules, shelf, key) not in keys]:
                homebrew[rules] = homebrew[rules].plus(shelf, remaining)
        libraries[rules] = with_homebrew(SYSTEMS[rules], partial(_entries_on, homebrew[rules]))
    return replace(campaign, homebrew=homebrew, libraries=libraries)


def _entries_on(own_library: Library, shelf: str, earlier: Library) -> list[Entry | UnreadEntry]:
    return list(own_library.shelves.get(shelf, {}).values())
