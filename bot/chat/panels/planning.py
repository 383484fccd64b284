"""Plan: a whole round in a few taps."""

from collections.abc import Iterator
from dataclasses import replace

from bot.chat import component_ids as ids
from bot.chat import controls, style
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.panels.acting import plan_lines
from bot.chat.post import Post, note
from bot.rules import prompt, visibility
from bot.rules.commands import SetPlan
from bot.rules.common.tactics import by_distance
from bot.rules.grid.hexes import distance
from bot.rules.parsing import Library
from bot.rules.state import NEAREST, Fighter, Plan
from bot.service.steps import Encounter

_DO_NOTHING = ("", "do nothing")


def _ideas(encounter: Encounter, fighter: Fighter, library: Library) -> Iterator[tuple[str, str, Plan]]:
    seen = visibility.without_hidden(encounter.fight, fighter)
    spells = encounter.system.choices.suggestions(seen, fighter, "spell", library)
    foes = [
        (f.name, f.name, seen.describe_distance(distance(f.at, fighter.at)) + " away")
        for f in by_distance(fighter, seen.opponents(fighter))
    ]
    for name, called, detail in [(NEAREST, "the nearest foe", ""), *foes]:
        yield f"Close with {called} and strike", detail, Plan(move=name, strike=name)
        yield f"Stand and attack {called}", detail, Plan(strike=name)
        if name == NEAREST:
            yield "Keep away and attack the nearest foe", "", Plan(move="away", strike=name)
            yield from (
                (f"Cast {spell}", "at the nearest foe, or on myself if it helps", Plan(cast=spell)) for spell in spells
            )
            yield "Keep away", "", Plan(move="away")
            yield "Hold still", "", Plan()


def _fallbacks(encounter: Encounter) -> dict[int, tuple[str, str]]:
    """Return each action that can be planned for when the fighter cannot attack, with its label, by its number."""
    return {0: _DO_NOTHING, **encounter.system.choices.plan_fallbacks}


def plans(
    encounter: Encounter, fighter: Fighter, library: Library, standing: bool, fallback: int
) -> dict[str, tuple[Choice, SetPlan]]:
    otherwise, _ = _fallbacks(encounter).get(fallback, _DO_NOTHING)
    found = {}
    for label, detail, plan in _ideas(encounter, fighter, library):
        command = SetPlan(actor=fighter.name, plan=replace(plan, standing=standing, otherwise=otherwise))
        if prompt.rehearse(encounter.fight, fighter, command, library):
            found[ids.short_key(command)] = (Choice(label, ids.short_key(command), detail), command)
    return found


def panel(
    encounter: Encounter, fighter: Fighter, library: Library, standing: bool, fallback: int, page: int = 0
) -> Post:
    unit = encounter.system.round_name
    choices = [choice for choice, _ in plans(encounter, fighter, library, standing, fallback).values()]
    fallbacks = [
        Choice(f"Otherwise {words}", str(index), chosen=index == fallback)
        for index, (_, words) in _fallbacks(encounter).items()
    ]
    repeat = f"Repeat every {unit}: {'on' if standing else 'off'}"
    buttons = [button(repeat, ids.Planner.for_fighter(encounter, fighter, standing=not standing, fallback=fallback))]
    if fighter.plan:
        buttons.append(button("Clear my plan", ids.ClearPlan.for_fighter(encounter, fighter), style=controls.DANGER))
    if controls.pages(choices) > 1:
        next_page = ids.Planner.for_fighter(encounter, fighter, standing=standing, fallback=fallback, page=page + 1)
        buttons.append(button("More choices", next_page))
    set_plan = ids.SetPlan.for_fighter(encounter, fighter, standing=standing, fallback=fallback)
    rows = [
        menu("If I cannot attack", fallbacks, ids.Fallback.for_fighter(encounter, fighter, standing=standing)),
        buttons,
        menu("Choose the plan", choices, set_plan, page=page),
    ]
    lines = [*plan_lines(fighter), "Only you and the DN see a plan. A part that cannot be done is handed back to you."]
    return note("\n".join(lines), f"{escape(fighter.name)}: plan", style.ACTION, rows)
