"""The button that leads to the raises that are owed, and the private panel on which one is chosen."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat import controls, style
from bot.chat.component_ids import short_key
from bot.chat.controls import Choice, button
from bot.chat.ids import advancement as ids
from bot.chat.markup import escape
from bot.chat.post import MAX_ROWS, Control, Post, Row, embed_post
from bot.rules.advancement.events import Awarded
from bot.rules.advancement.levels import level_of, members_owed, raises_owed
from bot.rules.events import Event
from bot.rules.state import Fighter
from bot.rules.text import pluralize
from bot.service.steps import Encounter

_RAISES_PER_ROW = 2  # A phone has room for no more of these labels.


def raise_buttons(encounter: Encounter, member: Fighter | None = None) -> list[Control]:
    """Return the button that opens the raises, or no button if nobody in sight is owed one.

    With a `member`, the button is for that one alone.
    """
    is_owed = raises_owed(encounter.fight, member) if member else members_owed(encounter.fight)
    if not is_owed:
        return []
    raises = ids.Raises.for_fight(encounter, member=short_key(member.name) if member else "")
    return [button("Choose a raise", raises, style=controls.SUCCESS)]


def with_raise_button(encounter: Encounter, events: Sequence[Event], posts: list[Post]) -> list[Post]:
    """Return the public narration of these events, with the button for raises under it if they award a level."""
    awards = [event for event in events if isinstance(event, Awarded) and not (event.secret or event.undone)]
    if not posts or not any(award.levels > 0 for award in awards):
        return posts
    *earlier_posts, last_post = posts
    return [*earlier_posts, replace(last_post, rows=[*last_post.rows, raise_buttons(encounter)][:MAX_ROWS])]


def raise_panel(encounter: Encounter, member: Fighter, others: Sequence[Fighter]) -> Post:
    """Return the panel with a button for each raise that a member could take. Its menu turns to the `others`."""
    fight = encounter.fight
    raises = encounter.system.sheets.raises(fight, member)
    buttons = []
    for each in raises:
        take = ids.TakeRaise.for_fight(
            encounter, member=short_key(member.name), taken=len(member.belongings.raises), stat=each.stat
        )
        buttons.append(button(f"+{each.amount} {each.title}", take))
    rows: list[Row] = [buttons[start : start + _RAISES_PER_ROW] for start in range(0, len(buttons), _RAISES_PER_ROW)]
    choices = [
        Choice(other.name, short_key(other.name), pluralize(raises_owed(fight, other), "raise")) for other in others
    ]
    rows.append(controls.menu("Another who is owed one", choices, ids.OtherRaises.for_fight(encounter)))
    title = f"{escape(member.name)}, level {level_of(fight, member)}: {pluralize(raises_owed(fight, member), 'raise')}"
    values = " · ".join(f"{each.title} {each.current}" for each in raises)
    return embed_post(f"-# Now: {values}", title, style.ACTION, rows)
