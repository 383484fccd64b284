"""The buttons that several of a party's screens share."""

from bot.chat import component_ids as ids
from bot.chat.controls import button
from bot.chat.ids.items import Items
from bot.chat.ids.party import PartyPage, RestParty
from bot.chat.ids.story import Say
from bot.chat.post import Control
from bot.rules.dungeon import bearings
from bot.rules.party import upkeep
from bot.rules.state import Fighter
from bot.service.steps import Encounter


def page(encounter: Encounter) -> Control:
    """Return the button that shows the party's page."""
    return button("Party", PartyPage.for_fight(encounter))


def say(encounter: Encounter) -> Control:
    """Return the button that opens the form for speech."""
    return button("Say", Say.for_fight(encounter))


def items(encounter: Encounter, fighter: Fighter | None = None) -> Control:
    """Return the button that shows what a fighter carries, or by default the member's usual one."""
    return button("Items", Items.for_fight(encounter, fighter=ids.short_key(fighter.name) if fighter else ""))


def dn_panel(encounter: Encounter) -> Control:
    """Return the button that shows the DN's panel."""
    return button("DN panel", ids.DnPanel.for_fight(encounter, page=0))


def rest_id(encounter: Encounter) -> RestParty:
    """Return the id of a button that rests the party once."""
    # The step's number would count the DN's secret steps. While exploring it is not needed: a rest opens a new window.
    return RestParty.for_fight(encounter, seq=0 if encounter.fight.mode == "explore" else encounter.row.seq)


def rest(encounter: Encounter, viewer: int) -> list[Control]:
    """Return the button that rests the party, or no button if there is a turn order or the viewer may not."""
    if encounter.fight.has_turns or not upkeep.can_rest_party(encounter.fight, viewer):
        return []
    is_counted = encounter.fight.mode == "explore" and viewer != encounter.fight.dn
    label = f"Rest ({bearings.rests_left(encounter.fight)} left)" if is_counted else "Rest everyone"
    return [button(label, rest_id(encounter))]
