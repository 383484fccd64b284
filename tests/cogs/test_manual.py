"""Tests `/rules`: every word that the bot shows has a passage that defines it, and every topic reads well."""

import re
from typing import get_args

import pytest

from bot.chat import manual
from bot.chat.screen import count_lines
from bot.rules.api import TACTICS
from bot.rules.drn import manage
from bot.rules.events import HealthWord
from bot.rules.grid.field import TERRAIN_KINDS
from bot.rules.moment import management
from bot.rules.moment.state import PHASES
from bot.rules.moment.strike_options import OPTIONS
from bot.rules.switches import NAMED_DISTANCES
from bot.rules.systems import SYSTEMS
from tests.cogs.fighters import FIGHTERS_BY_RULES

BOTH_SYSTEMS = pytest.mark.parametrize("rules", ["moment", "drn"])
OWN_WORDS = {"moment": [*PHASES, *OPTIONS, *management.ACTIONS], "drn": [*manage.ACTIONS]}
HOW_TO_DEFINE = (
    "/rules has no passage that defines these. In docs/rules/, put each in bold where it is explained, or at the start "
    "of a table's row, or name a switch in backticks outside the topic Switches."
)


def look_up(rules, word):
    """Return the manual's answer for a word, under the default switches."""
    system = SYSTEMS[rules]
    return manual.look_up(system, word, system.defaults, system.sheets.starter)


def undefined(rules, words):
    """Return those of the words that no passage defines."""
    return [word for word in words if not manual.find_definitions(SYSTEMS[rules], word)]


@BOTH_SYSTEMS
def test_every_word_in_the_rules_own_tables_is_defined(rules):
    system = SYSTEMS[rules]
    sheets = system.sheets
    words = [
        *system.conditions,
        *(switch.name for switch in system.switches),
        *sheets.score_names,
        *sheets.modifier_stats,
        *sheets.creation_methods,
        *sheets.shelves,
        *OWN_WORDS[rules],
        *TACTICS,
        *TERRAIN_KINDS,
        *NAMED_DISTANCES,
        *filter(None, get_args(HealthWord)),
        system.life_name,
        system.round_name,
    ]
    assert undefined(rules, words) == [], HOW_TO_DEFINE


@BOTH_SYSTEMS
async def test_every_button_of_the_board_and_a_fighters_panel_is_defined(table, rules):
    def buttons(message):
        return {control.label for control in message.controls if control.value is None}

    await table.fight(*FIGHTERS_BY_RULES[rules], rules=rules, begin=False)
    labels = buttons(table.board())
    await table.do("dn", "/encounter begin")
    labels |= buttons(table.board()) | buttons((await table.do("ana", "click Act")).messages[0])
    assert {"Join", "Act", "Done", "Undo"} <= labels
    assert undefined(rules, sorted(labels)) == [], HOW_TO_DEFINE


@BOTH_SYSTEMS
def test_the_answer_for_any_shipped_gear_or_spell_opens_with_it(rules):
    sheets = SYSTEMS[rules].sheets
    for shelf in sheets.shelves:
        for name in sheets.starter.names(shelf):
            assert name.lower() in look_up(rules, name).lines[0].lower()


@pytest.mark.parametrize(
    ("rules", "word", "topic", "opening"),
    [
        ("moment", "melee", "Strikes", "hand to hand"),
        ("moment", "shaken", "Morale and rallying", "makes no strikes"),
        ("moment", "surprised", "Ambush", "does nothing in the first Moment"),
        ("moment", "hit", "Strikes", "throw a d20"),
        ("moment", "range", "Strikes", "as many hexes as"),
        ("moment", "shield", "Shields", "adds to DAR"),
        ("moment", "rest", "Characters", "/character rest"),
        ("moment", " Dar? ", "Armour", "taken off the damage"),
        ("moment", "beat", "Movement", "Moving costs"),
        ("moment", "hp", "Strikes", "a fighter's health"),
        ("moment", "mail", "Armour", "**mail** — DAR 3 · Beats 10 · Least Might 12"),
        ("moment", "knock back", "Knock-back", "pushes it back"),
        ("moment", "armor_table", "Armour", "two tables"),
        ("moment", "spark", "Magic", "2d6 damage, range 10 hexes, 3 quanta"),
        ("moment", "skull", "Learned capabilities", "Skullduggery"),
        ("moment", "drawbridge", "Management", "drawbridge"),
        ("drn", "melee", "Attacks", "only a neighbour"),
        ("drn", "hit", "Attacks", "beats the target's Defense"),
        ("drn", "range", "Missiles", "in tiles"),
        ("drn", "shield", "Fighters", "raises Protection"),
        ("drn", "rest", "Fighters", "/character rest"),
        ("drn", "defence", "Fighters", "an attack on it must beat"),
        ("drn", "brute", "Automatic fighters", "closes with"),
        ("drn", "undo", "Buttons", "Takes back"),
    ],
)
def test_an_answer_opens_at_the_passage_that_defines_the_word(rules, word, topic, opening):
    answer = look_up(rules, word)
    assert answer.topic == topic
    assert opening in answer.lines[0]


