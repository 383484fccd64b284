"""A table that fails the test on anything that would go wrong on Discord."""

import logging
import re
from contextlib import ExitStack, suppress
from copy import deepcopy
from unittest.mock import patch

from simcord.http import router

from bot.practice import Control, Table, acts
from tests.support.gate import Gate, typed_options


class Violation(AssertionError):
    pass


class _Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.texts = []

    def emit(self, record):
        self.texts.append(self.format(record))


class StrictTable(Table):
    """Raises `Violation` from the call during which the bot broke a rule.

    Errors that a careful bot can meet (an archived thread, a lost permission) go to the bot as Discord's own codes,
    and fail the test only if it then logs an error or leaves a member unanswered.
    """

    def __init__(self, make_bot, *, patience=10, **options):
        super().__init__(make_bot, patience=patience, **options)
        self.secrets = set()
        self._gate = Gate(self.discord)
        self._log = _Errors()
        self._expected = None
        self._silence = False
        self._typed = {}
        self._last = None
        self._undo = ExitStack()

    async def __aenter__(self):
        with ExitStack() as undo:
            undo.enter_context(patch.object(router, "dispatch", self._gate.dispatch))
            logging.getLogger().addHandler(self._log)
            undo.callback(logging.getLogger().removeHandler, self._log)
            try:
                await super().__aenter__()
            finally:
                # discord.py's own error for a refused tree does not say what is wrong.
                self._check([], [])
            self._undo = undo.pop_all()
        return self

    async def __aexit__(self, kind, *error):
        with self._undo:
            await super().__aexit__(kind, *error)
        if kind is None:
            self._check([], self._seen)

    def expect_errors(self, *, unanswered=False):
        """Allow ERROR logs from now on, and silence too if `unanswered`. Returns the list that gathers their text."""
        self._silence = unanswered
        self._expected = []
        return self._expected

    def fail(self, method, path, *, status=500, code=0, times=1):
        """Make requests fail: `path` is a pattern such as `/channels/*/messages`, and `times=None` is for good."""
        self.stage.inject_error(method, path, status=status, code=code, message="Injected", times=times)

    def close_dms(self, member):
        self.fail("POST", f"/channels/{self.dm(member)}/messages", status=403, code=50007, times=None)

    @property
    def requests(self):
        """Every request that reached simcord, as `METHOD /path`."""
        return [f"{entry.method} {entry.path}" for entry in self.discord.http_requests]

    async def together(self, *moves):
        """Send all at once. A move is (member, line), (member, line, channel) or (member, control)."""
        return await self._send([self._act(*move).open(self) for move in moves])

    async def double_click(self, member, label, channel=None):
        return await self.together(*[(member, self.control(member, label, channel))] * 2)

    async def stale_click(self, member, control):
        """Press a control saved from `control()`, with its message as it was then."""
        return (await self.together((member, control)))[0]

    async def repeat_last_interaction(self, *, answered=True):
        """Deliver it again under the same id. With `answered=False`, Discord never got the first answer."""
        record, payload = self._last
        record.responded = answered
        record.initial_response_deadline = self.discord.iso_after(3)
        return (await self._send([(record, deepcopy(payload))]))[0]

    async def type_as_guest(self, member, line, files=None):
        """Use the bot as a user-installed app, in a server that it has not joined."""
        guild = next(iter(self.discord.uninvited), None)
        channel = self.discord.guilds[guild].channel_ids[0] if guild else self.add_guild("Elsewhere", invited=False)
        return await self.type(member, line, channel, files)

    def _act(self, member, what, channel=None):
        if isinstance(what, Control):
            return acts.press(self, member, what)
        return acts.line(self, member, what, channel or self.channel, {})

    async def _deliver(self, interactions):
        for record, payload in interactions:
            self._last = (record, payload)
            self._typed[record.id] = "\n".join(str(option["value"]) for option in typed_options(payload["data"]))
        seen = await super()._deliver(interactions)
        self._check(interactions, seen)
        return seen

    def _check(self, interactions, seen):
        faults, self._gate.faults = self._gate.faults, []
        errors, self._log.texts = self._log.texts, []
        if self._expected is None:
            faults += [f"an error was logged: {text}" for text in errors]
        else:
            self._expected += errors
        for record, payload in interactions:
            if self._unanswered(record) and not self._silence:
                name = payload["data"].get("name") or payload["data"]["custom_id"]
                faults.append(f"{name} is {'still thinking' if record.responded else 'unanswered'}")
        faults += [leak for message in seen if message.only_for is None for leak in self._leaks(message)]
        if faults:
            raise Violation("\n".join(faults))

    def _leaks(self, message):
        shown = [message.text, *(f"{control.custom_id} {control.value}" for control in message.controls)]
        for content in message.files.values():
            with suppress(UnicodeDecodeError):
                shown.append(content.decode())
        for secret in self.secrets:
            word = re.compile(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", re.IGNORECASE)
            if word.search("\n".join(shown).replace("\\", "")):
                yield f"the secret {secret} shows in public: {message.text}"
            # Anyone can tap "used /command" above a reply to read the options.
            if word.search(self._typed.get(message.interaction, "")):
                yield f"a public reply gives away a command's options, which hold the secret {secret}"
