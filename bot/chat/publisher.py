"""Brings each fight's channel up to date with what is stored.

A step is always stored first, and published afterwards:

1. Whatever changed the fight calls `Publisher.schedule`, which puts the fight in the `Backlog`.
2. When its turn comes, the publisher reads from the database what the channel has not been shown.
3. A `PublishPass` posts that through `Channels`, which keeps to Discord's rate limit, and records what it posted.

However many steps pile up while a fight waits its turn, they cost one board, so the backlog is bounded by the number
of fights. Since the work is read from the database, a crash loses none of it.

What follows a failed pass depends on the cause. After a passing fault, the fight is tried again at growing intervals.
If Discord refuses even the plainest board, it waits for its next step or for the server's permissions to change. If the
channel is gone, the fight is ended.
"""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import discord

from bot.chat.backlog import Backlog
from bot.chat.bot_permissions import describe_missing_permissions, look_up_permissions
from bot.chat.call_publishing import CallPublisher
from bot.chat.channels import Channels
from bot.chat.display_names import DisplayNames
from bot.chat.errors import CHANNEL_GONE, INVALID_MESSAGE, REQUEST_ERRORS, advice_for, error_code, is_transient
from bot.chat.post import Post
from bot.chat.publish_pass import PublishPass
from bot.rules.commands import End
from bot.rules.refusal import Refusal
from bot.service import Service
from bot.service.caller import Caller
from bot.service.errors import StorageError, UnreadableFight
from bot.service.rows import BoardRow, EncounterRow, StepRow
from bot.service.steps import Encounter

log = logging.getLogger(__name__)

# The least time between two passes over one fight.
_PAUSE_SECONDS = 1.0
_MAX_RETRY_SECONDS = 300
# Discord takes follow-ups to an interaction for 15 minutes.
_FOLLOWUP_SECONDS = 14 * 60
# The longest that a member's next panel waits for the board.
_MAX_BOARD_WAIT_SECONDS = 2.0
# With more fights than this waiting their turn, the rate limit lets no board through in that time.
_MAX_BACKLOG_TO_WAIT_FOR = 40
_SEE_LOG = "The host's log has the cause."


@dataclass(frozen=True, slots=True)
class _Followup:
    """The means to send a private follow-up to the member who acted last, if the board cannot be published.

    Only the token is kept, since a whole interaction for each of thousands of fights would take too much memory.
    """

    application_id: int
    token: str
    expires_at: float


@dataclass(slots=True)
class _BoardWaiter:
    """A reply that waits for a fight's board until its timer ends. The pass that it waits for cancels the timer.

    The timer is a plain sleep, which is the only kind of wait that the simulated Discord can move its clock past.
    """

    timer: asyncio.Task[None]
    board_id: int = 0


