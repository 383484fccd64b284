"""The Moment: six phases, the Party first in each, and who is awaited."""

from bot.rules import names, visibility
from bot.rules.api import Stage
from bot.rules.commands import Next
from bot.rules.common import effects, upkeep
from bot.rules.moment import events, legality, management, morale, values
from bot.rules.moment.state import FLEETING_CONDITIONS, PHASES, MomentContext, MomentFight, MomentFighter
from bot.rules.moment.strike_options import OPTIONS
from bot.rules.refusal import Refusal
from bot.rules.state import SIDE_NAMES, clone
from bot.rules.text import pluralize

# The phases after which the rulebook has morale checks.
_MORALE_PHASES = ("missile", "melee", "magic")

# What each phase is for: as `Stage.activity`, and as `Stage.hint`, which follows the phase's name.
_PURPOSES = {
    "parley": ("speak", "talk, or tap Done to go on."),
    "missile": ("shoot", "shoot, or Done keeps your one strike for Melee or Magic."),
    "movement": ("move", "steps cost Beats; foes stop you."),
    "melee": ("strike", "strike a foe next to you."),
    "magic": ("cast a spell", "a spell is your one strike."),
    "management": ("heal, rally or load", "one action a Moment."),
}


# Who is awaited


def _can_talk(fight: MomentFight, fighter: MomentFighter) -> bool:
    return fight.round in fight.talk_rounds or bool(fight.truce)


def _can_shoot(fight: MomentFight, fighter: MomentFighter) -> bool:
    return not legality.why_no_attack(fight, fighter) and legality.has_missile_target(fight, fighter)


def _can_move(fight: MomentFight, fighter: MomentFighter) -> bool:
    if fighter.moved or "held" in fighter.conditions:
        return False
    beats = values.beats_left(fight, fighter)
    if "prone" in fighter.conditions:
        return beats > 0 and beats >= values.stance_cost(fight, fighter, "rise")
    return beats > 0 or _can_strike_in_movement(fight, fighter)


