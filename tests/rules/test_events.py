"""Every kind of event is documented, can be told and stored, and marks what it must not show."""

import json
import re
from pathlib import Path

import pytest

from bot.chat import narration
from bot.rules import codec, telling, visibility
from bot.rules.catalogue import MESSAGES as SHARED_MESSAGES
from bot.rules.common import events
from bot.rules.events import EVENT_TYPES, Event, ExactHealth, Health, Mark, OwnWords, Place, marked_fields
from bot.rules.grid.hexes import parse
from bot.rules.richtext import to_plain
from bot.rules.scenario import empty_fight
from bot.rules.systems import SYSTEMS

DN, PLAYER = 1, 2
KINDS = [kind for kind in EVENT_TYPES.values() if kind.__module__.startswith("bot.")]
# One of each kind and shape of event as the first release stored it, with the words in which it told it to the DN.
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "events.jsonl"
RELEASED = [json.loads(line) for line in FORMAT_1.read_text(encoding="utf-8").splitlines()]

every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.tag)


def fight_with(rules="moment", **options):
    return empty_fight(SYSTEMS[rules], DN, options)


@every_kind
def test_every_kind_has_a_message_and_a_docstring(kind):
    catalogues = [SHARED_MESSAGES, *(system.messages for system in SYSTEMS.values())]
    assert any(kind in catalogue for catalogue in catalogues), f"Add {kind.__name__} to MESSAGES in its wording.py."
    assert kind.__doc__


@every_kind
def test_a_field_that_looks_sensitive_has_the_type_that_says_so(kind):
    usual_marks = {"health": Mark.HEALTH, "at": Mark.PLACE, "text": Mark.OWN_WORDS, "note": Mark.OWN_WORDS}
    for name, field in kind.model_fields.items():
        wanted = Mark.HEALTH if "ExactHealth" in str(field.annotation) else usual_marks.get(name)
        assert wanted in (None, marked_fields(kind).get(name)), name


@pytest.mark.parametrize("released", RELEASED, ids=lambda released: released["stored"]["kind"])
def test_an_event_of_the_first_release_keeps_its_facts(released):
    stored = released["stored"]
    (event,) = codec.load_events(json.dumps([stored]))
    assert (event.kind, event.who, event.whom) == (stored["kind"], stored.get("who", ""), stored.get("whom", ""))
    assert json.loads(json.dumps(event.facts)) == stored.get("facts", {})
    assert codec.load_events(codec.dump_events([event])) == [event]


def told_now(released):
    """Return what the DN is told, in the channel, of an event of the first release."""
    events = codec.load_events(json.dumps([released["stored"]]))
    return "\n".join(narration.lines(fight_with(released["rules"]), events, DN))


def test_the_events_of_the_first_release_are_told_in_these_words():
    expected = json.loads(Path(__file__).with_name("format1_words.json").read_text(encoding="utf-8"))
    assert [told_now(released) for released in RELEASED] == expected


@pytest.mark.parametrize("released", RELEASED, ids=lambda released: released["stored"]["kind"])
def test_the_log_keeps_every_number_that_the_first_release_told(released):
    (event,) = codec.load_events(json.dumps([released["stored"]]))
    logged = "\n".join(telling.event_lines(fight_with(released["rules"]), event, DN, to_plain))
    # A weapon's own bonus, as in 2d6+3, is shown with its dice, and the two are one term of the sum.
    told = re.sub(r": [\d +]+(?= [−=])", "", released["told"])
    assert set(re.findall(r"\d+", told)) <= set(re.findall(r"\d+", logged))


@pytest.mark.parametrize(
    "stored",
    [
        '[{"tag": "no_such_kind"}]',
        '[{"kind": "no_such_kind"}]',
        '[{"kind": "moved"}]',
        '[{"tag": "moved"}]',
        "[{}]",
        "[1]",
    ],
)
def test_a_damaged_event_is_a_value_error(stored):
    with pytest.raises(ValueError):
        codec.load_events(stored)


def test_two_kinds_cannot_share_a_tag():
    with pytest.raises(TypeError, match="same tag"):

        class Twin(Event):
            tag = "fell"


class Bitten(Event):
    """A new kind, whose fields have none of the usual names."""

    tag = "test.bitten"
    victim: Health
    where: Place
    cry: OwnWords


def test_it_is_a_fields_type_and_not_its_name_that_hides_it():
    bite = Bitten(victim=ExactHealth("foe", 6, 10), where=parse("C4"), cry="Ow!")
    (for_player,) = visibility.visible_events(fight_with(map=False), [bite], PLAYER)
    assert (for_player.victim, for_player.where) == ("wounded", None)
    assert visibility.visible_events(fight_with(), [bite], DN) == [bite]
    assert (bite.has_own_words, events.Fell(who="Ogre").has_own_words) == (True, False)


def test_an_event_with_no_message_is_told_as_a_stand_in_and_the_rest_follow(caplog):
    step = [Bitten(victim=ExactHealth("foe", 6, 10), where=0, cry="Ow!"), events.Fell(who="Ogre")]
    stand_in, fall = narration.lines(fight_with(), step, PLAYER)
    assert ("cannot put into words" in stand_in, fall) == (True, "💀 **Ogre** falls!")
    assert "test.bitten" in caplog.text


def test_a_secret_event_with_no_message_leaves_no_sign():
    secret = Bitten(victim=None, where=0, cry="", secret=True)
    assert narration.lines(fight_with(), [secret], PLAYER) == []


def test_the_same_event_is_told_in_markdown_and_in_plain_text():
    joined = events.Joined(who="*Aria* <@5>", user=DN, at=parse("C4"))
    fight = fight_with()
    assert narration.lines(fight, [joined], DN) == [r"**\*Aria\* \<@5>** joins the Party at C4, played by <@1>."]
    assert "*Aria* <@5> joins the Party at C4, played by The DN." in telling.log_lines(fight, [joined], DN)
