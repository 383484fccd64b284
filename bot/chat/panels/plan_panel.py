"""The plan panel, on which a player says in a few taps what a fighter is to do for a whole round.

The panel has two settings, which ride in its components' ids. `standing` says that the plan repeats every round, and
`fallback` is the number of the action to take if the fighter cannot attack.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.chat import component_ids as ids
from bot.chat import controls, style
from bot.chat.controls import Choice, CommandChoice, button, command_choice, menu
from bot.chat.markup import escape
from bot.chat.panels.fighter_panel import plan_lines
from bot.chat.panels.paging import legal_page
from bot.chat.post import Post, embed_post
from bot.rules import prompt, visibility
from bot.rules.commands import Command, SetPlan
from bot.rules.common.tactics import by_distance
from bot.rules.grid.hexes import distance
from bot.rules.models import Library
from bot.rules.state import NEAREST, Fighter, Plan
from bot.service.steps import Encounter

# The fallback that every rule system has, as an action and its label.
_DO_NOTHING = ("", "do nothing")


class _Candidate(NamedTuple):
    """A plan that the menu offers if the rules accept it."""

    label: str
    plan: Plan
    detail: str = ""


def build(
    encounter: Encounter, fighter: Fighter, library: Library, standing: bool, fallback: int, page: int = 0
) -> Post:
    """Return a fighter's plan panel with these settings. Picking a plan sets it, so that menu comes last."""

    def verify(option: CommandChoice) -> CommandChoice | None:
        return option if prompt.rehearse(encounter.fight, fighter, option.command, library) else None

    plans = legal_page(list(_plan_options(encounter, fighter, library, standing, fallback).values()), verify, page)
    fallback_choices = [
        Choice(f"Otherwise {label}", str(number), selected=number == fallback)
        for number, (_action, label) in _fallbacks(encounter).items()
    ]
    toggle_repeat = ids.Planner.for_fighter(encounter, fighter, standing=not standing, fallback=fallback)
    buttons = [button(f"Repeat every {encounter.system.round_name}: {'on' if standing else 'off'}", toggle_repeat)]
    if fighter.plan:
        buttons.append(button("Clear my plan", ids.ClearPlan.for_fighter(encounter, fighter), style=controls.DANGER))
    if plans.count > 1:
        next_page = ids.Planner.for_fighter(encounter, fighter, standing=standing, fallback=fallback, page=page + 1)
        buttons.append(button("More choices", next_page))
    set_plan = ids.SetPlan.for_fighter(encounter, fighter, standing=standing, fallback=fallback)
    rows = [
        menu("If I cannot attack", fallback_choices, ids.Fallback.for_fighter(encounter, fighter, standing=standing)),
        buttons,
        plans.menu("Choose the plan", lambda option: option.choice, set_plan),
    ]
    lines = [*plan_lines(fighter), "Only you and the DN see a plan. A part that cannot be done is handed back to you."]
    return embed_post("\n".join(lines), f"{escape(fighter.name)}: plan", style.ACTION, rows)


def find_command(
    encounter: Encounter, fighter: Fighter, library: Library, standing: bool, fallback: int, value: str
) -> Command | None:
    """Return the command that a value of the menu of plans stands for, or None if it is not on offer any more."""
    option = _plan_options(encounter, fighter, library, standing, fallback).get(value)
    if option is None or not prompt.rehearse(encounter.fight, fighter, option.command, library):
        return None
    return option.command


def _plan_options(
    encounter: Encounter, fighter: Fighter, library: Library, standing: bool, fallback: int
) -> dict[str, CommandChoice]:
    """Return the plans to offer with these settings, by their values in the menu. They are yet to be rehearsed."""
    fallback_action, _label = _fallbacks(encounter).get(fallback, _DO_NOTHING)
    options = {}
    for candidate in _candidates(encounter, fighter, library):
        plan = replace(candidate.plan, standing=standing, otherwise=fallback_action)
        option = command_choice(candidate.label, SetPlan(actor=fighter.name, plan=plan), candidate.detail)
        options[option.choice.value] = option
    return options


def _candidates(encounter: Encounter, fighter: Fighter, library: Library) -> Iterator[_Candidate]:
    """Yield the plans that name no foe, and then two for each foe in sight, starting with the nearest."""
    visible_fight = visibility.without_hidden(encounter.fight, fighter)
    yield _Candidate("Close with the nearest foe and strike", Plan(move=NEAREST, strike=NEAREST))
    yield _Candidate("Stand and attack the nearest foe", Plan(strike=NEAREST))
    yield _Candidate("Keep away and attack the nearest foe", Plan(move="away", strike=NEAREST))
    for spell in encounter.system.choices.suggestions(visible_fight, fighter, "spell", library):
        yield _Candidate(f"Cast {spell}", Plan(cast=spell), "at the nearest foe, or on myself if it helps")
    yield _Candidate("Keep away", Plan(move="away"))
    yield _Candidate("Hold still", Plan())
    for foe in by_distance(fighter, visible_fight.opponents(fighter)):
        detail = f"{visible_fight.describe_distance(distance(foe.at, fighter.at))} away"
        yield _Candidate(f"Close with {foe.name} and strike", Plan(move=foe.name, strike=foe.name), detail)
        yield _Candidate(f"Stand and attack {foe.name}", Plan(strike=foe.name), detail)


def _fallbacks(encounter: Encounter) -> dict[int, tuple[str, str]]:
    """Return each action that can be planned for when the fighter cannot attack, with its label, by its number."""
    return {0: _DO_NOTHING, **encounter.system.choices.plan_fallbacks}
