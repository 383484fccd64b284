"""A DN's game: the characters that their owners have brought into that DN's fights.

A fighter is linked to a character only when its owner joins with it, or when a saved fight is resumed. A file can be
edited, so its links are checked here. That is what lets a link in a stored fight stand for the owner's consent.
"""

import asyncio
from typing import TYPE_CHECKING

from bot.rules.api import AnyFight
from bot.service.caller import Caller
from bot.store import members

if TYPE_CHECKING:
    from bot.service import Service

MAX_FIGHTS_IN_GAME = 50  # Only this many of the newest fights that a member had a part in are looked at.


async def list_characters(service: "Service", caller: Caller) -> dict[str, int]:
    """Return the owner of each character in the caller's game on this server, by the character's id."""
    encounter_ids = await service.db.read(
        members.list_newest_encounter_ids, caller.guild, caller.user, MAX_FIGHTS_IN_GAME
    )
    owners: dict[str, int] = {}
    for encounter_id in encounter_ids:
        encounter = await service.encounters.get_by_id(encounter_id)
        if encounter and encounter.fight.dn == caller.user:
            for fighter in (*encounter.fight.fighters.values(), *encounter.fight.departed):
                if fighter.character and fighter.owner:
                    owners[fighter.character] = fighter.owner
        await asyncio.sleep(0)  # A large fight is slow to load, so let other servers in between two.
    return owners


async def restrict_resumed_fight(service: "Service", caller: Caller, fight: AnyFight) -> None:
    """Take out of a fight from a file, in place, whatever would give the caller a hold on another's character.

    A fighter stays linked only to a character that is in the caller's game, or is their own. Requests to join are
    dropped, since to admit a forged one would make such a link.
    """
    fight.join_requests = ()
    linked = [fighter for fighter in (*fight.fighters.values(), *fight.departed) if fighter.character]
    if not linked:
        return
    permitted_ids = set(await list_characters(service, caller))
    permitted_ids.update(character.id for character in await service.characters.list_owned(caller))
    for fighter in linked:
        if fighter.character not in permitted_ids:
            fighter.character = ""
            fighter.entered = {}
