"""The rules of the architecture that import-linter cannot check, because they are not about imports."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
# A mention or a timestamp, or bold or struck-out text.
DISCORD_MARKUP = re.compile(r"<[@#]|<t:|\*\*|~~")


def nodes(*folders):
    """Yield every syntax node under these folders, with the path of its file. Docstrings are blanked."""
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                    node.value.value = ""
                yield path.relative_to(ROOT).as_posix(), node


def test_only_visibility_reads_whether_a_fighter_is_hidden():
    readers = {
        path
        for path, node in nodes("bot", "cogs")
        if isinstance(node, ast.Attribute) and node.attr == "hidden" and isinstance(node.ctx, ast.Load)
    }
    # The map has no fighters. It reads `Token.hidden`, in a scene that has been cut down for its viewer already.
    assert {path for path in readers if not path.startswith("bot/chat/map/")} == {"bot/rules/visibility.py"}


def test_nothing_below_the_chat_layer_writes_discords_markup():
    writers = {
        path
        for path, node in nodes("bot/rules", "bot/service", "bot/store", "bot/files")
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and DISCORD_MARKUP.search(node.value)
    }
    # The dice are the exception, because `Rolls.markdown()` and `Odds.markdown()` are public API.
    assert {path for path in writers if not path.startswith("bot/rules/dice/")} == set()
