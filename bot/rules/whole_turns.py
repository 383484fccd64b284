"""Whole turns, such as "Close and strike Aria": all that a fighter does in a round, offered as one choice.

A whole turn is a plan, so it works in any rule system that has plans. Each is played out on a draft before it is
offered, and its label and its odds come from what happened there.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.rules import prompt, visibility
from bot.rules.api import AnyFight, Chances, Offer, PlanParts
from bot.rules.commands import Cast, Manage, Move, SetPlan
from bot.rules.common import actors, attack_plans
from bot.rules.common.plan_preview import PlannedAttack, Preview, Previewer
from bot.rules.common.plans import HOLD
from bot.rules.common.tactics import by_distance
from bot.rules.grid.hexes import distance
from bot.rules.models import Library
from bot.rules.state import Fighter, Plan
from bot.rules.systems import system_of
from bot.rules.text import join_words

GROUP = "turn"
MAX_OFFERS = 25
# Each target costs a few previews, so only the nearest opponents and the worst hurt allies are tried.
_MAX_OPPONENTS = 6
_MAX_ALLIES = 2
# How a label words each `/manage` action that readies a weapon.
_READYING_WORDS = {"swap": "draw", "reload": "reload"}
_KEEP_AWAY = Plan(move="away", otherwise=HOLD)
_WAIT = Plan()


def offers(
    fight: AnyFight, fighter: Fighter, viewer: int, library: Library, *, checkpoint: Callable[[], None] = lambda: None
) -> list[Offer]:
    """Return the whole turns that an awaited fighter could take, with the hardest attack first.

    They are verified already, and have their odds as the member `viewer` may know them. `checkpoint` is called often,
    and may raise an exception to abandon the work.
    """
    system = system_of(fight)
    if not any(other is fighter for other in actors.awaited(system, fight)):
        return []
    previewer = Previewer(system, fight, fighter, library, checkpoint)
    parts = system.choices.plan_parts(fight, fighter)
    attacks = [_attack_offer(fighter, parts, preview, viewer) for preview in _preview_attacks(previewer, parts)]
    attacks.sort(key=_expected_damage, reverse=True)
    others = [*_advance_offers(previewer, attacks), *_other_offers(previewer, parts)]
    return [*attacks[: MAX_OFFERS - len(others)], *others]


def candidates(fight: AnyFight, fighter: Fighter, library: Library) -> Iterator[Offer]:
    """Yield, without labels or previews, every whole turn that `offers` could return. This is for finding a pick."""
    parts = system_of(fight).choices.plan_parts(fight, fighter)
    plans = [_KEEP_AWAY, _WAIT, *_helpful_spells(fight, fighter, parts)]
    plans += [Plan(otherwise=action) for action in parts.fallbacks]
    for target in _targets(fight, fighter):
        plans.append(attack_plans.advance_on(target))
        for plan in attack_plans.standing_attacks(parts, target):
            plans += [plan, attack_plans.closing(plan, target), replace(plan, move="away")]
    for plan in plans:
        yield _offer(fighter, "", plan)


def chances(preview: Preview, fighter: Fighter, viewer: int) -> Chances | None:
    """Return the odds of a previewed plan's attack as the viewer may know them, or None if it makes none."""
    attack = preview.attack
    if attack is None:
        return None
    return prompt.chances(attack.fight, attack.fight.fighters[fighter.name], attack.command, viewer)


def _offer(fighter: Fighter, label: str, plan: Plan, detail: str = "") -> Offer:
    return Offer(GROUP, label, SetPlan(actor=fighter.name, plan=plan), detail)


def _targets(fight: AnyFight, fighter: Fighter) -> list[Fighter]:
    return by_distance(fighter, fight.opponents(fighter))[:_MAX_OPPONENTS]


def _helpful_spells(fight: AnyFight, fighter: Fighter, parts: PlanParts) -> list[Plan]:
    """Return a plan to cast each helpful spell on each of the worst hurt of the fighter's side."""
    allies = visibility.without_hidden(fight, fighter).allies(fighter)
    allies.sort(key=lambda ally: (ally.life / ally.max_life, ally is not fighter))
    spells = parts.helpful_spells[: attack_plans.MAX_MEANS]
    return [Plan(cast=spell, target=ally.name) for spell in spells for ally in allies[:_MAX_ALLIES]]


