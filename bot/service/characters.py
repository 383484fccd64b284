"""Members' characters: made, changed, rested, and moved to and from files."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from bot.files import tables
from bot.rules import names, scenario, visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.common import roster
from bot.rules.context import ActionContext, AnyContext, trial_dice
from bot.rules.dice import Dice, read_faces
from bot.rules.parsing import (
    MAX_NAME,
    Library,
    Table,
    accepted_keys,
    dump_model,
    error_context,
    normalize_key,
    parse_int,
    parse_list,
)
from bot.rules.refusal import Refusal
from bot.rules.sheet import Sheet
from bot.rules.state import REFEREE, Fighter
from bot.rules.systems import SYSTEMS
from bot.rules.text import fold_name, join_words
from bot.service import permissions
from bot.service.caller import Caller
from bot.service.campaigns import Campaign, system_for, take
from bot.store import characters as store
from bot.store.characters import CharacterRow
from bot.store.database import Sql

if TYPE_CHECKING:
    from bot.service import Service

MAX_CHARACTERS = 25
# A scenario's fighter can be imported as it stands, less where it stood.
_UNUSED = ("shelf", "side", "player", "at", "facing", "hidden")


@dataclass(frozen=True)
class CharacterPreview:
    """A character as the one fighter of an empty fight, which is how the rules show it and check it."""

    stored: CharacterRow
    fight: AnyFight
    fighter: Fighter


def sheet_of(stored: CharacterRow) -> Sheet:
    sheets = SYSTEMS[stored.rules].sheets
    return sheets.parse(stored.sheet, sheets.starter)


def preview_character(campaign: Campaign, stored: CharacterRow, *, strict: bool = False) -> CharacterPreview:
    """Unless `strict`, a character that the server's present switches would refuse is shown under others."""
    system, sheet = SYSTEMS[stored.rules], sheet_of(stored)
    ours = campaign.settings.options_for(system)
    others = (
        {**preset, s.name: value}
        for preset in ({}, *system.presets.values())
        for s in system.own_switches
        for value in s.values
    )
    refusals = []
    for options in chain([ours], () if strict else others):
        ctx: AnyContext = ActionContext(
            system, scenario.empty_fight(system, 0, options), REFEREE, trial_dice(), Library()
        )
        try:
            fighter = roster.make_fighter(ctx, sheet, {})
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        ctx.fight.options = {**system.defaults, **ours}
        roster.apply_wear(ctx, fighter, stored.wear)
        fighter.side, ctx.fight.fighters = "party", {fighter.name: fighter}
        return CharacterPreview(stored, ctx.fight, fighter)
    raise refusals[0]


def read_values(system: AnySystem, text: str) -> dict[str, int]:
    """All the numbers in order, or some by name: `might=15 agility 14`."""
    known = system.sheets.score_names
    if not re.search(r"[^\W\d]", text):
        numbers = [parse_int(word) for word in re.split(r"[\s,;/]+", text) if word]
        if numbers and len(numbers) != len(known):
            raise Refusal(f"That is {len(numbers)} numbers, and a character takes {len(known)}: {join_words(known)}.")
        return dict(zip(known, numbers, strict=False))
    pairs = tables.parse_pairs(re.sub(r"([^\W\d])\s+(?=\d)", r"\1=", text))
    found = {}
    for key, value in pairs.items():
        name = names.resolve(system.sheets.keys.get(key, normalize_key(key)), known, "value")
        with error_context(name):
            found[name] = parse_int(value)
    return found


def new_table(system: AnySystem, method: str, values: str, dice: Dice) -> dict[str, Any]:
    """With nothing said, the first ready-made character: there is always something to play."""
    sheets = system.sheets
    ready = sheets.starter.names("character")
    numbers = read_values(system, values)
    if fold_name(method) in ("", "readymade", "ready"):
        method = "typed" if numbers and not method else ready[0]
    method = names.resolve(
        method.replace("point spread", "points"), [*sheets.creation_methods, *ready], "way to make a character"
    )
    if method in ready:
        return dump_model(sheets.starter.get("character", method), Library()) | numbers
    if method == "rolled" and numbers:
        raise Refusal("A rolled character takes no values. Leave them out, or choose the method typed.")
    return sheets.new_character(method, numbers, dice)


