"""Plays one whole Moment at the practice table, in a real browser at a phone's width."""

from playwright.async_api import expect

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
        await browser.wait_for("roll 15 or less")
        await browser.click("Act")
        await browser.pick("Close with Tollkeeper", "Move")
        await browser.click("Done")
        await browser.wait_for("Moment 1 · Magic")
        await browser.click("Act")
        await browser.pick("Spark on Tollkeeper", "Attack or cast")
        await browser.wait_for("Wren casts Spark")
        if "Management" in await browser.text():
            await browser.click("Done")
        await browser.wait_for("Moment 2")
        assert "Lookout" not in await browser.text()


@needs_chromium
async def test_commands_can_be_pasted_or_tapped_and_a_won_fight_leads_to_the_next(tmp_path):
    settings = Settings.model_construct(db=tmp_path / "practice.db", rate_limits=False)
    opening = [
        *opening_lines("bridge"),
        ("dn", '/dn damage target:"Tollkeeper, Goblin 2, Goblin 3" amount:99'),
        ("dn", "/dn damage target:Goblin amount:7"),
        ("dn", "/encounter next to:missile"),
    ]
    server = serve(lambda: Hexmarshal(settings, lambda sides: 0), opening=opening, members=MEMBERS)
    async with server as url, open_page(url, width=390, height=844) as browser:
        page = browser.page
        assert (await page.locator("#channel-timeline").bounding_box())["height"] > 0.85 * 844
        await browser.paste("/roll 2d6+40")
        await browser.wait_for("42")

        # A line that cannot be sent is explained, and stays in the composer.
        await page.locator("#channel-composer-input").fill("/strike targt:Goblin")
        await page.keyboard.press("Enter")
        await browser.wait_for("Did you mean target?")
        await expect(page.locator("#channel-composer-input")).to_have_value("/strike targt:Goblin")

        await browser.paste('/strike as:Aria target:Goblin weapon:"short bow"')
        await browser.wait_for("What next?")
        await expect(page.locator("#channel-composer-input")).to_have_value("")

        await page.locator(".channel-message .command-mention", has_text="/character create").last.click()
        await expect(page.locator(".command-chip")).to_have_text("/character create")
        await page.locator(".channel-message .command-mention", has_text="/help").last.click()
        await expect(page.locator(".command-chip")).to_have_text("/help")

        await browser.click("The ford (DRN rules)")
        await browser.wait_for("Round 1")
        assert "What next?" not in await browser.text()


@needs_chromium
async def test_the_page_brings_its_own_emoji(tmp_path):
    settings = Settings.model_construct(db=tmp_path / "practice.db", rate_limits=False)
    server = serve(lambda: Hexmarshal(settings), opening=opening_lines("bridge"), members=MEMBERS)
    async with server as url, open_page(url, width=390) as browser:
        fonts = await browser.page.evaluate(
            "[...document.fonts].filter((font) => font.status === 'loaded').map((font) => font.family)"
        )
        assert any("Emoji" in family for family in fonts)
