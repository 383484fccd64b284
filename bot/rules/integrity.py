"""What the rules take for granted about a fight's state, checked for a state that a member may have edited.

Each check must pass for every state that play can reach. A rule system adds its own in `System.validate_state`.
"""

from collections.abc import Mapping
from dataclasses import is_dataclass

from bot.rules import holdings, items
from bot.rules.advancement.record import MAX_LEVEL
from bot.rules.api import TACTICS, AnyFight, AnySystem
from bot.rules.belongings import Belongings, Item, entry_of
from bot.rules.calls.state import MAX_AGAINST, MAX_CALLED, MAX_CALLS, MAX_REASON
from bot.rules.common.effects import MAX_EFFECTS
from bot.rules.common.overrides import MAX_ROUNDS
from bot.rules.context import MAX_DEEDS, MAX_TRACES
from bot.rules.dice import damage
from bot.rules.dispatch import MAX_MODIFIER
from bot.rules.dungeon import integrity as dungeon_integrity
from bot.rules.emoji import parse_emoji
from bot.rules.grid import hexes
from bot.rules.grid.field import MAX_FEATURE_HEXES, MAX_FEATURES, THEMES, Field
from bot.rules.grid.hexes import DIRECTIONS, MAX_SIDE, Hex
from bot.rules.item_text import MAX_ITEM_NAME
from bot.rules.models import FileModel, validate_loaded
from bot.rules.outcome import MAX_OUTCOME
from bot.rules.parsing import MAX_NAME, error_context
from bot.rules.party.members import members_of
from bot.rules.party.sheets import own_sheet
from bot.rules.refusal import Refusal
from bot.rules.scenario import MAX_TITLE
from bot.rules.state import MAX_ABOUT, MAX_ATTACKS, MAX_FIGHTERS, MAX_PARTY_MEMBERS, Fight, Fighter, FighterT
from bot.rules.switches import parse_options
from bot.rules.targets import RESERVED_NAMES
from bot.rules.text import fold_name, is_one_line, truncate

# These limits are far beyond any real fight, and keep an edited value within what ids and the database can hold.
_ROUND_LIMIT = 10**6
_COUNTER_LIMIT = 10**9
_AMOUNT_LIMIT = 10**12  # of something that has been used up
_USER_ID_LIMIT = 2**63
_NUMBER_LIMIT = 10**24  # of any number at all; a tally of the largest damage stays below it
_MAX_TEXT = 2000  # characters, in any text at all
_MAX_DEED_PART = 300  # characters, in each part of a line that the board shows
_MAX_ITEMS = 10_000  # in any collection at all
_MAX_WEAR_KINDS = 500
_MAX_ITEM_KINDS = 10 * items.MAX_KINDS  # fights that end together may each add their fill
_MAX_CHARACTER_ID = 64  # characters
# The rules may give conditions, and `/dn set` modifiers, beyond the number that the DN may give.
_MAX_EFFECTS = 2 * MAX_EFFECTS


def require(condition: bool, key: str) -> None:
    """Refuse the state unless the condition holds, naming the key whose value is at fault."""
    if not condition:
        raise Refusal(f"{key} has a value that play cannot give it.")


def with_departed(fight: Fight[FighterT]) -> list[FighterT]:
    """Return the fighters and then the departed and the sleepers, who must be as sound since they can come."""
    return [*fight.fighters.values(), *fight.departed, *fight.sleepers]


def validate_state(system: AnySystem, fight: AnyFight) -> None:
    """Refuse a state that the rules could not have reached. The refusal names the fighter and the key at fault."""
    _validate_fields(fight)
    _validate_progress(fight)
    require(
        len(set(fight.explained)) == len(fight.explained) and set(fight.explained) <= set(system.glossary), "explained"
    )
    _validate_map(fight)
    _validate_party(system, fight)
    _validate_calls(fight)
    dungeon_integrity.validate(system, fight, require)
    if fight.dungeon:
        for loot in fight.dungeon.loot:
            with error_context("loot"):
                _validate_items(system, loot.items)
    _validate_preparation(system, fight)
    for fighter in with_departed(fight):
        with error_context(truncate(fighter.name, MAX_NAME)):
            _validate_fighter(system, fight, fighter)
    for request in fight.join_requests:
        with error_context("join_requests"):
            validate_belongings(system, request.belongings)
    _validate_roster(fight)
    system.validate_state(fight)


