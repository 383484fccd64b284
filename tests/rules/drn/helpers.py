"""The rulebook's two fighters, and the helpers that the DRN tests share."""

import pytest

from bot.rules import prompt
from bot.rules.commands import Done, SetValue, Strike
from bot.rules.refusal import Refusal
from tests.rules.rig import DN, Rig

SWORD = {"name": "sword", "damage": 6}
BOW = {"name": "short bow", "damage": 6, "range": 30, "kind": "bow"}
BRAM = {"name": "Bram", "side": "party", "at": "C2", "hp": 20, "strength": 12, "dexterity": 11, "attack": 11,
        "defense": 10, "precision": 8, "protection": 8, "encumbrance": 3, "weapons": [SWORD, BOW]}  # fmt: skip
RAIDER = {"name": "Raider", "side": "foe", "at": "C3", "hp": 14, "dexterity": 15, "protection": 7, "shield": 3,
          "encumbrance": 2, "weapons": [{"name": "spear", "damage": 3}]}  # fmt: skip

SWING = Strike(target="Raider")
# Faces go in the order aim, attack, defence, damage, protection. With these, a swing misses.
MISS_FACES = "1 5"


def start_raid(*others, bram=None, raider=None, **options):
    """Begin a fight of Bram, the Raider next to him, and any others. `bram` and `raider` change their tables."""
    return Rig("drn", BRAM | (bram or {}), RAIDER | (raider or {}), *others, **options)


def fighter_table(name, side, at, **values):
    """Return a scenario's table for one more fighter, with default values and no weapon."""
    return {"name": name, "side": side, "at": at, "hp": 10, **values}


def whose_turn(rig):
    """Return the name of the fighter who is awaited, or an empty string if nobody is."""
    return "".join(rig.state["waiting"])


def pass_turns(rig, count):
    """End the next `count` turns, and return whose each was."""
    names = []
    for _ in range(count):
        names.append(whose_turn(rig))
        rig.do(Done(actor=whose_turn(rig)))
    return names


def set_values(rig, name, **values):
    """Set a fighter's values, as the DN does with `/dn set`."""
    for stat, value in values.items():
        rig.do(SetValue(target=name, stat=stat, value=str(value)))


def assert_refused(rig, command, pattern, rolled="", by=DN):
    """Check that the command is refused, with a message that matches the regular expression."""
    with pytest.raises(Refusal, match=pattern):
        rig.do(command, rolled, by)


def offers_by_label(rig, name="Bram"):
    """Return what the DN is offered for this fighter."""
    return {offer.label: offer for offer in prompt.offers(rig.fight, rig[name], DN.user, rig.library)}
