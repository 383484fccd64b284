"""One action from command to commit; deadlines; who may do what. Nothing here knows Discord."""

from bot.rules.api import AnySystem
from bot.rules.dice import Below
from bot.rules.parsing import Library
from bot.rules.switches import Options
from bot.rules.systems import SYSTEMS, parse_system
from bot.service.boards import Boards
from bot.service.caller import Caller, Clock, Throttle
from bot.service.campaigns import Campaigns
from bot.service.characters import Characters
from bot.service.deadlines import Deadlines
from bot.service.encounters import Encounters
from bot.service.forecasts import Forecasts
from bot.service.libraries import Libraries
from bot.service.members import Members
from bot.service.rolls import Rolls
from bot.service.steps import Encounter
from bot.settings import Settings
from bot.store import timers
from bot.store.database import Database


class Service:
    """Everything that the bot can do, in parts that share one database, one clock and one source of dice."""

    def __init__(self, settings: Settings, clock: Clock, below: Below) -> None:
        self.settings = settings
        self.clock = clock
        self.below = below
        self.throttle = Throttle(clock, on=settings.rate_limits)
        # The cogs, the chat layer and the app never use this: they call the parts below, which check permissions.
        self.db = Database(settings.db)
        self.campaigns = Campaigns(self.db)
        self.encounters = Encounters(self.db, self.campaigns, clock, below)
        self.boards = Boards(self.db, self.encounters)
        self.deadlines = Deadlines(self.db, self.encounters, clock, settings.tick)
        self.members = Members(self.db)
        self.forecasts = Forecasts()
        self.characters = Characters(self)
        self.libraries = Libraries(self)
        self.rolls = Rolls(self)

    async def open(self) -> None:
        """Open the database and bring its schema up to date. This does nothing if it is open already."""
        await self.db.open()

    async def close(self) -> None:
        """Close the database, so that another process can open it."""
        await self.db.close()

    async def synced_commands(self, application: int | None) -> str | None:
        """Return the digest of the slash commands that were last registered for an application, if any were."""
        return await self.db.read(timers.get_meta, f"commands:{application}")

    async def record_synced_commands(self, application: int | None, digest: str) -> None:
        """Store the digest that `synced_commands` returns."""
        await self.db.write(timers.set_meta, f"commands:{application}", digest)

    async def system_in_use(self, caller: Caller, rules: str = "") -> AnySystem:
        """Return the rule system that a command is about.

        That is the first there is of: the one that `rules` names, the one of the channel's fight, the one that the
        server plays, the one of the member's character, and the default.
        """
        if rules:
            return parse_system(rules)
        if encounter := await self.encounters.find(caller):
            return encounter.system
        campaign = await self.campaigns.of(caller.guild)
        if campaign.settings.rules or campaign.settings.last_rules:
            return campaign.system
        characters = await self.characters.mine(caller)
        return SYSTEMS[characters[0].rules] if characters else campaign.system

    async def options_in_use(self, caller: Caller, system: AnySystem) -> Options:
        """Return the switches of the channel's fight if it uses `system`, or else those that a new fight would get."""
        encounter = await self.encounters.find(caller)
        if encounter and encounter.system is system:
            return encounter.fight.options
        campaign = await self.campaigns.of(caller.guild)
        return {**system.defaults, **campaign.settings.options_for(system)}

    async def library_of(self, encounter: Encounter) -> Library:
        """Return the library that a fight draws on: its server's entries, on top of those that ship with the bot."""
        campaign = await self.campaigns.of(encounter.head.guild)
        return campaign.libraries[encounter.fight.rules]
