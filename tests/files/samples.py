"""Sound files of every kind, the readers that take them, and ways of spoiling them."""

import json

from bot.files import documents, saved, tables
from bot.rules import scenario
from bot.rules.models import Library, dump_model
from bot.rules.systems import SYSTEMS
from bot.service import character_files, homebrew
from bot.service.campaigns import Campaign, CampaignSettings

CAMPAIGN = Campaign(
    settings=CampaignSettings(),
    homebrew={rules: Library() for rules in SYSTEMS},
    libraries={rules: system.sheets.starter for rules, system in SYSTEMS.items()},
    size=0,
)
JUNK_VALUES = (
    None, True, False, 0, 1, 2, -1, -7, 7, 64, 100, 4095, 10**5, 10**9, 2**63, 10**30, -(10**30), 1.5, float("inf"),
    "", " ", "x", "none", "yes", "nearest", "me", "away", "A1", "ZZ99", "A1+99", "1d0", "1/0", "2d6", "²", "٣", "a\nb",
    "\u200b", "{0}", "[", "{}", "[[]]", '{"name": 1}', "dagger x99", "dagger x0", "party", "melee", "reload", "é" * 300,
    [], [[]], [None], [0], [-1], ["x"], ["x", "x", "x"], [{}], {}, {"x": 1}, {"x": -1}, {"": 0}, {"name": "x"},
    {"name": []},
)  # fmt: skip
JUNK_BYTES = (
    b'"', b"'", b"'''", b'"""', b"\\", b"[", b"]", b"{", b"}", b",", b";", b"\t", b"=", b".", b"#", b"//", b"\n", b"\r",
    b"\0", b"\xff", b"\xff\xfe", b"-", b" x99", b"9" * 5000, b"0x" + b"f" * 5000, b"\\ud800", b"1979-05-27", b"nan",
    "“".encode(), b"sep=;\n", b"```\n", b"[" * 900,
)  # fmt: skip


def read_characters(name, content, rules="moment"):
    """Return the characters in a file, as the jobs of a worker process read them."""
    file_tables = character_files._read_tables(name, content)
    return character_files._parse_characters(CAMPAIGN, 1, rules, None, file_tables)[0]


def read_library(name, content, rules="moment"):
    """Return the library entries in a file."""
    return homebrew._parse_entries(CAMPAIGN, rules, "", homebrew._read_tables(name, content))[0]


def read_scenario(name, content, rules="moment"):
    """Return the fight in a file, which is a scenario or a saved fight."""
    document = documents.read_document(name, content)
    if saved.is_saved_fight(document):
        return saved.read_fight(document)
    system = SYSTEMS[rules]
    return scenario.build(system, document, 1, system.sheets.starter, under={}, over={})


def starter_tables(rules, shelves):
    """Return the first two built-in entries of each of these shelves, written out in full."""
    library = SYSTEMS[rules].sheets.starter
    return {shelf: [dump_model(entry, Library()) for entry in library.entries(shelf)[:2]] for shelf in shelves}


def write(file_format, document):
    """Return a document of named lists as a file. Only a library's CSV has a column for the name of the list."""
    return tables.write_tables(file_format, document, shelves=len(document) > 1)


def _slots(value):
    """Yield every container within a value, with each of its keys or indexes."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


def spoil_document(document, rng):
    """Return a copy of a document in which one value is junk, missing, repeated, nudged or taken from elsewhere."""
    document = json.loads(json.dumps(document))
    slots = list(_slots(document))
    # The kind of key is chosen first, or the hundreds of numbers on sheets would get nearly all of the attention.
    chosen_key = rng.choice(sorted({str(key) for _, key in slots}))
    container, key = rng.choice([slot for slot in slots if str(slot[1]) == chosen_key])
    value = container[key]
    way = rng.choice(("junk", "like junk", "like junk", "delete", "borrow", "borrow", "nudge", "nudge"))
    if way == "delete":
        del container[key]
        return document
    if way == "nudge" and isinstance(value, bool):
        value = not value
    elif way == "nudge" and isinstance(value, int):
        value += rng.choice((-2, -1, 1, 2))
    elif way == "nudge" and isinstance(value, list):
        value = value * 2
    elif way == "borrow":
        value = rng.choice([other[at] for other, at in slots if type(other[at]) is type(value)])
    elif way == "junk":
        value = rng.choice(JUNK_VALUES)
    else:
        value = rng.choice([junk for junk in JUNK_VALUES if type(junk) is type(value)])
    container[key] = json.loads(json.dumps(value))
    return document


def spoil_bytes(content, rng):
    """Return a file in which a short stretch is replaced by junk, dropped or repeated."""
    start = rng.randrange(len(content) + 1)
    end = start + rng.choice((0, 0, 1, 3, 40))
    replacement = rng.choice((rng.choice(JUNK_BYTES), rng.choice(JUNK_BYTES), b"", content[start:end] * 3))
    return content[:start] + replacement + content[end:]
