"""The panels with which a member gets ready without typing: starting a fight, joining one, and fitting out a sheet."""

from bot.chat import component_ids as ids
from bot.chat import controls, menu_values, style
from bot.chat.controls import Choice, button, menu
from bot.chat.post import Post, Row, embed_post
from bot.rules.api import AnySystem
from bot.rules.common import seats
from bot.rules.models import Library
from bot.rules.systems import SYSTEMS
from bot.service.rows import CharacterRow
from bot.service.steps import Encounter


def lobby_panel(system: AnySystem) -> Post:
    """Return the panel of fights to start by one rule system, with a button that turns to the next system."""
    choices = [
        Choice(str(scenario["name"]), str(menu_values.Scenario(key)), str(scenario.get("about", "")))
        for key, scenario in system.scenarios.items()
    ]
    choices.append(Choice("An empty field", str(menu_values.EmptyField(system.key)), "Add your own monsters"))
    system_keys = list(SYSTEMS)
    next_key = system_keys[(system_keys.index(system.key) + 1) % len(system_keys)]
    rows = [menu("Start a fight", choices, ids.Start()), [button("Other rules", ids.Lobby(rules=next_key))]]
    text = f"Choose a fight by the {system.title} rules. Whoever starts it is its DN."
    return embed_post(text, "Start a fight", style.BOARD, rows)


def join_panel(encounter: Encounter, own_characters: list[CharacterRow], page: int = 0) -> Post:
    """Return the panel of fighters to play: those that nobody plays, the member's own, and the ready-made ones."""
    fight = encounter.fight
    choices = []
    for name in seats.claimable(fight):
        value = str(menu_values.FreeFighter(ids.short_key(name)))
        choices.append(Choice(f"Play {name}", value, "in this fight already"))
    characters_in_fight = {fighter.character for fighter in fight.fighters.values()}
    for character in own_characters:
        if character.rules == fight.rules and character.id not in characters_in_fight:
            choices.append(Choice(f"Bring {character.name}", str(menu_values.OwnCharacter(character.id))))
    for name in encounter.system.sheets.starter.names("character"):
        choices.append(Choice(f"New {name}", str(menu_values.ReadyMade(name)), "a ready-made character of your own"))
    rows = [menu("Choose your fighter", choices, ids.Seat.for_fight(encounter), page=page)]
    if controls.count_pages(choices) > 1:
        rows.append([button("More choices", ids.Join.for_fight(encounter, page=page + 1))])
    text = "Choose a fighter. /character create makes one to your own taste."
    return embed_post(text, "Join the fight", style.ACTION, rows)


def character_editor_rows(character: CharacterRow, library: Library, page: int = 0) -> list[Row]:
    """Return the rows that go under a stored character's sheet: the ways to remake it, and one page of gear to add."""
    system = SYSTEMS[character.rules]
    ready_made = system.sheets.starter.names("character")
    remakes = [Choice(f"Remake as {name}", name, "ready-made, with gear") for name in ready_made]
    remakes += [Choice(f"Values: {method}", method, hint) for method, hint in system.sheets.creation_methods.items()]
    gear = [Choice(name, ids.short_key(name), shelf) for name, shelf in available_gear(system, library).items()]
    rows: list[Row] = [
        menu("Start over", remakes, ids.Remake(character.id)),
        menu("Add gear", gear, ids.AddGear(character.id, page=page), page=page),
    ]
    if controls.count_pages(gear) > 1:
        rows.append([button("More gear", ids.GearPage(character.id, page=page + 1))])
    return rows


def available_gear(system: AnySystem, library: Library) -> dict[str, str]:
    """Return the name of all that a character can be given, each with its shelf of the library, such as "weapon"."""
    return {name: shelf for shelf in system.sheets.shelves for name in library.names(shelf)}
