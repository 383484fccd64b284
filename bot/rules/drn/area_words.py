"""The event that holds the dice of an area, and its words."""

from typing import NamedTuple

from bot.rules.common import area_words, upkeep_words
from bot.rules.drn.events import Throw
from bot.rules.events import Event
from bot.rules.richtext import Text, detail, join, small
from bot.rules.wording import Deeds, Messages, dice_text, sum_text


class Resistance(NamedTuple):
    """What one fighter in an area set against it."""

    name: str
    defense: Throw
    protection: Throw | None  # None if it was not hit


class AreaThrown(Event):
    """The dice of the area that has just been told. The throws of the steps that were not reached are None."""

    tag = "drn.area"
    aim: Throw | None = None  # only an attack at range is aimed
    steps: int = 0  # how many tiles away its centre was
    attack: Throw | None = None
    force: Throw | None = None  # the damage, before Protection
    resistances: list[Resistance] = []  # of those in sight
    # A spell that heals has only these.
    dice: str = ""
    faces: tuple[int, ...] = ()


def _throw_text(name: str, throw: Throw) -> Text:
    """Write a throw's total. The log also has its sum and its faces."""
    return [name, throw.total, detail([" (", sum_text(throw.parts), " + DRN ", join(", ", throw.faces), ")"])]


def _area_thrown(event: AreaThrown) -> Text:
    notes: list[Text] = [dice_text(event.dice, event.faces)]
    if event.aim:
        notes.append([_throw_text("aim ", event.aim), f", needs {event.steps}"])
    if event.attack:
        defenses = [_throw_text("", each.defense) for each in event.resistances]
        notes.append([_throw_text("Attack ", event.attack), [" against ", join(", ", defenses)] if defenses else ""])
    if event.force:
        protections = [_throw_text("", each.protection) for each in event.resistances if each.protection]
        less: Text = [" less Protection ", join(", ", protections)] if protections else ""
        notes.append([_throw_text("damage ", event.force), less])
    return small(join(" · ", notes))


MESSAGES: Messages = {AreaThrown: _area_thrown, **area_words.MESSAGES, **upkeep_words.MESSAGES}
DEEDS: Deeds = {**area_words.DEEDS, **upkeep_words.DEEDS}
