"""A fight that is played on phones, for the screen benchmark. Setting it up is typed, and playing it is tapped."""

import asyncio
import random
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.screen_facts import panel_fighter
from benchmarks.screen_phone import Phone, Stuck
from bot.app import Hexmarshal
from bot.practice.page.preview import PracticePage
from bot.practice.table import Table
from bot.rules import view
from bot.rules.api import AnyFight
from bot.rules.state import REFEREE
from bot.service.caller import Caller
from bot.settings import Settings
from tests.support.browser import open_page

PHONE_WIDTH_PX = 390
_PHONE_HEIGHT_PX = 844
_DICE_SEED = 1


class Session:
    """A table and the phones that are open on it. `fight` is the fight as of the last `catch_up`."""

    fight: AnyFight

    def __init__(self, table: Table, name: str, screenshots: Path | None) -> None:
        self.table = table
        self.phones: dict[str, Phone] = {}
        self._name = name
        self._screenshots = screenshots
        self.step_count = 0

    @property
    def awaited(self) -> list[str]:
        """The names of the fighters that the fight waits for."""
        return [line.name for line in view.view(self.fight).lines if line.awaited]

    def member_of(self, fighter_name: str) -> str:
        """Return the name of the member who decides for a fighter."""
        return self.table.discord.users[self.fight.controller(self.fight.fighters[fighter_name])].name

    async def type(self, member: str, line: str) -> None:
        """Type a line as a member who need not have a phone. The phones show it after the next `catch_up`."""
        outcome = await self.table.type(member, line)
        if not outcome.ok:
            raise Stuck(f"{line} was refused: {outcome.private}")

    async def catch_up(self) -> None:
        """Read the fight and every phone after a step, and save their pictures if that was asked for."""
        with self.table.runner.time_context():
            caller = Caller(self.table.guild, self.table.channel, REFEREE)
            self.fight = (await self.table.bot.service.encounters.get_latest(caller)).fight
        for phone in self.phones.values():
            await phone.catch_up()
            if self._screenshots:
                await phone.browser.screenshot(
                    self._screenshots / f"{self._name}-{self.step_count:03}-{phone.member}.png"
                )
        self.step_count += 1

    async def choose(self, fighter_name: str, *patterns: str) -> str | None:
        """Open a fighter's panel unless it is open, and pick what matches the first pattern that anything matches.

        Return the label that was picked, or None if the panel offers no such thing.
        """
        phone = self.phones[self.member_of(fighter_name)]
        if panel_fighter(phone, self.fight) != fighter_name and not await self._switch_to(phone, fighter_name):
            await phone.tap_on_board("Act")
            if panel_fighter(phone, self.fight) != fighter_name and not await self._switch_to(phone, fighter_name):
                raise Stuck(f"Act does not lead to {fighter_name}'s panel.")
        for pattern in patterns:
            if control := phone.panel.find(pattern):
                await phone.tap(control)
                await self.catch_up()
                return control.label
        return None

    async def _switch_to(self, phone: Phone, fighter_name: str) -> bool:
        """Pick a fighter on the open panel, and return whether there was a panel that offered it."""
        control = phone.panel and phone.panel.find(re.escape(fighter_name))
        if control:
            await phone.tap(control)
        return bool(control)

    async def finish(self, fighter_name: str) -> None:
        """Tap Done for a fighter: on its panel if that is open, and otherwise on the board."""
        phone = self.phones[self.member_of(fighter_name)]
        done = phone.panel.find("Done") if panel_fighter(phone, self.fight) == fighter_name else None
        if done:
            await phone.tap(done)
        else:
            await phone.tap_on_board("Done")
        await self.catch_up()

    def next_fighter(self) -> str:
        """Return the awaited fighter whose panel is open, or else the first that is awaited."""
        awaited = self.awaited
        if not awaited:
            raise Stuck("The fight waits for nobody.")
        open_panels = [panel_fighter(phone, self.fight) for phone in self.phones.values()]
        return next((name for name in awaited if name in open_panels), awaited[0])


@asynccontextmanager
async def open_session(
    name: str, lines: Sequence[tuple[str, str]], members: Sequence[str], screenshots: Path | None
) -> AsyncIterator[Session]:
    """Type the (member, line) pairs at a new table with fixed dice, and open a phone for each of `members`.

    `name` begins the name of each picture that is saved in the folder `screenshots`.
    """
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        settings = Settings.model_construct(db=Path(folder, "screen.db"), rate_limits=False)
        dice = random.Random(_DICE_SEED)
        table = await stack.enter_async_context(Table(lambda: Hexmarshal(settings, dice.randrange)))
        session = Session(table, name, screenshots)
        for member, line in lines:
            await session.type(member, line)
        page = PracticePage(table, table.channel, [table.member(member).id for member in members], port=None)
        url = await stack.enter_async_context(page.serve(asyncio.Event()))
        for member in members:
            browser = await stack.enter_async_context(open_page(url, width=PHONE_WIDTH_PX, height=_PHONE_HEIGHT_PX))
            await browser.view_as(member)
            session.phones[member] = Phone(member, browser)
        await session.catch_up()
        yield session
