"""The values of the menus that offer several kinds of choice at once. Each is written as `kind=which`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scenario:
    """Start a built-in scenario."""

    key: str

    def __str__(self) -> str:
        return f"scenario={self.key}"


@dataclass(frozen=True)
class EmptyField:
    """Start a fight with nobody in it."""

    rules: str  # The key of a rule system.

    def __str__(self) -> str:
        return f"rules={self.rules}"


def parse_start_choice(value: str) -> Scenario | EmptyField:
    """Read a value from the menu of fights to start."""
    kind, _, which = value.partition("=")
    return Scenario(which) if kind == "scenario" else EmptyField(which)


@dataclass(frozen=True)
class FreeFighter:
    """Play a fighter that is in the fight already, and that nobody plays."""

    key: str  # The `short_key` of its name.

    def __str__(self) -> str:
        return f"free={self.key}"


@dataclass(frozen=True)
class OwnCharacter:
    """Bring one of the member's stored characters."""

    id: str

    def __str__(self) -> str:
        return f"own={self.id}"


@dataclass(frozen=True)
class ReadyMade:
    """Bring the member's own copy of a ready-made character."""

    kind: str  # The name of the ready-made character, such as Knight.

    def __str__(self) -> str:
        return f"new={self.kind}"


def parse_seat_choice(value: str) -> FreeFighter | OwnCharacter | ReadyMade:
    """Read a value from the menu of fighters to play."""
    kind, _, which = value.partition("=")
    if kind == "free":
        return FreeFighter(which)
    if kind == "own":
        return OwnCharacter(which)
    return ReadyMade(which)
