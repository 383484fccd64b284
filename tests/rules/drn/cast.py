"""The rulebook's two fighters, and a short way to set them against each other."""

import pytest

from bot.rules import prompt
from bot.rules.commands import Done, SetValue
from bot.rules.refusal import Refusal
from tests.rules.rig import DN, Rig

SWORD = {"name": "sword", "damage": 6}
BOW = {"name": "short bow", "damage": 6, "range": 30, "kind": "bow"}
BRAM = {"name": "Bram", "side": "party", "at": "C2", "hp": 20, "strength": 12, "dexterity": 11, "attack": 11,
        "defense": 10, "precision": 8, "protection": 8, "encumbrance": 3, "weapons": [SWORD, BOW]}  # fmt: skip
RAIDER = {"name": "Raider", "side": "foe", "at": "C3", "hp": 14, "dexterity": 15, "protection": 7, "shield": 3,
          "encumbrance": 2, "weapons": [{"name": "spear", "damage": 3}]}  # fmt: skip
MISS = "1 5"


def raid(*others, bram=None, raider=None, **options):
    return Rig("drn", BRAM | (bram or {}), RAIDER | (raider or {}), *others, **options)


def extra(name, side, at, **values):
    return {"name": name, "side": side, "at": at, "hp": 10, **values}


def up(rig):
    return "".join(rig.state["waiting"])


def turns(rig, count):
    """Who is up in each of the next turns, as each passes."""
    names = []
    for _ in range(count):
        names.append(up(rig))
        rig.do(Done(actor=up(rig)))
    return names


def put(rig, name, **values):
    for stat, value in values.items():
        rig.do(SetValue(target=name, stat=stat, value=str(value)))


def refused(rig, command, words, rolled="", by=DN):
    with pytest.raises(Refusal, match=words):
        rig.do(command, rolled, by)


def offered(rig, name="Bram"):
    return {offer.label: offer for offer in prompt.offers(rig.fight, rig[name], DN.user, rig.library)}
