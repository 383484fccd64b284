"""Through the real cogs, a dungeon and its twin give the player `ana` the same messages, controls and suggestions."""

import random

import pytest
from discord import app_commands

from bot.files import saved
from bot.rules import scenario
from bot.rules.grid.hexes import label
from bot.rules.systems import SYSTEMS
from tests.cogs.test_secrets import visible_to
from tests.dungeon.random_dungeons import random_dungeon
from tests.dungeon.test_secrecy import is_still_lost, lose_a_foe
from tests.dungeon.twins import Looked, have_parted, make_twin
from tests.support.game import Game

STEPS = 24
# In these, {place} is a hex or the name of anything in the dungeon, whether or not the Party knows of it.
ACTIONS = [
    "/move to:{place}",
    "/manage action:door at:{place}",
    "/manage action:take at:{place}",
    "/manage action:use at:{place}",
    "/manage action:search",
    "/plan move:{place}",
    "/strike target:{place}",
    "/give target:{place} item:sword",
    "/join at:{place}",
    "/undo",
    "/done",
]
QUESTIONS = [
    "/status",
    "/map",
    "/map near:{place}",
    "/recap",
    "/plan",
    "/character show",
    "/character show character:{place}",
    "/party show",
    "/party journal",
    "/encounter export",
    "/encounter forecast",
    "/encounter options",
]


async def current_fight(table):
    encounter = await table.bot.service.encounters.get_live(table.bot._referee_in(table.channel))
    return encounter.fight


async def start(table, fight, *, with_party):
    """Start a fight from its saved file, with its first fighter kept for `ana`, or else with her party."""
    fight = fight.draft()
    # The second at which a deadline falls depends on the real clock.
    fight.options = {**fight.options, "deadline": "off"}
    for fighter in fight.fighters.values():
        fighter.player, fighter.reserved = None, ""
    if with_party:
        await table.make_party("ana", rules=fight.rules)
    else:
        next(iter(fight.fighters.values())).reserved = "ana"
    return await table.do("dn", "/encounter start file:delve.json", files={"delve.json": saved.write_fight(fight)})


def choose_lines(table, fight, rng):
    """Yield the member and the line of each input of one step. `ana` taps, types or both, and asks two things."""
    things = [*fight.dungeon.rooms, *fight.dungeon.loot, *fight.field.features, *fight.sleepers, *fight.in_sight()]

    def filled(line):
        places = (label(rng.choice(list(fight.field.open_hexes))), rng.choice(things).name, "New lever", "AC25")
        return line.format(place=f'"{rng.choice(places)}"')

    if fight.paused or not fight.is_under_way:
        yield "dn", "/encounter resume" if fight.paused else "/encounter begin"
    elif fight.has_turns:
        # A fight is often cut short, so that exploring goes on, but not one in which a foe is lost in the fog.
        ends_fight = rng.choice(range(5)) == 4 and not is_still_lost(fight)
        yield "dn", "/dn damage target:foes amount:99" if ends_fight else "/encounter next"
    if rng.random() < 0.5:
        yield "ana", filled(rng.choice(ACTIONS))
    yield "ana", "click Act"
    panels = [message for message in table.messages("ana") if message.ephemeral and message.controls]
    if panels:
        options = [control.label for control in panels[-1].controls if control.value][:4]
        yield "ana", f"click {rng.choice(options or panels[-1].labels)}"
    for line in rng.sample(QUESTIONS, 2):
        yield "ana", filled(line)


async def all_suggestions(table, typed):
    """Return what `ana` is suggested for every option of every command that has suggestions."""
    commands = [command for command in table.bot.tree.walk_commands() if isinstance(command, app_commands.Command)]
    return {
        (command.qualified_name, option.display_name): list(
            (await table.suggest("ana", f"/{command.qualified_name}", option.display_name, typed)).items()
        )
        for command in commands
        for option in command.parameters
        if option.autocomplete
    }


