"""Fighters coming and going, their names, and who plays them."""

import pytest

from bot.rules import commands as c
from bot.rules.common.wear import wear_of
from bot.rules.models import Library
from bot.rules.moment import MOMENT
from bot.rules.state import Seat
from tests.rules.moment.game import Game, aria, bran, ogre, rat, refused
from tests.rules.rig import ANA, BO


def join(game, name="Mage", **options):
    """Have Bo join with one of the ready-made characters."""
    return game.do(c.Join(sheet=game.library.get("character", name), character=name, **options), by=BO)


def test_three_rats_each_have_a_name_a_hex_and_health_of_their_own():
    game = Game(aria())
    for _ in range(3):
        game.do(c.Add(entry={"name": "rat"}))
    game.do(c.Damage(target="rat 2", amount="1"))
    assert [game.life(name) for name in ("Rat", "Rat 2", "Rat 3")] == [3, 2, 3]
    assert len({game.at(name) for name in game.fight.fighters}) == 4


def test_a_name_is_never_guessed():
    game = Game(aria(), rat("C5", "Goblin"), rat("C3", "Goblin"), phase="melee")
    with refused("could be Goblin or Goblin 2. Which one"):
        game.strike(target="gob")
    with refused("Did you mean Goblin"):
        game.strike(target="Golbin")
    assert "**Goblin 2**" in game.strike(target="GOBLIN2 · 70% to hit")


@pytest.mark.parametrize("name", ["C4", "nearest", "Foes", "me"])
def test_a_name_cannot_be_a_place_or_a_group(name):
    with refused("mistaken"):
        Game(rat("A1", name))


@pytest.mark.parametrize(
    ("name", "markdown"), [("**Bob", r"**\*\*Bob**"), ("<@&123>", r"**\<@&123>**"), ("{0}", "**{0}**")]
)
def test_a_name_shows_as_typed(name, markdown):
    assert markdown in Game(aria(), rat("C5", name), phase="melee").strike(target=name)


def test_a_hundred_fighters_is_the_limit():
    game = Game({"monster": "rat", "count": 100}, map={"size": "12x10"})
    with refused("at most 100"):
        game.do(c.Add(entry={"name": "rat"}))


def test_removing_one_who_is_awaited_skips_nobody():
    game = Game(aria(), bran("C6"), ogre(), phase="melee")
    game.do(c.Remove(target="Aria"))
    assert game.waiting == ["Bran"]
    game.do(c.Leave(how="flee"), by=BO)
    assert (game.fight.round, game.waiting) == (2, ["Ogre"])


def test_a_character_joins_once_with_its_wear():
    game = Game(ogre())
    join(game, wear={"life": 5, "quanta": 6}, at="A1")
    assert (game.at("Mage"), game.life("Mage"), game.of("Mage")["quanta"]) == ("A1", 22 - 5, 36 - 6)
    assert wear_of(game["Mage"]) == {"life": 5, "quanta": 6}
    with refused("in this fight already"):
        join(game)


def test_leaving_and_coming_back_neither_heals_nor_buys_a_strike():
    game = Game(aria(), ogre(), phase="melee")
    join(game, at="C6")
    game.do(c.Damage(target="Mage", amount="4"))
    game.strike(who="Mage")
    game.do(c.Leave(), by=BO)
    join(game, at="C6")
    assert (game.life("Mage"), game.waiting) == (18, ["Aria"])


def test_one_who_was_done_and_left_is_awaited_on_coming_back_in_a_later_phase():
    game = Game(aria(), ogre(), phase="movement")
    join(game, at="C6")
    game.do(c.Done(), by=BO)
    game.do(c.Leave(), by=BO)
    game.skip_to("melee")
    join(game, at="C6")
    assert game.waiting == ["Aria", "Mage"]


def test_a_free_party_fighter_is_claimed_and_a_reserved_one_is_not():
    game = Game(aria(player="cy"), bran("A1", player=""), ogre())
    game.do(c.Claim(), by=BO)
    assert (game["Aria"].player, game["Bran"].player) == (None, BO.user)
    with refused("no Party fighter left"):
        game.do(c.Claim(), by=ANA)


def test_the_dn_assigns_a_fighter():
    game = Game(aria(), ogre(), phase="melee foe")
    game.do(c.Assign(target="Ogre", to=BO.user))
    assert "misses" in game.ogre_strikes(by=BO, modifier=-99)


def test_the_dns_seat_moves_by_the_dn_or_a_manager():
    game = Game(aria(), ogre())
    with refused("Manage Server"):
        game.do(c.Transfer(to=ANA.user), by=ANA)
    assert "uses Manage Server" in game.do(c.Transfer(to=BO.user), by=Seat(7, manager=True))
    with refused("Only this encounter's DN"):
        game.do(c.Next())


def test_the_dn_need_not_say_which_fighter_when_only_one_stands():
    game = Game(aria(), ogre(), rat("A1", wounds=6))
    assert "**Ogre** holds" in game.do(c.Manage(action="search"))


def test_one_who_comes_back_does_so_where_they_left():
    game = Game(aria(), ogre())
    join(game, at="K9")
    game.do(c.Leave(), by=BO)
    with refused("where they left"):
        join(game, at="C6")
    join(game)
    assert game.at("Mage") == "K9"


def test_a_timed_modifier_goes_on_from_where_the_last_fight_left_it():
    sheet = MOMENT.sheets.parse({"name": "Ash", "might": 12, "modifiers": ["Blessed +1 DAR for 3"]}, Library())
    first_fight = Game(ogre())
    first_fight.do(c.Join(sheet=sheet, character="ash"), by=BO)
    first_fight.next_moment()
    second_fight = Game(ogre())
    second_fight.do(c.Join(sheet=sheet, character="ash", wear=wear_of(first_fight["Ash"])), by=BO)
    assert [modifier.rounds for modifier in second_fight["Ash"].modifiers] == [2]
