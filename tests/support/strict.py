"""A table that fails the test on anything that would go wrong on Discord."""

import logging
import re
from contextlib import ExitStack, suppress
from copy import deepcopy
from unittest.mock import patch

from simcord.http import router

from bot.practice import Control, Table, interactions
from tests.support.limits import mention_violations
from tests.support.strict_api import RESPONSE_SECONDS, StrictApi, typed_options


class Violation(AssertionError):
    """The bot did something that Discord would reject, or that a member should never see."""


class _ErrorCollector(logging.Handler):
    """Gathers the text of everything that is logged at the level ERROR or above."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.texts = []

    def emit(self, record):
        self.texts.append(self.format(record))


class StrictTable(Table):
    """A `Table` that raises `Violation` from the call during which the bot broke a rule.

    The bot must keep to Discord's limits, answer every interaction and log no error. It must also never show in public
    any word that the test has added to the set `secrets`.

    Errors that a careful bot can meet (an archived thread, a lost permission) go to the bot as Discord's own codes,
    and fail the test only if it then logs an error or leaves a member unanswered.
    """

    def __init__(self, make_bot, *, patience=10, **options):
        super().__init__(make_bot, patience=patience, **options)
        self.secrets = set()
        self._api = StrictApi(self.discord)
        self._logged_errors = _ErrorCollector()
        self._expected_errors = None  # This becomes a list once errors are allowed.
        self._allow_unanswered = False
        self._option_texts = {}  # The values typed into each interaction, by its id.
        self._last_delivery = None
        self._cleanup = ExitStack()

    async def __aenter__(self):
        with ExitStack() as cleanup:
            cleanup.enter_context(patch.object(router, "dispatch", self._api.dispatch))
            logging.getLogger().addHandler(self._logged_errors)
            cleanup.callback(logging.getLogger().removeHandler, self._logged_errors)
            try:
                await super().__aenter__()
            finally:
                # discord.py's own error for a refused tree does not say what is wrong.
                self._raise_violations(deliveries=[], messages=[])
            self._cleanup = cleanup.pop_all()
        return self

    async def __aexit__(self, exc_type, *exc_info):
        with self._cleanup:
            await super().__aexit__(exc_type, *exc_info)
        if exc_type is None:
            self._raise_violations(deliveries=[], messages=self._unreported)

    def expect_errors(self, *, unanswered=False):
        """Allow errors to be logged from here on, and return the list that will gather their text.

        With `unanswered`, the bot may leave an interaction without an answer too.
        """
        self._allow_unanswered = unanswered
        self._expected_errors = []
        return self._expected_errors

    def fail(self, method, path, *, status=500, code=0, times=1):
        """Make the bot's next requests fail with this HTTP status and this Discord error code.

        `path` is a pattern such as `/channels/*/messages`. With `times=None` they fail for good.
        """
        self.runner.inject_error(method, path, status=status, code=code, message="Injected", times=times)

    @property
    def blocked_words(self):
        """A dictionary from each word that Discord refuses in a message to the error code with which it does."""
        return self._api.blocked_words

    def close_dms(self, member):
        """Make every DM to a member fail, as it does when they allow none from the server."""
        self.fail("POST", f"/channels/{self.dm(member)}/messages", status=403, code=50007, times=None)

    @property
    def requests(self):
        """Every request that has reached simcord, as `METHOD /path`."""
        return [f"{request.method} {request.path}" for request in self.discord.http_requests]

    async def together(self, *inputs):
        """Send several interactions at the same instant, and return their outcomes in the same order.

        Each input is a tuple: (member, line), (member, line, channel) or (member, control).
        """
        return await self._send([self._prepare(*arguments).register(self) for arguments in inputs])

    async def double_click(self, member, label, channel=None):
        """Press a control twice before the bot can answer, and return both outcomes."""
        click = (member, self.control(member, label, channel))
        return await self.together(click, click)

    async def stale_click(self, member, control):
        """Press a control that was saved from `control()`, with its message as it was then."""
        (outcome,) = await self.together((member, control))
        return outcome

    async def repeat_last_interaction(self, *, answered=True):
        """Deliver the last interaction again, with the same id, and return the outcome.

        With `answered=False`, Discord behaves as if it never got the first answer.
        """
        record, payload = self._last_delivery
        record.responded = answered
        record.initial_response_deadline = self.discord.iso_after(RESPONSE_SECONDS)
        (outcome,) = await self._send([(record, deepcopy(payload))])
        return outcome

    async def type_late(self, member, line, seconds):
        """Type a line that reaches the bot so many seconds later, as after a gateway resume, and return the outcome."""
        record, payload = self._prepare(member, line).register(self)
        await self.advance(seconds)
        (outcome,) = await self._send([(record, payload)])
        return outcome

    async def type_as_guest(self, member, line, files=None):
        """Type a line at the bot as a user-installed app, in a server that it has not joined."""
        guild = next(iter(self.discord.uninvited_guilds), None)
        channel = self.discord.guilds[guild].channel_ids[0] if guild else self.add_guild("Elsewhere", invited=False)
        return await self.type(member, line, channel, files)

    def _prepare(self, member, line_or_control, channel=None):
        """Return the interaction, not yet sent, for typing a line or for pressing a control."""
        if isinstance(line_or_control, Control):
            return interactions.press(self, member, line_or_control)
        return interactions.parse_line(self, member, line_or_control, channel or self.channel, files={})

    async def _deliver(self, deliveries):
        for record, payload in deliveries:
            self._last_delivery = (record, payload)
            values = [str(option["value"]) for option in typed_options(payload["data"])]
            self._option_texts[record.id] = "\n".join(values)
        messages = await super()._deliver(deliveries)
        self._raise_violations(deliveries, messages)
        return messages

    def _raise_violations(self, deliveries, messages):
        """Check these interactions and messages, and all that was requested or logged since the last check."""
        violations = list(self._api.violations)
        self._api.violations.clear()
        errors = list(self._logged_errors.texts)
        self._logged_errors.texts.clear()
        if self._expected_errors is None:
            violations.extend(f"an error was logged: {text}" for text in errors)
        else:
            self._expected_errors.extend(errors)
        for record, payload in deliveries:
            is_dead = not record.responded and record.initial_response_deadline <= self.discord.now_iso()
            if self._is_unanswered(record) and not is_dead and not self._allow_unanswered:
                name = payload["data"].get("name") or payload["data"]["custom_id"]
                violations.append(f"{name} is still thinking" if record.responded else f"{name} is unanswered")
        for message in messages:
            violations.extend(mention_violations(message))
            if message.only_for is None:
                violations.extend(self._leaks(message))
        if violations:
            raise Violation("\n".join(violations))

    def _leaks(self, message):
        """Yield a sentence for each way in which a public message gives away one of the `secrets`."""
        parts = [message.text, *(f"{control.custom_id} {control.value}" for control in message.controls)]
        for content in message.files.values():
            with suppress(UnicodeDecodeError):
                parts.append(content.decode())
        # A backslash that escapes Markdown would hide a secret from the search, but not from a reader.
        readable_text = "\n".join(parts).replace("\\", "")
        for secret in self.secrets:
            # This is like \b on each side, except that an underscore ends a word too.
            whole_word = re.compile(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", re.IGNORECASE)
            if whole_word.search(readable_text):
                yield f"the secret {secret} shows in public: {message.text}"
            # Anyone can tap "used /command" above a reply to read the options.
            if whole_word.search(self._option_texts.get(message.interaction, "")):
                yield f"a public reply gives away a command's options, which hold the secret {secret}"
