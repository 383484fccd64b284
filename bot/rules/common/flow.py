"""Beginning, pausing and ending a fight, its switches, and being done."""

from bot.rules import names, visibility
from bot.rules.commands import Begin, Done, End, Next, Pause, Resume, SetOptions, Timeout
from bot.rules.common import actors, events, placing, plans
from bot.rules.context import AnyContext
from bot.rules.grid import hexes
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.switches import parse_options
from bot.rules.text import fold_name


def require_running(ctx: AnyContext) -> None:
    if not ctx.fight.round:
        raise Refusal("The fight has not begun. The DN starts it with /encounter begin.")
    if ctx.fight.paused:
        raise Refusal("The fight is paused. The DN goes on with /encounter resume; /plan works meanwhile.")


def begin(ctx: AnyContext, command: Begin) -> None:
    fight = ctx.fight
    if fight.round:
        raise Refusal("The fight has begun already. Use /encounter next to move it on.")
    if not fight.fighters:
        raise Refusal("Nobody is in this fight yet. Players use /join, and you use /encounter add.")
    fight.round = fight.acted_round = 1
    fight.window += 1
    fight.deeds = ()
    ctx.emit(events.Began(name=fight.name))
    ctx.system.turns.begin(ctx)


def move_on(ctx: AnyContext, command: Next) -> None:
    require_running(ctx)
    if ctx.fight.stalled:
        ctx.fight.stalled = False
        ctx.emit(events.WaitEnded(unit=ctx.system.round_name, round=ctx.fight.round))
        if not command.to:
            return
    ctx.system.turns.skip(ctx, command)


def pause(ctx: AnyContext, command: Pause) -> None:
    if ctx.fight.paused != "idle":
        require_running(ctx)
    ctx.fight.paused = "dn"
    ctx.emit(events.Paused())


def resume(ctx: AnyContext, command: Resume) -> None:
    if not ctx.fight.paused:
        raise Refusal("The fight is not paused. Use /status to see who is awaited.")
    ctx.fight.paused = ""
    ctx.emit(events.Resumed())


def end(ctx: AnyContext, command: End) -> None:
    fight = ctx.fight
    fight.ended = True
    fight.window += 1
    fighters = [f for f in (*fight.fighters.values(), *fight.departed) if not visibility.is_hidden(fight, f)]
    tallies = [events.FighterTally(f.name, f.side, bool(f.life), f.dealt, f.taken, f.felled) for f in fighters]
    sides = sorted(fight.standing_sides())
    rounds = (len(sides) < 2 and fight.decided_round) or fight.round
    ctx.emit(events.Ended(name=fight.name, rounds=rounds, unit=ctx.system.round_name, sides=sides, tallies=tallies))


def set_options(ctx: AnyContext, command: SetOptions) -> None:
    fight, system = ctx.fight, ctx.system
    preset = system.presets[names.resolve(command.preset, system.presets, "preset")] if command.preset else {}
    wanted = {**preset, **parse_options(command.values, system.switches)}
    changed = {name: value for name, value in wanted.items() if fight.options[name] != value}
    if not changed:
        return
    fight.options = {**fight.options, **changed}
    ctx.emit(events.OptionsChanged(changed=changed))
    for fighter in fight.fighters.values():
        system.sheets.refresh(fight, fighter)
    if changed.get("map") is False:
        _forget_hexes(ctx)
    if "apart" in changed and not fight.round and not fight.options["map"]:
        _line_up(ctx)


def _forget_hexes(ctx: AnyContext) -> None:
    """What was noted while the map was on must not name a hex later."""
    fight = ctx.fight
    fight.deeds = tuple((who, verb, whom, "" if verb == "moved" else tail) for who, verb, whom, tail in fight.deeds)
    for fighter in fight.fighters.values():
        move = fighter.plan.move if fighter.plan else ""
        if move not in fight.fighters and (hexes.parse(move) is not None or move.split(" ")[0] in hexes.DIRECTIONS):
            fighter.plan = None
            ctx.whisper(events.PlanCleared(who=fighter.name))


def _line_up(ctx: AnyContext) -> None:
    """With no map to go by, the distance that the DN names is where the sides stand."""
    fight = ctx.fight
    everyone, fight.fighters = fight.fighters, {}
    for fighter in sorted(everyone.values(), key=lambda f: (visibility.is_hidden(fight, f), f.side != "party")):
        fighter.at = placing.usual_place(fight, fighter)
        fight.fighters = {**fight.fighters, fighter.name: fighter}
    fight.fighters = everyone


def done(ctx: AnyContext, fighters: list[Fighter], command: Done) -> None:
    require_running(ctx)
    window, whole_round = ctx.system.turns.spans
    # Both systems' words are understood, though only this one's are suggested.
    said = {"phase": window, "turn": window, "moment": whole_round, "round": whole_round}.get(fold_name(command.until))
    until = said or (names.resolve(command.until, (window, whole_round), "span") if command.until else window)
    waiting = actors.awaited(ctx.system, ctx.fight)
    for fighter in fighters:
        is_awaited = any(f is fighter for f in waiting)
        if until == whole_round:
            fighter.passing = ctx.fight.round
            ctx.emit(events.Passed(who=fighter.name, unit=ctx.system.round_name))
        elif is_awaited:
            ctx.emit(events.Finished(who=fighter.name))
        elif not any(isinstance(event, events.Resumed) for event in ctx.events):
            raise Refusal(f"Nothing waits for {fighter.name}. {actors.describe_wait(ctx.system, ctx.fight)}")
        if is_awaited:
            ctx.system.turns.finish(ctx, fighter)


def time_out(ctx: AnyContext, command: Timeout) -> None:
    """Whoever is awaited follows their plan or passes: in play-by-chat, for the rest of the round."""
    fight = ctx.fight
    for fighter in actors.awaited(ctx.system, fight):
        ctx.emit(events.TimedOut(who=fighter.name))
        # Orders that an undo held up go ahead now.
        if plans.is_due(fight, fighter) or (fighter.tactic and fight.opponents(fighter)):
            continue
        handed_back = fighter.plan is not None and fighter.plan.handed_back == fight.window
        if fight.options["pace"] == "chat" and not handed_back:
            fighter.passing = fight.round
        ctx.system.turns.finish(ctx, fighter)
