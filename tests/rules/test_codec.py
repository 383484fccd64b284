"""Saving a fight as JSON, and loading it again."""

import json

from bot.rules import codec
from tests.rules.moment.game import Game, aria, ogre, refused


def busy_game():
    """Return a fight with much to store: wounds, a timed modifier, a held action and a standing plan."""
    game = Game(aria(wounds=9, potions=["healing potion"], modifiers=["Ring +1 DAR for 3"]), ogre(), phase="movement")
    game.manage("potion", "6 6")
    game.plan(move="C2", standing=True)
    return game


def test_a_fight_goes_on_from_its_json_as_it_would_have():
    original, loaded = busy_game(), busy_game()
    loaded.fight = codec.load("moment", codec.FORMAT, codec.dump(loaded.fight))
    assert loaded.next_moment() == original.next_moment()
    assert loaded.fight == original.fight and loaded.life("Aria") == 30


def test_a_switch_that_is_newer_than_the_fight_has_its_default():
    data = json.loads(codec.dump(busy_game().fight))
    del data["options"]["naturals"]
    assert codec.load("moment", codec.FORMAT, json.dumps(data).encode()).options["naturals"] is False


def test_an_old_format_is_upgraded(monkeypatch):
    stored = codec.dump(busy_game().fight)
    old_format = codec.FORMAT
    monkeypatch.setattr(codec, "FORMAT", old_format + 1)
    monkeypatch.setitem(codec.UPGRADES, old_format, lambda data: data | {"name": "Upgraded"})
    assert codec.load("moment", old_format, stored).name == "Upgraded"


def test_a_newer_or_damaged_fight_is_refused():
    with refused("newer release"):
        codec.load("moment", codec.FORMAT + 1, b"{}")
    for stored in (b"{", b"{}", b"[]"):
        with refused("damaged"):
            codec.load("moment", codec.FORMAT, stored)
