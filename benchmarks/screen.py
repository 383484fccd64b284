"""Plays fights in Chromium at a phone's width, and measures how much is on the screen and how many taps they take.

Heights are those of the page, and every tap is a real one. A pick from a menu counts as one tap, though a finger needs
a second to open the menu. A tap on a control that is above the newest screenful is reported as a scroll, and is a miss.
"""

import argparse
import asyncio
import re
import statistics
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.report import Report
from benchmarks.screen_facts import list_missing
from benchmarks.screen_phone import SCREENFUL_PX, Stuck
from benchmarks.screen_session import PHONE_WIDTH_PX, Session, open_session
from bot.chat import map as maps
from bot.practice.opening import opening_lines
from bot.rules import view
from bot.rules.scene import Scene
from bot.rules.systems import SYSTEMS
from tests.support.browser import find_chromium

MAX_BOARD_PX = 520
MAX_MOMENT_PX = 1400
MAX_PLANNED_MOMENT_PX = 600
MAX_MOMENT_TAPS = 9
MAX_DN_TAPS = 16
MAX_PICTURE_MS = 40
MAX_PICTURE_KB = 200
MIN_HEX_PX = 24

PACES = ("chat", "live")
PLAYERS = ("ana", "bo", "cy", "di")
# Each system's first fight, and a monster of which six make a crowd.
FIRST_FIGHTS = {"moment": "bridge", "drn": "ford"}
CROWD_MONSTERS = {"moment": "goblin", "drn": "bandit"}
# No fight here takes nearly this many steps unless it is going round in circles.
MAX_STEPS = 200
# The page shows no more messages than this, so past it the channel's height says nothing.
MAX_PAGE_MESSAGES = 50

Lines = list[tuple[str, str]]


def scenario_lines(rules: str, pace: str, players: tuple[str, ...]) -> Lines:
    """Return the lines that begin a system's first fight against automatic foes. The players share out the party."""
    (dn, start), *later_lines = opening_lines(FIRST_FIGHTS[rules])
    lines = [(dn, f"{start} pace:{pace}")]
    next_players = cycle(players)
    for member, line in later_lines:
        lines.append((dn if member == dn else next(next_players), line))
    return lines


def crowd_lines(rules: str, pace: str, players: tuple[str, ...]) -> Lines:
    """Return the lines that set six foes against a ready-made character for each player, close enough to charge."""
    lines = [("dn", f"/encounter start rules:{rules} pace:{pace} apart:4")]
    for player, character in zip(players, SYSTEMS[rules].sheets.starter.names("character"), strict=False):
        lines += [(player, "click Join"), (player, f"click New {character}")]
    return [*lines, ("dn", f"/encounter add name:{CROWD_MONSTERS[rules]} count:6")]


