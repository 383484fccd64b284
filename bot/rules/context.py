"""One step in the making: a draft of the fight, the dice, and the events so far."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic

from bot.rules import names
from bot.rules.api import S, System
from bot.rules.dice import Dice
from bot.rules.events import Event
from bot.rules.parsing import Library
from bot.rules.refusal import Refusal
from bot.rules.scene import Trace
from bot.rules.state import REFEREE, F, Fighter, Seat
from bot.rules.text import fold_name

NEAREST = "nearest"
IDLE_ROUNDS = 2
_NEAREST = {"nearest", "nearestfoe", "thenearestfoe", "thenearest", "nearestenemy", "closest"}
_SELF = {"me", "self", "myself"}
RESERVED_NAMES = _NEAREST | _SELF | {"away", "flee", "all", "everyone", "foes", "party"}


def is_nearest(text: str) -> bool:
    return fold_name(text) in _NEAREST


def find_target(fight: S, fighter: F, text: str, *, whole: bool = False) -> F:
    """Whom `fighter` means. Nobody can aim at the hidden, so this never betrays them."""
    found: F | None = fight.fighters.get(text)
    if found is not None and not found.hidden:
        return found
    if fold_name(text) in _SELF or fold_name(text) == fold_name(fighter.name):
        return fighter
    if is_nearest(text):
        nearest: F | None = fight.nearest(fighter)
        if nearest is None:
            raise Refusal(f"{fighter.name} sees no opponent standing. Name someone, or use /done.")
        return nearest
    if whole:
        raise Refusal(f"{text} is no longer in sight. Choose again.")
    picked: F = fight.fighters[names.resolve(text, [f.name for f in fight.seen()], "fighter in sight")]
    return picked


@dataclass
class ActionContext(Generic[S, F]):
    system: System[S, F]
    fight: S
    seat: Seat
    dice: Dice
    library: Library
    rolled: tuple[int, ...] = ()  # the faces given by hand, for an action that is held until later
    events: list[Event] = field(default_factory=list)
    # The DN waits for nobody until this phase or the round's end, though plans and tactics still act on the way.
    skipping_to: str = ""
    revealed: bool = False  # something hidden came to light

    @property
    def by_dn(self) -> bool:
        return self.seat.user == self.fight.dn

    def target(self, fighter: F, text: str) -> F:
        # A plan's Goblin must never become Goblin 2.
        return find_target(self.fight, fighter, text, whole=self.seat is REFEREE)

    def emit(self, kind: str, who: Fighter | None = None, whom: Fighter | None = None, **facts: Any) -> Event:
        event = Event(kind, who.name if who else "", whom.name if whom else "", facts)
        if (who and who.hidden) or (whom and whom.hidden):
            players = {f.player for f in (who, whom) if f and f.hidden}
            event.secret, event.also = True, players.pop() if len(players) == 1 else None
        self.events.append(event)
        return event

    def whisper(self, kind: str, who: Fighter, **facts: Any) -> None:
        """Tell only the DN and whoever plays this fighter."""
        self.events.append(Event(kind, who.name, "", facts, True, who.player))

    def deed(self, who: Fighter, verb: str, whom: Fighter | None = None, tail: str = "") -> None:
        """Note a line for the results embed."""
        if not who.hidden and not (whom and whom.hidden):
            self.fight.deeds = (*self.fight.deeds[-299:], (who.name, verb, whom.name if whom else "", tail))

    def results(self, title: str) -> None:
        if self.fight.deeds:
            self.emit("results", title=title, deeds=self.fight.deeds)
            self.fight.deeds = ()

    def trace(self, who: Fighter, trace: Trace) -> None:
        if not who.hidden:
            self.fight.traces = (*self.fight.traces[-5:], trace)

    def next_round(self) -> None:
        fight = self.fight
        fight.stalled = fight.awaited_round < fight.round
        if fight.stalled:
            fight.paused = ""
        elif fight.round - fight.acted_round >= IDLE_ROUNDS and not fight.paused:
            fight.paused = "idle"
            self.emit("idle", rounds=f"{IDLE_ROUNDS} {self.system.round_name}s")
        fight.round += 1
        for fighter in fight.fighters.values():
            plan = fighter.plan
            if plan and plan.round < fight.round:
                fighter.plan = replace(plan, round=fight.round, done=frozenset()) if plan.standing else None

    def attempt(self, work: Callable[[], object]) -> Refusal | None:
        """Do `work` whole or not at all."""
        before = [(thing, thing.__dict__.copy()) for thing in (self.fight, *self.fight.fighters.values())]
        told = len(self.events)
        try:
            work()
        except Refusal as refusal:
            for thing, fields in before:
                thing.__dict__ = fields
            del self.events[told:]
            return refusal
        return None


AnyContext = ActionContext[Any, Any]
