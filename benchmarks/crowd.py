"""Sets up many fights for the load benchmark, and says what their members send.

A few *model* fights are played through the real service, from one script. Their rows are then copied to every table,
each with its own channel and members, which is far quicker than playing thousands of fights.
"""

import random
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bot.chat import board, component_ids
from bot.chat.post import Upload
from bot.practice import Control, interactions
from bot.practice.ids import fixed_id
from bot.practice.sim import BOT_ID, StoredMessage
from bot.rules import codec, commands, scenario, view
from bot.rules.api import AnyFight
from bot.rules.common import actors
from bot.rules.engine import apply
from bot.rules.state import Seat
from bot.rules.systems import SYSTEMS
from bot.service import Service
from bot.service.caller import Caller
from bot.service.steps import Encounter, awaited_members
from bot.settings import Settings
from bot.store import boards
from bot.store import encounters as store
from bot.store.database import Database
from bot.store.snapshots import Snapshot, pack
from tests.faults.hosted import Hosted
from tests.support.game import ARIA, OGRE
from tests.support.limits import is_same_but_for_names

_FIGHTS_PER_GUILD = 5
_STEPS_PER_ROUND = 7  # six strikes, and the DN moves on to the next melee
# The share of strikes that are tapped. Moving on is always typed, so this makes half of all actions taps.
_TAPPED_STRIKES = _STEPS_PER_ROUND / (_STEPS_PER_ROUND - 1) / 2
_SCRIPT_LENGTH = 2400
_LONG_FIGHT_STEPS = 100  # A fight this old is slow to play, so it gets only one model.
_AMPLE_LIFE = 9999
_MODEL_GUILD = 1
_FIRST_TOKEN = 10**18  # as long as the id of a real interaction
_SYSTEM = SYSTEMS["moment"]
_SEATS = {name: Seat(fixed_id("user", name), name) for name in ("dn", "ana", "bo", "cy")}
# Each hero, its player, the foe that it faces, and the column in which both stand.
_DUELS = (("Aria", "ana", "Ogre", "C"), ("Bran", "bo", "Troll", "F"), ("Cade", "cy", "Giant", "I"))


class ScriptStep(NamedTuple):
    """One action in the script that every fight follows."""

    member: str  # who acts
    line: str  # what they type; it is empty for the opening steps, which only the models play
    command: commands.Command  # what that line stands for
    window: int = 0  # the decision window in which it is taken
    chooses_fighter: bool = False  # whether the member has several fighters awaited, so that Act first asks which


class Action(NamedTuple):
    """The interactions that a member sends for one step, each when the one before it has been answered."""

    member: str
    opening: list[interactions.PreparedInteraction]  # the requests for suggestions and the command, or the tap on Act
    menu_choices: tuple[str, ...] = ()  # the labels to pick after that, each from the panel that the last answer shows

    @property
    def interaction_count(self) -> int:
        return len(self.opening) + len(self.menu_choices)


def _opening_fight(*, maps: bool) -> AnyFight:
    """Return the fight before its first step, with each player in charge of a hero."""
    heroes = []
    foes = []
    for hero, player, foe, column in _DUELS:
        heroes.append(ARIA | {"name": hero, "player": player, "at": f"{column}4"})
        foes.append(OGRE | {"name": foe, "at": f"{column}5", "life": _AMPLE_LIFE})
    data = {"name": "Load", "map": {"size": "14x10"}, "fighter": heroes + foes, "options": {"pictures": maps}}
    fight = scenario.build(_SYSTEM, data, _SEATS["dn"].user, _SYSTEM.sheets.starter, {}, {"pace": "chat"})
    for seat in _SEATS.values():
        fight = scenario.claim_reserved(fight, seat)
    return fight


@cache
def _script() -> list[ScriptStep]:
    """Return a fight of three against three, with life enough that the order of play does not depend on the dice."""
    steps = [
        ScriptStep("dn", "", commands.SetValue(target="party", stat="max_life", value=str(_AMPLE_LIFE))),
        ScriptStep("dn", "", commands.SetValue(target="party", stat="life", value=str(_AMPLE_LIFE))),
        ScriptStep("dn", "", commands.Begin()),
    ]
    fight = _opening_fight(maps=False)
    random_below = random.Random(0).randrange
    for step in steps:
        fight = apply(fight, step.command, _SEATS[step.member], random_below).fight
    while len(steps) < _SCRIPT_LENGTH:
        step = _choose_step(fight)
        steps.append(step)
        fight = apply(fight, step.command, _SEATS[step.member], random_below).fight
    return steps


