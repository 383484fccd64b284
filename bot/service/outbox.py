"""Which committed steps have reached Discord. Marks are written in batches, so a crash can only repeat a post."""

Key = tuple[int, int]  # encounter, step


class Outbox:
    def __init__(self) -> None:
        self._answering: set[Key] = set()  # being posted as an interaction's reply
        self._posted: set[Key] = set()  # and not yet marked so in the database

    def claim(self, key: Key) -> None:
        self._answering.add(key)

    def release(self, key: Key) -> None:
        """Leave it to be posted in the channel."""
        self._answering.discard(key)

    def posted(self, key: Key) -> None:
        self._posted.add(key)
        self._answering.discard(key)

    def settled(self, encounter: int) -> set[int]:
        """The steps that need no posting, whatever the database says."""
        return {seq for key, seq in (*self._answering, *self._posted) if key == encounter}

    def batch(self) -> list[Key]:
        return list(self._posted)

    def written(self, batch: list[Key]) -> None:
        self._posted.difference_update(batch)
