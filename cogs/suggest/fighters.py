"""Suggestions of fighters and places. Each sees only what its member may see."""

from collections.abc import Awaitable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from bot.rules import names, prompt, view
from bot.rules.commands import Act, Cast, Strike
from bot.rules.common import control, moving
from bot.rules.common.tactics import by_distance
from bot.rules.grid import hexes
from bot.rules.state import Fighter
from bot.rules.switches import APART
from cogs.suggest.asking import Asking, Found, Suggester


def _described(asking: Asking, fighters: Iterable[Fighter]) -> dict[str, str]:
    assert asking.encounter is not None
    lines = {line.name: line for line in view.view(asking.encounter.fight, asking.reply.user).lines}
    return {
        f.name: names.DETAIL.join(filter(None, (lines[f.name].health, lines[f.name].place, "hidden" * f.hidden)))
        for f in fighters
    }


def actors(asking: Asking) -> Found:
    if asking.encounter is None:
        return ()
    fight, user = asking.encounter.fight, asking.reply.user
    mine = control.known(fight, user) if user == fight.dn else control.own(fight, user)
    waiting = {f.name for f in control.awaited(asking.system, fight)}
    return _described(asking, sorted(mine, key=lambda f: (f.name not in waiting, not f.life)))


def in_sight(asking: Asking) -> dict[str, str]:
    """Standing opponents first, the nearest first."""
    if asking.encounter is None:
        return {}
    seen, actor = asking.encounter.fight.seen(), asking.actor
    if actor:
        seen = sorted(by_distance(actor, seen), key=lambda f: (f.side == actor.side, not f.life))
    return _described(asking, seen)


def _odds(asking: Asking, command: Act) -> str:
    """Empty if the rules would refuse it now."""
    actor = asking.actor
    if asking.encounter is None or actor is None:
        return ""
    fight, command = asking.encounter.fight, replace(command, actor=actor.name)
    if not prompt.rehearse(fight, actor, command, asking.library):
        return ""
    return prompt.odds_text(prompt.chances(fight, actor, command, asking.reply.user))


def with_odds(kind: type[Strike] | type[Cast], option: str, choices: Suggester) -> Suggester:
    """Each choice with the odds that it would give, beside the options filled in so far."""
    fields = ("target", "weapon", "option") if kind is Strike else ("spell", "target")

    def found(asking: Asking) -> Found:
        offered = choices(asking)
        assert not isinstance(offered, Awaitable)
        details = dict(offered) if isinstance(offered, Mapping) else dict.fromkeys(offered, "")
        so_far: dict[str, Any] = {field: asking.text(field) for field in fields}
        if kind is Strike and not so_far["target"]:
            so_far["target"] = "nearest"
        odds = {value: _odds(asking, kind(**{**so_far, option: value})) for value in asking.fitting(details)}
        return {value: odds[value] or details[value] for value in sorted(odds, key=lambda value: not odds[value])}

    return found


def opponents(asking: Asking) -> Found:
    actor, seen = asking.actor, in_sight(asking)
    if asking.encounter is None or actor is None:
        return seen
    standing = {f.name for f in asking.encounter.fight.opponents(actor)}
    return {name: detail for name, detail in seen.items() if name in standing}


def planned_targets(asking: Asking) -> Found:
    return {"nearest": "whichever foe is nearest by then", **dict.fromkeys(opponents(asking), "")}


def destinations(asking: Asking) -> Found:
    actor, found = (
        asking.actor,
        in_sight(asking) | {"away": "as far from the foes as can be", "nearest": "the nearest foe"},
    )
    if asking.encounter is None or actor is None:
        return found
    del found[actor.name if actor.name in found else "nearest"]
    seen = view.in_sight(asking.encounter.fight, actor)
    if seen.options["map"] and asking.typed:
        legs = asking.system.choices.legs(seen, actor, asking.text("pace"))
        costs = moving.reach(seen, actor, legs).costs
        found |= {hexes.label(at): f"costs {costs[at]} of {legs.budget}" for at in sorted(costs)}
    return found


def places(asking: Asking) -> Found:
    if asking.encounter is None:
        return ()
    fight = asking.encounter.fight
    taken = {f.at for f in fight.seen()} | fight.field.walls
    free = [hexes.label(at) for at in fight.field.every_hex() if at not in taken] if fight.options["map"] else []
    return [*(free if asking.typed else []), *APART, *(f"next to {f.name}" for f in fight.seen()), *free]


def dn_targets(asking: Asking) -> Found:
    if asking.encounter is None:
        return ()
    fight = asking.encounter.fight
    kinds = [control.kind_of(f.name) for f in fight.seen()]
    groups = ["foes", "party", "everyone", *(f"all {kind}" for kind in kinds if kinds.count(kind) > 1)]
    return _described(asking, control.known(fight, asking.reply.user)) | dict.fromkeys(groups, "")


def hidden(asking: Asking) -> Found:
    if asking.encounter is None:
        return ()
    return _described(asking, (f for f in control.known(asking.encounter.fight, asking.reply.user) if f.hidden))
