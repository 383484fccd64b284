"""Attacks and spells that have a radius: where one is aimed, whom it catches, and what it does to them.

A rule system rolls the dice, and hands what they mean for each fighter to `deliver`. Nothing that is worked out here
depends on the hidden, except for `lurkers`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, NamedTuple

from bot.rules import names, visibility
from bot.rules.api import AnyFight, Chances, TargetChances
from bot.rules.commands import Cast, Strike
from bot.rules.common import area_events, area_odds, effects
from bot.rules.common.effects import Aftereffects
from bot.rules.common.placing import NO_HEXES
from bot.rules.context import ActionContext, AnyContext
from bot.rules.grid import hexes
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import Hex, distance
from bot.rules.refusal import Refusal
from bot.rules.scene import Trace
from bot.rules.state import Fight, Fighter, FighterT, Plan
from bot.rules.targets import find_target

MAX_RADIUS = 6  # hexes
MAX_HEXES_OFFERED = 3
# The search for a good hex heeds this many of the nearest fighters, and checks the walls for this many hexes.
_MAX_FIGHTERS_WEIGHED = 24
_MAX_HEXES_TRIED = 12
# Every hex that might catch one of this many nearest fighters is tried. In a larger fight, only the nearest counts.
_MAX_SOUGHT = 3


@dataclass(frozen=True)
class Blast:
    """The shape of a weapon's or a spell's area, wherever it is aimed."""

    name: str  # of the weapon or the spell
    radius: int
    max_range: int  # from its user to the centre
    min_range: int = 0
    helps: bool = False  # it is meant for allies, and catches its user too
    heals: bool = False  # it catches the fallen too


@dataclass(frozen=True)
class Area(Generic[FighterT]):
    """A blast that has been aimed."""

    blast: Blast
    centre: Hex
    whom: str  # the fighter at whom it is aimed; empty if it is aimed at a hex
    caught: list[FighterT]  # those in sight, the nearest to the centre first

    @property
    def aim(self) -> str:
        """What a command's `target` takes to aim it there."""
        return self.whom or hexes.label(self.centre)

    def friends(self, fighter: Fighter) -> list[FighterT]:
        """Return those who are caught and are on this fighter's side."""
        return [other for other in self.caught if other.side == fighter.side]


# Whom it catches


def within(field: Field, centre: Hex, radius: int, fighters: Iterable[FighterT]) -> list[FighterT]:
    """Return those who are within the radius with no wall between them and the centre, the nearest to it first."""
    inside = [
        fighter
        for fighter in fighters
        if distance(centre, fighter.at) <= radius and field.has_line_of_sight(centre, fighter.at)
    ]
    return sorted(inside, key=lambda fighter: distance(centre, fighter.at))


@lru_cache(maxsize=256)
def _circle(centre: Hex, radius: int) -> tuple[Hex, ...]:
    """Return the hexes within the radius on the largest map. Each of a caster's spells asks for much the same."""
    box = Field(hexes.MAX_SIDE, hexes.MAX_SIDE).box(centre, radius)
    return tuple(at for at in box if distance(at, centre) <= radius)


def _liable(user: Fighter, blast: Blast, fighters: Iterable[FighterT]) -> list[FighterT]:
    """Return those of the fighters whom the blast can affect at all."""
    return [other for other in fighters if (other.life or blast.heals) and (blast.helps or other.name != user.name)]


def _known_to(fight: Fight[FighterT], user: Fighter) -> list[FighterT]:
    """Return those in sight, and the user, who comes into sight as it acts."""
    return [
        other
        for other in fight.fighters.values()
        if other.name == user.name or not visibility.is_concealed_from(other, user)
    ]


def _area_at(fight: Fight[FighterT], user: Fighter, blast: Blast, centre: Hex, whom: str = "") -> Area[FighterT]:
    liable = _liable(user, blast, _known_to(fight, user))
    if fight.is_between_fights:
        # Nobody has a place, and everyone is within reach of everyone else.
        return Area(blast, centre, whom, liable)
    return Area(blast, centre, whom, within(fight.field, centre, blast.radius, liable))


def lurkers(ctx: ActionContext[Any, FighterT], user: Fighter, area: Area[FighterT]) -> list[FighterT]:
    """Return the hidden and unseen whom the area catches. No die may be thrown for them, since that would show."""
    others = (other for other in ctx.fight.fighters.values() if other.name != user.name)
    hidden = [other for other in others if visibility.is_concealed_from(other, user)]
    field = ctx.true_field or ctx.fight.field
    return within(field, area.centre, area.blast.radius, _liable(user, area.blast, hidden))


# Aiming


