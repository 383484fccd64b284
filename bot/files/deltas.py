"""Writing one state of a fight as its differences from another, since most of a state is sheets that never change.

A delta is a list of parts, to be joined. A part is either new text, or the start and the end of a stretch of the other
state. `difflib` would find shorter deltas, but takes minutes on the state of a large fight.
"""

Delta = list[str | tuple[int, int]]

# Every fighter, sheet and piece of gear begins with this, so it cuts a state into chunks of which few change.
_BOUNDARY = '{"name":'


def encode(base: str, text: str) -> Delta:
    """Return the delta that makes `text` out of `base`."""
    starts: dict[str, int] = {}
    position = 0
    for chunk in _split(base):
        starts.setdefault(chunk, position)
        position += len(chunk)

    delta: Delta = []
    for chunk in _split(text):
        last = delta[-1] if delta else None
        if isinstance(last, tuple) and base.startswith(chunk, last[1]):
            start, end = last
            delta[-1] = (start, end + len(chunk))
        elif chunk in starts:
            delta.append((starts[chunk], starts[chunk] + len(chunk)))
        else:
            delta.append(chunk)
    return delta


def decode(base: str, delta: Delta) -> str:
    """Return the text that a delta makes out of `base`."""
    return "".join(part if isinstance(part, str) else base[slice(*part)] for part in delta)


def decoded_length(base_length: int, delta: Delta) -> int:
    """Return the length of what `decode` would, without making it. Raise `ValueError` for a stretch out of bounds."""
    length = 0
    for part in delta:
        if isinstance(part, str):
            length += len(part)
            continue
        start, end = part
        if not 0 <= start <= end <= base_length:
            raise ValueError("A delta reaches outside its base.")
        length += end - start
    return length


def _split(text: str) -> list[str]:
    """Cut a state into chunks. Each of its large parts, such as a map, is a line, and so ends a chunk too."""
    chunks = []
    for line in _split_before(text, "\n"):
        chunks += _split_before(line, _BOUNDARY)
    return chunks


def _split_before(text: str, boundary: str) -> list[str]:
    first, *rest = text.split(boundary)
    return [first, *(boundary + chunk for chunk in rest)]
