"""What follows when the DN changes a dungeon's settings: who sleeps, who wakes, and whether there are turns."""

from dataclasses import replace

from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.common import placing
from bot.rules.context import AnyContext
from bot.rules.dungeon import events, looking, modes, sleepers
from bot.rules.dungeon.model import Dungeon
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_FIGHTERS, clone


def change_settings(ctx: AnyContext, new: Dungeon) -> None:
    """Give the fight a dungeon that differs from its own in the settings alone."""
    fight = ctx.fight
    old = fight.dungeon
    fight.dungeon = new
    if new.has_sleepers and not old.has_sleepers:
        _let_foes_sleep(fight)
    elif old.has_sleepers and not new.has_sleepers:
        _wake_everyone(ctx)
    if new.auto != old.auto:
        _set_tactics(ctx)
    if new.explores and not old.explores:
        # The rounds in which no foe is seen count from here.
        fight.progress = replace(fight.progress, foe_seen_round=fight.round)
    if fight.mode == "explore" and not new.explores:
        modes.start_fight(ctx)
    if new.start not in (None, old.start) and not fight.is_under_way:
        for fighter in looking.party_in_sight(fight):
            fighter.at = placing.nearest_free(fight, fighter, new.start)


def _let_foes_sleep(fight: AnyFight) -> None:
    """Put every foe to sleep. Those that are in a fight already stay in it, since the Party has met them."""
    if fight.is_under_way:
        for fighter in fight.in_sight():
            fighter.met = True
        return
    sleepers.put_to_sleep(fight, filter(sleepers.can_sleep, fight.fighters.values()))
    for fighter in fight.fighters.values():
        fighter.facing = sleepers.FACING_OF_THE_UNAWARE
    fight.traces = ()


def _wake_everyone(ctx: AnyContext) -> None:
    """Bring the sleepers into the fight, where the hidden stay hidden. The fallen of earlier fights are dropped."""
    fight = ctx.fight
    waking = [sleeper for sleeper in fight.sleepers if sleeper.life or not fight.is_under_way]
    if len(fight.fighters) + len(waking) > MAX_FIGHTERS:
        raise Refusal(
            f"With neither exploring nor fog, all {len(waking)} sleepers would wake, and a fight holds at most "
            f"{MAX_FIGHTERS} fighters. Remove some first, or leave one of the two on."
        )
    for fighter in fight.fighters.values():
        fighter.unseen = False
    in_sight = [sleepers.wake(ctx, each) for each in waking if not visibility.is_hidden(fight, each)]
    # These come last, so that the numbers of the others say nothing of them.
    for sleeper in waking:
        if visibility.is_hidden(fight, sleeper):
            foe = sleepers.wake(ctx, sleeper)
            foe.hidden = True
            foe.met = sleeper.met
    fight.sleepers = ()
    if not fight.is_under_way:
        for foe in in_sight:
            foe.met = False
    elif in_sight:
        ctx.emit(events.Woke(names=[foe.name for foe in in_sight]))


def _set_tactics(ctx: AnyContext) -> None:
    """Make the woken foes automatic, as the others will be when they wake, or else take them all back."""
    fight = ctx.fight
    foes = list(filter(sleepers.can_sleep, fight.fighters.values()))
    if fight.dungeon.auto:
        for foe in foes:
            foe.tactic = foe.tactic or ctx.system.choices.default_tactic(foe)
            foe.tactic_once = False
    else:
        fight.sleepers = tuple(map(clone, fight.sleepers))
        for foe in (*foes, *fight.sleepers):
            foe.tactic = ""
