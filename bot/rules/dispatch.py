"""Carrying out one command: whether its member may give it, which fighter it is for, and which rule it goes to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.rules import commands, preparation, visibility
from bot.rules.advancement import awarding
from bot.rules.advancement.commands import Award, TakeRaise
from bot.rules.calls import rolling
from bot.rules.calls.commands import AnswerCall, CallCheck
from bot.rules.common import (
    actors,
    admission,
    attack_plans,
    events,
    flow,
    map_setup,
    overrides,
    plans,
    roster,
    seats,
    terrain,
)
from bot.rules.context import AnyContext
from bot.rules.dungeon import building, climbing, consequences, doors, exploring, handling, sleepers, winning, working
from bot.rules.dungeon import commands as dungeon_commands
from bot.rules.giving import commands as giving_commands
from bot.rules.giving import handing, using
from bot.rules.party import commands as party_commands
from bot.rules.party import fights, membership, upkeep
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Fighter
from bot.rules.stocking import filling
from bot.rules.stocking.commands import Stock
from bot.rules.text import clean_line

MAX_SAY = 500  # characters, in a spoken line or a note
MAX_MODIFIER = 99

# What makes no sense while exploring.
_NEED_TURNS = (
    *(commands.Strike, commands.Defend, commands.Done, commands.Next, commands.Timeout),
    *(commands.Morale, commands.Ambush, commands.AnswerParley, commands.AttackOrder),
)
# What a fighter can do in any rule system, at any time: before the fight begins, in a pause, and while it is down.
_SHARED_ACTS: dict[type[commands.Act], Callable[[AnyContext, Any, Any], None]] = {
    commands.Leave: roster.leave,
    commands.SetPlan: plans.set_plan,
}
# The rule for each other command that works the same in every rule system.
_SHARED_COMMANDS: dict[type[commands.Command], Callable[[AnyContext, Any], None]] = {
    commands.Join: admission.join,
    commands.Claim: admission.claim,
    commands.Withdraw: admission.withdraw,
    commands.Admit: admission.admit,
    commands.Decline: admission.decline,
    commands.Away: seats.set_away,
    commands.Transfer: seats.transfer,
    commands.Add: roster.add,
    commands.Remove: roster.remove,
    commands.Assign: seats.assign,
    commands.Begin: flow.begin,
    commands.Next: flow.move_on,
    commands.Pause: flow.pause,
    commands.Resume: flow.resume,
    commands.End: flow.end,
    commands.SetOptions: flow.set_options,
    commands.Timeout: flow.time_out,
    commands.Auto: plans.set_tactic,
    commands.AttackOrder: attack_plans.order_attack,
    commands.SetMap: map_setup.set_map,
    commands.Damage: overrides.deal_damage,
    commands.Heal: overrides.heal,
    commands.SetValue: overrides.set_value,
    commands.SetCondition: overrides.set_condition,
    commands.SetModifier: overrides.set_modifier,
    commands.Place: overrides.place,
    commands.Hide: overrides.hide,
    commands.Reveal: overrides.reveal,
    commands.Terrain: terrain.lay_terrain,
    giving_commands.GiveItem: handing.give,
    giving_commands.TakeItem: handing.take,
    giving_commands.HandOver: handing.hand_over,
    dungeon_commands.Build: building.build,
    dungeon_commands.SetDoor: doors.set_door,
    dungeon_commands.Explore: handling.explore,
    dungeon_commands.Finish: winning.finish,
    preparation.Describe: preparation.describe,
    Stock: filling.stock,
    Award: awarding.award,
    TakeRaise: awarding.take_raise,
    CallCheck: rolling.call_check,
    AnswerCall: rolling.answer_call,
    party_commands.OpenFight: fights.open_fight,
    party_commands.Recruit: membership.recruit,
    party_commands.LeaveParty: membership.leave,
    party_commands.Disband: membership.disband,
    party_commands.Rest: upkeep.rest,
    party_commands.EditSheet: upkeep.edit_sheet,
}


def execute(ctx: AnyContext, command: commands.Command) -> Fighter | None:
    """Carry out the command itself, and nothing that follows from it. Return the fighter who acted, if one did."""
    if ctx.fight.preparation:
        preparation.require_setup_command(command)
    if command.needs_fight and ctx.fight.is_between_fights:
        raise Refusal(f"That takes a fight, and the party is between fights. {_advice_between_fights(ctx, command)}")
    if ctx.fight.mode == "explore" and isinstance(command, _NEED_TURNS):
        raise Refusal("The Party is exploring, so there is no foe and no turn to take. Act offers places to go.")
    if abs(getattr(command, "modifier", 0)) > MAX_MODIFIER:
        raise Refusal(f"A modifier runs from −{MAX_MODIFIER} to +{MAX_MODIFIER}. Give a smaller one.")
    if isinstance(command, commands.Act):
        return _execute_act(ctx, _cleaned(command))
    if isinstance(command, commands.DnCommand) and not (ctx.by_dn or ctx.seat is REFEREE):
        raise Refusal("Only this encounter's DN can do that. Ask them, or use /status to see what you can do.")
    rule = ctx.system.dn_commands.get(type(command)) or _SHARED_COMMANDS.get(type(command))
    if rule is None:
        raise _not_in_these_rules(ctx)
    if ctx.fight.dungeon:
        handling.direct(ctx, command, rule)
    else:
        rule(ctx, command)
    return None


def _advice_between_fights(ctx: AnyContext, command: commands.Command) -> str:
    if isinstance(command, commands.Leave):
        return "To leave the party itself, use /party leave."
    if ctx.by_dn:
        return "Start one with /encounter start."
    return "Meanwhile there are /cast, /manage, /check, /give and /say."


def _not_in_these_rules(ctx: AnyContext) -> Refusal:
    return Refusal(f"That is not part of the {ctx.system.title} rules. /help lists what is.")


def _cleaned(command: commands.Act) -> commands.Act:
    """Return the command with its spoken line tidied. Refuse words that are too long, or missing."""
    if command.say:
        command = replace(command, say=clean_line(command.say))
        if len(command.say) > MAX_SAY:
            raise Refusal(f"A line has at most {MAX_SAY} characters, and this has {len(command.say)}. Shorten it.")
    if isinstance(command, commands.Manage) and len(command.note) > MAX_SAY:
        raise Refusal(f"A note has at most {MAX_SAY} characters, and this has {len(command.note)}. Shorten it.")
    if isinstance(command, commands.Parley) and not command.say:
        raise Refusal("There is nothing in the option say. Write what is said.")
    return command


def _execute_act(ctx: AnyContext, command: commands.Act) -> Fighter | None:
    fighters = _find_actors(ctx, command)
    actor = fighters[0] if fighters else None
    # A plan's line is kept until the plan is carried out.
    if command.say and not isinstance(command, commands.SetPlan):
        _speak(ctx, actor, command.say)
    for fighter in fighters:
        fighter.acts += 1
    if actor is None:
        return None
    if isinstance(command, commands.Manage):
        command = using.as_usual_action(ctx, actor, working.as_work_on_map(ctx.fight, actor, command))
    if isinstance(command, commands.Manage) and using.is_spending(command):
        using.spend(ctx, actor, command)
    elif isinstance(command, commands.Done):
        flow.done(ctx, fighters, command)
    elif isinstance(command, commands.Parley):
        # Anyone may speak at any time, even the fallen.
        rule = ctx.system.acts.get(commands.Parley) if ctx.fight.has_turns else None
        (rule or _plain_speech)(ctx, actor, command)
    elif isinstance(command, commands.SetPlan) and ctx.fight.dungeon:
        with handling.on_known_map(ctx, actor):
            plans.set_plan(ctx, actor, command)
    elif type(command) in _SHARED_ACTS:
        _SHARED_ACTS[type(command)](ctx, actor, command)
        if isinstance(command, commands.Leave) and command.how and ctx.fight.dungeon and sleepers.can_sleep(actor):
            consequences.notice_rout(ctx, actor)
    elif type(command) in ctx.system.acts:
        _execute_system_act(ctx, actor, command)
    else:
        raise _not_in_these_rules(ctx)
    return actor


def _execute_system_act(ctx: AnyContext, actor: Fighter, command: commands.Act) -> None:
    """Hand a command to the rule system. With no turn order, it takes a turn of its own, which is over at once."""
    fight = ctx.fight
    if not fight.is_between_fights:
        flow.require_running(ctx)
    if not actor.life:
        raise Refusal(f"{actor.name} is down, and can do nothing until healed.")
    if climb := climbing.as_move(fight, actor, command):
        _execute_system_act(ctx, actor, climb)
        climbing.finish(ctx, actor, climb)
        return
    if fight.mode == "explore" and handling.act_while_exploring(ctx, actor, command):
        return
    if isinstance(command, commands.Move) and command.alone:
        command = replace(command, alone=False)  # In a fight everyone moves alone.
    if not fight.has_turns:
        ctx.system.turns.renew_actions(fight, actor)
    if fight.dungeon:
        with handling.on_known_map(ctx, actor):
            ctx.system.acts[type(command)](ctx, actor, command)
    else:
        ctx.system.acts[type(command)](ctx, actor, command)
    if not fight.has_turns:
        ctx.system.turns.renew_actions(fight, actor)


def _find_actors(ctx: AnyContext, command: commands.Act) -> list[Fighter]:
    """Return the fighters that the command is for. That is one, except for `Done` and speech with no actor named."""
    if not command.actor and isinstance(command, commands.Done | commands.Parley):
        fight, user = ctx.fight, ctx.seat.user
        awaited = [fighter for fighter in actors.awaited(ctx.system, fight) if fight.controller(fighter) == user]
        in_sight = [fighter for fighter in fight.in_sight() if fight.controller(fighter) == user]
        if isinstance(command, commands.Done):
            if awaited or in_sight:
                return awaited or in_sight
        elif len(awaited) != 1:
            # Speech is never refused for want of a speaker: the DN narrates, and a player's first fighter speaks.
            if ctx.by_dn and len(in_sight) != 1 and not command.fast_talk:
                return []
            if in_sight and not ctx.by_dn:
                return (awaited or in_sight)[:1]
    if not command.actor and isinstance(command, commands.Move) and ctx.fight.mode == "explore" and not command.alone:
        # The whole Party goes, so a player who has several fighters need not say which.
        for fighter in actors.controlled_by(ctx.fight, ctx.seat.user):
            if fighter.life and exploring.may_lead(ctx.fight, fighter):
                return [fighter]
    return [actors.find_actor(ctx.system, ctx.fight, ctx.seat, command.actor)]


def _speak(ctx: AnyContext, speaker: Fighter | None, text: str) -> None:
    if speaker is None or speaker.unseen or visibility.is_hidden(ctx.fight, speaker):
        ctx.emit(events.VoiceHeard(text=text, unseen=speaker is not None))
    else:
        ctx.emit(events.Said(who=speaker.name, text=text))


def _plain_speech(ctx: AnyContext, speaker: Fighter, command: commands.Parley) -> None:
    """The rule for a system in which speech does nothing. The line itself has been told already."""
    commands.require_only(command, advice="Speech has no dice here. Give only the option say.")
