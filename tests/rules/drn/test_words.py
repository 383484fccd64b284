"""A table that plays DRN never meets a word of the other rules."""

import re

import pytest

from bot.rules.drn import DRN
from tests.rules.random_play import RandomFight
from tests.rules.rig import Rig

FOREIGN = re.compile(
    r"\b(moments?|beats? left|\d beats?|dar|life.force|quanta|phases?|parley|management|fast.talk|morale|shaken|prone"
    r"|sneak|exploit|reckless|quick.shot|cripple|shield.rush|bushwhack)\b|\b(?-i:Beats?|Movement)\b",
    re.I,
)


class Listened(RandomFight):
    def read(self, said):
        # A refusal may quote what was typed.
        assert not [text for text in said if FOREIGN.search(re.sub("“.*?”", "", text))]


@pytest.mark.parametrize("seed", range(100, 112))
def test_in_random_play(seed):
    assert Listened(DRN, seed).play()["ended"]


def test_in_suggestions_cards_and_help():
    library = DRN.sheets.starter
    rig = Rig("drn", *({shelf: name} for shelf in ("character", "monster") for name in library.names(shelf)))
    said = [*DRN.guide, *(f"{s.name} {s.about}" for s in DRN.switches), *DRN.sheets.creation_methods.values()]
    for fighter in rig.fight.fighters.values():
        said.append(str(DRN.sheets.card(rig.fight, fighter)))
        for kind in ("weapon", "option", "spell", "action", "item", "pace", "stance"):
            said += DRN.choices.suggestions(rig.fight, fighter, kind, library)
    assert not [text for text in said if FOREIGN.search(text)]
