"""The DN's panel and suggestions in a dungeon, through the real cogs."""

from tests.dungeon.at_table import (
    EAST_DOOR,
    act,
    both_systems,
    enter,
    panel_of,
    with_and_without_party,
)
from tests.dungeon.vault import HALL, ORC, VAULT

GOBLINS = {"monster": "goblin", "count": 2, "at": "Vault", "hidden": True}
NOTED_ROOMS = [HALL | {"note": "The rug hides nothing."}, VAULT | {"text": "Dust.", "note": "The orc wants a bribe."}]


async def dn_panel(table):
    await table.do("dn", "/dn panel")
    return panel_of(table, "dn")


async def tap(table, label):
    """Tap a control of a fresh DN's panel, after long enough for it to be no double tap."""
    await table.advance(2)
    await dn_panel(table)
    return await table.do("dn", f"click {label}")


def buttons_on(panel):
    return [control.label for control in panel.controls if control.value is None and control.label != "More choices"]


@both_systems
@with_and_without_party
async def test_foes_are_automated_before_the_beginning_and_then_play_themselves(table, rules, has_party):
    await enter(table, rules, has_party=has_party, begin=False, foes=[ORC])
    panel = await dn_panel(table)
    assert buttons_on(panel) == ["Begin", "Automate foes", "End"]
    assert "Every fight will wait for you" in panel.text
    assert "Add foes" not in panel.text
    assert not (await tap(table, "Automate foes")).public
    await tap(table, "Begin")
    assert buttons_on(panel_of(table, "dn")) == ["Play foes myself", "Pause", "End"]
    await table.do("ana", '/move to:"beyond E4"')
    assert "Automatic: Orc" in (await dn_panel(table)).text


async def test_the_foes_are_taken_back_from_a_panel_that_the_party_has_walked_on_from(table):
    await enter(table, auto=True, foes=[ORC])
    await dn_panel(table)
    await table.restart()
    await table.do("ana", "/move to:D2")
    await table.do("dn", "click Play foes myself")
    assert "Automate foes" in panel_of(table, "dn").labels


async def test_the_panel_has_the_sleepers_and_the_notes_at_hand(table):
    await enter(table, begin=False, foes=[ORC, GOBLINS], room=NOTED_ROOMS)
    begun = await tap(table, "Begin")
    assert begun.private.count("The rug hides nothing") == 1
    panel = panel_of(table, "dn")
    assert "**Vault**: Orc and Goblin ×2 (hidden)" in panel.text
    assert "bribe" not in panel.text
    moved = await table.do("ana", '/move to:"beyond E4"')
    assert "bribe" not in moved.public + moved.private
    assert "The orc wants a bribe." in (await dn_panel(table)).text


async def test_the_key_has_every_room_and_is_the_dns_alone(table):
    long_note = "word " * 290 + "end."
    cells = [{"name": f"Cell {at}", "hexes": at} for at in ["B2", "B3", "B5", "B6", "C2", "C3", "C5", "C6", "D2", "D3"]]
    await enter(table, foes=[ORC, ORC | {"name": "Guard", "at": "F4"}], room=[*cells, VAULT | {"note": long_note}])
    await dn_panel(table)
    key = table.control("dn", "Rooms and notes")
    assert not (await table.stale_click("ana", key)).ok
    assert "(1 of 2)" in (await table.do("dn", "click Rooms and notes")).private
    assert "**Passages** · 💤 Guard" in (await table.do("dn", "click More rooms")).private
    room = (await table.do("dn", "click Vault")).private
    assert long_note in room
    assert "**Orc**" in room


async def test_the_dn_names_a_leader_and_moves_the_party(table):
    await enter(table)
    await tap(table, "Let Bo lead")
    assert "Bo leads" in panel_of(table, "dn").text
    await tap(table, "Let anyone lead")
    assert "Scout" in (await act(table, "ana")).labels
    await tap(table, "Aria")
    await table.do("dn", f"click {EAST_DOOR}")
    assert "📍 Vault" in table.board().text
    assert "DN panel" in panel_of(table, "dn").labels


@both_systems
async def test_a_fight_is_called_off_and_taken_up_again(table, rules):
    await enter(table, rules, foes=[ORC])
    await table.do("ana", '/move to:"beyond E4"')
    await tap(table, "Stop fighting, and explore")
    assert "At peace: Orc" in table.board().text
    await tap(table, "Fight")
    assert (await table.state())["round"] == 1
    await tap(table, "Automate foes")
    assert "Automatic: Orc" in panel_of(table, "dn").text


