"""The DN's panel, from which the DN acts as one fighter, orders many at once, uses a tool and moves the fight on."""

from collections.abc import Iterable
from dataclasses import replace

import discord

from bot.chat import component_ids as ids
from bot.chat import controls, dn_tools, narration, stocking, style
from bot.chat.controls import Choice, button, button_choice, menu
from bot.chat.dn_tools import Situation
from bot.chat.ids.exploring import RoomKey
from bot.chat.markup import escape
from bot.chat.panels import crowds, dn_orders, party_dn_panel, room_key
from bot.chat.post import Control, Post, embed_post
from bot.rules import commands, visibility
from bot.rules.api import AnyFight
from bot.rules.common import plans
from bot.rules.common.wording import VICTORIES
from bot.rules.dungeon import bearings, knowledge, looking
from bot.rules.dungeon.commands import Explore
from bot.rules.models import Library
from bot.rules.names import LABEL_SEPARATOR
from bot.rules.text import join_words, pluralize
from bot.rules.view import FighterLine, View
from bot.service.steps import Encounter

# The commands that move a fight on, by the names that `component_ids.Flow` holds. While the fight is undecided, "end"
# only asks, and "end_now" is the answer.
FLOW_COMMANDS: dict[str, commands.Command] = {
    "begin": commands.Begin(),
    "next": commands.Next(),
    "pause": commands.Pause(),
    "resume": commands.Resume(),
    "reveal_foe": commands.Reveal(target="foes"),
    "reveal_party": commands.Reveal(target="party"),
    "auto_on": commands.Auto(),
    "auto_off": commands.Auto(tactic="off"),
    "explore": Explore(),
    "end": commands.End(),
    "end_now": commands.End(),
}
TIMELESS_WHILE_EXPLORING = ("pause", "auto_on", "auto_off")
_WHY_PAUSED = {
    "": "paused",
    "event": "an event waits for you",
    "fight": "this fight waits for you",
    "party_fell": "the whole Party has fallen. Heal someone and resume, or end it",
}
_MAX_NAMES_SHOWN = 3
_MAX_SECRETS_SHOWN = 6  # fighters in one line
_MAX_KEPT_OUT_SHOWN = 20
_MAX_FLOW_BUTTONS = 3


async def build_without_stalling(encounter: Encounter, library: Library, page: int = 0) -> Post:
    """Return what `build` does, which for a crowded fight takes too long for the event loop."""
    return await crowds.work_out(encounter.fight, lambda: build(encounter, library, page))


def build(encounter: Encounter, library: Library, page: int = 0) -> Post:
    """Return the DN's panel. All its menus turn their pages together, and so do those in the tools' forms.

    It sits beneath the board, and has five rows of controls, so its text is kept to a few lines.
    """
    fight = encounter.fight
    if fight.is_between_fights:
        return party_dn_panel.build(encounter, library, page)
    situation = Situation(fight, library, page)
    dn_view = situation.dn_view
    fighter_choices = _fighter_choices(fight, dn_view)
    order_choices = [order.choice for order in dn_orders.order_options(encounter.system, fight).values()]
    monster_choices = [
        replace(choice, label=f"Add {choice.label}", value=ids.short_key(choice.value))
        for choice in situation.monster_choices
    ]
    if fight.mode == "explore":
        monster_choices = []  # A foe needs a place here, for which a tool asks.
    tools = dn_tools.available_tools(situation)
    tool_choices = dn_tools.tool_choices(encounter, tools)
    if fight.dungeon and (fight.dungeon.rooms or fight.sleepers):
        key_choice = button_choice(room_key.LABEL, RoomKey.for_fight(encounter), "each room's text, note and foes")
        tool_choices.insert(0, replace(key_choice, emoji="🗺️"))
    form_choices = dn_tools.form_menus(situation, tools)
    buttons = _flow_buttons(encounter, dn_view)
    if dn_view.status in ("running", "stalled", "exploring"):
        pause = ids.Flow.for_panel(encounter, command="pause")
        # A phone's row has room for three of these buttons.
        if len(buttons) < _MAX_FLOW_BUTTONS:
            buttons.insert(len(buttons) if dn_view.winner else -1, button("Pause", pause))
        else:
            pause_choice = replace(button_choice("Pause", pause, "stop the fight and its deadline"), emoji="⏸️")
            # It goes last, but never past the first page.
            tool_choices.insert(controls.MAX_MENU_OPTIONS - 1, pause_choice)
    tool_choices = dn_tools.fit_one_page(situation, tool_choices)
    if controls.count_pages(fighter_choices, order_choices, monster_choices, tool_choices, *form_choices) > 1:
        buttons.append(button("More choices", ids.DnPanel.for_fight(encounter, page=page + 1)))
    rows = [
        menu("Act as", fighter_choices if fight.is_under_way else [], ids.ActAs.for_fight(encounter), page=page),
        menu("Give an order", order_choices, ids.GiveOrder.for_panel(encounter), page=page),
        menu("Add a monster", monster_choices, ids.AddMonster.for_panel(encounter), page=page),
        menu("Tools", tool_choices, ids.ToolMenu.for_panel(encounter, page=page), page=page),
        buttons,
    ]
    lines = [*_status_lines(encounter, dn_view), *_secret_lines(fight, dn_view), *_dungeon_lines(encounter)]
    return embed_post("\n".join(lines), colour=style.BOARD, rows=rows)


