"""`Refusal`, the only error that members are shown."""


class Refusal(Exception):
    """Raised for input that cannot be accepted, such as an illegal command, a mistake in a file, or malformed dice.

    It is an ordinary answer and not a bug: whatever was refused has changed nothing.

    `message` is plain text for the member, with no Markdown. It gives the cause, and then what to do instead. `str()`
    of a refusal is its message. `spot` is the text that was typed together with the index of the fault in it, or None
    if there is no one place to point at.
    """

    def __init__(self, message: str, spot: tuple[str, int] | None = None) -> None:
        super().__init__(message, spot)
        self.message = message
        self.spot = spot

    def __str__(self) -> str:
        return self.message

    def pointer(self, width: int = 30) -> str:
        """Return two lines for a fixed-width font: the text around the fault, and a caret under the fault.

        At most `width` characters of the text are shown. The result is empty if there is no `spot`.
        """
        if self.spot is None:
            return ""
        text, index = self.spot
        start = max(0, index - width * 2 // 3)
        excerpt = "".join(char if char.isprintable() else " " for char in text[start : start + width])
        before = "…" if start else ""
        after = "…" if start + width < len(text) else ""
        indent = " " * (len(before) + index - start)
        return f"{before}{excerpt}{after}\n{indent}^"