def _can_strike_in_movement(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether a strike option lets the fighter strike in Movement from where it stands."""
    has_option = any(
        option.is_ready_in_place(fight, fighter) and not option.why_unavailable(fight, fighter)
        for option in OPTIONS.values()
        if option.phase == "movement"
    )
    return has_option and not legality.why_no_strike(fight, fighter) and bool(legality.melee_targets(fight, fighter))


def _can_strike_in_melee(fight: MomentFight, fighter: MomentFighter) -> bool:
    if legality.why_no_attack(fight, fighter):
        return False
    return bool(legality.melee_targets(fight, fighter)) or legality.has_area_target(fight, fighter, "melee")


def _can_cast(fight: MomentFight, fighter: MomentFighter) -> bool:
    if not (fighter.sheet.spells or fighter.wands) or legality.why_no_strike(fight, fighter):
        return False
    return legality.has_spell_target(fight, fighter)


def _can_manage(fight: MomentFight, fighter: MomentFighter) -> bool:
    if fighter.struck or fighter.managed:
        return False
    return _is_called_to_manage(fight, fighter) or management.has_reason(fight, fighter)


def _is_called_to_manage(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether the DN has asked for this Management. It stops for the Party, or for the Foes if none of that can act."""
    if not fight.management_called:
        return False
    party = [other for other in fight.in_sight() if other.side == "party"]
    return fighter.side == "party" or not any(other.life and not other.struck for other in party)


_CAN_ACT_IN = {
    "parley": _can_talk,
    "missile": _can_shoot,
    "movement": _can_move,
    "melee": _can_strike_in_melee,
    "magic": _can_cast,
    "management": _can_manage,
}


def is_awaited(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether it is the fighter's part of the phase, and it has something legal left to do in it."""
    if fighter.side != fight.side or fighter.done or fight.stalled:
        return False
    if not fighter.life or visibility.is_hidden(fight, fighter) or "surprised" in fighter.conditions:
        return False
    return _CAN_ACT_IN[fight.phase](fight, fighter)


def awaited(fight: MomentFight) -> list[MomentFighter]:
    """Return those who still have something to decide in this part of the phase."""
    side = fight.side
    # The first two tests repeat `is_awaited`, to save most of the calls on a forecast's hottest path.
    return [
        fighter
        for fighter in fight.fighters.values()
        if fighter.side == side and not fighter.done and is_awaited(fight, fighter)
    ]


def finish(ctx: MomentContext, fighter: MomentFighter) -> None:
    """Note that the fighter does no more in this phase."""
    fighter.done = True


# Going on


def begin(ctx: MomentContext) -> None:
    """Open the Party's part of Parley."""
    ctx.fight.phase = "parley"
    ctx.fight.side = "party"


def advance(ctx: MomentContext) -> None:
    """Go on from the Party's part of a phase to the Foes', or from the Foes' to the next phase."""
    fight = ctx.fight
    _end_one_phase_tactics(fight)
    fight.window += 1
    if fight.side == "party":
        fight.side = "foe"
    else:
        _next_phase(ctx)
    if fight.phase == "management":
        management.take_held_actions(ctx)


def _end_one_phase_tactics(fight: MomentFight) -> None:
    """End the side's tactics for one phase once any has acted, even for those who had nothing to do in it."""
    automatic = [fighter for fighter in fight.fighters.values() if fighter.tactic_once and fighter.side == fight.side]
    if automatic and any(fighter.tactic_window == fight.window for fighter in automatic):
        for fighter in automatic:
            fighter.tactic = ""
            fighter.tactic_once = False


def _next_phase(ctx: MomentContext) -> None:
    fight = ctx.fight
    if fight.phase == PHASES[-1]:
        for fighter in fight.fighters.values():
            upkeep.harm_or_regenerate(ctx, fighter, fighter.sheet.regeneration)
        management.allow_late_tasks(fight)
        fight.management_called = False
    elif fight.phase in _MORALE_PHASES:
        morale.check_after_losses(ctx)
    ctx.emit_results(fight.phase)
    # A draft shares the departed with the stored fight, so they are copied before they are changed.
    fight.departed = tuple(map(clone, fight.departed))
    for fighter in (*fight.fighters.values(), *fight.departed):
        fighter.done = False
    if fight.phase == PHASES[-1]:
        _next_moment(ctx)
        fight.phase = PHASES[0]
    else:
        fight.phase = PHASES[PHASES.index(fight.phase) + 1]
    fight.side = "party"


def _next_moment(ctx: MomentContext) -> None:
    """Give everyone a fresh strike and fresh Beats, and count down whatever lasts for so many Moments."""
    fight = ctx.fight
    for fighter in fight.fighters.values():
        fighter.start_moment()
        effects.count_down(ctx, fighter, quiet=FLEETING_CONDITIONS)
    for fighter in fight.departed:
        fighter.start_moment()
        effects.remove_conditions(fighter, *FLEETING_CONDITIONS)
    if fight.truce:
        fight.truce -= 1
        if not fight.truce:
            ctx.emit(events.TruceEnded())
    ctx.next_round()


def skip(ctx: MomentContext, command: Next) -> None:
    """End this part of the phase, or wait for nobody until the later phase that the DN names.

    Naming Management, or the next Moment's Parley, also makes that phase wait for those with no reason to act in it.
    """
    fight = ctx.fight
    if not command.to:
        ctx.emit(events.PartSkipped(side=fight.side, phase=fight.phase))
        ctx.skipping_to = ""
        advance(ctx)
        return
    phase = names.resolve(command.to, PHASES, "phase")
    if phase == "parley" and fight.phase != "parley":
        fight.talk_rounds = (fight.round + 1,)
    elif PHASES.index(phase) < PHASES.index(fight.phase):
        raise Refusal(f"{phase.title()} is past in this Moment: it is now {fight.phase.title()}. Go on, or use /undo.")
    if phase != fight.phase:
        ctx.emit(events.SkippedToPhase(phase=phase))
        ctx.skipping_to = phase
        fight.management_called = phase == "management"


def rounds_to_count(fight: MomentFight, fighter: MomentFighter, rounds: int) -> int:
    """Return one more once the fighter's side has moved, since the rest of this Moment may then cost it nothing."""
    now = (PHASES.index(fight.phase), fight.side == "foe")
    own_movement = (PHASES.index("movement"), fighter.side == "foe")
    return rounds + 1 if fight.round and now > own_movement else rounds


def stage(fight: MomentFight) -> Stage:
    """Say whose part of which phase it is, with a notice of any truce or Fast Talk."""
    notices = []
    if fight.truce:
        notices.append(f"Truce: the Foes hold their strikes for {pluralize(fight.truce, 'Moment')}.")
    speaker = fight.fighters.get(fight.fast_talker)
    if speaker and not visibility.is_hidden(fight, speaker):
        notices.append(f"{speaker.name} tries Fast Talk. The DN answers with /dn parley.")
    activity, hint = _PURPOSES[fight.phase]
    return Stage(
        phase=fight.phase,
        side=fight.side,
        title=f"{fight.phase.title()} · {SIDE_NAMES[fight.side]}",
        notices=tuple(notices),
        hint=hint,
        activity=activity,
    )
