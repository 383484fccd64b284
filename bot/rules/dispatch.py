"""Doing one command: who may give it, which fighter it is for, and which rule it belongs to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.rules import commands as c
from bot.rules.common import actors, flow, overrides, plans, roster
from bot.rules.context import AnyContext
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Fighter
from bot.rules.text import clean_line

MAX_SAY = 500
MAX_MODIFIER = 99
_SHARED_ACTS: dict[type[c.Act], Callable[[AnyContext, Any, Any], None]] = {
    c.Leave: roster.leave,
    c.SetPlan: plans.set_plan,
}


def execute(ctx: AnyContext, command: c.Command) -> Fighter | None:
    """Do the command itself, and nothing that follows from it."""
    if abs(getattr(command, "modifier", 0)) > MAX_MODIFIER:
        raise Refusal(f"A modifier runs from −{MAX_MODIFIER} to +{MAX_MODIFIER}. Give a smaller one.")
    if isinstance(command, c.Act):
        return _act(ctx, command)
    if isinstance(command, c.DnCommand) and not (ctx.by_dn or ctx.seat is REFEREE):
        raise Refusal("Only this encounter's DN can do that. Ask them, or use /status to see what you can do.")
    handler = ctx.system.directions.get(type(command)) or _SHARED.get(type(command))
    if handler is None:
        raise _foreign(ctx)
    handler(ctx, command)
    return None


def _foreign(ctx: AnyContext) -> Refusal:
    return Refusal(f"That is not part of the {ctx.system.title} rules. /help lists what is.")


def _act(ctx: AnyContext, command: c.Act) -> Fighter | None:
    kind = type(command)
    if command.say:
        command = replace(command, say=clean_line(command.say))
        if len(command.say) > MAX_SAY:
            raise Refusal(f"A line has at most {MAX_SAY} characters, and this has {len(command.say)}. Shorten it.")
    if isinstance(command, c.Manage) and len(command.note) > MAX_SAY:
        raise Refusal(f"A note has at most {MAX_SAY} characters, and this has {len(command.note)}. Shorten it.")
    if isinstance(command, c.Parley) and not command.say:
        raise Refusal("There is nothing in the option say. Write what is said.")
    actors = _actors(ctx, command)
    if command.say and kind is not c.SetPlan:
        _speak(ctx, actors[0] if actors else None, command.say)
    for fighter in actors:
        fighter.acts += 1
    if isinstance(command, c.Done):
        flow.done(ctx, actors, command)
    elif kind in _SHARED_ACTS:
        _SHARED_ACTS[kind](ctx, actors[0], command)
    elif kind not in ctx.system.acts:
        raise _foreign(ctx)
    elif actors:
        if kind is not c.Parley:
            flow.require_running(ctx)
            if not actors[0].life:
                raise Refusal(f"{actors[0].name} is down, and can do nothing until healed.")
        ctx.system.acts[kind](ctx, actors[0], command)
    return actors[0] if actors else None


def _actors(ctx: AnyContext, command: c.Act) -> list[Fighter]:
    fight = ctx.fight
    if not command.actor and isinstance(command, c.Done | c.Parley):
        mine = [f for f in actors.awaited(ctx.system, fight) if fight.person(f) == ctx.seat.user]
        if isinstance(command, c.Done) and mine:
            return mine
        if isinstance(command, c.Done) and (
            every := [f for f in actors.controlled_by(fight, ctx.seat.user) if not f.hidden]
        ):
            return every
        # Speech is always accepted: with several voices to choose from, the DN narrates and a player's first speaks.
        if isinstance(command, c.Parley) and len(mine) != 1:
            voices = [f for f in actors.controlled_by(fight, ctx.seat.user) if not f.hidden]
            if ctx.by_dn and len(voices) != 1 and not command.fast_talk:
                return []
            if voices and not ctx.by_dn:
                return (mine or voices)[:1]
    return [actors.find_actor(ctx.system, fight, ctx.seat, command.actor)]


def _speak(ctx: AnyContext, speaker: Fighter | None, text: str) -> None:
    if speaker is not None and not speaker.hidden:
        ctx.emit("said", speaker, text=text)
    else:
        ctx.emit("voice", text=text, voice="An unseen voice" if speaker else "The DN")


_SHARED: dict[type[c.Command], Callable[[AnyContext, Any], None]] = {
    c.Join: roster.join,
    c.Claim: roster.claim,
    c.Away: roster.away,
    c.Transfer: roster.transfer,
    c.Add: roster.add,
    c.Remove: roster.remove,
    c.Assign: roster.assign,
    c.Begin: flow.begin,
    c.Next: flow.move_on,
    c.Pause: flow.pause,
    c.Resume: flow.resume,
    c.End: flow.end,
    c.SetOptions: flow.set_options,
    c.Timeout: flow.time_out,
    c.Auto: plans.set_tactic,
    c.Damage: overrides.deal_damage,
    c.Heal: overrides.heal,
    c.SetValue: overrides.set_value,
    c.SetCondition: overrides.set_condition,
    c.SetModifier: overrides.set_modifier,
    c.Place: overrides.place,
    c.Hide: overrides.hide,
    c.Reveal: overrides.reveal,
    c.Terrain: overrides.terrain,
}
