"""The ids with which a DN reaches their drafts. The menus on a draft's panel have the ids of any DN's panel."""

from dataclasses import dataclass

from bot.chat.component_ids import ComponentId


@dataclass(frozen=True)
class DraftList(ComponentId):
    """The button that lists the member's own drafts."""

    action = "drafts"


@dataclass(frozen=True)
class DraftMenu(ComponentId):
    """The menu of the member's drafts. Its value is the id of the one to open."""

    action = "opendraft"


@dataclass(frozen=True)
class NewDraft(ComponentId):
    """The button that opens the form for a new draft."""

    action = "newdraft"


@dataclass(frozen=True)
class NewDraftForm(ComponentId):
    """The form for a new draft."""

    action = "prepare"


@dataclass(frozen=True)
class DraftComponent(ComponentId):
    """The base of the ids that take a draft as a whole, as it stands when they are tapped."""

    draft: int  # Its id.


@dataclass(frozen=True)
class StartDraft(DraftComponent):
    """The button that starts a fight in this channel from a draft."""

    action = "startdraft"


@dataclass(frozen=True)
class ForecastDraft(DraftComponent):
    """The button that forecasts a draft against this channel's party."""

    action = "trydraft"


@dataclass(frozen=True)
class ExportDraft(DraftComponent):
    """The button that gives a draft as a file."""

    action = "savedraft"


@dataclass(frozen=True)
class DeleteDraft(DraftComponent):
    """The button that asks whether to delete a draft, or the one that answers yes."""

    action = "dropdraft"
    is_confirmed: bool