def find_hex(fight: AnyFight, text: str) -> Hex | None:
    """Return the hex on the map that the text names, unless it is the name of someone in sight."""
    at = hexes.parse(names.strip_label(text))
    if at is None or at not in fight.field or names.find_exact(text, (other.name for other in fight.in_sight())):
        return None
    return at


def locate(fight: Fight[FighterT], user: FighterT, blast: Blast, text: str, *, exact: bool = False) -> Area[FighterT]:
    """Return the area around the fighter or the hex that `text` names, whether or not that is in reach.

    With no text, the aim must be beyond doubt. With `exact`, a fighter's name must be given whole.
    """
    if not text:
        return _obvious_area(fight, user, blast)
    at = find_hex(fight, text)
    if at is None:
        target = find_target(fight, user, text, exact=exact)
        return _area_at(fight, user, blast, target.at, target.name)
    if not fight.has_map:
        raise Refusal(f"{NO_HEXES} Aim at a fighter.")
    return _area_at(fight, user, blast, at)


def _obvious_area(fight: Fight[FighterT], user: FighterT, blast: Blast) -> Area[FighterT]:
    if blast.helps or not blast.max_range or fight.is_between_fights:
        return _area_at(fight, user, blast, user.at, user.name)
    in_reach = [other for other in fight.opponents(user) if _reaches(fight, user, blast, other.at)]
    if len(in_reach) != 1:
        raise Refusal(f"{blast.name} catches everyone around its aim. Say where with the option target.")
    return _area_at(fight, user, blast, in_reach[0].at, in_reach[0].name)


def _reaches(fight: AnyFight, user: Fighter, blast: Blast, centre: Hex) -> bool:
    if fight.is_between_fights:
        return blast.max_range > 0 or centre == user.at
    field = fight.field
    is_in_range = blast.min_range <= distance(user.at, centre) <= blast.max_range
    return is_in_range and centre not in field.walls and field.has_line_of_sight(user.at, centre)


def require_reach(fight: AnyFight, user: Fighter, area: Area[Any]) -> None:
    """Refuse an aim that is out of range, in or behind a wall, or at one of the fallen."""
    blast = area.blast
    if area.whom and not (blast.heals or fight.fighters[area.whom].life):
        raise Refusal(f"{area.whom} is down already. Choose another target, or use /done.")
    if _reaches(fight, user, blast, area.centre):
        return
    steps = distance(user.at, area.centre)
    if steps > blast.max_range == 0:
        raise Refusal(f"{blast.name} spreads from {user.name}, and is not aimed. Use target:me.")
    if steps > blast.max_range:
        raise Refusal(
            f"Out of range: {area.aim} is {fight.describe_distance(steps)} away, and {blast.name} reaches "
            f"{fight.describe_distance(blast.max_range)}. Aim nearer, or get closer."
        )
    if steps < blast.min_range:
        raise Refusal(f"A missile never strikes as close as {area.aim}. Aim farther off.")
    if area.centre in fight.field.walls:
        raise Refusal(f"{area.aim} is a wall. Aim beside it.")
    raise Refusal(f"A wall blocks the line to {area.aim}. Aim elsewhere, or move first.")


# The aims that are worth offering


def _is_wanted(user: Fighter, blast: Blast, other: Fighter) -> bool:
    """Whether the user would wish the blast on this fighter."""
    if not blast.helps:
        return other.side != user.side
    return other.side == user.side and (not blast.heals or other.life < other.max_life)


def _worth(user: Fighter, blast: Blast, other: Fighter) -> int:
    """Return what it counts to catch this fighter. Someone on the wrong side outweighs someone who is wanted."""
    if _is_wanted(user, blast, other):
        return 2
    return 0 if blast.helps and other.side == user.side else -3


def aims(fight: Fight[FighterT], user: FighterT, blast: Blast) -> list[Area[FighterT]]:
    """Return the legal aims that catch someone whom the blast is meant for, the best first.

    There is one at each such fighter in reach, and one around the user if the blast reaches no farther than its
    neighbours. A hex is among them only if it does better than all of those.
    """
    liable = _liable(user, blast, _known_to(fight, user))
    wanted = [other for other in liable if _is_wanted(user, blast, other)]
    if fight.is_between_fights:
        return [_area_at(fight, user, blast, user.at, user.name)] if wanted else []
    centres = {other.name: other.at for other in sorted(wanted, key=lambda other: distance(user.at, other.at))}
    if blast.max_range <= 1:
        centres[user.name] = user.at

    def worth(area: Area[FighterT]) -> int:
        return sum(_worth(user, blast, other) for other in area.caught)

    def useful_areas(places: Iterable[tuple[str, Hex]]) -> list[Area[FighterT]]:
        areas = [
            Area(blast, centre, whom, within(fight.field, centre, blast.radius, liable))
            for whom, centre in places
            if _reaches(fight, user, blast, centre)
        ]
        useful = [area for area in areas if any(_is_wanted(user, blast, other) for other in area.caught)]
        return sorted(useful, key=worth, reverse=True)

    at_fighters = useful_areas(centres.items())
    is_perfect = bool(at_fighters) and worth(at_fighters[0]) == sum(_worth(user, blast, other) for other in wanted)
    if is_perfect or not wanted or not fight.has_map:
        return at_fighters
    at_hexes: dict[frozenset[str], Area[FighterT]] = {}
    candidates = [*_promising_hexes(fight, user, blast, liable), *_hexes_that_catch(fight, user, blast, wanted)]
    for area in useful_areas(("", at) for at in candidates):
        if not at_fighters or worth(area) > worth(at_fighters[0]):
            at_hexes.setdefault(frozenset(other.name for other in area.caught), area)
    return [*list(at_hexes.values())[:MAX_HEXES_OFFERED], *at_fighters]


