"""The panels with which a member gets ready without typing: starting a fight, joining one, and fitting out a sheet."""

from dataclasses import replace

from bot.chat import component_ids as ids
from bot.chat import controls, menu_values, style
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.post import Control, Post, Row, embed_post
from bot.rules.api import AnySystem
from bot.rules.common import admission, events, seats
from bot.rules.models import Library
from bot.rules.state import NOBODY
from bot.rules.systems import SYSTEMS
from bot.service.rows import CharacterRow
from bot.service.steps import Encounter, Step

# What a member is told of each of the DN's answers.
_ANSWERS = {
    events.Admitted: "the DN has admitted you. You are on the board now.",
    events.Declined: "the DN has declined your request to join.",
    events.LetBack: "the DN has let you back, so you may use /join again.",
}
_NO_DN = "This fight has no DN to answer. A member with Manage Server can take the seat with /dn transfer."
_MAX_LET_BACK_POSTS = 4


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
    if fight.options["joining"] == "approve":
        text += " The DN approves each join."
    return embed_post(text, "Join the fight", style.ACTION, rows)


def admission_posts(step: Step) -> list[Post]:
    """Return the messages that ping whoever must hear of a step's joining: the DN, or a member who has been answered.

    The step's own narration has the details, but a mention notifies nobody from inside an embed.
    """
    encounter = step.encounter
    dn = encounter.fight.dn
    if dn == NOBODY:
        has_asked = any(isinstance(event, events.JoinAsked) for event in step.events)
        return [embed_post(_NO_DN)] if has_asked else []
    is_queried = any(isinstance(event, events.SheetQueried) for event in step.events)
    warning = " Their sheet has gear or values of its own." if is_queried else ""
    posts = []
    for event in step.events:
        if isinstance(event, events.JoinAsked):
            text = f"<@{dn}>: <@{event.user}> asks to join as **{escape(event.name)}**.{warning}"
            posts.append(Post(content=text, pings=[dn], rows=[_answer_buttons(encounter, event.user)]))
        elif isinstance(event, events.Joined) and is_queried:
            text = f"<@{dn}>: <@{event.user}> has joined.{warning} /dn remove keeps them out."
            posts.append(Post(content=text, pings=[dn], rows=[[_review_button(encounter, event.user)]]))
        elif isinstance(event, events.Admitted | events.Declined | events.LetBack):
            posts.append(Post(content=f"<@{event.user}>: {_ANSWERS[type(event)]}", pings=[event.user]))
    return posts


def _answer_buttons(encounter: Encounter, user: int) -> Row:
    """Return the buttons with which the DN answers the request that a member has just made."""
    request = admission.find_request(encounter.fight, user)
    assert request is not None
    admit = ids.Admit.for_fight(encounter, member=user, request=request.key)
    decline = ids.Decline.for_fight(encounter, member=user, request=request.key, keep_out=False)
    return [
        button("Admit", admit, style=controls.SUCCESS),
        button("Decline", decline),
        button("Keep out", replace(decline, keep_out=True), style=controls.DANGER),
        _review_button(encounter, user),
    ]


def _review_button(encounter: Encounter, user: int) -> Control:
    return button("Their sheet", ids.ReviewSheet.for_fight(encounter, member=user))


def let_back_posts(step: Step) -> list[Post]:
    """Return a private message for the DN about each of the first few members whom a step has kept out."""
    members = [event.user for event in step.events if isinstance(event, events.KeptOut)]
    posts = []
    for member in members[:_MAX_LET_BACK_POSTS]:
        let_back = button("Let them back", ids.Admit.for_fight(step.encounter, member=member))
        posts.append(embed_post(f"<@{member}> is kept out of this fight, with any character.", rows=[[let_back]]))
    return posts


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
