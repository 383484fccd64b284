"""Colours and marks."""

REFUSED = 0xD83C3E
REFUSED_MARK = "⛔ "
ACTION = 0x5865F2
RESULTS = 0x8E7CC3
BOARD = 0xE0A63A
QUIET = 0x6D7581
SIDE_MARKS = {"party": "🔵", "foe": "🔶"}
