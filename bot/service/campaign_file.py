"""The format of the file that holds all of a server's data, and its limits.

The file is gzipped JSON: one object with the fields of `Header`, and the lists `library`, `characters` and
`encounters`. An encounter is an object with its `head`, its `people`, and the lists `steps` and `snapshots`. The names
of the fields here are the file's keys, so they cannot be changed.

Format 2 differs from format 1 in that its events are in their typed form, it names the library's authors, a snapshot
may be a delta, and the gzip may be several joined end to end, which is still one gzip. `campaign_reader` reads both.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, Field

from bot.files.deltas import Delta
from bot.rules.refusal import Refusal
from bot.service.campaigns import MAX_ENTRIES, CampaignSettings
from bot.store.campaigns import Authorship
from bot.store.encounters import MAX_ENDED_FIGHTS, MAX_LIVE_FIGHTS

FORMAT = 2
_MB = 2**20
MAX_BYTES = 10 * _MB  # Discord's limit for a file.
MAX_UNPACKED_BYTES = 200 * _MB
MAX_STATE_BYTES = 500 * _MB  # Of all the snapshots, once their deltas are decoded.
MAX_CHARACTERS = 50_000
MAX_FIGHTS = MAX_LIVE_FIGHTS + MAX_ENDED_FIGHTS + 1


class Header(BaseModel):
    """All of a campaign file but its lists."""

    hexmarshal: Literal["campaign"]  # This tells it from the bot's other files.
    format: int
    guild: int  # The server that it was exported from.
    at: float  # When it was exported, in seconds since 1970.
    settings: CampaignSettings
    authors: Annotated[list[Authorship], Field(max_length=MAX_ENTRIES)] = []  # Of the library's entries.


class ExportedEntry(NamedTuple):
    """One entry of the library, which the file holds as a list."""

    rules: str
    shelf: str
    key: str
    table: dict[str, Any]


@dataclass(frozen=True)
class ExportedSnapshot:
    """One snapshot of a fight's undo stack."""

    depth: int
    seq: int  # The step that made it.
    format: int
    state: str | Delta  # JSON as `codec` writes it, or a delta from the snapshot before this one in the file.


class TooLarge(Refusal):
    """A campaign is past one of the limits on its size."""

    @classmethod
    def past(cls, limit: str) -> Self:
        """Return the refusal for a limit, which is given in words such as "500 fights"."""
        return cls(f"A campaign file holds at most {limit}. Ask the host for hexmarshal backup.")


@dataclass
class Size:
    """How large a campaign file is so far. The export and the import both count with this."""

    packed: int = 0
    unpacked: int = 0
    states: int = 0

    def add(self, *, packed: int = 0, unpacked: int = 0, states: int = 0) -> None:
        """Count more bytes, and raise `TooLarge` if that passes a limit."""
        self.packed += packed
        self.unpacked += unpacked
        self.states += states
        if self.packed > MAX_BYTES:
            raise TooLarge.past(f"{MAX_BYTES // _MB} MB, which is Discord's limit for a file")
        if self.unpacked > MAX_UNPACKED_BYTES:
            raise TooLarge.past(f"{MAX_UNPACKED_BYTES // _MB} MB once it is unpacked")
        if self.states > MAX_STATE_BYTES:
            raise TooLarge.past(f"{MAX_STATE_BYTES // _MB} MB of fights and their undo history")
