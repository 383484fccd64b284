"""`ActionContext`: one step in the making, as every rule is handed it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic

from bot.rules import catalogue, visibility
from bot.rules.api import FightT, System
from bot.rules.common import events
from bot.rules.dice import Dice
from bot.rules.events import Event, Time
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.rules.scene import Trace
from bot.rules.state import REFEREE, Deed, Fighter, FighterT, Seat
from bot.rules.targets import find_target

# A fight pauses itself after this many rounds in which only plans and tactics have acted.
IDLE_ROUNDS = 2
MAX_DEEDS = 300
MAX_TRACES = 24


def trial_dice(rolled: tuple[int, ...] = ()) -> Dice:
    """Return dice for trying something out. After the faces in `rolled`, every die shows 1."""
    return Dice(lambda sides: 0, rolled)


def _has_standing_plan(fighter: Fighter) -> bool:
    return bool(fighter.life) and fighter.plan is not None and fighter.plan.standing


@dataclass
class ActionContext(Generic[FightT, FighterT]):
    """A draft of the fight, which the rules change freely, with the dice and the events of the step so far.

    A rule may raise `Refusal` at any point, since the draft is then thrown away.
    """

    system: System[FightT, FighterT]
    fight: FightT
    seat: Seat  # who gave the command; `REFEREE` while a plan or a tactic acts
    dice: Dice
    library: Library
    rolled: tuple[int, ...] = ()  # the faces given by hand, for an action that is held until later
    events: list[Event] = field(default_factory=list)
    # The DN waits for nobody until this phase or the round's end, though plans and tactics still act on the way.
    skipping_to: str = ""
    revealed: bool = False  # something hidden has come to light in this step
    # Lets the caller abandon a long step. `emit` and `attempt` call it, as must any other slow loop.
    checkpoint: Callable[[], None] = lambda: None
    # Only whether the command is allowed matters, so no summary is kept, and a rule may skip rolling a blow.
    rehearsing: bool = False
    narrated: bool = False  # someone will read the events, so each is marked with when it happened
    following: bool = False  # the command itself is over, and the fight is going on by itself
    # In a dungeon, the hexes that the Party has crossed since it last looked around, and whether it sneaked.
    trodden: tuple[Hex, ...] = ()
    sneaking: bool = False
    true_field: Field | None = None  # a dungeon's whole map, while the fight's own is only the part that is known

    @property
    def by_dn(self) -> bool:
        """Whether the DN gave the command."""
        return self.seat.user == self.fight.dn

    def target(self, fighter: FighterT, text: str) -> FighterT:
        """Return the fighter in sight that `fighter` means by `text`, or refuse."""
        # A plan holds whole names, and its Goblin must never become Goblin 2 once Goblin has gone.
        target: FighterT = find_target(self.fight, fighter, text, exact=self.seat is REFEREE)
        return target

    def emit(self, event: Event) -> None:
        """Record an event, and its line in the summary if it has one.

        The event becomes secret if its `who` or `whom` is hidden. Those two must be in the fight when this is called.
        """
        self.checkpoint()
        event = visibility.secret_if_hidden(self.fight, event)
        self.events.append(self._with_time(event))
        if not self.rehearsing and (deed := self.public_deed(event)):
            self.fight.deeds = (*self.fight.deeds, deed)[-MAX_DEEDS:]

    def public_deed(self, event: Event) -> Deed | None:
        """Return an event's line in a summary, if it has one. It is made only from what the public is told."""
        summarize = self.system.deeds.get(type(event)) or catalogue.DEEDS.get(type(event))
        if summarize is None or not visibility.is_told(self.fight, event, visibility.PUBLIC):
            return None
        return summarize(visibility.redact(self.fight, event, visibility.PUBLIC))

    def _with_time(self, event: Event) -> Event:
        """Return the event marked with its round and phase, and with whether it followed the command by itself."""
        if not self.narrated:
            return event
        turns = self.system.turns
        phase = turns.stage(self.fight).phase if turns.spans.window == "phase" else ""
        return event.model_copy(update={"during": Time(self.fight.round, phase), "follows": self.following})

    def whisper(self, event: Event) -> None:
        """Record an event that is told only to the DN, and to whoever plays its `who`."""
        self.checkpoint()
        player = self.fight.fighters[event.who].player if event.who else None
        self.events.append(visibility.as_secret(self._with_time(event), also=player))

    def emit_results(self, phase: str = "") -> None:
        """Close the summary of a phase, or of the round if none is named. An empty summary is not told."""
        fight = self.fight
        if fight.deeds:
            self.emit(events.Results(unit=self.system.round_name, round=fight.round, phase=phase, deeds=fight.deeds))
            fight.deeds = ()

    def trace(self, fighter: Fighter, trace: Trace) -> None:
        """Mark a fighter's move or strike on the map. The hidden leave no marks, and a foe none in the fog."""
        dungeon = self.fight.dungeon
        is_fogged = dungeon and dungeon.fog and visibility.knows_whole_map(fighter)
        if is_fogged and not all(at in self.fight.progress.visible for at in trace.hexes):
            return
        if not (fighter.unseen or visibility.is_hidden(self.fight, fighter)):
            self.fight.traces = (*self.fight.traces, trace)[-MAX_TRACES:]

    def next_round(self) -> None:
        """Begin the next round: renew standing plans, drop spent ones, and stop a fight that would run on for ever."""
        fight = self.fight
        fight.stalled = fight.awaited_round < fight.round
        if fight.stalled:
            fight.paused = ""
        elif not fight.paused:
            self._pause_if_unwatched()
        fight.round += 1
        for fighter in fight.fighters.values():
            plan = fighter.plan
            if plan and plan.round < fight.round:
                fighter.plan = replace(plan, round=fight.round, done=frozenset()) if plan.standing else None

    def _pause_if_unwatched(self) -> None:
        """Pause at the end of a round if no person has acted for long, or if plans would run on past a fall."""
        fight = self.fight
        unit = self.system.round_name
        if fight.dungeon and self._would_plans_pass_a_fall():
            fight.paused = "idle"
            self.emit(events.WentIdle(rounds=fight.round - fight.acted_round, unit=unit, why="fall"))
        elif fight.round - fight.acted_round >= IDLE_ROUNDS:
            fight.paused = "idle"
            have_plans_run = any(fighter.player and _has_standing_plan(fighter) for fighter in fight.in_sight())
            self.emit(events.WentIdle(rounds=IDLE_ROUNDS, unit=unit, why="plans" if have_plans_run else ""))

    def _would_plans_pass_a_fall(self) -> bool:
        """Whether a player's fighter has fallen in this step, and all of theirs that stand have standing plans."""
        played = [fighter for fighter in self.fight.in_sight() if fighter.player]
        standing = [fighter for fighter in played if fighter.life]
        if not standing or not all(map(_has_standing_plan, standing)):
            return False
        down = {fighter.name for fighter in played if not fighter.life}
        return any(isinstance(event, events.Fell) and event.who in down for event in self.events)

    def attempt(self, work: Callable[[], object]) -> Refusal | None:
        """Do `work` whole or not at all. If it is refused, put the fight and the events back, and return the refusal.

        The fight and its fighters are restored in place, so the caller's references to them stay good.
        """
        self.checkpoint()
        saved = [(part, part.__dict__.copy()) for part in (self.fight, *self.fight.fighters.values())]
        event_count = len(self.events)
        trodden = self.trodden
        try:
            work()
        except Refusal as refusal:
            for part, attributes in saved:
                part.__dict__ = attributes
            del self.events[event_count:]
            self.trodden = trodden
            return refusal
        return None


AnyContext = ActionContext[Any, Any]
