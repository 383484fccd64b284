"""Adding a strike option takes one class, and nothing else."""

import ast
import re
from pathlib import Path

import pytest

from bot.rules import codec, moment
from bot.rules.commands import Done, SetOptions
from bot.rules.moment import strike_options
from bot.rules.moment.strike_options import StrikeOption
from bot.rules.moment.system import MomentSystem
from bot.rules.systems import SYSTEMS
from tests.rules.moment.game import Game, aria, ogre, refused


class MightyBlow(StrikeOption):
    name = "mighty_blow"
    description = "harder to hit, and 1d6 more damage"
    phase = "melee"
    die_modifier = 2
    extra_damage = "1d6"


class PinningShot(StrikeOption):
    name = "pinning_shot"
    description = "a hard shot that holds its target"
    phase = "missile"
    die_modifier = 3
    condition = "held"
    condition_moments = 1


@pytest.fixture
def add_options(monkeypatch):
    """Yield a function that registers the two made-up options, as if they stood at the end of `strike_options.py`."""

    def add():
        strike_options.register(MightyBlow)
        strike_options.register(PinningShot)
        # The real system is made once, after every option has been registered.
        monkeypatch.setitem(SYSTEMS, "moment", MomentSystem())

    yield add
    for option in (MightyBlow, PinningShot):
        strike_options.OPTIONS.pop(option.name, None)


def test_a_new_option_has_a_switch_that_the_presets_set(add_options):
    add_options()
    game = Game(aria(), ogre(), phase="melee")
    switch = next(switch for switch in game.system.switches if switch.name == "mighty_blow")
    assert switch.about == "harder to hit, and 1d6 more damage"
    with refused("mighty_blow is off"):
        game.strike(option="mighty_blow")
    for preset, is_on in (("advanced", True), ("basic", False)):
        game.do(SetOptions(preset=preset))
        assert game.fight.options["mighty_blow"] is is_on


def test_a_new_option_is_off_in_a_fight_that_was_saved_before_it(add_options):
    saved = codec.dump(Game(aria(), ogre(), preset="advanced").fight)
    add_options()
    assert codec.load("moment", codec.FORMAT, saved).options["mighty_blow"] is False


def test_a_new_option_is_offered_with_its_odds(add_options):
    add_options()
    offers = Game(aria(), ogre(life=21), phase="melee", mighty_blow=True, pinning_shot=True).offers()
    assert [label for label, offer in offers.items() if offer.group == "strike"] == ["Strike Ogre", "Mighty Blow: Ogre"]
    odds = offers["Mighty Blow: Ogre"].chances
    # Aria needs 14 − 2 = 12. A hit does 2d6 + 3, Might 3 and 1d6, less DAR 2: that is 3d6 + 4, with a mean of 14.5.
    # To do 21 takes 17 or 18 on the 3d6, which is 4 ways in 216.
    assert (odds.hit, odds.damage, odds.fell) == pytest.approx((0.6, 0.6 * 14.5, 0.6 * 4 / 216))


def test_a_new_option_is_suggested_but_not_to_a_monster(add_options):
    add_options()
    game = Game(aria(), ogre(), mighty_blow=True)
    suggest = game.system.choices.suggestions
    assert suggest(game.fight, game["Aria"], "option", game.library) == ["mighty_blow"]
    assert suggest(game.fight, game["Ogre"], "option", game.library) == []


def test_a_new_option_is_rolled_and_told(add_options):
    add_options()
    game = Game(aria(), ogre(), phase="melee", mighty_blow=True)
    message = game.strike("12 3 4 5", option="mighty")
    assert "for **16**" in message and "roll 12 or less" in message
    assert "rolled 12 · damage 10 (2d6+3: 3, 4) + 3 Might + 5 Mighty Blow (1d6: 5) − 2 DAR" in message
    assert "Mighty Blow −2" in message
    assert game.life("Ogre") == 14


def test_a_new_option_can_be_planned(add_options):
    add_options()
    game = Game(aria(), ogre("C9"), mighty_blow=True)
    game.plan(strike="Ogre", move="Ogre", option="mighty blow")
    game.act(Done, who="Ogre", until="moment")
    assert [(facts["way"], facts["needs"]) for facts in game.facts("strike")] == [("melee", 12)]


@pytest.mark.parametrize(("rolled", "is_held"), [("10 1", True), ("11", False)])
def test_a_new_option_leaves_its_condition_on_a_hit(add_options, rolled, is_held):
    add_options()
    game = Game(aria(), ogre("C9"), phase="missile", pinning_shot=True)
    message = game.strike(rolled, option="pinning_shot")
    assert ("**Ogre** is **held** for this Moment and 1 more" in message) == is_held
    game.next_moment()
    assert game.has_condition("Ogre", "held") == is_held
    game.next_moment()
    assert not game.has_condition("Ogre", "held")


def strings_in(path):
    """Return the string literals of a module, other than its docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return [node.value for node in constants if isinstance(node.value, str)]


def test_no_other_module_names_an_option():
    any_name = "|".join(name.replace("_", "[_ ]") for name in strike_options.OPTIONS)
    names_an_option = re.compile(rf"(?<![a-z])({any_name})(?![a-z])", re.IGNORECASE)
    mentions = [
        (path.name, text)
        for path in Path(moment.__file__).parent.rglob("*.py")
        if path.name != "strike_options.py"
        for text in strings_in(path)
        if names_an_option.search(text)
    ]
    # Every stealth check is stored under this tag, and a tag never changes.
    assert mentions == [("events.py", "moment.bushwhack")]
