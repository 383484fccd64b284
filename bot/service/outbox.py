"""Which committed steps have reached Discord.

A step is stored as unposted. The task that is answering its interaction claims it, so that the publisher leaves it
alone, and then either marks it as posted or releases it for the publisher to post. The marks are written in batches,
along with other writes, so a crash can repeat a post but never lose one.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

# An encounter's id and a step's number.
StepKey = tuple[int, int]


class Outbox:
    """Tracks the steps that the database holds as unposted, but that are being posted or have been."""

    def __init__(self) -> None:
        self._claims: dict[StepKey, object] = {}  # The task that is posting each step as an interaction's reply.
        self._unwritten_marks: set[StepKey] = set()
        self._marks_being_written: set[StepKey] = set()

    def claim(self, key: StepKey) -> None:
        """Record that the current task is going to post a step."""
        self._claims[key] = asyncio.current_task()

    def has_claim(self, task: object) -> bool:
        """Return whether a task has claimed a step that it has not yet posted or released."""
        return task in self._claims.values()

    def release(self, key: StepKey) -> None:
        """Give up any claim on a step. Unless it has been marked as posted, the publisher is then to post it."""
        self._claims.pop(key, None)

    def release_all(self, task: object) -> list[int]:
        """Release the steps that a task claimed and never posted, and return the ids of their encounters."""
        keys = [key for key, holder in self._claims.items() if holder is task]
        for key in keys:
            self.release(key)
        return [encounter_id for encounter_id, _ in keys]

    def mark_posted(self, key: StepKey) -> None:
        """Record that a step has reached its channel. `Committer` stores this mark with its next write."""
        self._unwritten_marks.add(key)
        self.release(key)

    def handled_steps(self, encounter_id: int) -> set[int]:
        """Return the numbers of an encounter's steps that the publisher must not post, whatever the database says."""
        keys = (*self._claims, *self._unwritten_marks, *self._marks_being_written)
        return {seq for step_encounter_id, seq in keys if step_encounter_id == encounter_id}

    @property
    def has_unwritten_marks(self) -> bool:
        return bool(self._unwritten_marks)

    @contextmanager
    def take_marks(self) -> Iterator[set[StepKey]]:
        """Hand over the unwritten marks for the block to store. If the block fails, they wait for the next write."""
        marks = self._unwritten_marks
        self._unwritten_marks = set()
        self._marks_being_written |= marks
        try:
            yield marks
        except BaseException:
            self._unwritten_marks |= marks
            raise
        finally:
            self._marks_being_written -= marks
