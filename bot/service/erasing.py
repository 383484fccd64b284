"""Erasing a server's data, or a member's."""

import json
from dataclasses import replace

from bot.rules import codec
from bot.rules.api import AnyFight
from bot.service import Service, permissions, steps
from bot.service.caller import Caller
from bot.store import boards, campaigns, members
from bot.store import encounters as store
from bot.store.database import Sql

# Stands in for a member who has been erased. No Discord account has this id.
NOBODY = 1


async def erase_server(service: Service, caller: Caller, asked_at: float) -> list[tuple[int, int]]:
    """Erase all of the data of the caller's server. `asked_at` is when they were asked to confirm that.

    Return the channel and the message of each board that is left without a fight.
    """
    permissions.require_can_erase_server(caller)
    permissions.require_fresh_confirmation(asked_at, service.clock())
    old_boards = await service.db.read(boards.list_live_messages, caller.guild)
    await service.db.write(campaigns.erase, caller.guild)
    service.invalidate_caches(caller.guild)
    return old_boards


async def erase_member(service: Service, caller: Caller, asked_at: float) -> list[int]:
    """Erase the caller's own data, on every server. `asked_at` is when they were asked to confirm that.

    Fights belong to the whole table, so they stay, without this member. Return the ids of those that go on.
    """
    permissions.require_fresh_confirmation(asked_at, service.clock())
    live_ids = []
    for encounter_id in await service.db.read(members.list_encounter_ids, caller.user):
        if row := await service.db.read(store.get_by_id, encounter_id):
            async with service.encounters.cache.lock(row.guild, row.channel):
                await service.db.write(_erase_from_encounter, encounter_id, caller.user)
                service.encounters.cache.invalidate(row.guild, row.channel)
            if row.ended_at is None:
                live_ids.append(encounter_id)
    await service.db.write(members.erase, caller.user)
    return live_ids


def _erase_from_encounter(sql: Sql, encounter_id: int, user: int) -> None:
    """Take a member out of one fight's snapshots, the record of its board, and its log."""
    stored = store.with_snapshot(sql, store.get_by_id(sql, encounter_id))
    if stored is None:
        return
    row, snapshot = stored
    fight = steps.load_fight(row, snapshot)
    if fight:
        fighters = (*fight.fighters.values(), *fight.departed)
        fighter_names = {fighter.name for fighter in fighters if user in (fighter.player, fighter.owner)}
        # Earlier snapshots still hold the member, so undo cannot reach past this.
        store.delete_old_snapshots(sql, encounter_id, below=row.depth)
        claims = {username: member for username, member in json.loads(row.bound).items() if member != user}
        _erase_from_fight(fight, user)
        store.replace_snapshot(sql, replace(row, bound=json.dumps(claims)), steps.snapshot_of(fight))
    else:
        fighter_names = set()
        # The current snapshot cannot be read, so it cannot be rewritten, and has to go as well.
        store.delete_old_snapshots(sql, encounter_id, below=row.depth + 1)

    board = boards.get_board(sql, encounter_id)
    board = replace(board, called=tuple(member for member in board.called if member != user))
    if not row.ended_at:
        board = replace(board, seq=-1)  # This has it drawn again.
    boards.save_board(sql, encounter_id, board)

    _erase_from_log(sql, encounter_id, user, fighter_names)


def _erase_from_fight(fight: AnyFight, user: int) -> None:
    """Remove a member's own characters from a fight, in place, and free every other seat that they hold."""
    fight.fighters = {name: fighter for name, fighter in fight.fighters.items() if fighter.owner != user}
    fight.departed = tuple(fighter for fighter in fight.departed if fighter.owner != user)
    for fighter in (*fight.fighters.values(), *fight.departed):
        if fighter.player == user:
            fighter.player = None
            fighter.plan = None
            fighter.away = False
    if fight.dn == user:
        fight.dn = NOBODY


def _erase_from_log(sql: Sql, encounter_id: int, user: int, fighter_names: set[str]) -> None:
    """Drop the events that hold a member's own words, and replace their id with `NOBODY` in the rest.

    `fighter_names` are the fighters that they played or owned, whose plans and held actions speak during other members'
    steps.
    """
    for step in store.list_steps(sql, encounter_id):
        is_own_step = step.user == user
        events = steps.events_of(step)
        remaining = [
            event for event in events if not (event.has_own_words and (is_own_step or event.who in fighter_names))
        ]
        mentions_user = str(user) in step.events or str(user) in step.command
        if is_own_step or remaining != events or mentions_user:
            events_json = codec.dump_events(remaining).decode().replace(str(user), str(NOBODY))
            members.rewrite_step(sql, encounter_id, step.seq, NOBODY if is_own_step else step.user, events_json)
