"""Measures the tactic `cunning` against the simple ones, in fights whose two sides are copies of each other.

Each built-in Party meets its copy on its scenario's map, with its switches. The copy stands where the Foes do. Cunning
takes each side in half the fights, and an undecided fight counts against it. The other side's tactics are chosen
first, on other dice: for each fighter in turn, whichever simple tactic does best against cunning.

The random fights are mirrors too, of library monsters and characters, on random maps with walls that cut nobody off.
Every one that is undecided counts as a miss, even if no cunning fighter in it can hurt an opponent.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.report import Report
from bot.rules import forecast, scenario
from bot.rules.api import TACTICS, AnyFight, AnySystem
from bot.rules.common.selecting import base_name
from bot.rules.events import Event
from bot.rules.grid import hexes, walking
from bot.rules.parsing import Table
from bot.rules.scene import Side
from bot.rules.state import Fighter, clone
from bot.rules.systems import SYSTEMS

MIRROR_FIGHTS = 400  # for each Party
TRIAL_FIGHTS = 60  # for each choice of simple tactics
RANDOM_FIGHTS = 2000
TARGET_SHARE = 0.65
MIN_SHARE = 0.5
DN_USER_ID = 1
SIDES: tuple[Side, Side] = ("party", "foe")
SIMPLE_TACTICS = [tactic for tactic in TACTICS if tactic != "cunning"]


def build(system: AnySystem, table: Table) -> AnyFight:
    """Build a scenario's fight, with everyone in the open and on their usual tactic."""
    return forecast.automate(scenario.build(system, table, DN_USER_ID, system.sheets.starter, {}, {}))


def usual_simple_tactic(system: AnySystem, fighter: Fighter) -> str:
    """Return the tactic that the fighter would be given if it had no wits."""
    witless = clone(fighter)
    witless.sheet = fighter.sheet.model_copy(update={"wits": False})
    return system.choices.default_tactic(witless)


def members(fight: AnyFight, side: Side) -> list[Fighter]:
    return [fighter for fighter in fight.fighters.values() if fighter.side == side]


def with_tactics(mirror: AnyFight, cunning_side: Side, simple_tactics: Sequence[str]) -> AnyFight:
    """Return a copy of the fight with one side cunning, and the other on these tactics in its order of joining."""
    fight = mirror.draft()
    for side in SIDES:
        for fighter, tactic in zip(members(fight, side), simple_tactics, strict=True):
            fighter.tactic = "cunning" if side == cunning_side else tactic
    return fight


# The built-in Parties


def mirror_of(system: AnySystem, table: Table) -> AnyFight:
    """Return a scenario's fight with a copy of its Party in place of its Foes."""
    original = build(system, table)
    rows: Any = table["fighter"]
    party = members(original, "party")
    party_rows = rows[: len(party)]
    copies = [
        {**row, "name": f"Mirror {fighter.name}", "side": "foe", "at": hexes.label(foe.at)}
        for row, fighter, foe in zip(party_rows, party, members(original, "foe"), strict=False)
    ]
    return build(system, {**table, "fighter": party_rows + copies})


