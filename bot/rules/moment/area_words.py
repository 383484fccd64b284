"""The event that holds the dice of an area, and its words."""

from bot.rules.common import area_words, upkeep_words
from bot.rules.moment.events import CheckEvent
from bot.rules.richtext import Text, join, small
from bot.rules.wording import Deeds, Messages


class AreaRolled(CheckEvent):
    """The dice of the area that has just been told. `dice` is empty if only the d20 was thrown."""

    tag = "moment.area"
    dice: str = ""
    faces: tuple[int, ...] = ()
    total: int = 0  # with the attacker's bonuses, and before anyone's DAR
    less_dar: bool = False  # each fighter's DAR came off it


def _area_rolled(event: AreaRolled) -> Text:
    notes: list[Text] = [f"roll {event.check.needs} or less: rolled {event.check.rolled}"]
    if event.dice:
        faces: Text = [" (", event.dice, ": ", join(", ", event.faces), ")"] if event.faces else ""
        notes.append([event.total, faces, " for each", ", less its DAR" if event.less_dar else ""])
    return small(join(" · ", notes))


MESSAGES: Messages = {AreaRolled: _area_rolled, **area_words.MESSAGES, **upkeep_words.MESSAGES}
DEEDS: Deeds = {**area_words.DEEDS, **upkeep_words.DEEDS}
