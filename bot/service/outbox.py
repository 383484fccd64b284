"""Which committed steps have reached Discord. Marks are written in batches, so a crash can only repeat a post."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

Key = tuple[int, int]  # encounter, step


class Outbox:
    def __init__(self) -> None:
        self._answering: dict[Key, object] = {}  # being posted as an interaction's reply, by this task
        self._posted: set[Key] = set()  # and not yet marked so in the database
        self._marking: set[Key] = set()  # on their way there

    def claim(self, key: Key) -> None:
        self._answering[key] = asyncio.current_task()

    def holds(self, task: object) -> bool:
        return task in self._answering.values()

    def release(self, key: Key) -> None:
        """Leave it to be posted in the channel."""
        self._answering.pop(key, None)

    def release_all(self, task: object) -> list[int]:
        """What this task claimed and never told. Returns the encounters."""
        left = [key for key, holder in self._answering.items() if holder is task]
        for key in left:
            self.release(key)
        return [encounter for encounter, _ in left]

    def posted(self, key: Key) -> None:
        self._posted.add(key)
        self.release(key)

    def settled(self, encounter: int) -> set[int]:
        """The steps that need no posting, whatever the database says."""
        return {seq for key, seq in (*self._answering, *self._posted, *self._marking) if key == encounter}

    @property
    def unwritten(self) -> bool:
        return bool(self._posted)

    @contextmanager
    def marks(self) -> Iterator[set[Key]]:
        """Those to write. They come back if the block fails."""
        taken, self._posted = self._posted, set()
        self._marking |= taken
        try:
            yield taken
        except BaseException:
            self._posted |= taken
            raise
        finally:
            self._marking -= taken
