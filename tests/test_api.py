"""What `docs/api.md` promises to programs."""

import importlib
import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest

from bot.rules import codec, commands, dice, engine, prompt, scenario, view
from bot.rules.refusal import Refusal
from bot.rules.state import Plan, Seat

PAGE = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
LISTED = {
    module: re.findall(r"`(\w+)`", names) for module, names in re.findall(r"^\| `(\w+)` \| (`[^|]+)\|.*\|$", PAGE, re.M)
}


def test_the_program_prints_what_the_page_says(capsys):
    program, printed = re.findall(r"```(?:python|text)\n(.*?)```", PAGE, re.DOTALL)
    exec(program, {})
    assert capsys.readouterr().out == printed


def test_every_listed_name_exists_and_is_documented():
    assert len(LISTED) == 10
    for module, names in LISTED.items():
        for name in names:
            value = getattr(importlib.import_module(f"bot.rules.{module}"), name)
            if inspect.isfunction(value) or inspect.isclass(value):
                # A dataclass with no docstring is given its signature as one.
                assert value.__doc__ and not value.__doc__.startswith(f"{name}("), name
    assert sorted(LISTED["dice"]) == sorted(dice.__all__)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (engine.apply, "fight command seat below rolled library"),
        (engine.Outcome, "fight events faces discreet takes_back"),
        (scenario.build, "system data dn library under over"),
        (view.view, "fight viewer"),
        (prompt.offers, "fight fighter viewer library"),
        (codec.dump, "fight"),
        (codec.load, "rules version state"),
        (codec.dump_events, "events"),
        (codec.load_events, "stored"),
        (Seat, "user name manager"),
        (Refusal, "message spot"),
        (dice.roll, "text dice macros"),
        (dice.odds, "text macros"),
        (dice.Dice, "below rolled"),
    ],
)
def test_arguments_keep_their_names_and_order(function, arguments):
    promised = arguments.split()
    assert list(inspect.signature(function).parameters)[: len(promised)] == promised


# Each command of the first release, with the fields that it adds to its base.
RELEASED_COMMANDS = """
    Act: actor say; Strike: target weapon option second_target push advance modifier; Defend: against
    Move: to pace face stance climb spend more; Cast: spell target push modifier; Parley: fast_talk; Done: until
    Manage: action target item note check modifier; Leave: how; SetPlan: plan; Away: away; Claim: name; Transfer: to
    Join: sheet character wear at; Direction:; Begin:; Next: to; SetOptions: values preset; Pause:; Resume:; End:
    Timeout:; Override: target; Add: entry; Damage: amount; Heal: amount; SetValue: stat value; Place: at face
    SetCondition: condition rounds remove; SetModifier: name stat amount rounds; Remove:; Hide:; Reveal:; Assign: to
    Morale: modifier; Ambush: modifier; AnswerParley: answer modifier; Terrain: kind hexes; Auto: tactic once
"""


def test_commands_and_plans_keep_their_fields():
    for name, promised in re.findall(r"(\w+):([\w ]*)", RELEASED_COMMANDS):
        assert set(promised.split()) <= {field.name for field in fields(getattr(commands, name))}, name
    plan_fields = {"move", "strike", "weapon", "option", "cast", "target", "otherwise", "say", "standing", "round"}
    assert plan_fields <= {field.name for field in fields(Plan)}
