"""Makes up dungeons, and commands to give in them, at random."""

from itertools import product

from bot.rules import commands as c
from bot.rules.advancement.commands import Award
from bot.rules.calls.commands import AnswerCall, CallCheck
from bot.rules.dungeon import knowledge, writing
from bot.rules.dungeon.commands import Build, Explore, SetDoor
from bot.rules.dungeon.model import DOOR_STATES
from bot.rules.grid.hexes import DIRECTIONS, distance, hex_at, label, parse
from bot.rules.party.commands import Rest
from tests.rules.random_input import JUNK_TEXT, Chooser, random_moment_gear, random_options, random_powers, seat_of
from tests.rules.rig import ANA, BO, DN

# The map is a grid of cells of this many hexes a side, each with one room around its middle.
CELL = 7
CHECKS = {"moment": ("might", "agility", "perception"), "drn": ("strength", "dexterity", "precision")}
KEY = "Iron key"


class _Builder:
    """Builds one scenario. `word` starts every name in it, so that two dungeons can be told apart."""

    def __init__(self, system, rng, word):
        self.system = system
        self.rng = rng
        self.word = word
        self.floor = []
        self.rooms = []
        self.doors = {}

    def dig(self):
        """Lay out the rooms, join each to an earlier one or two, and return the map's size."""
        rng = self.rng
        columns, rows = rng.randint(2, 3), rng.randint(1, 3)
        middles = {cell: (cell[0] * CELL + 2, cell[1] * CELL + 2) for cell in product(range(columns), range(rows))}
        for column, row in middles.values():
            across = range(column - rng.randint(0, 2), column + rng.randint(1, 2) + 1)
            down = range(row - rng.randint(1, 2), row + rng.randint(1, 2) + 1)
            self._add_room([label(hex_at(*place)) for place in product(across, down)])
        for (cell_column, cell_row), (column, row) in middles.items():
            ways = []
            if cell_column:
                ways.append([hex_at(column - steps, row) for steps in range(1, CELL)])
            if cell_row:
                ways.append([hex_at(column, row - steps) for steps in range(1, CELL)])
            for way in rng.sample(ways, rng.randint(1, len(ways))) if ways else ():
                self._add_corridor([label(at) for at in way if label(at) not in self.floor])
        return f"{columns * CELL - rng.randint(0, 2)}x{rows * CELL - rng.randint(0, 2)}"

    def _add_room(self, area):
        room = {"name": f"{self.word} room {len(self.rooms) + 1}", "hexes": area}
        for key in ("text", "note"):
            if self.rng.random() < 0.5:
                room[key] = f"The {key} of {room['name']}."
        self.rooms.append(room)
        self.floor += area

    def _add_corridor(self, area):
        self.floor += area
        for at in self.rng.sample(area, self.rng.randint(0, 2)):
            state = self.rng.choice(("closed", "closed", *DOOR_STATES))
            self.doors[at] = {"at": at, "state": state}
            if state in ("locked", "secret"):
                self.doors[at] |= self.rng.choice(({}, {"key": KEY}, self.check(), self.check()))

    def check(self):
        """Return the key `check`, for a door or a trap."""
        return {"check": self.rng.choice(CHECKS[self.system.key])}

    def trap(self, at):
        """Return a `[[trap]]`."""
        rng = self.rng
        harm = rng.choice(({}, {"damage": "1d6"}, {"damage": "6d6"}, {"condition": rng.choice(self.system.conditions)}))
        return {"at": at, "name": f"{self.word} trap"} | harm | rng.choice(({}, self.check(), {"text": "Click."}))

    def hero(self, player):
        """Return the `[[fighter]]` of one of the Party."""
        entry = {"character": self.rng.choice(self.system.sheets.starter.names("character")), "player": player}
        if self.system.key == "moment" and self.rng.random() < 0.5:
            entry |= random_moment_gear(self.system, self.rng)
        return entry

    def foe(self, at):
        """Return the `[[fighter]]` of a foe. Few kinds are used, so that many have to be numbered."""
        rng = self.rng
        entry = {"monster": rng.choice(("goblin", "goblin", "orc")), "at": at, "hidden": rng.random() < 0.25}
        if rng.random() < 0.3:
            entry |= random_powers(self.system, rng)
        return entry | rng.choice(({}, {"items": ["3 gold"]}, {"items": [KEY]}))

    def event(self, foe_names):
        """Return an `[[event]]`."""
        rng = self.rng
        occasions = [
            f"round {rng.randint(1, 3)}",
            f"enter {rng.choice(self.rooms)['name']}",
            f"use {self.word} lever",
            f"{rng.choice(foe_names)} {rng.choice(('falls', 'below half'))}",
        ]
        results = [{"text": f"{self.word} bell."}, {"reveal": rng.choice(foe_names)}, {"pause": True}]
        results += [{"open": at} for at in list(self.doors)[:3]]
        return {"when": rng.choice(occasions)} | rng.choice(results)


