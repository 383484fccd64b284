"""The panels with which a member starts a fight, or joins one, without typing."""

from collections.abc import Sequence
from functools import cache

from bot.chat import component_ids as ids
from bot.chat import controls, menu_values, party_buttons, style
from bot.chat.controls import Choice, button, menu
from bot.chat.ids.drafts import DraftList, StartDraft
from bot.chat.ids.naming import EditName
from bot.chat.ids.party import MakeParty
from bot.chat.markup import escape
from bot.chat.post import Post, Row, embed_post
from bot.rules import names, scenario
from bot.rules.api import AnySystem
from bot.rules.common import seats
from bot.rules.common.sheet_review import entries_on
from bot.rules.emblems import emblems
from bot.rules.party import upkeep
from bot.rules.party.members import require_party
from bot.rules.sheet import Sheet
from bot.rules.state import NOBODY
from bot.rules.systems import SYSTEMS
from bot.service.rows import CharacterRow, DraftEntry
from bot.service.steps import Encounter

# A fighter is described by its first few entries from these shelves of the library.
_DESCRIBED_SHELVES = ("spell", "weapon", "armor", "shield")
_MAX_DESCRIBED = 3


def lobby_panel(system: AnySystem, drafts: Sequence[DraftEntry]) -> Post:
    """Return the panel of fights to start by one rule system, with buttons for a party and for the next system."""
    system_keys = list(SYSTEMS)
    next_key = system_keys[(system_keys.index(system.key) + 1) % len(system_keys)]
    buttons = [
        button("Other rules", ids.Lobby(rules=next_key)),
        button("Make a party", MakeParty(system.key)),
        button("Drafts", DraftList()),
    ]
    text = f"Choose a fight by the {system.title} rules. You will be its DN, or game master, and run the foes."
    if system.about:
        text += f"\n-# {system.title}: {system.about}"
    text += f"\n-# **Other rules** turns to {SYSTEMS[next_key].title}. A **party** lasts from fight to fight."
    return embed_post(text, "Start a fight", style.BOARD, [_scenario_menu(system, drafts), buttons])


def party_lobby_panel(party: Encounter, viewer: int, drafts: Sequence[DraftEntry]) -> Post:
    """Return the panel of fights to start in a party's channel, which are by its rules. Only its DN's seat it."""
    name = escape(require_party(party.fight).name)
    if viewer == party.fight.dn:
        text = f"Choose a fight for **{name}**, who take their places at once."
        way_back = party_buttons.dn_panel(party)
    else:
        text = f"Choose a fight, with you as its DN. **{name}** will stay out of it."
        way_back = party_buttons.page(party)
    rows = [_scenario_menu(party.system, drafts), [button("Drafts", DraftList()), way_back]]
    return embed_post(text, "Start a fight", style.BOARD, rows)


def _scenario_menu(system: AnySystem, drafts: Sequence[DraftEntry]) -> Row:
    """Return the menu of fights by one system: as many of the member's newest drafts as fit, and then the built-in."""
    choices = [
        Choice(
            str(table["name"]),
            str(menu_values.Scenario(key)),
            str(table.get("about", "")),
            emoji=_scenario_emoji(system.key, key),
        )
        for key, table in system.scenarios.items()
    ]
    empty_field = str(menu_values.EmptyField(system.key))
    choices.append(Choice("An empty field", empty_field, "Add your own monsters.", emoji="🌾"))
    labels = [choice.label for choice in choices]
    draft_choices = [
        Choice(
            f"{draft.name} (draft)" if names.find_exact(draft.name, labels) else draft.name,
            str(StartDraft(draft.id)),
            "Your draft.",
            emoji="📋",
        )
        for draft in drafts
        if draft.rules == system.key
    ]
    room = controls.MAX_MENU_OPTIONS - len(choices)
    return menu("Start a fight", [*draft_choices[:room], *choices], ids.Start())


@cache
def _scenario_emoji(rules: str, key: str) -> str:
    """Return the emoji of the toughest foe that is in sight when a built-in scenario starts, if it has one."""
    system = SYSTEMS[rules]
    fight = scenario.build(system, system.scenarios[key], NOBODY, system.sheets.starter, under={}, over={})
    # An adventure's foes are all asleep, and its boss is no secret.
    fight.fighters = {**fight.fighters, **{sleeper.name: sleeper for sleeper in fight.sleepers}}
    foes = [fighter for fighter in fight.in_sight() if fighter.side == "foe"]
    if not foes:
        return ""
    return emblems(fight)[max(foes, key=lambda foe: foe.max_life).name].emoji


