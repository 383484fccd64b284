"""Opening, closing and making doors.

A rule changes only a door's state. `sync_walls` brings the field in line afterwards, because a player's command is
carried out on the map as it is known, and not on the true one.
"""

from dataclasses import replace

from bot.rules import items, names, visibility
from bot.rules.api import AnyFight
from bot.rules.common import placing
from bot.rules.context import AnyContext
from bot.rules.dungeon import events, knowledge, wording
from bot.rules.dungeon.commands import SetDoor
from bot.rules.dungeon.model import DOOR_STATES, MAX_DOORS, Door, DoorState, Dungeon, door_state
from bot.rules.grid.hexes import Hex, label
from bot.rules.parsing import parse_name
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.switches import int_between

MAX_AGAINST = 99
_WORDS_FOR_STATES = {"shut": "closed", "close": "closed", "unlocked": "closed", "remove": "none", "hidden": "secret"}


def find_door(fight: AnyFight, at: Hex) -> Door | None:
    """Return the door on a hex, whether or not the Party knows of it."""
    return next((door for door in fight.dungeon.doors if door.at == at), None) if fight.dungeon else None


def set_state(fight: AnyFight, at: Hex, state: DoorState) -> None:
    """Change how a door stands. The Party learns of that when it next looks."""
    fight.progress = replace(fight.progress, doors={**fight.progress.doors, at: state})


def set_belief(fight: AnyFight, at: Hex, state: DoorState) -> None:
    """Note how the Party believes that a door stands."""
    fight.progress = replace(fight.progress, doors_known={**fight.progress.doors_known, at: state})


def sync_walls(fight: AnyFight) -> None:
    """Make each shut door a wall of the field, and each open one floor."""
    assert fight.dungeon is not None
    walls = fight.field.walls
    to_open, to_shut = [], []
    for door in fight.dungeon.doors:
        is_open = door_state(fight.progress, door) == "open"
        if is_open and door.at in walls:
            to_open.append(door.at)
        elif not is_open and door.at not in walls:
            to_shut.append(door.at)
    if to_open:
        fight.field = fight.field.with_terrain("clear", frozenset(to_open))
    if to_shut:
        fight.field = fight.field.with_terrain("wall", frozenset(to_shut))


def work(ctx: AnyContext, fighter: Fighter, at: Hex, intent: str, modifier: int, *, has_walked: bool) -> None:
    """Open or close the door next to the fighter. `intent` is "open" or "close".

    If the fighter `has_walked` there, a lock that it can do nothing about is told, and not refused.
    """
    fight = ctx.fight
    door = find_door(fight, at)
    assert door is not None
    state = door_state(fight.progress, door)
    if (state == "open") == (intent == "open"):
        # The hidden add nothing to the Party's sight, so they may be wrong about a door that is next to them.
        if has_walked or visibility.is_hidden(fight, fighter):
            return
        raise Refusal(f"The door at {label(at)} is {'open' if state == 'open' else 'shut'} already. Do something else.")
    if state == "open":
        _require_clear(fight, fighter, at)
        _swing(ctx, fighter, events.DoorWorked(at=at, result="closed"))
    elif state == "closed":
        _swing(ctx, fighter, events.DoorWorked(at=at, result="opened"))
    elif not visibility.knows_whole_map(fighter):
        _try_lock(ctx, fighter, door, modifier, has_walked=has_walked)
    else:
        raise Refusal(f"The door at {label(at)} is {state}. The DN can open it with /dn door.")


def _require_clear(fight: AnyFight, fighter: Fighter, at: Hex) -> None:
    """Refuse to shut a door on anyone whom the fighter sees. Anyone else makes way."""
    others = [other for other in fight.fighters.values() if not visibility.is_concealed_from(other, fighter)]
    if any(other.at == at for other in (fighter, *others, *knowledge.peaceful_in_view(fight))):
        raise Refusal(f"Someone is in the doorway at {label(at)}, so the door will not shut. Move them first.")


def _swing(ctx: AnyContext, fighter: Fighter, event: events.DoorWorked) -> None:
    """Open or close a door as the event says. If the Party cannot see who did it, it notices only the door."""
    assert event.at is not None
    state: DoorState = "closed" if event.result == "closed" else "open"
    set_state(ctx.fight, event.at, state)
    ctx.emit(event.model_copy(update={"who": fighter.name}))
    if not ctx.events[-1].secret:
        set_belief(ctx.fight, event.at, state)


