"""Talk, Fast Talk and truces, and the ambush that takes their place."""

from bot.rules import names, visibility
from bot.rules.commands import Ambush, AnswerParley, Parley
from bot.rules.common import effects
from bot.rules.context import trial_dice
from bot.rules.moment import checks, events, values
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal

ANSWERS = ("accept", "refuse", "end")
_WHO_FAST_TALKS = "Fast Talk is for one of the Party who stands in plain sight, and is not surprised."


def parley(ctx: MomentContext, fighter: MomentFighter, command: Parley) -> None:
    fight = ctx.fight
    if command.fast_talk:
        _offer_fast_talk(ctx, fighter)
    fight.spoken = True
    if fight.round and fight.phase == "parley":
        fighter.done = True
    else:
        fight.talk_rounds = (fight.round, fight.round + 1)


def _can_fast_talk(fight: MomentFight, fighter: MomentFighter) -> bool:
    return (
        fighter.side == "party"
        and bool(fighter.life)
        and not (visibility.is_hidden(fight, fighter) or "surprised" in fighter.conditions)
    )


def _offer_fast_talk(ctx: MomentContext, fighter: MomentFighter) -> None:
    fight = ctx.fight
    if fight.fast_talked:
        raise Refusal("Fast Talk works once an encounter, and it has been tried. Speak without fast_talk.")
    if not _can_fast_talk(fight, fighter):
        raise Refusal(f"{_WHO_FAST_TALKS} Speak without fast_talk.")
    count = values.value(fight, fighter, "fast_talk")
    if not count:
        raise Refusal(f"{fighter.name} has no Fast Talk dice: they start at Persuasion 14. Speak without fast_talk.")
    trial = trial_dice(ctx.rolled)
    for _ in range(count):
        trial.roll(6)
    trial.finish()
    ctx.dice.give(())
    fight.fast_talker, fight.fast_talk_faces = fighter.name, ctx.rolled
    ctx.emit(events.FastTalkOffered(who=fighter.name, count=count))


def answer(ctx: MomentContext, command: AnswerParley) -> None:
    fight = ctx.fight
    said = names.resolve(command.answer, ANSWERS, "answer")
    if said == "end":
        if not fight.truce:
            raise Refusal("There is no truce to end. To answer someone who spoke, accept or refuse.")
        fight.truce = 0
        ctx.emit(events.TruceEnded())
        return
    speaker = fight.fighters.get(fight.fast_talker)
    if command.target:
        speaker = fight.fighters[names.resolve(command.target, [f.name for f in fight.in_sight()], "fighter in sight")]
        if said == "accept" and not _can_fast_talk(fight, speaker):
            raise Refusal(f"{_WHO_FAST_TALKS} Name another speaker, or none.")
    faces = fight.fast_talk_faces if speaker and speaker.name == fight.fast_talker else ()
    fight.fast_talker, fight.fast_talk_faces = "", ()
    if said == "refuse" or speaker is None or not _can_fast_talk(fight, speaker):
        ctx.emit(events.Listened() if said == "accept" else events.Ignored())
        return
    if fight.fast_talked:
        raise Refusal("Fast Talk works once an encounter, and it has been tried. Leave out the speaker.")
    count = values.value(fight, speaker, "fast_talk")
    if not count and command.modifier <= 0:
        raise Refusal(f"{speaker.name} has no Fast Talk dice. Grant Moments with modifier, or name no speaker.")
    if faces and not ctx.rolled:
        ctx.dice.give(faces[:count])
    rolled = [ctx.dice.roll(6) for _ in range(count)]
    fight.truce, fight.fast_talked = max(0, sum(rolled) + command.modifier), True
    ctx.emit(events.FastTalkRolled(who=speaker.name, faces=rolled, modifier=command.modifier, moments=fight.truce))


def ambush(ctx: MomentContext, command: Ambush) -> None:
    fight = ctx.fight
    if fight.round > 1 or fight.phase != "parley" or fight.spoken:
        raise Refusal(
            "An ambush takes the place of talk, before the fight or in its first Parley, and that time is past. "
            "/dn condition can still make someone surprised."
        )
    for fighter in checks.standing(fight, command.target or "party"):
        check = checks.roll(fight, checks.needs_of(fight, fighter, "detect_danger", command.modifier), ctx.dice)
        ctx.emit(events.Ambushed(who=fighter.name, check=check))
        if not check.passed:
            effects.add_condition(fighter, "surprised", 1)
