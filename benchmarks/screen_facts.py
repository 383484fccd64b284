"""Judges whether a phone's newest screenful tells its member how a fight stands, by the fight's own facts."""

import re

from benchmarks.screen_phone import SCREENFUL_PX, Phone
from bot.rules import view
from bot.rules.api import AnyFight

_HARM_WORDS = re.compile(r"\b(hit|hits|took|takes|fell|falls|felled|heal\w*|hurt\w*|recover\w*)\b|\bfor \d")
_CALL_WORDS = re.compile(r"Waiting for|your move")
_VICTORY_WORDS = re.compile(r"\b(wins?|won)\b")


def list_missing(phone: Phone, own_name: str, before: AnyFight, after: AnyFight) -> list[str]:
    """Return which of the four things the screenful lacks, after the step that led from `before` to `after`.

    `own_name` is the name of the member's fighter.
    """
    lines = [line for message in phone.messages for line in message.lines_in_view]
    is_shown = {
        "the outcome": _shows_outcome(lines, before, after),
        "own health": _shows_health(phone, own_name, after),
        "whose move": _shows_whose_move(lines, after),
        "Act": _shows_act(phone),
    }
    return [thing for thing, shown in is_shown.items() if not shown]


def _names(line: str, name: str) -> bool:
    """Return whether a line names this fighter. "Goblin 2" does not name Goblin, but "Aria 30/30" names Aria."""
    return bool(re.search(rf"\b{re.escape(name)}\b(?! \d+\b(?!/))", line))


def _shows_outcome(lines: list[str], before: AnyFight, after: AnyFight) -> bool:
    """Return whether a line tells the first deed of the fight's outcome, and one tells of harm if any was done.

    The second test does not depend on what the bot takes the outcome to be.
    """
    for who, verb, whom, _detail in after.outcome[:1]:
        if not any(who in line and verb in line and whom in line for line in lines):
            return False
    harmed = [fighter.name for fighter in after.in_sight() if fighter.life != before.fighters[fighter.name].life]
    if not harmed:
        return True
    return any(_HARM_WORDS.search(line) and _names(line, name) for line in lines for name in harmed)


def _shows_health(phone: Phone, name: str, fight: AnyFight) -> bool:
    """Return whether the fighter's present health is in view: after its name, or on a panel that is headed by it."""
    fighter = fight.fighters[name]
    health = f"{fighter.life}/{fighter.max_life}"
    if not fighter.life:
        health = f"(?:{health}|down)"
    beside_name = re.compile(rf"\b{re.escape(name)}\b[^\d·]*\b{health}\b")
    if any(beside_name.search(line) for message in phone.messages for line in message.lines_in_view):
        return True
    if phone.panel is None or panel_fighter(phone, fight) != name:
        return False
    return any(re.match(rf"\W*{health}\b", line) for line in phone.panel.lines_in_view)


def _shows_whose_move(lines: list[str], fight: AnyFight) -> bool:
    """Return whether a line calls on a fighter who is awaited, or says that the fight is won."""
    public_view = view.view(fight)
    if public_view.winner:
        return any(_VICTORY_WORDS.search(line) for line in lines)
    awaited = [line.name for line in public_view.lines if line.awaited]
    return any(_CALL_WORDS.search(line) and _names(line, name) for line in lines for name in awaited)


def _shows_act(phone: Phone) -> bool:
    """Return whether the board's Act button is in view, or else all the menus of an open panel that has any."""
    act = phone.board.find("Act")
    if act and act.top <= SCREENFUL_PX:
        return True
    options = [control for control in phone.panel.controls if control.menu is not None] if phone.panel else []
    return bool(options) and all(option.top <= SCREENFUL_PX for option in options)


def panel_fighter(phone: Phone, fight: AnyFight) -> str | None:
    """Return the name of the fighter whose panel is open, if one is. Its title is that name, with few more words."""
    if phone.panel is None:
        return None
    for text, _top in phone.panel.lines:
        for name in fight.fighters:
            if re.fullmatch(rf"\W*{re.escape(name)}(: your move)?", text):
                return name
    return None
