"""Serves one channel of a table as a page, by way of simcord's preview.

This uses private parts of simcord. As in `sim`, each use has a comment that begins "Private" and gives the reason.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import simcord
from discord import ComponentType
from simcord.preview import _action_plans, _commands, _component_projection, _markdown, _messages

from bot.chat.markup import escape
from bot.chat.style import REFUSED_MARK
from bot.practice import interactions
from bot.practice.host import Host, is_host_button
from bot.practice.page.files import adapt_file
from bot.practice.sim import Json
from bot.practice.table import Table
from bot.rules.refusal import Refusal

# simcord keeps a page with this id for its own screenshots. No browser shows it.
_SCREENSHOT_PAGE = "python"
# The kinds of action with which a member may change a fight.
_PLAYING_ACTIONS = ("click", "select", "modal_submit", "run_command")


def _project_embed(page: Any, message: Any, embed: Json, attachments: list[Json], context: Any) -> Json:
    """Return an embed as the page gets it, with an author's icon that is one of the message's own files."""
    author = dict(embed.get("author") or {})
    icon_url = author.pop("icon_url", "")
    # Private: simcord finds an attached file for a thumbnail, but unlike Discord not for an icon.
    project = _component_projection._embed_projection
    if not icon_url.startswith("attachment://"):
        return project(page, message, embed, attachments, context)
    icon = project(page, message, {"thumbnail": {"url": icon_url}}, attachments, context)["thumbnail"]
    projected = project(page, message, embed | {"author": author}, attachments, context)
    # The page shows no file beneath a message if an embed has it as an `asset_id`.
    asset_id = icon["asset_id"]
    projected["author"] |= {"asset_id": asset_id, "icon_asset_id": asset_id, "icon_available": icon["available"]}
    return projected


class PracticePage:
    """One channel as a page in the browser, which offers the seat of each of the `viewers`.

    The preview expects nothing to happen except what its user does, whereas here the clock runs and the bot posts by
    itself. simcord refuses overlapping work, so the clock and the users take turns.
    """

    def __init__(
        self, table: Table, channel: int, viewers: Sequence[int], port: int | None, host: Host | None = None
    ) -> None:
        runner = table.runner
        backend = table.discord
        guild = simcord.GuildHandle(runner, backend.guilds[table.guild_of(channel)])
        users = [simcord.UserHandle(runner, backend.users[viewer]) for viewer in viewers]
        actors = [simcord.MemberActor(runner, guild, user) for user in users]
        channel_handle = simcord.ChannelHandle(runner, guild, backend.channels[channel])
        self._preview = runner.preview(channel_handle, viewers=actors, layout="channel", port=port)
        self._table = table
        self._channel = channel
        self._host = host
        self._last_user: int | None = None  # The member who played last.
        self._turn = asyncio.Lock()
        # The ids of the messages that have changed since the last refresh, and of those that it brought.
        self._changed: set[str] = set()
        self._last_refreshed: set[str] = set()
        backend.watchers.append(lambda message, _edited: self._changed.add(str(message.id)))
        backend.deletion_watchers.append(lambda message: self._changed.add(str(message.id)))
        self._patch_preview()
        # Private: Discord shows small print and commands in these parts of an embed, and simcord only above the embeds.
        for part in ("embed_description", "embed_field_value"):
            _markdown._FIELD_POLICIES[part].update(subtext=True, commands=True)
        # Private: there is no hook for how an embed is shown.
        vars(_messages)["_embed_projection"] = _project_embed

    def _patch_preview(self) -> None:
        """Replace three methods on this one preview, which has no hooks. Going through `vars` satisfies mypy."""
        # Private: a user's action must wait for its turn, and be shown on the other open pages.
        self._original_action = self._preview._action
        vars(self._preview)["_action"] = self._act_in_turn
        # Private: with no message in focus, the page does not jump back to an old board.
        vars(self._preview)["_initial_target"] = lambda *_: None
        # Private: this is the only way to change the page's own files.
        self._original_static = self._preview._server._static
        vars(self._preview._server)["_static"] = self._serve_static_file

    async def _serve_static_file(self, request: Any) -> Any:
        response = await self._original_static(request)
        if not response.content_type.startswith("font/"):
            response.text = adapt_file(request.path, response.text)
        return response

    @asynccontextmanager
    async def serve(self, ended: asyncio.Event) -> AsyncIterator[str]:
        """Serve the page, and yield its address. `ended` is set when a user ends the session there."""
        try:
            await self._preview.__aenter__()
        except (OSError, simcord.SetupError) as error:
            raise Refusal(f"Cannot serve the practice table: {error}. Try another port.") from None
        closed = asyncio.create_task(self._preview.wait_closed())
        closed.add_done_callback(lambda _: ended.set())
        try:
            yield self._preview.url
        finally:
            await self._preview.close()
            await closed

    async def tick(self, seconds: float) -> None:
        """Move the clock on, and show the open pages whatever the bot posts as a result."""
        async with self._turn:
            await self._table.runner.jump_clock(seconds)
            await self._let_host_act()
            self._refresh_pages()

    async def _act_in_turn(self, page_id: str | None, body: Any) -> Json:
        """Carry out what a user did on a page, once the clock and the other users are done."""
        async with self._turn:
            if not isinstance(body, dict):
                return await self._original_action(page_id, body)
            # Private: simcord rejects any action from a page that is behind, and a page learns of a timed post up to
            # half a second late. That should spoil only a click on what changed, so the rest pass as up to date.
            page = self._preview._get_page(page_id)
            is_message = body.get("kind") == "send_message"
            if is_message or str(body.get("target_id")) not in self._last_refreshed:
                body = {**body, "published_revision": page.revision}
            self._update_page_time()
            try:
                body = await self._translate(page, body)
            except Refusal as refusal:
                return self._refuse(page, body, refusal)
            receipt = await self._original_action(page_id, body)
            if body.get("kind") in _PLAYING_ACTIONS:
                self._last_user = page.viewer.id
            has_host_acted = await self._let_host_act()
            self._refresh_pages(skip="" if has_host_acted else page.id)
            return receipt

    async def _translate(self, page: Any, body: Json) -> Json:
        """Return the action for simcord to carry out. It knows neither commands typed in full nor the host."""
        member = self._table.discord.users[page.viewer.id].name
        line = str(body.get("content", "")).strip()
        if body.get("kind") == "send_message" and line.startswith("/"):
            return body | self._command_action(page, member, line)
        if self._host and body.get("kind") == "click" and is_host_button(custom_id := self._clicked_id(body)):
            self._last_user = page.viewer.id
            await self._host.press(member, custom_id)
            return body | {"kind": "refresh"}
        return body

    def _command_action(self, page: Any, member: str, line: str) -> Json:
        """Return the action that the page would send if this command had been picked from its list and filled in."""
        try:
            data = interactions.parse_line(self._table, member, line, self._channel, files={}).data
        except Refusal as refusal:
            raise Refusal(f"{refusal.message} You can also type / and pick the command from the list.") from None
        path = [data["name"]]
        options = data["options"]
        while options and "options" in options[0]:
            path.append(options[0]["name"])
            options = options[0]["options"]
        # The page sends a number as text.
        values = {
            option["name"]: option["value"] if isinstance(option["value"], bool) else str(option["value"])
            for option in options
        }
        # Private: an action names its command's fingerprint, which is otherwise sent only to the browser.
        command = _commands.visible_leaf(self._preview, page, data["id"], path)
        fingerprint = _commands.entry_for_leaf(*command)["schemaFingerprint"] if command else ""
        return {
            "kind": "run_command",
            "command_id": data["id"],
            "path": path,
            "schema_fingerprint": fingerprint,
            "options": values,
        }

    def _clicked_id(self, body: Json) -> str:
        """Return the custom id of the button that an action clicks, or "" if it is gone."""
        try:
            message = self._table.discord.messages[self._channel][int(body["target_id"])]
            # Private: the page names a button by a key of simcord's own.
            button = _action_plans._find_scoped_component(
                message, body["control_key"], types=(ComponentType.button.value,)
            )
        except (LookupError, TypeError, ValueError, simcord.SetupError):
            return ""
        return str(button.get("custom_id", ""))

    def _refuse(self, page: Any, body: Json, refusal: Refusal) -> Json:
        """Tell the member why their action was not carried out, and return the receipt for that."""
        self._table.discord.tell_privately(page.viewer.id, self._channel, REFUSED_MARK + escape(refusal.message))
        self._refresh_pages()
        # Private: only a rejection leaves what was typed in the composer, to be corrected.
        return self._preview._reject(
            page, "validation-failed", request_id=body.get("request_id"), sequence=body.get("sequence")
        )

    async def _let_host_act(self) -> bool:
        """Let the host see to the channel if anything there has changed, and return whether it changed any more."""
        if not self._host or not self._changed:
            return False
        messages = self._table.discord.messages[self._channel]
        ids_before = list(messages)
        await self._host.look_after(self._last_user)
        return list(messages) != ids_before

    def _refresh_pages(self, skip: str = "") -> None:
        """If any message has changed, send the channel to every open page except the one whose id is `skip`."""
        if not self._changed:
            return
        self._last_refreshed = self._changed
        self._changed = set()
        self._update_page_time()
        # Private: the public refresh cannot leave out the page that has just acted, and been refreshed by that.
        for page in tuple(self._preview._pages.values()):
            # Publishing to one page can drop others that have expired.
            if page.id not in (skip, _SCREENSHOT_PAGE) and page.id in self._preview._pages:
                self._preview._publish(page, reason="refresh")

    def _update_page_time(self) -> None:
        # Private: a page words times such as "in 2 minutes" from a time of its own, which does not follow the clock.
        self._preview._advance_presentation_time()
