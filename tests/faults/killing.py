"""Busy play that is cut off by `kill -9` again and again, and then an audit of what is left."""

import asyncio
import json
import random
import re
import signal
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

from bot.chat import board
from bot.chat.post import Upload
from bot.practice import interactions
from bot.rules import integrity, view
from bot.rules.systems import system_of
from bot.service import party_rosters
from bot.service.steps import Encounter
from bot.store import characters
from tests.dungeon.vault import vault
from tests.support.limits import is_same_but_for_names

_HURT = "/dn damage target:Ogre amount:1"
# A marker is a word such as "mark7" that is used only once, by which a step can be found again in the channel.
_LINES = ("/parley say:mark{}", _HURT, "/encounter next", "/encounter add name:mark{} life:1")
_GIVE = "/dn give target:stash item:gold"
_PAY = "/give as:stash target:Wren item:gold"
_JOIN = "/party join character:Wren"
# A party goes in and out of fights, and its character in and out of the party, so many of these are refused.
_PARTY_LINES = (
    *("/parley say:mark{}", _GIVE, _GIVE, _PAY, "/dn damage target:Wren amount:1", "/party rest", _JOIN),
    *(_JOIN, "/party leave character:Wren", "/encounter start", "/encounter end"),
)
_PARTIES = 2
_LOOT_PLACES = ("B2", "B6", "D2", "D6", "H2", "L6")
# The Party walks to and fro and works doors. A rat wakes and is felled again and again, so many of these are refused.
_DUNGEON_LINES = (
    *("/parley as:Aria say:mark{}", "/manage as:Aria action:door at:E4", "/encounter add name:rat at:C4"),
    *(f"/move as:Aria to:{place}" for place in ("Hall", "Vault", '"beyond E4"', '"beyond G4"')),
    *(f"/manage as:Aria action:take at:{place}" for place in _LOOT_PLACES),
    *["/dn damage target:foes amount:99"] * 3,
)
_MAX_LINES_BETWEEN_KILLS = 60


@dataclass
class Audit:
    """What was found after the last restart. Any entry in `faults` is a failure, and the rest are counts."""

    acknowledged: int = 0  # Actions whose member was told that they were done.
    unacknowledged: int = 0  # Actions that were stored, but the process died before it could say so.
    redelivered: int = 0  # Interactions that were sent again after a kill.
    speeches: int = 0  # Lines of speech that were stored.
    speeches_repeated: int = 0  # Those that were posted more than once, which is allowed after a crash.
    faults: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _SentLine:
    """A line that was typed, with the simulator's record of its interaction and the payload that carried it."""

    text: str
    record: object
    payload: dict