def _try_lock(ctx: AnyContext, fighter: Fighter, door: Door, modifier: int, *, has_walked: bool) -> None:
    """Open a lock with its key, or else with the fighter's one check."""
    fight, sheets = ctx.fight, ctx.system.sheets
    was_known = fight.progress.doors_known.get(door.at) == "locked"
    set_belief(fight, door.at, "locked")
    ctx.revealed = ctx.revealed or not was_known
    if door.key and has_key(fight, fighter, door.key):
        _swing(ctx, fighter, events.DoorWorked(at=door.at, result="unlocked", key=door.key))
        return
    has_tried = (door.at, fighter.name) in fight.progress.locks_tried
    if door.check and not has_tried and sheets.can_check(fight, fighter, door.check):
        fight.progress = replace(fight.progress, locks_tried=(*fight.progress.locks_tried, (door.at, fighter.name)))
        result = sheets.judge_check(fight, fighter, door.check, modifier, door.against, ctx.dice)
        ctx.emit(result.event)
        if result.passed:
            _swing(ctx, fighter, events.DoorWorked(at=door.at, result="picked"))
        else:
            ctx.emit(
                events.DoorWorked(
                    who=fighter.name, at=door.at, result="held", check=door.check, can_try=_who_can_try(ctx, door)
                )
            )
    elif was_known and not has_walked:
        lack = "has had its one try" if has_tried else "has nothing that opens it"
        advice = (
            wording.lock_advice(door.check, _who_can_try(ctx, door)) if door.check else "Find a key or another way."
        )
        raise Refusal(f"The door at {label(door.at)} is locked, and {fighter.name} {lack}. {advice}")
    else:
        ctx.emit(
            events.DoorWorked(
                who=fighter.name, at=door.at, result="locked", check=door.check, can_try=_who_can_try(ctx, door)
            )
        )


def _who_can_try(ctx: AnyContext, door: Door) -> tuple[str, ...]:
    """Return the names of those of the Party, standing and in sight, who have a lock's check and their try at it."""
    fight = ctx.fight
    if not door.check:
        return ()
    standing = [each for each in fight.in_sight() if each.side == "party" and each.life]
    untried = [each for each in standing if (door.at, each.name) not in fight.progress.locks_tried]
    return tuple(each.name for each in untried if ctx.system.sheets.can_check(fight, each, door.check))


def has_key(fight: AnyFight, fighter: Fighter, key: str) -> bool:
    """Whether the fighter has the key. While exploring, it may also be with anyone near, or in the stash."""
    packs = [fighter.belongings.items]
    if not fight.has_turns:
        packs += [ally.belongings.items for ally in fight.allies(fighter) if fight.steps_apart(fighter, ally) <= 1]
        packs.append(fight.party.stash if fight.party else ())
    return any(items.find(pack, key) for pack in packs)


def parse_state(text: str, *others: str) -> str:
    """Return the one of `DOOR_STATES`, or of the `others`, that the text means."""
    word = names.find_exact(text, _WORDS_FOR_STATES)
    return names.resolve(_WORDS_FOR_STATES[word] if word else text, (*DOOR_STATES, *others), "state of a door")


def set_door(ctx: AnyContext, command: SetDoor) -> None:
    """Make a door, change one or take it away. Players learn only what they can see of that."""
    fight = ctx.fight
    if not fight.has_map:
        raise Refusal(f"{placing.NO_HEXES} Turn it on with /encounter options to make a door.")
    at = fight.field.parse_hex(command.at)
    dungeon = fight.dungeon or Dungeon()
    old = find_door(fight, at)
    others = tuple(door for door in dungeon.doors if door.at != at)
    state = parse_state(command.state, "none") if command.state else _unnamed_state(fight, old, command)
    was_seen = any(door.at == at for door in knowledge.known_doors(fight))
    if state == "none":
        if old is None:
            raise Refusal(f"There is no door at {label(at)}. /map shows where they are.")
        fight.dungeon = replace(dungeon, doors=others)
        fight.field = fight.field.with_terrain("clear", frozenset([at]))
    else:
        if len(others) >= MAX_DOORS:
            raise Refusal(f"A map has at most {MAX_DOORS} doors. Take one away, with the state none.")
        everyone = [*fight.fighters.values(), *(sleeper for sleeper in fight.sleepers if sleeper.life)]
        if state != "open" and any(each.at == at for each in everyone):
            raise Refusal(f"Someone is at {label(at)}, so a door there cannot be shut. Move them with /dn place.")
        door = _with_lock(ctx, old or Door(at), command)
        new_state = next(each for each in DOOR_STATES if each == state)
        fight.dungeon = replace(dungeon, doors=(*others, replace(door, state=new_state)))
    progress = fight.progress
    beliefs = dict(progress.doors_known)
    if was_seen and state not in ("none", "secret"):
        beliefs.setdefault(at, "open" if at not in fight.field.walls else "closed")
    else:
        beliefs.pop(at, None)
    changed = {other: value for other, value in progress.doors.items() if other != at}
    fight.progress = replace(progress, doors=changed, doors_known=beliefs)
    ctx.whisper(events.DoorSet(at=at, state=state))


def _unnamed_state(fight: AnyFight, old: Door | None, command: SetDoor) -> str:
    if command.key or command.check:
        return "secret" if old and door_state(fight.progress, old) == "secret" else "locked"
    return "open" if old and door_state(fight.progress, old) != "open" else "closed"


def _with_lock(ctx: AnyContext, door: Door, command: SetDoor) -> Door:
    """Return the door with whichever of a key, a check and a total the command gives."""
    return replace(
        door,
        key=parse_name(command.key) if command.key else door.key,
        check=ctx.system.sheets.parse_check(command.check, ctx.library) if command.check else door.check,
        against=int_between(0, MAX_AGAINST)(str(command.against)) or door.against,
    )
