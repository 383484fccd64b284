"""Declares a slash command, giving each option its usual description and suggestions."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.files import documents
from bot.rules.refusal import Refusal
from cogs import suggest
from cogs.suggest import Suggester

Callback = TypeVar("Callback", bound=Callable[..., Any])
About = str | tuple[str, Suggester]
Modifier = app_commands.Range[int, -99, 99]
Rounds = app_commands.Range[int, 0, 999]
ANYWHERE = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True)
FOR_ANYONE = app_commands.AppInstallationType(guild=True, user=True)

_USUAL: dict[str, About] = {
    "as_": ("Which fighter, if you play several", suggest.own_fighters),
    "rolled": "Faces rolled by hand, in order, such as 14 3 4",
    "say": "A line said in character",
    "modifier": "Added to your value: a plus helps",
    "rules": ("The rule system", suggest.systems),
    "preset": ("A set of switches", suggest.presets),
    "character": ("Which of your characters; the one in use if left out", suggest.characters),
    "secret": ("Who sees the result: me, dn (and me), or blind (only the DN)", suggest.words("me", "dn", "blind")),
    "format": ("The kind of file", suggest.words("toml", "json", "csv")),
}


def options(**about: About) -> Callable[[Callback], Callback]:
    def decorate(callback: Callback) -> Callback:
        for name in list(inspect.signature(callback).parameters)[2:]:
            given = about.get(name) or _USUAL[name]
            text, suggester = given if isinstance(given, tuple) else (given, None)
            app_commands.describe(**{name: text})(callback)
            if name.endswith("_"):
                app_commands.rename(**{name: name[:-1]})(callback)
            if suggester:
                app_commands.autocomplete(**{name: suggest.answering(suggester)})(callback)
        return callback

    return decorate


def anywhere(callback: Callback) -> Callback:
    """Also in DMs, and as a member's own app."""
    app_commands.allowed_installs(guilds=True, users=True)(callback)
    app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(callback)
    return callback


async def fetch(file: discord.Attachment, limit: int = documents.MAX_BYTES) -> tuple[str, bytes]:
    documents.validate_size(file.size, limit)
    try:
        return file.filename, await file.read()
    except discord.HTTPException:
        raise Refusal("Discord would not hand over that file. Attach it again.") from None
