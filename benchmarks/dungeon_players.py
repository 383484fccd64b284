"""Scripted players, who take a Party through a dungeon straight against the rules, each from a seat of their own.

They choose among what Act offers, and in a fight they try what the tactic `cunning` would on what the Party can see.
Whenever none of them can move play on, the DN does, and that is counted.
"""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal
from unittest.mock import patch

from bot.rules import commands, prompt, scenario, visibility
from bot.rules.api import AnyFight, AnySystem, CheckResult
from bot.rules.commands import Cast, Command, Done, Manage, Move
from bot.rules.common import actors
from bot.rules.dungeon import events, knowledge
from bot.rules.engine import apply
from bot.rules.events import Event
from bot.rules.parsing import Table
from bot.rules.party.commands import Rest
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter, Seat
from bot.rules.systems import SYSTEMS

DN = Seat(100)
MAX_STEPS = 2000  # A run that takes more counts as stuck.
# The Party rests when someone is down, or when it has less than this share of its health.
REST_BELOW = 0.6
# After one of these, a way that led nowhere is worth another try.
_NEWS = (
    events.LootTaken,
    events.FeatureUsed,
    events.RoomSeen,
    events.ExploringBegan,
    events.TrapFound,
    events.TrapSprung,
)

Ending = Literal["arrived", "fell", "stuck"]


def adventures() -> dict[str, tuple[AnySystem, Table]]:
    """Return the built-in scenarios that are explored, by key."""
    return {
        key: (system, table)
        for system in SYSTEMS.values()
        for key, table in system.scenarios.items()
        if table.get("explore")
    }


def seat_players(system: AnySystem, table: Table) -> AnyFight:
    """Return a scenario's fight before it begins, with a player for each fighter of the Party."""
    fight: AnyFight = scenario.build(system, table, DN.user, system.sheets.starter, {}, {})
    party = [fighter for fighter in fight.fighters.values() if fighter.side == "party"]
    for user, fighter in enumerate(party, start=DN.user + 1):
        fighter.player = user
    return fight


@contextmanager
def failing_checks(system: AnySystem) -> Iterator[None]:
    """Have every check at a lock, a trap or a secret fail, whatever its dice show."""
    judge_check = system.sheets.judge_check

    def fail(*arguments: Any) -> CheckResult:
        return replace(judge_check(*arguments), passed=False)

    with patch.object(system.sheets, "judge_check", fail):
        yield


@dataclass
class Run:
    """What one Party's visit to a dungeon came to."""

    ending: Ending = "stuck"
    steps: int = 0  # the players' commands
    dn_inputs: Counter[str] = field(default_factory=Counter)  # by what made each necessary
    fight_rounds: list[int] = field(default_factory=list)  # how long each fight lasted
    events: list[Event] = field(default_factory=list)


