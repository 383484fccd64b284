"""What to offer a fighter in each phase. Each offer is tried before it is shown, so some here may be illegal."""

from collections.abc import Iterable, Iterator

from bot.rules.api import Offer
from bot.rules.commands import AnswerParley, Cast, Defend, Manage, Move, Parley, Strike
from bot.rules.common.moving import move_offers
from bot.rules.grid.hexes import DIRECTIONS, distance
from bot.rules.models import Library
from bot.rules.moment import inventory, legality, morale, values
from bot.rules.moment.gear import Spell
from bot.rules.moment.sheet import Character
from bot.rules.moment.state import STRIKE_PHASES, MomentFight, MomentFighter
from bot.rules.moment.strike_options import PLAIN, StrikeOption, available_options
from bot.rules.text import pluralize

# How many of the nearest opponents get the offers that each cost a path search.
MAX_APPROACHED = 6


def offers(fight: MomentFight, fighter: MomentFighter, library: Library) -> Iterator[Offer]:
    """Yield what the fighter might do now."""
    can_strike = not legality.why_no_strike(fight, fighter)
    for phase in STRIKE_PHASES:
        if can_strike and legality.is_in_part(fight, fighter, phase):
            yield from _strike_offers(fight, fighter, phase)
    if legality.is_in_part(fight, fighter, "movement"):
        yield from _movement_offers(fight, fighter)
    if can_strike and legality.is_in_part(fight, fighter, "magic"):
        yield from _spell_offers(fight, fighter)
    if fight.phase == "parley" and not fight.fast_talker:
        fast_talk = Parley(actor=fighter.name, say="Wait! Hear me out.", fast_talk=True)
        yield Offer("other", "Try Fast Talk", fast_talk, "once a fight: a truce, if the DN accepts")
    yield Offer("other", "Defend", Defend(actor=fighter.name), "in place of a strike: two attackers take +3 on the die")
    if fighter.holding is None or legality.is_in_part(fight, fighter, "management"):
        yield from _management_offers(fight, fighter)


def dn_offers(fight: MomentFight) -> Iterator[Offer]:
    """Yield the DN's answers to Fast Talk, and the ending of a truce."""
    if fight.fast_talker in fight.fighters:
        yield Offer("question", "Accept the Fast Talk", AnswerParley(answer="accept"), "the speaker rolls for a truce")
        yield Offer("question", "Refuse the Fast Talk", AnswerParley(answer="refuse"))
    if fight.truce:
        yield Offer("other", "End the truce", AnswerParley(answer="end"))


