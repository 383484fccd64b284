"""Measures how long the map takes to draw, and how large the PNG is."""

import random
import statistics
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from benchmarks.heavy_inputs import noise_picture
from benchmarks.report import Report
from bot.chat.map import describe_map, draw_map, hex_width_on_screen
from bot.chat.map.sprites import SPRITE_CACHE
from bot.files.pictures import prepare_portrait
from bot.rules import commands, scenario, view
from bot.rules.engine import apply
from bot.rules.grid import hexes
from bot.rules.grid.field import PROPS, THEMES, Feature, Field
from bot.rules.grid.hexes import Hex
from bot.rules.scene import Scene, Side, Token, Trace
from bot.rules.state import Seat
from bot.rules.systems import SYSTEMS

TARGET_MS = 40
TARGET_KB = 200
MIN_HEX_WIDTH = 24  # in pixels, on a phone
PARTY = ("Aria", "Borin", "Céleste", "Дмитрий", "Elowen", "Fenn")
FOES = ("Goblin", "Skeleton", "Ogre")
EMOJI = dict(zip(PARTY + FOES, "🧙🧝🦊🦁🦉😇👺💀👹", strict=True))
CONDITIONS = ("pinned", "prone", "held", "shaken", "defending", "on fire")
DN = Seat(1)
ROOM_SPACING = 10  # in hexes; the dungeon has ten rows of ten rooms


class Measurement(NamedTuple):
    """How long a series of pictures took to draw, and the size of the largest."""

    median_ms: float
    p95_ms: float
    max_kb: float

    def describe_times(self) -> str:
        return f"median {self.median_ms:.1f} ms, 95th percentile {self.p95_ms:.1f} ms"

    def describe_size(self) -> str:
        return f"at most {self.max_kb:.0f} KB"