def _validate_fields(state: object) -> None:
    """Check the size of everything in a dataclass, whichever fields its rule system has added."""
    for key, value in vars(state).items():
        # A private attribute is a cache, and not part of the state.
        # A sheet that is held as JSON is checked by being read.
        if value and not key.startswith("_") and key != "own_sheet":
            _validate_value(key, value)


def _validate_value(key: str, value: object) -> None:
    if isinstance(value, int):
        require(abs(value) < _NUMBER_LIMIT, key)
    elif isinstance(value, str):
        require(len(value) <= _MAX_TEXT, key)
    elif isinstance(value, tuple | frozenset):
        require(len(value) <= _MAX_ITEMS, key)
        for item in value:
            _validate_value(key, item)
    elif isinstance(value, Fighter):
        with error_context(truncate(value.name, MAX_NAME)):
            _validate_fields(value)
    elif isinstance(value, FileModel):
        with error_context(key):
            validate_loaded(value)
    elif isinstance(value, Mapping):
        _validate_value(key, tuple(value.items()))
    elif is_dataclass(value):
        _validate_fields(value)


def _is_name(text: str, limit: int = MAX_NAME) -> bool:
    return len(text) <= limit and is_one_line(text) and bool(fold_name(text))


def _is_on(field: Field, at: Hex) -> bool:
    return at >= 0 and at in field


def _validate_progress(fight: AnyFight) -> None:
    """Check the fight's own values. A round that lay ahead would keep automatic play from ever stopping."""
    require(len(fight.name) <= MAX_TITLE and is_one_line(fight.name), "name")
    require(0 <= fight.dn < _USER_ID_LIMIT, "dn")
    require(0 <= fight.round < _ROUND_LIMIT, "round")
    require(0 <= fight.window < _COUNTER_LIMIT, "window")
    for key in ("awaited_round", "decided_round", "acted_round"):
        require(0 <= getattr(fight, key) <= fight.round, key)
    require(all(0 < count < _COUNTER_LIMIT for count in fight.routed.values()), "routed")
    require(fight.paused in ("", "dn", "idle"), "paused")
    require(len(fight.deeds) <= MAX_DEEDS, "deeds")
    require(len(fight.outcome) <= MAX_OUTCOME, "outcome")
    for parts in fight.outcome:
        require(all(len(part) <= _MAX_DEED_PART and is_one_line(part) for part in parts), "outcome")


def _validate_party(system: AnySystem, fight: AnyFight) -> None:
    members = members_of(fight)
    party = fight.party
    if party is None:
        require(not members and not fight.is_between_fights, "party")
        return
    require(_is_name(party.name) and len(party.last_fight) <= MAX_TITLE and is_one_line(party.last_fight), "party")
    require(0 <= party.first_window <= fight.window, "party")
    with error_context("party"):
        for options in (party.options, party.server_options, party.last_options):
            require(parse_options(options, system.switches) == options, "options")
    with error_context("stash"):
        _validate_items(system, party.stash)
    require(len({fold_name(member.name) for member in members}) == len(members) <= MAX_PARTY_MEMBERS, "in_party")
    if fight.is_between_fights:
        require(not fight.round and not fight.departed and len(members) == len(fight.fighters), "mode")
    for member in members:
        with error_context("own_sheet"):
            try:
                own_sheet(system, member)
            except ValueError:
                require(False, "own_sheet")


def _validate_preparation(system: AnySystem, fight: AnyFight) -> None:
    preparation = fight.preparation
    if preparation is None:
        return
    has_members = any(fighter.player or fighter.owner or fighter.character for fighter in with_departed(fight))
    require(not (fight.round or fight.ended or fight.party or has_members), "preparation")
    require(len(preparation.about) <= MAX_ABOUT and is_one_line(preparation.about), "about")
    with error_context("preparation"):
        require(parse_options(preparation.options, system.switches) == preparation.options, "options")


