"""The tactic `cunning` in Moment: its means and their odds, and what it does in each phase.

A Moment holds one strike or one Management action. So in each phase the fighter weighs all that the Moment still
allows, and acts only if the best of it belongs to that phase.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bot.rules.commands import Act, Cast, Defend, Manage, Move, Strike
from bot.rules.common import cunning, placing
from bot.rules.common.appraisal import Odds
from bot.rules.common.cunning import Kit, Means, Timing, Turn, Weigher
from bot.rules.common.effects import Aftereffects
from bot.rules.dice import damage
from bot.rules.grid.hexes import distance
from bot.rules.moment import blows, checks, inventory, legality, magic, movement, strike, values
from bot.rules.moment.blows import Blow
from bot.rules.moment.gear import Weapon
from bot.rules.moment.inventory import SpellSource
from bot.rules.moment.management_actions import BINDING_DICE
from bot.rules.moment.spread import damage_spread
from bot.rules.moment.state import PHASES, MomentFight, MomentFighter
from bot.rules.moment.strike_options import PLAIN, StrikeOption, available_options

# The DAR of an ordinary opponent, by the armour table.
_ORDINARY_DAR = {"basic": 3, "advanced": 5}
# What a gain is multiplied by if it takes a potion, a charge or one of a weapon's few uses; and for each of its quanta.
_ITEM_THRIFT = 0.9
_QUANTUM_THRIFT = 0.985
# A missile is weak if it does less than this share of what the fighter does at its best.
_WEAK_MISSILE_SHARE = 0.7
# What a second blow adds to the threat of the first.
_SECOND_BLOW_SHARE = 0.5
# The share of their blows that two opponents lose to Defend's +3 on the die.
_DEFENDED_SHARE = 0.25


@dataclass(frozen=True, eq=False, kw_only=True)
class MomentMeans(Means):
    """A weapon with a strike option, a spell or a wand, or a Management action that heals."""

    phase: str
    blow: Blow | None = None  # for whatever does damage
    second_blow: Blow | None = None
    bonus: int = 0  # to the blow's damage
    option: StrikeOption = PLAIN
    source: SpellSource | None = None
    action: str = ""  # for `/manage`
    chance: float = 1  # that it works, if it has no blow
    # The odds that have been worked out so far, by all that bears on them.
    known_odds: dict[tuple[object, ...], Odds] = field(default_factory=dict)


MomentTurn = Turn[MomentMeans, MomentFighter]


# The means


def _build_kit(fight: MomentFight, fighter: MomentFighter) -> Kit[MomentMeans]:
    means = [*_weapon_means(fight, fighter), *_spell_means(fight, fighter), *_healing_means(fight, fighter)]
    return Kit(means, threat=max([0.5, *(each.power for each in means)]))


def _weapon_means(fight: MomentFight, fighter: MomentFighter) -> Iterator[MomentMeans]:
    """Yield each weapon that is worth weighing, and the hardest-hitting ones again with each option that suits them."""
    weapons = _useful_weapons(fighter)
    for kind, weapon in weapons:
        # An option that costs nothing leaves no reason to strike plainly.
        if kind == "missile" or not strike.usual_option(fight, fighter, weapon):
            yield _strike_means(fight, fighter, kind, weapon, PLAIN)
    best_melee = max((damage(weapon.damage).mean for kind, weapon in weapons if kind == "melee"), default=0)
    for option in available_options(fight, fighter):
        if option.weapon:
            if damage(option.weapon.damage).mean >= best_melee:
                yield _strike_means(fight, fighter, "melee", option.weapon, option)
            continue
        suited = [weapon for kind, weapon in weapons if kind == option.phase and _can_take(weapon, option)]
        if not option.is_free:
            suited = sorted(suited, key=lambda weapon: damage(weapon.damage).mean)[-1:]
        for weapon in suited:
            yield _strike_means(fight, fighter, option.phase, weapon, option)


def _can_take(weapon: Weapon, option: StrikeOption) -> bool:
    if weapon.radius or not option.prefers_missile(weapon):
        return False
    return option.second_strike == "never" or not (weapon.load or weapon.uses)


def _is_special(weapon: Weapon) -> bool:
    return bool(weapon.uses or weapon.condition or weapon.ignores_dar or weapon.strike or weapon.radius)


def _useful_weapons(fighter: MomentFighter) -> list[tuple[str, Weapon]]:
    """Return each weapon with each kind of strike that it makes. Of the ordinary melee weapons only the best counts."""
    arms = fighter.arms
    melee = [weapon for weapon in arms if weapon.melee]
    special = [weapon for weapon in melee if _is_special(weapon)]
    ordinary = [weapon for weapon in melee if not _is_special(weapon)]
    ordinary.sort(key=lambda weapon: damage(weapon.damage).mean, reverse=True)
    useful = [("melee", weapon) for weapon in (*ordinary[:1], *special)]
    return useful + [("missile", weapon) for weapon in arms if weapon.range]


def _strike_means(
    fight: MomentFight, fighter: MomentFighter, kind: str, weapon: Weapon, option: StrikeOption
) -> MomentMeans:
    blow = option.first_blow(kind, weapon, 0)
    bonus = sum(amount for amount, _ in blows.damage_bonuses(fight, fighter, blow))
    power = _power(fight, fighter, blow, bonus)
    second_blow = None
    if option.second_strike != "never":
        second_blow = option.second_blow(fight, blow)
        power *= 1 + _SECOND_BLOW_SHARE
    is_plain = option is PLAIN and not (weapon.radius or weapon.load)
    if is_plain:
        power *= fighter.sheet.attacks
    after = weapon.aftereffects
    if option.condition:
        after = Aftereffects(option.title, option.condition, duration=option.condition_moments)
    return MomentMeans(
        name=weapon.name,
        phase=option.phase or kind,
        min_range=legality.MIN_MISSILE_DISTANCE if kind == "missile" else 1,
        max_range=weapon.range if kind == "missile" else 1,
        power=power,
        blast=weapon.blast,
        leaves=cunning.effects_of(after),
        is_plain=is_plain,
        thrift=_ITEM_THRIFT if weapon.uses else 1,
        blow=blow,
        second_blow=second_blow,
        bonus=bonus,
        option=option,
    )


def _spell_means(fight: MomentFight, fighter: MomentFighter) -> Iterator[MomentMeans]:
    chance = checks.chance(fight, checks.stat_needs(fight, fighter, "magic_strike"))
    for source in inventory.spell_sources(fighter).values():
        spell = inventory.spell_of(source)
        blow = magic.spell_blow(spell, 0) if spell.does_damage else None
        yield MomentMeans(
            name=source.name,
            phase="magic",
            max_range=max(1, spell.range) if spell.radius else spell.range,
            helps=spell.helps,
            power=_power(fight, fighter, blow, 0) if blow else 0,
            healing=damage(spell.dice).mean if spell.heals else 0,
            blast=spell.blast,
            leaves=cunning.effects_of(spell.aftereffects),
            thrift=_QUANTUM_THRIFT**spell.quanta_cost if source is spell else _ITEM_THRIFT,
            blow=blow,
            source=source,
            chance=chance,
        )


def _healing_means(fight: MomentFight, fighter: MomentFighter) -> Iterator[MomentMeans]:
    yield MomentMeans(name="", phase="management", action="treat", helps=True, treats=True)
    for name, dice in {potion.name: potion.dice for potion in fighter.potions}.items():
        healing = damage(dice).mean
        yield MomentMeans(
            name=name, phase="management", action="potion", helps=True, healing=healing, thrift=_ITEM_THRIFT
        )
    if values.has_learned(fight, fighter, "healer"):
        chance = checks.chance(fight, checks.capability_needs(fight, fighter, "Healer"))
        healing = damage(BINDING_DICE).mean
        yield MomentMeans(name="", phase="management", action="bind", helps=True, healing=healing, chance=chance)


def _power(fight: MomentFight, fighter: MomentFighter, blow: Blow, bonus: int) -> float:
    """Return roughly what one blow can be expected to do to an ordinary opponent."""
    needed = blow.weapon.strike or values.value(fight, fighter, f"{blow.kind}_strike")
    needed -= sum(amount for amount, _ in blow.on_the_die)
    dar = 0 if blow.weapon.ignores_dar else _ORDINARY_DAR[str(fight.options["armor_table"])]
    mean = damage(blow.weapon.damage).mean + bonus
    if blow.extra_damage:
        mean += damage(blow.extra_damage.dice).mean
    return min(20, max(1, needed)) / 20 * max(mean - dar, mean / 4)


# The odds


@lru_cache(maxsize=8192)
def _blow_odds(
    dice: str, extra_dice: str, flat: int, life: int, hit: float, after_a_hit: float, after_a_miss: float
) -> Odds:
    """Return the odds of a blow. The last two arguments are the chances that a second one follows it, and hits."""
    spread = damage_spread(dice, extra_dice, flat)
    both_hit = hit * after_a_hit
    any_hit = hit + (1 - hit) * after_a_miss
    fell = any_hit * spread.chance_of_at_least(life)
    if both_hit:
        fell += both_hit * spread.chance_to_total(spread, life, first_in=range(life))
    return Odds(any_hit, (any_hit + both_hit) * spread.mean, fell)


class MomentWeigher(Weigher[MomentFight, MomentFighter, MomentMeans]):
    """Weighs what is left of the fighter's Moment, or else its next one."""

    condition_weights = {"held": 1, "surprised": 1, "shaken": 1, "prone": 0.1, "crippled": 0.05}
    stat_weights = {
        "strike": 0.08, "melee_strike": 0.06, "missile_strike": 0.04, "magic_strike": 0.04,
        "damage": 0.1, "melee_damage": 0.08, "missile_damage": 0.04, "dar": 0.08,
    }  # fmt: skip

    def __init__(self, fight: MomentFight, fighter: MomentFighter) -> None:
        self._phase_index = PHASES.index(fight.phase)
        self._can_strike = not legality.why_no_strike(fight, fighter)
        self._can_attack = self._can_strike or not legality.why_no_attack(fight, fighter)
        self._can_manage = not (fighter.struck or fighter.managed)
        super().__init__(fight, fighter, movement.movement(fight, fighter, "walk"), values.total_beats(fight, fighter))

    def threat_of(self, fighter: MomentFighter) -> float:
        return cunning.cached_kit(self.fight, fighter, _build_kit).threat

    def ready_means(self) -> list[MomentMeans]:
        return [means for means in cunning.cached_kit(self.fight, self.fighter, _build_kit).means if self._has(means)]

    def _has(self, means: MomentMeans) -> bool:
        """Whether the means is not used up, and has whatever its option needs."""
        fight, fighter = self.fight, self.fighter
        if means.source:
            return not legality.why_no_spell(fight, fighter, means.source)
        if means.action == "potion":
            return means.name in inventory.potions_left(fighter)
        if means.treats:
            return bool(fighter.harms)
        if means.blow is None:
            return True
        if means.phase == "movement":
            return fight.phase == "movement" and self._can_strike
        if means.option.stealth_check and not fighter.sneaked:
            return False
        weapon = means.blow.weapon
        return not weapon.uses or inventory.uses_left(fighter, weapon) > 0

    def timing(self, means: MomentMeans) -> Timing:
        movement_index = PHASES.index("movement")
        means_index = PHASES.index(means.phase)
        beats_now = self.movement.budget if self._phase_index <= movement_index else 0
        beats_next = self.speed if means_index >= movement_index else 0
        if means.phase == "missile" and (actions := self.fighter.loading.get(means.name)):
            return Timing(actions if self._can_manage else actions + 1, beats_now)
        if self._is_allowed(means) and means_index >= self._phase_index:
            return Timing(0, beats_now if means_index >= movement_index else 0)
        return Timing(1, beats_now + beats_next)

    def _is_allowed(self, means: MomentMeans) -> bool:
        """Whether the fighter still has the strike, the attack or the Management action that the means takes."""
        if means.action:
            return self._can_manage
        return self._can_attack if means.is_plain else self._can_strike

    def attacks_left(self) -> int:
        return self.fighter.attacks_left or self.fighter.sheet.attacks

    def needs_healing(self, ally: MomentFighter, means: MomentMeans) -> bool:
        if means.action and ally is not self.fighter and self._has_another_helper(ally):
            return False
        # Binding never runs out, so a healer who chose it over striking could keep a fight going for ever.
        if means.action == "bind":
            return not ally.life
        return super().needs_healing(ally, means)

    def _has_another_helper(self, patient: MomentFighter) -> bool:
        """Whether the patient is left to a cunning neighbour with a potion, or of several to the one that joined first.

        Everyone gives up their strike before Management comes, so two who chose the same patient would waste one.
        """
        for ally in self.allies:
            if distance(ally.at, patient.at) > 1:
                continue
            if ally is self.fighter:
                return False
            is_free = ally.life and ally.tactic == "cunning" and not (ally.struck or ally.managed)
            if is_free and ally.potions and inventory.potions_left(ally):
                return True
        return False

    def odds(self, means: MomentMeans, target: MomentFighter, life: int) -> Odds:
        fight, blow = self.fight, means.blow
        if blow is None:
            return Odds(means.chance)
        dar = blows.dar_against(fight, target, blow)
        # A target's facing and its guard bear on a blow only through a condition, such as pinned, or by stealth.
        if blow.kind == "melee" and (target.conditions or means.option.stealth_check):
            return self._strike_odds(means, blow, target, dar, life)
        is_within_half_range = distance(self.fighter.at, target.at) * 2 <= blow.weapon.range
        key = (dar, life, is_within_half_range)
        odds = means.known_odds.get(key)
        if odds is None:
            odds = means.known_odds[key] = self._strike_odds(means, blow, target, dar, life)
        return odds

    def _strike_odds(self, means: MomentMeans, blow: Blow, target: MomentFighter, dar: int, life: int) -> Odds:
        fight = self.fight
        hit = self._hit_chance(target, blow)
        if means.option.stealth_check and placing.is_behind(self.fighter.at, target):
            unnoticed = checks.chance(fight, checks.capability_needs(fight, self.fighter, means.option.stealth_check))
            hit += unnoticed * (self._hit_chance(target, replace(blow, unnoticed=True)) - hit)
        after_a_hit = self._hit_chance(target, means.second_blow) if means.second_blow else 0
        after_a_miss = after_a_hit if means.option.second_strike == "always" else 0
        extra_dice = blow.extra_damage.dice if blow.extra_damage else ""
        return _blow_odds(blow.weapon.damage, extra_dice, means.bonus - dar, life, hit, after_a_hit, after_a_miss)

    def _hit_chance(self, target: MomentFighter, blow: Blow) -> float:
        return checks.chance(self.fight, blows.needs_to_hit(self.fight, self.fighter, target, blow))

    def drawback(self, means: MomentMeans, target: MomentFighter, odds: Odds) -> float:
        if not (means.option.provokes_riposte and blows.can_riposte(target)):
            return 0
        # Act shows a player the odds of a neighbour's riposte. One who is farther off is taken to be like the fighter.
        striker = target if distance(self.fighter.at, target.at) == 1 else self.fighter
        life = self.appraisal.estimate(self.fighter).life
        # A means belongs to one sheet with one set of modifiers, so any of the striker's can stand for those.
        key = (cunning.cached_kit(self.fight, striker, _build_kit).means[0], life)
        riposte = means.known_odds.get(key)
        if riposte is None:
            riposte = means.known_odds[key] = self._riposte_odds(striker, life)
        return (1 - odds.fell) * self.appraisal.harm(self.fighter, riposte)

    def _riposte_odds(self, striker: MomentFighter, life: int) -> Odds:
        fight, fighter = self.fight, self.fighter
        blow = blows.riposte_by(striker)
        hit = checks.chance(fight, blows.needs_to_reach(fight, striker, fighter.at, blow))
        flat = sum(amount for amount, _ in blows.damage_bonuses(fight, striker, blow))
        flat -= blows.dar_against(fight, fighter, blow)
        return _blow_odds(blow.weapon.damage, "", flat, life, hit, 0, 0)

    def defending_gain(self) -> float:
        """Return what Defend would gain against the opponents next to the fighter."""
        if cunning.is_pressing(self.fight) or legality.why_no_advanced_option(self.fight, self.fighter, "defend"):
            return 0
        neighbours = legality.melee_targets(self.fight, self.fighter)[: blows.MAX_WARDED_OFF]
        attackers = [opponent for opponent in neighbours if not opponent.struck]
        return _DEFENDED_SHARE * sum(map(self.appraisal.round_worth, attackers))


