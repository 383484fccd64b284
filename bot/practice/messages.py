"""What members see: messages, their controls, and the outcome of one line."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.chat.style import REFUSED_MARK


def parts(components: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Every component, with those inside rows and labels."""
    for part in components:
        yield part
        yield from parts([part["component"]] if "component" in part else part.get("components", []))


@dataclass(frozen=True)
class Control:
    """A button, or one option of a select. It holds its message as it was, so it can be pressed late."""

    label: str
    custom_id: str | None
    value: str | None
    description: str
    disabled: bool
    source: dict[str, Any] = field(repr=False, compare=False)


def controls_of(source: dict[str, Any]) -> tuple[Control, ...]:
    found = []
    for part in parts(source["components"]):
        for item in [part] if part["type"] == 2 else part.get("options", []):
            label = item.get("label") or (item.get("emoji") or {}).get("name", "")
            off = bool(part.get("disabled")) or "custom_id" not in part
            found.append(
                Control(label, part.get("custom_id"), item.get("value"), item.get("description") or "", off, source)
            )
    return tuple(found)


def lines_of(source: dict[str, Any]) -> Iterator[str]:
    """A message's text from top to bottom, with its Markdown as sent. Some lines are empty."""
    yield source["content"]
    for embed in source["embeds"]:
        yield embed.get("author", {}).get("name", "")
        yield embed.get("title", "")
        yield embed.get("description", "")
        for item in embed.get("fields", []):
            yield item["name"]
            yield item["value"]
        yield embed.get("footer", {}).get("text", "")
    for file in source["attachments"]:
        yield (
            f"(file {file['filename']}: {file['description']})" if file["description"] else f"(file {file['filename']})"
        )
    for row in source["components"]:
        hints = [f"{part['placeholder']}:" for part in parts([row]) if part.get("placeholder")]
        controls = controls_of({"components": [row]})
        yield " ".join(hints + [f"[{c.label}]" + (f" ({c.description})" if c.description else "") for c in controls])


@dataclass(frozen=True)
class Message:
    """One version of a message. `only_for` names the one member who sees an ephemeral reply or a DM."""

    id: int
    channel: int
    text: str
    content: str = field(repr=False)
    embeds: list[dict[str, Any]] = field(repr=False)
    controls: tuple[Control, ...] = field(repr=False)
    files: Mapping[str, bytes] = field(repr=False)
    pings: tuple[str, ...]
    only_for: str | None
    ephemeral: bool
    edited: bool
    interaction: int | None

    @property
    def refusal(self) -> bool:
        return self.ephemeral and self.text.startswith(REFUSED_MARK)

    @property
    def labels(self) -> list[str]:
        return [control.label for control in self.controls]


@dataclass(frozen=True)
class Modal:
    channel: int
    spec: dict[str, Any]
    source: dict[str, Any] | None = field(repr=False)

    @property
    def title(self) -> str:
        return str(self.spec["title"])

    @property
    def fields(self) -> dict[str, dict[str, Any]]:
        """The inputs by their labels."""
        return {p["label"]: p.get("component", p) for p in parts(self.spec["components"]) if p.get("label")}


@dataclass(frozen=True)
class Outcome:
    """All that one line caused. `messages` has the last version of each post and edit, in any channel."""

    ok: bool
    public: str = ""
    private: str = ""
    pings: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    messages: tuple[Message, ...] = field(default=(), repr=False)
    modal: Modal | None = field(default=None, repr=False)
    # What the member's client says by itself: a line it would not send, a form, or a bot that did not answer.
    notice: str = field(default="", repr=False)
