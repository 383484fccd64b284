"""Two fights that differ only in what is hidden look the same to a player, by every route."""

import random

import pytest

from bot.chat.component_ids import is_id
from tests.cogs.fighters import FIGHTERS_BY_RULES
from tests.support.game import ARIA, LURKER, OGRE, Game

# What the player types at random, and the options for which they ask for suggestions.
PLAYER_LINES = [
    "/status",
    "/map",
    "/map near:Lurker",
    "/recap",
    "/encounter export",
    "/encounter options",
    "/plan",
    "/done",
    "/strike target:Ogre",
    "/strike target:Lurker",
    "/strike target:nearest",
    "/move to:Ogre",
    "/move to:Lurker",
    "/move to:D4",
    "/move to:Z99",
    "/done as:Lurker",
    "/plan strike:Lurk",
    "/plan move:nearest strike:nearest",
    "/character show character:Lurker",
    "/character show character:Ogre",
    "/dn reveal target:Lurker",
    "/join",
    "/encounter forecast",
    "/check capability:x as:Lurker",
    "/library list",
    "click Act",
    "click Map",
    "click Sheet",
]
PLAYER_OPTIONS = [
    ("/strike", "target"),
    ("/strike", "as"),
    ("/move", "to"),
    ("/cast", "target"),
    ("/plan", "strike"),
    ("/join", "at"),
    ("/dn damage", "target"),
    ("/dn reveal", "target"),
    ("/map", "near"),
    ("/character show", "character"),
]
# What the DN types in both fights.
OPEN_LINES = [
    "/encounter next",
    "/encounter next",
    "/move as:Ogre to:Aria",
    "/strike as:Ogre target:Aria",
    "/dn damage target:foes amount:1",
]
# What the DN types only in the fight that has hidden fighters.
SECRET_LINES = [
    "/dn damage target:Lurker amount:1",
    "/dn place target:Lurker at:X2",
    "/dn condition target:Lurker condition:wet rounds:1",
    "/move as:Lurker to:W3",
]


def visible_to(member, outcome):
    """Return the messages that a member got from an outcome, with their pictures, and then their controls.

    A control's id is given from after the fight's own id, which differs between any two fights.
    """
    messages = []
    controls = []
    for message in outcome.messages:
        if message.only_for in (None, member):
            is_unprompted = message.interaction is None
            messages.append((message.text, message.pings, message.edited, is_unprompted, dict(message.files)))
            controls.append([without_fight_id(control) for control in message.controls])
    return messages, controls


def without_fight_id(control):
    """Return a control's id and value. The value of an option that stands for a button is an id too."""
    value = control.value.split(":")[3:] if is_id(control.value or "") else control.value
    return control.custom_id.split(":")[3:], value


async def record_players_view(folder, rules, seed, *, with_secrets):
    """Play a fight of random commands, and return all that the player `ana` saw of it, in order.

    The same seed gives the same commands. `with_secrets` adds hidden foes, secret commands and a tougher Ogre.
    """
    aria, ogre, lurker = FIGHTERS_BY_RULES[rules]
    foes = [ogre]
    if with_secrets:
        health_key = "life" if rules == "moment" else "hp"
        # In DRN a foe's fatigue falls by a fifth of its health, and that shows, so the fifth must stay the same.
        foes = [ogre | {health_key: 304}, lurker | {"at": "X1"}, lurker | {"name": "Ogre", "at": "X9"}]
    open_rng = random.Random(seed)
    secret_rng = random.Random(seed)
    folder.mkdir()
    async with Game(folder, seed=seed, pictures=seed == 0) as table:
        opening = await table.fight(aria, *foes, rules=rules, size="24x10", foe_health="nothing")
        record = [visible_to("ana", opening)]
        for _ in range(60):
            if with_secrets and secret_rng.random() < 0.3:
                assert visible_to("ana", await table.type("dn", secret_rng.choice(SECRET_LINES))) == ([], [])
            line = open_rng.choice(PLAYER_LINES)
            record.append((line, visible_to("ana", await table.type("ana", line))))
            command, option = open_rng.choice(PLAYER_OPTIONS)
            record.append(await table.suggest("ana", command, option, open_rng.choice(["", "L", "X"])))
            if open_rng.random() < 0.4:
                record.append(visible_to("ana", await table.type("dn", open_rng.choice(OPEN_LINES))))
        record.append(visible_to("ana", await table.do("dn", "/encounter end")))
    return record


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", FIGHTERS_BY_RULES)
async def test_what_is_hidden_makes_no_difference_to_a_player(tmp_path, rules, seed):
    plain_record = await record_players_view(tmp_path / "plain", rules, seed, with_secrets=False)
    secret_record = await record_players_view(tmp_path / "secret", rules, seed, with_secrets=True)
    for plain_entry, secret_entry in zip(plain_record, secret_record, strict=True):
        assert plain_entry == secret_entry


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


async def test_a_hidden_fighter_who_strikes_is_revealed(table):
    await table.fight(ARIA, LURKER | {"at": "C3"})
    assert "Lurker" not in table.board().text
    assert "Lurker** is revealed" in (await table.do("dn", "/strike as:Lurker target:Aria")).public
    assert "Lurker" in table.board().text


async def test_a_players_export_has_no_saved_fight(table):
    await table.fight(ARIA, OGRE, LURKER)
    await table.do("dn", "/dn place target:Lurker at:A9")
    player_files = (await table.do("ana", "/encounter export")).files
    dn_files = (await table.do("dn", "/encounter export")).files
    assert list(player_files) == ["log.txt"]
    assert (b"Lurker" in player_files["log.txt"], b"Lurker" in dn_files["log.txt"]) == (False, True)
