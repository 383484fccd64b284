"""How long the map takes to draw, and how large the PNG is."""

import random
import statistics
import time
from collections.abc import Sequence

from benchmarks.report import Report
from bot.chat.map import describe, draw, is_overview
from bot.chat.map.sprites import CACHE
from bot.rules.grid import hexes
from bot.rules.grid.field import Field
from bot.rules.scene import Scene, Side, Token, Trace

PARTY = ("Aria", "Borin", "Céleste", "Дмитрий", "Elowen", "Fenn")
FOES = ("Goblin", "Skeleton", "Wolf")
CONDITIONS = ("pinned", "prone", "held", "shaken", "defending", "on fire")


def make_field(dice: random.Random, columns: int, rows: int) -> Field:
    """About a sixth of it is terrain, in short lines."""
    field = Field(columns, rows)
    every = field.all_hexes()
    for _ in range(columns * rows // 18):
        start = dice.choice(every)
        end = dice.choice([at for at in every if hexes.distance(start, at) == 2])
        line = frozenset(at for at in hexes.line(start, end) if at in field)
        field = field.with_terrain(dice.choice(("wall", "wall", "low", "high")), line)
    return field


def make_scene(dice: random.Random, field: Field, fighters: int, spread: tuple[int, int]) -> Scene:
    """Everyone is somewhere new, with new health, facing and conditions, within `spread` columns and rows."""
    left, top = dice.randint(0, field.columns - spread[0]), dice.randint(0, field.rows - spread[1])
    area = [hexes.hex_at(left + column, top + row) for column in range(spread[0]) for row in range(spread[1])]
    tokens = []
    for number, at in enumerate(dice.sample([at for at in area if at not in field.walls], fighters)):
        side: Side = "party" if number < min(len(PARTY), fighters // 2) else "foe"
        name = PARTY[number] if side == "party" else f"{FOES[number % 3]} {number // 3}"
        conditions = tuple(dice.sample(CONDITIONS, dice.choice((0, 0, 0, 1, 1, 2))))
        down = number % 11 == 10
        tokens.append(Token(name, side, at, dice.randrange(6), dice.random(), down, False, number < 2, conditions))
    traces = []
    for token in dice.sample(tokens, min(4, fighters)):
        start = dice.choice([at for at in area if hexes.distance(at, token.at) == 3])
        target = min((t.at for t in tokens if t.side != token.side), key=lambda at: hexes.distance(at, token.at))
        traces.append(Trace("move", tuple(hexes.line(start, token.at))))
        traces.append(Trace(dice.choice(("hit", "miss")), (token.at, target)))
    return Scene(field, tuple(tokens), tuple(traces))


def measure(scenes: Sequence[Scene]) -> tuple[float, float, float]:
    """Median and 95th-percentile milliseconds, and the largest KB. The first third only warms up."""
    times, sizes = [], []
    for scene in scenes:
        start = time.perf_counter()
        sizes.append(len(draw(scene)) / 1000)
        times.append((time.perf_counter() - start) * 1000)
    warm = times[len(times) // 3 :]
    return statistics.median(warm), statistics.quantiles(warm, n=20)[-1], max(sizes)


def main() -> None:
    report, dice = Report("The map picture (no scene is drawn twice)"), random.Random(1)
    field = make_field(dice, 24, 16)
    first = make_scene(dice, field, 12, (12, 10))
    start = time.perf_counter()
    draw(first)
    report.note("the first picture, cold", f"{(time.perf_counter() - start) * 1000:.0f} ms")

    for work, spread, overview in (("cropped", (12, 10), False), ("whole field", (24, 16), True)):
        scenes = [make_scene(dice, field, 12, spread) for _ in range(150)]
        median, slow, size = measure([scene for scene in scenes if is_overview(scene) == overview])
        work = f"24x16, 12 fighters, {work}"
        report.check(work, f"median {median:.1f} ms, 95th percentile {slow:.1f} ms", "40 ms", median <= 40)
        report.check(work, f"at most {size:.0f} KB", "150 KB", size <= 150)

    fields = [make_field(dice, dice.randint(10, 30), dice.randint(8, 20)) for _ in range(300)]
    mixed = [make_scene(dice, one, 12, dice.choice(((10, 8), (one.columns, one.rows)))) for one in fields]
    largest = make_field(dice, 60, 60)
    crowds = [make_scene(dice, largest, 100, (60, 60)) for _ in range(30)]
    for work, scenes in (("300 different maps up to 30x20", mixed), ("60x60, 100 fighters", crowds)):
        median, slow, size = measure(scenes)
        report.note(work, f"median {median:.1f} ms, 95th percentile {slow:.1f} ms, at most {size:.0f} KB")
    for work, scenes in (("12 fighters", mixed), ("100 fighters", crowds)):
        start = time.perf_counter()
        for scene in scenes:
            describe(scene)
        report.note(f"prose, {work}", f"{(time.perf_counter() - start) * 1000 / len(scenes):.1f} ms")
    report.note("sprites cached", f"{CACHE.weight / 1e6:.1f} MB of at most {CACHE.budget / 1e6:.0f}")
    report.exit()


if __name__ == "__main__":
    main()
