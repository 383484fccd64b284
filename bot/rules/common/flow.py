"""The course of a fight: beginning, pausing and ending it, changing its switches, and ending a fighter's wait."""

from dataclasses import replace

from bot.rules import names, visibility
from bot.rules.api import AnyFight, Spans
from bot.rules.commands import Begin, Done, End, Next, Pause, Resume, SetOptions, Timeout
from bot.rules.common import actors, events, placing, plans
from bot.rules.context import AnyContext
from bot.rules.grid import hexes
from bot.rules.party import fights
from bot.rules.refusal import Refusal
from bot.rules.state import UNNAMED_FIGHT, Fighter, Plan
from bot.rules.switches import PARTY_SWITCHES, parse_options
from bot.rules.text import fold_name


def require_running(ctx: AnyContext) -> None:
    """Refuse if the fight has not begun, or is paused."""
    if not ctx.fight.is_under_way:
        raise Refusal("The fight has not begun. The DN starts it with /encounter begin.")
    if ctx.fight.paused:
        raise Refusal("The fight is paused. The DN goes on with /encounter resume; /plan works meanwhile.")


def begin(ctx: AnyContext, command: Begin) -> None:
    """Open round 1, with an empty summary."""
    fight = ctx.fight
    if fight.round:
        raise Refusal("The fight has begun already. Use /encounter next to move it on.")
    if not fight.fighters:
        raise Refusal("Nobody is in this fight yet. Players use /join, and you use /encounter add.")
    fight.round = 1
    fight.acted_round = 1
    fight.window += 1
    fight.deeds = ()
    fight.outcome = ()
    ctx.emit(events.Began(name=fight.name))
    ctx.system.turns.begin(ctx)


def move_on(ctx: AnyContext, command: Next) -> None:
    """Stop waiting, for `/encounter next`. In a stalled fight this only ends the stall, unless it says where to go."""
    require_running(ctx)
    if ctx.fight.stalled:
        ctx.fight.stalled = False
        ctx.emit(events.WaitEnded(unit=ctx.system.round_name, round=ctx.fight.round))
        if not command.to:
            return
    ctx.system.turns.skip(ctx, command)


def pause(ctx: AnyContext, command: Pause) -> None:
    """Pause the fight until the DN resumes it. If it had paused itself, a player's action will then not wake it."""
    if ctx.fight.paused != "idle":
        require_running(ctx)
    ctx.fight.paused = "dn"
    ctx.emit(events.Paused())


def resume(ctx: AnyContext, command: Resume) -> None:
    """End a pause, whether the DN or the fight itself began it."""
    if not ctx.fight.paused:
        raise Refusal("The fight is not paused. Use /status to see who is awaited.")
    ctx.fight.paused = ""
    ctx.emit(events.Resumed())


def end(ctx: AnyContext, command: End) -> None:
    """End the fight, with a tally for everyone who is not hidden. Characters who left are included.

    A party's state does not end, but goes on between fights. A fight of its that has no name takes one from its foes.
    """
    fight = ctx.fight
    fight.ended = True
    fight.window += 1
    fighters = [*fight.fighters.values(), *fight.departed]
    tallies = [_tally(fighter) for fighter in fighters if not visibility.is_hidden(fight, fighter)]
    if fight.party and fight.round and not fight.dungeon and fight.name == UNNAMED_FIGHT:
        fight.name = fights.name_after_foes([tally.name for tally in tallies if tally.side == "foe"])
    sides = sorted(fight.standing_sides())
    # A fight that has been won stays open, and the rounds after that do not count.
    is_decided = len(sides) < 2 and fight.decided_round > 0
    rounds = fight.decided_round if is_decided else fight.round
    in_truce = ctx.system.turns.is_truce(fight)
    unit = ctx.system.round_name
    ctx.emit(
        events.Ended(
            name=fight.name,
            rounds=rounds,
            unit=unit,
            sides=sides,
            tallies=tallies,
            in_truce=in_truce,
            explored=fight.mode == "explore" or None,
            treasure=_treasure(fight) if fight.progress.won and fight.mode == "explore" else None,
        )
    )
    if fight.party:
        fights.close_fight(ctx)


def _treasure(fight: AnyFight) -> list[str]:
    """Return the names of the loot that has been taken, the latest first. A hidden taker keeps its items secret."""
    assert fight.dungeon is not None
    names = {loot.at: loot.name for loot in fight.dungeon.loot}
    return list(dict.fromkeys(names[at] for at in reversed(fight.progress.loot_taken) if at in names))


def _tally(fighter: Fighter) -> events.FighterTally:
    return events.FighterTally(
        name=fighter.name,
        side=fighter.side,
        standing=fighter.life > 0,
        dealt=fighter.dealt,
        taken=fighter.taken,
        felled=fighter.felled,
    )


