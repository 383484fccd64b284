"""A limit on the processor time of a piece of work, which the work itself checks."""

from time import thread_time


class OutOfTime(Exception):
    """The work has had its time. This is no `Refusal`, so no rule catches it."""


class TimeBudget:
    """Some seconds of this thread's processor time, from now. A busy host therefore uses none of it up."""

    def __init__(self, seconds: float) -> None:
        self._ends_at = thread_time() + seconds

    @property
    def is_spent(self) -> bool:
        """Whether the time is up. Ask only in the thread that made the budget."""
        return thread_time() > self._ends_at

    def check(self) -> None:
        """Raise `OutOfTime` if the time is up."""
        if self.is_spent:
            raise OutOfTime
