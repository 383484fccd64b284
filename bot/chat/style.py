"""The colours of embeds, and the emoji that mark refusals and sides."""

REFUSED = 0xD83C3E  # Red, for a refusal or an error.
ACTION = 0x5865F2  # Blue, for narration, rolls, sheets and a fighter's panels.
RESULTS = 0x8E7CC3  # Purple, for a round's results, recaps, odds and forecasts.
BOARD = 0xE0A63A  # Gold, for the board and whatever else is about the whole fight.
DRAFT = 0x2FA39A  # Teal, for a DN's drafts, so that none is taken for the channel's fight.
NEUTRAL = 0x6D7581  # Grey, for everything else.

REFUSED_MARK = "⛔ "  # Every refusal begins with this.
SIDE_MARKS = {"party": "🔵", "foe": "🔶"}
