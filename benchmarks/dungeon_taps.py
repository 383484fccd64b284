"""Counts a player's taps from each cleared room of an adventure into the next, through the real cogs."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bot.rules import prompt
from bot.rules.api import AnyFight, Offer
from bot.rules.commands import Manage, Move
from bot.rules.common.seats import claimable
from bot.rules.dungeon.model import Room
from bot.rules.grid import hexes
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.walking import shortest_path
from bot.rules.state import REFEREE
from bot.rules.systems import system_of
from bot.service.caller import Caller
from tests.support.game import Game

MEMBERS = ("ana", "ben", "cy", "di")  # The first leads.
MAX_TAPS = 8


@dataclass(frozen=True)
class Crossing:
    """The way from one room into the next."""

    rooms: str
    taps: int
    met_foes: bool  # The Party is then at the room's door and fighting. Otherwise its leader stands in the room.


async def stored_fight(table: Game) -> AnyFight:
    """Return the fight of the table's first channel."""
    encounter = await table.bot.service.encounters.require(Caller(table.guild, table.channel, REFEREE))
    fight: AnyFight = encounter.fight
    return fight


def _passable(fight: AnyFight) -> HexSet:
    return fight.field.open_hexes | HexSet([door.at for door in fight.dungeon.doors if door.state != "secret"])


def rooms_on_the_way(fight: AnyFight) -> list[Room]:
    """Return the rooms that are behind no secret door, in the order of the scenario."""
    floor = _passable(fight)
    return [room for room in fight.dungeon.rooms if shortest_path(floor, fight.dungeon.start, room.hexes) is not None]


def _offers(fight: AnyFight, leader: str) -> list[Offer]:
    fighter = fight.fighters[leader]
    return prompt.offers(fight, fighter, fight.controller(fighter), system_of(fight).sheets.starter)


async def _clear(table: Game, leader: str, room: Room) -> None:
    """Have the DN fell a room's foes, and the leader take and use all that is in it."""
    while True:
        fight = await stored_fight(table)
        if fight.has_turns:
            await table.do("dn", "/dn damage target:foes amount:500")
            continue
        if fight.fighters[leader].at not in room.hexes:
            # The fight would have brought the Party in.
            await table.do(MEMBERS[0], f'/move to:"{room.name}"')
            continue
        chores = [offer.command for offer in _offers(fight, leader) if isinstance(offer.command, Manage)]
        chores = [chore for chore in chores if chore.action in ("take", "use") and hexes.parse(chore.at) in room.hexes]
        if not chores:
            return
        await table.do(MEMBERS[0], f"/manage action:{chores[0].action} at:{chores[0].at}")


def _label_towards(fight: AnyFight, leader: str, room: Room) -> str:
    """Return the label of the offered way that is nearest to a room."""
    steps_left = {}
    for offer in _offers(fight, leader):
        if not isinstance(offer.command, Move):
            continue
        if offer.command.to == room.name:
            return offer.label
        if offer.command.to.startswith("beyond "):
            at = hexes.parse(offer.command.to.removeprefix("beyond "))
            assert at is not None
            path = shortest_path(_passable(fight), at, room.hexes)
            if path is not None:
                steps_left[offer.label] = len(path)
    return min(steps_left, key=steps_left.__getitem__)


async def _cross(table: Game, leader: str, start: Room, goal: Room) -> Crossing:
    """Tap Act on the board, and then ways, until the leader is in the room or a fight has begun with its foes."""
    await table.do(MEMBERS[0], "click Act")
    taps = 1
    fight = await stored_fight(table)
    while taps < MAX_TAPS and not fight.has_turns and fight.fighters[leader].at not in goal.hexes:
        await table.do(MEMBERS[0], f"click {_label_towards(fight, leader, goal)}")
        taps += 1
        fight = await stored_fight(table)
    assert goal.name in fight.progress.rooms_seen, f"The Party was stopped on its way to {goal.name}."
    return Crossing(f"{start.name} to {goal.name}", taps, met_foes=fight.has_turns)


async def count_taps(key: str, folder: Path) -> list[Crossing]:
    """Take four players through a built-in adventure, and return each crossing on the way."""
    crossings = []
    async with Game(folder) as table:
        await table.do("dn", f"/encounter start scenario:{key}")
        fight = await stored_fight(table)
        names = claimable(fight)
        for member, name in zip(MEMBERS, names, strict=True):
            await table.do(member, f"/join character:{name}")
        await table.do("dn", "/encounter begin")
        for start, goal in pairwise(rooms_on_the_way(fight)):
            await _clear(table, names[0], start)
            crossings.append(await _cross(table, names[0], start, goal))
    return crossings
