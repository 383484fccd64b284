"""Playing a fight out many times by the real rules."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt

from bot.rules.api import AnyFight
from bot.rules.commands import Begin, Command, Next, Resume
from bot.rules.dice import Below
from bot.rules.engine import apply
from bot.rules.refusal import Refusal
from bot.rules.state import Seat
from bot.rules.systems import system_of

MAX_ROUNDS = 40


@dataclass
class Tally:
    fights: int = 0
    wins: int = 0
    undecided: int = 0
    rounds: Counter[int] = field(default_factory=Counter)
    falls: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.fights += other.fights
        self.wins += other.wins
        self.undecided += other.undecided
        self.rounds += other.rounds
        self.falls += other.falls

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the Party's chance to win."""
        n, p, z = self.fights, self.wins / self.fights, 1.96
        middle, half = p + z * z / (2 * n), z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))
        return max(0, (middle - half) / (1 + z * z / n)), min(1, (middle + half) / (1 + z * z / n))

    def length(self, share: float) -> int:
        """The number of rounds within which this share of the fights ended."""
        return sorted(self.rounds.elements())[min(self.fights - 1, int(share * self.fights))]


def automate(fight: AnyFight) -> AnyFight:
    """Everyone in the open, and on the tactic that they have or that suits them."""
    ready = fight.draft()
    for f in ready.fighters.values():
        f.tactic = f.tactic or system_of(fight).choices.usual_tactic(f)
        f.plan, f.passing, f.hidden, f.tactic_once = None, 0, False, False
    ready.paused = "dn" if ready.round else ""
    if len(ready.standing_sides()) < 2:
        raise Refusal("A forecast needs someone standing on each side. Add fighters with /encounter add or /join.")
    return ready


def play_out(start: AnyFight, below: Below) -> Tally:
    """One whole fight from an `automated` state. The DN's only part is to keep it from pausing."""
    fight, dn = start, Seat(start.dn)
    first = last = max(1, start.round)
    fallen: set[str] = set()
    while len(sides := fight.standing_sides()) == 2 and fight.round < first + MAX_ROUNDS:
        command: Command = Resume() if fight.paused else Next() if fight.round else Begin()
        # A question for the DN gets the last answer on offer, which is no.
        for offer in system_of(fight).choices.for_dn(fight):
            command = offer.command if offer.group == "question" else command
        outcome = apply(fight, command, dn, below)
        fallen.update(event.who for event in outcome.events if event.kind == "fell")
        last = next((e.facts["round"] for e in outcome.events if e.kind == "decided"), outcome.fight.round)
        fight = outcome.fight
    lasted = min(MAX_ROUNDS, last - first + 1)
    return Tally(1, sides == {"party"}, len(sides) == 2, Counter([lasted]), Counter(fallen))
