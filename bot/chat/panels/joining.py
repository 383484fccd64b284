"""Getting a fight, and a fighter, without typing."""

from bot.chat import component_ids as ids
from bot.chat import controls, menu_values, style
from bot.chat.controls import Choice, button, menu
from bot.chat.post import Post, Row, note
from bot.rules.api import AnySystem
from bot.rules.common import roster
from bot.rules.parsing import Library
from bot.rules.systems import SYSTEMS
from bot.service.rows import CharacterRow
from bot.service.steps import Encounter


def lobby(usual: AnySystem) -> Post:
    starts = [
        Choice(str(table["name"]), str(menu_values.Scenario(key)), str(table.get("about", "")))
        for key, table in usual.scenarios.items()
    ]
    starts.append(Choice("An empty field", str(menu_values.EmptyField(usual.key)), "Add your own monsters"))
    system_keys = list(SYSTEMS)
    next_rules = system_keys[(system_keys.index(usual.key) + 1) % len(system_keys)]
    other = [button("Other rules", ids.Lobby(rules=next_rules))]
    text = f"Choose a fight by the {usual.title} rules. Whoever starts it is its DN."
    return note(text, "Start a fight", style.BOARD, [menu("Start a fight", starts, ids.Start()), other])


def seats(encounter: Encounter, mine: list[CharacterRow], page: int = 0) -> Post:
    fight = encounter.fight
    there = {f.character for f in fight.fighters.values()}
    own = [
        Choice(f"Bring {character.name}", str(menu_values.OwnCharacter(character.id)))
        for character in mine
        if character.rules == fight.rules and character.id not in there
    ]
    free = [
        Choice(f"Play {name}", str(menu_values.FreeFighter(ids.short_key(name))), "in this fight already")
        for name in roster.claimable(fight)
    ]
    ready = encounter.system.sheets.starter.names("character")
    choices = [
        *free,
        *own,
        *(
            Choice(f"New {name}", str(menu_values.ReadyMade(name)), "a ready-made character of your own")
            for name in ready
        ),
    ]
    next_page = ids.Join.for_fight(encounter, page=page + 1)
    more = [button("More choices", next_page)] if controls.pages(choices) > 1 else []
    rows = [menu("Choose your fighter", choices, ids.Seat.for_fight(encounter), page=page), more]
    return note(
        "Choose a fighter. /character create makes one to your own taste.", "Join the fight", style.ACTION, rows
    )


def workshop(stored: CharacterRow, library: Library, page: int = 0) -> list[Row]:
    """Under a character's sheet: ways to remake it, and gear to add."""
    sheets = SYSTEMS[stored.rules].sheets
    ways = [Choice(f"Remake as {name}", name, "ready-made, with gear") for name in sheets.starter.names("character")]
    ways += [Choice(f"Values: {method}", method, hint) for method, hint in sheets.creation_methods.items()]
    gear = [Choice(name, ids.short_key(name), shelf) for name, shelf in gear_in(SYSTEMS[stored.rules], library).items()]
    more = [button("More gear", ids.GearPage(stored.id, page=page + 1))] if controls.pages(gear) > 1 else []
    return [
        menu("Start over", ways, ids.Remake(stored.id)),
        menu("Add gear", gear, ids.AddGear(stored.id, page=page), page=page),
        more,
    ]


def gear_in(system: AnySystem, library: Library) -> dict[str, str]:
    """Each name, with its shelf."""
    return {name: shelf for shelf in system.sheets.shelves for name in library.names(shelf)}
