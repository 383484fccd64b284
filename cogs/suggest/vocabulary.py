"""Suggestions from the rules, the library and a member's own things."""

from collections.abc import Iterable

from bot.chat import manual
from bot.chat.panels.joining import gear_in
from bot.rules.common import control, overrides, roster
from bot.rules.forms import Library
from bot.rules.grid import hexes
from bot.rules.switches import shown
from bot.rules.systems import SYSTEMS
from bot.rules.text import fold
from bot.service.campaigns import shelves_of
from cogs.context import may_direct
from cogs.suggest.asking import Asking, Found, Suggester


def words(*fixed: str) -> Suggester:
    return lambda asking: fixed


def own_words(kind: str) -> Suggester:
    def found(asking: Asking) -> Found:
        if asking.encounter is None:
            return ()
        return asking.system.choices.words(asking.encounter.fight, asking.actor, kind, asking.library)

    return found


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
    return dict.fromkeys(await monsters(asking), "monster") | gear_in(asking.system, asking.library)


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
