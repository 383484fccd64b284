"""A fight to play in a few lines, straight against the rules."""

import random

from bot.chat.markup import to_markdown
from bot.rules import scenario, view, visibility
from bot.rules.commands import Begin
from bot.rules.dice import read_faces
from bot.rules.engine import apply
from bot.rules.state import Seat
from bot.rules.systems import SYSTEMS

DN = Seat(1, "dn")
ANA = Seat(2, "ana")
BO = Seat(3, "bo")


class Rig:
    def __init__(self, rules, *fighters, map=None, preset="", begin=True, seed=0, **options):
        """Each fighter is a scenario's table. Those with `player` "ana" or "bo" belong to ANA and BO."""
        self.system = SYSTEMS[rules]
        self.library = self.system.sheets.starter
        self.random = random.Random(seed)
        data = {"fighter": list(fighters), "map": map or {"size": "20x20"}, "preset": preset, "options": options}
        self.fight = scenario.build(self.system, data, DN.user, self.library, {}, {})
        for seat in (ANA, BO):
            self.fight = scenario.claim_reserved(self.fight, seat)
        self.outcome = None
        if begin:
            self.do(Begin())

    def do(self, command, rolled="", by=DN):
        """Apply a command, and give what the channel is told."""
        self.outcome = apply(self.fight, command, by, self.random.randrange, read_faces(rolled), self.library)
        self.fight = self.outcome.fight
        return self.told()

    def told(self, viewer=view.PUBLIC):
        events = visibility.visible_events(self.fight, self.outcome.events, viewer)
        return "\n".join(to_markdown(self.system.message(event)) for event in events)

    def __getitem__(self, name):
        return self.fight.fighters[name]

    @property
    def state(self):
        return view.as_json(self.fight)

    def of(self, name):
        return self.state["fighters"][name]
