import json

from bot.rules import codec
from tests.rules.moment.game import Game, aria, ogre, refused


def busy():
    game = Game(aria(wounds=9, potions=["healing potion"], modifiers=["Ring +1 DAR for 3"]), ogre(), phase="movement")
    game.manage("potion", "6 6")
    game.plan(move="C2", standing=True)
    return game


def test_a_fight_goes_on_from_its_json_as_it_would_have():
    kept, loaded = busy(), busy()
    loaded.fight = codec.load("moment", codec.FORMAT, codec.dump(loaded.fight))
    assert loaded.next_moment() == kept.next_moment()
    assert loaded.fight == kept.fight and loaded.life("Aria") == 30


def test_a_switch_that_is_newer_than_the_fight_has_its_default():
    data = json.loads(codec.dump(busy().fight))
    del data["options"]["naturals"]
    assert codec.load("moment", codec.FORMAT, json.dumps(data).encode()).options["naturals"] is False


def test_an_old_format_is_upgraded(monkeypatch):
    stored, old = codec.dump(busy().fight), codec.FORMAT
    monkeypatch.setattr(codec, "FORMAT", old + 1)
    monkeypatch.setitem(codec.UPGRADES, old, lambda data: data | {"name": "Upgraded"})
    assert codec.load("moment", old, stored).name == "Upgraded"


def test_a_newer_or_damaged_fight_is_refused():
    with refused("newer release"):
        codec.load("moment", codec.FORMAT + 1, b"{}")
    for stored in (b"{", b"{}", b"[]"):
        with refused("damaged"):
            codec.load("moment", codec.FORMAT, stored)