@BOTH_SYSTEMS
def test_the_answer_for_every_defined_word_fits_a_screen(rules):
    heights = {
        word: count_lines("\n".join(look_up(rules, word).lines)) for word in manual.defined_words(SYSTEMS[rules])
    }
    # A block of code is never cut, and the topic Sheets opens with one.
    assert {word for word, height in heights.items() if height > manual.ANSWER_LINES} <= {"Sheets"}


@BOTH_SYSTEMS
def test_no_topic_has_broken_markup(rules):
    system = SYSTEMS[rules]
    for heading in manual.topics(system):
        for line in manual.whole_topic(system, heading, system.defaults).lines:
            if line.startswith("```"):
                assert line.endswith("\n```")
                continue
            assert line.count("`") % 2 == line.count("**") % 2 == line.count("*") % 2 == 0, line
            outside_code = re.sub(r"`[^`]+`", "code", line)
            assert not re.search(r"\*{4}|\||<!--|\]\(|\n|^#| [:;·] *[:;·]|[—·] *(:|$)", outside_code), line


async def test_the_rest_of_a_topic_is_behind_a_button(table):
    assert "gothic plate" not in (await table.do("ana", "/rules topic:DAR")).private
    whole = (await table.do("ana", "click Whole topic")).private
    assert "**full plate** — DAR 10 · Beats 6 · Least Might 16 · In the basic table: gothic plate" in whole
    assert "Whole topic" not in whole


async def test_a_servers_own_gear_is_looked_up_but_no_monster_is(table):
    await table.do("dn", "/library add kind:weapon name:Zorblade details:damage=5d4")
    await table.do("dn", '/library add kind:monster name:Zorbeast details:"strike=9, damage=1d6, life=5"')
    assert "5d4 damage" in (await table.do("ana", "/rules topic:zorblade")).private
    assert "no topic" in await table.refused("ana", "/rules topic:zorbeast")


@pytest.mark.parametrize(
    ("rules", "notes"),
    [
        ("moment", ["Beats", "quanta", "holding", "unloaded", "has struck"]),
        ("drn", ["Main", "off hand", "Minor", "no actions", "fatigue", "Defense", "passed out", "unloaded"]),
    ],
)
def test_every_note_that_a_panel_can_show_is_defined(rules, notes):
    shared = ["away", "hidden", "auto", "engaged with", "final", "act last", "handed back", "standing plan"]
    assert undefined(rules, notes + shared) == [], HOW_TO_DEFINE


@pytest.mark.parametrize(
    ("rules", "note", "fact"),
    [
        ("moment", "12 Beats", "Moving costs"),
        ("moment", "holding: potion", "held until now"),
        ("moment", "unloaded", "/manage action:reload"),
        ("drn", "unloaded", "a Minor action for a bow"),
        ("drn", "Main + 3 Minor left", "Minor actions"),
        ("drn", "Defense 9 (−1)", "an attack on it must beat"),
        ("drn", "A roll is final", "Undo cannot take it back"),
    ],
)
def test_a_note_can_be_looked_up_just_as_a_panel_shows_it(rules, note, fact):
    assert fact in look_up(rules, note).lines[0]


async def test_a_word_with_no_option_is_the_topic_at_the_practice_table(table):
    assert "Moving costs" in (await table.do("ana", "/rules Beats")).private
    assert "`pass_out` is off" in (await table.do("ana", "/rules passed out rules:drn")).private
    assert "cannot place Beats" in await table.refused("ana", "/rules Beats topic:DAR")
