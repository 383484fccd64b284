"""Whom the DN means by a name, a list of names, or a group such as `all goblins`."""

import re

from bot.rules import names, visibility
from bot.rules.refusal import Refusal
from bot.rules.scene import Side
from bot.rules.state import Fight, Fighter, FighterT
from bot.rules.text import fold_name

_BOTH_SIDES: tuple[Side, ...] = ("party", "foe")
# The sides that each word for a group stands for.
_GROUPS: dict[str, tuple[Side, ...]] = {
    "foes": ("foe",),
    "foe": ("foe",),
    "enemies": ("foe",),
    "party": ("party",),
    "everyone": _BOTH_SIDES,
    "all": _BOTH_SIDES,
    "": _BOTH_SIDES,  # what is left of "all" once `_LEADING_WORDS` are taken off
}
_LEADING_WORDS = re.compile(r"^((all|every|the)\b\s*)+", re.IGNORECASE)
# Each is a pattern for the end of a word, and what replaces it in the plural.
_IRREGULAR_PLURALS = (("fe?$", "ves"), ("y$", "ies"), ("man$", "men"))


def base_name(name: str) -> str:
    """Return a fighter's name without its number, so that Goblin 2 gives Goblin."""
    return re.sub(r" \d+$", "", name)


def select(fight: Fight[FighterT], text: str, *, with_hidden: bool = False) -> list[FighterT]:
    """Return those that the DN means by a name, `foes`, `party`, `everyone`, `all goblins`, or a list of those.

    A group holds only those in sight, unless it is `hidden` or a kind of which none is in sight. With `with_hidden`,
    every group holds the hidden too. Refuse if the text means nobody.
    """
    if name := names.find_exact(text, fight.fighters) or names.find_exact(names.strip_label(text), fight.fighters):
        return [fight.fighters[name]]
    selected: dict[str, FighterT] = {}
    for part in re.split(r"[,;]", text):
        if part.strip():
            fighters = _select_part(fight, part.strip(), with_hidden=with_hidden)
            selected |= {fighter.name: fighter for fighter in fighters}
    if not selected:
        raise Refusal(f"{names.quoted(text)} is nobody in sight. Name a fighter, or everyone, or hidden.")
    return list(selected.values())


def is_side(text: str) -> bool:
    """Return whether one item of the DN's list is a word for a whole side or for both, such as `the party`."""
    return fold_name(_LEADING_WORDS.sub("", text.strip())) in _GROUPS


def _select_part(fight: Fight[FighterT], text: str, *, with_hidden: bool) -> list[FighterT]:
    """Return those that one item of the DN's list means."""
    if name := names.find_exact(text, fight.fighters):
        return [fight.fighters[name]]
    # Otherwise the name of a member who has left might be taken for the start of another's.
    if name := names.find_exact(text, (fighter.name for fighter in fight.departed if fighter.in_party)):
        raise Refusal(f"{name} has left this fight. Wait until it is back, or until the fight is over.")
    word = fold_name(_LEADING_WORDS.sub("", text))
    if word == "hidden":
        return visibility.hidden_fighters(fight)
    candidates = list(fight.fighters.values()) if with_hidden else fight.in_sight()
    if word in _GROUPS:
        return [fighter for fighter in candidates if fighter.side in _GROUPS[word]]
    for fighters in (candidates, visibility.hidden_fighters(fight)):
        if of_that_kind := [fighter for fighter in fighters if _is_of_kind(fighter, word)]:
            return of_that_kind
    return [fight.fighters[names.resolve(text, fight.fighters, "fighter")]]


def _is_of_kind(fighter: Fighter, word: str) -> bool:
    """Whether a folded word is the fighter's base name or its plural, as `wolves` is for Wolf 2."""
    kind = fold_name(base_name(fighter.name))
    if word in (kind, f"{kind}s", f"{kind}es"):
        return True
    return any(word == re.sub(ending, plural, kind) for ending, plural in _IRREGULAR_PLURALS)
