"""The DN plays a side by whole turns, and the panel moves on from foe to foe."""

from tests.cogs.fighters import BRAN
from tests.support.game import ARIA, OGRE

GOBLINS = OGRE | {"name": "Goblin", "at": "C8", "count": 6, "damage": "1", "beats": 12}
MAX_TAPS = 16


def dn_labels(table):
    """Return the labels on the DN's newest panel, or none if the DN has no panel."""
    panels = [message for message in table.messages("dn") if message.only_for == "dn" and message.controls]
    return panels[-1].labels if panels else []


async def test_the_dn_runs_six_moment_foes_by_hand_in_sixteen_taps(table):
    await table.fight(ARIA, BRAN | {"at": "H2"}, GOBLINS)
    taps = []
    turn_count = 0
    while (state := await table.state())["round"] == 1:
        first = state["waiting"][0]
        if first in ("Aria", "Bran"):
            await table.do("ana" if first == "Aria" else "bo", "/done")
            continue
        labels = dn_labels(table)
        choice = f"Close and strike {'Bran' if turn_count % 2 else 'Aria'}"
        if choice in labels:
            turn_count += 1
        elif strikes := [label for label in labels if label.startswith("Strike ")]:
            choice = strikes[0]
        else:
            choice = first if first in labels else "Act"
        await table.do("dn", f"click {choice}")
        taps.append(choice)
        assert len(taps) <= MAX_TAPS, taps
    assert taps == ["Act", "Goblin", *["Close and strike Aria", "Close and strike Bran"] * 3]
    story = "\n".join(message.text for message in table.messages("ana"))
    assert story.count("Goblin 6") >= 2


async def test_one_pick_sets_every_goblin_on_one_target_and_one_undo_takes_it_back(table):
    await table.fight(ARIA, BRAN | {"at": "H2"}, GOBLINS | {"count": 2}, OGRE | {"at": "L10"}, to="movement")
    for member in ("ana", "bo"):
        await table.do(member, "/done")
    before = await table.state()
    await table.do("dn", "click Act")
    await table.do("dn", "click Each Goblin: attack Bran")
    assert (await table.state())["waiting"] == ["Ogre"]
    beside_bran = {"H1", "H3", "G2", "G3", "I2", "I3"}
    assert {(await table.of(name))["at"] for name in ("Goblin", "Goblin 2")} <= beside_bran
    await table.do("dn", "/undo")
    assert await table.state() == before


async def test_the_panel_stays_with_a_drn_foe_until_its_turn_is_over_and_then_moves_on(table):
    hero = {"name": "Aria", "player": "ana", "at": "C2", "hp": 90}
    await table.fight(hero, {"name": "Wolf", "at": "C5", "hp": 9, "count": 2, "weapons": ["dagger"]}, rules="drn")
    await table.do("ana", "/done")
    await table.do("dn", "click Act")
    await table.do("dn", "click Close with Aria")
    assert (await table.state())["waiting"] == ["Wolf"]
    await table.do("dn", "click Stand and strike Aria")
    assert (await table.state())["waiting"] == ["Wolf 2"]
    await table.do("dn", "click Close and strike Aria")
    assert (await table.state())["waiting"] == ["Aria"]


async def test_a_script_still_finds_the_dns_orders_after_a_foes_step(table):
    await table.fight(ARIA, GOBLINS | {"count": 4}, to="movement")
    await table.do("ana", "/done")
    for label in ("Act", "Goblin", "Close with Aria", "Goblin 3", "Keep away", "All foes: keep away"):
        await table.do("dn", f"click {label}")
    assert (await table.state())["phase"] == "melee"
