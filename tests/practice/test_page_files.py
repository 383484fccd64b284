"""The changes to simcord's page still find the text that they replace."""

from importlib.resources import files

import pytest

from bot.practice.page.files import REPLACEMENTS


@pytest.mark.parametrize("path", REPLACEMENTS)
def test_each_replaced_text_is_in_simcords_file(path):
    name = path.removeprefix("/") or "index.html"
    text = (files("simcord.preview") / "static" / name).read_text(encoding="utf-8")
    assert [old for old in REPLACEMENTS[path] if old not in text] == []
