"""The Moment: six phases, the Party first in each, and who is awaited."""

from bot.rules import names, visibility
from bot.rules.api import Stage
from bot.rules.commands import Next
from bot.rules.common import effects
from bot.rules.moment import events, legality, management, values
from bot.rules.moment.state import PHASES, MomentContext, MomentFight, MomentFighter
from bot.rules.moment.strike import RUSH_HEXES
from bot.rules.refusal import Refusal
from bot.rules.state import SIDE_NAMES, clone
from bot.rules.text import pluralize

_FLEETING = ("pinned", "defending", "surprised")


_HINTS = {
    "parley": "Talk, warn or threaten, or tap Done to get on with it.",
    "missile": "Shoot now, or tap Done to save your one strike for Melee or Magic.",
    "movement": "Move, or tap Done to stay. You stop on coming next to a foe.",
    "melee": "Strike a foe next to you. Whoever strikes cannot treat a wound or cast this Moment.",
    "magic": "Cast a spell. It is your one strike for this Moment.",
    "management": "Drink a potion, bind a wound, rally or load: one of them a Moment.",
}


def _may_talk(fight: MomentFight, fighter: MomentFighter) -> bool:
    return fight.round in fight.talk_rounds or bool(fight.truce)


def _may_shoot(fight: MomentFight, fighter: MomentFighter) -> bool:
    return not legality.why_no_strike(fight, fighter) and bool(legality.shootable(fight, fighter))


def _may_move(fight: MomentFight, fighter: MomentFighter) -> bool:
    if fighter.moved or "held" in fighter.conditions:
        return False
    left = values.beats_left(fight, fighter)
    if "prone" in fighter.conditions:
        return 0 < left >= values.stance_cost(fight, fighter, "rise")
    if left:
        return True
    # Out of Beats, but it kept its Movement open and a rush is there to be made.
    rushing = fighter.hexes >= RUSH_HEXES and legality.has_rush_shield(fight, fighter)
    return rushing and not legality.why_no_option(fight, fighter, "shield_rush") and _may_swing(fight, fighter)


def _may_swing(fight: MomentFight, fighter: MomentFighter) -> bool:
    return not legality.why_no_strike(fight, fighter) and bool(legality.adjacent(fight, fighter))


def _may_cast(fight: MomentFight, fighter: MomentFighter) -> bool:
    if not (fighter.sheet.spells or fighter.sheet.wands) or legality.why_no_strike(fight, fighter):
        return False
    return any(
        legality.spell_targets(fight, fighter, legality.spell_of(source))
        for source in legality.castable(fight, fighter)
    )


def _may_manage(fight: MomentFight, fighter: MomentFighter) -> bool:
    return not (fighter.struck or fighter.managed) and management.has_reason(fight, fighter)


_MAY = dict(zip(PHASES, (_may_talk, _may_shoot, _may_move, _may_swing, _may_cast, _may_manage), strict=True))


def is_awaited(fight: MomentFight, f: MomentFighter) -> bool:
    present = f.side == fight.side and f.life and not (f.done or visibility.is_hidden(fight, f) or fight.stalled)
    return bool(present) and "surprised" not in f.conditions and _MAY[fight.phase](fight, f)


def awaited(fight: MomentFight) -> list[MomentFighter]:
    side = fight.side
    return [f for f in fight.fighters.values() if f.side == side and not f.done and is_awaited(fight, f)]


def begin(ctx: MomentContext) -> None:
    ctx.fight.phase, ctx.fight.side = "parley", "party"


def advance(ctx: MomentContext) -> None:
    fight = ctx.fight
    _end_one_off_tactics(fight)
    fight.window += 1
    if fight.side == "party":
        fight.side = "foe"
    else:
        ctx.emit_results(fight.phase)
        fight.departed = tuple(map(clone, fight.departed))
        for fighter in (*fight.fighters.values(), *fight.departed):
            fighter.done = False
        if fight.phase == PHASES[-1]:
            _next_moment(ctx)
        fight.phase, fight.side = PHASES[(PHASES.index(fight.phase) + 1) % len(PHASES)], "party"
    if fight.phase == "management":
        management.do_held(ctx)


def _end_one_off_tactics(fight: MomentFight) -> None:
    """A tactic for one phase ends with it for the whole side, even for those who had nothing to do in it."""
    once = [f for f in fight.fighters.values() if f.tactic_once and f.side == fight.side]
    if once and any(f.tactic_window == fight.window for f in once):
        for fighter in once:
            fighter.tactic, fighter.tactic_once = "", False


def _next_moment(ctx: MomentContext) -> None:
    fight = ctx.fight
    for f in (*fight.fighters.values(), *fight.departed):
        f.struck = f.managed = f.moved = f.stopped = f.sneaked = f.guard_named = False
        f.spent = f.hexes = 0
        f.guarding, f.holding, f.holding_faces = (), None, ()
    for f in fight.fighters.values():
        effects.count_down(ctx, f, quiet=_FLEETING)
    for f in fight.departed:
        effects.remove_conditions(f, *_FLEETING)
    if fight.truce:
        fight.truce -= 1
        if not fight.truce:
            ctx.emit(events.TruceEnded())
    ctx.next_round()


def skip(ctx: MomentContext, command: Next) -> None:
    fight = ctx.fight
    to = names.resolve(command.to, PHASES, "phase") if command.to else ""
    if to == fight.phase:
        return
    if to and PHASES.index(to) < PHASES.index(fight.phase):
        raise Refusal(f"{to.title()} is past in this Moment: it is now {fight.phase.title()}. Go on, or use /undo.")
    ctx.emit(events.SkippedToPhase(phase=to) if to else events.PartSkipped(side=fight.side, phase=fight.phase))
    ctx.skipping_to = to
    if not to:
        advance(ctx)


def done(ctx: MomentContext, fighter: MomentFighter) -> None:
    fighter.done = True


def stage(fight: MomentFight) -> Stage:
    notices = []
    if fight.truce:
        notices.append(f"Truce: the Foes hold their strikes for {pluralize(fight.truce, 'Moment')}.")
    if (talker := fight.fighters.get(fight.fast_talker)) and not visibility.is_hidden(fight, talker):
        notices.append(f"{talker.name} tries Fast Talk. The DN answers with /dn parley.")
    return Stage(
        fight.phase,
        fight.side,
        f"{fight.phase.title()} · {SIDE_NAMES[fight.side]}",
        tuple(notices),
        _HINTS[fight.phase],
    )
