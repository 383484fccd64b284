"""The ids with which a member names a stored character."""

from dataclasses import dataclass

from bot.chat.component_ids import ComponentId


@dataclass(frozen=True)
class EditName(ComponentId):
    """The button that opens the form for a character's name."""

    action = "editname"
    character: str  # Its id.
    in_editor: bool = False  # It is on the character's editor, which is shown again afterwards.


@dataclass(frozen=True)
class NameForm(ComponentId):
    """The form for a character's name."""

    action = "nameform"
    character: str  # Its id.
    in_editor: bool = False  # As in `EditName`.