def ready_made_sheets(system: AnySystem) -> list[Sheet]:
    """Return the sheets of a system's ready-made characters."""
    return [entry for entry in system.sheets.starter.entries("character") if isinstance(entry, Sheet)]


def describe_sheet(sheet: Sheet) -> str:
    """Say in one line what a fighter fights with, such as "long sword, mail, shield". Spells come first."""
    entries = sorted(entries_on(sheet), key=lambda entry: entry.shelf != "spell")
    gear = dict.fromkeys(entry.name for entry in entries if entry.shelf in _DESCRIBED_SHELVES)
    return ", ".join(list(gear)[:_MAX_DESCRIBED])


def _free_fighter_choices(encounter: Encounter) -> list[Choice]:
    fight = encounter.fight
    emblem_of = emblems(fight)
    choices = []
    for name in seats.claimable(fight):
        value = str(menu_values.FreeFighter(ids.short_key(name)))
        detail = " · ".join(filter(None, ("on the field", describe_sheet(fight.fighters[name].sheet))))
        choices.append(Choice(f"Play {name}", value, detail, emoji=emblem_of[name].emoji))
    return choices


def _own_character_choice(character: CharacterRow) -> Choice:
    """Return the option for a stored character. Its sheet is not parsed, since a member's 25 may take 100 ms."""
    detail = "your own character"
    if character.wear.get("life"):
        detail += ", still wounded: /character rest heals"
    value = str(menu_values.OwnCharacter(character.id))
    return Choice(f"Bring {character.name}", value, detail, emoji=character.sheet.get("emoji", ""))


def count_held(encounter: Encounter, user: int) -> int:
    """Return how many fighters a member is the player of."""
    return sum(fighter.player == user for fighter in encounter.fight.fighters.values())


def join_panel(
    encounter: Encounter, own_characters: list[CharacterRow], page: int = 0, *, held: int = 0, to_party: bool = False
) -> Post:
    """Return the panel of fighters to play: those that nobody plays, the member's own, and the ready-made ones.

    `held` is how many fighters the member plays already. The panel is stale once they play more. With `to_party`,
    the choice joins the party of the fight as well.
    """
    fight = encounter.fight
    choices = [] if to_party else _free_fighter_choices(encounter)
    characters_in_fight = {fighter.character for fighter in fight.fighters.values()}
    for character in own_characters:
        if (
            character.rules == fight.rules
            and character.id not in characters_in_fight
            and character.party in (0, encounter.id)
        ):
            choices.append(_own_character_choice(character))
    for sheet in ready_made_sheets(encounter.system):
        value = str(menu_values.ReadyMade(sheet.name))
        detail = " · ".join(filter(None, ("yours to keep", describe_sheet(sheet))))
        choices.append(Choice(f"New {sheet.name}", value, detail, emoji=sheet.emoji))
    rows = [
        menu("Choose your fighter", choices, ids.Seat.for_fight(encounter, held=held, to_party=to_party), page=page)
    ]
    buttons = []
    if controls.count_pages(choices) > 1:
        buttons.append(button("More choices", ids.Join.for_fight(encounter, page=page + 1, to_party=to_party)))
    text = "Choose whom to play, or make your own with /character create."
    if fight.party and not (to_party or fight.is_between_fights):
        text += f" A newcomer is a guest of **{escape(fight.party.name)}**, for this fight only."
        buttons.append(button("Join the party for good", ids.Join.for_fight(encounter, to_party=True)))
    rows.append(buttons)
    if fight.options["joining"] == "approve":
        text += " The DN approves each join."
    title = "Join the party" if to_party or fight.is_between_fights else "Join the fight"
    return embed_post(text, title, style.ACTION, rows)


def naming_offer(encounter: Encounter, user: int, character_id: str) -> Post | None:
    """Return the panel that offers to name a ready-made that has just joined, or None if it cannot be renamed now."""
    fight = encounter.fight
    member = next((each for each in fight.fighters.values() if each.character == character_id), None)
    if member is None or not upkeep.can_rename(fight, user):
        return None
    rows = [[button("Name your character", EditName(character_id))]]
    return embed_post(f"You play **{escape(member.name)}**. Choose another name if you like.", rows=rows)
