"""What a member may take away from one fight."""

from dataclasses import dataclass

from bot.files import saved
from bot.rules.api import AnyFight
from bot.rules.events import Event
from bot.service import Service, permissions
from bot.service.caller import Caller


@dataclass(frozen=True)
class FightExport:
    """The material for `/encounter export`."""

    fight: AnyFight
    events: list[Event]  # All that was not undone. Narrating them leaves out what the reader may not know.
    saved_fight: bytes | None  # The file that resumes the fight, or None if the caller may not have it.


async def export_fight(service: Service, caller: Caller) -> FightExport:
    """Return the channel's fight, or else its last one, for the caller to keep."""
    encounter = await service.encounters.require(caller, or_ended=True)
    fight = encounter.fight
    events = await service.encounters.list_events(encounter)
    saved_fight = saved.write_fight(fight) if permissions.can_save_fight(caller, fight) else None
    return FightExport(fight, events, saved_fight)
