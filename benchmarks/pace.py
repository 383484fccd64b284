"""How often play-by-chat calls on each person: four players against six automatic foes, 15 hexes off."""

import random
from dataclasses import dataclass

from benchmarks.forecast import four_against_six
from benchmarks.report import Report
from bot.rules import commands as c
from bot.rules import scenario
from bot.rules.api import AnyFight, AnySystem
from bot.rules.common import actors
from bot.rules.engine import apply
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter, Plan, Seat
from bot.rules.systems import SYSTEMS

FIGHTS = 200
DN = Seat(1)


@dataclass
class Count:
    visits: int = 0
    handed_back: int = 0
    player_rounds: int = 0  # in which that player stood
    dn_inputs: int = 0
    rounds: int = 0


class Table:
    def __init__(self, system: AnySystem, seed: int, count: Count) -> None:
        self.system, self.count, self.below = system, count, random.Random(seed).randrange
        self.fight: AnyFight = scenario.build(system, four_against_six(system), DN.user, system.sheets.starter, {}, {})
        for user, fighter in enumerate(f for f in self.fight.fighters.values() if f.side == "party"):
            fighter.player = user + 2

    def do(self, command: c.Command, seat: Seat = DN) -> bool:
        try:
            outcome = apply(self.fight, command, seat, self.below)
        except Refusal:
            return False
        self.fight = outcome.fight
        self.count.dn_inputs += seat is DN
        self.count.handed_back += sum(event.kind == "handed_back" for event in outcome.events)
        return True

    def by_hand(self, name: str, seat: Seat) -> None:
        """Everything that this window asks of the fighter, in one visit."""
        window = self.fight.window
        while self.fight.window == window and name in [f.name for f in actors.awaited(self.system, self.fight)]:
            tries = self.system.choices.tactic(self.fight, self.fight.fighters[name], "brute")
            if not any(self.do(command, seat) for command in tries):
                self.do(c.Done(actor=name), seat)

    def visit(self, fighter: Fighter, planning: bool) -> None:
        self.count.visits += 1
        seat, foe = Seat(self.fight.person(fighter)), self.fight.nearest(fighter)
        assert foe is not None
        stuck = (
            fighter.plan is not None
            and fighter.plan.handed_back == self.fight.window
            and fighter.plan.strike == foe.name
        )
        # Planning again what was just handed back would only be handed back again.
        if stuck or not (planning and self.do(c.SetPlan(plan=Plan(move=foe.name, strike=foe.name)), seat)):
            self.by_hand(fighter.name, seat)

    def play(self, planning: bool) -> None:
        self.do(c.Auto())
        self.do(c.Begin())
        stood = set()
        while len(self.fight.standing_sides()) == 2 and self.fight.round < 60:
            stood |= {(self.fight.round, f.name) for f in self.fight.fighters.values() if f.player and f.life}
            waiting = actors.awaited(self.system, self.fight)
            if waiting and waiting[0].player:
                self.visit(waiting[0], planning)
            else:
                self.do(c.Resume() if self.fight.paused else c.Next())
        self.do(c.End())
        self.count.player_rounds += len(stood)
        self.count.rounds += max(number for number, _ in stood)


def measure(system: AnySystem, planning: bool) -> Count:
    count = Count()
    for seed in range(FIGHTS):
        Table(system, seed, count).play(planning)
    return count


def main() -> None:
    report = Report(f"Pace: {FIGHTS} fights each way. A visit is each time that a player is awaited.")
    for system in SYSTEMS.values():
        planned, plain, unit = measure(system, True), measure(system, False), system.round_name
        visits, inputs = planned.visits / planned.player_rounds, planned.dn_inputs / planned.rounds
        report.check(
            f"{system.title}: visits a standing player a {unit}, with plans", f"{visits:.2f}", "1.5", visits <= 1.5
        )
        report.note("Of those, hand-backs", f"{planned.handed_back / planned.player_rounds:.2f}")
        report.note("Without plans", f"{plain.visits / plain.player_rounds:.2f}")
        report.check(f"{system.title}: the DN's inputs a {unit}", f"{inputs:.2f}", "2", inputs <= 2)
    report.exit()


if __name__ == "__main__":
    main()
