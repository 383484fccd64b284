"""Turns simcord's page, which is a workbench for a bot's author, into a table for a player.

The page has no settings or hooks for this, so its files are changed as they are served. The text that is replaced is
that of simcord 3.2.1, and a test checks that each piece is still there.
"""

from pathlib import Path

# For each of the page's files, by its path: the pieces of text to replace, and what with.
REPLACEMENTS = {
    "/": {
        "<title>SimCord Preview</title>": "<title>Hexmarshal's practice table</title>",
        "<strong>SimCord</strong><small>Preview</small>": "<strong>Practice table</strong>",
        '"viewer-control">Viewing as': '"viewer-control">Your seat',
        'aria-label="Viewing as"': 'aria-label="Your seat"',
        "End preview session": "Close the practice table",
    },
    "/timeline.js": {"ui.timeline.scrollHeight - ui.timeline.scrollTop - ui.timeline.clientHeight <= 1": "following"},
    # The page would ask for suggestions only once something is typed. Discord asks for those of an empty option too.
    "/commands.js": {
        'const current = String(field.value || "");': (
            'const current = String(field.value || ""); '
            'if (!current && !autocompleteResults.has(autocompleteKey(currentDraft(), option.name, ""))) '
            'queryAutocomplete(option, "");'
        ),
    },
    # A picture whose size is known holds just that room while it loads.
    "/media.js": {"image.height = height;": "image.height = height; image.style.aspectRatio = `${width} / ${height}`;"},
    # The page would show a menu's last pick for ever, in place of what its message says, and not take it again.
    "/select-drafts.js": {
        'changed) dispatch("select", { control_key: key, values });': (
            'changed) { dispatch("select", { control_key: key, values }); '
            "state.drafts.delete(key); localRender(true); }"
        ),
        "state.snapshot = snapshot;": (
            "state.snapshot = snapshot; "
            "for (const key of state.drafts.keys()) if (key !== state.dropdown?.key) state.drafts.delete(key);"
        ),
    },
}
# For each of the page's files, the file of this folder that is appended to it.
_ADDITIONS = {
    "/timeline.js": "follow.js",
    "/composer.js": "mentions.js",
    "/workbench.js": "status.js",
    "/preview.css": "seat.css",
}


def adapt_file(path: str, text: str) -> str:
    """Return the text to serve for one of the page's files. `path` is the path of its address."""
    for old, new in REPLACEMENTS.get(path, {}).items():
        text = text.replace(old, new)
    if addition := _ADDITIONS.get(path):
        text += Path(__file__).with_name(addition).read_text(encoding="utf-8")
    return text
