"""A draft that is exported as a scenario reads back as the same fight."""

import random
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

import pytest

from bot.files import documents
from bot.rules import codec, commands, integrity, scenario
from bot.rules.dungeon import writing
from bot.rules.dungeon.commands import Build
from bot.rules.dungeon.flaws import find_flaws
from bot.rules.dungeon.reading import billing_of, cast_of, parse_area
from bot.rules.engine import apply
from bot.rules.giving.commands import GiveItem
from bot.rules.grid import hexes
from bot.rules.grid.field import TERRAIN_KINDS, Field
from bot.rules.preparation import put_in_preparation
from bot.rules.refusal import Refusal
from bot.rules.state import Preparation
from bot.rules.systems import SYSTEMS
from bot.service.draft_files import write_files
from bot.service.starting import built_in_scenarios
from tests.dungeon.vault import DN, ORC, vault

TEXTS = ['She said """no"""', "a\\b \\n", "[[door]]\nat = 'A1'", "# “curly” — ü 🐉", "```\ntrue", '{"a": 1}', "'''"]
NAMES = ["Hall", "Water falls", "x below half", "[Crypt]", 'The "Pit"', "Bay x2", "#1, or 2", "Round 3"]
ITEMS = ["40 gold", "healing potion x2", "arrow x30", "a 10 foot pole", "Iron key", "the 3 Kings", "dagger"]


def draft_of(system, table, options=None):
    fight = scenario.build(system, table, DN.user, system.sheets.starter, {}, options or {})
    return put_in_preparation(fight, Preparation("Water “drips”.", options or {}))


def described(fight):
    """Return what two fights share if they play the same. Only the numbers of those in sight count."""
    everyone = list(cast_of(fight).values())
    positions = {billing_of(fighter): index for index, fighter in enumerate(everyone)}
    keys = ("side", "at", "facing", "life", "hidden", "conditions", "tactic", "belongings", "reserved")
    fighters = [
        (each.sheet.model_dump(exclude={"name"}), each.ally and each.side == "party", attrgetter(*keys)(each))
        for each in everyone
    ]
    dungeon = fight.dungeon
    if dungeon:
        triggers = [
            replace(
                each,
                number=0,
                subject=positions[each.subject] if each.occasion in ("falls", "below_half") else each.subject,
                reveal=[positions[billing] for billing in each.reveal],
                open=set(each.open),
            )
            for each in dungeon.triggers
        ]
        dungeon = replace(dungeon, triggers=triggers)
    sleepers = [sleeper.sheet.name for sleeper in fight.sleepers]
    in_sight = [fighter.name for fighter in fight.in_sight()]
    return fight.name, fight.options, fight.field, in_sight, sleepers, fighters, dungeon


def assert_round_trip(fight):
    system = SYSTEMS[fight.rules]
    export = write_files(fight.rules, codec.dump(fight), system.sheets.starter)
    assert (export.refusal, export.losses) == ("", ()), export.scenario.decode()
    document = documents.read_document("a.toml", export.scenario)
    assert document["about"] == "Water “drips”."
    assert described(scenario.build(system, document, DN.user, system.sheets.starter, {}, {})) == described(fight)


@pytest.mark.parametrize("key", built_in_scenarios())
def test_every_built_in_scenario(key):
    system, table = built_in_scenarios()[key]
    options = {**scenario.parse_preset(system, table.get("preset", "")), **table.get("options", {})}
    assert_round_trip(draft_of(system, table, options))