class Players:
    """The players of one run. `fight` is the dungeon as it stands, and `run` is the record so far."""

    def __init__(self, system: AnySystem, table: Table, seed: int | str) -> None:
        self.system = system
        self.run = Run()
        self._below = random.Random(seed).randrange
        self.fight = seat_players(system, table)
        self._tried: set[str] = set()  # the places gone to since the Party last gained anything
        self._searched: set[str] = set()  # rooms
        self.give(commands.Begin(), DN)

    def play(self) -> Run:
        """Play until the last room is won, the Party has fallen, or nobody knows what to do."""
        while self.run.steps < MAX_STEPS:
            if self.fight.progress.party_fell:
                self.run.ending = "fell"
                break
            if self.has_arrived():
                self.run.ending = "arrived"
                break
            if not self.step():
                break
        return self.run

    def has_arrived(self) -> bool:
        """Whether the Party has entered the dungeon's last room, and no foe stands in it or is awake."""
        fight = self.fight
        last_room = fight.dungeon.rooms[-1]
        if fight.has_turns or last_room.name not in fight.progress.rooms_entered:
            return False
        return not any(foe.life and foe.at in last_room.hexes for foe in fight.sleepers)

    def step(self) -> bool:
        """Give one command, and return whether there was any to give."""
        if self.fight.paused == "dn":
            return self._call_dn(commands.Resume(), "paused")
        if self.fight.has_turns:
            return self._fight()
        return any(self.give(command, seat) for command, seat in self.exploring_choices())

    def give(self, command: Command, seat: Seat) -> bool:
        """Apply a command, and return whether the rules accepted it and anything happened."""
        with suppress(Refusal):
            outcome = apply(self.fight, command, seat, self._below, narrated=False)
            self._record(outcome.events, outcome.fight)
            if seat is not DN:
                self.run.steps += 1
            return bool(outcome.events)
        return False

    def _record(self, new_events: list[Event], fight: AnyFight) -> None:
        self.fight = fight
        self.run.events += new_events
        for event in new_events:
            if isinstance(event, events.FightBegan):
                self.run.fight_rounds.append(1)
            elif isinstance(event, _NEWS):
                self._tried.clear()
        if fight.round:
            self.run.fight_rounds[-1] = fight.round

    def _call_dn(self, command: Command, why: str) -> bool:
        self.run.dn_inputs[why] += 1
        self.run.steps += 1
        return self.give(command, DN)

    def _party(self) -> list[Fighter]:
        return [fighter for fighter in self.fight.fighters.values() if fighter.player]

    # Fighting

    def _fight(self) -> bool:
        fight = self.fight
        if fight.stalled:
            return self._call_dn(commands.Next(), "stalled")
        if fight.paused:
            is_woken = any(self.give(Done(actor=each.name), _seat_of(each)) for each in self._party())
            return is_woken or self._call_dn(commands.Resume(), "idle")
        fighter = next((each for each in actors.awaited(self.system, fight) if each.player), None)
        if fighter is None:
            return self._call_dn(commands.Next(), "awaited")
        known = visibility.without_hidden(fight, fighter)
        choices = self.system.choices.tactic_commands(known, fighter, "cunning") if known.opponents(fighter) else ()
        seat = _seat_of(fighter)
        return any(self.give(command, seat) for command in choices) or self.give(Done(actor=fighter.name), seat)

    # Exploring

    def exploring_choices(self) -> Iterator[tuple[Command, Seat]]:
        """Yield what the players would do next, best first: recover, take and use things, search, and go on."""
        party = self._party()
        standing = [fighter for fighter in party if fighter.life]
        leader = standing[0]
        seat = _seat_of(leader)
        health = sum(fighter.life for fighter in party) / sum(fighter.max_life for fighter in party)
        if len(standing) < len(party) or health < REST_BELOW:
            yield Rest(), seat
        if hurt := {fighter.name for fighter in party if 2 * fighter.life <= fighter.max_life}:
            for healer in standing:
                for command in self._offered(healer):
                    if _is_healing(command, healer, hurt):
                        yield command, _seat_of(healer)

        offered = self._offered(leader)
        for command in offered:
            if isinstance(command, Manage) and command.action in ("take", "use"):
                yield command, seat
        room = next((room.name for room in knowledge.known_rooms(self.fight) if leader.at in room.hexes), "")
        if room and room not in self._searched:
            self._searched.add(room)
            for command in offered:
                if isinstance(command, Manage) and command.action == "search" and not command.at:
                    yield command, seat
        entered = self.fight.progress.rooms_entered
        for command in offered:
            if isinstance(command, Move) and command.to not in self._tried and command.to not in entered:
                self._tried.add(command.to)
                yield command, seat

    def _offered(self, fighter: Fighter) -> list[Command]:
        """Return the commands of Act's candidates. Any that its panel would drop is refused when it is given."""
        return [offer.command for offer in prompt.candidates(self.fight, fighter, self.system.sheets.starter)]


def _seat_of(fighter: Fighter) -> Seat:
    assert fighter.player is not None
    return Seat(fighter.player)


def _is_healing(command: Command, healer: Fighter, hurt: set[str]) -> bool:
    """Whether a command gives a potion, or a spell of the ready-mades that heals, to one of those who are hurt."""
    if isinstance(command, Manage):
        return command.action == "potion" and (command.target or healer.name) in hurt
    return isinstance(command, Cast) and command.spell in ("Mend", "Knit Flesh") and command.target in hurt
