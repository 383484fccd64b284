"""Answering an autocomplete request."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import discord
from discord.app_commands import Choice

from bot.chat.context import CommandContext
from bot.rules import names
from bot.rules.api import AnySystem
from bot.rules.common import actors
from bot.rules.parsing import Library
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.systems import SYSTEMS
from bot.rules.text import fold_name, truncate
from bot.service.campaigns import Campaign
from bot.service.steps import Encounter

MOST = 25


@dataclass(frozen=True)
class AutocompleteContext:
    ctx: CommandContext
    typed: str
    filled: Mapping[str, Any]  # the other options so far
    campaign: Campaign
    encounter: Encounter | None
    system: AnySystem

    def text(self, option: str) -> str:
        return str(self.filled.get(option) or "")

    @property
    def library(self) -> Library:
        return self.campaign.libraries[self.system.key]

    @property
    def actor(self) -> Fighter | None:
        if self.encounter is None:
            return None
        try:
            fighter: Fighter = actors.find_actor(
                self.system, self.encounter.fight, self.ctx.caller.seat, self.text("as")
            )
        except Refusal:
            return None
        return fighter

    def fitting(self, values: Iterable[str]) -> list[str]:
        """Those that begin with what was typed, then those that hold it, and failing both those like it."""
        every, key = list(dict.fromkeys(values)), fold_name(self.typed)
        found = [*names.find_by_prefix(self.typed, every), *(value for value in every if key in fold_name(value))]
        return (list(dict.fromkeys(found)) or names.find_similar(self.typed, every))[:MOST]


# Values, or values with a detail to show beside each.
Found = Iterable[str] | Mapping[str, str]
Suggester = Callable[[AutocompleteContext], Found | Awaitable[Found]]


def answering(suggester: Suggester) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]:
    async def complete(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        ctx, filled = CommandContext.of(interaction), dict(iter(interaction.namespace))
        try:
            campaign = await ctx.service.campaigns.of(ctx.caller.guild)
            encounter = await ctx.service.encounters.find(ctx.caller)
            rules = names.find_exact(str(filled.get("rules") or ""), SYSTEMS) or ""
            request = AutocompleteContext(
                ctx, typed[:200], filled, campaign, encounter, await ctx.service.system_in_use(ctx.caller, rules)
            )
            found = suggester(request)
            found = await found if isinstance(found, Awaitable) else found
        except Refusal:
            return []
        details = found if isinstance(found, Mapping) else dict.fromkeys(found, "")
        values = [value for value in request.fitting(details) if 0 < len(value) <= 100]
        return [
            Choice(name=truncate(names.LABEL_SEPARATOR.join(filter(None, (v, details[v]))), 95), value=v)
            for v in values
        ]

    return complete
