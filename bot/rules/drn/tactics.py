"""How automatic fighters choose. They go by what is in plain sight, never by an opponent's health."""

from collections.abc import Iterator

from bot.rules.commands import Act, Cast, Manage, Move, Strike
from bot.rules.common.tactics import by_distance, into_range
from bot.rules.drn import action_budget, attack, magic, minor_actions, strike, values
from bot.rules.drn.gear import FISTS, Spell, Weapon
from bot.rules.drn.state import DrnFight, DrnFighter
from bot.rules.grid.hexes import distance

TOO_CLOSE = 2
THREATENED = 6
# A DRN is 2 or more five times in six.
SURE_AIM = 2
# What a missile weapon or a spell is worth for reaching first, in points of damage.
_FROM_AFAR = 3


def _force(fighter: DrnFighter, means: Weapon | Spell) -> int:
    return means.damage if isinstance(means, Spell) else values.total(attack.power(fighter, means))


def _best(fighter: DrnFighter, choices: list[Weapon | Spell]) -> Weapon | Spell | None:
    if len(choices) < 2:
        return choices[0] if choices else None
    return max(choices, key=lambda means: (_force(fighter, means), means.name in fighter.hands))


def _castable(fighter: DrnFighter) -> list[Spell]:
    return [s for s in fighter.sheet.spells if not attack.would_fail(fighter, attack.cost_of(fighter, s))]


def _best_near(fighter: DrnFighter) -> Weapon | Spell | None:
    """What is in hand will do, if it can be swung."""
    arms = fighter.sheet.arms
    if fighter.hands and not arms[fighter.hands[0]].range:
        return arms[fighter.hands[0]]
    return _best(fighter, [w for w in arms.values() if not w.range])


def _best_afar(fighter: DrnFighter) -> Weapon | Spell | None:
    return _best(
        fighter, [*(w for w in fighter.sheet.weapons if w.range), *(s for s in _castable(fighter) if s.damage)]
    )


def usual_tactic(fighter: DrnFighter) -> str:
    near, afar = _best_near(fighter), _best_afar(fighter)
    if afar is None:
        return "brute"
    keen = (
        near is None or fighter.hands[:1] == (afar.name,) or _force(fighter, afar) + _FROM_AFAR > _force(fighter, near)
    )
    return "archer" if keen else "brute"


def _mend(fight: DrnFight, fighter: DrnFighter) -> Iterator[Act]:
    def failing(some: list[DrnFighter]) -> list[DrnFighter]:
        return sorted((f for f in some if f.life * 3 <= f.max_life), key=lambda f: f.life / f.max_life)[:1]

    if fighter.sheet.potions and fighter.minors:
        for potion in values.potions(fighter):
            for patient in failing(minor_actions.patients(fight, fighter)):
                yield Manage(actor=fighter.name, action="potion", item=potion, target=patient.name)
    for spell in _castable(fighter) if fighter.main else ():
        for patient in failing(magic.targets(fight, fighter, spell)) if spell.healing else ():
            yield Cast(actor=fighter.name, spell=spell.name, target=patient.name)


def _make_ready(fighter: DrnFighter, weapon: Weapon) -> Iterator[Act]:
    if weapon is not FISTS and weapon.name not in fighter.hands:
        if fighter.minors > len(fighter.hands):
            yield Manage(actor=fighter.name, action="swap", item=weapon.name)
    elif weapon.name in fighter.unloaded and (fighter.main if weapon.kind == "crossbow" else fighter.minors):
        yield Manage(actor=fighter.name, action="reload", item=weapon.name)


def _move(fight: DrnFight, fighter: DrnFighter, tactic: str, foes: list[DrnFighter], tiles: int) -> Iterator[Act]:
    steps = distance(fighter.at, foes[0].at)
    if tactic == "coward":
        if steps <= THREATENED:
            yield Move(actor=fighter.name, to="away")
    elif tiles > 1:
        sure = max(2, min(tiles, values.value(fighter, "precision") + SURE_AIM))
        exposed = tactic == "archer" and attack.reaches(fight, fighter, foes[0], TOO_CLOSE)
        too_close = TOO_CLOSE if exposed else 0
        yield from into_range(fight, fighter, foes[0], sure, too_close, minor_actions.allowance(fight, fighter))
    elif steps > 1:
        yield from (Move(actor=fighter.name, to=foe.name) for foe in foes[:3])


def _attack(fight: DrnFight, fighter: DrnFighter, means: Weapon | Spell, foes: list[DrnFighter]) -> Iterator[Act]:
    # An attack that must fail would only put off recovery.
    if attack.would_fail(fighter, values.value(fighter, "encumbrance")):
        return

    def marks(tiles: int) -> list[DrnFighter]:
        """The one to attack: gang up on a lowered Defense."""
        near = [f for f in foes[:6] if attack.reaches(fight, fighter, f, tiles)]
        return sorted(near, key=lambda f: distance(fighter.at, f.at) - f.defense_lost)[:1]

    if isinstance(means, Spell):
        yield from (Cast(actor=fighter.name, spell=means.name, target=f.name) for f in marks(means.range))
    for weapon in (*(grip.weapon for grip in strike.grips(fighter)), FISTS):
        if weapon.name not in fighter.unloaded:
            for target in marks(strike.reach_of(fighter, weapon)):
                yield Strike(actor=fighter.name, target=target.name, weapon=weapon.name)


def _enchant(fight: DrnFight, fighter: DrnFighter) -> Iterator[Act]:
    for spell in _castable(fighter):
        for target in (
            by_distance(fighter, magic.targets(fight, fighter, spell)) if spell.stat or spell.condition else ()
        ):
            if spell.condition not in target.conditions and all(m.name != spell.name for m in target.modifiers):
                yield Cast(actor=fighter.name, spell=spell.name, target=target.name)


def tactic_commands(fight: DrnFight, fighter: DrnFighter, tactic: str) -> Iterator[Act]:
    foes = by_distance(fighter, fight.opponents(fighter))
    if not foes:
        return
    if fighter.off_hand:
        yield from _attack(fight, fighter, FISTS, foes)
        return
    yield from _mend(fight, fighter)
    engaged = distance(fighter.at, foes[0].at) <= 1
    if tactic == "archer" or (tactic == "guard" and not engaged):
        means = _best_afar(fighter) or _best_near(fighter) or FISTS
    else:
        means = _best_near(fighter) or _best_afar(fighter) or FISTS
    if isinstance(means, Weapon) and tactic != "coward":
        yield from _make_ready(fighter, means)
    if tactic != "guard" and minor_actions.allowance(fight, fighter).budget:
        yield from _move(fight, fighter, tactic, foes, means.range)
    if fighter.main and (tactic != "coward" or action_budget.adjacent(fight, fighter)):
        if isinstance(means, Weapon) and tactic == "coward":
            yield from _make_ready(fighter, means)
        yield from _attack(fight, fighter, means, foes)
        yield from _enchant(fight, fighter)
