"""One action from command to commit; deadlines; who may do what. Nothing here knows Discord."""

from bot.rules.dice import Below
from bot.service.caller import Clock, Throttle
from bot.service.campaigns import Campaigns
from bot.service.characters import Characters
from bot.service.deadlines import Deadlines
from bot.service.encounters import Encounters
from bot.service.forecasts import Forecasts
from bot.service.rolls import Rolls
from bot.settings import Settings
from bot.store.database import Database


class Service:
    def __init__(self, settings: Settings, clock: Clock, below: Below) -> None:
        self.settings = settings
        self.clock = clock
        self.below = below
        self.throttle = Throttle(clock, on=settings.rate_limits)
        self.db = Database(settings.db)
        self.campaigns = Campaigns(self.db)
        self.encounters = Encounters(self.db, self.campaigns, clock, below)
        self.characters = Characters(self.db, self.campaigns)
        self.deadlines = Deadlines(self.db, self.encounters, clock, settings.tick)
        self.rolls = Rolls(self.db, clock)
        self.forecasts = Forecasts()
