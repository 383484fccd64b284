"""What a fighter is able to do, and when. The actions and the list of who is awaited both ask here."""

from bot.rules import visibility
from bot.rules.common import actors
from bot.rules.grid.hexes import distance
from bot.rules.moment import events, values
from bot.rules.moment.gear import Spell, Wand, Weapon
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import MomentContext, MomentFight, MomentFighter
from bot.rules.refusal import Refusal
from bot.rules.text import pluralize

LEAST_MAGIC = 12
QUANTA_A_LEVEL = 3
_COMMANDS = {
    "parley": "/parley",
    "missile": "/strike",
    "movement": "/move",
    "melee": "/strike",
    "magic": "/cast",
    "management": "/manage",
}


def in_part(fight: MomentFight, fighter: MomentFighter, phase: str) -> bool:
    """The hidden are never awaited, so no phase would stay open for them: the DN acts for them at any time."""
    return visibility.is_hidden(fight, fighter) or (
        fight.phase == phase and fight.side == fighter.side and not fight.stalled
    )


def require_part(ctx: MomentContext, fighter: MomentFighter, phase: str, what: str) -> None:
    if not in_part(ctx.fight, fighter, phase):
        raise out_of_phase(ctx, fighter, f"{what} in {events.describe_part(fighter.side, phase)}")


def out_of_phase(ctx: MomentContext, fighter: MomentFighter, rule: str) -> Refusal:
    fight = ctx.fight
    awaited = any(f is fighter for f in actors.awaited(ctx.system, fight))
    way = f"Use {_COMMANDS[fight.phase]} or /done." if awaited else "/plan gives orders ahead of time."
    return Refusal(f"{rule}. {actors.describe_wait(ctx.system, fight)} {way}")


def why_no_strike(fight: MomentFight, fighter: MomentFighter) -> str:
    if fighter.struck:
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


def require_strike(ctx: MomentContext, fighter: MomentFighter) -> None:
    if why := why_no_strike(ctx.fight, fighter):
        raise Refusal(f"{why}. {actors.describe_wait(ctx.system, ctx.fight)}")


def why_no_move(fight: MomentFight, fighter: MomentFighter) -> str:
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


def left(fighter: MomentFighter, name: str, full: int) -> int:
    return full - fighter.used.get(f"item:{name}", 0)


def potions(fighter: MomentFighter) -> dict[str, int]:
    return fighter.items_left(potion.name for potion in fighter.sheet.potions)


def charges(fighter: MomentFighter, wand: Wand) -> int:
    return left(fighter, wand.name, sum(w.charges for w in fighter.sheet.wands if w.name == wand.name))


def why_unready(fighter: MomentFighter, weapon: Weapon) -> str:
    if weapon.load and (needs := fighter.loading.get(weapon.name)):
        return (
            f"The {weapon.name} is not loaded, which takes {pluralize(needs, 'more Moment')} of /manage action:reload"
        )
    if weapon.uses and left(fighter, weapon.name, weapon.uses) <= 0:
        return f"{fighter.name} has used up the {weapon.name}"
    return ""


def reaches(fight: MomentFight, fighter: MomentFighter, target: MomentFighter, weapon: Weapon) -> bool:
    return 2 <= distance(fighter.at, target.at) <= weapon.range and fight.field.clear_line(fighter.at, target.at)


def missiles(fighter: MomentFighter) -> list[Weapon]:
    return [w for w in fighter.sheet.arms if w.range and not why_unready(fighter, w)]


def adjacent(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    at = fighter.at
    return [f for f in fight.opponents(fighter) if distance(at, f.at) == 1]


def shootable(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    weapon = max(missiles(fighter), key=lambda w: w.range, default=None)
    return [f for f in fight.opponents(fighter) if reaches(fight, fighter, f, weapon)] if weapon else []


def why_no_spell(fight: MomentFight, fighter: MomentFighter, source: Spell | Wand) -> str:
    """A monster's spells are innate, and cost it nothing."""
    if isinstance(source, Wand):
        return "" if charges(fighter, source) > 0 else f"The {source.name} has no charge left"
    if not isinstance(fighter.sheet, Character):
        return ""
    if fighter.sheet.magic < LEAST_MAGIC:
        return f"Casting needs Magic {LEAST_MAGIC}, and {fighter.name} has {fighter.sheet.magic}"
    cost, has = QUANTA_A_LEVEL * source.level, values.quanta_left(fight, fighter)
    return f"{source.name} costs {cost} quanta, and {fighter.name} has {has}" if has < cost else ""


def sources(fighter: MomentFighter) -> dict[str, Spell | Wand]:
    every: tuple[Spell | Wand, ...] = (*fighter.sheet.spells, *fighter.sheet.wands)
    return {source.name: source for source in every}


def spell_of(source: Spell | Wand) -> Spell:
    return source.spell if isinstance(source, Wand) else source


def spell_targets(fight: MomentFight, fighter: MomentFighter, spell: Spell) -> list[MomentFighter]:
    """Those on whom the spell would make sense."""
    if spell.effect == "healing":
        some = [f for f in fight.allies(fighter) if f.life < f.max_life]
    else:
        some = [f for f in fight.allies(fighter) if f.life] if spell.helps else fight.opponents(fighter)
    return [f for f in some if distance(fighter.at, f.at) <= spell.range and fight.field.clear_line(fighter.at, f.at)]


def castable(fight: MomentFight, fighter: MomentFighter) -> list[Spell | Wand]:
    return [source for source in sources(fighter).values() if not why_no_spell(fight, fighter, source)]


def patients(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    """Itself and its neighbours, where they have a wound."""
    near = (f for f in fight.allies(fighter) if distance(f.at, fighter.at) <= 1)
    return [f for f in near if f.life < f.max_life or "crippled" in f.conditions]


def why_no_option(fight: MomentFight, fighter: MomentFighter, option: str) -> str:
    switch = "rear_attack" if option == "bushwhack" else option
    if not fight.options[switch]:
        return f"The option {switch} is off in this fight. The DN turns it on with /encounter options"
    if switch != "rear_attack" and values.is_monster(fighter):
        return f"The option {option} is closed to monsters"
    return ""


def has_rush_shield(fight: MomentFight, fighter: MomentFighter) -> bool:
    shield = fighter.sheet.shield if isinstance(fighter.sheet, Character) else None
    return shield is not None and shield.row(fight.options["armor_table"]).weight.lower() in ("medium", "heavy")
