"""A move put together a hex at a time. The steps so far ride in the buttons' ids."""

from dataclasses import replace

from bot.chat import component_ids as ids
from bot.chat import controls, style
from bot.chat.controls import button
from bot.chat.markup import escape
from bot.chat.post import Control, Post, note
from bot.rules import view, visibility
from bot.rules.commands import Move
from bot.rules.common import moving
from bot.rules.grid.hexes import DIRECTIONS, Hex, label
from bot.rules.refusal import Refusal
from bot.rules.scene import Scene
from bot.rules.state import Fighter
from bot.rules.text import pluralize
from bot.service.steps import Encounter

# What fits in a button's id.
MOST_STEPS = 36
_PAD = ((5, 0, 1), (4, 3, 2))
_ARROWS = ("⬆️", "↗️", "↘️", "⬇️", "↙️", "↖️")


def command(fighter: Fighter, steps: str) -> Move:
    return Move(actor=fighter.name, to=" ".join(DIRECTIONS[int(step)] for step in steps))


def own_scene(encounter: Encounter, fighter: Fighter, viewer: int) -> Scene:
    """With where this fighter can go, and whom it can strike."""
    seen, choices = visibility.without_hidden(encounter.fight, fighter), encounter.system.choices
    reach = moving.reach(seen, fighter, choices.movement(seen, fighter, ""))
    in_range = frozenset(f.at for f in choices.in_range(seen, fighter)) if fighter.life else frozenset()
    return replace(view.view(encounter.fight, viewer).scene, reach=frozenset(reach.costs), in_range=in_range)


def panel(encounter: Encounter, fighter: Fighter, viewer: int, steps: str) -> tuple[Post, Scene]:
    seen = visibility.without_hidden(encounter.fight, fighter)
    movement = encounter.system.choices.movement(seen, fighter, "")
    ground = moving.ground_for(seen, fighter, movement)

    def trail(digits: str) -> list[Hex] | None:
        try:
            return moving.follow_steps(ground, fighter, movement, [int(digit) for digit in digits])
        except Refusal:
            return None

    def step_button(direction: int) -> Control:
        longer = f"{steps}{direction}"
        return button(
            f"{_ARROWS[direction]} {DIRECTIONS[direction]}",
            ids.PreviewPath.for_fighter(encounter, fighter, steps=longer),
            disabled=len(steps) >= MOST_STEPS or not trail(longer),
        )

    path = trail(steps) or []
    pad = [[step_button(direction) for direction in row] for row in _PAD]
    taken = bool(path) and path[-1] in ground.crowded
    follow_path = ids.FollowPath.for_fighter(encounter, fighter, steps=steps)
    go = button("Go", follow_path, style=controls.SUCCESS, disabled=not path or taken)
    if steps:
        back = button("Back", ids.PreviewPath.for_fighter(encounter, fighter, steps=steps[:-1]))
    else:
        back = button("Back", ids.FighterPage.for_fighter(encounter, fighter, page=0))
    cost = sum(map(ground.cost, path))
    lines = [
        " → ".join(map(label, (fighter.at, *path))),
        f"{pluralize(cost, movement.unit)} spent, {movement.budget - cost} left.",
    ]
    lines += ["Someone is there: go on, or go back."] * taken
    lines += ["The move stops here, next to a foe."] * (bool(path) and path[-1] in ground.halts)
    scene = replace(own_scene(encounter, fighter, viewer), path=(fighter.at, *path), focus=(path or [fighter.at])[-1])
    return note("\n".join(lines), f"{escape(fighter.name)}: step by step", style.ACTION, [*pad, [go, back]]), scene
