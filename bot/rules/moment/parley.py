"""Talk, Fast Talk and truces, and the ambush that takes their place."""

from bot.rules import names, visibility
from bot.rules.commands import Ambush, AnswerParley, Parley
from bot.rules.common import effects
from bot.rules.context import trial_dice
from bot.rules.moment import checks, events, values
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.targets import find_in_sight

ANSWERS = ("accept", "refuse", "end")
_WHO_CAN_FAST_TALK = "Fast Talk is for one of the Party who stands in plain sight, and is not surprised."


def parley(ctx: MomentContext, fighter: MomentFighter, command: Parley) -> None:
    """Apply what follows from speaking. The line itself has been told already.

    In Parley, speaking ends the speaker's part. At any other time, one of the Party who speaks makes the next
    Moment's Parley wait. A foe's taunt does not.
    """
    fight = ctx.fight
    if command.fast_talk:
        _offer_fast_talk(ctx, fighter)
    fight.spoken = True
    if fight.round and fight.phase == "parley":
        fighter.done = True
    elif fighter.side == "party":
        fight.talk_rounds = (fight.round, fight.round + 1)


def _can_fast_talk(fight: MomentFight, fighter: MomentFighter) -> bool:
    if fighter.side != "party" or not fighter.life:
        return False
    return not visibility.is_hidden(fight, fighter) and "surprised" not in fighter.conditions


def _offer_fast_talk(ctx: MomentContext, fighter: MomentFighter) -> None:
    """Put the fighter's Fast Talk to the DN. Its dice are rolled only if the DN accepts."""
    fight = ctx.fight
    if fight.fast_talked:
        raise Refusal("Fast Talk works once an encounter, and it has been tried. Speak without fast_talk.")
    if not _can_fast_talk(fight, fighter):
        raise Refusal(f"{_WHO_CAN_FAST_TALK} Speak without fast_talk.")
    dice_count = values.value(fight, fighter, "fast_talk")
    if not dice_count:
        raise Refusal(f"{fighter.name} has no Fast Talk dice: they start at Persuasion 14. Speak without fast_talk.")
    # Faces rolled by hand are tried now, so that wrong ones are refused to the speaker, and are then kept for later.
    trial = trial_dice(ctx.rolled)
    for _ in range(dice_count):
        trial.roll(6)
    trial.finish()
    ctx.dice.give(())
    fight.fast_talker = fighter.name
    fight.fast_talk_faces = ctx.rolled
    ctx.emit(events.FastTalkOffered(who=fighter.name, count=dice_count))


def answer_parley(ctx: MomentContext, command: AnswerParley) -> None:
    """Give the DN's answer to those who spoke, or end a truce.

    Accepting rolls the Fast Talk of the speaker whom the DN names, or else of the one who offered it, if anyone did.
    """
    fight = ctx.fight
    answer = names.resolve(command.answer, ANSWERS, "answer")
    if answer == "end":
        _end_truce(ctx)
        return
    speaker = fight.fighters.get(fight.fast_talker)
    if command.target:
        speaker = find_in_sight(fight, command.target)
        if answer == "accept" and not _can_fast_talk(fight, speaker):
            raise Refusal(f"{_WHO_CAN_FAST_TALK} Name another speaker, or none.")
    if answer == "refuse":
        ctx.emit(events.Ignored())
    elif speaker and _can_fast_talk(fight, speaker):
        _roll_fast_talk(ctx, speaker, command.modifier)
    else:
        ctx.emit(events.Listened())
    fight.fast_talker = ""
    fight.fast_talk_faces = ()


def _end_truce(ctx: MomentContext) -> None:
    if not ctx.fight.truce:
        raise Refusal("There is no truce to end. To answer someone who spoke, accept or refuse.")
    ctx.fight.truce = 0
    ctx.emit(events.TruceEnded())


def _roll_fast_talk(ctx: MomentContext, speaker: MomentFighter, modifier: int) -> None:
    """Roll the speaker's Fast Talk dice. The Foes hold their strikes for that many Moments."""
    fight = ctx.fight
    if fight.fast_talked:
        raise Refusal("Fast Talk works once an encounter, and it has been tried. Leave out the speaker.")
    dice_count = values.value(fight, speaker, "fast_talk")
    if not dice_count and modifier <= 0:
        raise Refusal(f"{speaker.name} has no Fast Talk dice. Grant Moments with modifier, or name no speaker.")
    # The faces that the speaker rolled by hand count, unless the DN gives others.
    if speaker.name == fight.fast_talker and fight.fast_talk_faces and not ctx.rolled:
        ctx.dice.give(fight.fast_talk_faces[:dice_count])
    faces = [ctx.dice.roll(6) for _ in range(dice_count)]
    fight.truce = max(0, sum(faces) + modifier)
    fight.fast_talked = True
    ctx.emit(events.FastTalkRolled(who=speaker.name, faces=faces, modifier=modifier, moments=fight.truce))


def ambush(ctx: MomentContext, command: Ambush) -> None:
    """Have each ambushed fighter check Detect Danger. Those who fail are surprised for the first Moment."""
    fight = ctx.fight
    # In a dungeon, foes can be come upon at any time.
    is_too_late = fight.round > 1 or fight.phase != "parley" or fight.spoken
    if is_too_late and not (fight.dungeon and fight.dungeon.has_sleepers):
        raise Refusal(
            "An ambush takes the place of talk, before the fight or in its first Parley, and that time is past. "
            "/dn condition can still make someone surprised."
        )
    for fighter in checks.select_standing(fight, command.target or "party"):
        ambush_one(ctx, fighter, command.modifier)


def ambush_one(ctx: MomentContext, fighter: MomentFighter, modifier: int = 0) -> None:
    """Have a fighter check Detect Danger. If it fails, it is surprised until this Moment ends."""
    fight = ctx.fight
    check = checks.roll(fight, checks.stat_needs(fight, fighter, "detect_danger", modifier), ctx.dice)
    ctx.emit(events.Ambushed(who=fighter.name, check=check))
    if not check.passed:
        effects.add_condition(fighter, "surprised", 1)