class ScreenBenchmark:
    """Measures each row, and gathers the boards' pictures on the way."""

    def __init__(self, report: Report, screenshots: Path | None) -> None:
        self._report = report
        self._screenshots = screenshots
        self._scenes: list[Scene] = []
        self._picture_sizes: list[int] = []
        self._picture_widths: list[float] = []

    def _open(self, name: str, lines: Lines, members: tuple[str, ...]) -> AbstractAsyncContextManager[Session]:
        return open_session(name, lines, members, self._screenshots)

    def _note_picture(self, session: Session) -> None:
        """Keep the present board's scene, its picture's size, and how wide the page shows that."""
        board = next(iter(session.phones.values())).board
        message = next(message for message in session.table.messages() if message.id == int(board.id))
        if not message.files or not board.picture_width:
            raise Stuck("The board has no picture.")
        self._scenes.append(view.view(session.fight).scene)
        self._picture_sizes.append(sum(map(len, message.files.values())))
        self._picture_widths.append(board.picture_width)

    def _check_taps(self, work: str, session: Session, max_taps: int) -> None:
        taps = [tap for phone in session.phones.values() for tap in phone.taps]
        scrolls = [scroll for phone in session.phones.values() for scroll in phone.scrolls]
        figure = f"{len(taps)} taps"
        if scrolls:
            figure += f", and {len(scrolls)} scrolls: {', '.join(scrolls[:3])}"
        is_met = len(taps) <= max_taps and not scrolls
        self._report.check(work, figure, f"{max_taps}, with no scroll", is_met)
        if not is_met:
            self._report.note("the taps", ", ".join(taps))

    async def board(self, rules: str, pace: str) -> None:
        """Measure the tallest board in two rounds between four players and six automatic foes."""
        lines = [*crowd_lines(rules, pace, PLAYERS), ("dn", "/dn auto"), ("dn", "/encounter begin")]
        async with self._open(f"board-{rules}-{pace}", lines, ("ana",)) as session:
            if len(session.fight.in_sight()) != 10:
                raise Stuck("The fight does not have ten fighters.")
            boards = []
            while session.fight.round <= 2 and not view.view(session.fight).winner:
                boards.append(session.phones["ana"].board)
                self._note_picture(session)
                await session.type(session.member_of(session.next_fighter()), "/done")
                await session.catch_up()
        heights = [board.height for board in boards]
        figure = f"{min(heights):.0f} to {max(heights):.0f} px over {len(heights)} boards"
        work = f"the board with ten fighters, {rules}, {pace}"
        self._report.check(work, figure, f"{MAX_BOARD_PX} px", max(heights) <= MAX_BOARD_PX)
        if max(heights) > MAX_BOARD_PX:
            tallest = max(boards, key=lambda board: board.height)
            self._report.note("the tallest", " | ".join(text for text, _top in tallest.lines))

    async def screenful(self, rules: str, pace: str) -> None:
        """Play a whole fight with two members, and look at both their phones after every step."""
        members = PLAYERS[:2]
        misses: Counter[str] = Counter()
        bad_steps = []
        async with self._open(f"screenful-{rules}-{pace}", scenario_lines(rules, pace, members), members) as session:
            party = [fighter.name for fighter in session.fight.in_sight() if fighter.player]
            moved: set[tuple[str, int]] = set()
            step_count = 0
            while not view.view(session.fight).winner:
                step_count += 1
                if step_count > MAX_STEPS:
                    raise Stuck(f"Nobody has won after {MAX_STEPS} steps.")
                before = session.fight
                actor = session.next_fighter()
                if actor in party:
                    await play_step(session, actor, moved)
                else:
                    # A foe that has come out of hiding has no tactic. The practice table's host gives it one too.
                    await session.type("dn", f"/dn auto target:{actor}")
                    await session.catch_up()
                self._note_picture(session)
                for name in party:
                    role = "acted" if name == actor else "did not act"
                    for thing in list_missing(session.phones[session.member_of(name)], name, before, session.fight):
                        misses[f"{thing} for the member who {role}"] += 1
                        bad_steps.append(step_count)
            scrolls = [scroll for phone in session.phones.values() for scroll in phone.scrolls]
        bad_steps = list(dict.fromkeys(bad_steps))
        work = f"outcome, own health, whose move and Act in the last {SCREENFUL_PX} px, {rules}, {pace}"
        figure = f"after {step_count - len(bad_steps)} of {step_count} steps, with {len(scrolls)} scrolls to a control"
        self._report.check(work, figure, "every step, with no scroll", not bad_steps and not scrolls)
        if bad_steps:
            self._report.note("missing", "; ".join(f"{thing} ({count})" for thing, count in misses.items()))
            self._report.note("after the steps", ", ".join(map(str, bad_steps)))

    async def first_moment(self, pace: str, members: tuple[str, ...]) -> None:
        """Play the toll bridge's first Moment by tapping: Aria shoots and moves, and Wren moves and casts."""
        to_do = {
            ("Aria", "missile"): "Shoot Tollkeeper",
            ("Aria", "movement"): "Close with Tollkeeper",
            ("Wren", "movement"): "Close with Tollkeeper",
            ("Wren", "magic"): "Spark on Tollkeeper",
        }
        name = f"moment-{pace}-{len(members)}"
        async with self._open(name, scenario_lines("moment", pace, members), members) as session:
            heights_before = {member: phone.height for member, phone in session.phones.items()}
            while session.fight.round == 1 and session.step_count < MAX_STEPS:
                fighter = session.next_fighter()
                label = to_do.pop((fighter, view.view(session.fight).stage.phase), None)
                if label is None:
                    await session.finish(fighter)
                elif not await session.choose(fighter, label):
                    raise Stuck(f"{fighter} is not offered {label}.")
            if to_do:
                raise Stuck(f"The Moment ended before {', '.join(to_do.values())}.")
            growth = measure_growth(session, heights_before)
        work = f"the toll bridge's first Moment, {pace}, {describe_members(members)}"
        self._report.check(work, f"grows by {growth:.0f} px", f"{MAX_MOMENT_PX} px", growth <= MAX_MOMENT_PX)
        self._check_taps(work, session, MAX_MOMENT_TAPS)

    async def planned_moment(self, members: tuple[str, ...]) -> None:
        """Play the toll bridge's first Moment by two plans. Only the chat pace has Plan on its board."""
        plans = {"Aria": "Close with the nearest foe and strike", "Wren": "Cast Spark"}
        async with self._open(f"plans-{len(members)}", scenario_lines("moment", "chat", members), members) as session:
            # The board is left out, both before and after.
            heights_before = {member: phone.height - phone.board.height for member, phone in session.phones.items()}
            for fighter, plan in plans.items():
                await set_plan(session, fighter, plan)
            if session.fight.round == 1:
                raise Stuck("The plans did not play the whole Moment.")
            for member, phone in session.phones.items():
                heights_before[member] += phone.board.height
            growth = measure_growth(session, heights_before)
        work = f"the same with plans, {describe_members(members)}"
        target = f"{MAX_PLANNED_MOMENT_PX} px, and a board"
        self._report.check(work, f"grows by {growth:.0f} px, and a board", target, growth <= MAX_PLANNED_MOMENT_PX)
        if panel_heights := [phone.panel.height for phone in session.phones.values() if phone.panel]:
            self._report.note("an open panel, which is counted", f"{max(panel_heights):.0f} px")

    async def six_foes(self, pace: str) -> None:
        """Count the DN's taps for a Moment in which each of six foes closes and strikes. The players only pass."""
        lines = [*crowd_lines("moment", pace, PLAYERS[:2]), ("dn", "/encounter begin")]
        async with self._open(f"foes-{pace}", lines, ("dn",)) as session:
            party = [fighter.name for fighter in session.fight.in_sight() if fighter.player]
            foes = [fighter.name for fighter in session.fight.in_sight() if not fighter.player]
            moved: set[str] = set()
            attackers: set[str] = set()
            while session.fight.round == 1 and session.step_count < MAX_STEPS:
                fighter = session.next_fighter()
                if fighter in party:
                    await session.type(session.member_of(fighter), "/done")
                    await session.catch_up()
                    continue
                # Half go for each player, so that there is room beside them for all.
                target = party[foes.index(fighter) % len(party)]
                phase = view.view(session.fight).stage.phase
                label = None
                if phase == "movement" and fighter not in moved:
                    moved.add(fighter)
                    label = await session.choose(fighter, f"Close and strike {target}", f"Close with {target}")
                elif phase == "melee" and fighter not in attackers:
                    label = await session.choose(fighter, f"Strike {target}", "Strike .*")
                if label is None:
                    await session.finish(fighter)
                elif "strike" in label.casefold():
                    attackers.add(fighter)
            if len(attackers) < len(foes):
                raise Stuck(f"Only {len(attackers)} foes could be told to strike.")
        self._check_taps(f"the DN runs six Moment foes by hand for a round, {pace}", session, MAX_DN_TAPS)

    def report_pictures(self) -> None:
        """Report on the pictures of all the boards that were seen, which are drawn again to time them."""
        times = []
        for scene in self._scenes:
            start = time.process_time()
            maps.draw_map(scene)
            times.append((time.process_time() - start) * 1000)
        if not times:
            return
        median_ms = statistics.median(times)
        figure = f"median {median_ms:.0f} ms of processor time over {len(times)} boards"
        self._report.check("the map picture", figure, f"{MAX_PICTURE_MS} ms", median_ms <= MAX_PICTURE_MS)
        max_kb = max(self._picture_sizes) / 1000
        self._report.check(
            "the map picture", f"at most {max_kb:.0f} KB", f"{MAX_PICTURE_KB} KB", max_kb <= MAX_PICTURE_KB
        )
        widths = list(map(maps.hex_width_on_screen, self._scenes, self._picture_widths))
        figure = f"{min(widths):.1f} to {max(widths):.1f} px, in a picture {min(self._picture_widths):.0f} px wide"
        self._report.check("a hex's width on screen", figure, f"at least {MIN_HEX_PX} px", min(widths) >= MIN_HEX_PX)


