"""What follows by itself in a dungeon: what is seen, who wakes, what is triggered, and whether there is a fight."""

from dataclasses import replace

from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.common import effects
from bot.rules.common import events as shared_events
from bot.rules.context import AnyContext
from bot.rules.dungeon import crowding, doors, events, looking, modes, sleepers, spoils, winning
from bot.rules.dungeon.model import Trigger
from bot.rules.grid.hex_set import HexSet
from bot.rules.grid.hexes import distance
from bot.rules.state import MAX_FIGHTERS, Fighter

# Exploring goes on after this many whole rounds in which no foe was seen.
ROUNDS_TO_LOSE_FOES = 2


def settle(ctx: AnyContext) -> None:
    """Work out all that follows from the last command, or from the fight's moving on. The fight must have a dungeon."""
    fight = ctx.fight
    doors.sync_walls(fight)
    if fight.dungeon.has_sleepers:
        sleepers.yield_names(fight)
        if hidden_foes := [foe for foe in visibility.hidden_fighters(fight) if sleepers.can_sleep(foe)]:
            sleepers.put_to_sleep(fight, hidden_foes)
    crowding.make_way(fight)
    if fight.is_under_way:
        _look_around(ctx)
        # What a trigger opens was shut while the Party was on its way.
        ctx.trodden = ()
        # One trigger may open a door, behind which is the room of the next.
        while trigger := next((each for each in fight.dungeon.triggers if _is_due(fight, each)), None):
            _happen(ctx, trigger)
            _look_around(ctx)
        _change_mode(ctx)
        winning.announce_if_due(ctx)
    ctx.trodden = ()
    ctx.sneaking = False


def _look_around(ctx: AnyContext) -> None:
    doors.sync_walls(ctx.fight)
    seen = looking.look(ctx)
    looking.notice_rooms(ctx, seen)
    spoils.drop_from_fallen(ctx.fight, seen if ctx.fight.dungeon.fog else ctx.fight.field.extent)
    if ctx.fight.dungeon.has_sleepers:
        _wake_those_found(ctx, seen)
        looking.notice_foes(ctx)


def _wake_those_found(ctx: AnyContext, seen: HexSet) -> None:
    """Wake the sleepers that the Party has seen, and the hidden ones that it has come next to."""
    fight = ctx.fight
    if not any(fighter.life for fighter in looking.party_in_sight(fight)):
        return
    passed_by = HexSet(ctx.trodden).with_neighbours()
    found, lurking = [], []
    for sleeper in fight.sleepers:
        if not sleeper.life or sleeper.peaceful:
            continue
        if not visibility.is_hidden(fight, sleeper):
            if sleeper.at in seen:
                found.append(sleeper)
        elif sleeper.at in passed_by:
            lurking.append(sleeper)
    # The nearest gets the first number, so that the numbers say nothing of the order in the DN's file.
    anchor = looking.party_in_sight(fight)[0].at
    found.sort(key=lambda sleeper: (distance(anchor, sleeper.at), sleeper.at))
    room = MAX_FIGHTERS - len(fight.fighters)
    woken = [sleepers.wake(ctx, sleeper) for sleeper in found[:room]]
    if woken:
        ctx.emit(events.Woke(names=[foe.name for foe in woken]))
    ambushers = [reveal(ctx, sleeper) for sleeper in lurking[: room - len(woken)]]
    if (woken or ambushers) and not fight.has_turns:
        modes.start_fight(ctx)
    if ambushers:
        party = looking.party_in_sight(fight)
        _ambush(
            ctx, [each for each in party if any(distance(each.at, foe.at) == 1 for foe in ambushers)], by_party=False
        )
    elif ctx.sneaking:
        _ambush(ctx, woken, by_party=True)


def _ambush(ctx: AnyContext, victims: list[Fighter], *, by_party: bool) -> None:
    if standing := [victim for victim in victims if victim.life]:
        ctx.emit(events.AmbushSprung(by_party=by_party))
        for victim in standing:
            ctx.system.turns.ambush(ctx, victim)