class Publisher:
    """Decides when each fight is published, and what to do if that fails. The bot has one."""

    def __init__(self, client: discord.Client, service: Service) -> None:
        self._client = client
        self._service = service
        paced = service.settings.rate_limits
        self.channels = Channels(client, paced=paced)
        self.names = DisplayNames(client)
        self._backlog = Backlog(self._try_to_publish, _PAUSE_SECONDS if paced else 0)
        # These seven are keyed by the encounter's id.
        self._followups: dict[int, _Followup] = {}
        self._due_reminder: set[int] = set()
        self._interrupted: set[int] = set()  # A pass was cut short, so a board may have been sent and not recorded.
        self._failure_counts: dict[int, int] = {}  # How many passes in a row have failed.
        self._retry_at: dict[int, float] = {}
        self._newest_posts: dict[int, int] = {}  # The id of the bot's last public message, until the board is past it.
        self._board_waiters: dict[int, list[_BoardWaiter]] = {}
        # The ids of the encounters in whose channels the bot may not post, by the server's id.
        self._blocked: defaultdict[int, set[int]] = defaultdict(set)

    def schedule(
        self, encounter_id: int, *, remind: bool = False, interaction: discord.Interaction | None = None
    ) -> None:
        """Ask for a fight to be published, and return at once.

        With `remind`, those who are awaited are also reminded of their deadline. The member who sent `interaction` is
        told in private if the bot may not post the board.
        """
        if remind:
            self._due_reminder.add(encounter_id)
        if interaction:
            expires_at = self._service.clock() + _FOLLOWUP_SECONDS
            self._followups[encounter_id] = _Followup(interaction.application_id, interaction.token, expires_at)
        self._backlog.add(encounter_id)

    def note_post(self, encounter_id: int, message_id: int) -> None:
        """Record the bot's public message in a fight's channel, so that the next pass puts the board beneath it."""
        self._newest_posts[encounter_id] = max(message_id, self._newest_posts.get(encounter_id, 0))

    async def wait_for_board(self, encounter_id: int) -> int:
        """Publish a fight, and return the id of its board's message. It is 0 if that fails or is slow."""
        if len(self._backlog) > _MAX_BACKLOG_TO_WAIT_FOR:
            return 0
        waiter = _BoardWaiter(asyncio.create_task(asyncio.sleep(_MAX_BOARD_WAIT_SECONDS)))
        self._board_waiters.setdefault(encounter_id, []).append(waiter)
        self.schedule(encounter_id)
        await asyncio.wait([waiter.timer])
        return waiter.board_id

    async def find_unpublished(self) -> None:
        """Find the fights that the last run left unpublished, for the next `retry_due` to queue.

        Call this at start-up, before anyone can act.
        """
        self._interrupted = set(await self._service.boards.list_outdated())
        self._retry_at = dict.fromkeys(self._interrupted, 0)

    def retry_due(self) -> None:
        """Queue the fights whose time to be tried again has come. The bot calls this on every tick of its clock."""
        now = self._service.clock()
        due = [encounter_id for encounter_id, retry_at in self._retry_at.items() if retry_at <= now]
        for encounter_id in due:
            del self._retry_at[encounter_id]
            self.schedule(encounter_id)

    def retry_blocked(self, guild_id: int) -> None:
        """Queue a server's fights that the bot was not allowed to post, because its permissions may have changed."""
        for encounter_id in self._blocked.pop(guild_id, ()):
            self.schedule(encounter_id)

    async def abandon_channel(self, guild_id: int, channel_id: int) -> None:
        """End the fight in a channel that has been deleted, if it has one, and post nothing more for it."""
        with suppress(StorageError):
            for encounter_row in await self._service.encounters.list_rows_in_channel(guild_id, channel_id):
                await self._abandon(encounter_row)
            await self._service.parties.forget_channel(guild_id, channel_id)

    async def stop(self, max_seconds: float) -> None:
        """Publish what is waiting, for at most `max_seconds`. The next run finds whatever is left."""
        await self._backlog.finish(max_seconds)

    async def _try_to_publish(self, encounter_id: int) -> None:
        """Make one pass over a fight, and deal with its failure. The backlog calls this."""
        followup = self._followups.pop(encounter_id, None)
        self._retry_at.pop(encounter_id, None)
        # Whoever starts to wait during this pass has a step that it may not have read, and waits for the next.
        waiters = self._board_waiters.pop(encounter_id, [])
        board_id = 0
        encounter_row = None
        try:
            if unposted := await self._service.encounters.get_unposted(encounter_id):
                encounter, steps, board_row = unposted
                encounter_row = encounter.row
                board_id = await self._publish(encounter, steps, board_row, followup)
            self._failure_counts.pop(encounter_id, None)
        except (StorageError, *REQUEST_ERRORS) as error:
            self._interrupted.add(encounter_id)
            level = logging.ERROR if error_code(error) in INVALID_MESSAGE else logging.WARNING
            log.log(level, "Encounter %s was not published: %r", encounter_id, error.__cause__ or error)
            if encounter_row is None or is_transient(error):
                self._retry_later(encounter_id, min_seconds=getattr(error, "retry_after", 0))
            elif error_code(error) in CHANNEL_GONE:
                await self._abandon(encounter_row)
            else:
                await self._block(encounter_row, followup, advice_for(error) or _SEE_LOG)
        except Exception:
            log.exception("Encounter %s was not published.", encounter_id)
        finally:
            for waiter in waiters:
                waiter.board_id = board_id
                waiter.timer.cancel()

    async def _publish(
        self, encounter: Encounter, steps: list[StepRow], board_row: BoardRow, followup: _Followup | None
    ) -> int:
        """Post a fight's unposted steps, its calls, any reminder and its board, and return the board's message id.

        If the bot may not post in the channel, the result is 0.
        """
        encounter_row = encounter.row
        permissions, channel = look_up_permissions(self._client, encounter_row.guild, encounter_row.channel)
        if missing := describe_missing_permissions(permissions, channel):
            await self._block(encounter_row, followup, f"I need {missing} here.")
            return 0
        note_post = partial(self.note_post, encounter_row.id)

        def permissions_in(channel_id: int) -> discord.Permissions:
            return look_up_permissions(self._client, encounter_row.guild, channel_id)[0]

        publish_pass = PublishPass(
            self._service, self.channels, self.names, encounter, permissions, board_row, note_post, permissions_in
        )
        await publish_pass.post_steps(steps)
        await CallPublisher(publish_pass, was_interrupted=encounter_row.id in self._interrupted).publish()
        if encounter_row.id in self._due_reminder:
            await publish_pass.post_reminder()
            self._due_reminder.discard(encounter_row.id)
        is_up_to_date = await publish_pass.update_board(
            self._newest_posts.get(encounter_row.id, 0), was_interrupted=encounter_row.id in self._interrupted
        )
        board_id = publish_pass.board_row.message or 0
        if board_id > self._newest_posts.get(encounter_row.id, 0):
            self._newest_posts.pop(encounter_row.id, None)
        if publish_pass.board_refusal:
            advice = advice_for(publish_pass.board_refusal) or _SEE_LOG
            await self._warn(followup, f"That is done, but Discord would take only part of the board. {advice}")
        if not is_up_to_date:
            self.schedule(encounter_row.id)
        self._interrupted.discard(encounter_row.id)
        return board_id

    def _retry_later(self, encounter_id: int, *, min_seconds: float = 0) -> None:
        """Set the time of a fight's next try. The wait starts at one second, and doubles with each failure in a row."""
        earlier_failures = self._failure_counts.get(encounter_id, 0)
        self._failure_counts[encounter_id] = earlier_failures + 1
        backoff = min(2**earlier_failures, _MAX_RETRY_SECONDS)
        self._retry_at[encounter_id] = self._service.clock() + max(min_seconds, backoff)

    async def _block(self, encounter_row: EncounterRow, followup: _Followup | None, advice: str) -> None:
        """Set a fight aside for `retry_blocked`, and tell whoever acted last why, if they can still be reached."""
        self._blocked[encounter_row.guild].add(encounter_row.id)
        await self._warn(followup, f"That is done, but I cannot keep the board here. {advice}")

    async def _warn(self, followup: _Followup | None, text: str) -> None:
        """Tell whoever acted last something in private, if they can still be reached."""
        if followup and self._service.clock() < followup.expires_at:
            post = Post(content=text)
            webhook = discord.Webhook.partial(followup.application_id, followup.token, client=self._client)
            # discord.py lets only an application's webhook send a private message.
            webhook.type = discord.WebhookType.application
            with suppress(*REQUEST_ERRORS):
                await webhook.send(**post.to_kwargs(discord.Permissions.none()), ephemeral=True)

    async def _abandon(self, encounter_row: EncounterRow) -> None:
        """End a fight whose channel is gone, and record that nothing more is to be posted for it.

        Ending it writes the characters' wounds back to their sheets, and frees its place in the server's limit.
        """
        encounters = self._service.encounters
        with suppress(StorageError):
            try:
                await encounters.act(Caller.referee(encounter_row), End())
            except UnreadableFight as error:
                if not encounter_row.is_party:
                    await encounters.close_unreadable(error)
            except StorageError:
                self._retry_later(encounter_row.id)
                return
            except Refusal:
                pass  # It has ended already, or it is a party between fights.
            await self._service.boards.abandon(encounter_row.id)
        self._interrupted.discard(encounter_row.id)
        self._failure_counts.pop(encounter_row.id, None)
        self._newest_posts.pop(encounter_row.id, None)
