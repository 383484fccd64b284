"""Tests of `hexmarshal practice`, the page in the browser, on the toy bot."""

import asyncio
import os
import signal
import socket

import pytest
from PIL import Image
from playwright.async_api import expect

from bot.practice import practice
from bot.rules.refusal import Refusal
from tests.practice.toy import Toy
from tests.support.browser import needs_chromium, open_page, serve


@needs_chromium
async def test_the_page_works_at_a_phones_width(tmp_path):
    bot = Toy()
    note = tmp_path / "note.txt"
    note.write_text("inside")
    async with serve(lambda: bot, opening=[("dn", "/fight")] * 3) as url, open_page(url, width=390) as browser:
        await browser.click("Hit")
        await browser.pick("Axe")
        assert "Life 8" in await browser.text()
        assert "Drew axe" in await browser.text()

        await browser.view_as("ana")
        assert "Drew axe" not in await browser.text()
        await browser.type("/dn heal")
        await browser.wait_for("Only the DN heals.")

        # A timed post arrives by itself, and spoils neither the draft nor its sending.
        await browser.draft("/echo", say="half typed", as_="Bram", who="dn", loud=True, file=note)
        bot.alarms.append((bot.ring.next_iteration, next(bot.get_all_channels()).id))
        await browser.wait_for("Time is up")
        await browser.send()
        echo = '{"say": "half typed", "as": "Bram", "loud": true, "file": "inside", "who": "dn"}'
        assert echo in await browser.text()

        await expect(browser.page.locator(".channel-message").last).to_be_in_viewport()
        await browser.screenshot(tmp_path / "phone.png", channel_only=True)
        with Image.open(tmp_path / "phone.png") as screenshot:
            assert 300 < screenshot.width <= 390

        # Ending the session stops the bot, which closes its database.
        await browser.end_session()
        async with asyncio.timeout(10):
            while bot.db:  # noqa: ASYNC110
                await asyncio.sleep(0.05)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_stops_the_table_cleanly(signal_number):
    bot = Toy()
    await practice(
        lambda: bot, opening=[], members=["dn"], port=None, on_ready=lambda _: signal.raise_signal(signal_number)
    )
    assert bot.db is None
    assert not bot.ring.is_running()


async def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        _host, port = listener.getsockname()
        with pytest.raises(Refusal, match="Try another port"):
            await practice(Toy, opening=[], members=["dn"], port=port, on_ready=print)
