"""What every system's sheets have: a name, and named modifiers."""

import re
from typing import Annotated, ClassVar, Self

from pydantic import Field

from bot.rules.names import quoted
from bot.rules.parsing import Entry, FileModel, Library, Name, Notes, parse_model
from bot.rules.refusal import Refusal
from bot.rules.scene import Side
from bot.rules.text import plain_punctuation, with_sign

Rounds = Annotated[int, Field(ge=0, le=999)]
Amount = Annotated[int, Field(ge=-99, le=99)]
_WRITTEN = re.compile(r"(?P<name>.+?)\s*(?P<amount>[+-]\s*\d+)\s+(?P<stat>\D+?)(?:\s+for\s+(?P<rounds>\d+)\D*)?", re.I)


class Modifier(FileModel):
    aliases = {"moments": "rounds", "duration": "rounds", "value": "stat"}

    name: Name
    stat: Name
    amount: Amount
    rounds: Rounds = 0  # 0 lasts

    @classmethod
    def from_text(cls, text: str, library: Library) -> Self:
        match = _WRITTEN.fullmatch(plain_punctuation(text))
        if match is None:
            raise Refusal(f"I cannot read {quoted(text)}. Write a name, an amount and a value: Ring +1 damage for 3.")
        return parse_model(cls, match.groupdict(), library)

    def __str__(self) -> str:
        left = f" ({self.rounds} left)" if self.rounds else ""
        return f"{self.name} {with_sign(self.amount)} {self.stat.replace('_', ' ').replace('dar', 'DAR')}{left}"


class Sheet(Entry):
    shelf: ClassVar[str] = "monster"

    modifiers: Annotated[tuple[Modifier, ...], Field(max_length=20)] = ()
    notes: Notes = ""

    @property
    def usual_side(self) -> Side:
        """Where it fights when a scenario does not say."""
        return "foe"
