"""Turns a suggestion's label back into its value, because Discord's client sometimes submits the one for the other.

Nothing is remembered of what was suggested. The option's suggester is asked again, so this outlives a restart.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import discord

from bot.rules import names, visibility
from bot.rules.refusal import Refusal
from cogs.suggest.autocomplete import (
    MAX_VALUE_LENGTH,
    AutocompleteContext,
    LiveDetail,
    Suggester,
    collect_details,
    label_for,
    read_request,
)


async def parse_label(
    interaction: discord.Interaction, suggester: Suggester, text: str, options: Mapping[str, Any]
) -> str:
    """Return the value whose label `text` is, or else `text` itself. `options` holds all of the command's options."""
    if names.LABEL_SEPARATOR not in text or len(text) > MAX_VALUE_LENGTH:
        return text
    parts = text.split(names.LABEL_SEPARATOR)
    # A value can hold the separator too, so it may end at any of them.
    possible_values = [names.LABEL_SEPARATOR.join(parts[:count]) for count in range(1, len(parts))]
    try:
        request = replace(await read_request(interaction, "", options), is_parsing_label=True)
        details = await _collect_for_each(request, suggester, possible_values)
    except Refusal:
        return text
    if text in details:
        return text
    for value in reversed(possible_values):
        if value in details and label_for(value, details) == text:
            return value
    if _is_start_of_name(request, text, details):
        return text
    return next((value for value in reversed(possible_values) if isinstance(details.get(value), LiveDetail)), text)


async def _collect_for_each(request: AutocompleteContext, suggester: Suggester, texts: list[str]) -> dict[str, str]:
    """Return all that the suggester offers when each of these texts is typed."""
    all_details: dict[str, str] = {}
    for typed in texts:
        details = await collect_details(suggester, replace(request, typed=typed))
        if details and details == all_details:
            break  # This suggester takes no notice of what is typed, as most do not.
        all_details |= details
        await asyncio.sleep(0)
    return all_details


def _is_start_of_name(request: AutocompleteContext, text: str, details: Mapping[str, str]) -> bool:
    """Return whether the text, separator and all, begins a suggested value or the name of a known fighter."""
    candidates = list(details)
    if request.encounter:
        candidates += [fighter.name for fighter in visibility.known_fighters(request.encounter.fight, request.ctx.user)]
    return bool(names.find_by_prefix(text, [name for name in candidates if names.LABEL_SEPARATOR in name]))
