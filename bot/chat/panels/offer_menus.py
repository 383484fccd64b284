"""Turns a fighter's offers into menus, for the panels that list what it may do."""

from collections.abc import Mapping, Sequence

from bot.chat import component_ids as ids
from bot.chat.controls import MAX_MENU_OPTIONS, Choice
from bot.chat.panels import crowds
from bot.chat.panels.paging import Page, legal_page
from bot.rules import prompt
from bot.rules.api import AnyFight, Offer
from bot.rules.commands import Command, Move, SetPlan
from bot.rules.dungeon.offers import LEADING, Gait
from bot.rules.models import Library
from bot.rules.state import Fighter
from bot.rules.view import FighterLine, View


class OfferMenus:
    """One fighter's offers as one viewer may know them. Only those that a menu needs are rehearsed."""

    def __init__(
        self, fight: AnyFight, fighter: Fighter, viewer: int, viewer_view: View, library: Library, gait: Gait = LEADING
    ) -> None:
        self._fight = fight
        self._fighter = fighter
        self._viewer = viewer
        self._library = library
        self._candidates = list(prompt.candidates(fight, fighter, library, gait))
        self.lines_by_name = {line.name: line for line in viewer_view.lines}

    def leave_out(self, command: Command) -> None:
        """Keep a command out of the menus, as for one that has a button."""
        self._candidates = [offer for offer in self._candidates if offer.command != command]

    def page(self, groups: Sequence[str], number: int, *, size: int = MAX_MENU_OPTIONS) -> Page[Offer]:
        """Return one page of the legal offers in these groups."""
        return legal_page(
            [offer for offer in self._candidates if offer.group in groups], self._verify, number, size=size
        )

    def _verify(self, offer: Offer) -> Offer | None:
        crowds.checkpoint()
        return prompt.verify(self._fight, self._fighter, offer, self._library)

    def to_choice(self, offer: Offer) -> Choice:
        """Work out a legal offer's odds, and return it as an option of a menu."""
        crowds.checkpoint()
        return offer_choice(prompt.with_chances(self._fight, self._fighter, offer, self._viewer), self.lines_by_name)


def offer_choice(offer: Offer, lines_by_name: Mapping[str, FighterLine]) -> Choice:
    """Return an offer as an option of a menu: its target's emoji, its label, and beneath that its odds.

    The odds are followed by the target's health, unless that is only the word "unhurt".
    """
    target = lines_by_name.get(target_of(offer.command))
    details = [prompt.odds_text(offer.chances), offer.detail]
    if target and offer.chances and target.health != "unhurt":
        details.append(target.health)
    emoji = offer.emoji or (target.emoji if target else "")
    return Choice(offer.label, ids.short_key(offer.command), " · ".join(filter(None, details)), emoji=emoji)


def target_of(command: Command) -> str:
    """Return whom or what a command is aimed at, or "" if it has no aim."""
    if isinstance(command, SetPlan) and command.plan:
        return command.plan.strike or command.plan.target or command.plan.move
    return command.to if isinstance(command, Move) else getattr(command, "target", "")
