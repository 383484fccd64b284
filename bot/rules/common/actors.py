"""Who may act as whom, and whom the DN means."""

import re
from typing import Any

from bot.rules import names, visibility
from bot.rules.api import AnyFight, AnySystem
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE, Fighter, Seat
from bot.rules.text import fold_name, join_words

_GROUPS = {"foes": "foe", "foe": "foe", "enemies": "foe", "party": "party", "everyone": "", "all": "", "": ""}


def awaited(system: AnySystem, fight: AnyFight) -> list[Any]:
    return system.turns.awaited(fight) if fight.round and not (fight.paused or fight.stalled or fight.ended) else []


def require_hand_dice(fight: AnyFight, seat: Seat) -> None:
    if seat.user != fight.dn and not fight.options["hand_dice"]:
        raise Refusal(
            "Only the DN gives faces rolled by hand here. Leave out rolled, or ask the DN to turn hand_dice on."
        )


def controlled_by(fight: AnyFight, user: int) -> list[Any]:
    return [f for f in fight.fighters.values() if fight.controller(f) == user]


def find_actor(system: AnySystem, fight: AnyFight, seat: Seat, name: str) -> Any:
    if name:
        if seat is REFEREE or (seat.user == fight.dn and name in fight.fighters):
            return fight.fighters[name]
        fighter = fight.fighters[
            names.resolve(name, [f.name for f in visibility.known_fighters(fight, seat.user)], "fighter")
        ]
        if seat.user not in (fight.dn, fighter.player):
            mine = [f.name for f in controlled_by(fight, seat.user)]
            way = f"You play {join_words(mine)}." if mine else "Use /join to get a fighter."
            raise Refusal(f"{fighter.name} is not your fighter. {way}")
        return fighter
    mine = controlled_by(fight, seat.user)
    for choice in (
        [f for f in awaited(system, fight) if fight.controller(f) == seat.user],
        [f for f in mine if f.life and not visibility.is_hidden(fight, f)],
        [f for f in mine if not visibility.is_hidden(fight, f)],
    ):
        if len(choice) == 1:
            return choice[0]
        if choice:
            raise Refusal(f"Say which fighter with the option as: {join_words((f.name for f in choice), 'or')}.")
    if len(mine) == 1 and seat.user != fight.dn:
        return mine[0]
    if mine or seat.user == fight.dn:
        raise Refusal("Say which fighter with the option as.")
    raise Refusal("You have no fighter in this encounter. Use /join to get one.")


def base_name(name: str) -> str:
    """Goblin, for Goblin 2."""
    return re.sub(r" \d+$", "", name)


def select(fight: AnyFight, text: str) -> list[Any]:
    """For the DN: a name, `foes`, `party`, `everyone`, `all goblins`, or a list of those.

    A group holds only those in sight, unless it is `hidden` or a kind of which none is in sight.
    """
    if found := names.find_exact(text.split(names.LABEL_SEPARATOR)[0], fight.fighters):
        return [fight.fighters[found]]
    chosen = {f.name: f for part in re.split(r"[,;]", text) if part.strip() for f in _group(fight, part.strip())}
    if not chosen:
        raise Refusal(f"{names.quoted(text)} is nobody in sight. Name a fighter, or everyone, or hidden.")
    return list(chosen.values())


def _plurals(word: str) -> set[str]:
    odd = (re.sub(ending, plural, word) for ending, plural in (("fe?$", "ves"), ("y$", "ies"), ("man$", "men")))
    return {word, f"{word}s", f"{word}es", *odd}


def _group(fight: AnyFight, text: str) -> list[Fighter]:
    if found := names.find_exact(text, fight.fighters):
        return [fight.fighters[found]]
    key = fold_name(re.sub(r"^((all|every|the)\b\s*)+", "", text, flags=re.I))
    if key == "hidden":
        return visibility.hidden_fighters(fight)
    if key in _GROUPS:
        return [f for f in fight.in_sight() if _GROUPS[key] in ("", f.side)]
    kin = [f for f in fight.fighters.values() if key in _plurals(fold_name(base_name(f.name)))]
    return (
        [f for f in kin if not visibility.is_hidden(fight, f)]
        or kin
        or [fight.fighters[names.resolve(text, fight.fighters, "fighter")]]
    )


def describe_wait(system: AnySystem, fight: AnyFight) -> str:
    """The end of a refusal: what is going on now."""
    now, _, whose = system.turns.stage(fight).title.partition(names.LABEL_SEPARATOR)
    waiting = join_words((f.name for f in awaited(system, fight)), most=6) or "the DN"
    return f"It is now {now}{f' ({whose})' if whose else ''}, and the fight waits for {waiting}."
