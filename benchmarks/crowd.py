"""Many fights for the load benchmark: one is played for real, and then copied to every table with its own members."""

import random
import sqlite3
import time
import zlib
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bot.chat import board
from bot.practice import acts
from bot.practice.sim import BOT_ID
from bot.practice.world import Member, fixed_id
from bot.rules import codec, scenario, view
from bot.rules import commands as c
from bot.rules.api import AnyFight
from bot.rules.common import actors
from bot.rules.engine import apply
from bot.rules.state import Seat
from bot.rules.systems import SYSTEMS
from bot.service import Service
from bot.service.caller import Caller
from bot.service.steps import Encounter, waited_for
from bot.settings import Settings
from bot.store import boards
from bot.store import encounters as store
from bot.store.database import Database
from tests.faults.hosted import Hosted
from tests.support.game import ARIA, OGRE

FIGHTS_A_SERVER = 5
ROUND = 7  # steps: six strikes, and the DN moves on to the next melee
_SYSTEM = SYSTEMS["moment"]
_SEATS = {name: Seat(fixed_id("user", name), name) for name in ("dn", "ana", "bo", "cy")}
_PAIRS = (("Aria", "ana", "Ogre", "C"), ("Bran", "bo", "Troll", "F"), ("Cade", "cy", "Giant", "I"))
# Who acts, what they type, and the command that it stands for.
Move = tuple[str, str, c.Command]


def _opening(maps: bool) -> AnyFight:
    fighters = [ARIA | {"name": name, "player": player, "at": f"{column}4"} for name, player, _, column in _PAIRS]
    fighters += [OGRE | {"name": name, "at": f"{column}5", "life": 9999} for _, _, name, column in _PAIRS]
    table = {"name": "Load", "map": {"size": "14x10"}, "fighter": fighters, "options": {"pictures": maps}}
    fight = scenario.build(_SYSTEM, table, _SEATS["dn"].user, _SYSTEM.sheets.starter, {}, {"pace": "chat"})
    for seat in _SEATS.values():
        fight = scenario.claim_reserved(fight, seat)
    return fight


@cache
def script(steps: int = 2400) -> list[Move]:
    """Three against three, with life enough that the order of play does not hang on the dice."""
    moves: list[Move] = [("dn", "", c.SetValue(target="party", stat=s, value="9999")) for s in ("max_life", "life")]
    moves.append(("dn", "", c.Begin()))
    fight, below = _opening(False), random.Random(0).randrange
    for step in range(steps):
        if step == len(moves) and _SYSTEM.turns.stage(fight).phase != "melee":
            moves.append(("dn", "/encounter next to:melee", c.Next(to="melee")))
        elif step == len(moves):
            fighter = actors.awaited(_SYSTEM, fight)[0]
            who = next(name for name, seat in _SEATS.items() if seat.user == fight.person(fighter))
            target = fight.nearest(fighter).name
            moves.append(
                (who, f"/strike as:{fighter.name} target:{target}", c.Strike(actor=fighter.name, target=target))
            )
        fight = apply(fight, moves[step][2], _SEATS[moves[step][0]], below).fight
    return moves


async def _play_models(path: Path, lengths: list[int], maps: bool) -> None:
    """A fight of each length, through the real service. Its length is its id."""
    service = Service(Settings.model_construct(db=path), time.time, random.Random(1).randrange)
    await service.db.open()
    for length in lengths:
        await service.encounters.start(Caller(1, length, _SEATS["dn"], interaction=length), _opening(maps))
        for step, (who, _, command) in enumerate(script()[:length]):
            await service.encounters.act(Caller(1, length, _SEATS[who], token=str(10**18 + step)), command)
    await service.db.close()


@dataclass
class Table:
    number: int
    channel: int
    step: int


class Crowd:
    def __init__(self, server: Hosted) -> None:
        self.server = server
        self.tables: list[Table] = []
        self._typed: dict[str, acts.Act] = {}

    async def seat(self, fights: int, length: int, *, maps: bool) -> None:
        """Each fight is about `length` steps old, and its board is up to date."""
        server, models = self.server, self.server.db.with_name("models.db")
        lengths = [length + extra for extra in range(ROUND if length < 100 else 1)]
        await _play_models(models, lengths, maps)
        empty = Database(server.db)
        await empty.open()
        await empty.close()
        with closing(sqlite3.connect(server.db)) as sql, closing(sqlite3.connect(models)) as played:
            sql.execute("ATTACH ? AS models", (str(models),))
            newest = [store.with_state(played, store.by_id(played, model)) for model in lengths]
            for number in range(fights):
                if number % FIGHTS_A_SERVER == 0:
                    lobby = server.add_guild(f"Server {number}")
                head, snapshot = newest[number % len(newest)]
                self.tables.append(table := Table(number, server.add_channel(f"table-{number}", lobby), head.seq))
                self._copy(sql, table, head, snapshot)
            sql.commit()

    def _copy(self, sql: sqlite3.Connection, table: Table, model: store.EncounterRow, snapshot: store.Snapshot) -> None:
        server, state = self.server, snapshot.state
        head = replace(
            model, id=server.discord.snowflake(), guild=server.guild_of(table.channel), channel=table.channel
        )
        users = [fixed_id("user", f"{name}{table.number}") for name in _SEATS]
        for seat, user in zip(_SEATS.values(), users, strict=True):
            state = state.replace(b"%d" % seat.user, b"%d" % user)
        store.insert(sql, head)
        store.seat(sql, head.id, users)
        for name, columns in (
            ("steps", "seq, token, user, at, command, faces, events, takes_back, undone, 1"),
            ("snapshots", "depth, seq, format, state"),
        ):
            copy = f"INSERT INTO {name} SELECT ?, {columns} FROM models.{name} WHERE encounter = ?"
            sql.execute(copy, (head.id, model.id))
        change = "UPDATE snapshots SET state = ? WHERE encounter = ? AND depth = ?"
        sql.execute(change, (zlib.compress(state, 1), head.id, head.depth))
        seen = view.view(codec.load(head.rules, snapshot.format, state))
        row = {"type": 1, "components": [{"type": 2, "style": 2, "label": "Undo", "custom_id": "hm:undo"}]}
        message = server.discord.create_message(table.channel, BOT_ID, "An old board", components=[row])
        boards.put(sql, head.id, boards.BoardRow(message.id, head.seq, seen.window, tuple(waited_for(seen))))

    def member(self, table: Table, who: str) -> Member:
        return self.server.member(f"{who}{table.number}", table.channel)

    def next_act(self, table: Table) -> acts.Act:
        who, line, _ = script()[table.step]
        table.step += 1
        if line not in self._typed:
            self._typed[line] = acts.line(self.server, f"{who}{table.number}", line, table.channel, {})
        return replace(self._typed[line], member=self.member(table, who), channel=table.channel)

    def is_current(self, table: Table, *, maps: bool) -> bool:
        """Every action is stored, and Discord has one board there, of what is stored."""
        head, fight = self.server.stored(table.channel)
        due = board.board(Encounter(head, fight), view.view(fight)).embeds[0].description
        shown = [(m.embeds and m.embeds[0]["description"], bool(m.files)) for m in self.server.boards(table.channel)]
        return (head.seq, shown) == (table.step, [(due, maps)])
