"""The Moment rules page, which `/rules` shows a section at a time."""

import re
from pathlib import Path

from bot.rules.moment import MOMENT

PAGE = (Path(__file__).parents[3] / "docs/rules/moment.md").read_text(encoding="utf-8")
# The text under each second-level heading.
SECTIONS = dict(re.findall(r"^## (.+?)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))


def test_each_section_fits_a_reply():
    assert len(SECTIONS) > 20 and max(map(len, SECTIONS.values())) < 3000


def test_every_switch_and_condition_is_described():
    missing = [switch.name for switch in MOMENT.own_switches if f"`{switch.name}`" not in SECTIONS["Switches"]]
    assert not missing, f"Name {missing}, in backticks, under Switches in docs/rules/moment.md."
    assert [name for name in MOMENT.conditions if f"| {name} |" not in SECTIONS["Conditions"]] == []
