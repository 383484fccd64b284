"""The forms of the DN's tools that work on fighters."""

from collections.abc import Callable, Iterable, Sequence

from bot.chat.controls import Choice
from bot.chat.dn_tools.tool import Form, Situation
from bot.chat.form_fields import Answers, FormField, Menu, TextBox, TickBox
from bot.rules import commands, visibility
from bot.rules.common import effects
from bot.rules.grid.hexes import DIRECTIONS
from bot.rules.parsing import error_context, parse_int
from bot.rules.refusal import Refusal
from bot.rules.text import pluralize
from bot.rules.view import FighterLine

_GROUP_LABELS = {"foes": "All foes", "party": "The Party"}
_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20)
_DURATIONS = (1, 2, 3, 4, 5, 10)  # rounds
_DISTANCE_CHOICES = (
    Choice("Next to the other side", "engaged"),
    Choice("Near the other side", "near"),
    Choice("Far from the other side", "far"),
)


# Picking fighters


def _fighter_choice(line: FighterLine) -> Choice:
    detail = " · ".join(filter(None, ("down" if line.down else line.health, line.place, *line.tags)))
    return Choice(line.name, line.name, detail, emoji=line.emoji)


def _who(lines: Sequence[FighterLine], *, groups: bool = False, sleepers: Sequence[FighterLine] = ()) -> Menu:
    """Return the menu in which to pick some of these fighters. With `groups`, it offers a whole side too.

    A dungeon's `sleepers` come last, and are in no group.
    """
    choices = [_fighter_choice(line) for line in (*lines, *sleepers)]
    if groups:
        sides = [line.side for line in lines if "hidden" not in line.tags]
        counts = {"foes": sides.count("foe"), "party": sides.count("party")}
        group_choices = [Choice(_GROUP_LABELS[group], group, "those in sight") for group in counts if counts[group] > 1]
        choices = [*group_choices, *choices]
    return Menu("who", "Who", choices, multiple=True)


def anyone_menu(situation: Situation, *, with_sleepers: bool = True) -> Menu:
    """Return the menu in which to pick any of the fighters, or a whole side."""
    return _who(situation.dn_view.lines, groups=True, sleepers=situation.sleeper_lines if with_sleepers else ())


def _hidden(situation: Situation) -> list[FighterLine]:
    names = {fighter.name for fighter in visibility.hidden_fighters(situation.fight)}
    return [line for line in situation.dn_view.lines if line.name in names]


def _in_sight(situation: Situation) -> list[FighterLine]:
    names = {fighter.name for fighter in situation.fight.in_sight()}
    return [line for line in situation.dn_view.lines if line.name in names]


def picked_target(answers: Answers) -> str:
    """Return those who were picked as a command's `target` lists them."""
    picks = answers.picks("who")
    for name in picks:
        if len(picks) > 1 and ("," in name or ";" in name):
            raise Refusal(f"The name {name} would be read as a list among others. Pick that fighter alone.")
    return ", ".join(picks)


def picked_or_typed(answers: Answers, picked_key: str, typed_key: str, what: str) -> str:
    """Return the answer to a question that has both a menu and a box. Refuse if both were used."""
    picked, typed = answers.text(picked_key), answers.text(typed_key)
    if picked and typed:
        raise Refusal(f"Pick {what} or type one, not both. Open the form again.")
    return picked or typed


def _simple_form(who: Callable[[Situation], Menu], command_type: type[commands.Override]) -> Form:
    """Return the form of a command that takes nothing but those who are picked in one menu."""
    return Form(
        lambda situation: [who(situation)], lambda situation, answers: command_type(target=picked_target(answers))
    )


def _who_to_hide(situation: Situation) -> Menu:
    sleepers = [line for line in situation.sleeper_lines if not line.down and "hidden" not in line.tags]
    return _who(_in_sight(situation), groups=True, sleepers=sleepers)


def _who_to_reveal(situation: Situation) -> Menu:
    """Return the menu of the hidden. Once play has begun it has every standing sleeper, since that wakes one."""
    sleepers = [line for line in situation.sleeper_lines if not line.down]
    if not situation.fight.is_under_way:
        sleepers = [line for line in sleepers if "hidden" in line.tags]
    return _who(_hidden(situation), groups=True, sleepers=sleepers)


