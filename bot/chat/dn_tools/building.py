"""The forms of the Build page. The key of each field is a scenario's key, so its answers are a scenario's table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.chat.component_ids import short_key
from bot.chat.controls import Choice
from bot.chat.dn_tools.tool import Situation
from bot.chat.form_fields import MAX_LONG_TEXT_CHARS, Answers, FormField, Menu, TextBox
from bot.rules.dungeon import writing
from bot.rules.dungeon.commands import Build, Kind
from bot.rules.dungeon.model import MAX_TEXT, Dungeon
from bot.rules.refusal import Refusal
from bot.rules.text import join_words

_AREA_HINT = "A box (B2:D6), a line (E4-G4), a circle (D4+2), or several"
_ITEMS_HINT = "Such as 40 gold, Iron key, healing potion x2"
_DOOR_STATES = (
    Choice("Closed", "closed"),
    Choice("Open", "open"),
    Choice("Locked", "locked", "its key or its check opens it"),
    Choice("Secret", "secret", "it looks like a wall until it is found"),
)
# A form holds five fields, so an event's `pause` and `win` share one. Each value lists the keys that it turns on.
_SEQUEL_KEYS = ("pause", "win")
_SEQUELS = (
    Choice("Play goes on", "none", selected=True),
    Choice("Pause", "pause", "play waits for you, and you are pinged"),
    Choice("Win", "win", "the adventure is won, and any player can finish it"),
    Choice("Pause and win", "pause win"),
)
_GROUNDS = (
    Choice("Dig it out", "dig", "any wall on these hexes becomes floor"),
    Choice("Dig it out, and wall all else", "only", "for a dungeon's first room"),
    Choice("Leave the ground as it is", "keep"),
)


@dataclass(frozen=True)
class BuildForm:
    """One form of the Build page."""

    kind: Kind
    emoji: str
    title: str
    detail: str
    fields: Callable[[Situation], Sequence[FormField]]  # as they are for something new


def _optional(key: str, label: str, hint: str = "") -> TextBox:
    return TextBox(key, label, hint, required=False)


def _prose(key: str, label: str, hint: str) -> TextBox:
    return TextBox(key, label, hint, required=False, is_long=True, max_chars=MAX_TEXT)


def _list_box(key: str, label: str, hint: str, *, required: bool = True) -> TextBox:
    return TextBox(key, label, hint, required=required, max_chars=MAX_LONG_TEXT_CHARS)


def _yes_or_no(key: str, label: str, hint: str) -> Menu:
    return Menu(key, label, [Choice("No", "false", selected=True), Choice("Yes", "true")], hint)


def _check_box(situation: Situation, purpose: str) -> TextBox:
    examples = join_words((name.lower() for name in situation.system.sheets.score_names[1:4]), "or")
    return _optional("check", "Check", f"{purpose}, such as {examples}" if examples else purpose)


def _total_boxes(situation: Situation) -> list[FormField]:
    if not situation.system.sheets.has_check_totals:
        return []
    return [_optional("against", "Total to reach", "The usual one if left empty")]


def _ground_menu(situation: Situation, choices: Sequence[Choice]) -> Menu:
    """Return the menu of what becomes of the ground. A bare field that nobody plays on yet starts out to be walled."""
    fight = situation.fight
    field = fight.field
    has_terrain = field.walls or field.low or field.high or field.road or field.features
    usual = "dig" if has_terrain or fight.is_under_way or writing.things(fight, "room") else "only"
    return Menu("ground", "Ground", [replace(choice, selected=choice.value == usual) for choice in choices])


def _room_fields(situation: Situation) -> list[FormField]:
    return [
        TextBox("name", "Name"),
        _list_box("hexes", "Hexes", _AREA_HINT),
        _prose("text", "Text", "Posted when the Party first sees into it"),
        _prose("note", "Note", "For you alone"),
        _ground_menu(situation, _GROUNDS),
    ]


def _floor_fields(situation: Situation) -> list[FormField]:
    return [_list_box("floor", "Hexes", _AREA_HINT), _ground_menu(situation, _GROUNDS[:2])]


def _door_fields(situation: Situation) -> list[FormField]:
    return [
        TextBox("at", "Hex", "Such as E4. The door fills it"),
        Menu("state", "State", _DOOR_STATES, "Closed if you pick nothing, or locked if it has a key", required=False),
        _optional("key", "Key", "The item that opens it, such as Iron key"),
        _check_box(situation, "What opens its lock or finds it"),
        *_total_boxes(situation),
    ]


def _trap_fields(situation: Situation) -> list[FormField]:
    return [
        TextBox("at", "Hex", "Such as F4"),
        _optional("name", "Name"),
        _check_box(situation, "What finds it in time"),
        _optional("damage", "Damage", "Dice, such as 2d6. Armour does not count"),
        _optional("condition", "Condition", join_words(situation.system.conditions, "or", most=4)),
    ]


def _trap_text_fields(situation: Situation) -> list[FormField]:
    return [_prose("text", "Text", "Posted when it springs"), *_total_boxes(situation)]


def _loot_fields(situation: Situation) -> list[FormField]:
    return [
        TextBox("at", "Hex", "Such as C2"),
        _list_box("items", "Items", _ITEMS_HINT),
        _optional("name", "Name", "What the Party sees, such as Chest"),
    ]


def _feature_fields(situation: Situation) -> list[FormField]:
    return [
        TextBox("name", "Name", "Such as Lever. An event can wait for it to be used"),
        _list_box("at", "Hexes", "One hex, or several"),
        _optional("icon", "Icon", "An emoji"),
        _optional("climb", "Feet to climb", "For a rope or a ladder"),
    ]


def _event_fields(situation: Situation) -> list[FormField]:
    return [
        TextBox("when", "When", "round 3, enter ROOM, use FEATURE, FIGHTER below half, or FIGHTER falls"),
        _prose("text", "Text", "Posted when it happens"),
        _list_box("reveal", "Reveal", "The foes that it wakes, by name", required=False),
        _list_box("open", "Open", "The hexes of the doors that it opens", required=False),
        Menu("then", "Then", _SEQUELS),
    ]


def _foe_fields(situation: Situation) -> list[FormField]:
    return [
        TextBox("at", "Where", "A room or a hex"),
        _yes_or_no("hidden", "Hidden", "It lies in wait until someone comes next to it"),
        _list_box("items", "Items", f"What each carries. {_ITEMS_HINT}", required=False),
    ]


def _new_foes_fields(situation: Situation) -> list[FormField]:
    return [
        Menu("monster", "Monster", situation.monster_choices),
        _optional("count", "How many", "1 if left empty"),
        *_foe_fields(situation),
    ]


def _settings_fields(situation: Situation) -> list[FormField]:
    return [
        _yes_or_no("explore", "Exploring", "No turn order until a foe is met"),
        _yes_or_no("fog", "Fog", "Players see only what the Party has seen"),
        _optional("start", "Start", "The hex where the Party enters"),
        _optional("rests", "Rests", "How often players may rest while exploring. 0 if left empty"),
        _yes_or_no("auto", "Automatic foes", "They fight without you"),
    ]


# Messages keep these keys for good. The form that changes a thing has its kind for a key.
FORMS = {
    "room": BuildForm("room", "🏛️", "Room", "dig it, name it, and say what is posted", _room_fields),
    "floor": BuildForm("floor", "⛏️", "Floor", "dig a passage; the map grows to hold it", _floor_fields),
    "door": BuildForm("door", "🚪", "Door", "closed, open, locked or secret", _door_fields),
    "trap": BuildForm("trap", "⚠️", "Trap", "give it a text afterwards, under Change", _trap_fields),
    "loot": BuildForm("loot", "💰", "Loot", "items that lie on a hex", _loot_fields),
    "feature": BuildForm("feature", "🪜", "Feature", "a lever, a rope, a ladder or any prop", _feature_fields),
    "event": BuildForm("event", "📜", "Event", "something that happens once", _event_fields),
    "foes": BuildForm("fighter", "👹", "Foes", "they sleep if exploring or fog is on", _new_foes_fields),
    "fighter": BuildForm("fighter", "👹", "Sleeper", "", lambda each: [TextBox("name", "Name"), *_foe_fields(each)]),
    "traptext": BuildForm("trap", "⚠️", "Trap's text", "", _trap_text_fields),
    "settings": BuildForm("settings", "⚙️", "Settings", "", _settings_fields),
}
ADDING_FORMS = ("room", "floor", "door", "foes", "trap", "loot", "feature", "event")


def find_thing(situation: Situation, form: BuildForm, thing: str) -> str:
    """Return the key of the thing that has this `short_key`, or "" for an empty one. Refuse if it is gone."""
    if not thing:
        return ""
    for key in writing.things(situation.fight, form.kind):
        if short_key(key) == thing:
            return key
    raise Refusal("That has been moved, renamed or removed since. Choose it again.")


def filled_fields(situation: Situation, form: BuildForm, which: str) -> list[FormField]:
    """Return a form's fields, holding what the thing with the key `which` has now."""
    fight = situation.fight
    table: Mapping[str, Any] = {}
    if form.kind == "settings":
        table = writing.write_settings(fight.dungeon or Dungeon())
    elif which:
        table = writing.Writer(fight, situation.library).table(writing.things(fight, form.kind)[which])
    if form.kind == "event":
        table = {**table, "then": " ".join(key for key in _SEQUEL_KEYS if table.get(key)) or "none"}
    return with_answers(form.fields(situation), {key: _as_text(value) for key, value in table.items()})


