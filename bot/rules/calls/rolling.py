"""Calling for a check, and rolling it."""

from dataclasses import replace

from bot.rules import names, visibility
from bot.rules.calls import events, waiting
from bot.rules.calls.commands import AnswerCall, CallCheck
from bot.rules.calls.state import MAX_AGAINST, MAX_CALLED, MAX_CALLS, MAX_OPEN_CALLS, MAX_REASON, Answer, Call, Roller
from bot.rules.common import selecting
from bot.rules.context import AnyContext
from bot.rules.parsing import parse_bool
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Fighter
from bot.rules.text import clean_line, fold_name

# These are what `/roll secret:` takes, and their like. A call has only one kind of secret.
_SECRET_WORDS = ("dn", "gm", "dm", "blind", "me", "secret", "private", "hidden")


def parse_secret(text: str) -> bool:
    """Parse the option `secret`, which is yes or no, or a word for who may see, such as `dn` or `blind`."""
    word = fold_name(text)
    if word in _SECRET_WORDS:
        return True
    if not text.strip() or word == "public":
        return False
    try:
        return parse_bool(text)
    except Refusal:
        raise Refusal(
            f"secret: I cannot read {names.quoted(text)}. Write true to keep the results to yourself, or leave it out."
        ) from None


def call_check(ctx: AnyContext, command: CallCheck) -> None:
    """Open a call. The hidden roll at once and in secret, and a call on nobody else leaves no trace in the channel."""
    fight = ctx.fight
    if fight.preparation:
        raise Refusal("A draft has no players to call on. Call for the check once the fight has been started.")
    fighters = _select_called(ctx, command.target)
    reason = clean_line(command.reason)
    if len(reason) > MAX_REASON:
        raise Refusal(f"A reason has at most {MAX_REASON} characters, and this has {len(reason)}. Shorten it.")
    call = Call(
        number=max((earlier.number for earlier in fight.calls), default=0) + 1,
        window=fight.window,
        capability=_parse_capability(ctx, command.capability, fighters),
        modifier=command.modifier,
        against=_parse_against(ctx, command.against),
        is_secret=command.is_secret,
        reason=reason,
        author=ctx.seat.user if reason else 0,
    )
    names_in_sight = [fighter.name for fighter in fighters if not visibility.is_hidden(fight, fighter)]
    _announce(ctx, call, names_in_sight, [fighter.name for fighter in fighters])
    answers = []
    for fighter in fighters:
        if fighter.name in names_in_sight and _can_roll(ctx, call, fighter):
            answers.append(Answer(fighter.name))
        else:
            answers.append(_answer(ctx, call, fighter, roller="dn"))
    if names_in_sight:
        _remember(ctx, replace(call, answers=tuple(answers)))


def _select_called(ctx: AnyContext, target: str) -> list[Fighter]:
    """Return those whom the DN names. The whole Party includes any of the players' fighters that is hidden."""
    fight = ctx.fight
    if target.strip() and fold_name(target) not in ("party", "theparty"):
        fighters = selecting.select(fight, target)
    else:
        fighters = [
            fighter
            for fighter in fight.fighters.values()
            if fighter.side == "party" and (fighter.player or not visibility.is_hidden(fight, fighter))
        ]
    if not fighters:
        joining = "/party join" if fight.is_between_fights else "/join"
        raise Refusal(f"There is nobody in the Party to call on. Players come in with {joining}.")
    if len(fighters) > MAX_CALLED:
        raise Refusal(f"One call is for at most {MAX_CALLED} fighters, and that is {len(fighters)}. Name fewer.")
    return fighters


def _parse_capability(ctx: AnyContext, text: str, fighters: list[Fighter]) -> str:
    """Return the proper name of what is to be checked. It may be a capability that only a sheet defines."""
    sheets = ctx.system.sheets
    on_sheets = (name for fighter in fighters for name in sheets.check_names(fighter))
    return names.find_exact(text, on_sheets) or sheets.parse_check(text, ctx.library)


def _parse_against(ctx: AnyContext, against: int) -> int:
    sheets = ctx.system.sheets
    if against and not sheets.has_check_totals:
        raise Refusal(
            f"In the {ctx.system.title} rules a check is against the fighter's own value. Leave out against, and "
            "make it easier or harder with modifier."
        )
    if not 0 <= against <= MAX_AGAINST:
        raise Refusal(f"The total to reach runs from 1 to {MAX_AGAINST}. Give one of those, or leave against out.")
    return against or sheets.usual_check_total(ctx.fight)


def _announce(ctx: AnyContext, call: Call, names_in_sight: list[str], all_names: list[str]) -> None:
    """Emit the call as the public may know it, and then in full for the DN if that is more."""
    in_full = events.CheckCalled(
        capability=call.capability,
        names=all_names,
        modifier=call.modifier,
        against=call.against,
        is_secret_check=call.is_secret,
        call=call.key,
        reason=call.reason,
    )
    public = in_full.model_copy(update={"names": names_in_sight})
    if call.is_secret:
        public = public.model_copy(update={"modifier": 0, "against": 0})
    if names_in_sight:
        ctx.emit(public)
    if public != in_full:
        ctx.emit(visibility.as_secret(in_full))


