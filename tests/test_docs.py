"""The manual's examples work, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from bot.service.starting import built_in_scenarios

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.+)$", text(linked), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", found).lower().replace(" ", "-") for found in headings]


async def test_the_example_files_load(table):
    scenario, characters, library = re.findall(r"```(?:toml|csv)\n(.*?)```", text("docs/formats.md"), re.DOTALL)
    files = {"s.toml": scenario.encode(), "c.csv": characters.encode(), "l.toml": library.encode()}
    assert "Aria and Wren" in (await table.do("ana", "/character import file:c.csv", files=files)).private
    assert "Mire and Bog Hag" in (await table.do("dn", "/library import file:l.toml", files=files)).private
    await table.do("dn", "/encounter start file:s.toml", files=files)
    assert len((await table.state())["fighters"]) == 6


async def test_the_example_commands_work(table):
    plan, create = re.findall(r"```\n(/.*)\n```", text("docs/playing.md"))
    await table.do("ana", create)
    await table.do("dn", "/encounter start")
    await table.do("dn", "/encounter add name:Ogre")
    await table.do("ana", "/join")
    assert "strike Ogre" in (await table.do("ana", plan)).private


def test_the_scenarios_listed_are_those_that_ship():
    listed = re.findall(r"^\| (The [\w ]+) \| (Moment|DRN) \|", text("docs/running.md"), re.MULTILINE)
    assert sorted(listed) == sorted((table["name"], system.title) for system, table in built_in_scenarios().values())
