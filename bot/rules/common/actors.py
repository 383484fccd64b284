"""Works out which fighters a command is for: who is awaited, who may act as whom, and whom the DN means."""

import re

from bot.rules import names, visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.refusal import Refusal
from bot.rules.scene import Side
from bot.rules.state import REFEREE, Fight, Fighter, FighterT, Seat
from bot.rules.text import fold_name, join_words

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


# Who is awaited


def awaited(system: AnySystem, fight: Fight[FighterT]) -> list[FighterT]:
    """Return the fighters that the fight is waiting for. There are none unless it is running."""
    if not fight.round or fight.paused or fight.stalled or fight.ended:
        return []
    return system.turns.awaited(fight)


def describe_wait(system: AnySystem, fight: AnyFight) -> str:
    """Return a sentence for the end of a refusal, which says where the fight stands and whom it waits for."""
    stage, _, acting = system.turns.stage(fight).title.partition(names.LABEL_SEPARATOR)
    if acting:
        stage += f" ({acting})"
    waiting_for = join_words((fighter.name for fighter in awaited(system, fight)), most=6) or "the DN"
    return f"It is now {stage}, and the fight waits for {waiting_for}."


# Who may act as whom


def require_hand_dice(fight: AnyFight, seat: Seat) -> None:
    """Refuse unless this member may give faces that they rolled by hand."""
    if seat.user != fight.dn and not fight.options["hand_dice"]:
        raise Refusal(
            "Only the DN gives faces rolled by hand here. Leave out rolled, or ask the DN to turn hand_dice on."
        )


def controlled_by(fight: Fight[FighterT], user: int) -> list[FighterT]:
    """Return the fighters that this member decides for, the hidden and the fallen included."""
    return [fighter for fighter in fight.fighters.values() if fight.controller(fighter) == user]


def find_actor(system: AnySystem, fight: Fight[FighterT], seat: Seat, name: str) -> FighterT:
    """Return the fighter that a member acts as. `name` is what they typed for the option `as`, and may be empty.

    A player may act only as their own fighters, and the DN as any. Refuse if it is not clear which is meant.
    """
    if name:
        return _named_actor(fight, seat, name)
    return _obvious_actor(system, fight, seat)


def _named_actor(fight: Fight[FighterT], seat: Seat, name: str) -> FighterT:
    if seat is REFEREE or (seat.user == fight.dn and name in fight.fighters):
        return fight.fighters[name]
    known_names = [fighter.name for fighter in visibility.known_fighters(fight, seat.user)]
    actor = fight.fighters[names.resolve(name, known_names, "fighter")]
    if seat.user not in (fight.dn, actor.player):
        own_names = [fighter.name for fighter in controlled_by(fight, seat.user)]
        advice = f"You play {join_words(own_names)}." if own_names else "Use /join to get a fighter."
        raise Refusal(f"{actor.name} is not your fighter. {advice}")
    return actor


def _obvious_actor(system: AnySystem, fight: Fight[FighterT], seat: Seat) -> FighterT:
    """Return the member's only fighter that is awaited, or else their only one standing, or else in sight."""
    own = controlled_by(fight, seat.user)
    own_awaited = [fighter for fighter in awaited(system, fight) if fight.controller(fighter) == seat.user]
    own_in_sight = [fighter for fighter in fight.in_sight() if fight.controller(fighter) == seat.user]
    own_standing = [fighter for fighter in own_in_sight if fighter.life]
    candidates = own_awaited or own_standing or own_in_sight
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        choices = join_words((fighter.name for fighter in candidates), "or")
        raise Refusal(f"Say which fighter with the option as: {choices}.")
    # Any that they have are hidden. The DN always has to name one of those.
    if len(own) == 1 and seat.user != fight.dn:
        return own[0]
    if own or seat.user == fight.dn:
        raise Refusal("Say which fighter with the option as.")
    raise Refusal("You have no fighter in this encounter. Use /join to get one.")


# Whom the DN means


def base_name(name: str) -> str:
    """Return a fighter's name without its number, so that Goblin 2 gives Goblin."""
    return re.sub(r" \d+$", "", name)


def select(fight: Fight[FighterT], text: str) -> list[FighterT]:
    """Return those that the DN means by a name, `foes`, `party`, `everyone`, `all goblins`, or a list of those.

    A group holds only those in sight, unless it is `hidden` or a kind of which none is in sight. Refuse if the text
    means nobody.
    """
    if name := names.find_exact(names.strip_label(text), fight.fighters):
        return [fight.fighters[name]]
    selected: dict[str, FighterT] = {}
    for part in re.split(r"[,;]", text):
        if part.strip():
            selected |= {fighter.name: fighter for fighter in _select_part(fight, part.strip())}
    if not selected:
        raise Refusal(f"{names.quoted(text)} is nobody in sight. Name a fighter, or everyone, or hidden.")
    return list(selected.values())


def _select_part(fight: Fight[FighterT], text: str) -> list[FighterT]:
    """Return those that one item of the DN's list means."""
    if name := names.find_exact(text, fight.fighters):
        return [fight.fighters[name]]
    word = fold_name(_LEADING_WORDS.sub("", text))
    if word == "hidden":
        return visibility.hidden_fighters(fight)
    if word in _GROUPS:
        return [fighter for fighter in fight.in_sight() if fighter.side in _GROUPS[word]]
    for fighters in (fight.in_sight(), visibility.hidden_fighters(fight)):
        if of_that_kind := [fighter for fighter in fighters if _is_of_kind(fighter, word)]:
            return of_that_kind
    return [fight.fighters[names.resolve(text, fight.fighters, "fighter")]]


def _is_of_kind(fighter: Fighter, word: str) -> bool:
    """Whether a folded word is the fighter's base name or its plural, as `wolves` is for Wolf 2."""
    kind = fold_name(base_name(fighter.name))
    if word in (kind, f"{kind}s", f"{kind}es"):
        return True
    return any(word == re.sub(ending, plural, kind) for ending, plural in _IRREGULAR_PLURALS)
