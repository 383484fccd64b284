"""Converting a fight's state to and from JSON without holding the event loop.

Nearly every fight takes under a millisecond, which is less than a thread would cost. A fight of a hundred full sheets
takes a tenth of a second, so a large one is converted in a thread.
"""

import asyncio

from bot.rules import codec
from bot.rules.api import AnyFight

_MAX_FIGHTERS_ON_LOOP = 20
_MAX_BYTES_ON_LOOP = 200_000


async def dump(fight: AnyFight) -> bytes:
    """Return what `codec.dump` does. Nothing may change the fight meanwhile."""
    if len(fight.fighters) + len(fight.departed) <= _MAX_FIGHTERS_ON_LOOP:
        return codec.dump(fight)
    return await asyncio.to_thread(codec.dump, fight)


async def load(rules: str, version: int, state: bytes) -> AnyFight:
    """Return what `codec.load` does, or raise its `Refusal`."""
    if len(state) <= _MAX_BYTES_ON_LOOP:
        return codec.load(rules, version, state)
    return await asyncio.to_thread(codec.load, rules, version, state)
