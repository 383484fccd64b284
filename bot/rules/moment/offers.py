"""What to offer a fighter in each phase, and the words to suggest."""

from collections.abc import Iterator, Sequence

from bot.rules.api import Offer
from bot.rules.commands import AnswerParley, Cast, Defend, Manage, Move, Parley, Strike
from bot.rules.common.moving import move_offers
from bot.rules.grid.hexes import DIRECTIONS, distance
from bot.rules.moment import legality, management, movement, strike, values
from bot.rules.moment.checks import title
from bot.rules.moment.gear import Spell
from bot.rules.moment.state import MomentFight, MomentFighter
from bot.rules.parsing import Library
from bot.rules.text import pluralize


def in_range(fight: MomentFight, fighter: MomentFighter) -> list[MomentFighter]:
    found = [*legality.adjacent(fight, fighter), *legality.shootable(fight, fighter)]
    for spell in map(legality.spell_of, legality.castable(fight, fighter)):
        found += [] if spell.helps else legality.spell_targets(fight, fighter, spell)
    return sorted({f.name: f for f in found}.values(), key=lambda f: distance(f.at, fighter.at))


def _options(fight: MomentFight, fighter: MomentFighter, phase: str = "") -> list[str]:
    return [
        o for o, own in strike.OPTIONS.items() if phase in ("", own) and not legality.why_no_option(fight, fighter, o)
    ]


def _strikes(fight: MomentFight, fighter: MomentFighter, phase: str) -> Iterator[Offer]:
    melee = phase == "melee"
    targets = legality.adjacent(fight, fighter) if melee else legality.shootable(fight, fighter)
    weapons = {w.name: w for w in fighter.sheet.arms if (w.melee if melee else w.range)}
    if melee:
        weapons.setdefault(strike.melee_weapon(fighter).name, strike.melee_weapon(fighter))
    for option in ("", *_options(fight, fighter, phase)):
        for weapon in weapons:
            for target in sorted(targets, key=lambda f: distance(f.at, fighter.at)):
                verb = title(option) + ":" if option else "Strike" if melee else "Shoot"
                label = f"{verb} {target.name}" + (f" ({weapon})" if len(weapons) > 1 else "")
                yield Offer(
                    "strike", label, Strike(actor=fighter.name, target=target.name, weapon=weapon, option=option)
                )


def _moves(fight: MomentFight, fighter: MomentFighter) -> Iterator[Offer]:
    me = fighter.name
    yield from move_offers(fight, fighter)
    near = sorted(fight.opponents(fighter), key=lambda f: distance(f.at, fighter.at))[:6]
    for foe in near if fight.options["rear_attack"] else ():
        yield Offer("move", f"Get behind {foe.name}", Move(actor=me, to=f"behind {foe.name}"))
        yield Offer("move", f"Sneak behind {foe.name}", Move(actor=me, to=f"behind {foe.name}", pace="sneak"))
    for foe in near if _options(fight, fighter, "movement") else ():
        yield Offer("strike", f"Shield Rush: {foe.name}", Strike(actor=me, target=foe.name, option="shield_rush"))
    for group, label, stance in (("other", "Drop prone", "prone"), ("move", "Rise", "rise")):
        cost = pluralize(values.stance_cost(fight, fighter, stance), "Beat")
        yield Offer(group, label, Move(actor=me, stance=stance), cost)
    for direction in DIRECTIONS if fight.options["rear_attack"] and fight.options["map"] else ():
        yield Offer("other", f"Stay and face {direction}", Move(actor=me, face=direction))


def _spells(fight: MomentFight, fighter: MomentFighter) -> Iterator[Offer]:
    for source in legality.castable(fight, fighter):
        cost = f"{legality.QUANTA_A_LEVEL * source.level} quanta" if isinstance(source, Spell) else "a charge"
        for target in legality.spell_targets(fight, fighter, legality.spell_of(source)):
            command = Cast(actor=fighter.name, spell=source.name, target=target.name)
            yield Offer(
                "spell", f"{source.name} on {target.name}", command, "" if fighter.sheet.kind == "block" else cost
            )


def _chores(fight: MomentFight, fighter: MomentFighter) -> Iterator[Offer]:
    later = "" if legality.in_part(fight, fighter, "management") else "held until Management"

    def chore(label: str, action: str, target: str = "", item: str = "") -> Offer:
        return Offer("other", label, Manage(actor=fighter.name, action=action, target=target, item=item), later)

    for patient in legality.patients(fight, fighter):
        yield chore(f"Bind {patient.name}'s wound", "bind", patient.name)
        for potion, count in legality.potions(fighter).items():
            yield chore(f"{potion.capitalize()} for {patient.name} ({count} left)", "potion", patient.name, potion)
    for ally in management.shaken_allies(fight, fighter):
        yield chore(f"Rally {ally.name}", "rally", ally.name)
    for weapon in fighter.loading:
        yield chore(f"Load the {weapon}", "reload", item=weapon)
    if not later:
        yield chore("Search", "search")


def offers(fight: MomentFight, fighter: MomentFighter, library: Library) -> Iterator[Offer]:
    for phase in ("missile", "melee"):
        if legality.in_part(fight, fighter, phase):
            yield from _strikes(fight, fighter, phase)
    if legality.in_part(fight, fighter, "movement"):
        yield from _moves(fight, fighter)
    if legality.in_part(fight, fighter, "magic"):
        yield from _spells(fight, fighter)
    if fight.phase == "parley" and not fight.fast_talker:
        talk = Parley(actor=fighter.name, say="Wait! Hear me out.", fast_talk=True)
        yield Offer("other", "Try Fast Talk", talk, "once a fight: a truce, if the DN accepts")
    yield Offer("other", "Defend", Defend(actor=fighter.name), "in place of a strike: two attackers take +3 on the die")
    if fighter.holding is None or legality.in_part(fight, fighter, "management"):
        yield from _chores(fight, fighter)


def for_dn(fight: MomentFight) -> Iterator[Offer]:
    if fight.fast_talker in fight.fighters:
        yield Offer("question", "Accept the Fast Talk", AnswerParley(answer="accept"), "the speaker rolls for a truce")
        yield Offer("question", "Refuse the Fast Talk", AnswerParley(answer="refuse"))
    if fight.truce:
        yield Offer("other", "End the truce", AnswerParley(answer="end"))


def words(fight: MomentFight, fighter: MomentFighter | None, option: str, library: Library) -> Sequence[str]:
    fixed = {"action": management.ACTIONS, "pace": movement.PACES, "stance": movement.STANCES}
    if option in fixed or fighter is None:
        return fixed.get(option, ())
    if option == "item":
        return [
            *legality.potions(fighter),
            *strike.arms(fighter),
            "no shield",
            *library.names("shield"),
            *library.names("armor"),
        ]
    return {
        "weapon": list(strike.arms(fighter)),
        "option": _options(fight, fighter),
        "spell": list(legality.sources(fighter)),
    }.get(option, ())
