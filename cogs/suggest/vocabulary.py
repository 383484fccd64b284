"""Suggestions from the rules, the library and a member's own things."""

from collections.abc import Iterable

from bot.chat import manual
from bot.chat.panels.joining import gear_in
from bot.rules import visibility
from bot.rules.common import overrides, roster
from bot.rules.grid import hexes
from bot.rules.switches import format_switch_value
from bot.rules.systems import SYSTEMS
from bot.rules.text import fold_name
from bot.service.campaigns import shelves_of
from cogs.suggest.context import AutocompleteContext, Found, Suggester


def words(*fixed: str) -> Suggester:
    return lambda request: fixed


def own_words(kind: str) -> Suggester:
    def found(request: AutocompleteContext) -> Found:
        if request.encounter is None:
            return ()
        return request.system.choices.suggestions(request.encounter.fight, request.actor, kind, request.library)

    return found


def systems(request: AutocompleteContext) -> Found:
    return list(SYSTEMS)


def presets(request: AutocompleteContext) -> Found:
    return list(request.system.presets)


def scenarios(request: AutocompleteContext) -> Found:
    chosen = request.text("rules") or request.campaign.settings.rules or request.campaign.settings.last_rules
    offered = [request.system] if chosen else SYSTEMS.values()
    return {str(t["name"]): str(t.get("about", "")) for system in offered for t in system.scenarios.values()}


def switches(request: AutocompleteContext) -> Found:
    return {switch.name: switch.about for switch in request.system.switches}


def switch_values(request: AutocompleteContext) -> Found:
    named = [s for s in request.system.switches if fold_name(s.name) == fold_name(request.text("name"))]
    return [format_switch_value(value) for switch in named for value in switch.values]


async def characters(request: AutocompleteContext) -> Found:
    return [one.name for one in await request.ctx.service.characters.mine(request.ctx.caller)]


async def joiners(request: AutocompleteContext) -> Found:
    mine = await request.ctx.service.characters.mine(request.ctx.caller)
    free = roster.claimable(request.encounter.fight) if request.encounter else []
    return {one.name: "yours" for one in mine if one.rules == request.system.key} | dict.fromkeys(free, "free to claim")


async def sheets(request: AutocompleteContext) -> Found:
    """Suggest the fighters whose sheets the member may browse, and then their own characters."""
    fighter_names = []
    if request.encounter:
        fight = request.encounter.fight
        for fighter in visibility.known_fighters(fight, request.ctx.user):
            if visibility.is_sheet_open(fight, fighter, request.ctx.user):
                fighter_names.append(fighter.name)
    return [*fighter_names, *await characters(request)]


async def capabilities(request: AutocompleteContext) -> Found:
    fighter = request.actor
    if fighter is None:
        alone = await request.ctx.service.characters.shown(request.ctx.caller, request.text("as"), request.system.key)
        return SYSTEMS[alone.stored.rules].sheets.check_names(alone.fighter)
    return request.system.sheets.check_names(fighter)


async def macros(request: AutocompleteContext) -> Found:
    return await request.ctx.service.rolls.macros(request.ctx.caller)


async def dice(request: AutocompleteContext) -> Found:
    """What was typed comes first, so that sending it never picks a macro by accident."""
    typed = request.typed.strip()
    stem = typed.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_")
    saved = await request.ctx.service.rolls.macros(request.ctx.caller)
    endings = {
        stem + name: body for name, body in saved.items() if fold_name(name).startswith(fold_name(typed[len(stem) :]))
    }
    return {typed: ""} | endings if endings and (stem != typed or not stem[-1:].isalnum()) else {}


def topics(request: AutocompleteContext) -> Found:
    return list(manual.topics(request.system))


def methods(request: AutocompleteContext) -> Found:
    return {
        **request.system.sheets.creation_methods,
        **dict.fromkeys(request.system.sheets.starter.names("character"), "ready-made"),
    }


def shelved(*shelves: str) -> Suggester:
    """With no shelves named, all gear."""
    return lambda request: {
        name: shelf for shelf in shelves or request.system.sheets.shelves for name in request.library.names(shelf)
    }


def shelves(request: AutocompleteContext) -> Found:
    return shelves_of(request.system)


async def monsters(request: AutocompleteContext) -> Iterable[str]:
    return await request.ctx.service.libraries.monster_names(request.ctx.caller, request.system)


async def entries(request: AutocompleteContext) -> Found:
    return dict.fromkeys(await monsters(request), "monster") | gear_in(request.system, request.library)


async def own_entries(request: AutocompleteContext) -> Found:
    return await request.ctx.service.libraries.changeable_entries(request.ctx.caller, request.system)


def stats(request: AutocompleteContext) -> Found:
    return request.system.sheets.modifier_stats


def fields(request: AutocompleteContext) -> Found:
    return request.system.sheets.keys.values()


def settable(request: AutocompleteContext) -> Found:
    sheets = request.system.sheets
    return overrides.settable_stats(sheets.fighter_stats, list(sheets.keys.values()))


def conditions(request: AutocompleteContext) -> Found:
    return request.system.conditions


def stops(request: AutocompleteContext) -> Found:
    return request.system.turns.skip_targets


def spans(request: AutocompleteContext) -> Found:
    return request.system.turns.spans


def directions(request: AutocompleteContext) -> Found:
    return hexes.DIRECTIONS