def monster_command(library: Library, value: str) -> commands.Command | None:
    """Return the command for a value of the menu of monsters, or None if the library has no such monster."""
    for name in library.names("monster"):
        if ids.short_key(name) == value:
            return commands.Add(entry={"monster": name})
    return None


def lurkers(fight: AnyFight, viewer_view: View) -> list[FighterLine]:
    """Return those of a beaten side who still stand, hidden, as far as the viewer knows."""
    if not viewer_view.winner:
        return []
    hidden = {fighter.name for fighter in visibility.hidden_fighters(fight)}
    beaten = [line for line in viewer_view.lines if line.side != viewer_view.winner]
    return [line for line in beaten if line.name in hidden and not line.down]


def end_question(encounter: Encounter, viewer_view: View) -> Post:
    """Return the question that End asks while the fight is undecided, or the viewer knows of `lurkers`."""
    buttons = [
        button("Yes, end it", ids.Flow.for_panel(encounter, command="end_now"), style=controls.DANGER),
        button("No, go on", ids.DnPanel.for_fight(encounter, page=0)),
    ]
    if hidden := lurkers(encounter.fight, viewer_view):
        state = f"Still standing, hidden: {_list(escape(line.name) for line in hidden)}."
        buttons.insert(0, _reveal_button(encounter, hidden))
    elif encounter.fight.mode == "explore":
        state = "The Party is still exploring."
    else:
        state = "Neither side has won." if encounter.fight.round else "It has not begun."
    sequel = "The party goes on, with its wounds." if encounter.fight.party else "Characters keep their wounds."
    noun = "adventure" if bearings.is_explorable(encounter.fight) else "fight"
    return embed_post(f"**End the {noun}?** {state} {sequel}", colour=style.BOARD, rows=[buttons])


def kept_out_panel(encounter: Encounter) -> Post:
    """Return the members who were last kept out, with a menu that lets one back.

    The menu goes by their numbers in the list, since only a message's text can show a member's name.
    """
    kept_out = encounter.fight.kept_out
    lines = []
    choices = []
    for number, member in enumerate(reversed(kept_out[-_MAX_KEPT_OUT_SHOWN:]), start=1):
        lines.append(f"**{number}** <@{member}>")
        choices.append(Choice(f"Let back number {number}", str(member)))
    if len(kept_out) > _MAX_KEPT_OUT_SHOWN:
        lines.append(f"…and {len(kept_out) - _MAX_KEPT_OUT_SHOWN} more. /dn admit lets anyone back by name.")
    rows = [
        menu("Let someone back", choices, ids.LetBack.for_panel(encounter)),
        [button("DN panel", ids.DnPanel.for_fight(encounter, page=0))],
    ]
    return embed_post(
        "\n".join(lines) or "Nobody is kept out.", f"Kept out of this {encounter.fight.noun}", style.BOARD, rows
    )


# The text


