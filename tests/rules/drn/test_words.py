"""A table that plays DRN never meets a word of the other rules."""

import re

import pytest

from bot.rules.drn import DRN
from tests.rules.random_play import RandomFight
from tests.rules.rig import Rig

# The words that belong to Moment.
MOMENT_WORDS = re.compile(
    r"\b(moments?|beats? left|\d beats?|dar|life.force|quanta|phases?|parley|management|fast.talk|morale|shaken|prone"
    r"|sneak|exploit|reckless|quick.shot|cripple|shield.rush|bushwhack)\b|\b(?-i:Beats?|Movement)\b",
    re.I,
)


class WordCheckedFight(RandomFight):
    """A random fight that fails on showing any of Moment's words."""

    def read(self, texts):
        # A refusal may quote what was typed.
        assert not [text for text in texts if MOMENT_WORDS.search(re.sub("“.*?”", "", text))]


@pytest.mark.parametrize("seed", range(100, 112))
def test_random_play_shows_no_word_of_the_other_rules(seed):
    assert WordCheckedFight(DRN, seed).play()["ended"]


def test_suggestions_cards_and_help_have_no_word_of_the_other_rules():
    library = DRN.sheets.starter
    rig = Rig("drn", *({shelf: name} for shelf in ("character", "monster") for name in library.names(shelf)))
    texts = [
        *DRN.guide,
        *(f"{switch.name} {switch.about}" for switch in DRN.switches),
        *DRN.sheets.creation_methods.values(),
    ]
    for fighter in rig.fight.fighters.values():
        texts.append(str(DRN.sheets.card(rig.fight, fighter)))
        for option in ("weapon", "option", "spell", "action", "item", "pace", "stance"):
            texts += DRN.choices.suggestions(rig.fight, fighter, option, library)
    assert not [text for text in texts if MOMENT_WORDS.search(text)]
