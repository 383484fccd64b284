"""The plan panel, on which a player says in a few taps what a fighter is to do for a whole round.

The panel has two settings, which ride in its components' ids. `standing` says that the plan repeats every round, and
`fallback` is the number of the action to take if the fighter cannot attack.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.chat import component_ids as ids
from bot.chat import controls, style
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.panels import crowds
from bot.chat.panels.fighter_panel import plan_lines
from bot.chat.panels.paging import legal_page
from bot.chat.post import Post, embed_post
from bot.rules import prompt, whole_turns
from bot.rules.api import Chances
from bot.rules.commands import Command, SetPlan
from bot.rules.common import actors
from bot.rules.common.plan_preview import Preview, Previewer
from bot.rules.common.plans import HOLD
from bot.rules.common.tactics import by_distance
from bot.rules.grid.hexes import distance
from bot.rules.models import Library
from bot.rules.state import NEAREST, Fighter, Plan
from bot.service.steps import Encounter

# The fallback that every rule system has, as an action and its label.
_DO_NOTHING = ("", "do nothing")
# A spell leads the menu if it is expected to do more than this many times the damage of any strike.
_SPELL_LEAD = 1.5


class _Candidate(NamedTuple):
    """A plan that the menu offers if the fighter could carry it out."""

    label: str
    plan: Plan
    detail: str = ""
    damage: float = 0  # what its attack is expected to do as things stand, once it has been previewed


def build(
    encounter: Encounter, fighter: Fighter, library: Library, standing: bool, fallback: int, page: int = 0
) -> Post:
    """Return a fighter's plan panel with these settings. Picking a plan sets it at once."""
    fight = encounter.fight
    previewer = Previewer(encounter.system, fight, fighter, library, crowds.checkpoint)
    awaited = actors.awaited(encounter.system, fight)
    is_awaited = any(other is fighter for other in awaited)

    def verify(candidate: _Candidate) -> _Candidate | None:
        # It is previewed as a plan for one round, since the rules let a standing one keep a part that must wait.
        preview = previewer.preview(replace(candidate.plan, standing=False))
        if preview is None or not _can_be_done(preview, standing=standing, is_awaited=is_awaited):
            return None
        odds = whole_turns.chances(preview, fighter, fight.controller(fighter))
        outlook = _describe_outlook(encounter, preview, odds)
        damage = odds.damage if odds and odds.damage and not odds.warning else 0
        return candidate._replace(detail=" · ".join(filter(None, (*outlook, candidate.detail))), damage=damage)

    def to_choice(candidate: _Candidate) -> Choice:
        return Choice(candidate.label, ids.short_key(_command(fighter, candidate)), candidate.detail)

    plans = legal_page(_candidates(encounter, fighter, standing, fallback), verify, page)
    plans = replace(plans, options=_with_strong_spell_first(plans.options))
    toggle_repeat = ids.Planner.for_fighter(encounter, fighter, standing=not standing, fallback=fallback)
    buttons = [button(f"Repeat every {encounter.system.round_name}: {'on' if standing else 'off'}", toggle_repeat)]
    if fighter.plan:
        buttons.append(button("Clear my plan", ids.ClearPlan.for_fighter(encounter, fighter), style=controls.DANGER))
    if plans.count > 1:
        next_page = ids.Planner.for_fighter(encounter, fighter, standing=standing, fallback=fallback, page=page + 1)
        buttons.append(button("More choices", next_page))
    buttons.append(button("Back", ids.FighterPage.for_fighter(encounter, fighter, page=0)))
    choose_fallback = ids.Fallback.for_fighter(encounter, fighter, standing=standing)
    set_plan = ids.SetPlan.for_fighter(encounter, fighter, standing=standing, fallback=fallback)
    rows = [
        plans.menu("Choose the plan", to_choice, set_plan),
        menu("If I cannot attack", _fallback_choices(encounter, fighter, fallback), choose_fallback),
        buttons,
    ]
    lines = [f"**{escape(fighter.name)}: plan**", *plan_lines(fighter)]
    if not fighter.plan:
        lines.append(f"A plan plays a whole {encounter.system.round_name} for you, so nobody has to wait.")
    if is_awaited and len(awaited) == 1:
        lines.append(f"⚡ The {encounter.system.round_name} runs on as soon as you choose, and its dice are final.")
    lines.append(
        "-# Choosing sets it, so change any setting below first. "
        "Only you and the DN see it. A part that cannot be done is handed back to you."
    )
    return embed_post("\n".join(lines), colour=style.ACTION, rows=rows)


def find_command(
    encounter: Encounter, fighter: Fighter, library: Library, standing: bool, fallback: int, value: str
) -> Command | None:
    """Return the command that a value of the menu of plans stands for, or None if it is not on offer any more."""
    for candidate in _candidates(encounter, fighter, standing, fallback):
        command = _command(fighter, candidate)
        if ids.short_key(command) == value and prompt.rehearse(encounter.fight, fighter, command, library):
            return command
    return None


