"""Suggests the hexes at which a weapon or a spell that has a radius could be aimed."""

from collections.abc import Awaitable

from bot.rules import visibility
from bot.rules.commands import Cast, Strike
from bot.rules.common import areas
from bot.rules.grid import hexes
from bot.rules.refusal import Refusal
from bot.rules.text import join_words
from cogs.suggest.autocomplete import AutocompleteContext, LiveDetail, Suggester, Suggestions, details_by_value


def with_hexes(source_option: str, suggester: Suggester) -> Suggester:
    """Return a suggester that adds hexes to another's targets, if what `source_option` names has a radius.

    They are the hex that is being typed, and those that do better than any fighter. `source_option` is "weapon", or an
    option that names a spell. `suggester` must not be asynchronous.
    """

    def suggest_with_hexes(request: AutocompleteContext) -> Suggestions:
        suggestions = suggester(request)
        assert not isinstance(suggestions, Awaitable)
        try:
            return _hex_details(request, source_option) | details_by_value(suggestions)
        except Refusal:
            # What has been typed for the weapon or the spell names none.
            return suggestions

    return suggest_with_hexes


def _hex_details(request: AutocompleteContext, source_option: str) -> dict[str, str]:
    """Return whom the area would catch from each hex that is worth suggesting, by the hex's label."""
    actor = request.actor
    if request.encounter is None or actor is None or not request.encounter.fight.has_map:
        return {}
    fight = visibility.without_hidden(request.encounter.fight, actor)
    choices = request.system.choices
    typed_hex = areas.planned_hex(fight, request.typed)
    # With no hex typed, any will do to find out what has the radius.
    aim = typed_hex or hexes.label(actor.at)
    source = request.option_text(source_option)
    command = Strike(target=aim, weapon=source) if source_option == "weapon" else Cast(spell=source, target=aim)
    typed_area = choices.area(fight, actor, command)
    if typed_area is None:
        return {}
    candidates = [typed_area] if typed_hex else choices.areas(fight, actor, typed_area.blast.name)
    return {
        area.aim: LiveDetail(
            f"catches {join_words((other.name for other in area.caught), most=4) or 'nobody in sight'}"
        )
        for area in candidates
        if not area.whom
    }
