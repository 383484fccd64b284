"""Running on the real Discord: logging, signals, and saying plainly why it would not start."""

import asyncio
import base64
import gc
import logging
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import discord

from bot.app import Hexmarshal
from bot.chat.errors import REQUEST_ERRORS
from bot.rules.refusal import Refusal
from bot.settings import Settings
from bot.store.database import StorageError

log = logging.getLogger(__name__)

NO_TOKEN = "There is no DISCORD_TOKEN: put the bot's token in .env or the environment (docs/hosting.md has the steps)."
_NOT_A_TOKEN = "DISCORD_TOKEN does not look like a bot's token: copy it from the Developer Portal's Bot page."
_REFUSED = "Discord refused DISCORD_TOKEN: reset it on the Developer Portal's Bot page, and paste the new one."
_SHARDS = "Discord refused the number of shards. Unset HEXMARSHAL_SHARDS, and it will choose."
# The gateway's close codes that no restart would cure.
_CLOSED = {4004: _REFUSED, 4010: _SHARDS, 4011: _SHARDS}
_SPARE_IDENTIFIES = 50
_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.=-]+")


class Unreachable(Exception):
    """Discord or the database cannot be reached. Unlike bad settings, this may pass."""


class _Discreet(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = _INTERACTION_TOKEN.sub(r"\1[token]", super().format(record))
        return text.replace(self._token, "[token]") if self._token else text


def start_logging(settings: Settings, level: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet(settings.token.get_secret_value()))
    logging.basicConfig(level=(level or settings.log).upper(), handlers=[handler], force=True)
    # At debug these would log whole payloads, with members' words and interaction tokens.
    for name in ("discord", "aiosqlite", "PIL"):
        logging.getLogger(name).setLevel(max(logging.INFO, logging.getLogger().level))
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("discord.ext.commands.bot").setLevel(logging.ERROR)


def application_id(settings: Settings) -> int:
    """A bot's token begins with its id."""
    token = settings.token.get_secret_value()
    if not token:
        raise Refusal(NO_TOKEN)
    with suppress(ValueError):
        first, _, _ = token.split(".")
        return int(base64.urlsafe_b64decode(first + "=" * (-len(first) % 4)))
    raise Refusal(_NOT_A_TOKEN)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(_REFUSED) from None
    except discord.app_commands.CommandSyncFailure as error:
        raise Refusal(
            f"Discord refused the commands. Check that User Install is ticked on the Developer Portal's Installation "
            f"page. It said: {error}"
        ) from None
    except StorageError as trouble:
        raise Unreachable(f"The database cannot be used just now. {trouble.__cause__ or trouble}") from None
    except (discord.GatewayNotFound, discord.ConnectionClosed, *REQUEST_ERRORS) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code in _CLOSED:
            raise Refusal(_CLOSED[error.code]) from None
        raise Unreachable(f"Cannot reach Discord ({error}). Check this machine's network, then try again.") from None


def require_token(settings: Settings) -> str:
    token = settings.token.get_secret_value()
    if not token:
        raise Refusal(NO_TOKEN)
    if not token.isascii() or not token.isprintable():
        raise Refusal(_NOT_A_TOKEN)
    return token


async def _play(bot: Hexmarshal, token: str) -> None:
    await bot.login(token)
    # Discord resets the token of a bot that connects too often in a day, as one that is restarted in a loop would.
    while (limits := await bot.fetch_session_start_limits()).remaining < _SPARE_IDENTIFIES:
        seconds = min(limits.reset_after / 1000 + 1, 3600)
        log.error("The bot has been started too often today. To keep its token, it waits %.0f s.", seconds)
        await asyncio.sleep(seconds)
    tuning = asyncio.create_task(_tune_runtime(bot))
    try:
        await bot.connect()
    finally:
        tuning.cancel()


async def _tune_runtime(bot: Hexmarshal) -> None:
    """Cure what stalls replies on a bot in thousands of servers."""
    # The thread that draws maps would keep the GIL for 5 ms each time the event loop let go of it.
    sys.setswitchinterval(0.001)
    await bot.wait_until_ready()
    # The code and the list of servers are here to stay, so the collector need not search them again and again.
    gc.collect()
    gc.freeze()
    # It counts new objects less freed ones. Fights passing through a full cache cancel out, so by itself it would
    # come seldom and stay long.
    gc.set_threshold(5000, 10, 10**6)
    # discord.py sweeps all its rate limits whenever it meets a new channel. Now and then is enough.
    sweep = bot.http._try_clear_expired_ratelimits
    vars(bot.http)[sweep.__name__] = lambda: None
    while True:
        for _ in range(300):
            await asyncio.sleep(0.2)
            gc.collect(1)
        sweep()
        gc.collect()


async def run(settings: Settings) -> None:
    token, bot = require_token(settings), Hexmarshal(settings)
    stop = asyncio.Event()
    # Windows has no such handlers. There Ctrl-C cancels this task, which unwinds the same way.
    with suppress(NotImplementedError):
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with explained():
        async with bot:
            # Before Discord hears from us, so that a second process never gets as far as logging in.
            await bot.service.db.open()
            playing, stopping = asyncio.create_task(_play(bot, token)), asyncio.create_task(stop.wait())
            await asyncio.wait((playing, stopping), return_when=asyncio.FIRST_COMPLETED)
            stopping.cancel()
            if playing.done():
                playing.result()
            playing.cancel()  # The shards go on listening, so that those who act now are told to wait.
            log.info("Stopping, once what is in flight has finished.")
            await bot.rest()
