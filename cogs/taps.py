"""Routes buttons, menus and forms by their ids, and tells a stale one from a good one."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any

from bot.chat import controls
from bot.chat.context import CommandContext
from bot.rules.common import actors
from bot.rules.refusal import Refusal
from bot.rules.state import Fighter
from bot.service.steps import Encounter


class StaleComponent(Refusal):
    """The control is from an earlier window, or from another fight."""

    def __init__(self) -> None:
        super().__init__("That moment has passed, so nothing was done.")


@dataclass(frozen=True)
class Tap:
    ctx: CommandContext
    id: str
    arguments: list[str]
    values: list[str]  # a menu's choice, or a form's answers

    @property
    def value(self) -> str:
        return self.values[0] if self.values else ""

    def number(self, index: int) -> int:
        given = self.arguments[index] if index < len(self.arguments) else ""
        return int(given) if given.isdecimal() else 0

    def vet_fight(self, encounter: Encounter) -> None:
        if self.arguments[0] != controls.moment(encounter)[0]:
            raise StaleComponent

    def vet_window(self, encounter: Encounter) -> None:
        self.vet_fight(encounter)
        if self.number(1) != encounter.fight.window:
            raise StaleComponent

    def fighter(self, encounter: Encounter, key: str = "", *, fresh: bool = True) -> Fighter:
        """The fighter that the control is for. If `fresh`, it has not acted since the control was made."""
        (self.vet_window if fresh else self.vet_fight)(encounter)
        fight, user = encounter.fight, self.ctx.user
        mine = actors.known(fight, user) if user == fight.dn else actors.controlled_by(fight, user)
        found: Fighter | None = next((f for f in mine if controls.key(f.name) == (key or self.arguments[2])), None)
        if found is None or fight.ended or (fresh and not key and found.acts != self.number(3)):
            raise StaleComponent
        return found

    async def encounter(self) -> Encounter:
        """The fight that the control is for, if it is still going on."""
        found = await self.ctx.service.encounters.newest(self.ctx.caller)
        if found is None or found.fight.ended:
            raise StaleComponent
        self.vet_fight(found)
        return found


Handler = Callable[[Tap], Awaitable[None]]
HANDLERS: dict[str, Handler] = {}


def on_tap(action: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        assert action not in HANDLERS
        HANDLERS[action] = handler
        return handler

    return register


def _answers(components: list[dict[str, Any]]) -> Iterator[str]:
    for part in components:
        if "value" in part:
            yield part["value"] or ""
        yield from _answers([part["component"]] if "component" in part else part.get("components", []))


def read_tap(ctx: CommandContext) -> tuple[Handler | None, Tap]:
    data: dict[str, Any] = dict(ctx.interaction.data or {})
    _, action, *arguments = f"{data['custom_id']}:".split(":")
    values = [*data.get("values", []), *_answers(data.get("components", []))]
    return HANDLERS.get(action), Tap(ctx, data["custom_id"], arguments, values)
