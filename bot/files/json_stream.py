"""Reading a large JSON file, gzipped or not, one small value at a time, so that it is never in memory whole."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import ijson

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK_BYTES = 128 * 2**10
_MAX_CHUNK_BYTES = 2**20
# The limits of one value that is read whole. A token is a bracket, a key or a single value.
_MAX_VALUE_BYTES = 16 * 2**20
_MAX_VALUE_TOKENS = 100_000
_MAX_VALUE_DEPTH = 20


class Malformed(Exception):
    """The file is not JSON of the shape that was asked for. The message is a clause that says how."""


class Unpacker:
    """A file's bytes, unpacked as they are read. `on_read` is told the size of each chunk, and may raise."""

    def __init__(self, content: bytes, on_read: Callable[[int], None]) -> None:
        packed = io.BytesIO(content)
        self._file = gzip.GzipFile(fileobj=packed) if content.startswith(_GZIP_MAGIC) else packed
        self._on_read = on_read

    def read(self, size: int = _CHUNK_BYTES) -> bytes:
        """Return the next chunk, which is empty at the end of the file."""
        try:
            chunk = self._file.read(size)
        except (OSError, EOFError, zlib.error):
            raise Malformed("it does not unpack") from None
        self._on_read(len(chunk))
        return chunk


class JsonStream:
    """A position in a JSON file. Each method reads the value that is there, and raises `Malformed` if it cannot."""

    def __init__(self, content: bytes, on_read: Callable[[int], None]) -> None:
        self._value_bytes = 0  # About how much has been read since the last whole value.
        self._unpacker = Unpacker(content, on_read)
        self._tokens = ijson.basic_parse(self, use_float=True)
        self._peeked: tuple[str, Any] | None = None

    def object_keys(self) -> Iterator[str]:
        """Yield each key of an object. The caller must read its value before asking for the next."""
        if self._next()[0] != "start_map":
            raise Malformed("an object is missing")
        keys = set()
        while (token := self._next())[0] != "end_map":
            _, key = token
            if key in keys:
                raise Malformed("a key is repeated")
            keys.add(key)
            yield key

    def list_items(self) -> Iterator[int]:
        """Yield the index of each item of a list. The caller must read the item before asking for the next."""
        if self._next()[0] != "start_array":
            raise Malformed("a list is missing")
        index = 0
        while (token := self._next())[0] != "end_array":
            self._peeked = token
            yield index
            index += 1

    def value(self) -> Any:
        """Return a whole value, as `json.loads` would."""
        builder = ijson.ObjectBuilder()
        depth = 0
        for _ in range(_MAX_VALUE_TOKENS):
            kind, value = self._next()
            builder.event(kind, value)
            if kind in ("start_map", "start_array"):
                depth += 1
                if depth > _MAX_VALUE_DEPTH:
                    raise Malformed("its brackets nest too deeply")
            elif kind in ("end_map", "end_array"):
                depth -= 1
            if not depth:
                self._value_bytes = 0
                return builder.value
        raise Malformed("one of its parts is too large")

    def finish(self) -> None:
        """Read to the end of the file, where a gzip's checksum is checked. Nothing may follow the last value."""
        self._next()

    def _next(self) -> tuple[str, Any]:
        token = self._peeked
        self._peeked = None
        try:
            return token or next(self._tokens, ("end_of_file", None))
        except (ijson.JSONError, UnicodeError):
            raise Malformed("it is not valid JSON") from None

    def read(self, size: int) -> bytes:
        """Give ijson the next chunk. It asks for nothing at first, to learn whether this gives bytes or text."""
        if not size:
            return b""
        if self._value_bytes > _MAX_VALUE_BYTES:
            raise Malformed("one of its parts is too large")
        # ijson scans an unfinished string from its start with each chunk, so a long one is given longer chunks.
        chunk = self._unpacker.read(min(max(_CHUNK_BYTES, self._value_bytes), _MAX_CHUNK_BYTES))
        self._value_bytes += len(chunk)
        return chunk
