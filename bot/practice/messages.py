"""What members see: messages, their controls, and the outcome of one line."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from discord import ComponentType

from bot.chat.style import REFUSED_MARK


@dataclass(frozen=True)
class Control:
    """A button, or one option of a select."""

    label: str
    custom_id: str | None  # A link button has none.
    value: str | None  # The value of a select's option. A button has none.
    description: str
    disabled: bool  # A link button counts as disabled, since a click on it never reaches the bot.
    # The payload of its message as it was then, so that the control can be pressed after the message has changed.
    source: dict[str, Any] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Message:
    """One version of a message. An edit makes another version with the same id."""

    id: int
    channel: int
    text: str  # All that the message shows, with its embeds, files and controls, and with mentions as names.
    content: str = field(repr=False)  # Only the part above the embeds, exactly as it was sent.
    embeds: list[dict[str, Any]] = field(repr=False)
    controls: tuple[Control, ...] = field(repr=False)
    files: Mapping[str, bytes] = field(repr=False)
    pings: tuple[str, ...]  # The names of the members and roles that were notified.
    only_for: str | None  # The one member who sees an ephemeral reply or a DM.
    ephemeral: bool
    edited: bool
    interaction: int | None  # The id of the interaction that it answers.

    @property
    def refusal(self) -> bool:
        """Whether this is the private reply with which the bot refuses something."""
        return self.ephemeral and self.text.startswith(REFUSED_MARK)

    @property
    def labels(self) -> list[str]:
        """The labels of its buttons and of its selects' options."""
        return [control.label for control in self.controls]


@dataclass(frozen=True)
class Modal:
    """A form that the bot has opened for a member. `Table.submit` fills it in."""

    channel: int
    spec: dict[str, Any]  # The modal as the bot sent it.
    source: dict[str, Any] | None = field(repr=False)  # The message whose control opened it, if one did.

    @property
    def title(self) -> str:
        return str(self.spec["title"])

    @property
    def fields(self) -> dict[str, dict[str, Any]]:
        """The form's inputs, by their labels."""
        inputs = {}
        for component in _walk_components(self.spec["components"]):
            if component.get("label"):
                # An input either is wrapped in a label component or has a label of its own.
                inputs[component["label"]] = component.get("component", component)
        return inputs


@dataclass(frozen=True)
class Outcome:
    """All that one line or click caused."""

    ok: bool  # Whether the client sent it, and the bot answered it without refusing.
    public: str = ""  # The text of what everyone in the channel saw.
    private: str = ""  # The text of what only the member saw: ephemeral replies, DMs and the notice.
    pings: tuple[str, ...] = ()  # Who was notified by the public messages.
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # The attachments that the member saw.
    # The last version of each post and edit, in any channel and for any member.
    messages: tuple[Message, ...] = field(default=(), repr=False)
    modal: Modal | None = field(default=None, repr=False)
    # What the member's client says by itself: a line it would not send, a form, or a bot that did not answer.
    notice: str = field(default="", repr=False)


def controls_of(payload: dict[str, Any]) -> tuple[Control, ...]:
    """Return every button and select option in a message's payload, in the order that they are shown."""
    controls = []
    for component in _walk_components(payload["components"]):
        is_button = component["type"] == ComponentType.button.value
        items = [component] if is_button else component.get("options", [])
        for item in items:
            emoji = item.get("emoji") or {}
            control = Control(
                label=item.get("label") or emoji.get("name", ""),
                custom_id=component.get("custom_id"),
                value=item.get("value"),
                description=item.get("description") or "",
                disabled=bool(component.get("disabled")) or "custom_id" not in component,
                source=payload,
            )
            controls.append(control)
    return tuple(controls)


def text_of(payload: dict[str, Any]) -> str:
    """Return all that a message's payload shows, from top to bottom, with its Markdown as it was sent."""
    parts = [payload["content"]]
    for embed in payload["embeds"]:
        parts.extend(_embed_parts(embed))
    parts.extend(_attachment_text(attachment) for attachment in payload["attachments"])
    parts.extend(_row_text(row) for row in payload["components"])
    # A zero-width space stands in where Discord does not allow an empty text.
    return "\n".join(part for part in parts if part.strip("\u200b \n"))


def _embed_parts(embed: dict[str, Any]) -> Iterator[str]:
    yield embed.get("author", {}).get("name", "")
    yield embed.get("title", "")
    yield embed.get("description", "")
    for embed_field in embed.get("fields", []):
        yield embed_field["name"]
        yield embed_field["value"]
    yield embed.get("footer", {}).get("text", "")


def _attachment_text(attachment: dict[str, Any]) -> str:
    if attachment["description"]:
        return f"(file {attachment['filename']}: {attachment['description']})"
    return f"(file {attachment['filename']})"


def _row_text(row: dict[str, Any]) -> str:
    """Return a row of controls as one line, such as `Weapon: [Sword] (1d8) [Axe]`."""
    parts = [f"{component['placeholder']}:" for component in _walk_components([row]) if component.get("placeholder")]
    for control in controls_of({"components": [row]}):
        parts.append(f"[{control.label}]")
        if control.description:
            parts.append(f"({control.description})")
    return " ".join(parts)


def _walk_components(components: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield every component, including those inside rows and labels."""
    for component in components:
        yield component
        if "component" in component:
            yield from _walk_components([component["component"]])
        else:
            yield from _walk_components(component.get("components", []))
