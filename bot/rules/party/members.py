"""Finding a party and its members in a state."""

from bot.rules.api import AnyFight
from bot.rules.refusal import Refusal
from bot.rules.state import Fight, FighterT, Party, clone


def require_party(fight: AnyFight) -> Party:
    """Return the party whose state this is, or refuse."""
    if fight.party is None:
        raise Refusal("This fight has no party. A DN makes one with /party create.")
    return fight.party


def members_of(fight: Fight[FighterT]) -> list[FighterT]:
    """Return the party's characters and companions, including any that are hidden or have left the present fight."""
    return [fighter for fighter in (*fight.fighters.values(), *fight.departed) if fighter.in_party]


def changeable_members(draft: Fight[FighterT]) -> list[FighterT]:
    """Return `members_of` a draft, after giving it its own copies of the departed, which a draft shares."""
    draft.departed = tuple(map(clone, draft.departed))
    return members_of(draft)


def is_fighting(fight: AnyFight) -> bool:
    """Return whether a fight has begun and not ended."""
    return fight.has_turns and fight.round > 0
