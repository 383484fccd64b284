"""Measures how often play-by-chat calls on each person: four players against six automatic foes, 15 hexes away."""

import random
from dataclasses import dataclass

from benchmarks.forecast import four_against_six
from benchmarks.report import Report
from bot.rules import commands, scenario
from bot.rules.api import AnyFight, AnySystem
from bot.rules.common import actors
from bot.rules.engine import apply
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter, Plan, Seat
from bot.rules.systems import SYSTEMS

FIGHTS = 200
MAX_ROUNDS = 60
TARGET_VISITS = 1.5  # for each standing player in a round
TARGET_DN_INPUTS = 2  # in a round
DN = Seat(1)


@dataclass
class Totals:
    """What happened, summed over all the fights."""

    visits: int = 0  # the times that a player was awaited
    handed_back: int = 0  # the times that a plan was returned to its player
    player_rounds: int = 0  # the rounds in which a player's fighter stood, counted for each player
    dn_inputs: int = 0
    rounds: int = 0


class SimulatedTable:
    """A DN and four players, who play one fight and add what it asked of them to `totals`."""

    def __init__(self, system: AnySystem, seed: int, totals: Totals, *, use_plans: bool) -> None:
        self.system = system
        self.totals = totals
        self.use_plans = use_plans
        self.random_below = random.Random(seed).randrange
        self.fight: AnyFight = scenario.build(system, four_against_six(system), DN.user, system.sheets.starter, {}, {})
        party = [fighter for fighter in self.fight.fighters.values() if fighter.side == "party"]
        for user, fighter in enumerate(party, start=DN.user + 1):
            fighter.player = user

    def try_command(self, command: commands.Command, seat: Seat = DN) -> bool:
        """Apply a command, and return whether the rules accepted it."""
        try:
            outcome = apply(self.fight, command, seat, self.random_below)
        except Refusal:
            return False
        self.fight = outcome.fight
        if seat is DN:
            self.totals.dn_inputs += 1
        self.totals.handed_back += sum(event.kind == "handed_back" for event in outcome.events)
        return True

    def is_awaited(self, name: str) -> bool:
        return any(fighter.name == name for fighter in actors.awaited(self.system, self.fight))

    def act_by_hand(self, name: str, seat: Seat) -> None:
        """Do everything that this decision window asks of the fighter, in one visit."""
        window = self.fight.window
        while self.fight.window == window and self.is_awaited(name):
            for command in self.system.choices.tactic_commands(self.fight, self.fight.fighters[name], "brute"):
                if self.try_command(command, seat):
                    break
            else:
                self.try_command(commands.Done(actor=name), seat)

    def visit(self, fighter: Fighter) -> None:
        """Answer for an awaited player: plan to attack the nearest foe, or else act by hand."""
        self.totals.visits += 1
        seat = Seat(self.fight.controller(fighter))
        foe = self.fight.nearest(fighter)
        assert foe is not None
        plan = fighter.plan
        # Planning again what was just handed back would only be handed back again.
        was_handed_back = plan is not None and plan.handed_back == self.fight.window and plan.strike == foe.name
        if self.use_plans and not was_handed_back:
            attack = commands.SetPlan(plan=Plan(move=foe.name, strike=foe.name))
            if self.try_command(attack, seat):
                return
        self.act_by_hand(fighter.name, seat)

    def play(self) -> None:
        """Play until only one side stands, or until `MAX_ROUNDS`."""
        self.try_command(commands.Auto())
        self.try_command(commands.Begin())
        player_rounds: set[tuple[int, str]] = set()
        while len(self.fight.standing_sides()) == 2 and self.fight.round < MAX_ROUNDS:
            for fighter in self.fight.fighters.values():
                if fighter.player and fighter.life:
                    player_rounds.add((self.fight.round, fighter.name))
            awaited = actors.awaited(self.system, self.fight)
            if awaited and awaited[0].player:
                self.visit(awaited[0])
            else:
                self.try_command(commands.Resume() if self.fight.paused else commands.Next())
        self.try_command(commands.End())
        self.totals.player_rounds += len(player_rounds)
        self.totals.rounds += max(round_number for round_number, _ in player_rounds)


def measure(system: AnySystem, *, use_plans: bool) -> Totals:
    """Play `FIGHTS` fights, each with its own seed, and return their totals."""
    totals = Totals()
    for seed in range(FIGHTS):
        SimulatedTable(system, seed, totals, use_plans=use_plans).play()
    return totals


def main() -> None:
    report = Report(f"Pace: {FIGHTS} fights each way. A visit is each time that a player is awaited.")
    for system in SYSTEMS.values():
        with_plans = measure(system, use_plans=True)
        without_plans = measure(system, use_plans=False)

        visits = with_plans.visits / with_plans.player_rounds
        work = f"{system.title}: visits a standing player a {system.round_name}, with plans"
        report.check(work, f"{visits:.2f}", str(TARGET_VISITS), visits <= TARGET_VISITS)
        report.note("Of those, hand-backs", f"{with_plans.handed_back / with_plans.player_rounds:.2f}")
        report.note("Without plans", f"{without_plans.visits / without_plans.player_rounds:.2f}")

        dn_inputs = with_plans.dn_inputs / with_plans.rounds
        work = f"{system.title}: the DN's inputs a {system.round_name}"
        report.check(work, f"{dn_inputs:.2f}", str(TARGET_DN_INPUTS), dn_inputs <= TARGET_DN_INPUTS)
    report.exit()


if __name__ == "__main__":
    main()