def set_options(ctx: AnyContext, command: SetOptions) -> None:
    """Change switches, and bring the fighters in line with them. Nothing is emitted if none gets a new value."""
    fight, system = ctx.fight, ctx.system
    preset = system.presets[names.resolve(command.preset, system.presets, "preset")] if command.preset else {}
    wanted = {**preset, **parse_options(command.values, system.switches)}
    changed = {name: value for name, value in wanted.items() if fight.options[name] != value}
    if not changed:
        return
    fight.options = {**fight.options, **changed}
    if fight.party:
        party_names = {switch.name for switch in PARTY_SWITCHES}
        lasting = {name: value for name, value in changed.items() if fight.is_between_fights or name in party_names}
        fight.party = replace(fight.party, options={**fight.party.options, **lasting})
    if fight.preparation:
        fight.preparation = replace(fight.preparation, options={**fight.preparation.options, **changed})
    ctx.emit(events.OptionsChanged(changed=changed))
    for fighter in fight.fighters.values():
        system.sheets.refresh(fight, fighter)
    if changed.get("map") is False:
        _forget_hexes(ctx)
    if "apart" in changed and fight.has_turns and not fight.round and not fight.has_map:
        _line_up(ctx)


def _forget_hexes(ctx: AnyContext) -> None:
    """Drop the distances in the summary, and the plans that go by the map, so that nothing speaks of hexes later."""
    fight = ctx.fight
    fight.deeds = tuple((who, verb, whom, "" if verb == "moved" else detail) for who, verb, whom, detail in fight.deeds)
    for fighter in fight.fighters.values():
        if fighter.plan and _goes_by_the_map(ctx, fighter.plan):
            fighter.plan = None
            ctx.whisper(events.PlanCleared(who=fighter.name))


def _goes_by_the_map(ctx: AnyContext, plan: Plan) -> bool:
    """Whether the plan moves to a hex, takes compass steps, or aims at a hex."""
    places = [text for text in (plan.move, plan.strike, plan.target) if text not in ctx.fight.fighters]
    takes_steps = plan.move in places and plan.move.partition(" ")[0] in hexes.DIRECTIONS
    return takes_steps or any(ctx.fight.field.is_label(text) for text in places)


def _line_up(ctx: AnyContext) -> None:
    """Place everyone afresh. With no map to go by, the distance that the DN names is where the sides stand."""
    fight = ctx.fight
    everyone = fight.fighters

    # The Party goes first, and the hidden last so that they shift nobody.
    def placing_order(fighter: Fighter) -> tuple[bool, bool]:
        return visibility.is_hidden(fight, fighter), fighter.side != "party"

    # Each is placed in a fight that holds only those who were placed before it.
    fight.fighters = {}
    for fighter in sorted(everyone.values(), key=placing_order):
        ctx.checkpoint()
        fighter.at = placing.usual_place(fight, fighter)
        fight.fighters = {**fight.fighters, fighter.name: fighter}
    fight.fighters = everyone


def done(ctx: AnyContext, fighters: list[Fighter], command: Done) -> None:
    """Stop waiting for these fighters, in this window or for the rest of the round.

    Only a fighter who is awaited can be done for the window. Any may pass the rest of the round.
    """
    require_running(ctx)
    spans = ctx.system.turns.spans
    until = _parse_span(command.until, spans)
    awaited_names = {fighter.name for fighter in actors.awaited(ctx.system, ctx.fight)}
    # A command that woke an idle fight has done something, even if its fighter is not awaited.
    woke_the_fight = any(isinstance(event, events.Resumed) for event in ctx.events)
    for fighter in fighters:
        is_awaited = fighter.name in awaited_names
        if until == spans.round:
            fighter.passing = ctx.fight.round
            ctx.emit(events.Passed(who=fighter.name, unit=ctx.system.round_name))
        elif is_awaited:
            ctx.emit(events.Finished(who=fighter.name))
        elif not woke_the_fight:
            raise Refusal(f"Nothing waits for {fighter.name}. {actors.describe_wait(ctx.system, ctx.fight)}")
        if is_awaited:
            ctx.system.turns.finish(ctx, fighter)


def _parse_span(text: str, spans: Spans) -> str:
    """Return the one of `spans` that the text means. Moment's and DRN's words are understood in any system."""
    if not text or fold_name(text) in ("phase", "turn"):
        return spans.window
    if fold_name(text) in ("moment", "round"):
        return spans.round
    return names.resolve(text, spans, "span")


def time_out(ctx: AnyContext, command: Timeout) -> None:
    """Make whoever is awaited follow their orders or pass, because the deadline has gone by.

    In play-by-chat they pass the rest of the round, unless they were awaited only for one part of a plan that had been
    handed back. Otherwise they pass this window.
    """
    fight = ctx.fight
    for fighter in actors.awaited(ctx.system, fight):
        ctx.emit(events.TimedOut(who=fighter.name))
        # A fighter with orders is awaited only if an undo held them up. They go ahead when this command is over.
        if plans.is_due(fight, fighter) or (fighter.tactic and fight.opponents(fighter)):
            continue
        handed_back = fighter.plan is not None and fighter.plan.handed_back == fight.window
        if fight.options["pace"] == "chat" and not handed_back:
            fighter.passing = fight.round
        ctx.system.turns.finish(ctx, fighter)