def _remember(ctx: AnyContext, call: Call) -> None:
    """Add a new call to the fight, and forget the oldest finished one if there is no room."""
    fight = ctx.fight
    open_calls = waiting.open_calls(fight)
    if len(open_calls) >= MAX_OPEN_CALLS:
        raise Refusal(
            f"At most {MAX_OPEN_CALLS} called checks are open at once. Finish one first, with its button Roll for the "
            f"rest. The oldest is of {open_calls[0].capability}."
        )
    calls = [*fight.calls, call]
    if len(calls) > MAX_CALLS:
        calls.remove(next(earlier for earlier in calls if earlier not in open_calls))
    fight.calls = tuple(calls)


def answer_call(ctx: AnyContext, command: AnswerCall) -> None:
    """Roll for the member's own fighters, or for all who have yet to."""
    fight = ctx.fight
    call = waiting.find_call(fight, command.key)
    if call is None:
        raise Refusal("That check is over, or was taken back, so nothing was rolled. /recap has the latest results.")
    fighters = _select_rollers(ctx, call, for_everyone=command.for_everyone)
    # These follow from the DN's call. To count as the member's own action would cut their recap short of the results.
    ctx.following = True
    new_answers = {fighter.name: _answer(ctx, call, fighter, _roller_for(ctx, fighter)) for fighter in fighters}
    answers = [new_answers.get(old.name, old) if old.status == "waiting" else old for old in call.answers]
    fight.calls = tuple(replace(call, answers=tuple(answers)) if each is call else each for each in fight.calls)


def _select_rollers(ctx: AnyContext, call: Call, *, for_everyone: bool) -> list[Fighter]:
    """Return those for whom a tap rolls, or refuse with the reason why there are none."""
    fight, user = ctx.fight, ctx.seat.user
    fighters = waiting.yet_to_roll(fight, call)
    if for_everyone:
        if not (ctx.by_dn or ctx.seat is REFEREE):
            raise Refusal("Only the DN rolls for others. Tap Roll for your own.")
        if not fighters:
            raise Refusal("Everyone has rolled for that check already.")
        return fighters
    if own_fighters := [fighter for fighter in fighters if fight.controller(fighter) == user]:
        return own_fighters
    if ctx.by_dn and fighters:
        raise Refusal("None of your own fighters has yet to roll. To roll for the players, tap Roll for the rest.")
    for answer in call.answers:
        fighter = fight.fighters.get(answer.name)
        if fighter is None or fight.controller(fighter) != user or answer.status == "waiting":
            continue
        if answer.has_rolled:
            raise Refusal(f"{answer.name} has rolled for that check already, and each rolls once.")
        if answer.status == "down":
            raise Refusal(f"{answer.name} was down, and the fallen make no checks.")
        raise Refusal(f"{answer.name} has not learned {call.capability}, and so is unable to check it.")
    raise Refusal("That check was not asked of any fighter of yours. For one of your own, use /check.")


def _roller_for(ctx: AnyContext, fighter: Fighter) -> Roller:
    if ctx.seat is REFEREE:
        return "deadline"
    return "" if ctx.fight.controller(fighter) == ctx.seat.user else "dn"


def _can_roll(ctx: AnyContext, call: Call, fighter: Fighter) -> bool:
    return fighter.life > 0 and ctx.system.sheets.can_check(ctx.fight, fighter, call.capability)


def _answer(ctx: AnyContext, call: Call, fighter: Fighter, roller: Roller) -> Answer:
    """Roll for one fighter if it can, tell of that, and return its answer."""
    fight = ctx.fight
    if _can_roll(ctx, call, fighter):
        result = ctx.system.sheets.judge_check(fight, fighter, call.capability, call.modifier, call.against, ctx.dice)
        answer = Answer(
            fighter.name, "passed" if result.passed else "failed", result.rolled, result.needed, result.rolls_under
        )
    else:
        answer = Answer(fighter.name, "unable" if fighter.life else "down")
    is_hidden = visibility.is_hidden(fight, fighter)
    answer = replace(answer, is_unseen=is_hidden, roller=roller)
    event = events.CallAnswered(
        who=fighter.name, capability=call.capability, call=call.key, answer=answer, roller=roller
    )
    if not (call.is_secret and answer.has_rolled):
        ctx.emit(event)
        return answer
    if fighter.player or not is_hidden:
        ctx.emit(event.model_copy(update={"answer": None}))
    ctx.emit(event)
    # `emit` would tell a hidden fighter's own player, who must not have this result either.
    ctx.events[-1] = visibility.as_secret(ctx.events[-1])
    return answer
