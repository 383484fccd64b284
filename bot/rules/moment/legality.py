"""What a fighter is able to do, when, and to whom. The actions and the list of who is awaited both ask here.

A `why_no_*` function returns the reason as a sentence with no full stop, or "" if nothing stands in the way.
"""

from collections.abc import Iterator

from bot.rules import visibility
from bot.rules.common import actors, areas
from bot.rules.grid.hexes import distance
from bot.rules.moment import events, inventory, values
from bot.rules.moment.gear import MIN_MISSILE_DISTANCE as MIN_MISSILE_DISTANCE
from bot.rules.moment.gear import Spell, Wand, Weapon
from bot.rules.moment.inventory import SpellSource
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal

MIN_MAGIC_TO_CAST = 12
_COMMAND_OF_PHASE = {
    "parley": "/parley",
    "missile": "/strike",
    "movement": "/move",
    "melee": "/strike",
    "magic": "/cast",
    "management": "/manage",
}


# When


def is_in_part(fight: MomentFight, fighter: MomentFighter, phase: str) -> bool:
    """Whether it is now the fighter's side's part of this phase.

    For the hidden it always is. They are never awaited, so no phase would stay open for them. So it is for everyone
    while there is no turn order.
    """
    if visibility.is_hidden(fight, fighter) or not fight.has_turns:
        return True
    return fight.phase == phase and fight.side == fighter.side and not fight.stalled


def require_part(ctx: MomentContext, fighter: MomentFighter, phase: str, opening: str) -> None:
    """Refuse unless it is the fighter's part of this phase. `opening` begins the refusal, as in "Moves are made"."""
    if not is_in_part(ctx.fight, fighter, phase):
        raise out_of_phase(ctx, fighter, f"{opening} in {events.describe_part(fighter.side, phase)}")


def out_of_phase(ctx: MomentContext, fighter: MomentFighter, rule: str) -> Refusal:
    """Return a refusal that states the rule, what the fight is waiting for, and what the fighter can do meanwhile."""
    fight = ctx.fight
    is_awaited = any(other is fighter for other in actors.awaited(ctx.system, fight))
    advice = f"Use {_COMMAND_OF_PHASE[fight.phase]} or /done." if is_awaited else "/plan gives orders ahead of time."
    return Refusal(f"{rule}. {actors.describe_wait(ctx.system, fight)} {advice}")


# What


def why_no_strike(fight: MomentFight, fighter: MomentFighter) -> str:
    """Return why the fighter does not have this Moment's strike whole, as a spell, an option or defending takes it."""
    if fighter.attacks_left:
        return f"{fighter.name} has begun its attacks, and the rest must be plain strikes with a weapon"
    return why_no_attack(fight, fighter)


def why_no_attack(fight: MomentFight, fighter: MomentFighter) -> str:
    """Return why the fighter cannot make even a plain strike with a weapon, of which some have several a Moment."""
    if fighter.struck and not fighter.attacks_left:
        if fighter.sheet.attacks > 1:
            return f"{fighter.name} has no attack left in this Moment"
        return f"A fighter makes one strike a Moment, and {fighter.name} has used it"
    if fighter.managed:
        return f"A Moment holds a strike or a Management action, and {fighter.name} has taken the action"
    if fighter.conditions:
        for condition in ("surprised", "held", "shaken"):
            if condition in fighter.conditions:
                return f"{fighter.name} is {condition}, and so makes no strikes"
    if fight.truce and fighter.side == "foe":
        return "The Foes hold their strikes during a truce, which the DN can end with /dn parley"
    return ""


def require_strike(ctx: MomentContext, fighter: MomentFighter, *, is_plain: bool = False) -> None:
    """Refuse unless the fighter can still make this Moment's strike, or for one that `is_plain` any of its attacks."""
    why_not = why_no_attack if is_plain else why_no_strike
    if reason := why_not(ctx.fight, fighter):
        raise Refusal(f"{reason}. {actors.describe_wait(ctx.system, ctx.fight)}")


def why_no_move(fighter: MomentFighter) -> str:
    """Return why the fighter can do nothing more in Movement, not even turn or rise."""
    for condition in ("surprised", "held"):
        if condition in fighter.conditions:
            return f"{fighter.name} is {condition}, and neither moves nor turns"
    if fighter.stopped:
        return f"{fighter.name} stopped next to a foe, which forfeits the Beats that were left"
    if fighter.moved and "defending" in fighter.conditions:
        return f"{fighter.name} is defending, which is declared as one's Movement ends"
    if fighter.moved:
        return f"{fighter.name} has moved this Moment, and a move ends Movement unless it has more:true"
    return ""


def why_no_spell(fight: MomentFight, fighter: MomentFighter, source: SpellSource) -> str:
    """Return why the fighter cannot cast this spell or use this wand. A monster's spells are innate, and free."""
    if isinstance(source, Wand):
        return "" if inventory.charges_left(fighter, source) > 0 else f"The {source.name} has no charge left"
    if not isinstance(fighter.sheet, Character):
        return ""
    if fighter.sheet.magic < MIN_MAGIC_TO_CAST:
        return f"Casting needs Magic {MIN_MAGIC_TO_CAST}, and {fighter.name} has {fighter.sheet.magic}"
    quanta = values.quanta_left(fight, fighter)
    if quanta < source.quanta_cost:
        return f"{source.name} costs {source.quanta_cost} quanta, and {fighter.name} has {quanta}"
    return ""