async def enter(table, number, member, line):
    """Give one input with dice of its own, and return what `ana` gets of it. A line `?TEXT` asks for suggestions."""
    table.random.seed(number)
    if line.startswith("?"):
        return await all_suggestions(table, line[1:])
    outcome = await table.type(member, line)
    return visible_to("ana", outcome), outcome.notice if member == "ana" else ""


async def record(folder, fight, rng, *, with_party, steps=STEPS):
    """Play at random. Return what `ana` got of the start, and each input with what she got and the state after it."""
    folder.mkdir()
    inputs = []
    async with Game(folder) as table:
        opening = visible_to("ana", await start(table, fight, with_party=with_party))

        async def give(member, line):
            result = await enter(table, len(inputs), member, line)
            inputs.append((member, line, result, await current_fight(table)))

        for step in range(steps):
            for member, line in choose_lines(table, await current_fight(table), rng):
                await give(member, line)
            if step in (1, steps // 2):
                await give("ana", "?" if step == 1 else f"?{rng.choice('NOHK')}")
    return opening, inputs


async def replay(folder, fight, recording, *, with_party, secret_lines, has_parted):
    """Give the recorded inputs in another fight, with the DN's secret lines and their undos in between.

    Assert that `ana` gets the same until the two fights have parted, and return for how many inputs that was.
    """
    opening, inputs = recording
    folder.mkdir()
    async with Game(folder) as table:
        assert visible_to("ana", await start(table, fight, with_party=with_party)) == opening
        for number, (member, line, result, state) in enumerate(inputs):
            own_result = await enter(table, number, member, line)
            if has_parted(state, await current_fight(table)):
                return number
            assert own_result == result, line
            if number % 10 == 5:
                secret = await table.type("dn", next(secret_lines))
                assert visible_to("ana", secret) == ([], [])
                if secret.ok:
                    assert visible_to("ana", await table.do("dn", "/undo")) == ([], [])
    return len(inputs)


def meddle_with(name, places, rng):
    """Yield for ever lines by which the DN changes a foe that the Party cannot see, or the map at these hexes."""
    while True:
        at = label(rng.choice(list(places)))
        yield rng.choice(
            [
                f'/dn condition target:"{name}" condition:wet',
                f'/dn damage target:"{name}" amount:1',
                f'/dn place target:"{name}" at:{at}',
                f"/dn terrain kind:low hexes:{at}",
                f"/dn door at:{at}",
            ]
        )


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("rules", SYSTEMS)
async def test_what_the_party_has_not_seen_makes_no_difference_in_the_channel(tmp_path, rules, seed):
    system, rng, with_party = SYSTEMS[rules], random.Random(f"{rules} {seed}"), seed % 2 == 0
    data = random_dungeon(system, rng, fog=True, explore=True) | {"auto": False}
    data["options"] = {}
    fight = scenario.build(system, data, 1, system.sheets.starter, under={}, over={})
    recording = await record(tmp_path / "own", fight, rng, with_party=with_party)
    looked = Looked()
    looked.note(fight)
    for *_, state in recording[1]:
        looked.note(state)
    twin = make_twin(fight, looked, rng)
    compared = await replay(
        tmp_path / "twin",
        twin,
        recording,
        with_party=with_party,
        secret_lines=meddle_with("New chief", twin.field.extent - looked.hexes, rng),
        has_parted=lambda first, second: have_parted(first, second, looked),
    )
    assert compared > 50, "too few inputs were compared for this to show anything"


@pytest.mark.parametrize("rules", SYSTEMS)
async def test_the_place_of_a_foe_out_of_sight_makes_no_difference_in_the_channel(tmp_path, rules):
    rng = random.Random(f"{rules} 1")
    first, second = lose_a_foe(SYSTEMS[rules], rng)
    recording = await record(tmp_path / "first", first, rng, with_party=False, steps=6)
    never_seen = second.field.open_hexes - recording[1][-1][-1].progress.known
    compared = await replay(
        tmp_path / "second",
        second,
        recording,
        with_party=False,
        secret_lines=meddle_with("Stray", never_seen, rng),
        has_parted=lambda *fights: not all(map(is_still_lost, fights)),
    )
    assert compared > 10, "too few inputs were compared for this to show anything"
