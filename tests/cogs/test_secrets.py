"""Two fights that differ only in what is hidden look the same to a player, by every route."""

import random

import pytest

from tests.support.game import ARIA, LURKER, OGRE, Game

RAIDER = {"name": "Ogre", "at": "C9", "hp": 300, "weapons": [{"name": "club", "damage": 1}]}
CAST = {
    "moment": (ARIA, OGRE | {"at": "C9", "life": 300, "damage": "1d4"}, LURKER),
    "drn": (
        {"name": "Aria", "player": "ana", "at": "C2", "hp": 90, "weapons": ["sword"]},
        RAIDER,
        RAIDER | {"name": "Lurker", "hidden": True, "at": "K9"},
    ),
}
PLAYERS_LINES = [
    "/status", "/map", "/map near:Lurker", "/recap", "/encounter export", "/encounter options", "/plan", "/done",
    "/strike target:Ogre", "/strike target:Lurker", "/strike target:nearest", "/move to:Ogre", "/move to:Lurker",
    "/move to:D4", "/move to:Z99", "/done as:Lurker", "/plan strike:Lurk", "/plan move:nearest strike:nearest",
    "/character show character:Lurker", "/character show character:Ogre", "/dn reveal target:Lurker", "/join",
    "/encounter forecast", "/check capability:x as:Lurker", "/library list", "click Act", "click Map", "click Sheet",
]  # fmt: skip
SUGGESTED = [
    ("/strike", "target"), ("/strike", "as"), ("/move", "to"), ("/cast", "target"), ("/plan", "strike"),
    ("/join", "at"),
    ("/dn damage", "target"), ("/dn reveal", "target"), ("/map", "near"), ("/character show", "character"),
]  # fmt: skip
OPEN_LINES = [
    "/encounter next",
    "/encounter next",
    "/move as:Ogre to:Aria",
    "/strike as:Ogre target:Aria",
    "/dn damage target:foes amount:1",
]
SECRET_LINES = [
    "/dn damage target:Lurker amount:1",
    "/dn place target:Lurker at:X2",
    "/dn condition target:Lurker condition:wet rounds:1",
    "/move as:Lurker to:W3",
]


def as_seen(outcome, member):
    """Every message that this member got, with its pictures and the ids of its controls but for the fight's own."""
    shown = [m for m in outcome.messages if m.only_for in (None, member)]
    ids = [[(c.custom_id.split(":")[3:], c.value) for c in m.controls] for m in shown]
    return [(m.text, m.pings, m.edited, m.interaction is None, dict(m.files)) for m in shown], ids


async def watch(folder, rules, seed, *, hiding):
    hero, ogre, lurker = CAST[rules]
    health = "life" if rules == "moment" else "hp"
    # In DRN a foe's fatigue falls by a fifth of its health, and that shows.
    secrets = [ogre | {health: 304}, lurker | {"at": "X1"}, lurker | {"name": "Ogre", "at": "X9"}] if hiding else [ogre]
    script, behind, seen = random.Random(seed), random.Random(seed), []
    folder.mkdir()
    async with Game(folder, seed=seed, pictures=seed == 0) as table:
        seen.append(as_seen(await table.fight(hero, *secrets, rules=rules, size="24x10", foe_health="nothing"), "ana"))
        for _ in range(60):
            if hiding and behind.random() < 0.3:
                assert as_seen(await table.type("dn", behind.choice(SECRET_LINES)), "ana") == ([], [])
            line = script.choice(PLAYERS_LINES)
            seen.append((line, as_seen(await table.type("ana", line), "ana")))
            seen.append(await table.suggest("ana", *script.choice(SUGGESTED), script.choice(["", "L", "X"])))
            if script.random() < 0.4:
                seen.append(as_seen(await table.type("dn", script.choice(OPEN_LINES)), "ana"))
        seen.append(as_seen(await table.do("dn", "/encounter end"), "ana"))
    return seen


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", CAST)
async def test_what_is_hidden_makes_no_difference_to_a_player(tmp_path, rules, seed):
    bare = await watch(tmp_path / "bare", rules, seed, hiding=False)
    hiding = await watch(tmp_path / "hiding", rules, seed, hiding=True)
    for one, other in zip(bare, hiding, strict=True):
        assert one == other


async def test_commands_whose_options_hold_a_secret_are_never_answered_in_public(table):
    table.secrets |= {"Lurker", "Stalker", "777"}
    await table.fight(ARIA, OGRE, LURKER)
    for line in [
        "/encounter add name:Stalker strike:9 damage:1d6 life:5 hidden:true",
        "/encounter add name:Troll life:777",
        "/dn set target:Ogre stat:max_life value:777",
        '/dn damage target:"Ogre, Lurker" amount:2',
        "/move as:Lurker to:K8",
        "/check capability:morale as:Lurker",
        "/parley as:Lurker say:Boo",
        "/dn auto target:Stalker",
        "/encounter export",
        "/encounter end",
    ]:
        await table.do("dn", line)
    assert "unseen voice" in "".join(message.text for message in table.messages())


async def test_striking_reveals(table):
    await table.fight(ARIA, LURKER | {"at": "C3"})
    assert "Lurker" not in table.board().text
    assert "Lurker** is revealed" in (await table.do("dn", "/strike as:Lurker target:Aria")).public
    assert "Lurker" in table.board().text


async def test_a_players_export_has_no_saved_fight(table):
    await table.fight(ARIA, OGRE, LURKER)
    await table.do("dn", "/dn place target:Lurker at:A9")
    mine, dns = (await table.do("ana", "/encounter export")).files, (await table.do("dn", "/encounter export")).files
    assert list(mine) == ["log.txt"]
    assert (b"Lurker" in mine["log.txt"], b"Lurker" in dns["log.txt"]) == (False, True)
