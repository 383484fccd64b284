"""Paths against an oracle that tries every step until nothing gets cheaper."""

import random
from itertools import pairwise

import pytest

from bot.rules.grid import paths
from bot.rules.grid.field import Field
from bot.rules.grid.hexes import distance


class Case:
    def __init__(self, seed):
        rng = random.Random(seed)
        self.all = Field(7, 6).all_hexes()
        free = rng.sample(self.all, len(self.all))
        walls, low, high, foes, allies = (
            frozenset(free.pop() for _ in range(rng.randint(0, n))) for n in (9, 6, 4, 2, 4)
        )
        self.start, self.walls, self.foes, self.taken = free.pop(), walls, foes, foes | allies
        plain, vault, clamber = rng.choice(((1, 4, 6), (2, 4, 6), (3, 2, 1)))
        self.price = {h: vault if h in low else clamber if h in high else plain for h in self.all}
        self.shaken = bool(foes) and rng.random() < 0.3
        halts = {h for h in self.all if self.nearest(h) == 1}
        self.ground = paths.Ground(
            Field(7, 6, walls, low, high), plain, vault, clamber, foes, self.taken, halts, tuple(foes) * self.shaken
        )

    def nearest(self, at):
        return min((distance(at, foe) for foe in self.foes), default=99)

    def may_step(self, a, b):
        stopped = a != self.start and self.nearest(a) == 1
        nearer = self.shaken and self.nearest(b) < self.nearest(a)
        return distance(a, b) == 1 and not (stopped or nearer or b in self.walls or b in self.foes)

    def costs(self):
        """Of every hex that can be stopped on."""
        steps = [(a, b) for a in self.all for b in self.all if distance(a, b) == 1 and self.may_step(a, b)]
        best, before = {self.start: 0}, None
        while best != before:
            before = dict(best)
            for a, b in steps:
                if a in best and best[a] + self.price[b] < best.get(b, 999):
                    best[b] = best[a] + self.price[b]
        return {at: cost for at, cost in best.items() if at not in self.taken}

    def walk(self, path):
        assert all(self.may_step(a, b) for a, b in pairwise([self.start, *path]))
        assert not path or path[-1] not in self.taken
        return sum(self.price[at] for at in path)


@pytest.mark.parametrize("seed", range(60))
def test_paths_are_legal_and_cheapest(seed):
    case = Case(seed)
    costs, budget = case.costs(), seed % 14
    within = paths.reach(case.ground, case.start, budget)
    assert within.costs == {at: cost for at, cost in costs.items() if 0 < cost <= budget}
    assert all(case.walk(within.path(at)) == cost for at, cost in within.costs.items())
    for goal in case.all:
        path = paths.cheapest_path(case.ground, case.start, goal)
        assert (None if path is None else case.walk(path)) == costs.get(goal)
        beside = paths.cheapest_path(case.ground, case.start, goal, 1)
        least = min((cost for at, cost in costs.items() if distance(at, goal) == 1), default=None)
        assert (None if beside is None else case.walk(beside)) == least
        part = paths.affordable_part(case.ground, path or [], budget)
        assert case.walk(part) <= budget and part == (path or [])[: len(part)]
