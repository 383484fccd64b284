"""The real process under load, on a loopback Discord that allows 50 requests a second: `scripts/bench load [PART…]`.

The actions are the strikes and phase changes of three-against-three fights at chat pace, with the default settings.
The loopback server runs in this process, so its own time is part of every latency. Linux only.
"""

import asyncio
import gc
import os
import random
import statistics
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crowd import Crowd, Table
from benchmarks.report import Report
from bot.practice import acts
from bot.store import boards
from tests.faults.hosted import Hosted
from tests.support.loopback import Child

USUAL_AGE = 20  # steps
AT_ONCE = 32
ALIKE = 1.25  # "the same time", on a machine with noise


@dataclass
class Run:
    latencies: list[float] = field(default_factory=list)  # in ms; infinite for a refusal or no answer
    seconds: float = 0
    cpu: float = 0
    others: float = 0  # the processor time of all other programs meanwhile

    @property
    def rate(self) -> float:
        return sum(latency < inf for latency in self.latencies) / self.seconds

    @property
    def cpu_each(self) -> float:
        return 1000 * self.cpu / len(self.latencies)

    @property
    def median(self) -> float:
        return statistics.median(self.latencies)

    @property
    def p99(self) -> float:
        return sorted(self.latencies)[len(self.latencies) * 99 // 100]

    async def send(self, server: Hosted, act: acts.Act) -> None:
        reply = await server.send(act)
        self.latencies.append(1000 * reply.latency if reply.ok and not reply.deferred else inf)

    def __str__(self) -> str:
        waits = f"median {self.median:.1f} ms, p99 {self.p99:.1f} ms"
        share = self.others / self.seconds
        noise = f" [other programs took {share:.0%} of a core]" * (share > 0.15)
        return f"{self.rate:.0f} a second, {waits}, {self.cpu_each:.2f} ms of CPU each{noise}"


def _others(bot: Child) -> float:
    user, nice, system, *_, steal = map(int, Path("/proc/stat").read_text().split()[1:9])
    return (user + nice + system + steal) / os.sysconf("SC_CLK_TCK") - time.process_time() - bot.cpu_seconds


@contextmanager
def timed(bot: Child) -> Iterator[Run]:
    run = Run()
    gc.collect()
    gc.disable()  # The server's own pauses are not the bot's.
    began, cpu, others = time.perf_counter(), bot.cpu_seconds, _others(bot)
    yield run
    run.seconds, run.cpu = time.perf_counter() - began, bot.cpu_seconds - cpu
    run.others = _others(bot) - others
    gc.enable()


async def flat_out(server: Hosted, bot: Child, next_act: Callable[[int], acts.Act], seconds: float = 6) -> Run:
    async def member(lane: int) -> None:
        while time.perf_counter() < end:
            await run.send(server, next_act(lane))

    with timed(bot) as run:
        end = time.perf_counter() + seconds
        await asyncio.gather(*map(member, range(AT_ONCE)))
    return run


async def steady(server: Hosted, bot: Child, planned: list[acts.Act], rate: float) -> Run:
    """They arrive at random moments, whether or not the bot keeps up."""
    chance, sending = random.Random(0), []
    moments = sorted(chance.uniform(0, len(planned) / rate) for _ in planned)
    with timed(bot) as run:
        began = time.perf_counter()
        for act, moment in zip(planned, moments, strict=True):
            await asyncio.sleep(began + moment - time.perf_counter())
            sending.append(asyncio.create_task(run.send(server, act)))
        await asyncio.gather(*sending)
    return run


@asynccontextmanager
async def hosting(fights: int, age: int = USUAL_AGE, *, maps: bool = False) -> AsyncIterator[tuple[Crowd, Child]]:
    with TemporaryDirectory() as folder:
        async with Hosted(Path(folder), lean=True) as server:
            server.env = {"HEXMARSHAL_DB": server.db}
            await (crowd := Crowd(server)).seat(fights, age, maps=maps)
            bot = await server.run()
            await server.until(lambda: "Ready as" in bot.output, 120)
            # What is done once in a process, such as loading the fonts, is not the cost of an action.
            await server.send(crowd.next_act(crowd.tables[0]))
            await server.caught_up()
            yield crowd, bot
            assert " ERROR " not in bot.output, bot.output


def spread(crowd: Crowd, actions: int) -> tuple[list[Table], list[acts.Act]]:
    """Over as many fights as can be, which is the worst case: none is in memory, and no two share a board."""
    tables = random.Random(0).sample(crowd.tables, min(actions, len(crowd.tables)))
    return tables, [crowd.next_act(table) for table in islice(cycle(tables), actions)]


def megabytes(crowd: Crowd) -> float:
    return crowd.server.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0] / 2**20