# The commands


def cunning_commands(fight: MomentFight, fighter: MomentFighter) -> Iterator[Act]:
    """Yield what a cunning fighter would try in this phase, best first."""
    if fight.phase == "parley" or (fight.phase == "missile" and _is_better_in_melee(fight, fighter)):
        return
    weigher = MomentWeigher(fight, fighter)
    if fight.phase == "missile":
        turn = next(weigher.turns(this_round=True), None)
        if turn and turn.means.phase == "missile":
            yield _command(fighter, turn)
    elif fight.phase == "movement":
        yield from _moves(weigher)
    else:
        yield from _acts_from_here(weigher)


def _is_better_in_melee(fight: MomentFight, fighter: MomentFighter) -> bool:
    """Whether the fighter is engaged, and its missiles are plain ones that are too weak to be worth weighing."""
    kit = cunning.cached_kit(fight, fighter, _build_kit)
    is_weak = all(
        means.power < kit.threat * _WEAK_MISSILE_SHARE and not (means.leaves or means.blast)
        for means in kit.means
        if means.phase == "missile"
    )
    return is_weak and bool(legality.melee_targets(fight, fighter))


def _moves(weigher: MomentWeigher) -> Iterator[Act]:
    """Yield the ways to get in place for the best turn."""
    fight, fighter = weigher.fight, weigher.fighter
    for turn in weigher.turns():
        if turn.means.phase != "movement":
            break
        # A rush makes its own approach. If the rules refuse it, for want of a shield or a run, the next best is tried.
        if not turn.wait:
            yield _command(fighter, turn)
    else:
        return
    if not turn.walk:
        return
    # One who has struck already, and can get there in the next Moment, gives its target no free blow in this one.
    if fighter.struck and turn.wait and turn.means.phase == "melee" and turn.walk <= weigher.speed:
        return
    if fight.options["rear_attack"] and turn.means.phase == "melee" and not turn.wait:
        yield from _moves_behind(weigher, turn)
    yield from weigher.moves_for(turn)


