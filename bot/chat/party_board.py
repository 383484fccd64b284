"""Builds the board of a party that is between fights, and the fuller list that `/party show` gives."""

from bot.chat import component_ids as ids
from bot.chat import controls, roster, style
from bot.chat.controls import button
from bot.chat.markup import escape
from bot.chat.post import Post, embed_post
from bot.rules import view
from bot.rules.party.members import members_of, require_party
from bot.service.steps import Encounter


def board_post(encounter: Encounter, public_view: view.View) -> Post:
    """Return the board with its buttons."""
    title = f"🏕️ **{escape(public_view.name)}**"
    undo = button("Undo", ids.Undo.for_fight(encounter))
    if public_view.status == "ended":
        return embed_post(f"{title} is disbanded.", colour=style.BOARD, rows=[[undo]])
    lines = [title, roster.health_line(public_view.lines) or "Players tap **Join** to bring a character."]
    buttons = [
        button("Act", ids.Act.for_fight(encounter), style=controls.PRIMARY),
        button("Join", ids.Join.for_fight(encounter)),
        button("New fight", ids.Lobby()),
        undo,
    ]
    return embed_post("\n".join(lines), colour=style.BOARD, rows=controls.in_rows(buttons))


def party_post(encounter: Encounter, viewer: int) -> Post:
    """Return each member's health."""
    lines = [f"**{escape(member.name)}** {member.life}/{member.max_life}" for member in members_of(encounter.fight)]
    return embed_post("\n".join(lines) or "Nobody has joined yet.", escape(require_party(encounter.fight).name))
