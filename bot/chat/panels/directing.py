"""The DN's panel: the foes one by one or many at once, new monsters, and moving the fight on."""

from collections import Counter
from collections.abc import Iterator

import discord

from bot.chat import board, controls, style
from bot.chat import component_ids as ids
from bot.chat.controls import Choice, button, menu
from bot.chat.markup import escape
from bot.chat.post import DESCRIPTION, Control, Post, note
from bot.rules import commands as c
from bot.rules import view
from bot.rules.api import TACTICS
from bot.rules.common import actors
from bot.rules.parsing import Library
from bot.service.steps import Encounter

_ORDERS = {"brute": "close in and attack", "archer": "shoot", "guard": "hold their ground", "coward": "keep away"}
FLOW: dict[str, c.Command] = {
    "begin": c.Begin(),
    "next": c.Next(),
    "pause": c.Pause(),
    "resume": c.Resume(),
    "end": c.End(),
}


def _orders(encounter: Encounter) -> Iterator[tuple[str, str, c.Command]]:
    fight, span = encounter.fight, encounter.system.turns.spans.window
    yield from ((offer.label, offer.detail, offer.command) for offer in encounter.system.choices.dn_offers(fight))
    hired = [f.name for f in actors.awaited(encounter.system, fight) if f.side == "party" and f.player is None]
    if hired and not any(mark in name for name in hired for mark in ",;"):
        yield f"Your Party fighters act for this {span}", "", c.Auto(target=", ".join(hired), once=True)
    foes = [f for f in fight.in_sight() if f.side == "foe" and f.life]
    if not foes:
        return
    if fight.round:
        yield f"All foes act for this {span}", "each by the tactic that suits it", c.Auto(target="foes", once=True)
    if any(not f.tactic or f.tactic_once for f in foes):
        yield "Run all foes until I say stop", "each by the tactic that suits it", c.Auto(target="foes")
    if any(f.tactic for f in fight.fighters.values()):
        yield "Stop automatic fighters", "", c.Auto(target="everyone", tactic="off")
    kinds = Counter(actors.base_name(f.name) for f in foes)
    groups = {"All foes": "foes"} | {
        f"Each {k}": f"all {k}" for k, n in kinds.items() if 1 < n < len(foes) and "," not in k
    }
    for label, target in groups.items() if fight.round else ():
        for tactic, words in _ORDERS.items():
            yield (
                f"{label}: {words}",
                f"for this {span}: {TACTICS[tactic]}",
                c.Auto(target=target, tactic=tactic, once=True),
            )


def orders(encounter: Encounter) -> dict[str, tuple[Choice, c.Command]]:
    return {
        (k := ids.short_key(command)): (Choice(label, k, detail), command)
        for label, detail, command in _orders(encounter)
    }


def monsters(library: Library) -> dict[str, tuple[Choice, c.Command]]:
    added = {ids.short_key(name): name for name in sorted(library.names("monster"), key=str.casefold)}
    return {k: (Choice(f"Add {name}", k), c.Add(entry={"monster": name})) for k, name in added.items()}


def _flow_buttons(encounter: Encounter, seen: view.View) -> list[Control]:
    """Return the buttons that move the fight on from where it stands."""

    def flow_button(label: str, command: str, button_style: discord.ButtonStyle = controls.SECONDARY) -> Control:
        return button(label, ids.Flow.for_panel(encounter, command=command), style=button_style)

    if seen.status == "setup":
        buttons = [flow_button("Begin", "begin", controls.PRIMARY)] if seen.lines else []
    elif seen.status == "paused":
        buttons = [flow_button("Resume", "resume", controls.PRIMARY)]
    else:
        next_style = controls.SECONDARY if seen.winner else controls.PRIMARY
        buttons = [flow_button("Next", "next", next_style), flow_button("Pause", "pause")]
    return [*buttons, flow_button("End the fight", "end", controls.DANGER)]


def panel(encounter: Encounter, library: Library, page: int = 0) -> Post:
    fight = encounter.fight
    seen = view.view(fight, fight.dn)
    able = [line for line in seen.lines if not line.down and (line.awaited or "hidden" in line.tags)]
    able.sort(key=lambda line: (not line.awaited, line.player is not None))
    fighters = [Choice(line.name, ids.short_key(line.name), " · ".join((line.health, *line.tags))) for line in able]
    group = [choice for choice, _ in orders(encounter).values()]
    added = [choice for choice, _ in monsters(library).values()]
    buttons = _flow_buttons(encounter, seen)
    if controls.pages(fighters, group, added) > 1:
        buttons.append(button("More choices", ids.DnPanel.for_fight(encounter, page=page + 1)))
    rows = [
        menu("Act as", fighters if fight.round else [], ids.ActAs.for_fight(encounter), page=page),
        menu("Give an order", group, ids.GiveOrder.for_panel(encounter), page=page),
        menu("Add a monster", added, ids.AddMonster.for_panel(encounter), page=page),
        buttons,
    ]
    top = board.heading(encounter, seen) if fight.round else ["Add foes, wait for the players to join, then begin."]
    lines = [*top, "", *board.fitted_roster(seen, DESCRIPTION - 100 - sum(map(len, top)))]
    return note("\n".join(lines), f"{escape(seen.name)}: the DN's panel", style.BOARD, rows)
