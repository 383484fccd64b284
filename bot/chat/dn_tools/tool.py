"""What one of the DN's tools is made of. A tool knows nothing of channels or storage, only of a fight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.chat.form_fields import Answers, FormField, Menu
from bot.rules import view
from bot.rules.api import AnyFight, AnySystem
from bot.rules.commands import Command
from bot.rules.models import Library
from bot.rules.systems import system_of


@dataclass(frozen=True)
class Situation:
    """What the tools work on: a fight, and the library as its DN may use it."""

    fight: AnyFight
    library: Library

    @property
    def system(self) -> AnySystem:
        """The fight's rule system."""
        return system_of(self.fight)

    @cached_property
    def dn_view(self) -> view.View:
        """The fight as the DN sees it, with the hidden in it."""
        return view.view(self.fight, self.fight.dn)


@dataclass(frozen=True)
class Form:
    """The questions that a tool asks, and the command that it makes of the answers.

    The command is the one that a slash command would make, so the rules check it, and word any refusal.
    """

    fields: Callable[[Situation], Sequence[FormField]]  # at most `form_fields.MAX_FIELDS`, or none if it is of no use
    command: Callable[[Situation, Answers], Command]

    def is_available(self, situation: Situation) -> bool:
        """Return whether the form has fields, and something to pick in each of its menus."""
        fields = self.fields(situation)
        return bool(fields) and all(field.choices for field in fields if isinstance(field, Menu))


@dataclass(frozen=True)
class Tool:
    """One entry in the menu of the DN's tools."""

    key: str
    emoji: str
    label: str  # also the title of its form
    detail: str
    form: Form | None = None