def reveal(ctx: AnyContext, sleeper: Fighter) -> Fighter:
    """Wake a sleeper wherever it is, and announce it. Its place is told only if the Party can see that."""
    foe = sleepers.wake(ctx, sleeper)
    is_unseen = foe.unseen
    foe.unseen = False
    ctx.emit(shared_events.Revealed(who=foe.name, at=None if is_unseen else foe.at))
    foe.unseen = is_unseen
    fight = ctx.fight
    fight.progress = replace(fight.progress, foe_seen_round=fight.round)
    return foe


def _billed(fight: AnyFight, billing: str) -> Fighter | None:
    everyone: list[Fighter] = [*fight.fighters.values(), *fight.sleepers]
    # One of a party that has taken a ready-made's place answers to its own name.
    return next((each for each in everyone if (each.billing or each.name) == billing), None)


def _is_due(fight: AnyFight, trigger: Trigger) -> bool:
    progress = fight.progress
    if trigger.number in progress.triggered:
        return False
    if trigger.occasion == "round":
        return fight.round >= int(trigger.subject)
    if trigger.occasion == "enter":
        return trigger.subject in progress.rooms_entered
    if trigger.occasion == "use":
        return trigger.subject in progress.features_used
    fighter = _billed(fight, trigger.subject)
    if fighter is None or fighter.name not in fight.fighters or visibility.is_hidden(fight, fighter):
        return False
    return not fighter.life if trigger.occasion == "falls" else 2 * fighter.life < fighter.max_life


def _happen(ctx: AnyContext, trigger: Trigger) -> None:
    fight = ctx.fight
    fight.progress = replace(fight.progress, triggered=(*fight.progress.triggered, trigger.number))
    # A door that opens is news only once it is seen.
    ctx.revealed = ctx.revealed or trigger.is_noticed
    if trigger.text:
        ctx.emit(events.Happened(text=trigger.text))
    for at in trigger.open:
        if doors.find_door(fight, at):
            doors.set_state(fight, at, "open")
    if trigger.open:
        _look_around(ctx)
    for billing in trigger.reveal:
        fighter = _billed(fight, billing)
        if fighter is None or not fighter.life:
            continue
        if fight.fighters.get(fighter.name) is fighter:
            effects.reveal(ctx, fighter)
        elif len(fight.fighters) < MAX_FIGHTERS:
            reveal(ctx, fighter)
    if trigger.pause:
        modes.call_dn(ctx, "event")


def notice_rout(ctx: AnyContext, foe: Fighter) -> None:
    """Set off the events of a foe's fall when it has fled or surrendered, since one may open the way on."""
    fight = ctx.fight
    for trigger in fight.dungeon.triggers:
        is_its_fall = trigger.occasion == "falls" and trigger.subject == (foe.billing or foe.name)
        if is_its_fall and trigger.number not in fight.progress.triggered:
            _happen(ctx, trigger)


def _change_mode(ctx: AnyContext) -> None:
    """Start or end a fight, or call the DN if the whole Party is down."""
    fight = ctx.fight
    if not fight.dungeon.has_sleepers:
        return
    party = [fighter for fighter in fight.fighters.values() if fighter.side == "party"]
    has_fallen = bool(party) and not any(fighter.life for fighter in party)
    if has_fallen != fight.progress.party_fell:
        fight.progress = replace(fight.progress, party_fell=has_fallen)
        if has_fallen:
            modes.call_dn(ctx, "party_fell")
    foes_stand = "foe" in fight.standing_sides()
    if not fight.has_turns:
        if foes_stand:
            modes.start_fight(ctx)
    elif fight.dungeon.explores and not has_fallen:
        if not foes_stand:
            modes.start_exploring(ctx, "won")
        elif fight.round - fight.progress.foe_seen_round > ROUNDS_TO_LOSE_FOES:
            modes.start_exploring(ctx, "lost_sight")
        # Even fallen players can finish an adventure that is won.
        is_won = fight.progress.won or winning.is_win_due(fight)
        if not (fight.has_turns or is_won) and _are_players_stranded(fight):
            modes.call_dn(ctx, "event")


def _are_players_stranded(fight: AnyFight) -> bool:
    """Whether only companions stand, and no rest is left with which the players could get up again."""
    assert fight.dungeon is not None
    played = [fighter for fighter in fight.fighters.values() if fighter.side == "party" and fighter.player]
    has_rest = fight.progress.rests_taken < fight.dungeon.rests
    return bool(played) and not has_rest and not any(fighter.life for fighter in played)
