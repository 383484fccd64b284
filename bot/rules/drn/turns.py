"""Whose turn it is. Each fighter remembers its own turn, so the order can change at any time."""

from bot.rules import names
from bot.rules.api import Stage
from bot.rules.commands import Next
from bot.rules.common import effects
from bot.rules.drn import actions, values
from bot.rules.drn.state import DrnFight, DrnFighter, DrnPlay

SPANS = ("turn", "round")
_HINT = "You have one Main action, such as an attack, and three Minor ones, such as steps. Move before you attack."


def rank(fight: DrnFight, fighter: DrnFighter) -> tuple[int, int]:
    group, speed = int(fighter.side != "party"), -values.value(fighter, "dexterity")
    return (group, speed) if fight.options["order"] == "players_first" else (speed, group)


def order(fight: DrnFight) -> list[DrnFighter]:
    return sorted(fight.fighters.values(), key=lambda f: rank(fight, f))


def turn_is_past(fight: DrnFight, fighter: DrnFighter) -> bool:
    """One who joins after its place has gone by waits for the next round."""
    if fighter.finished == fight.round:
        return True
    newcomer = fighter.placed < fight.round and fighter.started < fight.round
    return newcomer and not fighter.hidden and rank(fight, fighter) < fight.reached


def awaited(fight: DrnFight) -> list[DrnFighter]:
    fighter = actions.acting(fight)
    return [fighter] if fighter and actions.has_more(fight, fighter) else []


def begin(play: DrnPlay) -> None:
    play.tell("round", number=1)
    _call_next(play)


def done(play: DrnPlay, fighter: DrnFighter) -> None:
    """Timed effects count their bearer's turns, so each lasts as long wherever in the order it began."""
    fighter.finished = play.fight.round
    fighter.main, fighter.minors, fighter.off_hand = False, 0, False
    effects.tick(play, fighter)


def advance(play: DrnPlay) -> None:
    fight = play.fight
    fight.window += 1
    if fighter := actions.acting(fight):
        done(play, fighter)
    fight.up = ""
    if not _call_next(play):
        _next_round(play)
        if _call_next(play):
            fight.stalled = False


def _call_next(play: DrnPlay) -> bool:
    """Start the next turn in which there is anything to do. False if this round has none."""
    fight = play.fight
    for f in fight.fighters.values():
        if f.placed < fight.round:
            f.finished, f.placed = fight.round if turn_is_past(fight, f) else f.finished, fight.round
    waiting = [f for f in fight.fighters.values() if f.finished < fight.round and not f.hidden]
    waiting.sort(key=lambda f: rank(fight, f))
    for index, fighter in enumerate(waiting):
        if not fighter.life:
            continue
        for fallen in waiting[:index]:
            if fallen.finished < fight.round:
                done(play, fallen)
        fight.reached = max(fight.reached, rank(fight, fighter))
        if _open_turn(play, fighter):
            fight.up = fighter.name
            return True
        done(play, fighter)
    return False


def _open_turn(play: DrnPlay, fighter: DrnFighter) -> bool:
    fight = play.fight
    fresh = fighter.started < fight.round
    tired, lowered, out = fighter.fatigue, fighter.defense_lost, values.is_out(fight, fighter)
    actions.start_turn(fight, fighter)
    more, helpless = actions.has_more(fight, fighter), actions.helpless(fight, fighter)
    if fresh or more:
        restored = fresh and (lowered or out) and not values.is_out(fight, fighter)
        defense = values.defense(fight, fighter) if restored else None
        play.tell("turn", fighter, fatigue=[tired, fighter.fatigue], defense=defense, helpless=helpless)
    return more


def _next_round(play: DrnPlay) -> None:
    fight = play.fight
    for fighter in fight.fighters.values():
        if fighter.finished < fight.round:
            if fighter.life:
                actions.start_turn(fight, fighter)  # the hidden rest, whether or not they acted
            done(play, fighter)
    play.results(f"Round {fight.round}")
    play.tell("round", number=fight.round + 1)
    play.next_round()
    fight.reached = ()


def skip(play: DrnPlay, command: Next) -> None:
    fight = play.fight
    whole = bool(command.to) and names.pick(command.to, SPANS, "stop") == "round"
    now, up = fight.round, actions.acting(fight)
    play.tell("moved_on", stage=f"Round {now}" if whole or up is None else f"{up.name}'s turn")
    if whole:
        play.skipping_to = "round"
    else:
        advance(play)


def stage(fight: DrnFight) -> Stage:
    up = actions.acting(fight)
    return Stage("turn", up.side, f"{up.name}'s turn", hint=_HINT) if up else Stage("turn", None, "nobody's turn")