async def test_explore_is_the_bright_button_after_a_parley(table):
    await enter(table, foes=[ORC])
    await table.do("ana", '/move to:"beyond E4"')
    await table.do("dn", "/dn set target:Aria stat:persuasion value:18")
    await table.do("ana", '/parley say:"Peace!" fast_talk:true')
    await table.do("dn", "/dn parley answer:accept modifier:30")
    assert buttons_on(await dn_panel(table))[0] == "Explore"
    await tap(table, "Explore")
    assert (await table.state())["phase"] == "explore"


@both_systems
async def test_a_pause_is_explained_and_resumed(table, rules):
    await enter(table, rules, foes=[ORC], options={"pause_fights": True})
    await tap(table, "Pause")
    assert buttons_on(panel_of(table, "dn"))[0] == "Resume"
    await tap(table, "Resume")
    await table.do("ana", '/move to:"beyond E4"')
    assert "this fight waits for you" in (await dn_panel(table)).text
    await tap(table, "Resume")
    told = (await table.do("dn", "/dn damage target:party amount:99")).public
    assert "The Foes win" not in told
    panel = await dn_panel(table)
    assert "Heal someone and resume" in panel.text
    assert buttons_on(panel) == ["Resume", "End"]


@with_and_without_party
async def test_end_asks_first_while_exploring(table, has_party):
    await enter(table, has_party=has_party)
    assert "still exploring" in (await tap(table, "End")).private
    assert await table.state()
    await table.do("dn", "click Yes, end it")
    assert await table.state() is None


@both_systems
async def test_the_tools_work_on_sleepers_in_secret(table, rules):
    await enter(table, rules, foes=[ORC, GOBLINS])

    async def use(label, **answers):
        outcome = await table.submit("dn", (await tap(table, label)).modal, answers)
        assert outcome.ok, outcome.private
        return outcome

    life = (await table.of("Orc"))["life"]
    assert not (await use("Damage someone", Who="Orc", Amount="1")).public
    assert (await table.of("Orc"))["life"] == life - 1
    assert not (await use("Give a condition", Who="Orc", own="drunk")).public
    assert not (await use("Lift a condition", Who="Orc", Condition="drunk")).public
    assert not (await use("Give an item", Who="Orc", Items="ring")).public
    assert not (await use("Place someone", Who="Orc", hex="L6")).public
    assert not (await use("Hide someone", Who="Orc")).public
    assert not (await use("Remove someone", Who="Goblin 2")).public
    await use("Reveal someone", Who="Orc")
    assert (await table.state())["round"] == 1


async def test_the_dn_rests_a_party_that_is_only_a_dungeons(table):
    await enter(table)
    life = (await table.of("Bo"))["life"]
    await table.do("dn", "/dn damage target:Bo amount:3")
    await tap(table, "Rest the party")
    assert (await table.of("Bo"))["life"] == life


async def test_the_dn_is_suggested_sleepers_rooms_and_doors(table):
    await enter(table, foes=[ORC], door=[{"at": "G4", "state": "secret"}, {"at": "E4"}])
    assert list(await table.suggest("dn", "/dn door", "at")) == ["E4 · closed door", "G4 · secret door"]
    assert list((await table.suggest("dn", "/dn place", "at")).values())[:2] == ["Hall", "Vault"]
    assert list((await table.suggest("dn", "/dn reveal", "target")).values()) == ["Orc"]
    assert list((await table.suggest("dn", "/encounter explore", "leader")).values()) == ["Aria", "Bo", "anyone"]
    (label,) = await table.suggest("dn", "/dn damage", "target", "Or")
    assert label.endswith("J4 · asleep")
    assert not (await table.do("dn", f'/dn damage target:"{label}" amount:1')).public
    await table.do("dn", '/dn door at:"E4 · closed door" state:open')
    assert (await table.state())["map"]["doors"]["E4"] == "open"


async def test_a_dungeon_with_no_foes_is_offered_stocking_in_place_of_automating(table):
    await enter(table, begin=False)
    assert buttons_on(await dn_panel(table)) == ["Stock it", "Begin", "End"]
