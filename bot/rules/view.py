"""The only place that hides things. Everything shown is built from what these functions name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.rules.api import AnyFight, Stage
from bot.rules.common import actors
from bot.rules.events import Event
from bot.rules.grid.hexes import distance, label
from bot.rules.scene import Scene, Side, Token
from bot.rules.state import Fighter, clone
from bot.rules.switches import NEAR, Options
from bot.rules.systems import system_of
from bot.rules.text import join_words

# The viewer of anything posted in the channel.
PUBLIC = -1
# Above this share of its maximum: the word, and how full the bar is drawn.
_HEALTH = ((0.75, "scratched", 0.85), (0.5, "wounded", 0.62), (0.25, "badly wounded", 0.38), (0, "near collapse", 0.14))


@dataclass(frozen=True)
class FighterLine:
    """One fighter on the board."""

    name: str
    side: Side
    health: str
    place: str  # a hex, or with the map off "engaged with Ogre", "near" or "far"
    tags: tuple[str, ...]
    down: bool
    awaited: bool
    player: int | None


@dataclass(frozen=True)
class View:
    name: str
    rules: str
    dn: int
    round: int
    window: int
    stage: Stage
    status: str  # "setup", "running", "paused", "stalled" or "ended"
    winner: Side | None
    lines: tuple[FighterLine, ...]
    options: Options
    scene: Scene

    @property
    def people(self) -> list[int]:
        """The members who are awaited."""
        if self.status == "stalled":
            return [self.dn]
        return list(dict.fromkeys(line.player or self.dn for line in self.lines if line.awaited))


def sees_health(fight: AnyFight, side: str, viewer: int) -> bool:
    return viewer == fight.dn or side == "party" or fight.options["foe_health"] == "numbers"


def health(fight: AnyFight, side: str, life: int, most: int, viewer: int) -> tuple[str, float | None]:
    if sees_health(fight, side, viewer):
        return f"{life}/{most}", life / most
    if not life:
        return "down", 0
    if fight.options["foe_health"] == "nothing":
        return "", None
    if life == most:
        return "unhurt", 1
    return next((word, bar) for share, word, bar in _HEALTH if life / most > share)


def in_sight(fight: AnyFight, actor: Fighter | None = None) -> AnyFight:
    """The fight without the hidden, other than the one who is acting."""
    seen = clone(fight)
    seen.fighters = {name: f for name, f in fight.fighters.items() if not f.hidden or f is actor}
    return seen


def _nearness(fight: AnyFight, fighter: Fighter) -> str:
    gaps = {f.name: distance(f.at, fighter.at) for f in fight.opponents(fighter)}
    if not gaps or not fighter.life:
        return ""
    if engaged := [name for name, steps in gaps.items() if steps == 1]:
        return f"engaged with {join_words(engaged, most=3)}"
    return "near" if min(gaps.values()) <= NEAR else "far"


def view(fight: AnyFight, viewer: int = PUBLIC) -> View:
    system = system_of(fight)
    known = {f.name for f in actors.known(fight, viewer)}
    waiting = {f.name for f in actors.awaited(system, fight)}
    lines, tokens = [], []
    for f in system.turns.order(fight):
        if f.name not in known:
            continue
        words, bar = health(fight, f.side, f.life, f.max_life, viewer)
        conditions = tuple(f.conditions) if f.life else ()
        tags = [*conditions, *(system.notes(fight, f) if f.life and not fight.ended else ())]
        tags += [str(m) for m in f.modifiers if m.rounds] + ["away"] * f.away + ["hidden"] * f.hidden
        tags += [f"auto: {f.tactic}"] if f.tactic and not f.tactic_once and viewer == fight.dn else []
        place = label(f.at) if fight.options["map"] else _nearness(fight, f)
        lines.append(FighterLine(f.name, f.side, words, place, tuple(tags), not f.life, f.name in waiting, f.player))
        tokens.append(Token(f.name, f.side, f.at, f.facing, bar, not f.life, f.hidden, f.name in waiting, conditions))
    sides = fight.standing_sides()
    fallen = any(line.down and line.side not in sides for line in lines)
    status = "ended" if fight.ended else "paused" if fight.paused else "stalled" if fight.stalled else "running"
    return View(
        name=fight.name,
        rules=fight.rules,
        dn=fight.dn,
        round=fight.round,
        window=fight.window,
        stage=system.turns.stage(fight),
        status=status if fight.round or fight.ended else "setup",
        winner=sides.pop() if len(sides) == 1 and fallen else None,
        lines=tuple(lines),
        options=fight.options,
        scene=Scene(fight.field, tuple(tokens), fight.traces),
    )


def visible_events(fight: AnyFight, events: Iterable[Event], viewer: int = PUBLIC) -> list[Event]:
    """The events that this viewer may know of, with health and places as they may see them."""
    found = []
    for event in events:
        if event.secret and viewer not in (fight.dn, event.also):
            continue
        facts = dict(event.facts)
        if "health" in facts:
            side, life, most = facts["health"]
            facts["health"] = health(fight, side, life, most, viewer)[0]
        if "at" in facts:
            facts["at"] = label(facts["at"]) if fight.options["map"] else ""
        if not fight.options["map"]:
            facts["places"], facts["feet"] = [], True
        found.append(replace(event, facts=facts))
    return found


def as_json(fight: AnyFight) -> dict[str, object]:
    """The DN's view as plain data."""
    system = system_of(fight)
    stage = system.turns.stage(fight)
    fighters = {
        f.name: {
            "at": label(f.at),
            "life": f.life,
            "conditions": [*f.conditions, *["hidden"] * f.hidden],
            **system.figures(fight, f),
        }
        for f in fight.fighters.values()
    }
    return {
        "round": fight.round,
        "phase": stage.phase if fight.round else "setup",
        "side": stage.side if fight.round else None,
        "waiting": [f.name for f in actors.awaited(system, fight)],
        "fighters": fighters,
    }