def make_field(rng: random.Random, columns: int, rows: int) -> Field:
    """Return a field of which about a sixth is terrain, in lines of three hexes, with six props."""
    field = Field(columns, rows, theme=rng.choice(THEMES))
    all_hexes = field.all_hexes()
    for _ in range(columns * rows // 18):
        start = rng.choice(all_hexes)
        end = rng.choice([at for at in all_hexes if hexes.distance(start, at) == 2])
        line = frozenset(at for at in hexes.line(start, end) if at in field)
        field = field.with_terrain(rng.choice(("wall", "wall", "low", "high", "water", "road")), line)
    for name in rng.sample(list(PROPS), 6):
        field = field.with_feature(Feature(name, (rng.choice(all_hexes),), PROPS[name]))
    return field


def make_scene(rng: random.Random, field: Field, fighter_count: int, spread: tuple[int, int]) -> Scene:
    """Return a scene with everyone somewhere new, in an area of `spread` columns and rows. Four have just acted."""
    columns, rows = spread
    left = rng.randint(0, field.columns - columns)
    top = rng.randint(0, field.rows - rows)
    area = [hexes.hex_at(left + column, top + row) for column in range(columns) for row in range(rows)]
    positions = rng.sample([at for at in area if at not in field.walls], fighter_count)
    party_size = min(len(PARTY), fighter_count // 2)
    tokens = [
        make_token(rng, number, "party" if number < party_size else "foe", at) for number, at in enumerate(positions)
    ]
    traces = []
    for token in rng.sample(tokens, min(4, fighter_count)):
        start = rng.choice([at for at in area if hexes.distance(at, token.at) == 3])
        opponent_hexes = [other.at for other in tokens if other.side != token.side]
        target = min(opponent_hexes, key=lambda at: hexes.distance(at, token.at))
        traces.append(Trace("move", tuple(hexes.line(start, token.at))))
        traces.append(Trace(rng.choice(("hit", "miss")), (token.at, target)))
    return Scene(field, tuple(tokens), tuple(traces))


def make_token(rng: random.Random, number: int, side: Side, at: Hex) -> Token:
    """Return a token with random conditions, facing and health. The first two are awaited, and every 11th is down."""
    kind = PARTY[number] if side == "party" else FOES[number % len(FOES)]
    number_in_name = 0 if side == "party" else number // len(FOES)
    name = f"{kind} {number_in_name}" if number_in_name else kind
    condition_count = rng.choice((0, 0, 0, 1, 1, 2))
    return Token(
        name,
        side,
        at,
        conditions=tuple(rng.sample(CONDITIONS, condition_count)),
        facing=rng.randrange(6),
        health=rng.random(),
        down=number % 11 == 10,
        awaited=number < 2,
        emoji=EMOJI[kind],
        number=number_in_name,
        big=kind == "Ogre",
    )


def milliseconds_since(start: float) -> float:
    """Return the processor time since a reading of `time.process_time`."""
    return (time.process_time() - start) * 1000


def measure(scenes: Sequence[Scene]) -> Measurement:
    """Draw each scene once. The first third only warm the caches up, so their times do not count."""
    times = []
    sizes = []
    for scene in scenes:
        start = time.process_time()
        sizes.append(len(draw_map(scene)) / 1000)
        times.append(milliseconds_since(start))
    warm_times = times[len(times) // 3 :]
    return Measurement(statistics.median(warm_times), statistics.quantiles(warm_times, n=20)[-1], max(sizes))


def report_usual_fight(report: Report, rng: random.Random) -> None:
    """Measure twelve fighters on a field of the usual size, against the targets."""
    field = make_field(rng, 24, 16)
    first_scene = make_scene(rng, field, 12, spread=(12, 10))
    start = time.process_time()
    draw_map(first_scene)
    report.note("the first picture, cold", f"{milliseconds_since(start):.0f} ms")

    for spacing, spread in (("close together", (12, 10)), ("all over the field", (24, 16))):
        scenes = [make_scene(rng, field, 12, spread) for _ in range(150)]
        measurement = measure(scenes)
        work = f"the board: 24x16, 12 fighters {spacing}"
        report.check(work, measurement.describe_times(), f"{TARGET_MS} ms", measurement.median_ms <= TARGET_MS)
        report.check(work, measurement.describe_size(), f"{TARGET_KB} KB", measurement.max_kb <= TARGET_KB)
        width = min(map(hex_width_on_screen, scenes))
        report.check(work, f"hexes of {width:.0f} px or more", f"{MIN_HEX_WIDTH} px", width >= MIN_HEX_WIDTH)

    scenes = [make_scene(rng, field, 12, (24, 16)) for _ in range(90)]
    for work, framed_scenes in (
        ("a player's own map of that", [as_first_fighter_sees(scene) for scene in scenes]),
        ("the whole of that field", [replace(scene, framing="whole") for scene in scenes]),
    ):
        measurement = measure(framed_scenes)
        report.note(work, f"{measurement.describe_times()}, {measurement.describe_size()}")


def report_portraits(report: Report, rng: random.Random) -> None:
    """Measure boards on which everyone has a portrait of their own. It is noise, which compresses worst."""
    field = make_field(rng, 24, 16)
    portraits = [prepare_portrait(noise_picture("PNG", 60, 60, seed)) for seed in range(100)]
    for count in (12, 100):
        scenes = []
        for _ in range(45):
            scene = make_scene(rng, field, count, spread=(14, 10))
            tokens = (replace(token, portrait=portraits[number]) for number, token in enumerate(scene.tokens))
            scenes.append(replace(scene, tokens=tuple(tokens)))
        work = f"the board: {count} fighters with portraits"
        start = time.process_time()
        draw_map(scenes[0])
        report.note(work, f"{milliseconds_since(start):.0f} ms when the portraits are new")
        measurement = measure(scenes)
        if count == 12:  # The target for time is that of the usual fight.
            report.check(work, measurement.describe_times(), f"{TARGET_MS} ms", measurement.median_ms <= TARGET_MS)
        else:
            report.note(work, measurement.describe_times())
        report.check(work, measurement.describe_size(), f"{TARGET_KB} KB", measurement.max_kb <= TARGET_KB)
        bare_scenes = [
            replace(scene, tokens=tuple(replace(token, portrait=b"") for token in scene.tokens)) for scene in scenes
        ]
        report.note("the same with emoji", measure(bare_scenes).describe_times())


def as_first_fighter_sees(scene: Scene) -> Scene:
    """Return the scene as the first fighter's own map, with a reach of four hexes."""
    at = scene.tokens[0].at
    reach = frozenset(other for other in scene.field.box(at, 4) if hexes.distance(at, other) <= 4)
    return replace(scene, framing="personal", focus=at, reach=reach)


def report_other_fights(report: Report, rng: random.Random) -> None:
    """Measure the picture and the prose for fields of many sizes, and for the largest fight."""
    fields = [make_field(rng, rng.randint(10, 30), rng.randint(8, 20)) for _ in range(300)]
    mixed_scenes = []
    for field in fields:
        spread = rng.choice([(10, 8), (field.columns, field.rows)])
        mixed_scenes.append(make_scene(rng, field, 12, spread))
    largest_field = make_field(rng, 100, 100)
    crowded_scenes = [make_scene(rng, largest_field, 100, spread=(100, 100)) for _ in range(30)]

    for work, scenes in (
        ("the board: 300 different maps up to 30x20", mixed_scenes),
        ("the board: 100x100, 100 fighters", crowded_scenes),
        ("the whole of that field", [replace(scene, framing="whole") for scene in crowded_scenes]),
    ):
        measurement = measure(scenes)
        report.note(work, f"{measurement.describe_times()}, {measurement.describe_size()}")
    for work, scenes in (("12 fighters", mixed_scenes), ("100 fighters", crowded_scenes)):
        start = time.process_time()
        for scene in scenes:
            describe_map(scene)
        report.note(f"prose, {work}", f"{milliseconds_since(start) / len(scenes):.1f} ms")


def label_from(left: int, top: int, column: int, row: int) -> str:
    """Return the label of the hex that is so many columns and rows from a corner."""
    return hexes.label(hexes.hex_at(left + column, top + row))


def make_dungeon() -> dict[str, object]:
    """Return a scenario of 100 rooms on 100x100 hexes, with six in the Party.

    Open doors join each row of rooms. The Party has the lowest row to itself, and a foe sleeps in every other room.
    """
    floor, rooms, doors, loot, foes = [], [], [], [], []
    for top in range(0, hexes.MAX_SIDE, ROOM_SPACING):
        for left in range(0, hexes.MAX_SIDE, ROOM_SPACING):
            place = partial(label_from, left, top)
            name = f"Room {len(rooms) + 1}"
            rooms.append({"name": name, "hexes": f"{place(1, 1)}:{place(7, 7)}"})
            floor += [f"{place(1, 1)}:{place(7, 7)}", f"{place(0, 4)}:{place(9, 4)}"]
            doors.append({"at": place(8, 4), "state": "open"})
            loot.append({"at": place(2, 2), "items": ["5 gold"]})
            if top + ROOM_SPACING < hexes.MAX_SIDE:
                floor.append(f"{place(4, 8)}:{place(4, 10)}")
                doors.append({"at": place(4, 9)})
                foes.append({"monster": "goblin", "at": name})
    return {
        "name": "A hundred rooms",
        "explore": True,
        "map": {"size": "100x100", "floor": floor, "fog": True, "start": "E95"},
        "room": rooms,
        "door": doors,
        "loot": loot,
        "fighter": [*({"character": "knight", "name": name, "side": "party"} for name in PARTY), *foes],
    }


def exploring_scenes(rng: random.Random, viewer: int = view.PUBLIC) -> list[Scene]:
    """Return the scene after each step of a walk along the lowest row of that dungeon's rooms."""
    system = SYSTEMS["moment"]
    fight = scenario.build(system, make_dungeon(), DN.user, system.sheets.starter, {}, {})
    fight = apply(fight, commands.Begin(), DN, rng.randrange).fight
    scenes = []
    for column in range(6, hexes.MAX_SIDE, 2):
        step = commands.Move(actor=PARTY[0], to=hexes.label(hexes.hex_at(column, 94)))
        fight = apply(fight, step, DN, rng.randrange).fight
        scenes.append(view.view(fight, viewer).scene)
    return scenes


def report_dungeon(report: Report, rng: random.Random) -> None:
    """Measure the pictures of exploring the largest dungeon, against the targets."""
    scenes = exploring_scenes(rng)
    measurement = measure(scenes)
    work = "the board: exploring 100x100, 6 in the Party, 90 sleepers"
    report.check(work, measurement.describe_times(), f"{TARGET_MS} ms", measurement.median_ms <= TARGET_MS)
    report.check(work, measurement.describe_size(), f"{TARGET_KB} KB", measurement.max_kb <= TARGET_KB)
    width = min(map(hex_width_on_screen, scenes))
    report.check(work, f"hexes of {width:.0f} px or more", f"{MIN_HEX_WIDTH} px", width >= MIN_HEX_WIDTH)
    for viewer, latest in (("a player", scenes[-4:]), ("the DN", exploring_scenes(rng, DN.user)[-4:])):
        measurement = measure([replace(scene, framing="whole") for scene in latest])
        work = f"the whole of that dungeon, for {viewer}"
        report.note(work, f"median {measurement.median_ms:.0f} ms, {measurement.describe_size()}")
        start = time.process_time()
        describe_map(latest[-1])
        report.note(f"its prose, for {viewer}", f"{milliseconds_since(start):.1f} ms")


def main() -> None:
    report = Report("The map picture (no scene is drawn twice)")
    rng = random.Random(1)
    report_usual_fight(report, rng)
    report_other_fights(report, rng)
    report_portraits(report, rng)
    report_dungeon(report, rng)
    report.note("sprites cached", f"{SPRITE_CACHE.currsize / 1e6:.1f} MB of at most {SPRITE_CACHE.maxsize / 1e6:.0f}")
    report.exit()


if __name__ == "__main__":
    main()
