"""How automatic fighters choose. They go by what is in plain sight, never by an opponent's health."""

from collections.abc import Iterator

from bot.rules.commands import Act, Cast, Manage, Move, Strike
from bot.rules.common.tactics import by_distance, into_range
from bot.rules.dice import damage
from bot.rules.grid.hexes import distance
from bot.rules.moment import legality, management, movement, values
from bot.rules.moment.gear import Weapon
from bot.rules.moment.state import MomentFight, MomentFighter

TOO_CLOSE = 3


def _weight(weapon: Weapon) -> float:
    return damage(weapon.damage).mean + 2 * bool(weapon.condition)


def _best_spell(fight: MomentFight, fighter: MomentFighter) -> tuple[float, int]:
    """The mean damage and the range of the hardest spell that it can cast."""
    spells = map(legality.spell_of, legality.castable(fight, fighter))
    return max(((damage(s.dice).mean, s.range) for s in spells if s.effect == "damage"), default=(0, 0))


def usual_tactic(fighter: MomentFighter) -> str:
    arms = fighter.sheet.arms
    afar = [_weight(w) for w in arms if w.range and not w.thrown and not w.uses]
    afar += [damage(s.dice).mean for s in fighter.sheet.spells if s.effect == "damage"]
    return "archer" if max(afar, default=0) > max((_weight(w) for w in arms if w.melee), default=0) else "brute"


def _shoot(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    nearest = fight.nearest(fighter)
    steps = distance(fighter.at, nearest.at) if nearest else 0
    # A shot would use up the strike that a brute can still bring to Melee.
    if tactic == "coward" or (tactic == "brute" and steps - 1 <= values.beats_left(fight, fighter)):
        return
    spell, reach = _best_spell(fight, fighter)
    for weapon in sorted(legality.missiles(fighter), key=_weight, reverse=True):
        if spell <= _weight(weapon) or steps > reach:
            for target in by_distance(fighter, legality.shootable(fight, fighter))[:2]:
                yield Strike(actor=fighter.name, target=target.name, weapon=weapon.name)


def _move(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    me, foes = fighter.name, by_distance(fighter, fight.opponents(fighter))
    if "prone" in fighter.conditions:
        yield Move(actor=me, stance="rise")
    if not foes or tactic == "guard":
        return
    steps = distance(fighter.at, foes[0].at)
    reach = 0
    if tactic == "archer":
        reach = max([_best_spell(fight, fighter)[1], *(w.range for w in fighter.sheet.arms if not w.uses)])
    if tactic == "coward" or "shaken" in fighter.conditions:
        if steps <= values.total_beats(fight, fighter):
            yield Move(actor=me, to="away")
    elif reach > 1:
        yield from into_range(fight, fighter, foes[0], reach, TOO_CLOSE, movement.allowance(fight, fighter, ""))
    elif steps > 1:
        yield from (Move(actor=me, to=foe.name) for foe in foes[:3])


def _swing(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    spell = _best_spell(fight, fighter)[0] if fighter.sheet.spells else 0
    # Gang up on one that is already pinned.
    target = max(legality.adjacent(fight, fighter), key=lambda f: "pinned" in f.conditions)
    for weapon in sorted((w for w in fighter.sheet.arms if w.melee), key=_weight, reverse=True):
        if _weight(weapon) >= spell:
            yield Strike(actor=fighter.name, target=target.name, weapon=weapon.name)


def _cast(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    choices = []
    for source in legality.castable(fight, fighter):
        spell = legality.spell_of(source)
        if tactic == "coward" and not spell.helps and not legality.adjacent(fight, fighter):
            continue
        for target in by_distance(fighter, legality.spell_targets(fight, fighter, spell))[:3]:
            worth = damage(spell.dice).mean if spell.dice else 1
            if spell.effect == "healing":
                worth = worth * 3 if target.life * 3 <= target.max_life else 0.5
            if spell.dice or not (
                spell.condition in target.conditions or any(m.name == spell.name for m in target.modifiers)
            ):
                choices.append((worth, Cast(actor=fighter.name, spell=source.name, target=target.name)))
    yield from (command for _, command in sorted(choices, key=lambda choice: -choice[0]))


def _manage(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    me = fighter.name
    for ally in by_distance(fighter, management.shaken_allies(fight, fighter)):
        yield Manage(actor=me, action="rally", target=ally.name)
    patients = sorted(legality.patients(fight, fighter), key=lambda f: f.life / f.max_life)[:1]
    for patient in patients:
        if patient.life * 2 <= patient.max_life:
            yield from (
                Manage(actor=me, action="potion", target=patient.name, item=p) for p in legality.potions(fighter)
            )
    if fighter.loading:
        yield Manage(actor=me, action="reload")
    yield from (Manage(actor=me, action="bind", target=patient.name) for patient in patients)


_BY_PHASE = {"missile": _shoot, "movement": _move, "melee": _swing, "magic": _cast, "management": _manage}


def tactic_commands(fight: MomentFight, fighter: MomentFighter, tactic: str) -> Iterator[Act]:
    choose = _BY_PHASE.get(fight.phase)
    return choose(fight, fighter, tactic) if choose else iter(())
