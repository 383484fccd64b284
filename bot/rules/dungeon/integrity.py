"""What the rules take for granted about a dungeon, checked for a state that a member may have edited."""

from collections.abc import Callable

from bot.rules import visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.dice import damage
from bot.rules.dungeon import model
from bot.rules.dungeon.doors import MAX_AGAINST
from bot.rules.dungeon.model import NO_PROGRESS, Dungeon, door_state
from bot.rules.dungeon.sleepers import can_sleep
from bot.rules.parsing import MAX_NAME, error_context
from bot.rules.text import fold_name, is_one_line

# It refuses the state unless the condition holds, naming the key that is at fault.
Require = Callable[[bool, str], None]


def validate(system: AnySystem, fight: AnyFight, require: Require) -> None:
    """Refuse a dungeon, its progress or its sleepers, if play could not have made them so."""
    dungeon = fight.dungeon
    if dungeon is None:
        require(fight.mode != "explore" and not fight.sleepers and fight.progress == NO_PROGRESS, "dungeon")
        require(not any(fighter.unseen for fighter in fight.fighters.values()), "unseen")
        return
    require(fight.mode == "fight" or (dungeon.explores and not fight.round and fight.mode == "explore"), "mode")
    require(fight.has_map and 0 <= dungeon.rests <= model.MAX_RESTS, "dungeon")
    require(dungeon.start is None or (dungeon.start >= 0 and dungeon.start in fight.field), "start")
    _validate_things(fight, dungeon, require)
    _validate_triggers(dungeon, require)
    progress = fight.progress
    require(progress.visible <= progress.known and 0 <= progress.foe_seen_round <= fight.round, "progress")
    require(progress.rests_taken >= 0, "progress")
    require(not (progress.won and fight.preparation), "won")
    require(progress.fights_begun >= 0, "progress")
    require(not (fight.preparation and fight.is_under_way), "mode")
    _validate_sleepers(fight, dungeon, require)


def _validate_sleepers(fight: AnyFight, dungeon: Dungeon, require: Require) -> None:
    require(len(fight.sleepers) <= (2 * model.MAX_SLEEPERS if dungeon.has_sleepers else 0), "sleepers")
    everyone = [*fight.fighters.values(), *fight.sleepers]
    require(len({fold_name(each.name) for each in everyone}) == len(everyone), "name")
    billings = [each.billing for each in everyone if each.billing]
    require(len(set(billings)) == len(billings), "billing")
    for sleeper in fight.sleepers:
        require(bool(sleeper.billing) and can_sleep(sleeper) and not (sleeper.unseen or sleeper.plan), "sleepers")
        require(not (sleeper.peaceful and visibility.is_hidden(fight, sleeper)), "peaceful")
    require(not any(fighter.unseen and not fight.is_under_way for fighter in fight.fighters.values()), "unseen")


def _is_name(text: str) -> bool:
    # A fallen foe's loot is named after it.
    return len(text) <= 2 * MAX_NAME and is_one_line(text) and bool(fold_name(text))


def _is_prose(text: str) -> bool:
    return len(text) <= model.MAX_TEXT and all(map(is_one_line, text.split("\n")))


def _validate_things(fight: AnyFight, dungeon: Dungeon, require: Require) -> None:
    field = fight.field
    for key, things, limit in (
        ("doors", dungeon.doors, model.MAX_DOORS),
        ("traps", dungeon.traps, model.MAX_TRAPS),
        ("loot", dungeon.loot, model.MAX_LOOT + model.MAX_SLEEPERS),
    ):
        places = [thing.at for thing in things]
        require(len(set(places)) == len(places) <= limit and all(at >= 0 and at in field for at in places), key)
    for door in dungeon.doors:
        require((door_state(fight.progress, door) == "open") != (door.at in field.walls), "doors")
        require(all(not text or _is_name(text) for text in (door.key, door.check)), "doors")
        require(0 <= door.against <= MAX_AGAINST, "doors")
    for trap in dungeon.traps:
        require(_is_name(trap.name) and _is_prose(trap.text) and 0 <= trap.against <= MAX_AGAINST, "traps")
        require(all(not text or _is_name(text) for text in (trap.check, trap.condition)), "traps")
        if trap.damage:
            with error_context("traps"):
                damage(trap.damage)
    require(all(_is_name(loot.name) for loot in dungeon.loot), "loot")
    require(len({fold_name(room.name) for room in dungeon.rooms}) == len(dungeon.rooms) <= model.MAX_ROOMS, "rooms")
    for room in dungeon.rooms:
        require(_is_name(room.name) and _is_prose(room.text) and _is_prose(room.note), "rooms")
        require(room.hexes <= field.extent, "rooms")


def _validate_triggers(dungeon: Dungeon, require: Require) -> None:
    numbers = {trigger.number for trigger in dungeon.triggers}
    require(len(numbers) == len(dungeon.triggers) <= model.MAX_TRIGGERS, "triggers")
    for trigger in dungeon.triggers:
        require(_is_prose(trigger.text) and _is_name(trigger.subject), "triggers")
        require(trigger.occasion != "round" or (trigger.subject.isascii() and trigger.subject.isdecimal()), "triggers")
