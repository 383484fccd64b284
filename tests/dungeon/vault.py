"""A small dungeon for tests, and a way to play one straight against the rules.

   A  B C D  E F G  H I J K L  M
2     . . .         . . . . .
3     . . .         . . . . .
4     S . .  + . +  . . . . .         S is the start, and + a door.
5     . . .         . . . . .
6     . . .         . . . . .
       Hall           Vault
"""

import random

from bot.rules import commands, integrity, scenario, view, visibility
from bot.rules.dungeon import sights
from bot.rules.engine import apply
from bot.rules.grid import hexes
from bot.rules.state import Seat
from bot.rules.systems import SYSTEMS
from bot.rules.telling import log_lines

DN, ANA, BEN = Seat(100), Seat(101, "ana"), Seat(102, "ben")
HEROES = {"moment": ("knight", "rogue"), "drn": ("soldier", "hunter")}
HALL = {"name": "Hall", "hexes": "B2:D6"}
VAULT = {"name": "Vault", "hexes": "H2:L6"}
ORC = {"name": "Orc", "monster": "orc", "at": "J4"}


def vault(rules="moment", *, foes=(), map_keys=None, **keys):
    """Return the scenario in the picture above, with these foes and any other keys. Ana plays Aria, and Ben Bo."""
    first, second = HEROES[rules]
    party = [
        {"character": first, "name": "Aria", "player": "ana"},
        {"character": second, "name": "Bo", "player": "ben"},
    ]
    return {
        "name": "The vault",
        "rules": rules,
        "explore": True,
        "map": {"size": "13x7", "floor": ["B2:D6", "E4:G4", "H2:L6"], "fog": True, "start": "B4", **(map_keys or {})},
        "room": [HALL, VAULT],
        "door": [{"at": "E4"}, {"at": "G4"}],
        "fighter": [*party, *foes],
        **keys,
    }


class Delve:
    """A dungeon in play, with no bot. Every state that it reaches is checked."""

    def __init__(self, table, *, seed=0, begin=True):
        self.system = SYSTEMS[table["rules"]]
        self.random = random.Random(seed)
        fight = scenario.build(self.system, table, DN.user, self.system.sheets.starter, {}, {})
        self.fight = scenario.claim_reserved(scenario.claim_reserved(fight, ANA), BEN)
        self.outcome = None
        if begin:
            self.do(DN, commands.Begin())

    def do(self, seat, command, rolled=()):
        """Make a step, and return what the players are told of it."""
        self.outcome = apply(self.fight, command, seat, self.random.randrange, tuple(rolled))
        self.fight = self.outcome.fight
        integrity.validate_state(self.system, self.fight)
        return "\n".join(log_lines(self.fight, self.outcome.events, visibility.PUBLIC))

    def move(self, to, *, rolled=(), **options):
        """Have Aria move. Dice can be given only from the DN's seat."""
        return self.do(DN if rolled else ANA, commands.Move(actor="Aria", to=to, **options), rolled)

    def manage(self, action, at="", *, actor="Aria", rolled=(), **options):
        return self.do(DN, commands.Manage(actor=actor, action=action, at=at, **options), rolled)

    def at(self, name):
        return hexes.label(self.fight.fighters[name].at)

    @property
    def map(self):
        return sights.map_as_json(self.fight)

    @property
    def public(self):
        return view.view(self.fight)

    def pass_rounds(self, count):
        """Have the DN wait for nobody until so many more rounds have begun, or the fight is over."""
        goal = self.fight.round + count
        while 0 < self.fight.round < goal:
            self.do(DN, commands.Resume() if self.fight.paused else commands.Next())
