"""The forms of the DN's tools that only a party needs."""

from bot.chat.controls import Choice
from bot.chat.dn_tools.tool import Form, Situation
from bot.chat.form_fields import Answers, FormField, Menu, TextBox
from bot.rules import commands
from bot.rules.party.members import members_of
from bot.rules.refusal import Refusal

# The levels at which a companion can be hired, in a rule system whose sheets have the key `companion`.
_HIRED_LEVELS = range(1, 7)
# The keys of a `[[fighter]]` that say what a companion is made from. Each has a menu in the form.
_SOURCES = ("character", "monster", "companion")


def _companion_fields(situation: Situation) -> list[FormField]:
    sheets = situation.system.sheets
    ready_mades = [Choice(name, name) for name in sheets.starter.names("character")]
    fields: list[FormField] = [
        TextBox("name", "Name", "That of its kind, if you leave this empty", required=False),
        Menu("character", "A ready-made", ready_mades, required=False),
        Menu("monster", "Or a creature", situation.monster_choices, required=False),
    ]
    if "companion" in sheets.keys:
        levels = [Choice(f"Level {level}", str(level)) for level in _HIRED_LEVELS]
        fields.append(Menu("companion", "Or someone hired", levels, required=False))
    return fields


def _add_companion(situation: Situation, answers: Answers) -> commands.Command:
    entry = {key: answers.text(key) for key in _SOURCES if answers.text(key)}
    if len(entry) != 1:
        raise Refusal("Pick what the companion is from exactly one of the menus. Open the form again.")
    if name := answers.text("name"):
        entry["name"] = name
    elif "companion" in entry:
        entry["name"] = "Companion"
    return commands.Add(entry=entry)


def _seat_fields(situation: Situation) -> list[FormField]:
    """Return a menu of the party's players. Only a message can show a member's name, so they go by their characters."""
    fight = situation.fight
    names_by_player: dict[int, str] = {}
    for member in members_of(fight):
        if member.player and member.player != fight.dn:
            names_by_player.setdefault(member.player, member.name)
    choices = [Choice(f"Whoever plays {name}", str(player)) for player, name in names_by_player.items()]
    return [Menu("member", "The new DN", choices, "Only they can give it back. For anyone else, use /dn transfer")]


def _pass_seat(situation: Situation, answers: Answers) -> commands.Command:
    return commands.Transfer(to=int(answers.text("member")))


ADD_COMPANION = Form(_companion_fields, _add_companion)
PASS_SEAT = Form(_seat_fields, _pass_seat)