def in_range(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    """Return the opponents that a weapon or a spell of the fighter's reaches, nearest first."""
    targets = [*legality.melee_targets(fight, fighter), *legality.missile_targets(fight, fighter)]
    for source in legality.castable_sources(fight, fighter):
        spell = inventory.spell_of(source)
        if not spell.helps:
            targets += legality.spell_targets(fight, fighter, spell)
    without_repeats = {target.name: target for target in targets}.values()
    return _nearest_first(fighter, without_repeats)


def _nearest_first(fighter: MomentFighter, others: Iterable[MomentFighter]) -> list[MomentFighter]:
    return sorted(others, key=lambda other: distance(other.at, fighter.at))


def _options_of_phase(fight: MomentFight, fighter: MomentFighter, phase: str) -> list[StrikeOption]:
    return [option for option in available_options(fight, fighter) if option.phase == phase]


def _strike_offers(fight: MomentFight, fighter: MomentFighter, phase: str) -> Iterator[Offer]:
    """Yield a strike with each weapon at each target: first the plain ones, and then those with each option."""
    if phase == "melee":
        plain_verb = "Strike"
        targets = legality.melee_targets(fight, fighter)
        weapons = [weapon for weapon in fighter.sheet.arms if weapon.melee]
        # This adds the fists of one whose weapons are all used up.
        weapons.append(inventory.melee_weapon(fighter))
    else:
        plain_verb = "Shoot"
        targets = legality.missile_targets(fight, fighter)
        weapons = [weapon for weapon in fighter.sheet.arms if weapon.range]
    targets = _nearest_first(fighter, targets)
    weapon_names = list(dict.fromkeys(weapon.name for weapon in weapons))
    targets_by_weapon = {name: _targets_for(fighter, name, targets) for name in weapon_names}

    def strikes(verb: str, option: StrikeOption) -> Iterator[Offer]:
        for weapon_name in weapon_names:
            which_weapon = f" ({weapon_name})" if len(weapon_names) > 1 else ""
            weapon_targets = targets if option.weapon else targets_by_weapon[weapon_name]
            for target in weapon_targets:
                command = Strike(actor=fighter.name, target=target.name, weapon=weapon_name, option=option.name)
                yield Offer("strike", f"{verb} {target.name}{which_weapon}", command)

    yield from strikes(plain_verb, PLAIN)
    for option in _options_of_phase(fight, fighter, phase):
        yield from strikes(f"{option.title}:", option)


def _targets_for(fighter: MomentFighter, weapon_name: str, targets: list[MomentFighter]) -> list[MomentFighter]:
    """Leave out the targets that this weapon is plainly no use against, which would leave gaps in a crowd's pages."""
    weapon = inventory.weapons(fighter).get(weapon_name)
    if weapon is None or inventory.why_unready(fighter, weapon):
        return []
    return [target for target in targets if distance(fighter.at, target.at) <= max(1, weapon.range)]


def _movement_offers(fight: MomentFight, fighter: MomentFighter) -> Iterator[Offer]:
    actor = fighter.name
    yield from move_offers(fight, fighter)
    opponents = _nearest_first(fighter, fight.opponents(fighter))[:MAX_APPROACHED]
    if fight.options["rear_attack"]:
        for opponent in opponents:
            behind = f"behind {opponent.name}"
            yield Offer("move", f"Get {behind}", Move(actor=actor, to=behind))
            yield Offer("move", f"Sneak {behind}", Move(actor=actor, to=behind, pace="sneak"))
    for option in _options_of_phase(fight, fighter, "movement"):
        for opponent in opponents:
            command = Strike(actor=actor, target=opponent.name, option=option.name)
            yield Offer("strike", f"{option.title}: {opponent.name}", command)
    for group, label, stance in (("other", "Drop prone", "prone"), ("move", "Rise", "rise")):
        cost = pluralize(values.stance_cost(fight, fighter, stance), "Beat")
        yield Offer(group, label, Move(actor=actor, stance=stance), cost)
    if fight.options["rear_attack"] and fight.options["map"]:
        for direction in DIRECTIONS:
            yield Offer("other", f"Stay and face {direction}", Move(actor=actor, face=direction))


def _spell_offers(fight: MomentFight, fighter: MomentFighter) -> Iterator[Offer]:
    for source in legality.castable_sources(fight, fighter):
        cost = ""
        if isinstance(fighter.sheet, Character):
            cost = f"{source.quanta_cost} quanta" if isinstance(source, Spell) else "a charge"
        for target in legality.spell_targets(fight, fighter, inventory.spell_of(source)):
            command = Cast(actor=fighter.name, spell=source.name, target=target.name)
            yield Offer("spell", f"{source.name} on {target.name}", command, cost)


def _management_offers(fight: MomentFight, fighter: MomentFighter) -> Iterator[Offer]:
    is_management = legality.is_in_part(fight, fighter, "management")
    detail = "" if is_management else "held until Management"

    def offer(label: str, action: str, target: str = "", item: str = "") -> Offer:
        return Offer("other", label, Manage(actor=fighter.name, action=action, target=target, item=item), detail)

    for patient in legality.patients(fight, fighter):
        yield offer(f"Bind {patient.name}'s wound", "bind", patient.name)
        for potion, count in inventory.potions_left(fighter).items():
            yield offer(f"{potion.capitalize()} for {patient.name} ({count} left)", "potion", patient.name, potion)
    for ally in morale.shaken_allies(fight, fighter):
        yield offer(f"Rally {ally.name}", "rally", ally.name)
    for weapon_name in fighter.loading:
        yield offer(f"Load the {weapon_name}", "reload", item=weapon_name)
    if is_management:
        yield offer("Search", "search")
