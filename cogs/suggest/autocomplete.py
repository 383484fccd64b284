"""Turns a suggester into the callback that answers Discord's autocomplete requests."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import discord
from discord.app_commands import Choice

from bot.chat.context import CommandContext
from bot.chat.panels import crowds
from bot.rules import names
from bot.rules.api import AnySystem
from bot.rules.common import actors
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.rules.systems import SYSTEMS
from bot.rules.text import fold_name, truncate
from bot.service.campaigns import Campaign
from bot.service.steps import Encounter

# These two are Discord's limits.
_MAX_CHOICES = 25
MAX_VALUE_LENGTH = 100
# Discord's limit is 100, but it may count an emoji as two.
_MAX_LABEL_LENGTH = 95
# With less room than this, a label has no detail.
_MIN_DETAIL_LENGTH = 2
# Anything typed beyond this is ignored, to keep matching quick.
_MAX_TYPED_LENGTH = 200


class LiveDetail(str):
    """A detail that changes as the fight goes on, so that a label may come back with an earlier one."""


@dataclass(frozen=True)
class AutocompleteContext:
    """What a suggester is told about one autocomplete request."""

    ctx: CommandContext
    typed: str  # What the member has typed so far in the option that is being completed.
    options: Mapping[str, Any]  # The options that are filled in so far, by the names that Discord shows.
    campaign: Campaign
    encounter: Encounter | None  # The fight that is going on in the channel, if there is one.
    system: AnySystem  # The one that the option `rules` names, or else the one in use here.
    # The values are wanted only to find which one a submitted label stands for, so slow details can be left out.
    is_parsing_label: bool = False

    def option_text(self, name: str) -> str:
        """Return what one of the command's options holds so far, or "" if it is not filled in."""
        return str(self.options.get(name) or "")

    @property
    def library(self) -> Library:
        """The server's library for the rule system."""
        return self.campaign.libraries[self.system.key]

    @property
    def actor(self) -> Fighter | None:
        """The fighter that the command would act as, or None if there is none or it is not clear which."""
        if self.encounter is None:
            return None
        try:
            fighter: Fighter = actors.find_actor(
                self.system, self.encounter.fight, self.ctx.caller.seat, self.option_text("as")
            )
        except Refusal:
            return None
        return fighter

    def best_matches(self, values: Iterable[str]) -> list[str]:
        """Return the values that best match what was typed, up to as many as Discord shows.

        Those that begin with it come first, and then those that contain it. If none does either, those that are spelt
        like it are returned.
        """
        candidates = _without_repeats(values)
        typed_key = fold_name(self.typed)
        beginning = names.find_by_prefix(self.typed, candidates)
        containing = [value for value in candidates if typed_key in fold_name(value)]
        matches = _without_repeats(beginning + containing) or names.find_similar(self.typed, candidates)
        return matches[:_MAX_CHOICES]


# Either plain values, or a mapping from each value to a detail that is shown beside it.
Suggestions = Iterable[str] | Mapping[str, str]
Suggester = Callable[[AutocompleteContext], Suggestions | Awaitable[Suggestions]]
AutocompleteCallback = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]


def as_autocomplete(suggester: Suggester) -> AutocompleteCallback:
    """Return a discord.py autocomplete callback that offers the best matches among a suggester's values."""

    async def complete(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        try:
            # A namespace answers to any attribute, even `keys`, so without `iter` it would be taken for a mapping.
            request = await read_request(interaction, typed, dict(iter(interaction.namespace)))
            details = await collect_details(suggester, request)
        except Refusal:
            return []
        return [
            Choice(name=label_for(value, details), value=value)
            for value in request.best_matches(details)
            if 0 < len(value) <= MAX_VALUE_LENGTH
        ]

    return complete


async def collect_details(suggester: Suggester, request: AutocompleteContext) -> dict[str, str]:
    """Call a suggester, and return the detail of each of its values."""
    if request.encounter:
        suggestions = await crowds.work_out(request.encounter.fight, partial(suggester, request))
    else:
        suggestions = suggester(request)
    if isinstance(suggestions, Awaitable):
        suggestions = await suggestions
    return details_by_value(suggestions)


def label_for(value: str, details: Mapping[str, str]) -> str:
    """Return the label of one of these values. Only its detail is ever cut short, so it always tells the value."""
    room = _MAX_LABEL_LENGTH - len(value) - len(names.LABEL_SEPARATOR)
    if room < _MIN_DETAIL_LENGTH:
        return value
    label = join_label(value, truncate(" ".join(details[value].split()), room))
    # A label that spelt another value would be taken for that one.
    return value if label in details else label


def details_by_value(suggestions: Suggestions) -> dict[str, str]:
    """Return suggestions of either form as a mapping, in which a plain value has an empty detail."""
    if isinstance(suggestions, Mapping):
        return dict(suggestions)
    return dict.fromkeys(suggestions, "")


def join_label(*parts: str) -> str:
    """Join the parts of a suggestion's label, leaving out those that are empty."""
    return names.LABEL_SEPARATOR.join(part for part in parts if part)


async def read_request(interaction: discord.Interaction, typed: str, options: Mapping[str, Any]) -> AutocompleteContext:
    """Gather what a suggester is told."""
    ctx = CommandContext.of(interaction)
    campaign = await ctx.service.campaigns.get(ctx.caller.guild)
    encounter = await ctx.service.encounters.get_live(ctx.caller)
    rules = names.find_exact(str(options.get("rules") or ""), SYSTEMS) or ""
    system = await ctx.service.system_in_use(ctx.caller, rules)
    return AutocompleteContext(ctx, typed[:_MAX_TYPED_LENGTH], options, campaign, encounter, system)


def _without_repeats(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))