def random_command(rng, fight, *, is_dungeon):
    """Return one of the commands that a draft's panel gives. It may well be refused."""
    library = SYSTEMS[fight.rules].sheets.starter
    at = hexes.label(rng.choice(list(fight.field.open_hexes) or [0]))
    area = f"{at}{rng.choice(':-')}{hexes.label(rng.choice(fight.field.all_hexes()))}"
    who = rng.choice([*cast_of(fight), "foes"])
    name, text, item = rng.choice(NAMES), rng.choice(TEXTS), rng.choice(ITEMS)
    monster = {"monster": rng.choice(library.names("monster")[:4]), "count": rng.randint(1, 3), "at": at}
    choices = [
        commands.Add(entry=monster | {"hidden": rng.random() < 0.3, "side": rng.choice(["foe", "foe", "party"])}),
        commands.Add(entry={"character": rng.choice(library.names("character")), "name": rng.choice(["Bo", name])}),
        commands.Remove(target=who),
        commands.Hide(target=who),
        commands.Place(target=who, at=at, face=rng.choice(hexes.DIRECTIONS)),
        commands.Damage(target=who, amount="3"),
        commands.SetCondition(
            target=who, condition=rng.choice(["held", "burning", "sleepy"]), rounds=rng.randint(0, 2)
        ),
        commands.Auto(target=who, tactic="guard"),
        GiveItem(target=who, item=item),
        commands.Terrain(kind=rng.choice([*TERRAIN_KINDS, "Tree"]), hexes=f"{at}+1"),
        commands.SetOptions(values={"pace": "live", "deadline": "90m"}),
        Build(kind="feature", table={"name": name, "at": at, "climb": rng.choice([0, 20])}),
    ]
    if is_dungeon:
        when = rng.choice(["round 2", f"enter {name}", f"use {name}", f"{who} falls", f"{who} below half"])
        kind = rng.choice(["room", "door", "trap", "loot", "event", "fighter"])
        choices += [
            Build(kind="room", table={"name": name, "hexes": area, "text": text}, ground=rng.choice(["dig", "only"])),
            Build(kind="door", table={"at": at, "state": rng.choice(["open", "closed", "locked", "secret"])}),
            Build(kind="trap", table={"at": at, "name": name, "damage": "1d6", "text": text}),
            Build(kind="loot", table={"at": at, "items": rng.sample(ITEMS, 3)}),
            Build(kind="event", table={"when": when, "text": text, "reveal": [who]}),
            Build(kind="fighter", table=monster | {"items": item}),
            Build(kind="settings", table={"explore": rng.random() < 0.5, "fog": rng.random() < 0.5, "start": at}),
            Build(kind=kind, which=rng.choice([*writing.things(fight, kind), ""]), remove=True),
        ]
    return rng.choice(choices)


@pytest.mark.parametrize("rules", ["moment", "drn"])
@pytest.mark.parametrize("is_dungeon", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_random_drafts(rules, is_dungeon, seed):
    rng = random.Random(seed)
    fight = draft_of(SYSTEMS[rules], {"name": 'A "draft"', "map": {"size": "14x10"}})
    for _ in range(60):
        with suppress(Refusal):
            after = apply(fight, random_command(rng, fight, is_dungeon=is_dungeon), DN, rng.randrange).fight
            fight = fight if any(find_flaws(after)) else after
    integrity.validate_state(SYSTEMS[rules], fight)
    assert_round_trip(fight)


@pytest.mark.parametrize("seed", range(5))
def test_any_area_is_written_exactly(seed):
    field = Field(100, 100)
    area = frozenset(random.Random(seed).sample(field.all_hexes(), 2000 * seed + 1))
    assert parse_area(field, writing.write_area(area)) == area


def test_what_a_scenario_cannot_hold_is_named():
    system = SYSTEMS["moment"]
    fight = draft_of(system, vault(foes=[ORC]))
    fight = apply(fight, commands.SetValue(target="Orc", stat="max_life", value="77"), DN, random.randrange).fight
    export = write_files("moment", codec.dump(fight), system.sheets.starter)
    assert export.losses == ("Orc",)
    assert export.saved_draft


def crowded(foes, **keys):
    entries = [{"monster": "goblin", "count": count, "at": "Vault"} for count in foes]
    return vault(foes=entries, map_keys={"size": "30x30", "floor": "A1:AD30"}, **keys)


def test_a_scenario_holds_as_many_sleepers_as_a_dungeon_does():
    fight = draft_of(SYSTEMS["moment"], crowded([100, 100]))
    assert len(fight.sleepers) == 200
    assert_round_trip(fight)
    with pytest.raises(Refusal, match="at most 200 sleeping foes and 100 other fighters, and this has 201"):
        draft_of(SYSTEMS["moment"], crowded([100, 100, 1]))


def test_a_list_of_places_must_agree_with_the_count():
    with pytest.raises(Refusal, match="names 2 places, and the count is 3"):
        draft_of(SYSTEMS["moment"], vault(foes=[ORC | {"at": ["J2", "J3"], "count": 3}]))


def test_a_whole_number_may_have_a_point():
    table = vault(
        rests=2.0, door=[{"at": "E4", "against": 14.0}], feature=[{"name": "Rope", "at": "C2", "climb": 20.0}]
    )
    fight = draft_of(SYSTEMS["drn"], table | {"fighter": []} | {"room": []})
    assert (fight.dungeon.rests, fight.dungeon.doors[0].against, fight.field.features[0].climb) == (2, 14, 20)