def _moves_behind(weigher: MomentWeigher, turn: MomentTurn) -> Iterator[Act]:
    """Yield the moves to the target's rear that would gain the bonus: by stealth, or while an ally keeps it busy."""
    fight, fighter, target = weigher.fight, weigher.fighter, turn.target
    behind = f"behind {target.name}"
    could_sneak = turn.walk * int(fight.options["cost_sneak"]) <= weigher.movement.budget
    if could_sneak and values.has_learned(fight, fighter, "skullduggery"):
        yield Move(actor=fighter.name, to=behind, pace="sneak")
    if any(ally.life and distance(ally.at, target.at) == 1 for ally in weigher.allies):
        yield Move(actor=fighter.name, to=behind)


def _acts_from_here(weigher: MomentWeigher) -> Iterator[Act]:
    """Yield the turns of this phase, best first, until one of a later phase is better."""
    fight, fighter = weigher.fight, weigher.fighter
    turns = weigher.turns_from_here()
    if fight.phase == "melee" and weigher.defending_gain() > (turns[0].gain if turns else 0):
        yield Defend(actor=fighter.name)
    for turn in turns:
        if turn.means.phase != fight.phase:
            return
        yield _command(fighter, turn)


def _command(fighter: MomentFighter, turn: MomentTurn) -> Act:
    means = turn.means
    if means.source:
        return Cast(actor=fighter.name, spell=means.name, target=turn.aim)
    if means.action:
        return Manage(actor=fighter.name, action=means.action, item=means.name, target=turn.aim)
    weapon = "" if means.option.weapon else means.name
    return Strike(actor=fighter.name, target=turn.aim, weapon=weapon, option=means.option.name)
