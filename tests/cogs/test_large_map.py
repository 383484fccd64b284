"""Play on the largest map, through the real cogs."""

import json

from tests.support.game import ARIA, OGRE


async def start(table):
    """Start a fight on the largest map, in which Aria is to move near its far corner."""
    data = {"map": {"size": "100x100"}, "fighter": [ARIA | {"at": "CT98"}, OGRE | {"at": "CV60"}]}
    await table.do("dn", "/encounter start file:a.json", files={"a.json": json.dumps(data).encode()})
    await table.do("ana", "/status")
    await table.do("dn", "/encounter begin")
    await table.do("dn", "/encounter next to:movement")


async def test_a_player_moves_to_the_far_corner_and_terrain_is_listed_in_order(table):
    await start(table)
    assert "moves 3 hexes to CV100" in (await table.do("ana", "/move to:cv100")).public
    assert "A64, A65, B64, B65." in (await table.do("dn", "/dn terrain kind:wall hexes:A64:B65")).public


async def test_any_free_hex_is_suggested(table):
    await start(table)
    assert list(await table.suggest("dn", "/dn place", "at", "cv 10")) == ["CV10", "CV100"]
