"""The public names: none may go, each is in the manual, and each option takes whatever is typed."""

import random
import re
from pathlib import Path

import pytest
from discord import AppCommandOptionType as Kind
from discord import app_commands

from cogs.routing import HANDLERS
from tests.cogs.test_secrets import CAST

ROOT = Path(__file__).parents[2]


def leaves(table):
    return [c for c in table.bot.tree.walk_commands() if isinstance(c, app_commands.Command)]


async def test_no_command_option_or_button_has_gone_and_no_option_has_become_required(table):
    now = {f"tap {action}" for action in HANDLERS}
    for command in leaves(table):
        required = " ".join(p.display_name for p in command.parameters if p.required)
        now.add(f"/{command.qualified_name} requires: {required}".strip())
        now |= {f"/{command.qualified_name} {p.display_name} {p.type.name}" for p in command.parameters}
    promised = set((ROOT / "tests" / "fixtures" / "names.txt").read_text().splitlines())
    assert promised - now == set()
    assert now - promised == set(), "Add the new names to names.txt."


async def test_the_manual_lists_every_command_with_its_options(table):
    rows = re.findall(
        r"^\| `/([a-z ]+)` \|([^|]*)\|", (ROOT / "docs" / "commands.md").read_text(encoding="utf-8"), re.M
    )
    listed = {name: re.findall(r"`(\w+)`", options) for name, options in rows}
    assert listed == {c.qualified_name: [p.display_name for p in c.parameters] for c in leaves(table)}


@pytest.mark.parametrize("rules", [None, *CAST])
async def test_every_option_suggests_something_that_discord_takes(table, rules):
    if rules:
        await table.fight(*CAST[rules], rules=rules)
    await table.do("ana", "/character create name:Ash")
    offered = 0
    for command in leaves(table):
        for option in (p.display_name for p in command.parameters if p.autocomplete):
            for member, typed in (("ana", ""), ("dn", "o"), ("bo", "“*@" * 40)):
                offered += len(await table.suggest(member, f"/{command.qualified_name}", option, typed))
    assert offered > 200


ODD = [
    "",
    " ",
    "0",
    "-1",
    "１２",
    "9" * 30,
    "<@1>",
    "**",
    "`",
    "\u202e",
    "😀",
    "'; DROP TABLE steps--",
    "{x}",
    "%s",
    "a=b",
    "[[",
    "·",
    " · ",
]


@pytest.mark.parametrize("rules", CAST)
async def test_any_command_with_any_options_is_answered_and_logs_no_error(table, rules):
    chance, answered = random.Random(rules), set()
    commands = [c for c in leaves(table) if c.name not in ("forecast", "transfer", "odds", "import")]
    for _ in range(900):
        if await table.state() is None:
            await table.fight(*CAST[rules], rules=rules)
        command, member, typed = chance.choice(commands), chance.choice(["dn", "dn", "ana"]), {}
        for p in command.parameters:
            if p.type is Kind.attachment or not (p.required or chance.random() < 0.25):
                continue
            good = {Kind.boolean: ["true", "false"], Kind.integer: [0, 1, 3, -2, 99], Kind.user: ["ana", "dn"]}.get(
                p.type
            )
            if p.autocomplete and chance.random() < 0.8:
                good = list((await table.suggest(member, f"/{command.qualified_name}", p.display_name)).values())
            typed[p.display_name] = chance.choice(good or [*ODD, "1", "2", "2d6", "C4", "life=3"])
        line = f"/{command.qualified_name} " + " ".join(f'{name}:"{value}"' for name, value in typed.items())
        if (await table.type(member, line)).ok:
            answered.add(command.qualified_name)
    assert len(answered) > len(commands) * 0.6
