"""Remembers each member's private messages in a channel, so that a new one can take the place of the last.

A member has one panel in a channel, and the notes of one interaction. A note is a private message that is read once,
such as an acknowledgement or a refusal.

Only an interaction's token can delete a private message, and it lasts for 15 minutes. The tokens are kept for no longer
than that, and only in memory. So an older message, or one from before a restart, stays where it is.
"""

import asyncio
import logging
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import discord
from cachetools import TTLCache

from bot.chat.component_ids import FightComponent
from bot.chat.errors import REQUEST_ERRORS
from bot.private_apis import delete_initial_response, edit_initial_response

log = logging.getLogger(__name__)

# Discord takes requests with an interaction's token for this long.
_TOKEN_SECONDS = 15 * 60
# How many pairs of a channel and a member are remembered. Each takes about a kilobyte.
_MAX_SCREENS = 5000


@dataclass(frozen=True, slots=True)
class PrivateMessage:
    """A message that only one member sees, with the means to edit and delete it.

    It holds the token and not the interaction, since thousands of those would take too much memory.
    """

    id: int
    interaction_id: int  # The interaction whose post it shows.
    application_id: int
    token: str = field(repr=False)
    is_initial_response: bool  # Otherwise it is a follow-up.

    async def delete(self, client: discord.Client) -> None:
        """Delete the message. If it is gone already, or Discord refuses, nothing is raised."""
        webhook = discord.Webhook.partial(self.application_id, self.token, client=client)
        try:
            if self.is_initial_response:
                await delete_initial_response(webhook)
            else:
                await webhook.delete_message(self.id)
        except REQUEST_ERRORS as error:
            log.debug("A private message was not deleted: %r", error)

    async def set_controls(self, client: discord.Client, view: discord.ui.View) -> None:
        """Edit the message's controls, and nothing else. If it is gone, or Discord refuses, nothing is raised."""
        webhook = discord.Webhook.partial(self.application_id, self.token, client=client)
        try:
            if self.is_initial_response:
                await edit_initial_response(webhook, view)
            else:
                await webhook.edit_message(self.id, view=view)
        except REQUEST_ERRORS as error:
            log.debug("A private message was not edited: %r", error)


@dataclass(slots=True)
class Screen:
    """The private messages that one member has in one channel. Replacing some returns those that are to be deleted."""

    panel: tuple[PrivateMessage, ...] = ()  # A long one, such as a recap, takes several messages.
    notes: tuple[PrivateMessage, ...] = ()
    made_for: FightComponent | None = None  # An id on the panel, which tells the point of the fight that it shows.

    def find(self, message_id: int) -> PrivateMessage | None:
        """Return the panel's message or the note that has this id, or None."""
        return next((message for message in (*self.panel, *self.notes) if message.id == message_id), None)

    def replace_panel(
        self, messages: list[PrivateMessage], made_for: FightComponent | None = None
    ) -> list[PrivateMessage]:
        """Make these messages the member's panel. A message that was edited into the new panel is not outdated."""
        new_ids = {message.id for message in messages}
        outdated = [message for message in self.panel if message.id not in new_ids]
        self.panel = tuple(messages)
        self.made_for = made_for
        self.notes = tuple(note for note in self.notes if note.id not in new_ids)
        return outdated

    def replace_notes(self, interaction_id: int, messages: list[PrivateMessage]) -> list[PrivateMessage]:
        """Add an interaction's notes, in place of those of any earlier interaction."""
        outdated = [note for note in self.notes if note.interaction_id < interaction_id]
        self.notes = (*(note for note in self.notes if note not in outdated), *messages)
        return outdated


@dataclass
class OpenPanel:
    """One panel's message, as it is shared by the interactions that are working on it.

    It keeps a slow edit, such as the adding of a picture, from undoing a newer one.
    """

    shown_by: int = 0  # The id of the interaction whose post it shows, or 0 once it has been deleted.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # This is held for the whole of any edit.


class OpenPanels:
    """What the bot remembers of private messages. The bot has one."""

    def __init__(self) -> None:
        self._by_message: WeakValueDictionary[int, OpenPanel] = WeakValueDictionary()
        self._screens: TTLCache[tuple[int, int], Screen] = TTLCache(
            _MAX_SCREENS, _TOKEN_SECONDS, timer=lambda: discord.utils.utcnow().timestamp()
        )

    def get(self, message_id: int) -> OpenPanel:
        """Return the record of the panel in this message, which is new unless another interaction holds it."""
        return self._by_message.setdefault(message_id, OpenPanel())

    def screen_of(self, interaction: discord.Interaction) -> Screen:
        """Return the private messages that an interaction's member has in its channel, and that can still be deleted.

        Change the result at once, with no wait in between.
        """
        key = (interaction.channel_id or 0, interaction.user.id)
        screen = self._screens.get(key) or Screen()
        screen.panel = _still_deletable(screen.panel, interaction)
        screen.notes = _still_deletable(screen.notes, interaction)
        self._screens[key] = screen
        return screen


def _still_deletable(messages: tuple[PrivateMessage, ...], now: discord.Interaction) -> tuple[PrivateMessage, ...]:
    """Return the messages whose tokens had not expired when the interaction `now` was made, by Discord's clock."""
    return tuple(
        message
        for message in messages
        if (now.created_at - discord.utils.snowflake_time(message.interaction_id)).total_seconds() < _TOKEN_SECONDS
    )