def has_aim(fight: Fight[FighterT], user: FighterT, blasts: Iterable[Blast]) -> bool:
    """Whether the user could catch someone whom one of the blasts is meant for, even with only its edge.

    This decides who is awaited, so it must be quick in a crowd. It tries only the blast of each kind that reaches
    farthest, on the nearest few. If it is true, that blast has `aims`.
    """
    if fight.dungeon:
        fight = visibility.without_hidden(fight, user)
    by_reach = sorted(blasts, key=lambda blast: blast.max_range + blast.radius)
    for blast in {(blast.helps, blast.heals): blast for blast in by_reach}.values():
        wanted = [other for other in _liable(user, blast, _known_to(fight, user)) if _is_wanted(user, blast, other)]
        if blast.max_range <= 1 and not blast.min_range and within(fight.field, user.at, blast.radius, wanted):
            return True
        if fight.has_map and next(_hexes_that_catch(fight, user, blast, wanted), None) is not None:
            return True
    return False


def _hexes_that_catch(fight: AnyFight, user: Fighter, blast: Blast, wanted: list[FighterT]) -> Iterator[Hex]:
    """Yield one hex in reach from which the blast catches each of the nearest few, if there is such a hex."""
    count = _MAX_SOUGHT if len(fight.fighters) <= _MAX_FIGHTERS_WEIGHED else 1
    for other in sorted(wanted, key=lambda other: distance(user.at, other.at))[:count]:
        if distance(user.at, other.at) > blast.max_range + blast.radius:
            return
        for at in _circle(other.at, blast.radius):
            if at in fight.field and _reaches(fight, user, blast, at) and fight.field.has_line_of_sight(at, other.at):
                yield at
                break


def _promising_hexes(fight: AnyFight, user: Fighter, blast: Blast, liable: list[FighterT]) -> list[Hex]:
    """Return a few hexes in reach from which the blast would do best, if no wall sheltered anyone."""
    nearby = [other for other in liable if distance(user.at, other.at) <= blast.max_range + blast.radius]
    nearby.sort(key=lambda other: distance(user.at, other.at))
    worths: Counter[Hex] = Counter()
    for other in nearby[:_MAX_FIGHTERS_WEIGHED]:
        worth = _worth(user, blast, other)
        for at in _circle(other.at, blast.radius):
            worths[at] = worths.get(at, 0) + worth
    promising: list[Hex] = []
    for at, worth in worths.most_common():
        if worth <= 0 or len(promising) == _MAX_HEXES_TRIED:
            break
        if at in fight.field and _reaches(fight, user, blast, at):
            promising.append(at)
    return promising


def offer_label(user: Fighter, name: str, area: Area[Any]) -> str:
    """Return the label for a spell or an attack of this name, such as `Fireball on Ogre` or `Fireball at D4`."""
    if area.whom == user.name and not area.blast.helps:
        return f"{name} all around"
    return f"{name} {'on' if area.whom else 'at'} {area.aim}"


def spell_label(fight: AnyFight, user: Fighter, name: str, area: Area[Any]) -> str:
    """Return the `offer_label` of a spell. Between fights it has no aim, since it catches everyone."""
    return f"{name} on everyone" if fight.is_between_fights else offer_label(user, name, area)


def total_chances(user: Fighter, area: Area[Any], hit: float, each: list[Chances], warning: str = "") -> Chances:
    """Return the odds of an area. `hit` is the chance that it goes off, and `each` has those of everyone caught."""
    caught = []
    for target, odds in zip(area.caught, each, strict=True):
        is_friend = target.side == user.side
        is_unwanted = is_friend != area.blast.helps
        caught.append(TargetChances(target.name, is_friend, odds.hit, odds.damage, odds.fell, is_unwanted))
    damage = None
    if any(odds.damage is not None for odds in caught):
        damage = sum(odds.damage or 0.0 for odds in caught if not odds.is_friend)
    return Chances(hit, damage, warning=warning, caught=tuple(caught))