async def drain(report: Report, crowd: Crowd, tables: list[Table], *, maps: bool = False) -> None:
    """However many actions there were, what is left costs a new board and the removal of the old, at most."""
    server, began = crowd.server, time.perf_counter()
    before, left = server.rest.limited, len(server.ask(boards.behind))
    while server.ask(boards.behind) and time.perf_counter() - began < 300:  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    seconds, requests = time.perf_counter() - began, server.rest.limited - before
    # Those on their way at the last action may have to go once more.
    most = 2 * left + 2 * AT_ONCE
    figure = f"{left:,} boards, cleared with {requests:,} requests in {seconds:.0f} s"
    report.check("  Backlog at the last action", figure, f"at most {most:,} requests", requests <= most)
    current, refused = sum(crowd.is_current(table, maps=maps) for table in tables), server.rest.statuses[429]
    figure = f"{current:,} of {len(tables):,}, with {refused} requests over the limit"
    report.check("  Boards current in the end", figure, "all, and none", (current, refused) == (len(tables), 0))


async def rate(report: Report) -> None:
    with TemporaryDirectory() as folder:
        async with Hosted(Path(folder), lean=True) as server:
            bot = await server.launch("benchmarks.bare_bot:main")
            ping = acts.line(server, "ana", "/ping", server.channel, {})
            bare = await flat_out(server, bot, lambda lane: ping)
            calm = await steady(server, bot, [ping] * 500, 100)
            report.note("The bare bot, flat out", str(bare))
            report.note("The bare bot, steadily", f"{calm}, {bot.peak_megabytes:.0f} MB")
    async with hosting(8 * AT_ONCE) as (crowd, bot):
        lanes = [cycle(crowd.tables[lane::AT_ONCE]) for lane in range(AT_ONCE)]
        ours = await flat_out(crowd.server, bot, lambda lane: crowd.next_act(next(lanes[lane])))
        figure = f"{ours}: {ours.rate / bare.rate:.0%} of the bare bot's rate"
        met = ours.rate >= bare.rate / 3 and inf not in ours.latencies
        report.check("Stored and answered, flat out", figure, "a third", met)
        # The bare bot is quick enough for this server to be what holds it back.
        report.note("  Processor time an action", f"{ours.cpu_each / bare.cpu_each:.1f} times the bare bot's")
        await drain(report, crowd, crowd.tables)


def compare(report: Report, work: str, small: tuple[Run, float], large: tuple[Run, float]) -> None:
    (few, little), (many, much) = small, large
    figure = f"from {few}; to {many}"
    met = many.median <= ALIKE * few.median and many.cpu_each <= ALIKE * few.cpu_each
    report.check(work, figure, f"the same, within {ALIKE - 1:.0%}", met and inf not in few.latencies + many.latencies)
    report.check("  Disk", f"{little:.0f} to {much:.0f} MB", "ten times at most, within 2%", much <= 10.2 * little)


async def many(report: Report) -> None:
    async with hosting(1000) as (crowd, bot):
        size = megabytes(crowd)
        small = await steady(crowd.server, bot, spread(crowd, 1000)[1], 100), size
    async with hosting(10_000) as (crowd, bot):
        size, (tables, planned) = megabytes(crowd), spread(crowd, 2000)
        run = await steady(crowd.server, bot, planned, 100)
        report.check(
            "10,000 fights in 2,000 servers", str(run), "p99 under 50 ms", run.p99 < 50 and inf not in run.latencies
        )
        await drain(report, crowd, tables)
        report.check("  Memory at its peak", f"{bot.peak_megabytes:.0f} MB", "under 200 MB", bot.peak_megabytes < 200)
    compare(report, "From 1,000 fights to 10,000", small, (run, size))


async def maps(report: Report) -> None:
    async with hosting(10_000, maps=True) as (crowd, bot):
        tables, planned = spread(crowd, 500)
        run = await steady(crowd.server, bot, planned, 20)
        report.check(
            "10,000 fights with maps", str(run), "p99 under 100 ms", run.p99 < 100 and inf not in run.latencies
        )
        await drain(report, crowd, tables, maps=True)
        report.note("  Memory at its peak", f"{bot.peak_megabytes:.0f} MB")


async def long(report: Report) -> None:
    runs = []
    for age in (200, 2000):
        async with hosting(100, age) as (crowd, bot):
            size = megabytes(crowd)
            runs.append((await steady(crowd.server, bot, spread(crowd, 700)[1], 100), size))
    compare(report, "From fights of 200 steps to 2,000", *runs)


PARTS: dict[str, Callable[[Report], Awaitable[None]]] = {"rate": rate, "many": many, "maps": maps, "long": long}


async def main(*parts: str) -> Report:
    report = Report("The real process under load")
    for part in parts or PARTS:
        await PARTS[part](report)
    return report


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:])).exit()
