"""Pages a menu whose options must each be rehearsed, without rehearsing thousands of them for one tap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Generic, TypeVar

from bot.chat import controls
from bot.chat.component_ids import ComponentId
from bot.chat.controls import MAX_MENU_OPTIONS, Choice
from bot.chat.post import Control

# The most candidates that are rehearsed for one menu. It is a whole number of pages.
MAX_REHEARSALS = 3 * MAX_MENU_OPTIONS

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """The legal options on one page of a menu."""

    options: list[T]
    number: int  # counted from 0
    count: int  # how many pages the menu has, which is at least one

    def menu(
        self,
        placeholder: str,
        to_choice: Callable[[T], Choice],
        component_id: ComponentId,
        extras: Sequence[Choice] = (),
    ) -> list[Control]:
        """Return a row that holds this page, and then `extras`, as a menu. The row is empty if there is neither."""
        if self.count > 1:
            placeholder += f" (page {self.number + 1} of {self.count})"
        return controls.menu(placeholder, [*map(to_choice, self.options), *extras], component_id)


def legal_page(
    candidates: Sequence[T], verify: Callable[[T], T | None], number: int, *, size: int = MAX_MENU_OPTIONS
) -> Page[T]:
    """Return one page of the candidates that are legal. Pages count from 0, and wrap round after the last.

    `verify` returns the option to show for a candidate, or None if the rules refuse it. A short menu is verified whole,
    so its pages are full. A long one is cut into pages first, so a page may have gaps, and one that is all gaps gives
    way to the next. Either way, every legal candidate is on some page.
    """

    def legal_among(some: Sequence[T]) -> list[T]:
        return [option for option in map(verify, some) if option is not None]

    if len(candidates) <= MAX_REHEARSALS:
        pages = _cut_into_pages(legal_among(candidates), size)
        number %= len(pages)
        return Page(list(pages[number]), number, len(pages))
    pages = _cut_into_pages(candidates, size)
    for skipped in range(MAX_REHEARSALS // MAX_MENU_OPTIONS):
        later_number = (number + skipped) % len(pages)
        if options := legal_among(pages[later_number]):
            return Page(options, later_number, len(pages))
    return Page([], number % len(pages), len(pages))


def _cut_into_pages(options: Sequence[T], size: int) -> list[Sequence[T]]:
    count = max(1, ceil(len(options) / size))
    return [options[number * size : (number + 1) * size] for number in range(count)]
