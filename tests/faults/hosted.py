"""The real program as a child process, on the loopback server, with short ways to look at what it has done."""

import json
import sqlite3
from contextlib import closing

from bot.rules import codec
from bot.store import boards
from bot.store import encounters as store
from tests.support.game import ARIA, OGRE
from tests.support.loopback import Loopback

POSTS = "/channels/*/messages"
ANSWERS = "/interactions/*"
# The Ogre stands up to any number of tests.
SPONGE = OGRE | {"life": 999}


class Hosted(Loopback):
    def __init__(self, folder, **options):
        super().__init__(**options)
        self.db = folder / "hosted.db"
        self.env = {"HEXMARSHAL_DB": self.db, "HEXMARSHAL_PICTURES": "false", "HEXMARSHAL_TICK": 0.1}

    async def run(self, *, wait=True, **env):
        return await self.launch("bot.cli:main", "run", env=self.env | env, wait=wait)

    async def command(self, *argv, **env):
        """Run a command to its end. Gives its exit status and all that it printed."""
        child = await self.launch("bot.cli:main", *argv, env=self.env | env, wait=False)
        return await child.wait(60), child.output

    async def do(self, member, line, channel=None, files=None):
        """A line that must be accepted. Gives its first answer, once that is more than "thinking"."""
        reply = await self.type(member, line, channel, files)
        message = await self.wait_for_message(reply) if reply.deferred else reply.message
        assert reply.latency is not None, f"{line} was not answered"
        assert not message.refusal, f"{line}: {message.text}"
        return message

    async def fight(self, channel=None, **options):
        data = {"name": "Test", "rules": "moment", "options": options, "fighter": [ARIA, SPONGE]}
        await self.do("dn", "/encounter start file:test.json", channel, {"test.json": json.dumps(data).encode()})
        await self.do("ana", "/status", channel)
        await self.do("dn", "/encounter begin", channel)

    def ask(self, work, *arguments):
        with closing(sqlite3.connect(self.db, timeout=30, isolation_level=None)) as sql, sql:
            sql.execute("BEGIN")
            return work(sql, *arguments)

    def rows(self, query, *arguments):
        return self.ask(lambda sql: sql.execute(query, arguments).fetchall())

    def stored(self, channel=None):
        """The channel's fight, as the database has it."""
        place = self.guild_of(channel), channel or self.channel
        head, snapshot = self.ask(lambda sql: store.with_snapshot(sql, store.get_latest(sql, *place)))
        return head, codec.load(head.rules, snapshot.format, snapshot.state)

    def wounds(self, channel=None):
        return SPONGE["life"] - self.stored(channel)[1].fighters["Ogre"].life

    async def caught_up(self, seconds=60):
        await self.wait_until(lambda: not self.ask(boards.list_outdated), seconds)

    def boards(self, channel=None):
        return [message for message in self.messages(None, channel) if "Undo" in message.labels]

    def told(self, words, channel=None):
        """How many of the channel's messages hold these words."""
        return sum(words in message.text for message in self.messages(None, channel))
