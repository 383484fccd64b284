"""The worked examples in `docs/architecture.md` run, and the files that it names exist."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

import cogs
from bot import app
from bot.chat import component_ids
from bot.rules import commands, dispatch
from bot.rules.common import events, wording
from bot.rules.events import EVENT_TYPES
from bot.rules.moment import strike_options
from bot.rules.moment.system import MomentSystem
from bot.rules.systems import SYSTEMS
from cogs.routing import HANDLERS
from tests.rules.moment import game as moment
from tests.support.game import Game

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
OPTION, BUTTON_ID, COG, COG_TEST, COMMAND, EVENT, MESSAGE, RULE = re.findall(
    r"```(?:python|text)\n(.*?)```", PAGE, re.DOTALL
)


def run_at_end_of(module, source):
    """Run the source as if it stood at the end of the module, and return the names that it then has."""
    names = dict(vars(module))
    exec(source, names)
    return names


def test_the_files_that_it_names_exist():
    paths = re.findall(r"`((?:bot|cogs|tests|docs|migrations)/[\w/.-]*)`", PAGE)
    assert len(paths) > 30
    to_be_written = {"cogs/tally.py", "docs/rules/KEY.md"}
    assert [path for path in paths if path not in to_be_written and not (ROOT / path).exists()] == []


def test_the_strike_option_is_offered_with_its_odds(monkeypatch):
    monkeypatch.setitem(strike_options.OPTIONS, "lunge", None)  # so that it is taken out again afterwards
    run_at_end_of(strike_options, OPTION)
    monkeypatch.setitem(SYSTEMS, "moment", MomentSystem())
    odds = moment.Game(moment.aria(), moment.ogre(), phase="melee", lunge=True).offers()["Lunge: Ogre"].chances
    # Aria needs 14 − 2. A hit does 2d6 + 3, with 3 for Might and 1d6 for the lunge, less DAR 2.
    assert (odds.hit, odds.damage) == pytest.approx((0.6, 0.6 * (7 + 3 + 3 + 3.5 - 2)))


async def test_the_command_and_its_button_pass_their_test(monkeypatch, tmp_path):
    if hasattr(cogs, "tally"):
        pytest.skip("The example has been added to the bot, where its own test covers it.")
    share_tally = run_at_end_of(component_ids, BUTTON_ID)["ShareTally"]
    monkeypatch.setattr(component_ids, "ShareTally", share_tally, raising=False)
    monkeypatch.setitem(sys.modules, "tally", ModuleType("tally"))
    try:
        tally_cog = run_at_end_of(sys.modules["tally"], COG)["TallyCommands"]
        monkeypatch.setattr(app, "COGS", (*cogs.COGS, tally_cog))
        async with Game(tmp_path) as table:
            await run_at_end_of(sys.modules["tally"], COG_TEST)["test_a_tally_can_be_shared"](table)
    finally:
        HANDLERS.pop(share_tally.action, None)


def test_the_action_is_a_step_that_is_told(monkeypatch):
    if hasattr(commands, "Salute"):
        pytest.skip("The example has been added to the bot, where its own test covers it.")
    monkeypatch.setattr(commands, "Salute", run_at_end_of(commands, COMMAND)["Salute"], raising=False)
    try:
        monkeypatch.setattr(events, "Saluted", run_at_end_of(events, EVENT)["Saluted"], raising=False)
        monkeypatch.setitem(wording.MESSAGES, *eval(f"{{{MESSAGE}}}", vars(wording)).popitem())
        monkeypatch.setitem(dispatch._SHARED_ACTS, commands.Salute, run_at_end_of(dispatch, RULE)["salute"])
        told = moment.Game(moment.aria(), moment.ogre()).act(commands.Salute, target="og", say="Well met.")
        assert told == "💬 **Aria**: “Well met.”\n**Aria** salutes **Ogre**."
    finally:
        EVENT_TYPES.pop("saluted", None)
