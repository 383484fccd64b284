"""Plays one whole Moment at the practice table, in a real browser at a phone's width."""

from bot.app import Hexmarshal
from bot.practice.opening import MEMBERS, opening_lines
from bot.settings import Settings
from tests.support.browser import needs_chromium, open_page, serve


@needs_chromium
async def test_a_player_can_play_a_whole_moment_by_tapping(tmp_path):
    settings = Settings.model_construct(db=tmp_path / "practice.db", rate_limits=False)
    # Every die shows 1, so every strike hits.
    server = serve(lambda: Hexmarshal(settings, lambda sides: 0), opening=opening_lines("bridge"), members=MEMBERS)
    async with server as url, open_page(url, width=390) as browser:
        await browser.wait_for("Moment 1 · Parley")
        assert "(@player)" in await browser.text()
        assert await browser.page.locator("#channel-message-list [class*=embed-image]").count()
        await browser.type("/parley", say="Stand aside.")
        await browser.click("Done")
        await browser.click("Act")
        await browser.pick("Shoot Tollkeeper", "Attack or cast")
        await browser.wait_for("needs 15, rolled 1")
        await browser.click("Act")
        await browser.pick("Close with Tollkeeper", "Move")
        await browser.click("Done")
        await browser.wait_for("Results: Moment 1 · Melee")
        await browser.click("Act")
        await browser.pick("Spark on Tollkeeper", "Attack or cast")
        await browser.wait_for("Results: Moment 1 · Magic")
        if "Management" in await browser.text():
            await browser.click("Done")
        await browser.wait_for("Moment 2")
        assert "Lookout" not in await browser.text()