def _validate_calls(fight: AnyFight) -> None:
    numbers = [call.number for call in fight.calls]
    require(len(numbers) <= MAX_CALLS and numbers == sorted(set(numbers)), "calls")
    for call in fight.calls:
        require(0 < call.number < _COUNTER_LIMIT and 0 <= call.window <= fight.window, "calls")
        require(abs(call.modifier) <= MAX_MODIFIER and 0 <= call.against <= MAX_AGAINST, "calls")
        require(_is_name(call.capability) and len(call.answers) <= MAX_CALLED, "calls")
        require(len(call.reason) <= MAX_REASON and is_one_line(call.reason) and 0 <= call.author < 2**63, "calls")
        require(all(_is_name(answer.name) for answer in call.answers), "calls")


def _validate_map(fight: AnyFight) -> None:
    field = fight.field
    require(0 < field.columns <= MAX_SIDE, "columns")
    require(0 < field.rows <= MAX_SIDE, "rows")
    terrain = [*field.walls, *field.low, *field.high, *field.road]
    require(len(set(terrain)) == len(terrain) and all(_is_on(field, at) for at in terrain), "field")
    require(field.water <= field.walls | field.low | field.road, "water")
    require(field.theme in THEMES, "theme")
    _validate_features(field)
    require(len(fight.traces) <= MAX_TRACES, "traces")
    for trace in fight.traces:
        require(bool(trace.hexes) and all(_is_on(field, at) for at in trace.hexes), "traces")


def _validate_features(field: Field) -> None:
    covered = [at for feature in field.features for at in feature.hexes]
    require(len(field.features) <= MAX_FEATURES and len(set(covered)) == len(covered) <= MAX_FEATURE_HEXES, "features")
    require(all(_is_on(field, at) for at in covered), "features")
    for feature in field.features:
        require(_is_name(feature.name) and bool(feature.hexes), "features")
        with error_context("features"):
            require(parse_emoji(feature.icon) == feature.icon, "icon")


def _validate_fighter(system: AnySystem, fight: AnyFight, fighter: Fighter) -> None:
    name = fighter.name
    is_hex = " " not in name and hexes.is_reserved_label(name)
    require(_is_name(name) and not is_hex and fold_name(name) not in RESERVED_NAMES, "name")
    require(_is_on(fight.field, fighter.at), "at")
    require(0 <= fighter.facing < len(DIRECTIONS), "facing")
    require(0 < fighter.max_life < _COUNTER_LIMIT, "max_life")
    require(0 <= fighter.life <= fighter.max_life, "life")
    require(abs(fighter.extra_life) < _COUNTER_LIMIT, "extra_life")
    require(0 <= fighter.acts < _COUNTER_LIMIT, "acts")
    for key in ("dealt", "taken", "felled"):
        require(getattr(fighter, key) >= 0, key)
    _validate_effects(system, fighter)
    _validate_possessions(system, fighter)
    _validate_owners(fighter)
    _validate_orders(fight, fighter)


def _validate_effects(system: AnySystem, fighter: Fighter) -> None:
    require(len(fighter.conditions) <= _MAX_EFFECTS, "conditions")
    for condition, rounds in fighter.conditions.items():
        # A condition is a name in lower case, which in a few alphabets is longer.
        require(_is_name(condition, 2 * MAX_NAME) and 0 <= rounds <= MAX_ROUNDS, "conditions")
    require(fighter.harms.keys() <= fighter.conditions.keys(), "harms")
    require(all(condition in fighter.conditions for condition in fighter.hindrances), "hindrances")
    with error_context("harms"):
        for dice in fighter.harms.values():
            damage(dice)
    require(0 <= fighter.attacks_left < MAX_ATTACKS, "attacks_left")
    require(len(fighter.modifiers) <= _MAX_EFFECTS, "modifiers")
    require(all(modifier.stat in system.sheets.modifier_stats for modifier in fighter.modifiers), "modifiers")
    for key, wear in (("used", fighter.used), ("entered", fighter.entered)):
        require(len(wear) <= _MAX_WEAR_KINDS and all(0 <= amount < _AMOUNT_LIMIT for amount in wear.values()), key)


