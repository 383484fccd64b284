"""Finding the fighter that an action is aimed at."""

from bot.rules import names, visibility
from bot.rules.refusal import Refusal
from bot.rules.state import Fight, FighterT
from bot.rules.text import fold_name

# These are in the form that `fold_name` gives.
_WORDS_FOR_NEAREST = {"nearest", "nearestfoe", "thenearestfoe", "thenearest", "nearestenemy", "closest"}
_WORDS_FOR_SELF = {"me", "self", "myself"}
# No fighter may be called one of these, since a command would read it as something else.
RESERVED_NAMES = _WORDS_FOR_NEAREST | _WORDS_FOR_SELF | {"away", "flee", "all", "everyone", "foes", "party"}


def is_nearest(text: str) -> bool:
    """Whether the text asks for the nearest opponent."""
    return fold_name(text) in _WORDS_FOR_NEAREST


def find_in_sight(fight: Fight[FighterT], text: str) -> FighterT:
    """Return the fighter in sight whose name, or the start of whose name, was typed. Refuse if there is not one."""
    in_sight = [fighter.name for fighter in fight.in_sight()]
    return fight.fighters[names.resolve(text, in_sight, "fighter in sight")]


def find_target(fight: Fight[FighterT], fighter: FighterT, text: str, *, exact: bool = False) -> FighterT:
    """Return the fighter that `fighter` means by `text`: a name, `me` or `nearest`.

    With `exact`, a name must be given whole. Nobody can aim at the hidden, so a refusal never betrays them.
    """
    target = _find_by_name(fight, fighter, text, exact=exact)
    if target.unseen and not visibility.knows_whole_map(fighter):
        raise Refusal(f"{target.name} is out of sight. Choose someone whom the Party can see, or go and look.")
    return target


def _find_by_name(fight: Fight[FighterT], fighter: FighterT, text: str, *, exact: bool) -> FighterT:
    named = fight.fighters.get(text)
    if named is not None and not visibility.is_hidden(fight, named):
        return named
    if fold_name(text) in _WORDS_FOR_SELF or fold_name(text) == fold_name(fighter.name):
        return fighter
    if is_nearest(text):
        nearest = fight.nearest(fighter)
        if nearest is None:
            raise Refusal(f"{fighter.name} sees no opponent standing. Name someone, or use /done.")
        return nearest
    if exact:
        raise Refusal(f"{text} is no longer in sight. Choose again.")
    return find_in_sight(fight, text)


def has_opponent_in_line(fight: Fight[FighterT], fighter: FighterT) -> bool:
    """Whether no wall stands between the fighter and some opponent whose place it knows."""
    return any(
        not opponent.unseen and fight.field.has_line_of_sight(fighter.at, opponent.at)
        for opponent in fight.opponents(fighter)
    )


def blocked_line_refusal(fight: Fight[FighterT], fighter: FighterT, target: FighterT) -> Refusal:
    """Return the refusal for a target behind a wall. It suggests another target only if there may be one."""
    if target.side == fighter.side or has_opponent_in_line(fight, fighter):
        return Refusal(f"A wall blocks the line to {target.name}. Choose another target, or move first.")
    return Refusal(f"A wall blocks the line to {target.name}, and no other foe is in line. Get into line with /move.")
