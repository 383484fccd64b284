"""Getting a fight, and a fighter, without typing."""

from bot.chat import controls, style
from bot.chat.controls import Choice, button, menu
from bot.chat.post import Post, Row, note
from bot.rules.api import AnySystem
from bot.rules.common import roster
from bot.rules.parsing import Library
from bot.rules.systems import SYSTEMS
from bot.service.steps import Encounter
from bot.store.characters import CharacterRow


def lobby(usual: AnySystem) -> Post:
    starts = [
        Choice(str(table["name"]), f"scenario={key}", str(table.get("about", "")))
        for key, table in usual.scenarios.items()
    ]
    starts.append(Choice("An empty field", f"rules={usual.key}", "Add your own monsters"))
    other = [button("Other rules", "lobby", list(SYSTEMS)[(list(SYSTEMS).index(usual.key) + 1) % len(SYSTEMS)])]
    text = f"Choose a fight by the {usual.title} rules. Whoever starts it is its DN."
    return note(text, "Start a fight", style.BOARD, [menu("Start a fight", starts, "start"), other])


def seats(encounter: Encounter, mine: list[CharacterRow], page: int = 0) -> Post:
    fight, at = encounter.fight, controls.moment(encounter)
    there = {f.character for f in fight.fighters.values()}
    own = [
        Choice(f"Bring {one.name}", f"own={one.id}") for one in mine if one.rules == fight.rules and one.id not in there
    ]
    free = [
        Choice(f"Play {name}", f"free={controls.key(name)}", "in this fight already")
        for name in roster.claimable(fight.seen())
    ]
    ready = encounter.system.sheets.starter.names("character")
    choices = [
        *free,
        *own,
        *(Choice(f"New {name}", f"new={name}", "a ready-made character of your own") for name in ready),
    ]
    more = [button("More choices", "join", *at, page + 1)] if controls.pages(choices) > 1 else []
    rows = [menu("Choose your fighter", choices, "seat", *at, page=page), more]
    return note(
        "Choose a fighter. /character create makes one to your own taste.", "Join the fight", style.ACTION, rows
    )


def workshop(stored: CharacterRow, library: Library, page: int = 0) -> list[Row]:
    """Under a character's sheet: ways to remake it, and gear to add."""
    sheets = SYSTEMS[stored.rules].sheets
    ways = [Choice(f"Remake as {name}", name, "ready-made, with gear") for name in sheets.starter.names("character")]
    ways += [Choice(f"Values: {method}", method, hint) for method, hint in sheets.methods.items()]
    gear = [Choice(name, controls.key(name), shelf) for name, shelf in gear_in(SYSTEMS[stored.rules], library).items()]
    more = [button("More gear", "shop", stored.id, page + 1)] if controls.pages(gear) > 1 else []
    return [
        menu("Start over", ways, "remake", stored.id),
        menu("Add gear", gear, "outfit", stored.id, page, page=page),
        more,
    ]


def gear_in(system: AnySystem, library: Library) -> dict[str, str]:
    """Each name, with its shelf."""
    return {name: shelf for shelf in system.sheets.shelves for name in library.names(shelf)}
