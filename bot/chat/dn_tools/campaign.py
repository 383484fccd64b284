"""The forms of the DN's tools that call for a check, and that award experience and levels."""

from bot.chat.controls import MAX_MENU_OPTIONS, Choice
from bot.chat.dn_tools.fighters import anyone_menu, picked_target
from bot.chat.dn_tools.tool import Form, Situation
from bot.chat.form_fields import Answers, FormField, Menu, TextBox, TickBox
from bot.rules.advancement.commands import Award
from bot.rules.calls.commands import CallCheck
from bot.rules.commands import Command
from bot.rules.parsing import error_context, parse_int
from bot.rules.party.members import members_of


def _number(answers: Answers, key: str) -> int:
    """Return the whole number in a box, or 0 if it was left empty."""
    with error_context(key):
        return parse_int(answers.text(key) or 0)


def _call_fields(situation: Situation) -> list[FormField]:
    fight, sheets = situation.fight, situation.system.sheets
    party_first = sorted(fight.fighters.values(), key=lambda fighter: fighter.side != "party")
    capabilities = list(dict.fromkeys(name for fighter in party_first for name in sheets.check_names(fighter)))
    fields: list[FormField] = [
        Menu("capability", "What to check", [Choice(name, name) for name in capabilities[:MAX_MENU_OPTIONS]]),
        Menu(
            "who",
            "Who",
            anyone_menu(situation, with_sleepers=False).choices,
            "The whole Party if left out",
            required=False,
            multiple=True,
        ),
        TextBox("reason", "Reason", "What it is for, such as: to dodge the darts. Players see it", required=False),
    ]
    # A form has room for only one of these, and a total to reach can stand in for any modifier.
    if sheets.has_check_totals:
        hint = f"The total to reach; {sheets.usual_check_total(fight)} if left out"
        fields.append(TextBox("against", "Against", hint, required=False))
    else:
        fields.append(TextBox("modifier", "Modifier", "Added to their value: a plus helps", required=False))
    return [*fields, TickBox("secret", "Secret", "Only you see the results")]


def _call(situation: Situation, answers: Answers) -> Command:
    return CallCheck(
        capability=answers.text("capability"),
        target=picked_target(answers),
        modifier=_number(answers, "modifier"),
        against=_number(answers, "against"),
        is_secret=answers.is_ticked("secret"),
        reason=answers.text("reason"),
    )


def _award_fields(situation: Situation) -> list[FormField]:
    choices = [Choice(member.name, member.name) for member in members_of(situation.fight)]
    return [
        Menu("who", "Who", choices, "Every character of the party if left out", required=False, multiple=True),
        TextBox("xp", "Experience", "It is only counted. A minus takes some back", required=False),
        TextBox("levels", "Levels", "Each earns one raise. A minus takes some back", required=False),
    ]


def _award(situation: Situation, answers: Answers) -> Command:
    target = picked_target(answers) or "party"
    return Award(target=target, xp=_number(answers, "xp"), levels=_number(answers, "levels"))


CALL = Form(_call_fields, _call)
AWARD = Form(_award_fields, _award)
