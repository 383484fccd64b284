"""Whom a call is waiting for. That follows from the fight as it stands, so no other rule has to keep it up to date."""

from dataclasses import replace

from bot.rules import visibility
from bot.rules.api import AnyFight
from bot.rules.calls.state import Call
from bot.rules.party.members import members_of
from bot.rules.state import Fighter


def find_call(fight: AnyFight, key: str) -> Call | None:
    """Return the call with this key, or None if it has been undone or forgotten."""
    return next((call for call in fight.calls if call.key == key), None)


def yet_to_roll(fight: AnyFight, call: Call) -> list[Fighter]:
    """Return those in the fight who may still roll for a call, whether or not they are hidden."""
    if fight.ended:
        return []
    names = [answer.name for answer in call.answers if answer.status == "waiting"]
    return [fight.fighters[name] for name in names if name in fight.fighters]


def awaited(fight: AnyFight, call: Call) -> list[Fighter]:
    """Return those whom a call waits for. It is open while there are any. To wait for the hidden would betray them."""
    return [fighter for fighter in yet_to_roll(fight, call) if not visibility.is_hidden(fight, fighter)]


def open_calls(fight: AnyFight) -> list[Call]:
    """Return the calls that wait for someone, oldest first."""
    return [call for call in fight.calls if awaited(fight, call)]


def carried_over(fight: AnyFight) -> tuple[Call, ...]:
    """Return a party's calls as they go into a fight or out of one. They go on waiting only for its members."""
    member_names = {member.name for member in members_of(fight)}
    calls = []
    for call in fight.calls:
        answers = [answer for answer in call.answers if answer.status != "waiting" or answer.name in member_names]
        calls.append(replace(call, answers=tuple(answers)))
    return tuple(calls)


def rename(fight: AnyFight, old_name: str, new_name: str) -> None:
    """Have a draft's calls follow a fighter to its new name, so that it neither dodges a roll nor rolls again."""
    calls = []
    for call in fight.calls:
        # A roll that was left for an earlier holder of the new name must not become a second one for this fighter.
        answers = [answer for answer in call.answers if answer.name != new_name or answer.status != "waiting"]
        answers = [replace(answer, name=new_name) if answer.name == old_name else answer for answer in answers]
        calls.append(replace(call, answers=tuple(answers)))
    fight.calls = tuple(calls)