HIDE = _simple_form(_who_to_hide, commands.Hide)
REVEAL = _simple_form(_who_to_reveal, commands.Reveal)
REMOVE = _simple_form(anyone_menu, commands.Remove)


# Damage and healing


def _damage_fields(situation: Situation) -> list[FormField]:
    return [
        anyone_menu(situation),
        TextBox("amount", "Amount", "A number, or dice such as 2d6", is_dice=True),
        TextBox("reason", "Reason", "What hurts them, such as falling rocks", required=False),
    ]


def _damage(situation: Situation, answers: Answers) -> commands.Command:
    return commands.Damage(target=picked_target(answers), amount=answers.text("amount"), reason=answers.text("reason"))


def _heal_fields(situation: Situation) -> list[FormField]:
    return [anyone_menu(situation), TextBox("amount", "Amount", "A number, dice, or full", filled="full", is_dice=True)]


def _heal(situation: Situation, answers: Answers) -> commands.Command:
    return commands.Heal(target=picked_target(answers), amount=answers.text("amount"))


DAMAGE = Form(_damage_fields, _damage)
HEAL = Form(_heal_fields, _heal)


# Conditions


def _word_choices(words: Iterable[str]) -> list[Choice]:
    return [Choice(word, word) for word in words]


def _duration_menu(situation: Situation) -> Menu:
    durations = [Choice(pluralize(rounds, situation.system.round_name), str(rounds)) for rounds in _DURATIONS]
    return Menu("rounds", "How long", [Choice("Until it is lifted", "0", selected=True), *durations])


def _give_condition_fields(situation: Situation) -> list[FormField]:
    system = situation.system
    fields: list[FormField] = [anyone_menu(situation)]
    if system.conditions:
        fields.append(Menu("condition", "Condition", _word_choices(system.conditions), required=False))
    return [
        *fields,
        TextBox("own", "Or your own", "It is only a label, unless the rules know it", required=False),
        _duration_menu(situation),
        TextBox(
            "damage", "Damage each round", "Dice. Burning does 1d6 if this is left empty", required=False, is_dice=True
        ),
    ]


def _give_condition(situation: Situation, answers: Answers) -> commands.Command:
    condition = picked_or_typed(answers, "condition", "own", "a condition")
    if not condition:
        raise Refusal("No condition was given. Open the form again, and pick one or type one.")
    rounds = int(answers.text("rounds"))
    return commands.SetCondition(
        target=picked_target(answers), condition=condition, rounds=rounds, damage=answers.text("damage")
    )


def _lift_condition_fields(situation: Situation) -> list[FormField]:
    fight = situation.fight
    fighters = {fighter.name: fighter for fighter in (*fight.fighters.values(), *fight.sleepers)}
    bearers = [line for line in (*situation.dn_view.lines, *situation.sleeper_lines) if fighters[line.name].conditions]
    conditions = dict.fromkeys(condition for line in bearers for condition in fighters[line.name].conditions)
    return [_who(bearers), Menu("condition", "Condition", _word_choices(conditions))]


def _lift_condition(situation: Situation, answers: Answers) -> commands.Command:
    return commands.SetCondition(target=picked_target(answers), condition=answers.text("condition"), remove=True)


GIVE_CONDITION = Form(_give_condition_fields, _give_condition)
LIFT_CONDITION = Form(_lift_condition_fields, _lift_condition)


# Modifiers and values


def _give_modifier_fields(situation: Situation) -> list[FormField]:
    stats = [Choice(stat.replace("_", " "), stat) for stat in situation.system.sheets.modifier_stats]
    return [
        anyone_menu(situation),
        TextBox("name", "Name", "Such as Blessed"),
        Menu("stat", "To what", stats),
        TextBox("amount", "Amount", "Such as 2, or -1"),
        _duration_menu(situation),
    ]


def _give_modifier(situation: Situation, answers: Answers) -> commands.Command:
    with error_context("Amount"):
        amount = parse_int(answers.text("amount"))
    if not amount:
        raise Refusal("A modifier of 0 does nothing. Open the form again, or use Lift a modifier.")
    return commands.SetModifier(
        target=picked_target(answers),
        name=answers.text("name"),
        stat=answers.text("stat"),
        amount=amount,
        rounds=int(answers.text("rounds")),
    )


