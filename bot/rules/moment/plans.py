"""A plan's parts, each in its proper phase."""

from dataclasses import replace

from bot.rules.commands import Act, Cast, Done, Manage, Move, Strike
from bot.rules.common.plans import find_planned
from bot.rules.grid import hexes
from bot.rules.grid.hexes import distance
from bot.rules.moment import legality, magic, management, phases, strike
from bot.rules.moment.state import PHASES, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.state import NEAREST, Plan


def _beside(fight: MomentFight, fighter: MomentFighter, name: str) -> bool:
    other = find_planned(fight, fighter, name)
    return other is not None and distance(fighter.at, other.at) == 1


def _strike_phase(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> str:
    """One who closes in means to strike in Melee; one who stays off with a missile weapon means to shoot."""
    if plan.option:
        return strike.OPTIONS[plan.option]
    weapons = [strike.arms(fighter)[plan.weapon]] if plan.weapon in strike.arms(fighter) else fighter.sheet.arms
    if not any(w.melee for w in weapons):
        return "missile"
    target, goal = find_planned(fight, fighter, plan.strike), hexes.parse(plan.move)
    if goal is not None and target and plan.move not in fight.fighters:
        stays_off = distance(goal, target.at) > 1
    else:
        stays_off = plan.move in ("", "away") or plan.move.startswith("away from ")
    stays_off = stays_off and not _beside(fight, fighter, plan.strike)
    return "missile" if stays_off and any(w.range for w in weapons) else "melee"


def validate_plan(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> Plan:
    option = strike.read_option(plan.option)
    if option and (why := legality.why_no_option(fight, fighter, option)):
        raise Refusal(f"{why}. Plan without the option.")
    weapon = plan.weapon and strike.read_weapon(fighter, plan.weapon).name
    plan = replace(
        plan, option=option, weapon=weapon, otherwise=plan.otherwise and management.read_action(plan.otherwise)
    )
    if plan.cast:
        source = magic.read_source(fighter, plan.cast)
        if option or weapon or (plan.strike and plan.target):
            raise Refusal("A spell is the Moment's one strike. Plan a weapon's strike or a spell, not both.")
        usual = fighter.name if legality.spell_of(source).helps else NEAREST
        plan = replace(plan, cast=source.name, strike="", target=plan.target or plan.strike or usual)
    return replace(plan, round=max(1, fight.round + (not _fits_this_moment(fight, fighter, plan))))


def _fits_this_moment(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> bool:
    def open_yet(phase: str) -> bool:
        spent = {"movement": fighter.moved or fighter.stopped, "management": fighter.struck or fighter.managed}
        ahead = (PHASES.index(phase), fighter.side == "foe") >= (PHASES.index(fight.phase), fight.side == "foe")
        return ahead and not spent.get(phase, fighter.struck)

    wanted = ["movement"] * bool(plan.move) + ["magic"] * bool(plan.cast)
    wanted += [_strike_phase(fight, fighter, plan)] if plan.strike else []
    wanted = wanted or ["management"] * bool(plan.otherwise)
    # Someone who is awaited gets on with what is left. Anyone else waits for a Moment that holds the whole plan.
    enough = any if phases.is_awaited(fight, fighter) else all
    return not wanted or enough(map(open_yet, wanted))


def _out_of_reach(fight: MomentFight, fighter: MomentFighter, name: str, reachable: list[MomentFighter]) -> bool:
    other = find_planned(fight, fighter, name)
    return other is not None and bool(other.life) and all(f is not other for f in reachable)


def follow(fight: MomentFight, fighter: MomentFighter, plan: Plan) -> tuple[str, Act]:
    """A target that is merely out of reach gives way to `otherwise`. Any other trouble is handed back."""
    me, phase = fighter.name, fight.phase
    if plan.strike and "strike" not in plan.done and not fighter.struck:
        reachable = legality.adjacent(fight, fighter) if phase == "melee" else legality.shootable(fight, fighter)
        due = phase in ("melee", _strike_phase(fight, fighter, plan))
        if due and not (
            plan.otherwise and phase != "movement" and _out_of_reach(fight, fighter, plan.strike, reachable)
        ):
            return "strike", Strike(actor=me, target=plan.strike, weapon=plan.weapon, option=plan.option)
    if phase == "movement" and plan.move and "move" not in plan.done:
        other = find_planned(fight, fighter, plan.move)
        if not (other and (other.life or other.side == fighter.side) and _beside(fight, fighter, plan.move)):
            return "move", Move(actor=me, to=plan.move, pace="sneak" if plan.option == "bushwhack" else "")
    if phase == "magic" and plan.cast and "cast" not in plan.done:
        source = legality.sources(fighter).get(plan.cast)
        reachable = legality.spell_targets(fight, fighter, legality.spell_of(source)) if source else []
        if not (plan.otherwise and _out_of_reach(fight, fighter, plan.target, reachable)):
            return "cast", Cast(actor=me, spell=plan.cast, target=plan.target)
    if phase == "management" and plan.otherwise and "otherwise" not in plan.done:
        return "otherwise", Manage(actor=me, action=plan.otherwise, target="" if plan.cast else plan.target)
    return "", Done(actor=me)
