"""Choosing what goes into each room."""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil, sqrt
from typing import NamedTuple, TypeVar

from bot.rules import items
from bot.rules.api import AnyFight, AnySystem
from bot.rules.belongings import Item
from bot.rules.context import ActionContext, AnyContext, trial_dice
from bot.rules.dice import Below
from bot.rules.dungeon.model import MAX_LOOT, MAX_SLEEPERS, Loot
from bot.rules.grid.hexes import Hex
from bot.rules.models import Library
from bot.rules.refusal import Refusal
from bot.rules.state import MAX_FIGHTERS, MAX_PARTY_MEMBERS, Seat
from bot.rules.stocking import layout, strength
from bot.rules.stocking.commands import RoomStock, Stock
from bot.rules.stocking.filling import make_monster
from bot.rules.stocking.layout import Site

T = TypeVar("T")

# The weights, as `strength` defines them, that the hardest room is given in turn until the Party would probably win.
HARDEST_WEIGHTS = (0.85, 0.7, 0.5, 0.25)
MAX_STOCKED_FOES = 90
_MAX_GUARDED_ROOMS = 16
_MAX_KINDS_WEIGHED = 40  # of the library's monsters, drawn by lot
_MAX_GROUP = 6  # foes in a room, or as many as the party if it is larger
# The other rooms weigh from the first of these shares of the hardest, at the entrance, to the second.
_NEAR_SHARE, _FAR_SHARE = 0.4, 0.8
# The squares of their weights, which are the health that they cost, come to at most this for each rest and the start.
_WEAR_PER_REST = 0.5
# A kind of monster leads a room only if a full group of it would come to this share of the room's weight.
_MIN_FILL = 0.7
_GOLD_PER_WEIGHT = 60  # for each of the party
# Monsters belong together if their names begin with the same word, or with words that are in one of these.
_BANDS = (
    {"goblin", "wolf"},
    {"orc", "goblin", "ogre", "troll"},
    {"skeleton", "zombie", "ghoul", "wight"},
    {"bandit", "cutthroat", "crossbowman", "warlock"},
    {"kobold", "rat"},
)
# The entries of the gear shelves that nobody would call a find.
_NOT_LOOT = {"fists", "claws", "cane", "rock", "bottle", "flask", "normal clothing", items.NO_ARMOR}


class _Kind(NamedTuple):
    """A monster of the library."""

    name: str
    weight: float

    def belongs_with(self, other: "_Kind") -> bool:
        words = {self.name.split()[0].casefold(), other.name.split()[0].casefold()}
        return len(words) == 1 or any(words <= band for band in _BANDS)


def _total(group: Sequence[_Kind]) -> float:
    return sum(kind.weight for kind in group)


