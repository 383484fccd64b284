"""Where a new fight comes from: nothing, a built-in scenario, a scenario file or a saved fight."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bot.files import documents, saved
from bot.rules import names, scenario
from bot.rules.api import AnyFight, AnySystem
from bot.rules.parsing import Table, error_context, normalize_keys, parse_text
from bot.rules.refusal import Refusal
from bot.rules.switches import parse_options
from bot.rules.systems import SYSTEMS, parse_system
from bot.rules.text import clean_line
from bot.service import Service, permissions
from bot.service.caller import Caller
from bot.service.campaigns import Campaign, system_for
from bot.service.steps import Step
from bot.store import characters
from bot.store.database import StorageError


@dataclass(frozen=True)
class StartRequest:
    rules: str = ""
    preset: str = ""
    scenario: str = ""
    file: tuple[str, bytes] | None = None
    name: str = ""
    size: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)


def built_in_scenarios() -> dict[str, tuple[AnySystem, Table]]:
    return {key: (system, table) for system in SYSTEMS.values() for key, table in system.scenarios.items()}


def _document(wish: StartRequest) -> Any:
    if wish.file and wish.scenario:
        raise Refusal("A fight starts from a scenario or from a file, not both. Leave one out.")
    if wish.file:
        return documents.read_document(*wish.file)
    if not wish.scenario:
        return {}
    scenarios = built_in_scenarios()
    titles = {table["name"]: key for key, (_, table) in scenarios.items()}
    key = names.find_exact(wish.scenario, scenarios) or titles[names.resolve(wish.scenario, titles, "scenario")]
    return {**scenarios[key][1], "rules": scenarios[key][0].key}


def _system(table: dict[str, Any], wish: StartRequest, campaign: Campaign) -> AnySystem:
    wished = parse_system(wish.rules) if wish.rules else None
    if "rules" not in table:
        fighters = table.get("fighter")
        keys = {key: 1 for f in fighters if isinstance(f, dict) for key in f} if isinstance(fighters, list) else {}
        return wished or system_for(keys, campaign.system, lambda system: set(system.sheets.keys))
    with error_context("rules"):
        system = parse_system(parse_text(table["rules"]))
    if wished not in (None, system):
        raise Refusal(f"That scenario is for the {system.title} rules. Leave out the option rules, or choose another.")
    return system


def _from_scenario(document: Any, wish: StartRequest, caller: Caller, campaign: Campaign) -> AnyFight:
    table = normalize_keys(document, scenario.KEYS)
    system = _system(table, wish, campaign)
    if wish.name:
        table["name"] = wish.name
    if wish.size:
        if "map" in table:
            raise Refusal("That scenario has a map of its own. Leave out the option size.")
        table["map"] = {"size": wish.size}
    over = {**scenario.parse_preset(system, wish.preset), **parse_options(wish.options, system.switches)}
    under = campaign.settings.options_for(system)
    return scenario.build(system, table, caller.user, campaign.libraries[system.key], under, over)


async def _resumed(service: Service, document: Any, wish: StartRequest, caller: Caller) -> AnyFight:
    fight = saved.read_fight(document)
    system = SYSTEMS[fight.rules]
    if wish.size or (wish.rules and parse_system(wish.rules) is not system):
        raise Refusal("A saved fight has its own rules and map. Leave out the options rules and size.")
    fight.dn, fight.ended = caller.user, False
    fight.name = clean_line(wish.name)[: scenario.MAX_TITLE] or fight.name
    fight.options = {
        **fight.options,
        **scenario.parse_preset(system, wish.preset),
        **parse_options(wish.options, system.switches),
    }
    stored = {one.id: one for one in await service.db.read(characters.list_characters, caller.guild)}
    for fighter in (*fight.fighters.values(), *fight.departed):
        one = stored.get(fighter.character)
        # The first fight may have written its wounds back already, so count from what is stored now.
        fighter.character, fighter.entered = (one.id, one.wear) if one and one.owner == fighter.owner else ("", {})
    return fight


async def start(service: Service, caller: Caller, wish: StartRequest) -> Step:
    campaign = await service.campaigns.of(caller.guild)
    # Storing the fight checks this too, but a member who will be refused must not get a file parsed.
    permissions.require_can_start_fight(caller, campaign)
    document = _document(wish)
    if saved.is_saved_fight(document):
        fight = await _resumed(service, document, wish, caller)
    else:
        fight = _from_scenario(document, wish, caller, campaign)
    step = await service.encounters.start(caller, fight)
    # Only a convenience, so it must not spoil a start that is stored.
    with suppress(StorageError):
        await service.campaigns.record_last_rules(caller.guild, fight.rules)
    return step