def _with_gear(system: AnySystem, table: dict[str, Any], gear: str, library: Library) -> dict[str, Any]:
    for item in parse_list(gear):
        table = system.sheets.equip(table, str(item).strip(), library)
    return table


def with_sheet(campaign: Campaign, character: CharacterRow, table: Table) -> CharacterRow:
    """Return the character with `table` as its sheet, unless the rules or the server's switches refuse that."""
    sheet = SYSTEMS[character.rules].sheets.parse(table, campaign.libraries[character.rules])
    changed = replace(character, sheet=dump_model(sheet, Library()))
    preview_character(campaign, changed, strict=True)
    return changed


def pick_character(owned: list[CharacterRow], name: str, rules: str = "") -> CharacterRow:
    """Return the one of a member's characters that has `name` as its id or its name.

    With no name, return the one that was used last, preferring one that is made for the system `rules`.
    """
    if not owned:
        raise Refusal("That takes a character on this server, and there is none yet. /character create makes one.")
    if not name:
        return next((character for character in owned if character.rules == rules), owned[0])
    for character in owned:
        if character.id == name:
            return character
    by_name = {character.name: character for character in owned}
    return by_name[names.resolve(name, by_name, "character of yours")]


class Characters:
    """The operations on members' stored characters, but for changes to a sheet, which are in `editing`."""

    def __init__(self, service: "Service") -> None:
        self._service = service
        self._db = service.db
        self._campaigns = service.campaigns

    async def mine(self, caller: Caller) -> list[CharacterRow]:
        return await self._db.read(store.list_characters, caller.guild, caller.user)

    async def pick(self, caller: Caller, name: str, rules: str = "") -> CharacterRow:
        """The one named, or else the one in use."""
        return pick_character(await self.mine(caller), name, rules)

    async def shown(self, caller: Caller, name: str, rules: str = "") -> CharacterPreview:
        return preview_character(await self._campaigns.of(caller.guild), await self.pick(caller, name, rules))

    async def preview_here(self, caller: Caller, character: CharacterRow) -> CharacterPreview:
        """Return a character under the switches of the channel's fight, so that its sheet agrees with that fight."""
        preview = preview_character(await self._campaigns.of(caller.guild), character)
        preview.fight.options = await self._service.options_in_use(caller, SYSTEMS[character.rules])
        return preview

    async def find_sheet(self, caller: Caller, name: str) -> tuple[AnyFight, Fighter]:
        """Return the fighter whose sheet the caller asks to see, and the fight that it is in.

        `name` is that of a fighter in the channel's fight, or else of a character of the caller's, which is returned
        in an empty fight. With no name, this takes the caller's own fighter, or else their character in use.
        """
        encounter = await self._service.encounters.find(caller)
        owned = await self.mine(caller)
        known = visibility.known_fighters(encounter.fight, caller.user) if encounter else []
        if name:
            candidates = dict.fromkeys(candidate.name for candidate in [*known, *owned])
            name = names.resolve(name, list(candidates), "character")
            fighter = next((fighter for fighter in known if fighter.name == name), None)
        else:
            fighter = next((fighter for fighter in known if fighter.player == caller.user), None)
        if encounter and fighter:
            permissions.require_can_see_sheet(caller, encounter.fight, fighter)
            return encounter.fight, fighter
        preview = await self.preview_here(caller, pick_character(owned, name))
        return preview.fight, preview.fighter

    async def create(
        self,
        caller: Caller,
        system: AnySystem,
        name: str,
        *,
        method: str = "",
        values: str = "",
        gear: str = "",
        rolled: str = "",
    ) -> CharacterRow:
        """Make a character from the options of `/character create`, and put it in use."""
        dice = Dice(self._service.below, read_faces(rolled))
        table = new_table(system, method, values, dice) | {"name": name}
        dice.finish()
        campaign = await self._campaigns.of(caller.guild)
        table = _with_gear(system, table, gear, campaign.libraries[system.key])
        character = with_sheet(campaign, CharacterRow(secrets.token_hex(6), caller.user, system.key, {}, {}), table)
        await self._db.write(_add, caller, [character], replacing=False)
        return character

    async def get_or_create_ready_made(
        self, caller: Caller, system: AnySystem, kind: str, member_name: str
    ) -> CharacterRow:
        """Return the caller's ready-made character of one kind, such as Knight, and make it if they have none.

        It is named after the member, so that the table can tell whose it is.
        """
        suffix = f" the {kind}"
        name = member_name[: MAX_NAME - len(suffix)] + suffix
        for character in await self.mine(caller):
            if names.find_exact(name, [character.name]):
                return character
        return await self.create(caller, system, name, method=kind)

    async def use(self, caller: Caller, name: str) -> CharacterRow:
        chosen = await self.pick(caller, name)
        await self._db.write(store.set_active, caller.guild, chosen)
        return chosen

    async def delete(self, caller: Caller, name: str) -> CharacterRow:
        chosen = await self.pick(caller, name)
        await self._db.write(store.delete, caller.guild, chosen.id)
        return chosen

    async def rest(
        self, caller: Caller, name: str, *, owner: int | None = None, everyone: bool = False
    ) -> list[CharacterRow]:
        """Clear the wear of one character, or with `everyone` of all on the server, and return those rested.

        `owner` is the member whose character it is, and defaults to the caller.
        """
        owner = owner or caller.user
        await permissions.require_can_rest(self._service, caller, None if everyone else owner)

        def work(sql: Sql) -> list[CharacterRow]:
            if everyone:
                characters = store.list_characters(sql, caller.guild)
            else:
                characters = [pick_character(store.list_characters(sql, caller.guild, owner), name)]
            for character in characters:
                store.set_sheet(sql, caller.guild, character.id, _rested_sheet(character))
                store.set_wear(sql, caller.guild, character.id, {})
            return characters

        rested = await self._db.write(work)
        if not rested:
            raise Refusal("Nobody on this server has a character yet. /character create makes one.")
        return rested

    async def import_file(
        self, caller: Caller, usual: AnySystem, name: str, content: bytes
    ) -> tuple[list[CharacterRow], tuple[str, ...]]:
        """Store all of a file's characters, or none. Return them, and the columns that were skipped.

        One with the name of a character that the member has replaces it. If the member may not allow gear, then
        `allow_gear` is kept only on a character that had it already.
        """
        can_allow_gear = await permissions.can_allow_gear(self._service, caller)
        campaign = await self._campaigns.of(caller.guild)
        keys = sorted({"rules", "wear", "gear", *(key for system in SYSTEMS.values() for key in system.sheets.keys)})
        rows = tables.read_tables(name, content, keys, dict.fromkeys(("character", "fighter"), "character"))
        if len(rows.tables) > MAX_CHARACTERS:
            raise Refusal(f"A member has at most {MAX_CHARACTERS} characters, and this file has {len(rows.tables)}.")
        made: list[CharacterRow] = []
        allowed = {fold_name(one.name) for one in await self.mine(caller) if one.sheet.get("allow_gear")}
        skipped = dict.fromkeys(rows.skipped)
        for place, table in rows.tables.items():
            with error_context(place):
                one, derived = _imported(campaign, caller, usual, table)
                skipped |= dict.fromkeys(derived)
                if one.sheet.get("allow_gear") and not can_allow_gear and fold_name(one.name) not in allowed:
                    one = with_sheet(campaign, one, one.sheet | {"allow_gear": False})
                if names.find_exact(one.name, (other.name for other in made)):
                    raise Refusal(f"name: there is another {one.name} in this file. Keep one.")
            made.append(one)
        await self._db.write(_add, caller, made[::-1], replacing=True)
        return made, tuple(skipped)

    async def export_file(self, caller: Caller, name: str, form: str) -> bytes:
        mine = await self.mine(caller)
        chosen = [pick_character(mine, name)] if name or not mine else mine
        campaign = await self._campaigns.of(caller.guild)
        written = []
        for one in chosen:
            # By name only what reads the same here and on any other server.
            starter, ours = SYSTEMS[one.rules].sheets.starter, campaign.libraries[one.rules]
            same = {s: {k: e for k, e in es.items() if ours.shelves[s][k] is e} for s, es in starter.shelves.items()}
            table = dump_model(sheet_of(one), Library(same))
            written.append({"name": one.name, "rules": one.rules, **table, **({"wear": one.wear} if one.wear else {})})
        return tables.write_tables(form, {"character": written}, shelves=False)


