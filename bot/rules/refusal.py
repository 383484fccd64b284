"""The one error that users see."""


class Refusal(Exception):
    """Input that cannot be accepted. The message is plain text: the cause, then the way out.

    `spot` is the text that was typed and the index of the fault in it, when there is one to point at.
    """

    def __init__(self, message: str, spot: tuple[str, int] | None = None) -> None:
        super().__init__(message, spot)
        self.message = message
        self.spot = spot

    def __str__(self) -> str:
        return self.message

    def pointer(self, width: int = 30) -> str:
        """Two lines for a fixed-width font: the text around the fault, and a caret under it."""
        if self.spot is None:
            return ""
        text, index = self.spot
        start = max(0, index - width * 2 // 3)
        shown = "".join(c if c.isprintable() else " " for c in text[start : start + width])
        lead = "…" if start else ""
        tail = "…" if start + width < len(text) else ""
        return f"{lead}{shown}{tail}\n{' ' * (index - start + len(lead))}^"