def _validate_possessions(system: AnySystem, fighter: Fighter) -> None:
    with error_context("belongings"):
        validate_belongings(system, fighter.belongings)
    for key in ("holdings_entered", "holdings_inherited", "gear_taken_off"):
        with error_context(key):
            validate_holdings(system, getattr(fighter, key))
    require(all(map(holdings.item_of, fighter.gear_taken_off)), "gear_taken_off")


def validate_holdings(system: AnySystem, amounts: Mapping[str, int]) -> None:
    """Refuse amounts, by the keys of `holdings.py`, that count an item which could not exist."""
    require(all(abs(amount) < _AMOUNT_LIMIT for amount in amounts.values()), "count")
    _validate_items(system, tuple(filter(None, map(holdings.item_of, amounts))))


def validate_belongings(system: AnySystem, belongings: Belongings) -> None:
    """Refuse belongings that play could not have given, whether they are a fighter's or a stored character's."""
    _validate_fields(belongings)
    _validate_items(system, belongings.items)
    for key in holdings.NUMBERS:
        require(0 <= getattr(belongings, key) < _AMOUNT_LIMIT, key)
    require(len(belongings.raises) <= belongings.levels < MAX_LEVEL, "levels")
    require(all(_is_name(stat) and 0 < amount < _ROUND_LIMIT for stat, amount in belongings.raises), "raises")
    require(all(_is_name(name, MAX_ITEM_NAME) for name in belongings.self_written), "self_written")


def _validate_items(system: AnySystem, things: tuple[Item, ...]) -> None:
    require(len(things) <= _MAX_ITEM_KINDS, "items")
    for item in things:
        require(_is_name(item.name, MAX_ITEM_NAME), "name")
        with error_context(item.name):
            require(0 < item.count < _AMOUNT_LIMIT, "count")
            require(0 <= item.used <= item.count * max(0, item.charges - 1), "used")
            if item.shelf:
                _validate_definition(system, item)
            else:
                require(not (item.definition or item.charges), "definition")


def _validate_definition(system: AnySystem, item: Item) -> None:
    require(item.shelf in items.SLOTS and item.shelf in system.sheets.shelves, "shelf")
    require(len(item.definition) <= items.MAX_DEFINITION and "\t" not in item.definition, "definition")
    try:
        entry = entry_of(item, system.sheets.shelves[item.shelf])
    except ValueError:
        raise Refusal("definition cannot be read.") from None
    validate_loaded(entry)
    require(entry.name == item.name and items.from_entry(entry).charges == item.charges, "definition")


def _validate_owners(fighter: Fighter) -> None:
    require(0 <= (fighter.player or 0) < _USER_ID_LIMIT, "player")
    require(0 <= (fighter.owner or 0) < _USER_ID_LIMIT, "owner")
    require(len(fighter.reserved) <= MAX_NAME and is_one_line(fighter.reserved), "reserved")
    require(len(fighter.character) <= _MAX_CHARACTER_ID, "character")


def _validate_orders(fight: AnyFight, fighter: Fighter) -> None:
    """Check a fighter's plan, tactic and pass. Whom a plan names may have left, so that is found out as it is tried."""
    require(not fighter.tactic or fighter.tactic in TACTICS, "tactic")
    require(-1 <= fighter.tactic_window <= fight.window, "tactic_window")
    require(0 <= fighter.passing <= fight.round + 1, "passing")
    if plan := fighter.plan:
        require(0 <= plan.round <= fight.round + 1 and -1 <= plan.handed_back <= fight.window, "plan")


def _validate_roster(fight: AnyFight) -> None:
    """Check that no two fighters share a name, a character or a hex, and that none is in a wall."""
    fighters = fight.fighters
    require(len(fighters) <= MAX_FIGHTERS, "fighters")
    require(all(name == fighter.name for name, fighter in fighters.items()), "name")
    require(len({fold_name(name) for name in fighters}) == len(fighters), "name")
    characters = [fighter.character for fighter in with_departed(fight) if fighter.character]
    require(len(set(characters)) == len(characters), "character")
    places = [fighter.at for fighter in fight.in_sight()]
    require(len(set(places)) == len(places), "at")
    require(fight.field.walls.isdisjoint(fighter.at for fighter in fighters.values()), "at")