def _choose_step(fight: AnyFight) -> ScriptStep:
    """Return the next action: the first awaited fighter strikes the nearest opponent, or the DN moves on to melee."""
    if _SYSTEM.turns.stage(fight).phase != "melee":
        return ScriptStep("dn", "/encounter next to:melee", commands.Next(to="melee"))
    fighter, *other_awaited = actors.awaited(_SYSTEM, fight)
    member = next(name for name, seat in _SEATS.items() if seat.user == fight.controller(fighter))
    target = fight.nearest(fighter).name
    line = f"/strike as:{fighter.name} target:{target}"
    chooses_fighter = any(fight.controller(other) == fight.controller(fighter) for other in other_awaited)
    return ScriptStep(member, line, commands.Strike(actor=fighter.name, target=target), fight.window, chooses_fighter)


async def _play_models(path: Path, lengths: list[int], *, maps: bool) -> None:
    """Play a fight of each length through the real service, into a new database. Its length is its id and channel."""
    service = Service(Settings.model_construct(db=path), time.time, random.Random(1).randrange)
    await service.db.open()
    for length in lengths:
        dn = Caller(_MODEL_GUILD, length, _SEATS["dn"], interaction=length)
        await service.encounters.start(dn, _opening_fight(maps=maps))
        for number, step in enumerate(_script()[:length]):
            caller = Caller(_MODEL_GUILD, length, _SEATS[step.member], token=str(_FIRST_TOKEN + number))
            await service.encounters.act(caller, step.command)
    await service.db.close()


@dataclass
class Table:
    """One copy of the fight, in a channel of its own."""

    number: int
    channel: int
    steps_played: int
    encounter_id: int
    first_board: StoredMessage

    def member_name(self, script_name: str) -> str:
        """Return the name of this table's own member, who plays the part of `script_name`."""
        return f"{script_name}{self.number}"


