"""Builds the board of a party that is between fights. It is posted again under every story post, so it is small."""

from bot.chat import component_ids as ids
from bot.chat import controls, party_buttons, roster, style
from bot.chat.advancement import raise_buttons
from bot.chat.controls import button
from bot.chat.markup import escape
from bot.chat.post import Post, Row, embed_post
from bot.rules.advancement.levels import members_owed
from bot.rules.state import MAX_PARTY_MEMBERS, NOBODY
from bot.rules.text import join_words
from bot.rules.view import View
from bot.service.steps import Encounter

EMPTY_SEAT_NOTICE = "🪑 This party has no DN. A member with Manage Server can take the seat with /dn transfer."
_MAX_OWED_NAMED = 3


def board_post(encounter: Encounter, public_view: View) -> Post:
    """Return the board with its buttons."""
    title = f"🏕️ **{escape(public_view.name)}**"
    if public_view.status == "ended":
        buttons = [button("New fight", ids.Lobby()), button("Undo", ids.Undo.for_fight(encounter))]
        return embed_post(f"{title} is disbanded.", colour=style.BOARD, rows=[buttons])
    lines = [title, roster.health_line(public_view.lines, most=MAX_PARTY_MEMBERS)]
    if public_view.dn == NOBODY:
        lines.append(EMPTY_SEAT_NOTICE)
    if not public_view.lines:
        lines.append("Players tap **Join** to bring a character.")
    if owed := {member.name for member in members_owed(encounter.fight)}:
        names = [roster.short_name(line) for line in public_view.lines if line.name in owed]
        lines.append(f"⭐ A raise waits for {join_words(names, most=_MAX_OWED_NAMED)}.")
    return embed_post("\n".join(filter(None, lines)), colour=style.BOARD, rows=_button_rows(encounter, public_view))


def _button_rows(encounter: Encounter, public_view: View) -> list[Row]:
    """Return a row of what the players do, above a row of the rest."""
    join_id = ids.Join.for_fight(encounter)
    rarer = [button("DN", ids.DnPanel.for_fight(encounter, page=0)), button("Undo", ids.Undo.for_fight(encounter))]
    if not public_view.lines:
        return [[button("Join", join_id, style=controls.PRIMARY), party_buttons.page(encounter), *rarer]]
    if public_view.options["joining"] != "closed":
        rarer.insert(0, button("Join", join_id))
    act = button("Act", ids.Act.for_fight(encounter), style=controls.PRIMARY)
    usual = [act, party_buttons.say(encounter), party_buttons.items(encounter), party_buttons.page(encounter)]
    return [usual, [*raise_buttons(encounter), *rarer]]