def _status_lines(encounter: Encounter, dn_view: View) -> list[str]:
    """Return the lines that say what has just happened, where the fight stands, and what waits for the DN."""
    fight = encounter.fight
    if fight.mode == "explore":
        companies = bearings.companies(fight)
        place = f" {escape(bearings.describe_place(fight, companies[0]))}" if companies else ""
        leader = bearings.leader(fight)
        who_leads = f"{escape(leader.name)} leads" if leader else "anyone leads"
        lines = [f"**Exploring**{place}: {_WHY_PAUSED[fight.progress.dn_called] if fight.paused else who_leads}."]
    elif not fight.round and bearings.is_explorable(fight):
        # With nobody to begin with, the panel has no Begin.
        advice = "Begin once all have joined." if dn_view.lines else "Once players have joined, tap **DN** to begin."
        lines = [f"**At the entrance.** {advice}"]
    elif fight.progress.party_fell and fight.paused:
        lines = [f"**Paused**: {_WHY_PAUSED['party_fell']}."]
    elif not fight.round:
        advice = "Add any foes, then begin." if fight.party else "Add foes, let the players join, then begin."
        lines = ["**The DN's panel**", advice]
    elif dn_view.winner:
        has_lurkers = bool(lurkers(fight, dn_view))
        advice = "The hidden still stand: reveal them to go on." if has_lurkers else "End the fight, or add a foe."
        lines = [f"🏆 **{VICTORIES[dn_view.winner]}.** {advice}"]
    else:
        # A stage's title may end with the side that is acting, which the rest of the line makes plain.
        stage, _, _side = dn_view.stage.title.partition(LABEL_SEPARATOR)
        heading = escape(f"{encounter.system.round_name} {fight.round} · {stage}")
        lines = [*narration.outcome_lines(fight)[:1], f"**{heading}**: {_describe_wait(fight, dn_view)}"]
        if own := _own_awaited(dn_view):
            skipped = "it" if len(own) == 1 else f"all {len(own)}"
            lines.append(f"-# **Take turn** plays {escape(own[0].name)}. **Next** skips {skipped}.")
    if fight.join_requests:
        lines.append(f"Waiting to join: {len(fight.join_requests)}. Answer under **Give an order**.")
    if any(offer.group == "question" for offer in encounter.system.choices.dn_offers(fight)):
        lines.append("A question waits for your answer, under **Give an order**.")
    return lines


def _dungeon_lines(encounter: Encounter) -> list[str]:
    """Return who plays a dungeon's foes, where the nearest of them sleep, and the notes of the rooms at hand.

    A fight has enough else on the panel, so it gets only the notes.
    """
    fight = encounter.fight
    if fight.dungeon is None:
        return []
    if fight.round or not fight.dungeon.has_sleepers:
        return room_key.note_lines(fight)
    if stocking.stock_buttons(encounter):
        foes_line = "It has no foes yet. **Stock it** adds foes and loot."
        if not looking.party_in_sight(fight):
            foes_line += " Let the players join first, or they will be meant for four."
    elif fight.dungeon.auto:
        foes_line = "🤖 The foes play themselves."
    else:
        foes_line = "✋ **Every fight will wait for you.** Automate the foes, and it runs by itself."
    return [foes_line, *room_key.sleeper_lines(fight), *room_key.note_lines(fight)]


def _describe_wait(fight: AnyFight, dn_view: View) -> str:
    if dn_view.status == "paused":
        return _WHY_PAUSED[fight.progress.dn_called if fight.paused == "dn" else ""]
    awaited = [line for line in dn_view.lines if line.awaited]
    if _own_awaited(dn_view):
        return "your move"
    return f"waiting for {_list(escape(line.name) for line in awaited)}" if awaited else "nobody can act, so tap Next"


def _own_awaited(dn_view: View) -> list[FighterLine]:
    """Return the DN's fighters that the fight calls on."""
    if dn_view.status != "running" or dn_view.winner:
        return []
    return [line for line in dn_view.lines if line.awaited and line.player in (None, dn_view.dn)]


def _list(words: Iterable[str]) -> str:
    return join_words(words, most=_MAX_NAMES_SHOWN)


def _secret_lines(fight: AnyFight, dn_view: View) -> list[str]:
    """Return a line for each thing that the board does not show: the foes' state, the hidden, and who has orders."""
    hidden_names = {fighter.name for fighter in visibility.hidden_fighters(fight)}
    hidden = [line for line in dn_view.lines if line.name in hidden_names]
    in_sight = [line for line in dn_view.lines if line.name not in hidden_names and not line.down]
    foes = [line for line in in_sight if line.side == "foe"]
    own = [fight.fighters[line.name] for line in in_sight if line.player is None and not line.awaited]
    automatic = [line.name for line in dn_view.lines if not line.down and fight.fighters[line.name].tactic]
    planned = [fighter.name for fighter in own if plans.is_pending(fight, fighter) and not fighter.tactic]

    def as_group(names: list[str]) -> list[str]:
        foe_names = {line.name for line in foes}
        if len(foes) > 1 and foe_names <= set(names):
            return ["all foes", *(escape(name) for name in names if name not in foe_names)]
        return [escape(name) for name in names]

    groups = {
        "🩸 Hurt": [_with_state(fight, line) for line in foes if _state_of(fight, line)],
        "🙈 Hidden": [_with_state(fight, line) for line in hidden],
        "📝 Planned": as_group(planned),
        "🤖 Automatic": as_group(automatic),
    }
    lines = [f"{title}: {join_words(group, most=_MAX_SECRETS_SHOWN)}" for title, group in groups.items() if group]
    foe_count = sum(line.side == "foe" and not line.down for line in dn_view.lines)
    if not fight.round and foe_count:
        lines.insert(0, f"{pluralize(foe_count, 'foe')} so far.")
    return lines


