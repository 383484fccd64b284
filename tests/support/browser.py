"""Drives the practice page in Chromium, the way a person would."""

import asyncio
import os
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright

from bot.practice import practice

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_IDLE = "() => { const p = window.simcordPreview; return p && p.ready && !p.pendingAction && p.contextId }"


def chromium():
    """The browser's path, or None where there is none."""
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    return os.environ.get("HEXMARSHAL_CHROMIUM") or next(filter(None, found), None)


@asynccontextmanager
async def serve(make_bot, *, opening=(), members=("dn", "ana")):
    """Run the practice table in this process, and give its address."""
    url = asyncio.get_running_loop().create_future()
    task = asyncio.create_task(practice(make_bot, opening=opening, members=members, port=None, on_ready=url.set_result))
    try:
        await asyncio.wait([url, task], return_when=asyncio.FIRST_COMPLETED)
        yield url.result() if url.done() else task.result()
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()


@asynccontextmanager
async def open_page(url, *, width=1280, height=900, scale=1):
    """A phone is `width=390`."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium(), args=_FLAGS)
        try:
            page = await browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
            page.set_default_timeout(20_000)
            await page.goto(url)
            driver = Browser(page)
            await driver.idle()
            yield driver
        finally:
            await browser.close()


class Browser:
    """`page` is Playwright's own, for anything else."""

    def __init__(self, page):
        self.page = page
        self._messages = page.locator("#channel-message-list")

    async def idle(self):
        await self._until(_IDLE)

    async def _until(self, condition):
        # The page's security policy forbids the evaluation that wait_for_function needs.
        async with asyncio.timeout(20):
            while not await self.page.evaluate(condition):  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    async def _act(self, action):
        await self.idle()
        async with self.page.expect_response(_is_deed) as response:
            await action()
        receipt = await (await response.value).json()
        assert receipt["settlement"] == "settled", receipt["diagnostics"]
        await self.idle()

    async def view_as(self, member):
        picker = self.page.locator("#viewer-picker")
        value = await picker.locator("option", has_text=_whole(member)).get_attribute("value")
        if value != await picker.input_value():
            await self._act(lambda: picker.select_option(value))

    async def draft(self, command, /, **options):
        """Fill in a command without sending it. Write `as_` for the option `as`, and a Path for a file."""
        await self.page.locator("#channel-composer-input").fill(command)
        await self.page.locator(".command-entry strong", has_text=_whole(command)).click()
        for key, value in options.items():
            await self._fill(key.rstrip("_"), value)

    async def _fill(self, name, value):
        pill = self.page.locator(f'.command-pill[data-option="{name}"]')
        if not await pill.count():
            await self.page.locator(".command-ghost").click()
            await self.page.locator(f'.command-suggestion[data-value="{name}"]').click()
        if isinstance(value, Path):
            await pill.locator("input[type=file]").set_input_files(value)
            return
        field = pill.locator(".command-option-input")
        await field.fill(str(value))
        kinds = await self.page.evaluate("window.simcordPreview.commandPicker.draft.options")
        if next(option["type"] for option in kinds if option["name"] == name) in ("user", "role", "channel"):
            await self.page.locator(".command-suggestion-label", has_text=_whole(str(value))).click()
        else:
            await self._until("() => window.simcordPreview.commandPicker.autocomplete.state !== 'loading'")
            await self.idle()
            await field.press("Escape")

    async def send(self):
        await self._act(self.page.locator("#send-message").click)

    async def type(self, command, /, **options):
        """`await browser.type("/strike", target="Ogre", rolled="14 3 4")`"""
        await self.draft(command, **options)
        await self.send()

    async def click(self, label):
        """Press the newest button with this label, which may follow an emoji."""
        name = re.compile(rf"^\W*{re.escape(label)}$", re.IGNORECASE)
        await self._act(self._messages.get_by_role("button", name=name).last.click)

    async def pick(self, label, placeholder=None):
        """Pick an option of the newest select, or of the newest one with this placeholder."""
        await self._messages.get_by_role("combobox", name=placeholder).last.click()
        await self._act(self.page.locator(".select-option .option-label:visible", has_text=_whole(label)).click)

    async def text(self):
        """The channel's messages, as this viewer reads them."""
        return await self._messages.inner_text()

    async def wait_for(self, text):
        await self._messages.get_by_text(text).last.wait_for()
        await self.idle()

    async def screenshot(self, path, *, channel_only=False):
        await self.idle()
        await self.page.mouse.move(0, 0)
        await (self.page.locator("#channel-layout") if channel_only else self.page).screenshot(path=path)

    async def end_session(self):
        self.page.once("dialog", lambda dialog: dialog.accept())
        await self.page.locator(".session-menu summary").click()
        await self.page.locator("#close").click()


def _whole(text):
    return re.compile(rf"^{re.escape(text)}$", re.IGNORECASE)


def _is_deed(response):
    """Whether this answers something a person did, as against the page's own queries."""
    if not response.url.endswith("/api/action"):
        return False
    body = response.request.post_data_buffer or b""
    return not re.search(rb'"kind":"(autocomplete_command|browse_\w+|configure_presentation)"', body)
