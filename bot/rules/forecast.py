"""Playing a fight out many times by the real rules, with every fighter automatic."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import sqrt

from bot.rules.api import AnyFight
from bot.rules.commands import Begin, Command, Next, Resume
from bot.rules.common import events
from bot.rules.dice import Below
from bot.rules.dungeon.model import NO_PROGRESS
from bot.rules.engine import Outcome, apply
from bot.rules.grid import walking
from bot.rules.refusal import Refusal
from bot.rules.state import Seat
from bot.rules.systems import system_of

# A fight that is still going on after this many rounds counts as undecided.
MAX_ROUNDS = 40
# The number of standard deviations that holds 95% of a normal distribution.
_Z_95 = 1.96


@dataclass
class Tally:
    """The results of some fights that were played out."""

    fights: int = 0
    wins: int = 0  # for the Party
    undecided: int = 0
    never_met: int = 0  # the undecided fights in which no die was thrown
    rounds: Counter[int] = field(default_factory=Counter)  # how many fights lasted each number of rounds
    falls: Counter[str] = field(default_factory=Counter)  # in how many fights each fighter fell
    routs: Counter[str] = field(default_factory=Counter)  # in how many each fled or surrendered

    def add(self, other: "Tally") -> None:
        """Add the other's results to these."""
        self.fights += other.fights
        self.wins += other.wins
        self.undecided += other.undecided
        self.never_met += other.never_met
        self.rounds += other.rounds
        self.falls += other.falls
        self.routs += other.routs

    def interval(self) -> tuple[float, float]:
        """Return Wilson's 95% interval for the Party's chance to win."""
        n, p, z = self.fights, self.wins / self.fights, _Z_95
        middle = p + z * z / (2 * n)
        half_width = z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))
        scale = 1 + z * z / n
        return max(0, (middle - half_width) / scale), min(1, (middle + half_width) / scale)

    def length(self, share: float) -> int:
        """Return the number of rounds within which this share of the fights ended."""
        return sorted(self.rounds.elements())[min(self.fights - 1, int(share * self.fights))]


def automate(fight: AnyFight) -> AnyFight:
    """Return a copy of the fight with everyone in the open, and on their own tactic or one that suits them."""
    automatic = fight.draft()
    # Only those who are awake fight, to the end, and with the doors as they stand.
    automatic.dungeon = None
    automatic.progress = NO_PROGRESS
    automatic.sleepers = ()
    automatic.mode = "fight"
    for fighter in automatic.fighters.values():
        fighter.tactic = fighter.tactic or system_of(fight).choices.default_tactic(fighter)
        fighter.tactic_once = False
        fighter.plan = None
        fighter.passing = 0
        fighter.hidden = fighter.unseen = False
    # Resuming is what sets the tactics going in a fight that has begun.
    automatic.paused = "dn" if automatic.round else ""
    if len(automatic.standing_sides()) < 2:
        raise Refusal("A forecast needs someone standing on each side. Add fighters with /encounter add or /join.")
    return automatic


def walled_off(fight: AnyFight) -> list[str]:
    """Return the names of those standing, hidden or not, whom walls keep from every opponent.

    What stops a walk stops a shot and a spell too, since a line of sight could be walked along.
    """
    names = []
    unplaced = [fighter for fighter in fight.fighters.values() if fighter.life]
    while unplaced:
        costs = walking.costs_to_meet(fight.field, unplaced[0].at)
        together = [fighter for fighter in unplaced if costs[fighter.at] < walking.NO_WAY]
        unplaced = [fighter for fighter in unplaced if costs[fighter.at] == walking.NO_WAY]
        if len({fighter.side for fighter in together}) == 1:
            names += [fighter.name for fighter in together]
    return names


def require_contact(fight: AnyFight, *, is_started: bool = True) -> None:
    """Refuse a forecast of a fight in which walls keep everyone from every opponent.

    Typed commands reach only a fight that `is_started`, so the advice for any other is about a draft's panel.
    """
    if len(walled_off(fight)) == sum(fighter.life > 0 for fighter in fight.fighters.values()):
        if is_started:
            advice = "Open a way with /dn terrain, or move someone with /dn place."
        else:
            advice = "On a draft's panel, open a way with Build, or move someone with Tools."
        raise Refusal(f"The sides cannot reach each other: walls part them, so nobody can win. {advice}")


def steps(start: AnyFight, below: Below) -> Iterator[Outcome]:
    """Play on from a state that `automate` gave, and yield each step, until a side has won or `MAX_ROUNDS` are up."""
    fight = start
    last_round = max(1, start.round) + MAX_ROUNDS
    while len(fight.standing_sides()) == 2 and fight.round < last_round:
        outcome = apply(fight, _keep_going(fight), Seat(start.dn), below, narrated=False)
        fight = outcome.fight
        yield outcome


def play_out(start: AnyFight, below: Below) -> Tally:
    """Play one whole fight from a state that `automate` gave."""
    fight = start
    first_round = last_round = max(1, start.round)
    fallen: set[str] = set()
    has_rolled = False
    for outcome in steps(start, below):
        fight = outcome.fight
        has_rolled = has_rolled or bool(outcome.faces)
        fallen.update(event.who for event in outcome.events if isinstance(event, events.Fell))
        last_round = next((event.round for event in outcome.events if type(event) is events.Decided), fight.round)
    sides = fight.standing_sides()
    return Tally(
        fights=1,
        wins=int(sides == {"party"}),
        undecided=int(len(sides) == 2),
        never_met=int(len(sides) == 2 and not has_rolled),
        rounds=Counter([min(MAX_ROUNDS, last_round - first_round + 1)]),
        falls=Counter(fallen),
        routs=Counter(start.fighters.keys() - fight.fighters.keys()),
    )


def _keep_going(fight: AnyFight) -> Command:
    """Return the DN's command that gets the fight moving. A question gets the last answer on offer, which is no."""
    answers = [offer.command for offer in system_of(fight).choices.dn_offers(fight) if offer.group == "question"]
    if answers:
        return answers[-1]
    if fight.paused:
        return Resume()
    return Next() if fight.round else Begin()
