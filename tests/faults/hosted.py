"""The real program as a child process on the loopback server, with short ways to look at what it has done."""

import json
import sqlite3
from contextlib import closing

from bot.rules import codec
from bot.store import boards
from bot.store import encounters as store
from tests.support.game import ARIA, OGRE
from tests.support.loopback import Loopback

# Patterns for `fail` and `hold`: messages that are posted in a channel, and first answers to interactions.
POSTS = "/channels/*/messages"
ANSWERS = "/interactions/*"
# This one has enough life to last through any test.
TOUGH_OGRE = OGRE | {"life": 999}


class Hosted(Loopback):
    """A loopback server that runs the bot's command line, on a database in `folder`.

    A method's `channel` defaults to the server's first. Keyword arguments in capitals are environment variables.
    """

    def __init__(self, folder, **options):
        super().__init__(**options)
        self.db = folder / "hosted.db"
        self.env = {"HEXMARSHAL_DB": self.db, "HEXMARSHAL_PICTURES": "false", "HEXMARSHAL_TICK": 0.1}

    async def start_bot(self, *, wait=True, **env):
        """Start `hexmarshal run`, and return its process. With `wait`, return only once it has connected."""
        return await self.launch("bot.cli:main", "run", env=self.env | env, wait=wait)

    async def run_cli(self, *argv, **env):
        """Run `hexmarshal` with these arguments to its end, and return its exit status and all that it printed."""
        child = await self.launch("bot.cli:main", *argv, env=self.env | env, wait=False)
        return await child.wait(60), child.output

    async def do(self, member, line, channel=None, files=None):
        """Type a line that must be accepted, and return its first answer, once that is more than "thinking"."""
        reply = await self.type(member, line, channel, files)
        message = await self.wait_for_message(reply) if reply.deferred else reply.message
        assert reply.latency is not None, f"{line} was not answered"
        assert not message.refusal, f"{line}: {message.text}"
        return message

    async def fight(self, channel=None, **options):
        """Start and begin a fight of ana's Aria against the tough ogre, with these switches."""
        scenario = {"name": "Test", "rules": "moment", "options": options, "fighter": [ARIA, TOUGH_OGRE]}
        await self.do("dn", "/encounter start file:test.json", channel, {"test.json": json.dumps(scenario).encode()})
        await self.do("ana", "/status", channel)  # Her first command claims Aria.
        await self.do("dn", "/encounter begin", channel)

    def transact(self, work, *arguments):
        """Return `work(sql, *arguments)`, run in one transaction on a connection of the test's own."""
        with closing(sqlite3.connect(self.db, timeout=30, isolation_level=None)) as sql, sql:
            sql.execute("BEGIN")
            return work(sql, *arguments)

    def query(self, statement, *parameters):
        """Run one SQL statement on the bot's database, and return its rows."""
        return self.transact(lambda sql: sql.execute(statement, parameters).fetchall())

    def stored_fight(self, channel=None):
        """Return the row and the state of the channel's fight, as the database has them."""
        guild = self.guild_of(channel)
        channel = channel or self.channel
        row, snapshot = self.transact(lambda sql: store.with_snapshot(sql, store.get_latest(sql, guild, channel)))
        return row, codec.load(row.rules, snapshot.format, snapshot.state)

    def stored_party(self, channel):
        """Return the row and the state of the channel's party, as the database has them."""
        ((party,),) = self.query("SELECT party FROM party_channels WHERE channel = ?", channel)
        row, snapshot = self.transact(lambda sql: store.with_snapshot(sql, store.get_by_id(sql, party)))
        return row, codec.load(row.rules, snapshot.format, snapshot.state)

    def ogre_wounds(self, channel=None):
        """Return how much life the ogre has lost in the stored fight."""
        _, fight = self.stored_fight(channel)
        return TOUGH_OGRE["life"] - fight.fighters["Ogre"].life

    async def wait_until_published(self, seconds=60):
        """Wait until the database says that every step has been posted and every board is up to date."""
        await self.wait_until(lambda: not self.transact(boards.list_outdated), seconds)

    def boards(self, channel=None):
        """Return the channel's boards, which are the messages with an Undo button."""
        return [message for message in self.messages(None, channel) if "Undo" in message.labels]

    def count_messages(self, words, channel=None):
        """Return how many of the channel's messages hold these words."""
        return sum(words in message.text for message in self.messages(None, channel))
