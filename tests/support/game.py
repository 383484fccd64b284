"""The real bot at the strict table, with short ways to set a fight up."""

import json
import random

from bot.app import Hexmarshal
from bot.settings import Settings
from tests.support.strict import StrictTable

# The rulebook's worked example.
ARIA = {
    "name": "Aria", "side": "party", "player": "ana", "at": "C2", "facing": "S", "might": 15, "agility": 14, "magic": 9,
    "perception": 13, "intellect": 11, "persuasion": 10, "vitality": 12, "durability": 14,
    "weapons": ["long sword", "short bow"], "armor": "mail", "shield": "shield",
}  # fmt: skip
OGRE = {"name": "Ogre", "at": "C3", "facing": "N", "strike": 12, "damage": "4d6", "dar": 2, "life": 30, "beats": 8}
LURKER = {"name": "Lurker", "at": "K9", "hidden": True, "strike": 10, "damage": "1-6", "life": 6}


class Game(StrictTable):
    def __init__(self, folder, *, seed=0, **settings):
        self.settings = Settings.model_construct(
            **{"db": folder / "test.db", "rate_limits": False, "pictures": False} | settings
        )
        self.random = random.Random(seed)
        super().__init__(lambda: Hexmarshal(self.settings, self.random.randrange), patience=60)

    async def do(self, member, line, channel=None, files=None):
        """A line that must be accepted."""
        outcome = await self.type(member, line, channel, files)
        assert outcome.ok, f"{line}: {outcome.private}"
        return outcome

    async def refused(self, member, line, channel=None, files=None):
        """A line that must be refused in private, and change nothing. Gives the refusal."""
        before = await self.state(channel)
        outcome = await self.type(member, line, channel, files)
        assert not outcome.ok, f"{line}: {outcome.public}{outcome.private}"
        assert not outcome.public
        assert await self.state(channel) == before
        return outcome.private

    async def fight(self, *fighters, rules="moment", begin=True, to="", channel=None, size="12x10", **options):
        """Start a fight from these tables, with `dn` as its DN and every `player` bound."""
        data = {"name": "Test", "rules": rules, "options": options, "map": {"size": size}, "fighter": fighters}
        files = {"test.json": json.dumps(data).encode()}
        outcome = await self.do("dn", "/encounter start file:test.json", channel, files)
        for player in {fighter.get("player") for fighter in fighters} - {None}:
            await self.do(player, "/status", channel)
        if begin:
            outcome = await self.do("dn", "/encounter begin", channel)
        return await self.do("dn", f"/encounter next to:{to}", channel) if to else outcome

    async def of(self, name, channel=None):
        return (await self.state(channel))["fighters"][name]

    def boards(self, channel=None):
        return [message for message in self.messages(None, channel) if "Undo" in message.labels]

    def board(self, channel=None):
        (only,) = self.boards(channel)
        return only
