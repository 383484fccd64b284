"""The ids of the DN's Build page, and of the choice of a room to forecast."""

from dataclasses import dataclass

from bot.chat.component_ids import DnPanelComponent, FightComponent


@dataclass(frozen=True)
class BuildPage(FightComponent):
    """The button that shows the Build page."""

    action = "build"
    kind: str = ""  # The kind of thing to list, if there are too many to list them all.
    page: int = 0


@dataclass(frozen=True)
class BuildMenu(FightComponent):
    """One of the page's menus. Each of their options stands for a button."""

    action = "buildmenu"
    purpose: str  # This only tells the menus of one message apart.


@dataclass(frozen=True)
class BuildFormComponent(DnPanelComponent):
    """The base of the ids that belong to one of the page's forms."""

    form: str  # Its key in `dn_tools.building.FORMS`.
    thing: str  # The `short_key` of the key of what it changes, or empty if it adds something.


@dataclass(frozen=True)
class OpenBuildForm(BuildFormComponent):
    """The button that opens a form."""

    action = "buildopen"
    page: int = 0  # Of a long menu in the form.
    is_retry: bool = False  # The form starts out holding the answers that were refused.


@dataclass(frozen=True)
class SendBuildForm(BuildFormComponent):
    """A form that adds or changes something."""

    action = "buildform"
    page: int = 0


@dataclass(frozen=True)
class RemoveBuilt(BuildFormComponent):
    """The button that removes what a form would change."""

    action = "unbuild"


@dataclass(frozen=True)
class UndoBuild(DnPanelComponent):
    """The button that takes back the last step, and stays on the Build page."""

    action = "buildundo"


@dataclass(frozen=True)
class ForecastRoom(FightComponent):
    """The menu of the rooms to forecast, whose value is a name's `short_key`, or the button that turns its page."""

    action = "tryroom"
    page: int
