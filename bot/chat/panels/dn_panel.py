"""The DN's panel, from which the DN acts as one fighter, orders many at once, adds monsters and moves the fight on."""

from collections import Counter
from collections.abc import Iterator

import discord

from bot.chat import board, controls, style
from bot.chat import component_ids as ids
from bot.chat.controls import Choice, CommandChoice, button, command_choice, menu
from bot.chat.markup import escape
from bot.chat.post import MAX_DESCRIPTION_CHARS, Control, Post, embed_post
from bot.rules import commands, view, visibility
from bot.rules.api import TACTICS, AnyFight
from bot.rules.common import actors, selecting
from bot.rules.models import Library
from bot.rules.state import Fighter
from bot.service.steps import Encounter

# The commands that move a fight on, by the names that `component_ids.Flow` holds.
FLOW_COMMANDS: dict[str, commands.Command] = {
    "begin": commands.Begin(),
    "next": commands.Next(),
    "pause": commands.Pause(),
    "resume": commands.Resume(),
    "end": commands.End(),
}
# How the order to follow each tactic is worded.
_TACTIC_ORDERS = {
    "brute": "close in and attack",
    "archer": "shoot",
    "guard": "hold their ground",
    "coward": "keep away",
}
# How each value of the switch `joining` is offered.
_JOINING_ORDERS = {"open": "Let anyone join", "approve": "Approve each join", "closed": "Close joining"}
# This leaves room for the heading's line breaks.
_MAX_TEXT_CHARS = MAX_DESCRIPTION_CHARS - 100


def build(encounter: Encounter, library: Library, page: int = 0) -> Post:
    """Return the DN's panel, which shows hidden fighters too. All its menus turn their pages together."""
    fight = encounter.fight
    dn_view = view.view(fight, fight.dn)
    fighter_choices = _fighter_choices(fight, dn_view)
    order_choices = [order.choice for order in order_options(encounter).values()]
    monster_choices = [monster.choice for monster in monster_options(library).values()]
    buttons = _flow_buttons(encounter, dn_view)
    if controls.count_pages(fighter_choices, order_choices, monster_choices) > 1:
        buttons.append(button("More choices", ids.DnPanel.for_fight(encounter, page=page + 1)))
    rows = [
        menu("Act as", fighter_choices if fight.round else [], ids.ActAs.for_fight(encounter), page=page),
        menu("Give an order", order_choices, ids.GiveOrder.for_panel(encounter), page=page),
        menu("Add a monster", monster_choices, ids.AddMonster.for_panel(encounter), page=page),
        buttons,
    ]
    if fight.round:
        top_lines = board.heading_lines(encounter, dn_view)
    else:
        top_lines = ["Add foes, wait for the players to join, then begin."]
    if fight.join_requests:
        top_lines.append(f"Waiting to join: {len(fight.join_requests)}. Answer under **Give an order**.")
    roster = board.fit_roster(dn_view, _MAX_TEXT_CHARS - sum(map(len, top_lines)))
    return embed_post(
        "\n".join([*top_lines, "", *roster]), f"{escape(dn_view.name)}: the DN's panel", style.BOARD, rows
    )


def order_options(encounter: Encounter) -> dict[str, CommandChoice]:
    """Return the orders that the DN can give now, by their values in the menu."""
    orders = [*_list_orders(encounter), *_joining_orders(encounter.fight)]
    return {order.choice.value: order for order in orders}


def monster_options(library: Library) -> dict[str, CommandChoice]:
    """Return an option to add each of the library's monsters, in alphabetical order, by their values in the menu."""
    options = {}
    for name in sorted(library.names("monster"), key=str.casefold):
        value = ids.short_key(name)
        options[value] = CommandChoice(Choice(f"Add {name}", value), commands.Add(entry={"monster": name}))
    return options