def random_dungeon(system, rng, everything=False, *, fog=None, explore=None, word="Old"):
    """Return the scenario of a dungeon of two to nine rooms. Ana plays the first of the Party.

    `fog` and `explore` are mostly on, unless they are given. `everything` is as for `random_options`.
    """
    builder = _Builder(system, rng, word)
    size = builder.dig()
    start = rng.choice(builder.rooms[0]["hexes"])
    free = [at for at in builder.floor if at not in builder.doors and at != start]
    rng.shuffle(free)
    entrance = [at for at in free if at in builder.rooms[0]["hexes"]]
    # The Party stands on the start and beside it.
    apart = [at for at in free if distance(parse(at), parse(start)) > 1]
    lairs = [at for at in apart if at not in entrance or rng.random() < 0.1]
    foes = [builder.foe(at) for at in lairs[: rng.randint(2, 6)]]
    foes[0]["name"], foes[1]["name"] = f"{word} chief", f"{word} guard"
    options = random_options(system, rng, everything) | {"map": True}
    return {
        "name": "The delve",
        "explore": rng.random() < 0.8 if explore is None else explore,
        "rests": rng.randint(0, 2),
        "auto": rng.random() < 0.5,
        "options": options,
        "map": {
            "size": size,
            "floor": builder.floor,
            "fog": rng.random() < 0.8 if fog is None else fog,
            "start": start,
            **{kind: rng.sample(free, 2) for kind in ("low", "high", "water")},
        },
        "room": builder.rooms,
        "door": list(builder.doors.values()),
        "trap": [builder.trap(at) for at in rng.sample([*free, *builder.doors], rng.randint(0, 6))],
        "loot": [
            {"at": at, "name": f"{word} chest", "items": [KEY, rng.choice(("12 gold", "healing potion"))]}
            for at in rng.sample(free, rng.randint(1, 3))
        ],
        "feature": [{"name": f"{word} lever", "at": free[-1]}, {"name": f"{word} rope", "at": free[-2], "climb": 10}],
        "fighter": [*map(builder.hero, ("ana", "bo", "")[: rng.randint(1, 3)]), *foes],
        "event": [builder.event([foe["name"] for foe in foes[:2]]) for _ in range(rng.randint(0, 4))],
    }


