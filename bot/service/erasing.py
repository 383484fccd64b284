"""Erasing a server's data, or a member's."""

import json
from dataclasses import replace

from bot.rules import codec
from bot.rules.api import AnyFight
from bot.service import Service, steps, transfer
from bot.service.encounters import read_state
from bot.store import boards, campaigns, members
from bot.store import encounters as store
from bot.store.database import Sql

# Stands in for a member who has been erased. No Discord account has this id.
NOBODY = 1
_THEIR_WORDS = ("said", "voice", "task", "planned")


async def erase_server(service: Service, guild: int) -> None:
    await service.db.run(campaigns.erase, guild)
    transfer.forget(service, guild)


async def erase_member(service: Service, user: int) -> list[int]:
    """Fights belong to the whole table, so they stay, without this member. Returns those that go on."""
    live = []
    for encounter in await service.db.read(members.encounters_of, user):
        if head := await service.db.read(store.by_id, encounter):
            async with service.encounters.lock(head.guild, head.channel):
                await service.db.run(_take_out, encounter, user)
                service.encounters.forget((head.guild, head.channel))
            live += [encounter] * (head.ended_at is None)
    await service.db.run(members.erase, user)
    return live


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
    found = store.with_state(sql, store.by_id(sql, encounter))
    if found is None:
        return
    head, fight = found[0], read_state(*found)
    fighters = (*fight.fighters.values(), *fight.departed) if fight else ()
    played = {f.name for f in fighters if user in (f.player, f.owner)}
    # Earlier snapshots still hold the member, so undo cannot reach past this.
    store.forget(sql, encounter, head.depth + (fight is None))
    if fight:
        bound = {name: member for name, member in json.loads(head.bound).items() if member != user}
        store.amend(sql, replace(head, bound=json.dumps(bound)), steps.snapshot_of(_without(fight, user)))
    board = boards.get(sql, encounter)
    called = tuple(member for member in board.called if member != user)
    boards.put(sql, encounter, replace(board, called=called, seq=board.seq if head.ended_at else -1))
    for step in store.log(sql, encounter):
        theirs = step.user == user
        told = codec.load_events(step.events)
        # A plan or a held action speaks during someone else's step.
        kept = [e for e in told if not (e.kind in _THEIR_WORDS and (theirs or e.who in played))]
        if theirs or kept != told or any(str(user) in text for text in (step.events, step.command)):
            events = codec.dump_events(kept).decode().replace(str(user), str(NOBODY))
            members.rewrite_step(sql, encounter, step.seq, NOBODY if theirs else step.user, events)