def _rested_sheet(character: CharacterRow) -> dict[str, Any]:
    """Return a character's sheet without the timed modifiers that have begun to run, which do not outlast a rest."""
    sheet = dict(character.sheet)
    modifiers = sheet.pop("modifiers", [])
    lasting = [modifier for modifier in modifiers if f"timed:{modifier['name']}" not in character.wear]
    if lasting:
        sheet["modifiers"] = lasting
    return sheet


def _imported(campaign: Campaign, caller: Caller, usual: AnySystem, given: object) -> tuple[CharacterRow, list[str]]:
    """The character, and the keys that were left out because the rules work those values out."""
    if not isinstance(given, Mapping):
        raise Refusal("It should be a table of keys and values.")
    table = {key: value for key, value in given.items() if normalize_key(key) not in (*_UNUSED, "wear")}
    gear = take(table, "gear")
    system = system_for(table, usual, lambda system: set(map(normalize_key, system.sheets.keys)))
    sheets = system.sheets
    sheets.validate_import(table)
    own = set(map(normalize_key, accepted_keys(sheets.sheet_type)))
    worked_out = {normalize_key(key) for key in (*sheets.modifier_stats, system.life_name, "life", "hp")} - own
    derived = [key for key in table if normalize_key(key) in worked_out]
    table = {key: value for key, value in table.items() if key not in derived}
    library = campaign.libraries[system.key]
    if gear:
        table = dump_model(sheets.parse(table, library), Library())
        with error_context("gear"):
            table = _with_gear(system, table, gear, library)
    with error_context("wear"):
        worn = parse_list(next((value for key, value in given.items() if normalize_key(key) == "wear"), "") or [])
        if len(worn) > 1 or not all(isinstance(part, Mapping) and len(part) <= 100 for part in worn):
            raise Refusal("It should be a table, as /character export writes it. Leave it out for a rested character.")
        wear = {key[:60]: amount for part in worn for key, value in part.items() if (amount := parse_int(value)) > 0}
    return with_sheet(campaign, CharacterRow(secrets.token_hex(6), caller.user, system.key, {}, wear), table), derived


def _add(sql: Sql, caller: Caller, made: list[CharacterRow], *, replacing: bool) -> None:
    had = {fold_name(one.name): one for one in store.list_characters(sql, caller.guild, caller.user)}
    if not replacing and (same := had.get(fold_name(made[0].name))):
        raise Refusal(f"You have a character called {same.name} already. Choose another name, or use /character edit.")
    if len(had.keys() | {fold_name(one.name) for one in made}) > MAX_CHARACTERS:
        raise Refusal(f"A member has at most {MAX_CHARACTERS} characters on a server. Delete one first.")
    store.save_characters(sql, caller.guild, [replace(one, id=had.get(fold_name(one.name), one).id) for one in made])
