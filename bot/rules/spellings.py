"""The ways in which a rulebook spells gear that the library spells differently."""

from bot.rules.parsing import normalize_key

# Spaces and punctuation never count, so "Zwei hander" and "Quarter Staff" need no entry.
_LIBRARY_NAMES = {
    normalize_key(printed): name
    for printed, name in {
        "Flange Mace": "flanged mace",
        "Glave": "glaive",
        "Windless Crossbow": "windlass crossbow",
        "No Armor": "none",
        "Plate & Mail": "plate and mail",
        "Full Plate (Gothic)": "gothic plate",
        "Long Knife (Seax)": "long knife",
    }.items()
}


def library_spelling(name: str) -> str:
    """Return the library's name for what a rulebook calls this, or else the name as it is."""
    return _LIBRARY_NAMES.get(normalize_key(name), name)
