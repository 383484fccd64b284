"""Nothing above the service goes round it to the database. import-linter checks imports, and this checks use."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
# The service's database, and the one method of the service that runs any SQL it is given.
DATABASE_ACCESS = re.compile(r"\._?db\b|\bencounters\.write\b")


def test_the_cogs_the_chat_layer_and_the_app_never_touch_the_database():
    paths = [*ROOT.glob("cogs/**/*.py"), *ROOT.glob("bot/chat/**/*.py"), ROOT / "bot" / "app.py"]
    assert ROOT / "cogs" / "routing.py" in paths
    assert [path for path in paths if DATABASE_ACCESS.search(path.read_text(encoding="utf-8"))] == []