async def play_step(session: Session, fighter: str, moved: set[tuple[str, int]]) -> None:
    """Make one step as a plain player would: attack a foe, or else close with one, or else tap Done.

    `moved` holds each fighter's name with the rounds in which it has moved, since once is enough.
    """
    fight = session.fight
    any_foe = "|".join(re.escape(foe.name) for foe in fight.opponents(fight.fighters[fighter]))
    patterns = [f"(Strike|Shoot|.* on) ({any_foe})( with .*)?"]
    if (fighter, fight.round) not in moved:
        patterns.append(f"Close with ({any_foe})")
    label = await session.choose(fighter, *patterns)
    if label is None:
        await session.finish(fighter)
    elif label.startswith("Close with"):
        moved.add((fighter, fight.round))


async def set_plan(session: Session, fighter: str, plan: str) -> None:
    """Set a fighter's plan by tapping: by the board's Plan for a member with one fighter, or else by its panel's."""
    phone = session.phones[session.member_of(fighter)]
    if len(session.phones) > 1:
        await phone.tap_on_board("Plan")
    else:
        await session.choose(fighter, "Plan")
    control = phone.panel and phone.panel.find(plan)
    if not control:
        raise Stuck(f"{fighter} is not offered the plan {plan}.")
    await phone.tap(control)
    await session.catch_up()