def castable_sources(fight: MomentFight, fighter: MomentFighter) -> list[SpellSource]:
    """Return the spells and wands that the fighter can pay for."""
    return [source for source in inventory.spell_sources(fighter).values() if not why_no_spell(fight, fighter, source)]


def why_no_advanced_option(
    fight: MomentFight, fighter: MomentFighter, switch: str, *, open_to_monsters: bool = False
) -> str:
    """Return why the fighter cannot use the advanced option that this switch turns on."""
    if not fight.options[switch]:
        return f"The option {switch} is off in this fight. The DN turns it on with /encounter options"
    if not open_to_monsters and values.is_monster(fighter):
        return f"The option {switch} is closed to monsters"
    return ""


# To whom


def validate_target(ctx: MomentContext, fighter: MomentFighter, target: MomentFighter) -> None:
    """Refuse a strike at anyone but a standing opponent. The DN may have a fighter strike its own side."""
    if target is fighter or (target.side == fighter.side and not ctx.by_dn):
        raise Refusal(f"{target.name} is no opponent of {fighter.name}. Choose someone on the other side.")
    if not target.life:
        raise Refusal(f"{target.name} is down already. Choose another target, or use /done.")


def missile_reaches(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, weapon: Weapon) -> bool:
    """Whether the target is within the weapon's range, is not adjacent, and has no wall in the way."""
    is_in_range = MIN_MISSILE_DISTANCE <= distance(fighter.at, target.at) <= weapon.range
    return is_in_range and fight.field.has_line_of_sight(fighter.at, target.at)


def melee_targets(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    """Return the opponents next to the fighter."""
    at = fighter.at
    return [opponent for opponent in fight.opponents(fighter) if distance(at, opponent.at) == 1]


def _opponents_to_shoot(fight: MomentFight, fighter: MomentFighter) -> Iterator[MomentFighter]:
    max_range = max((weapon.range for weapon in inventory.ready_missiles(fighter)), default=0)
    if max_range:
        yield from _in_range(fight, fighter, fight.opponents(fighter), MIN_MISSILE_DISTANCE, max_range)


def missile_targets(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    """Return the opponents that the fighter could shoot with a weapon that is ready."""
    return list(_opponents_to_shoot(fight, fighter))


def has_missile_target(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether there are any `missile_targets`, or else anyone whom a missile's area could catch."""
    return any(_opponents_to_shoot(fight, fighter)) or has_area_target(fight, fighter, "missile")


def area_weapons(fighter: MomentFighter, phase: str) -> list[Weapon]:
    """Return the weapons with a radius that are ready, and are for this phase."""
    return [
        weapon
        for weapon in fighter.arms
        if weapon.radius and weapon.melee == (phase == "melee") and not inventory.why_unready(fighter, weapon)
    ]


def has_area_target(fight: MomentFight, fighter: MomentFighter, phase: str) -> bool:
    """Whether a weapon or a spell of this phase has a radius, and could catch someone whom it is meant for."""
    if not fighter.has_areas:
        return False
    if phase == "magic":
        blasts = [inventory.spell_of(source).blast for source in castable_sources(fight, fighter)]
    else:
        blasts = [weapon.blast for weapon in area_weapons(fighter, phase)]
    return areas.has_aim(fight, fighter, [blast for blast in blasts if blast])


def _suited_to(fight: MomentFight, fighter: MomentFighter, spell: Spell) -> list[MomentFighter]:
    """Return those on whom the spell would make sense, however far off they are."""
    if spell.effect == "healing":
        return [ally for ally in fight.allies(fighter) if ally.life < ally.max_life]
    if spell.helps:
        return [ally for ally in fight.allies(fighter) if ally.life]
    return fight.opponents(fighter)


def spell_targets(fight: MomentFight, fighter: MomentFighter, spell: Spell) -> list[MomentFighter]:
    """Return those within the spell's reach on whom it would make sense."""
    return list(_in_range(fight, fighter, _suited_to(fight, fighter, spell), 0, spell.range))


def has_spell_target(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether any spell or wand that the fighter can pay for has any `spell_targets`, or an area to aim."""
    has_target = any(
        any(_in_range(fight, fighter, _suited_to(fight, fighter, spell), 0, spell.range))
        for spell in _farthest_spells(fight, fighter)
    )
    return has_target or has_area_target(fight, fighter, "magic")


def _farthest_spells(fight: MomentFight, fighter: MomentFighter) -> Iterator[Spell]:
    """Yield the farthest-reaching spell that the fighter can pay for of each kind: healing, helpful and hostile.

    Between them they have every target that any of its spells has.
    """
    kinds_yielded = set()
    for source in inventory.spell_sources_by_range(fighter):
        spell = inventory.spell_of(source)
        kind = (spell.effect == "healing", spell.helps)
        if kind not in kinds_yielded and not why_no_spell(fight, fighter, source):
            kinds_yielded.add(kind)
            yield spell


def _in_range(
    fight: MomentFight, fighter: MomentFighter, others: list[MomentFighter], min_range: int, max_range: int
) -> Iterator[MomentFighter]:
    """Yield those of the others who are between these distances from the fighter, with no wall in the way."""
    at, field = fighter.at, fight.field
    for other in others:
        if min_range <= fight.steps_apart(fighter, other) <= max_range and field.has_line_of_sight(at, other.at):
            yield other


def patients(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    """Return those who are wounded or crippled, among the fighter itself and the allies next to it."""
    nearby = (ally for ally in fight.allies(fighter) if fight.steps_apart(ally, fighter) <= 1)
    return [ally for ally in nearby if ally.life < ally.max_life or "crippled" in ally.conditions]
