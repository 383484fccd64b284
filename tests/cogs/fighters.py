"""The fighters that several of these tests share, beside those in `tests.support.game`."""

from tests.support.game import ARIA, LURKER, OGRE

# A second player's fighter, who stands out of the way.
BRAN = ARIA | {"name": "Bran", "player": "bo", "at": "A1"}
# Seven hexes from Aria, so that she can shoot it or close with it in one move.
FAR_OGRE = OGRE | {"at": "C9"}

_DRN_OGRE = {"name": "Ogre", "at": "C9", "hp": 300, "weapons": [{"name": "club", "damage": 1}]}
# For each rule system: a player's fighter, a foe, and a hidden foe. The first two last through a long fight.
FIGHTERS_BY_RULES = {
    "moment": (ARIA, FAR_OGRE | {"life": 300, "damage": "1d4"}, LURKER),
    "drn": (
        {"name": "Aria", "player": "ana", "at": "C2", "hp": 90, "weapons": ["sword"]},
        _DRN_OGRE,
        _DRN_OGRE | {"name": "Lurker", "hidden": True, "at": "K9"},
    ),
}
