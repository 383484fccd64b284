"""A fight as one viewer may see it. The board, the panels and the map are all built from a `View`."""

from dataclasses import dataclass, replace

from bot.rules import visibility
from bot.rules.api import AnyFight, Stage
from bot.rules.common import actors
from bot.rules.dungeon import knowledge, sights
from bot.rules.emblems import Emblem, emblems
from bot.rules.events import ExactHealth, HealthWord
from bot.rules.grid.hexes import distance, label
from bot.rules.scene import Scene, Side, Token
from bot.rules.state import Fighter, clone
from bot.rules.switches import MAX_NEAR_HEXES, Options
from bot.rules.systems import system_of
from bot.rules.text import join_words
from bot.rules.visibility import PUBLIC

__all__ = ["PUBLIC", "FighterLine", "Line", "View", "as_json", "health_of", "view"]

# The one tag of a woken foe that the Party cannot see.
OUT_OF_SIGHT = "out of sight"
_EXPLORING = Stage(
    "explore", "party", "Exploring", hint="Choose a place, and the Party goes there.", activity="explore"
)
# How full a health bar is drawn for each word, so that the picture tells no more than the word does.
_BAR_FOR_WORD: dict[HealthWord, float | None] = {
    "": None,
    "unhurt": 1,
    "scratched": 0.85,
    "wounded": 0.62,
    "badly wounded": 0.38,
    "near collapse": 0.14,
    "down": 0,
}


@dataclass(frozen=True)
class FighterLine:
    """One fighter's line on the board."""

    name: str
    side: Side
    health: str  # numbers such as "19/30", a word such as "wounded", or empty
    place: str  # a hex; or, while the map is off, "engaged with Ogre", "near" or "far"
    tags: tuple[str, ...]  # its conditions, timed modifiers and other short notes
    down: bool
    awaited: bool
    player: int | None
    emoji: str = ""
    number: int = 0  # the one that ends its name, as in Goblin 2; 0 if there is none
    conditions: tuple[str, ...] = ()  # those of its tags that are conditions


# The name that the first release gave to FighterLine.
Line = FighterLine


@dataclass(frozen=True)
class View:
    """All that one viewer may know of how a fight stands."""

    name: str
    rules: str
    dn: int
    round: int
    window: int
    stage: Stage
    status: str  # "setup", "running", "exploring", "paused", "stalled", "ended", or "between" fights
    winner: Side | None  # the side that is left standing, once the other has fallen
    lines: tuple[FighterLine, ...]
    options: Options
    scene: Scene

    @property
    def people(self) -> list[int]:
        """The members who are awaited."""
        if self.status == "stalled":
            return [self.dn]
        return list(dict.fromkeys(line.player or self.dn for line in self.lines if line.awaited))


def view(fight: AnyFight, viewer: int = PUBLIC) -> View:
    """Return the fight as this member may see it, or by default as the whole channel may."""
    system = system_of(fight)
    known = emblems(fight, viewer)
    awaited = {fighter.name for fighter in actors.awaited(system, fight)}
    lines, tokens = [], []
    for fighter in system.turns.order(fight):
        if fighter.name in known:
            line, token = _show_fighter(fight, fighter, known[fighter.name], viewer, awaited=fighter.name in awaited)
            lines.append(line)
            if visibility.sees_place_of(fight, fighter, viewer):
                tokens.append(token)
            else:
                # A change in its health would tell that it stood in an area.
                health = line.health if line.down else ""
                lines[-1] = replace(line, health=health, place="", tags=(OUT_OF_SIGHT,), conditions=())
    winner = _winner(fight, lines)
    if winner:
        # A fight that has been won calls on nobody, though its fighters may still act.
        tokens = [replace(token, awaited=False) for token in tokens]
    return View(
        name=fight.name,
        rules=fight.rules,
        dn=fight.dn,
        round=fight.round,
        window=fight.window,
        stage=stage_of(fight),
        status=_status(fight),
        winner=winner,
        lines=tuple(lines),
        options={**fight.options, "map": False} if fight.is_between_fights else fight.options,
        scene=_scene(fight, viewer, tuple(tokens)),
    )


def stage_of(fight: AnyFight) -> Stage:
    """Say where in the round a fight is, or that the Party is exploring."""
    return _EXPLORING if fight.mode == "explore" else system_of(fight).turns.stage(fight)


def _scene(fight: AnyFight, viewer: int, tokens: tuple[Token, ...]) -> Scene:
    scene = Scene(fight.field, tokens, fight.traces, is_setup=not fight.is_under_way)
    if fight.dungeon is None:
        return scene
    for_dn = viewer == fight.dn
    asleep = [each for each in fight.sleepers if each.life] if for_dn else knowledge.peaceful_in_view(fight)
    return replace(
        scene,
        field=fight.field if for_dn else knowledge.known_field(fight, *(token.at for token in tokens)),
        tokens=(*tokens, *_sleeper_tokens(fight, asleep, viewer)),
        is_exploring=fight.mode == "explore",
        landmarks=sights.landmarks(fight, for_dn=for_dn),
        fog=sights.fog(fight, for_dn=for_dn),
    )