class Crowd:
    """All the tables on one loopback server."""

    def __init__(self, server: Hosted) -> None:
        self.server = server
        self.tables: list[Table] = []
        self._random = random.Random(0)
        self._typing_by_line: dict[str, list[interactions.PreparedInteraction]] = {}  # Each line is parsed only once.

    async def create_tables(self, fight_count: int, age: int, *, maps: bool) -> None:
        """Fill the server's database with fights that are about `age` steps old, each with an up-to-date board."""
        server = self.server
        models_path = server.db.with_name("models.db")
        # With a model at each step of a round, the tables do not all take the same action next.
        model_count = _STEPS_PER_ROUND if age < _LONG_FIGHT_STEPS else 1
        lengths = list(range(age, age + model_count))
        await _play_models(models_path, lengths, maps=maps)

        # Opening a database creates its schema.
        database = Database(server.db)
        await database.open()
        await database.close()

        with closing(sqlite3.connect(server.db)) as sql, closing(sqlite3.connect(models_path)) as models_sql:
            sql.execute("ATTACH ? AS models", (str(models_path),))
            models = [store.with_snapshot(models_sql, store.get_by_id(models_sql, model_id)) for model_id in lengths]
            for number in range(fight_count):
                if number % _FIGHTS_PER_GUILD == 0:
                    lobby = server.add_guild(f"Server {number}")
                model, snapshot = models[number % len(models)]
                channel = server.add_channel(f"table-{number}", lobby)
                table = Table(number, channel, model.seq, server.discord.snowflake(), self._post_board(channel))
                self.tables.append(table)
                self._copy_model(sql, table, model, snapshot)
            sql.commit()

    def _post_board(self, channel: int) -> StoredMessage:
        # The server recognises a board by its Undo button. The numbers are Discord's for a row and a grey button.
        buttons = {"type": 1, "components": [{"type": 2, "style": 2, "label": "Undo", "custom_id": "hm:undo"}]}
        return self.server.discord.create_message(channel, BOT_ID, "An old board", components=[buttons])

    def _copy_model(self, sql: sqlite3.Connection, table: Table, model: store.EncounterRow, snapshot: Snapshot) -> None:
        """Store a copy of a model fight for the table, with the table's members in its seats."""
        server = self.server
        row = replace(model, id=table.encounter_id, guild=server.guild_of(table.channel), channel=table.channel)
        users = [fixed_id("user", table.member_name(name)) for name in _SEATS]
        state = snapshot.state
        for seat, user in zip(_SEATS.values(), users, strict=True):
            state = state.replace(str(seat.user).encode(), str(user).encode())

        store.insert_row(sql, row)
        store.add_participants(sql, row.id, users)
        for sql_table in ("steps", "snapshots"):
            # Every step is copied as posted, and every other column as it is.
            changes = {"encounter": "?", "posted": "1"}
            columns = [name for (name,) in sql.execute("SELECT name FROM pragma_table_info(?)", (sql_table,))]
            values = ", ".join(changes.get(column, column) for column in columns)
            copy_rows = f"INSERT INTO {sql_table} SELECT {values} FROM models.{sql_table} WHERE encounter = ?"
            sql.execute(copy_rows, (row.id, model.id))
        replace_state = "UPDATE snapshots SET state = ? WHERE encounter = ? AND depth = ?"
        sql.execute(replace_state, (pack(state), row.id, row.depth))

        public_view = view.view(codec.load(row.rules, snapshot.format, state))
        called = tuple(awaited_members(public_view))
        boards.save_board(sql, row.id, boards.BoardRow(table.first_board.id, row.seq, public_view.window, called))

    def next_action(self, table: Table) -> Action:
        """Return the table's next action in the script, tapped or typed at random, and count it as played."""
        step = _script()[table.steps_played]
        table.steps_played += 1
        name = table.member_name(step.member)
        if isinstance(step.command, commands.Strike) and self._random.random() < _TAPPED_STRIKES:
            choices = (f"Strike {step.command.target}",)
            if step.chooses_fighter:
                choices = (step.command.actor, *choices)
            return Action(name, [interactions.press(self.server, name, self._act_button(table, step))], choices)
        if step.line not in self._typing_by_line:
            self._typing_by_line[step.line] = self._type_with_suggestions(name, step, table.channel)
        member = self.server.member(name, table.channel)
        typing = self._typing_by_line[step.line]
        return Action(name, [replace(prepared, member=member, channel=table.channel) for prepared in typing])

    def _act_button(self, table: Table, step: ScriptStep) -> Control:
        """Return the Act button as an up-to-date board has it. The one in the channel may be waiting for its turn."""
        custom_id = str(component_ids.Act(fight=f"{table.encounter_id:x}", window=step.window))
        source = self.server.discord.message_payload(table.first_board)
        return Control("Act", custom_id, value=None, description="", disabled=False, source=source)

    def _type_with_suggestions(
        self, name: str, step: ScriptStep, channel: int
    ) -> list[interactions.PreparedInteraction]:
        """Return what a client sends for a line: two requests for its last option's suggestions, then the command."""
        if isinstance(step.command, commands.Strike):
            command, option, earlier_options = "/strike", "target", {"as": step.command.actor}
        else:
            command, option, earlier_options = "/encounter next", "to", {}
        _, _, value = step.line.rpartition(":")
        requests = [
            interactions.autocomplete(self.server, name, command, option, earlier_options | {option: typed}, channel)
            for typed in ("", value[:2])
        ]
        return [*requests, interactions.parse_line(self.server, name, step.line, channel, {})]

    def is_current(self, table: Table, *, maps: bool) -> bool:
        """Return whether all the table's actions are stored, and its channel has one board, which shows that state."""
        row, fight = self.server.stored_fight(table.channel)
        picture = Upload("map.png", b"") if maps else None
        expected_text = board.board_post(Encounter(row, fight), view.view(fight), picture).embeds[0].description
        posted_boards = self.server.boards(table.channel)
        if row.seq != table.steps_played or len(posted_boards) != 1:
            return False
        [posted] = posted_boards
        has_expected_text = bool(posted.embeds) and is_same_but_for_names(
            expected_text, posted.embeds[0]["description"]
        )
        return has_expected_text and bool(posted.files) == maps
