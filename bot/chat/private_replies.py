"""Shows a member their panel and their notes, and deletes those that they replace. `open_panels` has the terms."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from bot.chat import component_ids as ids
from bot.chat.open_panels import OpenPanel, OpenPanels, PrivateMessage
from bot.chat.post import Post
from bot.chat.responder import Responder, SentMessage
from bot.service.steps import Encounter


class PrivateReplies:
    """One interaction's dealings with its member's panel and notes. A failure to delete is never raised.

    A new message is always sent before the old one is deleted, so that a failure cannot leave the member with neither.
    """

    def __init__(self, interaction: discord.Interaction, responder: Responder, panels: OpenPanels) -> None:
        self._interaction = interaction
        self._responder = responder
        self._panels = panels
        self._edits: OpenPanel | None = None  # Guards the edits of the panel that this interaction has shown.
        self._shown: list[PrivateMessage] = []  # The messages of that panel.

    @property
    def tapped_panel(self) -> discord.Message | None:
        """The private message that was tapped, if the interaction is a tap on one."""
        message = self._interaction.message
        return message if message and message.flags.ephemeral else None

    @property
    def panel_id(self) -> int:
        """The id of the last message of the panel that this interaction has shown, or 0 if it has shown none."""
        return self._shown[-1].id if self._shown else 0

    @property
    def is_panel_current(self) -> bool:
        """Whether this interaction has shown a panel, and no other has replaced it."""
        return bool(self._shown) and self._panels.screen_of(self._interaction).panel == tuple(self._shown)

    async def show_panel(self, posts: list[Post]) -> None:
        """Show the member's one panel. The first reply to a tap on a panel edits that message."""
        if tapped := self.tapped_panel:
            edits = self._panels.get(tapped.id)
            # An earlier tap's picture may be on its way, and must not land after this.
            async with edits.lock:
                sent = await self._responder.send(posts, private=True, replacing=True)
                outdated = self._record_panel(sent, posts)
        else:
            outdated = self._record_panel(await self._responder.send(posts, private=True), posts)
        await self._delete(outdated)

    async def show_panel_at_bottom(self, post: Post) -> None:
        """Show the member's one panel as a new message, and delete any panel that was tapped."""
        if self.tapped_panel:
            await self._responder.acknowledge_tap()
        outdated = self._record_panel(await self._responder.send([post], private=True), [post])
        # The tap's own token reaches the tapped panel, however old that is.
        if tapped := self._responder.tapped_message:
            outdated = [message for message in outdated if message.id != tapped.id] + self._deletable([tapped])
        await self._delete(outdated)

    async def edit_first_reply(self, post: Post) -> None:
        """Replace the first reply with the post, unless that was a panel which has been replaced since."""
        if self._edits is None:
            await self._responder.edit_response(post)
            return
        async with self._edits.lock:
            if self._edits.shown_by == self._interaction.id:
                await self._responder.edit_response(post)

    async def close_panel(self) -> None:
        """Delete the panel that this interaction has shown, unless another has replaced it."""
        if self.is_panel_current:
            await self._delete(self._panels.screen_of(self._interaction).replace_panel([]))

    async def close_outdated_panel(self, encounter: Encounter) -> None:
        """Delete the member's panel if it was made for an earlier point of this fight."""
        screen = self._panels.screen_of(self._interaction)
        if screen.made_for and _is_outdated(screen.made_for, encounter):
            await self._delete(screen.replace_panel([]))

    async def send_notes(self, posts: list[Post]) -> None:
        """Send these as notes, and delete the notes of the member's earlier interactions. With none, only delete."""
        notes = self._deletable(await self._responder.send(posts, private=True))
        await self._delete(self._panels.screen_of(self._interaction).replace_notes(self._interaction.id, notes))

    @asynccontextmanager
    async def clearing_pick(self) -> AsyncIterator[None]:
        """Clear the menu that was picked from, if the block neither replaces nor deletes its message.

        A client shows a pick until the message is edited, and sends nothing when the same option is picked again.
        After a form or a note the tap's own token cannot reach it, so the edit takes the one that showed it.
        """
        tapped = self.tapped_panel
        is_pick = bool(dict(self._interaction.data or {}).get("values"))
        message = self._panels.screen_of(self._interaction).find(tapped.id) if tapped and is_pick else None
        yield
        if tapped is None or message is None:
            return
        edits = self._panels.get(tapped.id)
        async with edits.lock:
            if self._panels.screen_of(self._interaction).find(tapped.id) == message:
                view = discord.ui.View.from_message(tapped, timeout=None)
                view.stop()  # discord.py would otherwise keep it.
                await message.set_controls(self._interaction.client, view)

    async def delete_notes(self) -> None:
        """Delete all the member's notes, those of this interaction too."""
        await self._delete(self._panels.screen_of(self._interaction).replace_notes(self._interaction.id + 1, []))

    def _record_panel(self, sent: list[SentMessage], posts: list[Post]) -> list[PrivateMessage]:
        """Note that these messages are the member's panel, and return the panel and the notes that it outdates."""
        self._shown = self._deletable(sent)
        if sent and sent[0].is_initial_response:
            self._edits = self._panels.get(sent[0].id)
            self._edits.shown_by = self._interaction.id
        screen = self._panels.screen_of(self._interaction)
        return screen.replace_panel(self._shown, _fight_id_on(posts)) + screen.replace_notes(self._interaction.id, [])

    def _deletable(self, sent: list[SentMessage]) -> list[PrivateMessage]:
        interaction = self._interaction
        return [
            PrivateMessage(
                message.id, interaction.id, interaction.application_id, interaction.token, message.is_initial_response
            )
            for message in sent
        ]

    async def _delete(self, messages: list[PrivateMessage]) -> None:
        for message in messages:
            edits = self._panels.get(message.id)
            # A picture that is on its way lands first, and one that is still being drawn is dropped.
            async with edits.lock:
                edits.shown_by = 0
                await message.delete(self._interaction.client)


def _fight_id_on(posts: list[Post]) -> ids.FightComponent | None:
    """Return the id of the first control on these posts that belongs to a fight, or None if there is none."""
    controls = (control for post in posts for row in post.rows for control in row)
    for control in controls:
        component_id = ids.parse(control.custom_id or "")
        if isinstance(component_id, ids.FightComponent):
            return component_id
    return None


def _is_outdated(component_id: ids.FightComponent, encounter: Encounter) -> bool:
    """Return whether the component's fight has since ended or opened another window, or its fighter has acted."""
    fight = encounter.fight
    if not component_id.is_for(encounter):
        return False
    if fight.ended or component_id.window < fight.window:
        return True
    if component_id.window > fight.window or not isinstance(component_id, ids.FighterComponent):
        return False
    return any(
        component_id.acts < fighter.acts and component_id.fighter == ids.short_key(fighter.name)
        for fighter in fight.fighters.values()
    )
