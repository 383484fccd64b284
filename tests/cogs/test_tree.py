"""Tests the whole command tree: no released name goes, each is in the manual, and each option takes any input."""

import random
import re
from pathlib import Path

import pytest
from discord import AppCommandOptionType as OptionType
from discord import app_commands

from cogs.routing import HANDLERS
from tests.cogs.fighters import FIGHTERS_BY_RULES

ROOT = Path(__file__).parents[2]
NAMES_FILE = "tests/fixtures/names.txt"
MANUAL_FILE = "docs/commands.md"
AWKWARD_TEXTS = [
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
PLAUSIBLE_TEXTS = ["1", "2", "2d6", "C4", "life=3"]
VALUES_BY_TYPE = {
    OptionType.boolean: ["true", "false"],
    OptionType.integer: [0, 1, 3, -2, 99],
    OptionType.user: ["ana", "dn"],
}


def slash_commands(table):
    """Return every command that a member can give, which leaves out the groups that hold them."""
    return [command for command in table.bot.tree.walk_commands() if isinstance(command, app_commands.Command)]


def public_names(table):
    """Return the lines that `NAMES_FILE` should hold: one for each command, option and component action."""
    names = {f"tap {action}" for action in HANDLERS}
    for command in slash_commands(table):
        required = " ".join(option.display_name for option in command.parameters if option.required)
        names.add(f"/{command.qualified_name} requires: {required}".strip())
        for option in command.parameters:
            names.add(f"/{command.qualified_name} {option.display_name} {option.type.name}")
    return names


def manual_row(command):
    """Return a command's row for a table in the manual, where required options are in bold."""
    options = ", ".join(
        f"**`{option.display_name}`**" if option.required else f"`{option.display_name}`"
        for option in command.parameters
    )
    return f"| `/{command.qualified_name}` | {options} | {command.description}. |"


def fail_with_lines(instruction, lines):
    """Fail if there are any lines, and print them in full under the instruction, ready to be copied."""
    if lines:
        pytest.fail("\n".join([instruction, "", *sorted(lines)]), pytrace=False)


async def test_no_command_option_or_button_has_gone_and_no_option_has_become_required(table):
    released = set((ROOT / NAMES_FILE).read_text().splitlines())
    fail_with_lines(
        f"These lines of {NAMES_FILE} do not match the bot. What has been released cannot be removed, renamed, given "
        "another type or made required, so put it back. Delete a line only if it was never released.",
        released - public_names(table),
    )


async def test_every_command_option_and_button_is_in_the_list_of_names(table):
    released = set((ROOT / NAMES_FILE).read_text().splitlines())
    fail_with_lines(f"Add these lines to {NAMES_FILE}, in alphabetical order:", public_names(table) - released)


async def test_the_manual_lists_every_command_with_its_options(table):
    manual = (ROOT / MANUAL_FILE).read_text(encoding="utf-8")
    rows = re.findall(r"^\| `/([\w -]+)` \|([^|]*)\|", manual, re.MULTILINE)
    listed_options = {name: re.findall(r"`(\w+)`", options) for name, options in rows}
    commands = {command.qualified_name: command for command in slash_commands(table)}
    missing_rows = []
    for name, command in commands.items():
        if listed_options.get(name) != [option.display_name for option in command.parameters]:
            missing_rows.append(manual_row(command))
    fail_with_lines(
        f"Add these rows to the tables in {MANUAL_FILE}, in place of any old row for the same command:", missing_rows
    )
    fail_with_lines(
        f"The bot has no such commands. Remove their rows from {MANUAL_FILE}, or list their cog in cogs/__init__.py:",
        [f"/{name}" for name in listed_options if name not in commands],
    )


async def test_every_command_and_option_has_a_description(table):
    # This is what discord.py puts where there is no description.
    placeholder = "…"
    fixes = []
    for command in slash_commands(table):
        method = f"{command.callback.__module__}.{command.callback.__qualname__}"
        if command.description == placeholder:
            fixes.append(f'{method}: add description="What it does" to its @app_commands.command(...).')
        if any(option.description == placeholder for option in command.parameters):
            fixes.append(f"{method}: put @options(...), from cogs/options.py, under its @app_commands.command(...).")
    fail_with_lines("Descriptions are missing:", fixes)


@pytest.mark.parametrize("rules", [None, *FIGHTERS_BY_RULES])
async def test_every_option_suggests_something_that_discord_takes(table, rules):
    if rules:
        await table.fight(*FIGHTERS_BY_RULES[rules], rules=rules)
    await table.do("ana", "/character create name:Ash")
    suggestion_count = 0
    for command in slash_commands(table):
        option_names = [option.display_name for option in command.parameters if option.autocomplete]
        for option_name in option_names:
            for member, typed in (("ana", ""), ("dn", "o"), ("bo", "“*@" * 40)):
                suggestion_count += len(await table.suggest(member, f"/{command.qualified_name}", option_name, typed))
    assert suggestion_count > 200


async def random_line(table, rng, member, command):
    """Return a command as a member would type it, with its required options and some of the others filled at random."""
    name = f"/{command.qualified_name}"
    filled_options = []
    for option in command.parameters:
        if option.type is OptionType.attachment:
            continue
        if not option.required and rng.random() >= 0.25:
            continue
        values = VALUES_BY_TYPE.get(option.type)
        if option.autocomplete and rng.random() < 0.8:
            suggestions = await table.suggest(member, name, option.display_name)
            values = list(suggestions.values())
        value = rng.choice(values or AWKWARD_TEXTS + PLAUSIBLE_TEXTS)
        filled_options.append(f'{option.display_name}:"{value}"')
    return f"{name} {' '.join(filled_options)}"


@pytest.mark.parametrize("rules", FIGHTERS_BY_RULES)
async def test_any_command_with_any_options_is_answered_and_logs_no_error(table, rules):
    rng = random.Random(rules)
    # These are slow, need a file, or would unseat the DN.
    skipped = ("forecast", "transfer", "odds", "import")
    commands = [command for command in slash_commands(table) if command.name not in skipped]
    accepted = set()
    for _ in range(900):
        if await table.state() is None:
            # A party that was made at random may play by the other rules, or have another DN.
            for member in ("dn", "ana"):
                if await table.party():
                    await table.type(member, "/party disband")
            await table.fight(*FIGHTERS_BY_RULES[rules], rules=rules)
        command = rng.choice(commands)
        member = rng.choice(["dn", "dn", "ana"])
        outcome = await table.type(member, await random_line(table, rng, member, command))
        if outcome.ok:
            accepted.add(command.qualified_name)
    assert len(accepted) > len(commands) * 0.6