def _is_whole(previewer: Previewer, preview: Preview) -> bool:
    """Return whether all of a plan would be carried out, and in this round."""
    is_trimmed = preview.asked.move and not preview.accepted.move
    return preview.accepted.round == previewer.fight.round and not preview.is_handed_back and not is_trimmed


# Turns with an attack


def _preview_attacks(previewer: Previewer, parts: PlanParts) -> Iterator[Preview]:
    """Yield a preview of each turn that would make a strike or cast a spell."""
    fight, fighter = previewer.fight, previewer.fighter
    previews: list[Preview | None] = []
    for index, target in enumerate(_targets(fight, fighter)):
        for preview in attack_plans.preview_attacks(previewer, parts, target):
            previews.append(preview)
            # Against the nearest opponent, an attack that needs no closing in may go with a retreat.
            if index == 0 and not preview.asked.move:
                previews.append(previewer.preview(replace(preview.asked, move="away")))
    previews += [previewer.preview(plan) for plan in _helpful_spells(fight, fighter, parts)]
    for candidate in previews:
        if candidate and candidate.attack and _is_whole(previewer, candidate):
            yield candidate


def _attack_offer(fighter: Fighter, parts: PlanParts, preview: Preview, viewer: int) -> Offer:
    """Return the offer of a turn with an attack, labelled with what the fighter would do."""
    assert preview.attack is not None
    deeds = []
    for command in preview.commands:
        if isinstance(command, Move):
            deeds.append("keep away" if command.to == "away" else "close")
        elif isinstance(command, Manage):
            deeds.append(_READYING_WORDS.get(command.action, command.action))
    # The attack comes last, so that no label begins as that of a single strike does.
    label = join_words([*(deeds or ["stand"]), _describe_attack(fighter, parts, preview.attack)])
    detail = f"moves {preview.attack.fight.describe_distance(preview.steps)}" if preview.steps else ""
    offer = _offer(fighter, label[0].upper() + label[1:], preview.asked, detail)
    return replace(offer, chances=chances(preview, fighter, viewer))


def _describe_attack(fighter: Fighter, parts: PlanParts, attack: PlannedAttack) -> str:
    command = attack.command
    if isinstance(command, Cast):
        return f"cast {command.spell} on {command.target}"
    fighters = attack.fight.fighters
    verb = "strike" if distance(fighters[fighter.name].at, fighters[command.target].at) == 1 else "shoot"
    which_weapon = f" ({command.weapon})" if len(parts.weapons) > 1 else ""
    return f"{verb} {command.target}{which_weapon}"


def _expected_damage(offer: Offer) -> float:
    return offer.chances.damage if offer.chances and offer.chances.damage else 0


# Turns without one


def _advance_offers(previewer: Previewer, attacks: list[Offer]) -> Iterator[Offer]:
    """Yield an offer to go towards each opponent that the fighter cannot reach in this round."""
    fight, fighter = previewer.fight, previewer.fighter
    closed_with = {
        offer.command.plan.move for offer in attacks if isinstance(offer.command, SetPlan) and offer.command.plan
    }
    for target in _targets(fight, fighter):
        if target.name in closed_with:
            continue
        preview = previewer.preview(attack_plans.advance_on(target))
        # It may end next to another opponent, and is then asked whether to strike that one.
        if preview and preview.steps and preview.accepted.round == fight.round and not preview.attack:
            detail = f"moves {fight.describe_distance(preview.steps)}, not enough to strike"
            yield _offer(fighter, f"Advance on {target.name}", preview.asked, detail)


def _other_offers(previewer: Previewer, parts: PlanParts) -> Iterator[Offer]:
    """Yield the offers to reload or drink a potion and the like, to keep away, and to do nothing."""
    fight, fighter = previewer.fight, previewer.fighter
    for action, words in previewer.system.choices.plan_fallbacks.values():
        preview = previewer.preview(Plan(otherwise=action)) if action in parts.fallbacks else None
        if preview and preview.commands and _is_whole(previewer, preview):
            yield _offer(fighter, f"Stand and {words}", preview.asked)
    preview = previewer.preview(_KEEP_AWAY)
    if preview and preview.steps and _is_whole(previewer, preview):
        detail = f"moves {fight.describe_distance(preview.steps)}, and makes no attack"
        yield _offer(fighter, "Keep away and wait", _KEEP_AWAY, detail)
    if previewer.preview(_WAIT):
        yield _offer(fighter, "Stand and wait", _WAIT, f"does no more in this {previewer.system.round_name}")
