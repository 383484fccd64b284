"""The budget that bounds the work of finding exact odds."""


class BudgetExceeded(Exception):
    """The odds cannot be worked out in the time allowed."""


class WorkBudget:
    """An allowance of work, which each step of a calculation is charged against before it runs.

    Counting work needs no clock, so the same expression is answered or refused alike on every machine. A unit is about
    one multiply-and-add. The numbers passed to `spend` throughout this package are estimates of what each step costs,
    and changing one changes which expressions are refused. `benchmarks/odds.py` checks that they bound the real time.
    """

    __slots__ = ("remaining",)

    def __init__(self, units: float) -> None:
        self.remaining = units

    def spend(self, units: float) -> None:
        """Charge for a step, and raise `BudgetExceeded` if the budget does not cover it."""
        self.remaining -= units
        if self.remaining < 0:
            raise BudgetExceeded
