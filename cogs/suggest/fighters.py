"""Suggestions of fighters and places. Each sees only what its member may see."""

from collections.abc import Awaitable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from bot.rules import names, prompt, view, visibility
from bot.rules.commands import Act, Cast, Strike
from bot.rules.common import actors, moving
from bot.rules.common.tactics import by_distance
from bot.rules.grid import hexes
from bot.rules.state import Fighter
from bot.rules.switches import NAMED_DISTANCES
from bot.service import permissions
from cogs.suggest.context import AutocompleteContext, Found, Suggester


def _described(request: AutocompleteContext, fighters: Iterable[Fighter]) -> dict[str, str]:
    assert request.encounter is not None
    lines = {line.name: line for line in view.view(request.encounter.fight, request.ctx.user).lines}
    return {
        f.name: names.LABEL_SEPARATOR.join(
            filter(
                None,
                (
                    lines[f.name].health,
                    lines[f.name].place,
                    "hidden" if visibility.is_hidden(request.encounter.fight, f) else "",
                ),
            )
        )
        for f in fighters
    }


def own_fighters(request: AutocompleteContext) -> Found:
    if request.encounter is None:
        return ()
    fight = request.encounter.fight
    playable = permissions.playable_fighters(request.ctx.caller, fight)
    waiting = {f.name for f in actors.awaited(request.system, fight)}
    return _described(request, sorted(playable, key=lambda f: (f.name not in waiting, not f.life)))


def in_sight(request: AutocompleteContext) -> dict[str, str]:
    """Standing opponents first, the nearest first."""
    if request.encounter is None:
        return {}
    seen, actor = request.encounter.fight.in_sight(), request.actor
    if actor:
        seen = sorted(by_distance(actor, seen), key=lambda f: (f.side == actor.side, not f.life))
    return _described(request, seen)


def _odds(request: AutocompleteContext, command: Act) -> str:
    """Empty if the rules would refuse it now."""
    actor = request.actor
    if request.encounter is None or actor is None:
        return ""
    fight, command = request.encounter.fight, replace(command, actor=actor.name)
    if not prompt.rehearse(fight, actor, command, request.library):
        return ""
    return prompt.odds_text(prompt.chances(fight, actor, command, request.ctx.user))


def with_odds(kind: type[Strike] | type[Cast], option: str, choices: Suggester) -> Suggester:
    """Each choice with the odds that it would give, beside the options filled in so far."""
    fields = ("target", "weapon", "option") if kind is Strike else ("spell", "target")

    def found(request: AutocompleteContext) -> Found:
        offered = choices(request)
        assert not isinstance(offered, Awaitable)
        details = dict(offered) if isinstance(offered, Mapping) else dict.fromkeys(offered, "")
        so_far: dict[str, Any] = {field: request.text(field) for field in fields}
        if kind is Strike and not so_far["target"]:
            so_far["target"] = "nearest"
        odds = {value: _odds(request, kind(**{**so_far, option: value})) for value in request.fitting(details)}
        return {value: odds[value] or details[value] for value in sorted(odds, key=lambda value: not odds[value])}

    return found


def opponents(request: AutocompleteContext) -> Found:
    actor, seen = request.actor, in_sight(request)
    if request.encounter is None or actor is None:
        return seen
    standing = {f.name for f in request.encounter.fight.opponents(actor)}
    return {name: detail for name, detail in seen.items() if name in standing}


def planned_targets(request: AutocompleteContext) -> Found:
    return {"nearest": "whichever foe is nearest by then", **dict.fromkeys(opponents(request), "")}


def destinations(request: AutocompleteContext) -> Found:
    actor, found = (
        request.actor,
        in_sight(request) | {"away": "as far from the foes as can be", "nearest": "the nearest foe"},
    )
    if request.encounter is None or actor is None:
        return found
    del found[actor.name if actor.name in found else "nearest"]
    seen = visibility.without_hidden(request.encounter.fight, actor)
    if seen.options["map"] and request.typed:
        movement = request.system.choices.movement(seen, actor, request.text("pace"))
        costs = moving.reach(seen, actor, movement).costs
        found |= {hexes.label(at): f"costs {costs[at]} of {movement.budget}" for at in sorted(costs)}
    return found


def places(request: AutocompleteContext) -> Found:
    if request.encounter is None:
        return ()
    fight = request.encounter.fight
    taken = {f.at for f in fight.in_sight()} | fight.field.walls
    free = [hexes.label(at) for at in fight.field.all_hexes() if at not in taken] if fight.options["map"] else []
    return [*(free if request.typed else []), *NAMED_DISTANCES, *(f"next to {f.name}" for f in fight.in_sight()), *free]


def dn_targets(request: AutocompleteContext) -> Found:
    if request.encounter is None:
        return ()
    fight = request.encounter.fight
    kinds = [actors.base_name(f.name) for f in fight.in_sight()]
    groups = ["foes", "party", "everyone", *(f"all {kind}" for kind in kinds if kinds.count(kind) > 1)]
    return _described(request, visibility.known_fighters(fight, request.ctx.user)) | dict.fromkeys(groups, "")


def hidden_fighters(request: AutocompleteContext) -> Found:
    if request.encounter is None:
        return ()
    return _described(
        request,
        (
            f
            for f in visibility.known_fighters(request.encounter.fight, request.ctx.user)
            if visibility.is_hidden(request.encounter.fight, f)
        ),
    )
