"""Erasing a server's data, or a member's."""

import json
from dataclasses import replace

from bot.rules import codec
from bot.rules.api import AnyFight
from bot.service import Service, permissions, steps, transfer
from bot.service.caller import Caller
from bot.service.encounters import read_state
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
    transfer.forget(service, caller.guild)
    return old_boards


async def erase_member(service: Service, caller: Caller, asked_at: float) -> list[int]:
    """Erase the caller's own data, on every server. `asked_at` is when they were asked to confirm that.

    Fights belong to the whole table, so they stay, without this member. Return the ids of those that go on.
    """
    permissions.require_fresh_confirmation(asked_at, service.clock())
    live_ids = []
    for encounter_id in await service.db.read(members.list_encounter_ids, caller.user):
        if head := await service.db.read(store.get_by_id, encounter_id):
            async with service.encounters.lock(head.guild, head.channel):
                await service.db.write(_take_out, encounter_id, caller.user)
                service.encounters.forget((head.guild, head.channel))
            if head.ended_at is None:
                live_ids.append(encounter_id)
    await service.db.write(members.erase, caller.user)
    return live_ids


def _without(fight: AnyFight, user: int) -> AnyFight:
    fight.fighters = {name: f for name, f in fight.fighters.items() if f.owner != user}
    fight.departed = tuple(f for f in fight.departed if f.owner != user)
    for fighter in (*fight.fighters.values(), *fight.departed):
        if fighter.player == user:
            fighter.player, fighter.plan, fighter.away = None, None, False
    if fight.dn == user:
        fight.dn = NOBODY
    return fight


def _take_out(sql: Sql, encounter: int, user: int) -> None:
    found = store.with_snapshot(sql, store.get_by_id(sql, encounter))
    if found is None:
        return
    head, fight = found[0], read_state(*found)
    fighters = (*fight.fighters.values(), *fight.departed) if fight else ()
    played = {f.name for f in fighters if user in (f.player, f.owner)}
    # Earlier snapshots still hold the member, so undo cannot reach past this.
    store.delete_old_snapshots(sql, encounter, head.depth + (fight is None))
    if fight:
        bound = {name: member for name, member in json.loads(head.bound).items() if member != user}
        store.replace_snapshot(sql, replace(head, bound=json.dumps(bound)), steps.snapshot_of(_without(fight, user)))
    board = boards.get_board(sql, encounter)
    called = tuple(member for member in board.called if member != user)
    boards.save_board(sql, encounter, replace(board, called=called, seq=board.seq if head.ended_at else -1))
    for step in store.list_steps(sql, encounter):
        theirs = step.user == user
        told = steps.events_of(step)
        # A plan or a held action speaks during someone else's step.
        kept = [e for e in told if not (e.has_own_words and (theirs or e.who in played))]
        if theirs or kept != told or any(str(user) in text for text in (step.events, step.command)):
            events = codec.dump_events(kept).decode().replace(str(user), str(NOBODY))
            members.rewrite_step(sql, encounter, step.seq, NOBODY if theirs else step.user, events)