class KillTrial:
    """Plays at several tables of a `Hosted` server at once, and kills the bot at random points."""

    def __init__(self, server, seed, tables=6):
        self._server = server
        self._random = random.Random(seed)
        self._channels = [server.add_channel(f"table-{number}") for number in range(tables)]
        # The DN of each party, by its channel. Each also owns its one character, Wren.
        self._party_dns = {server.add_channel(f"party-{number}"): f"keeper{number}" for number in range(_PARTIES)}
        self._dungeon = server.add_channel("dungeon")
        self._all_channels = (*self._channels, *self._party_dns, self._dungeon)
        self._audit = Audit()
        self._marker_numbers = count()
        self._sent = []
        self._last_sent = {}  # By channel. After a kill, this is the line that was in flight.
        # Every message by its id, since the bot deletes an acknowledgement when it sends the next.
        self._all_messages = {}
        server.discord.watchers.append(lambda message, _edited: self._all_messages.update({message.id: message}))

    async def run(self, kills):
        """Kill and restart the bot this many times, and return the `Audit`."""
        server = self._server
        # There is no limit on each member, since one DN directs every table.
        env = {"HEXMARSHAL_RATE_LIMITS": "false"}
        bot = await server.start_bot(**env)
        for index, channel in enumerate(self._channels):
            await server.fight(channel, pace="live" if index % 2 else "chat")
        for channel, dn in self._party_dns.items():
            for line in ("/party create rules:moment", "/character create name:Wren", "/party join"):
                await server.do(dn, line, channel)
        await self._start_dungeon()
        for _ in range(kills):
            await self._play_and_kill(bot)
            bot = await server.start_bot(**env)
        await server.wait_until_published()
        self._check(await bot.terminate() == 0, "The last process did not stop cleanly.")
        self._audit_all()
        return self._audit

    async def _start_dungeon(self):
        """Begin a dungeon with a gold piece at each of `_LOOT_PLACES`. Its size makes its state be stored in parts."""
        loot = [{"at": at, "items": ["1 gold"]} for at in _LOOT_PLACES]
        walled_in = {"monster": "goblin", "at": "BA50", "count": 40}
        layout = {"size": "100x100", "floor": ["B2:D6", "E4:G4", "H2:L6", "AU44:BG56"]}
        files = {"vault.json": json.dumps(vault(foes=[walled_in], map_keys=layout, loot=loot)).encode()}
        await self._server.do("dn", "/encounter start file:vault.json", self._dungeon, files)
        await self._server.do("dn", "/encounter begin", self._dungeon)

    async def _play_and_kill(self, bot):
        """Play at every table for a random number of lines, and then kill the bot while more are in flight."""
        players = [asyncio.create_task(self._play(channel)) for channel in self._all_channels]
        goal = len(self._sent) + self._random.randrange(len(players), _MAX_LINES_BETWEEN_KILLS)
        await self._server.wait_until(lambda: len(self._sent) >= goal)
        await asyncio.sleep(self._random.uniform(0, 0.02))
        assert await bot.kill() == -signal.SIGKILL, bot.output
        for player in players:
            player.cancel()
        await asyncio.gather(*players, return_exceptions=True)
        self._check(" ERROR " not in bot.output, f"An error was logged:\n{bot.output}")

    async def _play(self, channel):
        """Type random lines in one channel until cancelled."""
        cut_off = self._last_sent.pop(channel, None)
        # Half of the time, Discord sends the interaction that was cut off once more.
        if cut_off and not cut_off.record.responded and self._random.random() < 0.5:
            cut_off.record.initial_response_deadline = self._server.discord.iso_after(3)
            self._audit.redelivered += 1
            await self._server.deliver(cut_off.record, deepcopy(cut_off.payload))
        while True:
            text = self._random.choice(self._lines_for(channel)).format(next(self._marker_numbers))
            await self._send(channel, text)
            if added := re.search(r"name:(mark\d+)", text):
                await self._send(channel, f"/dn remove target:{added[1]}")

    def _lines_for(self, channel):
        if channel == self._dungeon:
            return _DUNGEON_LINES
        return _PARTY_LINES if channel in self._party_dns else _LINES

    async def _send(self, channel, text):
        dn = self._party_dns.get(channel, "dn")
        record, payload = interactions.parse_line(self._server, dn, text, channel, {}).register(self._server)
        line = _SentLine(text, record, payload)
        self._last_sent[channel] = line
        self._sent.append(line)
        await self._server.deliver(record, deepcopy(payload))

    def _check(self, holds, fault):
        """Add `fault` to the audit unless `holds` is true."""
        if not holds:
            self._audit.faults.append(fault)

    def _was_acknowledged(self, record):
        """Return whether an interaction got a finished answer that was not a refusal."""
        message = self._all_messages.get(record.message_id)
        return bool(message) and not record.loading and not self._server.to_message(message).refusal

    def _audit_all(self):
        """Check the database, every line that was sent, and every fight."""
        server = self._server
        self._check(server.query("PRAGMA integrity_check") == [("ok",)], "The database is not sound.")
        self._check(not server.query("PRAGMA foreign_key_check"), "A row has lost its encounter.")
        steps_by_token = Counter(token for (token,) in server.query("SELECT token FROM steps"))
        for channel in self._all_channels:
            posts_by_marker = self._count_markers(channel)
            stored_lines = Counter()
            for line in self._sent:
                if line.record.channel_id != channel:
                    continue
                times_stored = steps_by_token[str(line.record.id)]
                self._audit_line(line, times_stored, posts_by_marker)
                stored_lines[line.text] += times_stored
            if channel in self._party_dns:
                self._audit_party(channel, gold=stored_lines[_GIVE])
            elif channel == self._dungeon:
                self._audit_dungeon()
            else:
                self._audit_fight(channel, hurts=stored_lines[_HURT])

    def _count_markers(self, channel):
        """Return how many of the channel's messages, other than boards, hold each marker."""
        posts_by_marker = Counter()
        for message in self._server.messages(None, channel):
            if "Undo" not in message.labels:
                posts_by_marker.update(set(re.findall(r"mark\d+", message.text)))
        return posts_by_marker

    def _audit_line(self, line, times_stored, posts_by_marker):
        """Check that a line is stored at most once, is stored if it was acknowledged, and is posted if it is stored."""
        audit = self._audit
        was_acknowledged = self._was_acknowledged(line.record)
        if was_acknowledged:
            audit.acknowledged += 1
        elif times_stored:
            audit.unacknowledged += 1
        allowed_times = (1,) if was_acknowledged else (0, 1)
        self._check(times_stored in allowed_times, f"{line.text} is stored {times_stored} times.")

        speech = re.search(r"say:(mark\d+)", line.text)
        added = re.search(r"name:(mark\d+)", line.text)
        if speech:
            posts = posts_by_marker[speech[1]]
            self._check(bool(posts) == bool(times_stored), f"{line.text}: stored {times_stored}, posted {posts}.")
            audit.speeches += times_stored
            if posts > 1:
                audit.speeches_repeated += 1
        elif added and times_stored:
            self._check(posts_by_marker[added[1]], f"{line.text} is stored, and was never posted.")

    def _audit_fight(self, channel, hurts):
        """Check that a fight's ogre has `hurts` wounds, and its log and board."""
        self._check(self._server.ogre_wounds(channel) == hurts, f"The state of {channel} does not match its steps.")
        self._audit_log_and_board(channel, *self._server.stored_fight(channel))

    def _audit_party(self, channel, gold):
        """Check that a party and its character have just this much gold and agree with each other, and its board."""
        server = self._server
        row, fight = server.stored_party(channel)
        (wren,) = server.transact(characters.list_characters, row.guild, fight.dn)
        expected = [(row.id, each.wear, each.belongings) for each in party_rosters.list_rows(fight)]
        stored = [(wren.party, wren.wear, wren.belongings)] if wren.party else []
        self._check(stored == expected, f"The character of {channel} does not match its party.")
        counts = [item.count for item in fight.party.stash]
        counts += [item["count"] for item in wren.belongings.get("items", [])]
        self._check(sum(counts) == gold, f"The party of {channel} was given {gold} gold, and has {sum(counts)}.")
        self._audit_log_and_board(channel, row, fight)

    def _audit_dungeon(self):
        """Check that the dungeon's parts make a valid state, that no loot is lost or doubled, and its log and board."""
        row, fight = self._server.stored_fight(self._dungeon)
        integrity.validate_state(system_of(fight), fight)
        gold = sum(item.count for item in fight.fighters["Aria"].belongings.items if item.name == "gold")
        taken = len(fight.progress.loot_taken)
        self._check(gold == taken, f"In the dungeon, {taken} gold was taken, and Aria has {gold}.")
        self._audit_log_and_board(self._dungeon, row, fight)

    def _audit_log_and_board(self, channel, row, fight):
        """Check that an encounter's log has no gap, and that it has one current board."""
        server = self._server
        steps = [seq for (seq,) in server.query("SELECT seq FROM steps WHERE encounter = ? ORDER BY seq", row.id)]
        self._check(steps == list(range(row.seq + 1)), f"The steps of {channel} have a gap.")
        picture = Upload("map.png", b"") if any(message.files for message in server.boards(channel)) else None
        expected = board.board_post(Encounter(row, fight), view.view(fight), picture).embeds[0].description
        posted = [message.embeds[0]["description"] for message in server.boards(channel)]
        is_current = len(posted) == 1 and is_same_but_for_names(expected, posted[0])
        self._check(is_current, f"{channel} has {len(posted)} boards, and should have one that is current.")