def _state_of(fight: AnyFight, line: FighterLine) -> str:
    """Return what ails a fighter, such as "38/48, burning", or "" if nothing does."""
    if line.down:
        return "down"
    fighter = fight.fighters[line.name]
    health = [line.health] if fighter.life < fighter.max_life else []
    return ", ".join([*health, *line.conditions])


def _with_state(fight: AnyFight, line: FighterLine) -> str:
    state = _state_of(fight, line)
    return f"{escape(line.name)} (**{escape(state)}**)" if state else escape(line.name)


# The controls


def _fighter_choices(fight: AnyFight, dn_view: View) -> list[Choice]:
    """Return the standing fighters that are awaited, and then those that are hidden. The DN's own lead each group.

    While exploring, anyone may act.
    """
    lines = [line for line in dn_view.lines if not line.down]
    if fight.has_turns:
        lines = [line for line in lines if line.awaited or visibility.is_hidden(fight, fight.fighters[line.name])]
    lines.sort(key=lambda line: (not line.awaited, line.player is not None))
    return [
        Choice(line.name, ids.short_key(line.name), " · ".join((line.health, *line.tags)), emoji=line.emoji)
        for line in lines
    ]


def _reveal_button(encounter: Encounter, hidden: list[FighterLine]) -> Control:
    reveal = ids.Flow.for_panel(encounter, command=f"reveal_{hidden[0].side}")
    return button("Reveal", reveal, style=controls.PRIMARY)


def _flow_buttons(encounter: Encounter, dn_view: View) -> list[Control]:
    """Return the buttons that move the fight on, but for Pause. The likeliest comes first, and is the bright one."""
    fight = encounter.fight

    def flow_button(label: str, command: str, button_style: discord.ButtonStyle) -> Control:
        return button(label, ids.Flow.for_panel(encounter, command=command), style=button_style)

    if not fight.round and fight.dungeon and fight.dungeon.has_sleepers:
        return _dungeon_buttons(encounter)
    leading = []
    # In a dungeon this ends the whole adventure, and not only the fight in hand.
    ending = [flow_button("End" if bearings.is_explorable(fight) else "End the fight", "end", controls.DANGER)]
    if fight.round and (hidden := lurkers(fight, dn_view)):
        leading = [_reveal_button(encounter, hidden)]
    elif fight.round and bearings.is_explorable(fight) and encounter.system.turns.is_truce(fight):
        leading = [flow_button("Explore", "explore", controls.PRIMARY)]
    elif fight.round and dn_view.winner and not (fight.progress.party_fell and fight.paused):
        leading = [flow_button("End the fight", "end", controls.PRIMARY)]
        ending = []
    elif own := _own_awaited(dn_view):
        first_panel = ids.FighterPage.for_fighter(encounter, fight.fighters[own[0].name], page=0)
        leading = [button("Take turn", first_panel, style=controls.PRIMARY)]

    onward_style = controls.SECONDARY if leading else controls.PRIMARY
    if dn_view.status == "setup":
        onward = [flow_button("Begin", "begin", onward_style)] if dn_view.lines else []
    elif dn_view.status == "paused":
        onward = [flow_button("Resume", "resume", onward_style)]
    else:
        onward = [flow_button("Next", "next", onward_style)]
    return [*leading, *onward, *ending]


def _dungeon_buttons(encounter: Encounter) -> list[Control]:
    """Return the `_flow_buttons` of a dungeon in which there is no fight."""
    fight = encounter.fight

    def flow_button(label: str, command: str, button_style: discord.ButtonStyle) -> Control:
        return button(label, ids.Flow.for_panel(encounter, command=command), style=button_style)

    buttons = []
    if fight.paused:
        buttons.append(flow_button("Resume", "resume", controls.PRIMARY))
    elif not fight.is_under_way and looking.party_in_sight(fight):
        buttons.append(flow_button("Begin", "begin", controls.PRIMARY))
    elif fight.is_under_way and knowledge.peaceful_in_view(fight):
        buttons.append(flow_button("Fight", "begin", controls.SECONDARY))
    if stock_buttons := stocking.stock_buttons(encounter):
        buttons = [*stock_buttons, *buttons]  # There are no foes to automate yet.
    elif fight.dungeon and fight.dungeon.auto:
        buttons.append(flow_button("Play foes myself", "auto_off", controls.SECONDARY))
    else:
        buttons.append(flow_button("Automate foes", "auto_on", controls.SUCCESS))
    return [*buttons, flow_button("End", "end", controls.DANGER)]
