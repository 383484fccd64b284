"""Autocomplete. Each suggester sees only what its member may see."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import discord
from discord.app_commands import Choice

from bot.chat import manual
from bot.chat.reply import Reply
from bot.rules import names, prompt, view
from bot.rules.api import AnySystem
from bot.rules.commands import Act, Cast, Strike
from bot.rules.common import control, moving, overrides, roster
from bot.rules.common.tactics import by_distance
from bot.rules.forms import Library
from bot.rules.grid import hexes
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.switches import APART, shown
from bot.rules.systems import SYSTEMS
from bot.rules.text import clip, fold
from bot.service.campaigns import Campaign, shelves_of
from bot.service.steps import Encounter
from cogs.context import may_direct, system_in_use

MOST = 25


@dataclass(frozen=True)
class Asking:
    reply: Reply
    typed: str
    filled: Mapping[str, Any]  # the other options so far
    campaign: Campaign
    encounter: Encounter | None
    system: AnySystem

    def text(self, option: str) -> str:
        return str(self.filled.get(option) or "")

    @property
    def library(self) -> Library:
        return self.campaign.libraries[self.system.key]

    @property
    def actor(self) -> Fighter | None:
        if self.encounter is None:
            return None
        try:
            fighter: Fighter = control.find_actor(
                self.system, self.encounter.fight, self.reply.caller.seat, self.text("as")
            )
        except Refusal:
            return None
        return fighter

    def fitting(self, values: Iterable[str]) -> list[str]:
        """Those that begin with what was typed, then those that hold it, and failing both those like it."""
        every, key = list(dict.fromkeys(values)), fold(self.typed)
        found = [*names.starting(self.typed, every), *(value for value in every if key in fold(value))]
        return (list(dict.fromkeys(found)) or names.alike(self.typed, every))[:MOST]


# Values, or values with a detail to show beside each.
Found = Iterable[str] | Mapping[str, str]
Suggester = Callable[[Asking], Found | Awaitable[Found]]


def answering(suggester: Suggester) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]:
    async def complete(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        reply, filled = Reply.to(interaction), dict(iter(interaction.namespace))
        try:
            campaign = await reply.service.campaigns.of(reply.caller.guild)
            encounter = await reply.service.encounters.find(reply.caller)
            rules = names.match(str(filled.get("rules") or ""), SYSTEMS) or ""
            asking = Asking(reply, typed[:200], filled, campaign, encounter, await system_in_use(reply, rules))
            found = suggester(asking)
            found = await found if isinstance(found, Awaitable) else found
        except Refusal:
            return []
        details = found if isinstance(found, Mapping) else dict.fromkeys(found, "")
        values = [value for value in asking.fitting(details) if 0 < len(value) <= 100]
        return [Choice(name=clip(names.DETAIL.join(filter(None, (v, details[v]))), 95), value=v) for v in values]

    return complete


def words(*fixed: str) -> Suggester:
    return lambda asking: fixed


def own_words(kind: str) -> Suggester:
    def found(asking: Asking) -> Found:
        if asking.encounter is None:
            return ()
        return asking.system.choices.words(asking.encounter.fight, asking.actor, kind, asking.library)

    return found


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


def systems(asking: Asking) -> Found:
    return list(SYSTEMS)


def presets(asking: Asking) -> Found:
    return list(asking.system.presets)


def scenarios(asking: Asking) -> Found:
    chosen = asking.text("rules") or asking.campaign.settings.rules or asking.campaign.settings.last_rules
    offered = [asking.system] if chosen else SYSTEMS.values()
    return {str(t["name"]): str(t.get("about", "")) for system in offered for t in system.scenarios.values()}


def switches(asking: Asking) -> Found:
    return {switch.name: switch.about for switch in asking.system.switches}


def switch_values(asking: Asking) -> Found:
    named = [s for s in asking.system.switches if fold(s.name) == fold(asking.text("name"))]
    return [shown(value) for switch in named for value in switch.values]


async def characters(asking: Asking) -> Found:
    return [one.name for one in await asking.reply.service.characters.mine(asking.reply.caller)]


async def joiners(asking: Asking) -> Found:
    mine = await asking.reply.service.characters.mine(asking.reply.caller)
    free = roster.claimable(asking.encounter.fight.seen()) if asking.encounter else []
    return {one.name: "yours" for one in mine if one.rules == asking.system.key} | dict.fromkeys(free, "free to claim")


async def sheets(asking: Asking) -> Found:
    known = control.known(asking.encounter.fight, asking.reply.user) if asking.encounter else []
    is_dn = asking.encounter is not None and asking.encounter.fight.dn == asking.reply.user
    return [*(f.name for f in known if is_dn or f.side == "party"), *await characters(asking)]


async def capabilities(asking: Asking) -> Found:
    fighter = asking.actor
    if fighter is None:
        alone = await asking.reply.service.characters.shown(asking.reply.caller, asking.text("as"), asking.system.key)
        return SYSTEMS[alone.stored.rules].sheets.checks(alone.fighter)
    return asking.system.sheets.checks(fighter)


async def macros(asking: Asking) -> Found:
    return await asking.reply.service.rolls.macros(asking.reply.user)


async def dice(asking: Asking) -> Found:
    """What was typed comes first, so that sending it never picks a macro by accident."""
    typed = asking.typed.strip()
    stem = typed.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_")
    saved = await asking.reply.service.rolls.macros(asking.reply.user)
    endings = {stem + name: body for name, body in saved.items() if fold(name).startswith(fold(typed[len(stem) :]))}
    return {typed: ""} | endings if endings and (stem != typed or not stem[-1:].isalnum()) else {}


def topics(asking: Asking) -> Found:
    return list(manual.topics(asking.system.key))


def methods(asking: Asking) -> Found:
    return {
        **asking.system.sheets.methods,
        **dict.fromkeys(asking.system.sheets.starter.names("character"), "ready-made"),
    }


def shelved(*shelves: str) -> Suggester:
    """With no shelves named, all gear."""
    return lambda asking: {
        name: shelf for shelf in shelves or asking.system.sheets.shelves for name in asking.library.names(shelf)
    }


def shelves(asking: Asking) -> Found:
    return shelves_of(asking.system)


async def monsters(asking: Asking) -> Iterable[str]:
    """A server's own monsters are its DNs' secret."""
    return (asking.library if await may_direct(asking.reply) else asking.system.sheets.starter).names("monster")


async def entries(asking: Asking) -> Found:
    gear = {name: shelf for shelf in asking.system.sheets.shelves for name in asking.library.names(shelf)}
    return dict.fromkeys(await monsters(asking), "monster") | gear


async def own_entries(asking: Asking) -> Found:
    own = asking.campaign.own[asking.system.key] if await may_direct(asking.reply) else Library()
    return {name: shelf for shelf in own.shelves for name in own.names(shelf)}


def stats(asking: Asking) -> Found:
    return asking.system.sheets.stats


def fields(asking: Asking) -> Found:
    return asking.system.sheets.keys.values()


def settable(asking: Asking) -> Found:
    sheets = asking.system.sheets
    return overrides.settable(sheets.running, list(sheets.keys.values()))


def conditions(asking: Asking) -> Found:
    return asking.system.conditions


def stops(asking: Asking) -> Found:
    return asking.system.turns.stops


def spans(asking: Asking) -> Found:
    return asking.system.turns.spans


def directions(asking: Asking) -> Found:
    return hexes.DIRECTIONS
