"""Traps, and the search that finds them and secret doors."""

from dataclasses import replace
from typing import Literal, NamedTuple

from bot.rules.api import CheckResult
from bot.rules.common import effects
from bot.rules.common import events as shared_events
from bot.rules.context import AnyContext
from bot.rules.dice import Dice, damage
from bot.rules.dungeon import doors, events, searching
from bot.rules.dungeon.model import Door, Trap, door_state
from bot.rules.grid.hex_set import EMPTY_SET
from bot.rules.grid.hexes import Hex
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter

# Nothing runs down while exploring, so a trap's condition that has rules lasts for this many rounds of the next fight.
CONDITION_ROUNDS = 2


class Encounter(NamedTuple):
    """A trap that a walk has come to, and the check that its walker made, if it has one."""

    trap: Trap
    check: CheckResult | None

    @property
    def is_found(self) -> bool:
        """Whether it was found in time, and so does not spring."""
        return self.check is not None and self.check.passed


def first_on(
    ctx: AnyContext, fighter: Fighter, path: list[Hex], modifier: int = 0
) -> tuple[list[Hex], Encounter | None]:
    """Return as much of a path as its first trap leaves, and what came of that trap. Pass that on to `resolve`.

    One who finds the trap stops short of it, and one who springs it stops on it. Foes know where the traps are.
    """
    fight = ctx.fight
    if fight.dungeon is None or fighter.side != "party":
        return path, None
    armed = {trap.at: trap for trap in fight.dungeon.traps if trap.at not in fight.progress.traps}
    for index, at in enumerate(path):
        if trap := armed.get(at):
            sheets = ctx.system.sheets
            check = None
            if trap.check and sheets.can_check(fight, fighter, trap.check):
                check = sheets.judge_check(fight, fighter, trap.check, modifier, trap.against, ctx.dice)
            encounter = Encounter(trap, check)
            return path[: index if encounter.is_found else index + 1], encounter
    return path, None


def resolve(ctx: AnyContext, fighter: Fighter, encounter: Encounter) -> None:
    """Tell of a trap that the fighter has found, or have it do its harm. Armour does not count."""
    trap = encounter.trap
    if encounter.check:
        ctx.emit(encounter.check.event)
    if encounter.is_found:
        _find(ctx, fighter, trap)
        return
    _mark(ctx, trap, "sprung")
    sprung = events.TrapSprung(who=fighter.name, name=trap.name, at=trap.at)
    felled = False
    if trap.damage:
        roll = damage(trap.damage).roll(ctx.dice)
        amount = max(0, roll.total)
        felled = effects.hurt(fighter, amount)
        harm = {"amount": amount, "dice": trap.damage, "faces": roll.faces, "health": effects.health(fighter)}
        sprung = sprung.model_copy(update=harm)
    if trap.text:
        ctx.emit(events.Happened(who=fighter.name, text=trap.text))
    ctx.emit(sprung)
    if felled:
        effects.fall(ctx, fighter)
    elif trap.condition:
        has_rules = trap.condition in ctx.system.conditions and trap.condition != "prone"
        rounds = CONDITION_ROUNDS if has_rules else 0
        effects.add_condition(fighter, trap.condition, rounds)
        unit = ctx.system.round_name
        ctx.emit(shared_events.ConditionGiven(who=fighter.name, condition=trap.condition, rounds=rounds, unit=unit))


def _find(ctx: AnyContext, fighter: Fighter, trap: Trap) -> None:
    _mark(ctx, trap, "found")
    ctx.emit(events.TrapFound(who=fighter.name, name=trap.name, at=trap.at))


def _mark(ctx: AnyContext, trap: Trap, state: Literal["found", "sprung"]) -> None:
    ctx.fight.progress = replace(ctx.fight.progress, traps={**ctx.fight.progress.traps, trap.at: state})
    ctx.revealed = True


def search(ctx: AnyContext, fighter: Fighter, modifier: int) -> None:
    """Look for secret doors and traps nearby. Each fighter has one try at each hex.

    The same dice are thrown whatever is there. Each secret then judges those faces by its own check, if it has one.
    """
    fight, sheets = ctx.fight, ctx.system.sheets
    assert fight.dungeon is not None
    area = searching.unsearched_from(fight, fighter, fighter.at)
    if not area:
        raise Refusal(f"{fighter.name} has searched here already. Try another spot, or let someone else look.")
    progress = fight.progress
    searched = {**progress.searched, fighter.name: progress.searched.get(fighter.name, EMPTY_SET) | area}
    fight.progress = replace(progress, searched=searched)
    usual_check = sheets.search_check(fighter)
    first_face = len(ctx.dice.faces)
    ctx.emit(sheets.roll_check(fight, fighter, usual_check, modifier, ctx.dice))
    faces = tuple(ctx.dice.faces[first_face:])

    def is_found(secret: Door | Trap) -> bool:
        name = secret.check if secret.check and sheets.can_check(fight, fighter, secret.check) else usual_check
        return sheets.judge_check(fight, fighter, name, modifier, secret.against, Dice(ctx.dice.below, faces)).passed

    secret_doors = [door for door in fight.dungeon.doors if door_state(progress, door) == "secret"]
    found_doors = [door for door in secret_doors if door.at in area and is_found(door)]
    armed = [trap for trap in fight.dungeon.traps if trap.at not in progress.traps]
    found_traps = [trap for trap in armed if trap.at in area and is_found(trap)]
    room = searching.room_of(fight, fighter)
    ctx.emit(
        events.Searched(
            who=fighter.name,
            found=bool(found_doors or found_traps),
            room=room.name if room else "",
            is_room_done=room is not None and not searching.unsearched_in(fight, fighter, room),
        )
    )
    for door in found_doors:
        doors.set_state(fight, door.at, "locked" if door.key else "closed")
        doors.set_belief(fight, door.at, "closed")
        ctx.emit(events.DoorFound(who=fighter.name, at=door.at))
    for trap in found_traps:
        _find(ctx, fighter, trap)
