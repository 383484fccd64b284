"""Random giving, using, fighting, undoing and restarting, checked against a ledger that knows nothing of the bot."""

import json
import random
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field

import pytest

from tests.service.stored import run_sql
from tests.support.game import HEROES, OGRE

POTION = "strong healing potion"  # Nobody has this as kit.
THINGS = ("gold", "torch", POTION)
OWNERS = {"Aria": "ana", "Bo": "ben", "Cy": "cy"}  # Cy is never of the party, and comes to its fights as a guest.
FOES = {"moment": OGRE, "drn": {"name": "Ogre", "hp": 30}}


@dataclass
class Ledger:
    """Who should have what, and who is where."""

    owned: dict = field(default_factory=lambda: {name: Counter() for name in (*OWNERS, "stash")})
    members: set = field(default_factory=lambda: {"Aria", "Bo"})
    present: set = field(default_factory=lambda: {"Aria", "Bo"})
    is_fighting: bool = False
    guests: dict = field(default_factory=dict)  # what each guest of this fight had when it came, and so has stored


def choose_move(rng, before, rules):
    """Return a member, a line and any files, with the ledger as it will be if the line is accepted."""
    after = deepcopy(before)
    name, other = rng.choice(list(OWNERS)), rng.choice([*OWNERS, "stash"])
    member, thing, count = OWNERS[name], rng.choice(THINGS), rng.randint(1, 3)
    if held := list(+before.owned[name]):
        thing = rng.choice([*held, thing])
    item = f'item:"{thing}" count:{count}'
    kind = rng.choice(
        ("gift", "gift", "take", "give", "give", "fetch", "use", "rest", "fight", "seat", "seat", "party")
    )
    if kind in ("gift", "take"):
        after.owned[other][thing] += count if kind == "gift" else -count
        return "dn", f"/dn {'give' if kind == 'gift' else 'take'} target:{other} {item}", None, after
    if kind in ("give", "fetch"):
        giver, receiver = (name, other) if kind == "give" else ("stash", name)
        after.owned[giver][thing] -= count
        after.owned[receiver][thing] += count
        return member, f"/give as:{giver} target:{receiver} {item}", None, after
    if kind == "use":
        after.owned[name][thing] -= 1
        # In a fight a potion may be held until later, so there it is dropped instead.
        action = "drop" if thing == POTION and before.is_fighting else "use"
        return member, f'/manage action:{action} item:"1 {thing}"', None, after
    if kind == "rest":
        return "dn", rng.choice(("/party rest", "/dn set target:party stat:life value:1")), None, after
    if kind == "fight":
        after.is_fighting, after.present, after.guests = not before.is_fighting, set(before.members), {}
        scenario = {"name": "Test", "rules": rules, "fighter": [FOES[rules]]}
        line = "/encounter end" if before.is_fighting else "/encounter start file:test.json"
        return "dn", line, {"test.json": json.dumps(scenario).encode()}, after
    if kind == "seat" and before.is_fighting:
        after.present ^= {name}
        if name not in before.members:
            after.guests.setdefault(name, deepcopy(before.owned[name]))
        return member, "/leave" if name in before.present else "/join", None, after
    name = rng.choice(("Aria", "Bo"))
    after.members ^= {name}
    after.present = after.present | {name} if name in after.members else after.present - {name}
    return OWNERS[name], "/party leave" if name in before.members else "/party join", None, after


async def check(table, ledger):
    """Assert that the stash, the party's members and every stored character are as the ledger says."""
    assert all(count >= 0 for owned in ledger.owned.values() for count in owned.values())
    party = await table.party()
    assert party["stash"] == +ledger.owned["stash"]
    assert set(party["members"]) == ledger.members
    for name, member in party["members"].items():
        assert {thing: count for thing, count in member["items"].items() if thing in THINGS} == +ledger.owned[name]
    for sheet, belongings in run_sql(table, "SELECT sheet, belongings FROM characters"):
        name = json.loads(sheet)["name"]
        stored = {item["name"]: item["count"] for item in json.loads(belongings).get("items", [])}
        assert stored == +ledger.guests.get(name, ledger.owned[name]), name


@pytest.mark.parametrize(("rules", "seed"), [("moment", 1), ("drn", 2)])
async def test_undo_never_makes_or_loses_an_item(table, rules, seed):
    rng = random.Random(seed)
    await table.make_party("ana", "ben", rules=rules)
    await table.do("cy", f"/character create rules:{rules} {HEROES[rules]['ben'].replace('Bo', 'Cy')}")
    history = [Ledger()]
    counts = Counter()
    for _ in range(220):
        draw = rng.random()
        if draw < 0.01:
            await table.restart()
        elif draw < 0.2 and len(history) > 1:
            if (await table.type("dn", "/undo")).ok:
                undone = history.pop()
                counts["undo of a guest's end"] += bool(history[-1].guests and not undone.is_fighting)
        else:
            member, line, files, after = choose_move(rng, history[-1], rules)
            outcome = await table.type(member, line, files=files)
            # A line that changes nothing makes no step to undo.
            if outcome.ok and outcome.public:
                history.append(after)
                counts[line.split()[0]] += 1
        await check(table, history[-1])
    assert counts["/give"] and counts["/manage"] and counts["/join"]