def measure_growth(session: Session, heights_before: dict[str, float]) -> float:
    """Return the most by which the channel has grown for any member. Private messages count."""
    if any(len(phone.messages) >= MAX_PAGE_MESSAGES for phone in session.phones.values()):
        raise Stuck("The channel has more messages than the page shows.")
    return max(phone.height - heights_before[member] for member, phone in session.phones.items())


def describe_members(members: tuple[str, ...]) -> str:
    return "one member playing both" if len(members) == 1 else "two members"


def list_parts(benchmark: ScreenBenchmark) -> dict[str, Callable[[], Awaitable[None]]]:
    """Return each measurement by its name."""
    parts: dict[str, Callable[[], Awaitable[None]]] = {}
    for row in (benchmark.board, benchmark.screenful):
        for rules in FIRST_FIGHTS:
            for pace in PACES:
                parts[f"{row.__name__}-{rules}-{pace}"] = partial(row, rules, pace)
    for members in (PLAYERS[:2], PLAYERS[:1]):
        for pace in PACES:
            parts[f"moment-{pace}-{len(members)}"] = partial(benchmark.first_moment, pace, members)
        parts[f"plans-{len(members)}"] = partial(benchmark.planned_moment, members)
    for pace in PACES:
        parts[f"foes-{pace}"] = partial(benchmark.six_foes, pace)
    return parts


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench screen", description=__doc__)
    parser.add_argument("parts", nargs="*", help="Only those that begin so: board, screenful, moment, plans or foes.")
    parser.add_argument("--screenshots", type=Path, metavar="DIR", help="Save each phone's screen after every step.")
    arguments = parser.parse_args()
    if not find_chromium():
        parser.error("There is no Chromium on the PATH or in HEXMARSHAL_CHROMIUM.")
    report = Report(f"The screen at {PHONE_WIDTH_PX} px (fixed dice; a pick from a menu counts as one tap)")
    benchmark = ScreenBenchmark(report, arguments.screenshots)
    parts = list_parts(benchmark)
    chosen = [name for name in parts if name.startswith(tuple(arguments.parts) or "")]
    if not chosen:
        parser.error(f"No part begins so. They are {', '.join(parts)}.")
    for name in chosen:
        try:
            asyncio.run(parts[name]())
        except Stuck as error:
            report.check(name, str(error), "played to its end", met=False)
    benchmark.report_pictures()
    report.exit()


if __name__ == "__main__":
    main()
