"""Stocking a dungeon. The plan is drawn up and forecast in the workers, with no lock held, and then made one step."""

import random
import time
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from bot.rules import codec, preparation
from bot.rules.api import AnyFight
from bot.rules.commands import Command
from bot.rules.common import roster
from bot.rules.context import ActionContext, AnyContext, trial_dice
from bot.rules.dungeon.forecasting import fight_to_forecast
from bot.rules.forecast import Tally
from bot.rules.models import Library
from bot.rules.party.fights import seated
from bot.rules.party.members import members_of, require_party
from bot.rules.refusal import Refusal
from bot.rules.state import Seat
from bot.rules.stocking import filling, layout
from bot.rules.stocking.commands import Stock
from bot.rules.stocking.planning import HARDEST_WEIGHTS, Planner
from bot.rules.systems import system_of
from bot.service import Service, permissions, states
from bot.service.caller import Caller
from bot.service.errors import StaleComponent
from bot.service.steps import Encounter, Step
from bot.service.workers import SLOW

# The hardest room is eased if the Party wins less often than this. It is forecast rested, and will seldom be so.
MIN_WIN_CHANCE = 0.75
READY_MADE_COUNT = 4
# A room's forecast stops after the first batch that reaches either of these.
_ENOUGH_FIGHTS = 100
_ENOUGH_SECONDS = 2.5
_TOO_HEAVY = "This dungeon is more than I can stock. Add monsters from the panel."


class Yardstick(NamedTuple):
    """Whom a dungeon is stocked for."""

    kind: Literal["party", "side", "ready_mades"]
    party_name: str = ""


class Stocking(NamedTuple):
    """The result of stocking a dungeon."""

    step: Step
    yardstick: Yardstick
    hardest_room: str
    forecast: Tally  # of that room, as it was stocked
    was_eased: bool


@dataclass(frozen=True)
class _Job:
    """What a worker needs to draw up a plan."""

    rules: str
    state: bytes
    party_state: bytes | None  # of a party that is to be seated first
    library: Library
    seed: int
    hardest_weight: float


async def stock(service: Service, caller: Caller, encounter: Encounter) -> Stocking:
    """Stock the dungeon of a fight or a draft of the caller's, from the library as they may use it."""
    fight = encounter.fight
    permissions.require_can_open_dn_panel(caller, fight)
    layout.require_can_stock(fight)
    party = await _party_to_seat(service, caller, encounter)
    job = _Job(
        fight.rules,
        await states.dump(fight),
        await states.dump(party) if party else None,
        await service.libraries.for_dn(caller, encounter),
        seed=caller.interaction,
        hardest_weight=0,
    )
    for weight in HARDEST_WEIGHTS:
        job = replace(job, hardest_weight=weight)
        plan, trial = await service.workers.run(SLOW, caller.guild, partial(_draw_up, job), too_heavy=_TOO_HEAVY)
        tally = await _forecast(service, caller, await states.load(fight.rules, codec.FORMAT, trial))
        if tally.wins >= MIN_WIN_CHANCE * tally.fights:
            break

    def if_same_dungeon(current: Encounter) -> Command:
        # A party is one encounter through all of its fights.
        if (current.id, current.fight.origin) != (encounter.id, fight.origin):
            raise StaleComponent
        return plan

    step = await service.encounters.act(caller, if_same_dungeon)
    was_eased = job.hardest_weight != HARDEST_WEIGHTS[0]
    return Stocking(step, _yardstick(party or fight), plan.rooms[0].room, tally, was_eased)


async def _party_to_seat(service: Service, caller: Caller, encounter: Encounter) -> AnyFight | None:
    """Return the state of the party that would be seated if a draft were started here. A fight has its own."""
    party = await service.parties.get(caller) if encounter.row.is_draft else None
    if party is None or party.fight.dn != caller.user or party.fight.rules != encounter.fight.rules:
        return None
    return party.fight if members_of(party.fight) else None


def _yardstick(fight: AnyFight) -> Yardstick:
    if members_of(fight):
        return Yardstick("party", require_party(fight).name)
    return Yardstick("side" if _has_party_side(fight) else "ready_mades")


def _has_party_side(fight: AnyFight) -> bool:
    return any(fighter.side == "party" for fighter in fight.fighters.values())


async def _forecast(service: Service, caller: Caller, fight: AnyFight) -> Tally:
    """Return a short forecast, since a room that has to be eased needs another."""
    started_at = time.monotonic()
    async with aclosing(service.forecasts.run(caller, fight)) as progress:
        async for tally in progress:
            is_late = time.monotonic() - started_at > _ENOUGH_SECONDS
            if tally.fights >= _ENOUGH_FIGHTS or (tally.fights and is_late):
                break
    return tally


def _draw_up(job: _Job) -> tuple[Stock, bytes]:
    """Return a plan, and the state of the fight in its hardest room. This runs in a worker."""
    fight = codec.load(job.rules, codec.FORMAT, job.state)
    system = system_of(fight)
    if fight.preparation:
        fight = preparation.ready_to_play(fight)
    if job.party_state:
        fight = seated(system, codec.load(job.rules, codec.FORMAT, job.party_state), fight)
    ctx: AnyContext = ActionContext(system, fight, Seat(fight.dn), trial_dice(), job.library)
    if not _has_party_side(fight):
        for name in job.library.names("character")[:READY_MADE_COUNT]:
            roster.enlist(ctx, {"character": name})
    if not any(fighter.side == "party" and fighter.life for fighter in fight.fighters.values()):
        raise Refusal("Everyone in the Party is down, so there is no strength to go by. Heal them, and stock it then.")
    plan = Planner(system, fight, job.library, random.Random(job.seed).randrange).plan(job.hardest_weight)
    hardest = plan.rooms[0]
    filling.stock(ctx, Stock(rooms=(hardest,)))
    return plan, codec.dump(fight_to_forecast(fight, hardest.room))