# Plans


def planned_hex(fight: AnyFight, text: str) -> str:
    """Return the label of the hex at which a plan aims, or "" if the text is no hex."""
    at = find_hex(fight, text) if fight.has_map else None
    return "" if at is None else hexes.label(at)


def foresee(ctx: AnyContext, fighter: Fighter, plan: Plan) -> None:
    """Tell the planner whom the plan's area would catch as things stand. Refuse a hex as the aim of anything else."""
    fight = visibility.without_hidden(ctx.fight, fighter)
    command: Cast | Strike = Strike(actor=fighter.name, target=plan.strike, weapon=plan.weapon)
    if plan.cast:
        command = Cast(actor=fighter.name, spell=plan.cast, target=plan.target)
    try:
        area = ctx.system.choices.area(fight, fighter, command) if command.target else None
        odds = ctx.system.choices.chances(fight, fighter, command) if area else None
    except Refusal:
        # What the plan cannot do from here, it may be able to do when its time comes.
        area = odds = None
    if planned_hex(fight, plan.target if not plan.cast else "") or (planned_hex(fight, command.target) and not area):
        raise Refusal("Only an attack or a spell that has a radius can be aimed at a hex. Name a fighter.")
    if area and odds:
        summary = area_odds.describe(area_odds.as_known_to(fight, odds, visibility.PUBLIC))
        ctx.whisper(area_events.AreaForeseen(who=fighter.name, source=area.blast.name, summary=summary))


# What it does


class Impact(NamedTuple):
    """What the dice of an area mean for one fighter in it."""

    target: Any  # a fighter of the rule system's own type
    hit: bool = True
    damage: int | None = None  # after its armour
    healing: int | None = None
    rounds: int = 0  # for which the aftereffects are to be counted down; 0 means that they last


def face(user: Fighter, area: Area[Any]) -> None:
    """Turn the user towards the centre, unless it stands there."""
    if area.centre != user.at:
        user.facing = hexes.bearing(user.at, area.centre)


def deliver(
    ctx: AnyContext, user: Fighter, area: Area[Any], impacts: list[Impact] | None, after: Aftereffects
) -> list[Fighter]:
    """Apply and tell an area's result, with a line for each fighter. `impacts` is None if the whole of it missed.

    Return those whom it felled. The caller tells its dice, and then calls `conclude`.
    """
    blast = area.blast
    ctx.emit(
        area_events.Burst(
            who=user.name,
            whom=area.whom,
            source=blast.name,
            at=area.centre,
            helps=blast.helps,
            missed=impacts is None,
            is_empty=not area.caught,
        )
    )
    if area.centre != user.at and not blast.helps:
        ctx.trace(user, Trace("miss" if impacts is None else "hit", (user.at, area.centre)))
    return [impact.target for impact in impacts or () if _suffer(ctx, user, blast, impact, after)]


def _suffer(ctx: AnyContext, user: Fighter, blast: Blast, impact: Impact, after: Aftereffects) -> bool:
    """Apply and tell what an area does to one fighter. Return whether it felled that fighter."""
    target = impact.target
    life_before = target.life
    felled = False
    if impact.damage is not None:
        # The tally at the end is public, so it must not count the hidden.
        felled = effects.hurt(target, impact.damage, None if visibility.is_concealed_from(target, user) else user)
    if impact.healing is not None:
        effects.restore(ctx, target, impact.healing)
    condition = ""
    modifier = None
    if impact.hit and (target.life or not life_before):
        condition = after.condition
        modifier = effects.leave_aftereffects(ctx, target, after, impact.rounds)
    changes_health = impact.damage is not None or impact.healing is not None
    ctx.emit(
        area_events.Caught(
            who=user.name,
            whom=target.name,
            source=blast.name,
            hit=impact.hit,
            damage=impact.damage,
            healing=impact.healing,
            health=effects.health(target) if changes_health else None,
            felled=felled,
            condition=condition,
            stat=modifier.stat if modifier else "",
            amount=modifier.amount if modifier else 0,
        )
    )
    return felled


def conclude(ctx: AnyContext, area: Area[Any], after: Aftereffects, felled: list[Fighter]) -> None:
    """End an area's telling: say what its condition does each round, and announce those who fell."""
    if afflicted := [other for other in area.caught if after.condition in other.harms]:
        effects.explain_harm(ctx, afflicted[0], after.condition)
    effects.fall(ctx, *felled, event_type=area_events.FellInArea)