def _sleeper_tokens(fight: AnyFight, asleep: list[Fighter], viewer: int) -> list[Token]:
    if not asleep:
        return []
    with_sleepers = clone(fight)
    with_sleepers.fighters = {**fight.fighters, **{sleeper.name: sleeper for sleeper in asleep}}
    known = emblems(with_sleepers, viewer)
    tokens = [_show_fighter(with_sleepers, each, known[each.name], viewer, awaited=False)[1] for each in asleep]
    return [replace(token, asleep=True, peaceful=each.peaceful) for token, each in zip(tokens, asleep, strict=True)]


def health_of(fight: AnyFight, fighter: Fighter, viewer: int) -> tuple[str, float | None]:
    """Return a fighter's health as the viewer may see it: in text, and as how full to draw its bar, if at all."""
    health = visibility.visible_health(fight, ExactHealth(fighter.side, fighter.life, fighter.max_life), viewer)
    if isinstance(health, ExactHealth):
        return f"{health.life}/{health.maximum}", health.life / health.maximum
    return health, _BAR_FOR_WORD[health]


def _show_fighter(
    fight: AnyFight, fighter: Fighter, emblem: Emblem, viewer: int, *, awaited: bool
) -> tuple[FighterLine, Token]:
    health, bar = health_of(fight, fighter, viewer)
    down = not fighter.life
    conditions = () if down else tuple(system_of(fight).conditions_shown(fight, fighter))
    line = FighterLine(
        name=fighter.name,
        side=fighter.side,
        health=health,
        place=label(fighter.at) if fight.has_map else _nearness(fight, fighter),
        tags=(*conditions, *_notes(fight, fighter, viewer)),
        down=down,
        awaited=awaited,
        player=fighter.player,
        emoji=emblem.emoji,
        number=emblem.number,
        conditions=conditions,
    )
    token = Token(
        name=fighter.name,
        side=fighter.side,
        at=fighter.at,
        facing=fighter.facing,
        health=bar,
        down=down,
        hidden=visibility.is_hidden(fight, fighter),
        awaited=awaited,
        conditions=conditions,
        emoji=emblem.emoji,
        number=emblem.number,
        big=emblem.big,
    )
    return line, token


def _notes(fight: AnyFight, fighter: Fighter, viewer: int) -> tuple[str, ...]:
    """Return those of a fighter's tags that are not conditions."""
    tags: list[str] = []
    if fighter.life and not fight.ended and fight.has_turns:
        tags += system_of(fight).board_notes(fight, fighter)
    tags += [str(modifier) for modifier in fighter.modifiers if modifier.rounds]
    if fighter.away:
        tags.append("away")
    if visibility.is_hidden(fight, fighter):
        tags.append("hidden")
    if fighter.tactic and not fighter.tactic_once and visibility.sees_tactics(fight, viewer):
        tags.append(f"auto: {fighter.tactic}")
    return tuple(tags)


def _nearness(fight: AnyFight, fighter: Fighter) -> str:
    """Say how near a fighter is to its opponents, for a table that plays without the map."""
    distances = {opponent.name: distance(opponent.at, fighter.at) for opponent in fight.opponents(fighter)}
    if not distances or not fighter.life:
        return ""
    if engaged := [name for name, steps in distances.items() if steps == 1]:
        return f"engaged with {join_words(engaged, most=3)}"
    return "near" if min(distances.values()) <= MAX_NEAR_HEXES else "far"


def _status(fight: AnyFight) -> str:
    if fight.ended:
        return "ended"
    if fight.is_between_fights:
        return "between"
    if not fight.is_under_way:
        return "setup"
    if fight.paused:
        return "paused"
    if fight.mode == "explore":
        return "exploring"
    return "stalled" if fight.stalled else "running"


def _winner(fight: AnyFight, lines: list[FighterLine]) -> Side | None:
    """Return the only side that stands. A side that never had an opponent has not won."""
    sides = fight.standing_sides()
    beaten = {*fight.routed, *(line.side for line in lines if line.down)}
    if len(sides) == 1 and beaten - sides:
        return sides.pop()
    return None


def as_json(fight: AnyFight) -> dict[str, object]:
    """Return the DN's view as plain data, which is the `state` that `hexmarshal play --json` prints."""
    system = system_of(fight)
    stage = stage_of(fight)
    fighters = {name: _fighter_as_json(fight, fighter) for name, fighter in fight.fighters.items()}
    for sleeper in fight.sleepers:
        fighters[sleeper.name] = _fighter_as_json(fight, sleeper) | {"asleep": True}
    state: dict[str, object] = {
        "round": fight.round,
        "phase": stage.phase if fight.is_under_way else "setup",
        "side": stage.side if fight.round else None,
        "waiting": [fighter.name for fighter in actors.awaited(system, fight)],
        "fighters": fighters,
    }
    return state | {"map": sights.map_as_json(fight)} if fight.dungeon else state


def _fighter_as_json(fight: AnyFight, fighter: Fighter) -> dict[str, object]:
    conditions = list(fighter.conditions)
    if visibility.is_hidden(fight, fighter):
        conditions.append("hidden")
    figures = system_of(fight).json_figures(fight, fighter)
    return {"at": label(fighter.at), "life": fighter.life, "conditions": conditions, **figures}
