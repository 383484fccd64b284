"""Drives the practice page in Chromium, the way a person would."""

import asyncio
import os
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from bot.practice import practice

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_IS_IDLE = "() => { const page = window.simcordPreview; return page?.ready && !page.pendingAction && page.contextId }"
_TIMEOUT_SECONDS = 20


def find_chromium():
    """Return the browser's path, from HEXMARSHAL_CHROMIUM or else the PATH, or None where there is none."""
    if path := os.environ.get("HEXMARSHAL_CHROMIUM"):
        return path
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    return None


# Put this mark on every test that opens the page.
needs_chromium = pytest.mark.skipif(
    not find_chromium(), reason="There is no Chromium on the PATH or in HEXMARSHAL_CHROMIUM."
)


@asynccontextmanager
async def serve(make_bot, *, opening=(), members=("dn", "ana")):
    """Run the practice table in this process, and yield its address. The arguments are those of `practice`."""
    url = asyncio.get_running_loop().create_future()
    task = asyncio.create_task(practice(make_bot, opening=opening, members=members, port=None, on_ready=url.set_result))
    try:
        await asyncio.wait([url, task], return_when=asyncio.FIRST_COMPLETED)
        if not url.done():
            task.result()  # The table failed to start, so this raises its error.
        yield url.result()
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()


@asynccontextmanager
async def open_page(url, *, width=1280, height=900, scale=1):
    """Open the page in a new Chromium, and yield a `Browser` once it has loaded. A phone has `width=390`."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(), args=_CHROMIUM_FLAGS)
        try:
            page = await browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
            page.set_default_timeout(_TIMEOUT_SECONDS * 1000)
            await page.goto(url)
            driver = Browser(page)
            await driver.wait_until_idle()
            yield driver
        finally:
            await browser.close()


class Browser:
    """What a person can do on the practice page. For anything else, `page` is Playwright's own object."""

    def __init__(self, page):
        self.page = page
        self._messages = page.locator("#channel-message-list")

    async def wait_until_idle(self):
        """Wait until the page has loaded and has no action in flight."""
        await self._wait_until(_IS_IDLE)

    async def _wait_until(self, condition):
        """Poll a JavaScript function until it returns a true value."""
        # The page's security policy forbids the evaluation that wait_for_function needs.
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            while not await self.page.evaluate(condition):  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def _perform(self, action):
        """Call `action`, which makes the page send something, and wait until the bot has dealt with that."""
        await self.wait_until_idle()
        async with self.page.expect_response(_answers_user_action) as response:
            await action()
        receipt = await (await response.value).json()
        assert receipt["settlement"] == "settled", receipt["diagnostics"]
        await self.wait_until_idle()

    async def view_as(self, member):
        """Switch to another member, who is then the one who sees and acts."""
        picker = self.page.locator("#viewer-picker")
        value = await picker.locator("option", has_text=_exactly(member)).get_attribute("value")
        if value != await picker.input_value():
            await self._perform(lambda: picker.select_option(value))

    async def draft(self, command, /, **options):
        """Fill in a command without sending it. Write `as_` for the option `as`, and a Path for a file."""
        await self.page.locator("#channel-composer-input").fill(command)
        await self.page.locator(".command-entry strong", has_text=_exactly(command)).click()
        for name, value in options.items():
            await self._fill_option(name.rstrip("_"), value)

    async def _fill_option(self, name, value):
        """Enter one option of the draft. The page shows each as a "pill", and adds an optional one on request."""
        pill = self.page.locator(f'.command-pill[data-option="{name}"]')
        if not await pill.count():
            await self.page.locator(".command-ghost").click()
            await self.page.locator(f'.command-suggestion[data-value="{name}"]').click()
        if isinstance(value, Path):
            await pill.locator("input[type=file]").set_input_files(value)
            return
        field = pill.locator(".command-option-input")
        await field.fill(str(value))
        options = await self.page.evaluate("window.simcordPreview.commandPicker.draft.options")
        option_type = next(option["type"] for option in options if option["name"] == name)
        if option_type in ("user", "role", "channel"):
            await self.page.locator(".command-suggestion-label", has_text=_exactly(str(value))).click()
        else:
            await self._wait_until("() => window.simcordPreview.commandPicker.autocomplete.state !== 'loading'")
            await self.wait_until_idle()
            await field.press("Escape")

    async def send(self):
        """Send the command that has been drafted."""
        await self._perform(self.page.locator("#send-message").click)

    async def type(self, command, /, **options):
        """Fill in a command and send it, as in `await browser.type("/strike", target="Ogre", rolled="14 3 4")`."""
        await self.draft(command, **options)
        await self.send()

    async def paste(self, line):
        """Put a whole line in the composer and send it, without picking a command from the list."""
        await self.page.locator("#channel-composer-input").fill(line)
        await self.send()

    async def click(self, label, within=None):
        """Press the newest button with this label, which may follow an emoji. `within` is a locator to look in."""
        name = re.compile(rf"^\W*{re.escape(label)}$", re.IGNORECASE)
        await self._perform((within or self._messages).get_by_role("button", name=name).last.click)

    async def pick(self, label, placeholder=None):
        """Pick an option of the newest select, or of the newest one with this placeholder."""
        await self.pick_from(self._messages.get_by_role("combobox", name=placeholder).last, label)

    async def pick_from(self, select, label):
        """Open the select that a locator finds, and pick one of its options."""
        await select.click()
        await self._perform(self.page.locator(".select-option .option-label:visible", has_text=_exactly(label)).click)

    async def refresh(self):
        """Show the channel as it is now, without waiting for the page's next poll."""
        await self._perform(lambda: self.page.locator("#refresh").dispatch_event("click"))

    async def text(self):
        """Return the text of the channel's messages, as this viewer reads them."""
        return await self._messages.inner_text()

    async def wait_for(self, text):
        """Wait until a message shows this text."""
        await self._messages.get_by_text(text).last.wait_for()
        await self.wait_until_idle()

    async def screenshot(self, path, *, channel_only=False):
        """Save a picture of the page, or of only its channel, with the mouse out of the way."""
        await self.wait_until_idle()
        await self.page.mouse.move(0, 0)
        area = self.page.locator("#channel-layout") if channel_only else self.page
        await area.screenshot(path=path)

    async def end_session(self):
        """Choose "Close the practice table" and confirm it, which stops the practice table."""
        self.page.once("dialog", lambda dialog: dialog.accept())
        await self.page.locator(".session-menu summary").click()
        await self.page.locator("#close").click()


def _exactly(text):
    """Return a pattern that matches the whole of this text, in any case."""
    return re.compile(rf"^{re.escape(text)}$", re.IGNORECASE)


def _answers_user_action(response):
    """Return whether a response answers something that a person did, as against one of the page's own queries."""
    if not response.url.endswith("/api/action"):
        return False
    body = response.request.post_data_buffer or b""
    return not re.search(rb'"kind":"(autocomplete_command|browse_\w+|configure_presentation)"', body)
