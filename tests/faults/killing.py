"""Busy play that is cut off by `kill -9` again and again, and then an audit of what is left."""

import asyncio
import random
import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

from bot.chat import board
from bot.practice import interactions
from bot.rules import view
from bot.service.steps import Encounter

# A mark finds the step again in the channel.
_HURT = "/dn damage target:Ogre amount:1"
_LINES = ("/parley say:mark{}", _HURT, "/encounter next", "/encounter add name:mark{} life:1")


@dataclass
class Audit:
    acknowledged: int = 0
    unacknowledged: int = 0  # stored, but the process died before it could say so
    redelivered: int = 0
    told_again: int = 0
    marked: int = 0
    faults: list[str] = field(default_factory=list)


class Killing:
    def __init__(self, server, seed, tables=6):
        self.server = server
        self.random = random.Random(seed)
        self.channels = [server.add_channel(f"table-{number}") for number in range(tables)]
        self.audit = Audit()
        self._marks = count()
        self._sent = []  # line, record, payload
        self._cut_off = {}  # by channel: what was in flight at the last kill

    async def run(self, kills):
        server = self.server
        # Without the limit on each member, since one DN directs every table.
        env = {"HEXMARSHAL_RATE_LIMITS": "false"}
        bot = await server.run(**env)
        for index, channel in enumerate(self.channels):
            await server.fight(channel, pace="live" if index % 2 else "chat")
        for _ in range(kills):
            players = [asyncio.create_task(self._play(channel)) for channel in self.channels]
            goal = len(self._sent) + self.random.randrange(len(players), 60)
            await server.wait_until(lambda goal=goal: len(self._sent) >= goal)
            await asyncio.sleep(self.random.uniform(0, 0.02))
            assert await bot.kill() == -9, bot.output
            for player in players:
                player.cancel()
            await asyncio.gather(*players, return_exceptions=True)
            self._check(" ERROR " not in bot.output, f"An error was logged:\n{bot.output}")
            bot = await server.run(**env)
        await server.caught_up()
        self._check(await bot.terminate() == 0, "The last process did not stop cleanly.")
        self._audit()
        return self.audit

    async def _play(self, channel):
        server = self.server
        # Half of the time, Discord sends the interaction that was cut off once more.
        if (last := self._cut_off.pop(channel, None)) and not last[0].responded and self.random.random() < 0.5:
            last[0].initial_response_deadline = server.discord.iso_after(3)
            self.audit.redelivered += 1
            await server.deliver(last[0], deepcopy(last[1]))
        while True:
            line = self.random.choice(_LINES).format(next(self._marks))
            added = re.search(r"name:(\w+)", line)
            for text in [line, f"/dn remove target:{added[1]}"] if added else [line]:
                record, payload = self._cut_off[channel] = interactions.parse_line(
                    server, "dn", text, channel, {}
                ).register(server)
                self._sent.append((text, record, payload))
                await server.deliver(record, deepcopy(payload))

    def _check(self, holds, fault):
        if not holds:
            self.audit.faults.append(fault)

    def _acknowledged(self, record):
        message = self.server.discord.messages[record.channel_id].get(record.message_id)
        return bool(message) and not record.loading and not self.server.to_message(message).refusal

    def _audit(self):
        server, audit = self.server, self.audit
        self._check(server.rows("PRAGMA integrity_check") == [("ok",)], "The database is not sound.")
        self._check(not server.rows("PRAGMA foreign_key_check"), "A row has lost its encounter.")
        stored = Counter(token for (token,) in server.rows("SELECT token FROM steps"))
        for channel in self.channels:
            sent = [(line, record) for line, record, _ in self._sent if record.channel_id == channel]
            texts = [m.text for m in server.messages(None, channel) if "Undo" not in m.labels]
            told = Counter(mark for text in texts for mark in set(re.findall(r"mark\d+", text)))
            for line, record in sent:
                times, acknowledged = stored[str(record.id)], self._acknowledged(record)
                audit.acknowledged += acknowledged
                audit.unacknowledged += times and not acknowledged
                self._check(acknowledged <= times <= 1, f"{line} is stored {times} times.")
                if mark := re.search(r"say:(mark\d+)", line):
                    self._check(bool(told[mark[1]]) == bool(times), f"{line}: stored {times}, told {told[mark[1]]}.")
                    audit.marked += times
                    audit.told_again += told[mark[1]] > 1
                elif times and (mark := re.search(r"name:(mark\d+)", line)):
                    self._check(told[mark[1]], f"{line} is stored, and was never told.")
            self._audit_fight(channel, sum(stored[str(record.id)] for line, record in sent if line == _HURT))

    def _audit_fight(self, channel, hurts):
        head, fight = self.server.stored(channel)
        steps = [seq for (seq,) in self.server.rows("SELECT seq FROM steps WHERE encounter = ? ORDER BY seq", head.id)]
        self._check(steps == list(range(head.seq + 1)), f"The steps of {channel} have a gap.")
        self._check(self.server.wounds(channel) == hurts, f"The state of {channel} does not match its steps.")
        due = board.board(Encounter(head, fight), view.view(fight)).embeds[0].description
        shown = [message.embeds[0]["description"] for message in self.server.boards(channel)]
        self._check(shown == [due], f"{channel} has {len(shown)} boards, and should have one that is current.")