def _lift_modifier_fields(situation: Situation) -> list[FormField]:
    names_by_bearer = {
        name: [modifier.name for modifier in fighter.modifiers if modifier.name != effects.DN_MODIFIER]
        for name, fighter in situation.fight.fighters.items()
    }
    bearers = [line for line in situation.dn_view.lines if names_by_bearer[line.name]]
    names = dict.fromkeys(name for line in bearers for name in names_by_bearer[line.name])
    return [_who(bearers), Menu("name", "Modifier", _word_choices(names))]


def _lift_modifier(situation: Situation, answers: Answers) -> commands.Command:
    return commands.SetModifier(target=picked_target(answers), name=answers.text("name"))


def _set_value_fields(situation: Situation) -> list[FormField]:
    sheets = situation.system.sheets
    usual_stats = dict.fromkeys(("life", "max_life", *sheets.score_names, *sheets.fighter_stats))
    return [
        anyone_menu(situation),
        Menu("stat", "Value", [Choice(stat.replace("_", " "), stat) for stat in usual_stats], required=False),
        TextBox("other", "Or another", "Any key of a sheet, such as notes", required=False),
        TextBox("value", "What it becomes"),
    ]


def _set_value(situation: Situation, answers: Answers) -> commands.Command:
    stat = picked_or_typed(answers, "stat", "other", "a value")
    if not stat:
        raise Refusal("No value was named. Open the form again, and pick one or type one.")
    return commands.SetValue(target=picked_target(answers), stat=stat, value=answers.text("value"))


GIVE_MODIFIER = Form(_give_modifier_fields, _give_modifier)
LIFT_MODIFIER = Form(_lift_modifier_fields, _lift_modifier)
SET_VALUE = Form(_set_value_fields, _set_value)


# Adding and placing


def _add_fields(situation: Situation) -> list[FormField]:
    return [
        Menu("monster", "Monster", situation.monster_choices),
        Menu("count", "How many", [Choice(str(count), str(count), selected=count == 1) for count in _COUNTS]),
        TickBox("hidden", "Hidden", "The players are told nothing until you reveal them"),
        Menu("side", "Side", [Choice("The Foes", "foe", selected=True), Choice("The Party", "party")]),
        Menu("at", "Where", _DISTANCE_CHOICES, "With their own side, if you pick nothing", required=False),
    ]


def _add(situation: Situation, answers: Answers) -> commands.Command:
    entry = {key: answers.text(key) for key in ("monster", "count", "side", "at") if answers.text(key)}
    return commands.Add(entry={**entry, "hidden": answers.is_ticked("hidden")})


def _place_fields(situation: Situation) -> list[FormField]:
    beside = [Choice(f"Next to {line.name}", f"next to {line.name}", emoji=line.emoji) for line in _in_sight(situation)]
    fields: list[FormField] = [
        anyone_menu(situation),
        Menu("at", "Where", [*_DISTANCE_CHOICES, *beside], required=False),
    ]
    if situation.fight.has_map:
        fields.append(TextBox("hex", "Or a hex", "Such as D4. A group gathers around it", required=False))
        fields.append(Menu("face", "Facing", _word_choices(DIRECTIONS), required=False))
    return fields


def _place(situation: Situation, answers: Answers) -> commands.Command:
    at = picked_or_typed(answers, "at", "hex", "a place")
    if not (at or answers.text("face")):
        raise Refusal("No place was given. Open the form again, and say where.")
    return commands.Place(target=picked_target(answers), at=at, face=answers.text("face"))


ADD = Form(_add_fields, _add)
PLACE = Form(_place_fields, _place)


# Orders


def _attack_order_fields(situation: Situation) -> list[FormField]:
    if not situation.fight.round or len(situation.fight.standing_sides()) < 2:
        return []
    standing = [line for line in _in_sight(situation) if not line.down]
    foes = [line for line in standing if line.side == "foe"]
    party = [line for line in standing if line.side == "party"]
    return [_who(foes, groups=True), Menu("victim", "Target", [_fighter_choice(line) for line in party])]


def _attack_order(situation: Situation, answers: Answers) -> commands.Command:
    return commands.AttackOrder(target=picked_target(answers), victim=answers.text("victim"))


ATTACK_ORDER = Form(_attack_order_fields, _attack_order)
