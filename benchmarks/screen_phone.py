"""One member's phone, for the screen benchmark: what its page shows, how tall that is, and the taps that it takes."""

import re
from dataclasses import dataclass

from tests.support.browser import Browser

# The height of "the newest screenful": what a phone shows of a channel, less its own bars and the composer.
SCREENFUL_PX = 600

# Reads every message. A `top` is how far above the channel's end something starts.
_READ_CHANNEL = """() => {
  const items = [...document.getElementById("channel-message-list").children];
  const end = items.at(-1).getBoundingClientRect().bottom;
  const topOf = (thing) => end - thing.getBoundingClientRect().top;
  const linesOf = (message) => {
    const lines = [];
    let line = null;
    const visit = (node) => {
      if (node.nodeType === Node.TEXT_NODE) {
        let offset = 0;
        node.data.split("\\n").forEach((piece, index) => {
          if (index) line = null;
          if (piece) {
            const range = document.createRange();
            range.setStart(node, offset);
            range.setEnd(node, offset + piece.length);
            if (!line && piece.trim()) lines.push((line = { text: "", top: topOf(range) }));
            if (line) line.text += piece;
          }
          offset += piece.length + 1;
        });
        return;
      }
      if (node.nodeName === "BR") line = null;
      if (!node.checkVisibility?.() || node.matches("button, .preview-select")) return;
      const isBlock = !getComputedStyle(node).display.startsWith("inline");
      if (isBlock) line = null;
      node.childNodes.forEach(visit);
      if (isBlock) line = null;
    };
    visit(message);
    return lines;
  };
  const controlsOf = (message) => [
    ...[...message.querySelectorAll("button.component-button:not(:disabled)")].map((button) => (
      { label: button.textContent.trim(), menu: null, top: topOf(button) })),
    ...[...message.querySelectorAll(".preview-select")].flatMap((select, menu) => (
      [...select.querySelectorAll(".option-label")].map((option) => (
        { label: option.textContent, menu, top: topOf(select) })))),
  ];
  return items.flatMap((item, index) => {
    if (!item.dataset.messageId) return [];
    const start = index ? items[index - 1].getBoundingClientRect().bottom : item.getBoundingClientRect().top;
    return {
      id: item.dataset.messageId,
      height: item.getBoundingClientRect().bottom - start,
      isPrivate: Boolean(item.querySelector(".message-ephemeral-note")),
      pictureWidth: item.querySelector("[class*=embed-image] img, img[class*=embed-image]")?.offsetWidth ?? 0,
      lines: linesOf(item),
      controls: controlsOf(item),
    };
  });
}"""


class Stuck(Exception):
    """The page does not offer what the benchmark needs in order to go on."""


@dataclass(frozen=True)
class ShownControl:
    """A button, or an option of a menu, on the page."""

    label: str
    message_id: str
    menu: int | None  # Which of its message's menus it is in, counting from 0. A button is in none.
    top: float  # How many px above the channel's end it starts. For an option, that is where its menu starts.


@dataclass(frozen=True)
class ShownMessage:
    """A message as the page has laid it out."""

    id: str
    height: float  # In px, with the gap above it.
    is_private: bool
    picture_width: float  # It is 0 if the message has no picture.
    lines: list[tuple[str, float]]  # Each line of text, before wrapping, and how far above the channel's end it starts.
    controls: list[ShownControl]

    @property
    def lines_in_view(self) -> list[str]:
        """The lines that are wholly within the newest screenful."""
        return [text for text, top in self.lines if top <= SCREENFUL_PX]

    def find(self, pattern: str) -> ShownControl | None:
        """Return the first control whose whole label matches a regular expression."""
        return next((control for control in self.controls if re.fullmatch(pattern, control.label)), None)


class Phone:
    """A member's view of the channel in a browser. `messages` is what it showed after the last tap or `catch_up`."""

    def __init__(self, member: str, browser: Browser) -> None:
        self.member = member
        self.browser = browser
        self.messages: list[ShownMessage] = []
        self.taps: list[str] = []  # The label of each control that has been tapped or picked.
        self.scrolls: list[str] = []  # A description of each tap whose control was above the newest screenful.
        self._has_just_tapped = False

    @property
    def height(self) -> float:
        """The height of all the messages, in px."""
        return sum(message.height for message in self.messages)

    @property
    def board(self) -> ShownMessage:
        """The newest public message that has Undo."""
        return [message for message in self.messages if not message.is_private and message.find("Undo")][-1]

    @property
    def panel(self) -> ShownMessage | None:
        """The member's open panel, which is the channel's last message if that is private and has controls."""
        last = self.messages[-1]
        return last if last.is_private and last.controls else None

    async def catch_up(self) -> None:
        """Show whatever others have done, and measure the page."""
        # A tap's own answer brings the page up to date.
        if not self._has_just_tapped:
            await self.browser.refresh()
            await self._measure()
        self._has_just_tapped = False

    async def tap(self, control: ShownControl) -> None:
        """Press a button, or open a menu and pick an option. Either counts as one tap."""
        self.taps.append(control.label)
        if control.top > SCREENFUL_PX:
            self.scrolls.append(f"{control.top - SCREENFUL_PX:.0f} px to {control.label}")
        message = self.browser.page.locator(f'.channel-message[data-message-id="{control.message_id}"]')
        if control.menu is None:
            await self.browser.click(control.label, within=message)
        else:
            await self.browser.pick_from(message.get_by_role("combobox").nth(control.menu), control.label)
        await self._measure()
        self._has_just_tapped = True

    async def tap_on_board(self, label: str) -> None:
        """Tap one of the board's controls."""
        control = self.board.find(re.escape(label))
        if control is None:
            raise Stuck(f"The board has no {label}.")
        await self.tap(control)

    async def _measure(self) -> None:
        self.messages = [_parse_message(message) for message in await self.browser.page.evaluate(_READ_CHANNEL)]


def _parse_message(message: dict) -> ShownMessage:
    """Return the message that `_READ_CHANNEL` describes."""
    controls = message["controls"]
    return ShownMessage(
        id=message["id"],
        height=message["height"],
        is_private=message["isPrivate"],
        picture_width=message["pictureWidth"],
        lines=[(line["text"], line["top"]) for line in message["lines"]],
        controls=[ShownControl(item["label"], message["id"], item["menu"], item["top"]) for item in controls],
    )
