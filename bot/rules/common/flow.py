"""Beginning, pausing and ending a fight, its switches, and being done."""

from bot.rules import names
from bot.rules.commands import Begin, Done, End, Next, Pause, Resume, SetOptions, Timeout
from bot.rules.common import control, placing, plans
from bot.rules.grid import hexes
from bot.rules.play import AnyPlay
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.switches import read_options, shown
from bot.rules.text import fold


def need_running(play: AnyPlay) -> None:
    if not play.fight.round:
        raise Refusal("The fight has not begun. The DN starts it with /encounter begin.")
    if play.fight.paused:
        raise Refusal("The fight is paused. The DN goes on with /encounter resume; /plan works meanwhile.")


def begin(play: AnyPlay, command: Begin) -> None:
    fight = play.fight
    if fight.round:
        raise Refusal("The fight has begun already. Use /encounter next to move it on.")
    if not fight.fighters:
        raise Refusal("Nobody is in this fight yet. Players use /join, and you use /encounter add.")
    fight.round = fight.acted_round = 1
    fight.window += 1
    fight.deeds = ()
    play.tell("began", name=fight.name)
    play.system.turns.begin(play)


def move_on(play: AnyPlay, command: Next) -> None:
    need_running(play)
    if play.fight.stalled:
        play.fight.stalled = False
        play.tell("moved_on", stage=f"the wait in {play.system.round_name} {play.fight.round}")
        if not command.to:
            return
    play.system.turns.skip(play, command)


def pause(play: AnyPlay, command: Pause) -> None:
    if play.fight.paused != "idle":
        need_running(play)
    play.fight.paused = "dn"
    play.tell("paused")


def resume(play: AnyPlay, command: Resume) -> None:
    if not play.fight.paused:
        raise Refusal("The fight is not paused. Use /status to see who is awaited.")
    play.fight.paused = ""
    play.tell("resumed")


def end(play: AnyPlay, command: End) -> None:
    fight = play.fight
    fight.ended = True
    fight.window += 1
    fighters = [f for f in (*fight.fighters.values(), *fight.departed) if not f.hidden]
    tallies = [[f.name, f.side, bool(f.life), f.dealt, f.taken, f.felled] for f in fighters]
    sides = sorted(fight.standing_sides())
    rounds = (len(sides) < 2 and fight.decided_round) or fight.round
    play.tell("ended", name=fight.name, rounds=rounds, unit=play.system.round_name, sides=sides, tallies=tallies)


def set_options(play: AnyPlay, command: SetOptions) -> None:
    fight, system = play.fight, play.system
    preset = system.presets[names.pick(command.preset, system.presets, "preset")] if command.preset else {}
    wanted = {**preset, **read_options(command.values, system.switches)}
    changed = {name: value for name, value in wanted.items() if fight.options[name] != value}
    if not changed:
        return
    fight.options = {**fight.options, **changed}
    play.tell("options", changed=[[name, shown(value)] for name, value in changed.items()])
    for fighter in fight.fighters.values():
        system.sheets.refresh(fight, fighter)
    if changed.get("map") is False:
        _forget_hexes(play)
    if "apart" in changed and not fight.round and not fight.options["map"]:
        _line_up(play)


def _forget_hexes(play: AnyPlay) -> None:
    """What was noted while the map was on must not name a hex later."""
    fight = play.fight
    fight.deeds = tuple((who, verb, whom, "" if verb == "moved" else tail) for who, verb, whom, tail in fight.deeds)
    for fighter in fight.fighters.values():
        move = fighter.plan.move if fighter.plan else ""
        if move not in fight.fighters and (hexes.parse(move) is not None or move.split(" ")[0] in hexes.DIRECTIONS):
            fighter.plan = None
            play.whisper("unplanned", fighter)


def _line_up(play: AnyPlay) -> None:
    """With no map to go by, the distance that the DN names is where the sides stand."""
    fight = play.fight
    everyone, fight.fighters = fight.fighters, {}
    for fighter in sorted(everyone.values(), key=lambda f: (f.hidden, f.side != "party")):
        fighter.at = placing.usual_place(fight, fighter)
        fight.fighters = {**fight.fighters, fighter.name: fighter}
    fight.fighters = everyone


def done(play: AnyPlay, fighters: list[Fighter], command: Done) -> None:
    need_running(play)
    window, whole_round = play.system.turns.spans
    # Both systems' words are understood, though only this one's are suggested.
    said = {"phase": window, "turn": window, "moment": whole_round, "round": whole_round}.get(fold(command.until))
    until = said or (names.pick(command.until, (window, whole_round), "span") if command.until else window)
    waiting = control.awaited(play.system, play.fight)
    for fighter in fighters:
        is_awaited = any(f is fighter for f in waiting)
        if until == whole_round:
            fighter.passing = play.fight.round
            play.tell("passes", fighter, unit=play.system.round_name)
        elif is_awaited:
            play.tell("done", fighter)
        elif not any(event.kind == "resumed" for event in play.events):
            raise Refusal(f"Nothing waits for {fighter.name}. {control.waiting_for(play.system, play.fight)}")
        if is_awaited:
            play.system.turns.done(play, fighter)


def time_out(play: AnyPlay, command: Timeout) -> None:
    """Whoever is awaited follows their plan or passes: in play-by-chat, for the rest of the round."""
    fight = play.fight
    for fighter in control.awaited(play.system, fight):
        play.tell("timed_out", fighter)
        # Orders that an undo held up go ahead now.
        if plans.is_due(fight, fighter) or (fighter.tactic and fight.opponents(fighter)):
            continue
        handed_back = fighter.plan is not None and fighter.plan.handed_back == fight.window
        if fight.options["pace"] == "chat" and not handed_back:
            fighter.passing = fight.round
        play.system.turns.done(play, fighter)