class DungeonChooser(Chooser):
    """Makes up the commands of any fight, and those that only a dungeon has."""

    def other_command(self, fight):
        fighter = self.rng.choice(self._fighters(fight))
        kind = self.rng.choice(("usual", "usual", "player", "dn", "sleeper", "build"))
        if kind == "build":
            return self._build_command(fight, fighter), DN
        if kind == "player":
            return self.delving_command(fight, fighter), seat_of(fight, fighter)
        if kind == "dn":
            return self._keeper_command(fight, fighter)
        if kind == "sleeper" and fight.sleepers:
            sleeper = self.rng.choice(fight.sleepers)
            if self.rng.random() < 0.2:
                return self._keeper_command(fight, sleeper)
            return self._dn_command(fight, sleeper), DN
        return super().other_command(fight)

    def players_command(self, fight, fighter):
        """Return something that this fighter's player might type, which may well be refused, with its seat."""
        kind = self.rng.choice(("delving", "delving", "delving", "fighting", "fighting", "roster"))
        if kind == "roster":
            return self._roster_command(fight, fighter)
        make_command = self.delving_command if kind == "delving" else self._player_command
        return make_command(fight, fighter), seat_of(fight, fighter)

    def _place(self, fight):
        """Return a hex, which is mostly floor or a door, since most of a dungeon is rock."""
        if not fight.dungeon or not fight.has_map or self.rng.random() < 0.15:
            return super()._place(fight)
        doors = [door.at for door in fight.dungeon.doors]
        choices = (list(fight.field.open_hexes), list(knowledge.known_field(fight).open_hexes), doors)
        return label(self.rng.choice(self.rng.choice(choices) or choices[0]))

    def delving_command(self, fight, fighter):
        """Return a move or a task that names any part of the dungeon, be it known or not."""
        rng, actor = self.rng, fighter.name
        dungeon = fight.dungeon
        things = [*dungeon.rooms, *dungeon.loot, *dungeon.traps, *fight.field.features, *fight.sleepers, fighter]
        place = rng.choice((self._place(fight), self._place(fight), rng.choice(things).name, "Z30"))
        steps = " ".join(rng.choices(DIRECTIONS, k=rng.randint(1, 3)))
        goal = rng.choice((place, place, f"beyond {self._place(fight)}", steps, rng.choice(JUNK_TEXT)))
        action = rng.choice(("door", "door", "take", "search", "use"))
        commands = [
            c.Move(actor=actor, to=goal, alone=rng.random() < 0.3, pace=rng.choice(("", "", "sneak"))),
            c.Manage(actor=actor, action=action, at=rng.choice(("", place))),
        ]
        return rng.choice(commands)

    def _build_command(self, fight, fighter):
        """Return a command by which the DN adds, moves or removes a part of the dungeon, or changes its settings."""
        rng, at = self.rng, self._place(fight)
        kind = rng.choice(("door", "trap", "loot", "feature", "fighter"))
        which = rng.choice([*writing.things(fight, kind), ""])
        commands = [
            Build(kind=kind, which=which, table={"at": at}),
            Build(kind=kind, which=which, remove=True),
            Build(kind="room", table={"name": f"Room at {at}", "hexes": f"{at}+1", "text": "It is new."}),
            Build(kind="event", table={"when": rng.choice(("round 1", f"{fighter.name} falls")), "text": "A crash."}),
            Build(kind="settings", table={rng.choice(("explore", "fog", "auto")): rng.random() < 0.6}),
        ]
        return rng.choice(commands)

    def _keeper_command(self, fight, fighter):
        """Return a command for a door, the way of exploring, a rest, a call or a change of sides, with its seat."""
        rng, name = self.rng, fighter.name
        check = rng.choice(CHECKS[self.system.key])
        anyone = rng.choice((ANA, BO, DN))
        choices = [
            (SetDoor(at=self._place(fight), state=rng.choice(("", "none", *DOOR_STATES))), DN),
            (SetDoor(at=self._place(fight), key=rng.choice(("", KEY)), check=rng.choice(("", check))), DN),
            (Explore(), DN),
            (Explore(leader=rng.choice((name, "anyone"))), DN),
            (c.Begin(), DN),
            (c.Damage(target=rng.choice((name, "foes", "foes")), amount="99"), DN),
            (c.Hide(target=f"{name}, {rng.choice(self._fighters(fight)).name}"), DN),
            (c.SetValue(target=name, stat="side", value=rng.choice(("party", "foe"))), DN),
            (c.Add(entry={"monster": "goblin", "at": self._place(fight), "count": rng.randint(1, 2)}), DN),
            (Award(target=name, xp=5), DN),
            (Rest(), anyone),
            (CallCheck(target=rng.choice(("", name)), capability=check), DN),
        ]
        choices += [(AnswerCall(key=call.key, for_everyone=anyone is DN), anyone) for call in fight.calls[-1:]]
        return rng.choice(choices)
