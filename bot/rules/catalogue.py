"""The words for the events that every rule system shares, gathered from the packages that define those events."""

from collections import ChainMap
from typing import Any

from bot.rules import preparation_events
from bot.rules.advancement import wording as advancement_wording
from bot.rules.calls import wording as call_wording
from bot.rules.common import wording
from bot.rules.dungeon import building_events
from bot.rules.dungeon import wording as dungeon_wording
from bot.rules.giving import wording as giving_wording
from bot.rules.party import wording as party_wording
from bot.rules.stocking import events as stocking_events
from bot.rules.wording import Deeds, Messages

# Each of these has `MESSAGES` and `DEEDS`.
_MODULES: tuple[Any, ...] = (
    wording,
    preparation_events,
    stocking_events,
    party_wording,
    giving_wording,
    advancement_wording,
    call_wording,
    dungeon_wording,
    building_events,
)
MESSAGES: Messages = ChainMap(*(module.MESSAGES for module in _MODULES))
DEEDS: Deeds = {kind: summarize for module in _MODULES for kind, summarize in module.DEEDS.items()}