def _fighter_choices(fight: AnyFight, dn_view: view.View) -> list[Choice]:
    """Return the standing fighters that are awaited, and then those that are hidden. The DN's own lead each group."""
    lines = [
        line
        for line in dn_view.lines
        if not line.down and (line.awaited or visibility.is_hidden(fight, fight.fighters[line.name]))
    ]
    lines.sort(key=lambda line: (not line.awaited, line.player is not None))
    return [Choice(line.name, ids.short_key(line.name), " · ".join((line.health, *line.tags))) for line in lines]


def _list_orders(encounter: Encounter) -> Iterator[CommandChoice]:
    """Yield answers to requests to join, the rule system's own offers, and the orders about automatic fighters."""
    fight = encounter.fight
    window_name = encounter.system.turns.spans.window
    for request in fight.join_requests:
        admit = commands.Admit(member=request.user, request=request.key)
        decline = commands.Decline(member=request.user, request=request.key)
        yield command_choice(f"Admit {request.name}", admit, "asks to join")
        yield command_choice(f"Decline {request.name}", decline, "asks to join")
    for offer in encounter.system.choices.dn_offers(fight):
        yield command_choice(offer.label, offer.command, offer.detail)

    awaited = actors.awaited(encounter.system, fight)
    allies = [fighter.name for fighter in awaited if fighter.side == "party" and fighter.player is None]
    # A comma or a semicolon in a name would be read as dividing the list.
    if allies and not any("," in name or ";" in name for name in allies):
        run_allies = commands.Auto(target=", ".join(allies), once=True)
        yield command_choice(f"Your Party fighters act for this {window_name}", run_allies)

    foes = [fighter for fighter in fight.in_sight() if fighter.side == "foe" and fighter.life]
    if not foes:
        return
    detail = "each by the tactic that suits it"
    if fight.round:
        yield command_choice(f"All foes act for this {window_name}", commands.Auto(target="foes", once=True), detail)
    if any(not foe.tactic or foe.tactic_once for foe in foes):
        yield command_choice("Run all foes until I say stop", commands.Auto(target="foes"), detail)
    if any(fighter.tactic for fighter in fight.fighters.values()):
        yield command_choice("Stop automatic fighters", commands.Auto(target="everyone", tactic="off"))
    if fight.round:
        yield from _tactic_orders(foes, window_name)


def _joining_orders(fight: AnyFight) -> Iterator[CommandChoice]:
    """Yield an order for each way of joining that the fight does not have now."""
    for value, label in _JOINING_ORDERS.items():
        if value != fight.options["joining"]:
            yield command_choice(label, commands.SetOptions(values={"joining": value}))


def _tactic_orders(foes: list[Fighter], window_name: str) -> Iterator[CommandChoice]:
    """Yield an order to follow each tactic for one decision window: for all foes, and for each kind with several."""
    targets_by_label = {"All foes": "foes"}
    for kind, count in Counter(selecting.base_name(foe.name) for foe in foes).items():
        if 1 < count < len(foes) and "," not in kind:
            targets_by_label[f"Each {kind}"] = f"all {kind}"
    for label, target in targets_by_label.items():
        for tactic, wording in _TACTIC_ORDERS.items():
            command = commands.Auto(target=target, tactic=tactic, once=True)
            yield command_choice(f"{label}: {wording}", command, f"for this {window_name}: {TACTICS[tactic]}")


def _flow_buttons(encounter: Encounter, dn_view: view.View) -> list[Control]:
    """Return the buttons that move the fight on from where it stands."""

    def flow_button(label: str, command: str, button_style: discord.ButtonStyle = controls.SECONDARY) -> Control:
        return button(label, ids.Flow.for_panel(encounter, command=command), style=button_style)

    if dn_view.status == "setup":
        buttons = [flow_button("Begin", "begin", controls.PRIMARY)] if dn_view.lines else []
    elif dn_view.status == "paused":
        buttons = [flow_button("Resume", "resume", controls.PRIMARY)]
    else:
        next_style = controls.SECONDARY if dn_view.winner else controls.PRIMARY
        buttons = [flow_button("Next", "next", next_style), flow_button("Pause", "pause")]
    return [*buttons, flow_button("End the fight", "end", controls.DANGER)]
