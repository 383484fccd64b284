"""The DN's panel between fights, from which the DN starts one, acts as a member, lets players in and uses a tool."""

from bot.chat import component_ids as ids
from bot.chat import controls, dn_tools, style
from bot.chat.controls import Choice, button, menu
from bot.chat.dn_tools import Situation
from bot.chat.ids.drafts import DraftList
from bot.chat.ids.story import Narrate
from bot.chat.markup import escape
from bot.chat.panels import dn_orders
from bot.chat.post import Post, embed_post
from bot.rules.models import Library
from bot.service.steps import Encounter


def build(encounter: Encounter, library: Library, page: int = 0) -> Post:
    """Return the panel. All its menus turn their pages together, and so do those in the tools' forms."""
    fight = encounter.fight
    situation = Situation(fight, library, page)
    # The DN's own companions come first.
    members = sorted(situation.dn_view.lines, key=lambda line: line.player is not None)
    member_choices = [
        Choice(line.name, ids.short_key(line.name), " · ".join((line.health, *line.tags)), emoji=line.emoji)
        for line in members
    ]
    answer_choices = [answer.choice for answer in dn_orders.answers_to_requests(fight)]
    tools = dn_tools.available_tools(situation)
    tool_choices = dn_tools.tool_choices(encounter, tools)
    buttons = [
        button("Start a fight", ids.Lobby(), style=controls.PRIMARY),
        button("Narrate", Narrate.for_fight(encounter)),
        button("Drafts", DraftList()),
    ]
    if controls.count_pages(answer_choices, tool_choices, *dn_tools.form_menus(situation, tools)) > 1:
        buttons.append(button("More choices", ids.DnPanel.for_fight(encounter, page=page + 1)))
    rows = [
        menu("Answer a request", answer_choices, ids.GiveOrder.for_panel(encounter), page=page),
        menu("Act as", member_choices, ids.ActAs.for_fight(encounter)),
        menu("Tools", tool_choices, ids.ToolMenu.for_panel(encounter, page=page), page=page),
        buttons,
    ]
    lines = [f"**The DN's panel** · {escape(fight.name)}"]
    if fight.join_requests:
        lines.append(f"Waiting to join: {len(fight.join_requests)}.")
    elif not members:
        lines.append("Players tap **Join** on the board. Your fights will seat them at once.")
    return embed_post("\n".join(lines), colour=style.BOARD, rows=rows)
