"""What a party's member is offered, in any rule system, while there is no turn order."""

from collections.abc import Iterator

from bot.rules import items
from bot.rules.api import Offer
from bot.rules.commands import Manage
from bot.rules.state import Fighter


def gear_offers(fighter: Fighter) -> Iterator[Offer]:
    """Yield an offer to put on each spare armour or shield among the fighter's items."""
    spare = {item.name: item for item in fighter.belongings.items if item.shelf in items.WORN_SHELVES}
    for name, item in spare.items():
        label = f"Put on the {name}" if item.shelf == "armor" else f"Take up the {name}"
        yield Offer("other", label, Manage(actor=fighter.name, action="swap", item=name), "what it replaces is kept")
