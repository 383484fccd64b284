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
from bot.rules.switches import Options, parse_options
from bot.rules.systems import SYSTEMS, parse_system
from bot.rules.text import clean_line
from bot.service import Service, permissions, wear
from bot.service.caller import Caller
from bot.service.campaigns import Campaign
from bot.service.steps import Step
from bot.service.user_tables import detect_system
from bot.store.database import StorageError


@dataclass(frozen=True)
class StartRequest:
    """The options of `/encounter start`, as they were typed. One that was left out is empty."""

    rules: str = ""
    preset: str = ""
    scenario: str = ""  # The key or the title of a built-in scenario.
    file: tuple[str, bytes] | None = None  # The name and content of a scenario file or a saved fight.
    name: str = ""
    size: str = ""  # Of the map.
    options: Mapping[str, Any] = field(default_factory=dict)  # Values for switches, by name.


def built_in_scenarios() -> dict[str, tuple[AnySystem, Table]]:
    """Return each scenario that ships with the bot, with its rule system, by its key."""
    return {key: (system, table) for system in SYSTEMS.values() for key, table in system.scenarios.items()}


async def start(service: Service, caller: Caller, request: StartRequest) -> Step:
    """Start a fight in the caller's channel, with the caller as its DN."""
    campaign = await service.campaigns.get(caller.guild)
    # Storing the fight checks this too, but a member who will be refused must not get a file parsed.
    permissions.require_can_start_fight(caller, campaign)
    document = _read_document(request)
    if saved.is_saved_fight(document):
        fight = await _resume_saved_fight(service, document, request, caller)
    else:
        fight = _build_from_scenario(document, request, caller, campaign)
    step = await service.encounters.start(caller, fight)
    # This is only a convenience, so it must not spoil a start that is stored.
    with suppress(StorageError):
        await service.campaigns.record_last_rules(caller.guild, fight.rules)
    return step


def _read_document(request: StartRequest) -> Any:
    """Return the content of the request's file or built-in scenario, or an empty table if it has neither."""
    if request.file and request.scenario:
        raise Refusal("A fight starts from a scenario or from a file, not both. Leave one out.")
    if request.file:
        return documents.read_document(*request.file)
    if not request.scenario:
        return {}
    scenarios = built_in_scenarios()
    key = names.find_exact(request.scenario, scenarios)
    if not key:
        keys_by_title = {table["name"]: key for key, (_, table) in scenarios.items()}
        key = keys_by_title[names.resolve(request.scenario, keys_by_title, "scenario")]
    system, table = scenarios[key]
    return {**table, "rules": system.key}


def _build_from_scenario(document: Any, request: StartRequest, caller: Caller, campaign: Campaign) -> AnyFight:
    """Build a fight. The request's switches win over the scenario's, and those win over the server's."""
    table = normalize_keys(document, scenario.KEYS)
    system = _choose_system(table, request, campaign)
    if request.name:
        table["name"] = request.name
    if request.size:
        if "map" in table:
            raise Refusal("That scenario has a map of its own. Leave out the option size.")
        table["map"] = {"size": request.size}
    return scenario.build(
        system,
        table,
        caller.user,
        campaign.libraries[system.key],
        under=campaign.settings.options_for(system),
        over=_requested_options(system, request),
    )


def _choose_system(table: dict[str, Any], request: StartRequest, campaign: Campaign) -> AnySystem:
    """Return the rule system that a scenario or the request names, or else the one that its fighters seem made for."""
    requested = parse_system(request.rules) if request.rules else None
    if "rules" not in table:
        return requested or detect_system(_fighter_keys(table), campaign.system, lambda system: set(system.sheets.keys))
    with error_context("rules"):
        system = parse_system(parse_text(table["rules"]))
    if requested not in (None, system):
        raise Refusal(f"That scenario is for the {system.title} rules. Leave out the option rules, or choose another.")
    return system


def _fighter_keys(table: dict[str, Any]) -> dict[str, Any]:
    """Return a table with every key that a scenario's fighters have. Its values are only there to be non-empty."""
    fighters = table.get("fighter")
    if not isinstance(fighters, list):
        return {}
    return {key: 1 for fighter in fighters if isinstance(fighter, dict) for key in fighter}


def _requested_options(system: AnySystem, request: StartRequest) -> Options:
    """Return the switches of the request's preset, with those that it sets one by one on top."""
    return {**scenario.parse_preset(system, request.preset), **parse_options(request.options, system.switches)}


async def _resume_saved_fight(service: Service, document: Any, request: StartRequest, caller: Caller) -> AnyFight:
    """Return a saved fight under a new DN. A fighter stays linked to its character only if this server has that."""
    fight = saved.read_fight(document)
    system = SYSTEMS[fight.rules]
    if request.size or (request.rules and parse_system(request.rules) is not system):
        raise Refusal("A saved fight has its own rules and map. Leave out the options rules and size.")
    fight.dn = caller.user
    fight.ended = False
    fight.name = clean_line(request.name)[: scenario.MAX_TITLE] or fight.name
    fight.options = {**fight.options, **_requested_options(system, request)}
    await wear.link_resumed_fight(service.db, caller.guild, fight)
    return fight
