"""Tests the decorator that describes a command's options."""

import pytest
from discord import app_commands
from discord.ext.commands import Cog

from cogs import suggest
from cogs.options import options


def test_an_option_takes_its_own_description_or_else_the_shared_one():
    class Example(Cog):
        @app_commands.command(description="Ward off an opponent")
        @options(against=("Which opponent", suggest.opponents), rules="Which game")
        async def ward(self, interaction, against: str, rules: str = "", as_: str = ""): ...

    assert [(option.display_name, option.description, option.autocomplete) for option in Example.ward.parameters] == [
        ("against", "Which opponent", True),
        ("rules", "Which game", False),
        ("as", "Which fighter, if you play several", True),
    ]


def test_a_forgotten_description_fails_and_says_what_to_add():
    async def taunt(self, interaction, insult: str): ...

    with pytest.raises(TypeError, match=r'`insult` of .*taunt has no description\. Add insult="What it is for"'):
        options()(taunt)


def test_a_description_of_no_option_fails_and_says_so():
    async def taunt(self, interaction, say: str): ...

    with pytest.raises(TypeError, match=r"describes `sya`, but .*taunt has no such parameter"):
        options(sya="What you shout")(taunt)