def with_answers(fields: Sequence[FormField], texts: Mapping[str, str]) -> list[FormField]:
    """Return the fields with these answers in them. A box that is too small for its own is left empty."""
    filled: list[FormField] = []
    for field in fields:
        text = texts.get(field.key)
        if text is not None and isinstance(field, Menu):
            field = replace(field, choices=[replace(each, selected=each.value == text) for each in field.choices])
        elif text is not None and isinstance(field, TextBox):
            if len(text) <= field.max_chars:
                field = replace(field, filled=text)
            else:
                field = replace(field, hint="Too long to show. Left empty, it stays as it is", required=False)
        filled.append(field)
    return filled


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return "true" if value is True else str(value)


def _starting_answer(field: FormField) -> str:
    if isinstance(field, Menu):
        return next((choice.value for choice in field.choices if choice.selected), "")
    return field.filled if isinstance(field, TextBox) else ""


def make_command(form: BuildForm, which: str, fields: Sequence[FormField], answers: Answers) -> Build:
    """Return the command that a form makes. It has only those answers that differ from what `fields` hold."""
    table = {
        field.key: answers.text(field.key) for field in fields if answers.text(field.key) != _starting_answer(field)
    }
    table.pop("ground", None)
    if sequel := table.pop("then", ""):
        table |= {key: "true" if key in sequel.split() else "false" for key in _SEQUEL_KEYS}
    ground = answers.text("ground")
    command = Build(kind=form.kind, which=which, table=table)
    if ground == "only":
        return replace(command, ground="only")
    return replace(command, ground="keep") if ground == "keep" else command