def cunning_share(mirror: AnyFight, simple_tactics: Sequence[str], fights: int, seed: str) -> float:
    """Return the share of these fights that cunning wins, taking each side in half of them."""
    below = random.Random(seed).randrange
    wins = 0
    for side in SIDES:
        fight = with_tactics(mirror, side, simple_tactics)
        tally = forecast.Tally()
        for _ in range(fights // 2):
            tally.add(forecast.play_out(fight, below))
        wins += tally.wins if side == "party" else tally.fights - tally.wins - tally.undecided
    return wins / (fights // 2 * 2)


def best_simple_tactics(system: AnySystem, mirror: AnyFight, fights: int, seed: str) -> list[str]:
    """Starting from their usual ones, give each fighter in turn the simple tactic that does best against cunning."""
    best = [usual_simple_tactic(system, fighter) for fighter in members(mirror, "party")]
    lowest_share = cunning_share(mirror, best, fights, seed)
    for index in range(len(best)):
        for tactic in [tactic for tactic in SIMPLE_TACTICS if tactic != best[index]]:
            trial = [*best[:index], tactic, *best[index + 1 :]]
            share = cunning_share(mirror, trial, fights, seed)
            if share < lowest_share:
                best = trial
                lowest_share = share
    return best


def measure_parties(report: Report, seed: int, scale: float) -> None:
    """Report cunning's share of the wins for each built-in Party, and over all."""
    shares = []
    for system in SYSTEMS.values():
        for name, table in system.scenarios.items():
            if table.get("explore"):
                continue  # An adventure has no one field on which its Party could meet a copy.
            mirror = mirror_of(system, table)
            tactics = best_simple_tactics(system, mirror, round(TRIAL_FIGHTS * scale), f"trial {seed}")
            share = cunning_share(mirror, tactics, round(MIRROR_FIGHTS * scale), f"mirror {seed}")
            shares.append(share)
            work = f"{system.title}, {name}, against {', '.join(tactics)}"
            report.check(work, f"wins {share:.0%}", f"{MIN_SHARE:.0%}", share >= MIN_SHARE)
    overall = sum(shares) / len(shares)
    report.check("All the Parties", f"wins {overall:.1%}", f"{TARGET_SHARE:.0%}", overall >= TARGET_SHARE)


# Random fights


def random_mirror(system: AnySystem, rng: random.Random) -> AnyFight:
    """Return a fight of one to four random fighters against their copies, among random walls and obstacles."""
    columns = rng.randint(10, 22)
    rows = rng.randint(8, 16)
    free = {hexes.hex_at(column, row) for column in range(columns) for row in range(rows)}

    def take(candidates: Sequence[hexes.Hex]) -> list[str]:
        taken = [at for at in candidates if at in free]
        free.difference_update(taken)
        return [hexes.label(at) for at in taken]

    walls = []
    for _ in range(rng.randint(2, 6)):
        start, end = rng.sample(sorted(free), 2)
        walls += take(hexes.line(start, end)[: rng.randint(3, 10)])
    terrain = {"walls": walls, "low": take(rng.sample(sorted(free), 5)), "high": take(rng.sample(sorted(free), 2))}

    library = system.sheets.starter
    entries = [(shelf, name) for shelf in ("monster", "character") for name in library.names(shelf)]
    team = rng.choices(entries, k=rng.randint(1, 4))
    fighters = [
        {shelf: name, "name": f"{name} {number}", "side": side, "at": take([rng.choice(sorted(free))])[0]}
        for first_number, side in zip((1, 11), SIDES, strict=True)
        for number, (shelf, name) in enumerate(team, first_number)
    ]
    preset = rng.choice(sorted(system.presets))
    return build(system, {"preset": preset, "map": {"size": f"{columns}x{rows}", **terrain}, "fighter": fighters})


def connected_mirror(system: AnySystem, rng: random.Random) -> AnyFight:
    """Return a `random_mirror` in which the walls cut nobody off."""
    while True:
        fight = random_mirror(system, rng)
        places = [fighter.at for fighter in fight.fighters.values()]
        costs = walking.costs_to_meet(fight.field, places[0])
        if all(costs[at] < walking.NO_WAY for at in places):
            return fight


def special_attacks(sheet: Any) -> list[str]:
    """Return the names of a monster's special attacks, its own missile and its spells."""
    missile = [sheet.missile] if getattr(sheet, "missile", None) else []
    return [entry.name for entry in (*getattr(sheet, "special", ()), *missile, *sheet.spells)]


def attacks_used(events: Sequence[Event], fight: AnyFight) -> Iterator[tuple[str, str]]:
    """Yield the kind of each cunning fighter that used a weapon or a spell in these events, with what it used."""
    for event in events:
        name = getattr(event, "weapon", "") or getattr(event, "spell", "") or getattr(event, "source", "")
        if name and event.who and fight.fighters[event.who].tactic == "cunning":
            yield base_name(event.who), name


def measure_random_fights(report: Report, seed: int, scale: float) -> None:
    """Report how the random fights end, and whether cunning fighters used every special attack in the library."""
    fights = round(RANDOM_FIGHTS * scale)
    systems = list(SYSTEMS.values())
    results: Counter[str] = Counter()
    unused = {
        (system.key, name, attack)
        for system in systems
        for name in system.sheets.starter.names("monster")
        for attack in special_attacks(system.sheets.starter.find("monster", name))
    }
    attack_count = len(unused)
    for number in range(fights):
        system = systems[number % len(systems)]
        side = SIDES[number // len(systems) % 2]
        rng = random.Random(f"random {seed} {number}")
        mirror = connected_mirror(system, rng)
        start = with_tactics(mirror, side, [usual_simple_tactic(system, each) for each in members(mirror, side)])
        fight = start
        for outcome in forecast.steps(start, rng.randrange):
            fight = outcome.fight
            unused -= {(system.key, *used) for used in attacks_used(outcome.events, start)}
        sides = fight.standing_sides()
        if len(sides) < 2:
            results["won" if side in sides else "lost"] += 1
        else:
            results["undecided"] += 1
            left = ", ".join(f"{each.name} ({each.tactic})" for each in fight.fighters.values() if each.life)
            report.note(f"Fight {number} is undecided", left)
    report.note(f"{fights:,} random fights", ", ".join(f"{count} {result}" for result, count in results.most_common()))
    work = f"Undecided after {forecast.MAX_ROUNDS} rounds"
    report.check(work, str(results["undecided"]), "0", not results["undecided"])
    never_used = "".join(f"; not {name}'s {attack}" for _, name, attack in sorted(unused))
    report.check(
        "Special attacks used", f"{attack_count - len(unused)} of {attack_count}{never_used}", "all", not unused
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=1, help="what to multiply every number of fights by")
    arguments = parser.parse_args()
    report = Report("Tactics: cunning against the simple tactics, in mirror fights")
    measure_parties(report, arguments.seed, arguments.scale)
    measure_random_fights(report, arguments.seed, arguments.scale)
    report.exit()


if __name__ == "__main__":
    main()
