"""The real bot at the strict table, with short ways to set a fight up. A first test looks like this:

async def test_the_dn_can_wound_a_fighter(table):
    await table.fight(ARIA, OGRE)
    await table.do("dn", "/dn damage target:Ogre amount:5")
    assert (await table.of("Ogre"))["life"] == 25
"""

import json
import random

from bot.app import Hexmarshal
from bot.settings import Settings
from tests.support.strict import StrictTable

# These are fighters for `Game.fight`, as a scenario file would describe them. Vary one with `OGRE | {"life": 1}`.
# Aria and the Ogre are the rulebook's worked example. They stand face to face, and the member `ana` plays Aria.
ARIA = {
    "name": "Aria", "side": "party", "player": "ana", "at": "C2", "facing": "S", "might": 15, "agility": 14, "magic": 9,
    "perception": 13, "intellect": 11, "persuasion": 10, "vitality": 12, "durability": 14,
    "weapons": ["long sword", "short bow"], "armor": "mail", "shield": "shield",
}  # fmt: skip
OGRE = {"name": "Ogre", "at": "C3", "facing": "N", "strike": 12, "damage": "4d6", "dar": 2, "life": 30, "beats": 8}
# The Lurker is hidden, far from the others. It is for tests of secrecy.
LURKER = {"name": "Lurker", "at": "K9", "hidden": True, "strike": 10, "damage": "1-6", "life": 6}
# The options of `/character create` for each member of `Game.make_party`. Aria has a potion, and Bo a healing spell.
HEROES = {
    "moment": {
        "ana": 'name:Aria values:"15 14 9 13 11 10 12 14" gear:"long sword, mail, healing potion"',
        "ben": "name:Bo method:priest",
    },
    "drn": {
        "ana": 'name:Aria values:"20 12 11 12 11 9" gear:"sword, healing potion"',
        "ben": "name:Bo method:cleric",
    },
}


class Game(StrictTable):
    """Hexmarshal at a `StrictTable`, with its database in `folder` and its dice drawn from `seed`.

    Any other keyword sets the field of `Settings` with that name. Rate limits and map pictures are off by default.
    """

    def __init__(self, folder, *, seed=0, **settings):
        defaults = {"db": folder / "test.db", "rate_limits": False, "pictures": False}
        self.settings = Settings.model_construct(**(defaults | settings))
        self.random = random.Random(seed)
        super().__init__(lambda: Hexmarshal(self.settings, self.random.randrange), patience=60)

    async def do(self, member, line, channel=None, files=None):
        """Type a slash command or `click LABEL`, assert that it is accepted, and return its `Outcome`."""
        outcome = await self.type(member, line, channel, files)
        assert outcome.ok, f"{line}: {outcome.private}"
        return outcome

    async def refused(self, member, line, channel=None, files=None):
        """Type a line, assert that it is refused in private and leaves the fight alone, and return the refusal."""
        state_before = await self.state(channel), await self.party(channel)
        outcome = await self.type(member, line, channel, files)
        assert not outcome.ok, f"{line}: {outcome.public}{outcome.private}"
        assert not outcome.public
        assert (await self.state(channel), await self.party(channel)) == state_before
        return outcome.private

    async def fight(self, *fighters, rules="moment", begin=True, to="", channel=None, size="12x10", **options):
        """Start a fight between these fighters on an empty map, and return the outcome of the DN's last command.

        The member `dn` is the DN, and the member named in a fighter's `player` plays that fighter. The fight is begun
        unless `begin` is false, and is then moved on to the phase `to`, if one is named. Any other keyword is one of
        the scenario's options, such as `pace="live"`.
        """
        scenario = {"name": "Test", "rules": rules, "options": options, "map": {"size": size}, "fighter": fighters}
        files = {"test.json": json.dumps(scenario).encode()}
        outcome = await self.do("dn", "/encounter start file:test.json", channel, files)
        # A scenario only reserves a fighter for a name. The member claims it with their first command.
        for player in {fighter.get("player") for fighter in fighters} - {None}:
            await self.do(player, "/status", channel)
        if begin:
            outcome = await self.do("dn", "/encounter begin", channel)
        if to:
            outcome = await self.do("dn", f"/encounter next to:{to}", channel)
        return outcome

    async def make_party(self, *members, rules="moment", channel=None):
        """Have `dn` make the party The Lanterns, which each of these members joins with their character in `HEROES`."""
        await self.do("dn", f'/party create name:"The Lanterns" rules:{rules}', channel)
        for member in members:
            await self.do(member, f"/character create rules:{rules} {HEROES[rules][member]}", channel)
            await self.do(member, "/party join", channel)

    async def in_party(self, name, channel=None):
        """Return the part of `party` that describes the member of this name, with keys such as `life` and `items`."""
        party = await self.party(channel)
        return party["members"][name]

    async def of(self, name, channel=None):
        """Return the part of `state` that describes the fighter of this name, with keys such as `life` and `at`."""
        state = await self.state(channel)
        return state["fighters"][name]

    def boards(self, channel=None):
        """Return the channel's live boards, which are its public messages that have an Undo button."""
        return [message for message in self.messages(channel=channel) if "Undo" in message.labels]

    def board(self, channel=None):
        """Return the channel's live board. This fails unless there is exactly one."""
        (board,) = self.boards(channel)
        return board