class Planner:
    """Draws up the stock for a dungeon whose Party side is the party to suit. `below` is its source of chance."""

    def __init__(self, system: AnySystem, fight: AnyFight, library: Library, below: Below) -> None:
        layout.require_can_stock(fight)
        self._system = system
        self._fight = fight
        self._library = library
        self._below = below
        self._party = [fighter for fighter in fight.fighters.values() if fighter.side == "party" and fighter.life]
        self._sites = layout.sites(fight)
        if not self._sites:
            raise Refusal(
                "No room is left to stock: each is in sight of the entrance, has been seen, or has foes. Add monsters "
                "from the panel."
            )
        self._kinds = self._weigh_library()

    def plan(self, hardest_weight: float) -> Stock:
        """Return the stock in which the last room weighs at most this much, unless even the weakest monster is more."""
        *others, last = self._sites
        foes_left, piles_left = self._allowance()
        weakest = min(self._kinds, key=lambda kind: kind.weight)
        hardest = (self._choose_group(last, hardest_weight, is_last=True) or [weakest])[:foes_left]
        foes_left -= len(hardest)
        last_gold = self._gold(_total(hardest))
        hoard = [
            Item("gold", 2 * last_gold),
            *self._draw_item("potion"),
            *self._draw_item("potion"),
            *self._draw_gear(),
        ]
        stocks = [self._arrange(last, hardest, hoard if piles_left else [])]
        budgets = self._budgets(others, _total(hardest))
        for site in others:
            group = self._choose_group(site, budgets.get(site.room.name, 0), is_last=False)[:foes_left]
            foes_left -= len(group)
            has_room_for_loot = sum(stock.loot is not None for stock in stocks) < piles_left
            pile = self._draw_loot(group, last_gold) if has_room_for_loot else []
            if group or pile:
                stocks.append(self._arrange(site, group, pile))
        return Stock(rooms=tuple(stocks))

    def _allowance(self) -> tuple[int, int]:
        """Return how many more foes, and piles of loot, the dungeon can take."""
        fight = self._fight
        assert fight.dungeon is not None
        limit = MAX_SLEEPERS if fight.dungeon.has_sleepers else MAX_FIGHTERS - MAX_PARTY_MEMBERS
        foes = min(MAX_STOCKED_FOES, limit - len(layout.all_foes(fight)))
        if foes < 1:
            raise Refusal("This dungeon has as many foes as it can hold. Remove some first.")
        return foes, max(0, MAX_LOOT - len(fight.dungeon.loot))

    # Chance

    def _pick(self, choices: Sequence[T]) -> T:
        return choices[self._below(len(choices))]

    def _draw(self, choices: Sequence[T], count: int) -> list[T]:
        """Return so many different ones of the choices, or all of them if there are fewer, in any order."""
        remaining = list(choices)
        return [remaining.pop(self._below(len(remaining))) for _ in range(min(count, len(remaining)))]

    def _is_lucky(self, percent: int) -> bool:
        return self._below(100) < percent

    # Monsters

    def _weigh_library(self) -> list[_Kind]:
        """Return the monsters with their weights, leaving out any that this fight's switches would refuse."""
        fight = self._fight
        ctx: AnyContext = ActionContext(self._system, fight, Seat(fight.dn), trial_dice(), self._library)
        kinds = []
        for name in self._draw(self._library.names("monster"), _MAX_KINDS_WEIGHED):
            with suppress(Refusal):
                monster = make_monster(ctx, name)
                kinds.append(_Kind(name, strength.weight(self._system, fight, self._party, monster)))
        if not kinds:
            raise Refusal("The library has no monster that this fight can take. Add some with /library add.")
        return kinds

    def _budgets(self, sites: list[Site], hardest: float) -> dict[str, float]:
        """Choose the rooms that have foes, which is one of every two, and return the weight that each may have."""
        assert self._fight.dungeon is not None
        stride = max(2, ceil(len(sites) / _MAX_GUARDED_ROOMS))
        guarded = [self._pick(sites[first : first + stride]) for first in range(0, len(sites), stride)]
        deepest = max(1, *(site.depth for site in self._sites))
        budgets = {
            site.room.name: hardest * (_NEAR_SHARE + (_FAR_SHARE - _NEAR_SHARE) * site.depth / deepest)
            for site in guarded
        }
        rests = max(0, self._fight.dungeon.rests - self._fight.progress.rests_taken)
        bearable = _WEAR_PER_REST * (rests + 1)
        wear = sum(budget**2 for budget in budgets.values())
        scale = sqrt(bearable / wear) if wear > bearable else 1
        return {name: budget * scale for name, budget in budgets.items()}

    def _choose_group(self, site: Site, budget: float, *, is_last: bool) -> list[_Kind]:
        """Return a leader and those that belong with it, who weigh at most `budget`. It is empty if none is so weak."""
        capacity = min(max(_MAX_GROUP, len(self._party)), len(site.free) // 2)
        affordable = sorted((kind for kind in self._kinds if kind.weight <= budget), key=lambda kind: -kind.weight)
        if not affordable:
            return []
        groups = [self._follow(leader, affordable, budget, capacity) for leader in affordable]
        heaviest = max(map(_total, groups))
        full_groups = [group for group in groups if _total(group) >= heaviest * _MIN_FILL]
        if is_last:
            # The groups are in the order of their leaders, and the last room deserves one of the strongest.
            return max(self._draw(full_groups[:4], 2), key=_total)
        return self._pick(full_groups)

    def _follow(self, leader: _Kind, kinds: list[_Kind], budget: float, capacity: int) -> list[_Kind]:
        """Return the leader with as many followers as fit, who are of its own kind and of at most one weaker kind."""
        follower = self._pick([kind for kind in kinds if kind.belongs_with(leader) and kind.weight <= leader.weight])
        group = [leader]
        while len(group) < capacity:
            fitting = [kind for kind in (leader, follower, follower) if _total(group) + kind.weight <= budget]
            if not fitting:
                break
            group.append(self._pick(fitting))
        return group

    # Loot

    def _gold(self, weight: float) -> int:
        return max(2, round(_GOLD_PER_WEIGHT * len(self._party) * weight))

    def _draw_item(self, *shelves: str) -> list[Item]:
        """Return one thing from these shelves, or nothing if they have none that can be an item."""
        library = self._library
        entries = [(shelf, name) for shelf in shelves for name in library.names(shelf) if name not in _NOT_LOOT]
        if entries:
            with suppress(Refusal):
                return list(items.added((), items.from_entry(library.get(*self._pick(entries)))))
        return []

    def _draw_gear(self) -> list[Item]:
        return self._draw_item(*(shelf for shelf in items.SLOTS if shelf != "potion"))

    def _draw_loot(self, group: list[_Kind], most_gold: int) -> list[Item]:
        """Return what lies in a room other than the last. Most guarded rooms have something, and a few of the rest."""
        if not self._is_lucky(70 if group else 25):
            return []
        worth = self._gold(_total(group)) if group else most_gold // 5
        pile = [Item("gold", 1 + worth // 4 + self._below(1 + worth // 4))]
        if self._is_lucky(50):
            pile += self._draw_item("potion")
        if self._is_lucky(15):
            pile += self._draw_gear()
        return pile

    def _arrange(self, site: Site, group: list[_Kind], pile: list[Item]) -> RoomStock:
        places: list[Hex] = self._draw(list(site.free), len(group) + 1)
        loot_at = places.pop()
        loot = Loot(loot_at, items.added((), *pile), self._pick(("Chest", "Coffer", "Sack", "Strongbox")))
        monsters = tuple((kind.name, at) for kind, at in zip(group, places, strict=True))
        return RoomStock(site.room.name, monsters, loot if pile else None)
