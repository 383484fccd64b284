"""Commit, then publish: brings each channel up to date with what is stored.

However many steps pile up while a fight waits its turn, they cost one board, so the backlog is bounded by the number
of fights. What to do is read from the database, so a crash loses none of it.
"""

import logging
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.chat.backlog import Backlog
from bot.chat.bot_permissions import lacking, rights_in
from bot.chat.channels import Channels
from bot.chat.errors import CHANNEL_GONE, OUR_BUG, REQUEST_ERRORS, cause_of, code_of, is_transient
from bot.chat.post import Post
from bot.chat.posting import Posting
from bot.rules.commands import End
from bot.rules.refusal import Refusal
from bot.rules.state import REFEREE
from bot.service import Service
from bot.service.caller import Caller
from bot.service.errors import StorageError, UnreadableFight
from bot.service.rows import BoardRow, EncounterRow, StepRow
from bot.service.steps import Encounter

log = logging.getLogger(__name__)

_BETWEEN_BOARDS = 1.0
_LONGEST_WAIT = 300
_TOKEN_LASTS = 14 * 60  # of an interaction's 15 minutes


@dataclass(frozen=True, slots=True)
class _Asker:
    """Whoever acted last, to be told if the board cannot follow."""

    application: int
    token: str
    until: float


class Publisher:
    def __init__(self, client: discord.Client, service: Service) -> None:
        self._client = client
        self._service = service
        paced = service.settings.rate_limits
        self.channels = Channels(client, paced=paced)
        self._backlog = Backlog(self._try, _BETWEEN_BOARDS if paced else 0)
        self._askers: dict[int, _Asker] = {}
        self._to_remind: set[int] = set()
        self._unsure: set[int] = set()  # a pass over these was cut short
        self._failures: dict[int, int] = {}
        self._retry_at: dict[int, float] = {}
        self._shut_out: defaultdict[int, set[int]] = defaultdict(set)  # by server

    @property
    def backlog(self) -> int:
        return len(self._backlog)

    def wake(self, encounter: int, *, remind: bool = False, asker: discord.Interaction | None = None) -> None:
        if remind:
            self._to_remind.add(encounter)
        if asker:
            self._askers[encounter] = _Asker(asker.application_id, asker.token, self._service.clock() + _TOKEN_LASTS)
        self._backlog.add(encounter)

    async def take_stock(self) -> None:
        """Find what the last run left undone, before anyone can act. `retry` sets about it."""
        self._unsure = set(await self._service.boards.behind())
        self._retry_at = dict.fromkeys(self._unsure, 0)

    def retry(self) -> None:
        now = self._service.clock()
        for encounter in [e for e, at in self._retry_at.items() if at <= now]:
            del self._retry_at[encounter]
            self.wake(encounter)

    def reconsider(self, guild: int) -> None:
        """Permissions may have changed there."""
        for encounter in self._shut_out.pop(guild, ()):
            self.wake(encounter)

    async def stop(self, patience: float) -> None:
        await self._backlog.finish(patience)

    async def _try(self, encounter: int) -> None:
        asker, head = self._askers.pop(encounter, None), None
        self._retry_at.pop(encounter, None)
        try:
            if owed := await self._service.encounters.unposted(encounter):
                head = owed[0].head
                await self._publish(*owed, asker)
            self._failures.pop(encounter, None)
        except (StorageError, *REQUEST_ERRORS) as error:
            self._unsure.add(encounter)
            level = logging.ERROR if code_of(error) in OUR_BUG else logging.WARNING
            log.log(level, "Encounter %s was not published: %r", encounter, error.__cause__ or error)
            if head is None or is_transient(error):
                self._try_later(encounter, getattr(error, "retry_after", 0))
            elif code_of(error) in CHANNEL_GONE:
                await self._abandon(head)
            else:
                self._shut_out[head.guild].add(encounter)
                await self._complain(asker, cause_of(error) or "The host's log has the cause.")
        except Exception:
            log.exception("Encounter %s was not published.", encounter)

    async def _publish(
        self, encounter: Encounter, untold: list[StepRow], shown: BoardRow, asker: _Asker | None
    ) -> None:
        head = encounter.head
        rights, channel = rights_in(self._client, head.guild, head.channel)
        if missing := lacking(rights, channel):
            self._shut_out[head.guild].add(head.id)
            await self._complain(asker, f"I need {missing} here.")
            return
        posting = Posting(self._service, self.channels, encounter, rights, shown)
        await posting.steps(untold)
        if not await posting.board(unsure=head.id in self._unsure):
            self.wake(head.id)
        self._unsure.discard(head.id)
        if head.id in self._to_remind:
            await posting.reminder()
            self._to_remind.discard(head.id)

    def _try_later(self, encounter: int, at_least: float) -> None:
        failures = self._failures[encounter] = self._failures.get(encounter, 0) + 1
        self._retry_at[encounter] = self._service.clock() + max(at_least, min(2 ** (failures - 1), _LONGEST_WAIT))

    async def _complain(self, asker: _Asker | None, cause: str) -> None:
        if asker and self._service.clock() < asker.until:
            post = Post(content=f"That is done, but I cannot keep the board here. {cause}")
            # Kept as a token, since a whole interaction for each of thousands of fights would weigh too much.
            followup = discord.Webhook.partial(asker.application, asker.token, client=self._client)
            followup.type = discord.WebhookType.application
            with suppress(*REQUEST_ERRORS):
                await followup.send(**post.fields(discord.Permissions.none()), ephemeral=True)

    async def channel_gone(self, guild: int, channel: int) -> None:
        with suppress(StorageError):
            if head := await self._service.encounters.newest_row(guild, channel):
                await self._abandon(head)

    async def _abandon(self, head: EncounterRow) -> None:
        """Ending the fight lets the characters take their wounds home, and frees its place in the server's limit."""
        encounters = self._service.encounters

        with suppress(StorageError):
            try:
                await encounters.act(Caller(head.guild, head.channel, REFEREE), End())
            except UnreadableFight as trouble:
                await encounters.close_unreadable(trouble)
            except StorageError:
                self._try_later(head.id, 0)
                return
            except Refusal:
                pass  # It has ended already.
            await self._service.boards.give_up(head.id)
        self._unsure.discard(head.id)
        self._failures.pop(head.id, None)