def _command(fighter: Fighter, candidate: _Candidate) -> SetPlan:
    return SetPlan(actor=fighter.name, plan=candidate.plan)


def _with_strong_spell_first(candidates: list[_Candidate]) -> list[_Candidate]:
    """Return the previewed plans in their order, but led by the best spell if that does far more than any strike."""
    spells = [candidate for candidate in candidates if candidate.plan.cast]
    best_spell = max(spells, key=lambda candidate: candidate.damage, default=None)
    strike_damage = max((candidate.damage for candidate in candidates if candidate.plan.strike), default=0)
    if best_spell is None or best_spell.damage <= _SPELL_LEAD * strike_damage:
        return candidates
    return [best_spell, *(candidate for candidate in candidates if candidate is not best_spell)]


def _can_be_done(preview: Preview, *, standing: bool, is_awaited: bool) -> bool:
    """Return whether a plan is worth offering. An attack that is out of reach may be, since foes move too."""
    plan = preview.asked
    if preview.attack:
        return True
    if plan.strike and plan.move == "away":
        return False
    if standing:
        return True
    has_lost_its_strike = bool(plan.strike) and not preview.accepted.strike and not preview.commands
    fails_at_once = is_awaited and preview.is_handed_back and not preview.commands
    return not (has_lost_its_strike or fails_at_once)


def _describe_outlook(encounter: Encounter, preview: Preview, odds: Chances | None) -> Iterator[str]:
    """Yield a few words on when a plan would run, if that is not now, and on its attack's odds as things stand."""
    fight = encounter.fight
    if fight.round and preview.accepted.round > fight.round:
        yield f"next {encounter.system.round_name}"
    if preview.attack:
        yield prompt.odds_text(odds)
    elif preview.asked.strike or preview.asked.cast:
        yield "no attack as things stand"


def _candidates(encounter: Encounter, fighter: Fighter, standing: bool, fallback: int) -> list[_Candidate]:
    """Return the plans to offer with these settings. They are yet to be previewed."""
    action, _label = _fallbacks(encounter).get(fallback, _DO_NOTHING)
    candidates = list(_plain_candidates(encounter, fighter))
    if action:
        # The fallback settles what becomes of the strike, so there is no call for a plan that holds it.
        candidates = [candidate for candidate in candidates if candidate.plan.otherwise != HOLD]
    return [
        candidate._replace(
            plan=replace(candidate.plan, standing=standing, otherwise=action or candidate.plan.otherwise)
        )
        for candidate in candidates
    ]


def _plain_candidates(encounter: Encounter, fighter: Fighter) -> Iterator[_Candidate]:
    """Yield the plans that name no foe, and then two for each foe in sight, starting with the nearest."""
    fight = encounter.fight
    parts = encounter.system.choices.plan_parts(fight, fighter)
    yield _Candidate("Close with the nearest foe and strike", Plan(move=NEAREST, strike=NEAREST))
    yield _Candidate("Stand and attack the nearest foe", Plan(strike=NEAREST))
    yield _Candidate("Keep away and attack the nearest foe", Plan(move="away", strike=NEAREST))
    for spell in parts.hostile_spells:
        yield _Candidate(f"Cast {spell}", Plan(cast=spell), "at the nearest foe")
    for spell in parts.helpful_spells:
        yield _Candidate(f"Cast {spell}", Plan(cast=spell), "on myself")
    yield _Candidate("Keep away", Plan(move="away"))
    yield _Candidate("Keep away and hold my strike", Plan(move="away", otherwise=HOLD), "do not ask me about it")
    yield _Candidate("Hold still", Plan())
    for foe in by_distance(fighter, fight.opponents(fighter)):
        detail = f"{fight.describe_distance(distance(foe.at, fighter.at))} away"
        yield _Candidate(f"Close with {foe.name} and strike", Plan(move=foe.name, strike=foe.name), detail)
        yield _Candidate(f"Stand and attack {foe.name}", Plan(strike=foe.name), detail)


def _fallbacks(encounter: Encounter) -> dict[int, tuple[str, str]]:
    """Return each action that can be planned for when a fighter cannot attack, with its label, by its number."""
    return {0: _DO_NOTHING, **encounter.system.choices.plan_fallbacks}


def _fallback_choices(encounter: Encounter, fighter: Fighter, fallback: int) -> list[Choice]:
    """Return the fallbacks that this fighter has the means for, or none if it could only do nothing."""
    actions = encounter.system.choices.plan_parts(encounter.fight, fighter).fallbacks
    choices = [
        Choice(f"Otherwise {label}", str(number), selected=number == fallback)
        for number, (action, label) in _fallbacks(encounter).items()
        if not action or action in actions or number == fallback
    ]
    return choices if len(choices) > 1 else []
