"""`Rig`, with which a test plays a fight in a few lines, straight against the rules."""

import random

from bot.chat.markup import to_markdown
from bot.rules import scenario, view, visibility
from bot.rules.commands import Begin
from bot.rules.dice import read_faces
from bot.rules.engine import apply
from bot.rules.state import Seat
from bot.rules.systems import SYSTEMS

# The members at the table: the DN, and two players.
DN = Seat(1, "dn")
ANA = Seat(2, "ana")
BO = Seat(3, "bo")


class Rig:
    """A fight that is being played. `fight` is its latest state, and `outcome` is that of the last command."""

    def __init__(self, rules, *fighters, map=None, preset="", begin=True, seed=0, **options):
        """Build a scenario from these parts, with `options` as its switches, and begin the fight.

        Each fighter is a `[[fighter]]` table. Those whose `player` is "ana" or "bo" belong to ANA and BO.
        """
        self.system = SYSTEMS[rules]
        self.library = self.system.sheets.starter
        self.random = random.Random(seed)
        data = {"fighter": list(fighters), "map": map or {"size": "20x20"}, "preset": preset, "options": options}
        self.fight = scenario.build(self.system, data, DN.user, self.library, under={}, over={})
        for seat in (ANA, BO):
            self.fight = scenario.claim_reserved(self.fight, seat)
        self.outcome = None
        if begin:
            self.do(Begin())

    def do(self, command, rolled="", by=DN):
        """Apply a command, and return what the channel is told. `rolled` fixes the first dice, as in "14 3 4"."""
        self.outcome = apply(self.fight, command, by, self.random.randrange, read_faces(rolled), self.library)
        self.fight = self.outcome.fight
        return self.told()

    def told(self, viewer=view.PUBLIC):
        """Return what the viewer is told of the last command, as Markdown."""
        events = visibility.visible_events(self.fight, self.outcome.events, viewer)
        return "\n".join(to_markdown(self.system.message(event)) for event in events)

    def __getitem__(self, name):
        return self.fight.fighters[name]

    @property
    def state(self):
        """The DN's view, as `hexmarshal play --json` prints it."""
        return view.as_json(self.fight)

    def of(self, name):
        """Return one fighter's part of `state`."""
        return self.state["fighters"][name]
