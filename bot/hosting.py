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
from bot.private_apis import take_over_rate_limit_sweep
from bot.rules.refusal import Refusal
from bot.settings import Settings
from bot.store.database import StorageError

log = logging.getLogger(__name__)

_NO_TOKEN = "There is no DISCORD_TOKEN: put the bot's token in .env or the environment (docs/hosting.md has the steps)."
_NOT_A_TOKEN = "DISCORD_TOKEN does not look like a bot's token: copy it from the Developer Portal's Bot page."
_TOKEN_REFUSED = "Discord refused DISCORD_TOKEN: reset it on the Developer Portal's Bot page, and paste the new one."
_SHARDS_REFUSED = "Discord refused the number of shards. Unset HEXMARSHAL_SHARDS, and it will choose."
# The gateway's close codes that no restart would cure, each with what to tell the host.
_FATAL_CLOSE_CODES = {4004: _TOKEN_REFUSED, 4010: _SHARDS_REFUSED, 4011: _SHARDS_REFUSED}
# The bot does not connect with fewer than this left of the session starts that Discord allows it in a day.
_MIN_SESSION_STARTS = 50
_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.=-]+")
_YOUNG_COLLECTION_SECONDS = 0.2  # the time between garbage collections of young objects
_YOUNG_COLLECTIONS_PER_FULL = 300  # which makes a full collection about once a minute


class Unreachable(Exception):
    """Discord or the database cannot be reached. Unlike bad settings, this may clear up by itself."""


class _RedactingFormatter(logging.Formatter):
    """A log formatter that blanks out the bot's token and the tokens of interactions."""

    def __init__(self, token: str) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = _INTERACTION_TOKEN.sub(r"\1[token]", super().format(record))
        return text.replace(self._token, "[token]") if self._token else text


def start_logging(settings: Settings, level: str = "") -> None:
    """Log to standard error, with tokens blanked out. `level` overrides the level in the settings."""
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter(settings.token.get_secret_value()))
    logging.basicConfig(level=(level or settings.log).upper(), handlers=[handler], force=True)
    # At debug these would log whole payloads, with members' words and interaction tokens.
    for name in ("discord", "aiosqlite", "PIL"):
        logging.getLogger(name).setLevel(max(logging.INFO, logging.getLogger().level))
    # The bot uses neither voice nor prefix commands, so discord.py's warnings about them would only mislead.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("discord.ext.commands.bot").setLevel(logging.ERROR)


def application_id(settings: Settings) -> int:
    """Return the application's id, which is the first of the token's three parts, in base 64."""
    token = settings.token.get_secret_value()
    if not token:
        raise Refusal(_NO_TOKEN)
    with suppress(ValueError):
        encoded_id, _, _ = token.split(".")
        padding = "=" * (-len(encoded_id) % 4)  # A token leaves out the padding to a multiple of four.
        return int(base64.urlsafe_b64decode(encoded_id + padding))
    raise Refusal(_NOT_A_TOKEN)


@contextmanager
def explain_errors() -> Iterator[None]:
    """Turn a failure to start or connect into a `Refusal` if the host must mend it, or else into `Unreachable`."""
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(_TOKEN_REFUSED) from None
    except discord.app_commands.CommandSyncFailure as error:
        raise Refusal(
            f"Discord refused the commands. Check that User Install is ticked on the Developer Portal's Installation "
            f"page. It said: {error}"
        ) from None
    except StorageError as error:
        raise Unreachable(f"The database cannot be used just now. {error.__cause__ or error}") from None
    except (discord.GatewayNotFound, discord.ConnectionClosed, *REQUEST_ERRORS) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code in _FATAL_CLOSE_CODES:
            raise Refusal(_FATAL_CLOSE_CODES[error.code]) from None
        raise Unreachable(f"Cannot reach Discord ({error}). Check this machine's network, then try again.") from None


def require_token(settings: Settings) -> str:
    """Return the bot's token, refusing one that is missing or could not be sent in an HTTP header."""
    token = settings.token.get_secret_value()
    if not token:
        raise Refusal(_NO_TOKEN)
    if not token.isascii() or not token.isprintable():
        raise Refusal(_NOT_A_TOKEN)
    return token


async def _connect(bot: Hexmarshal, token: str) -> None:
    """Log in, and stay connected to the gateway until the bot is closed or the connection fails for good."""
    await bot.login(token)
    # Discord resets the token of a bot that connects too often in a day, as one that is restarted in a loop would.
    while (limits := await bot.fetch_session_start_limits()).remaining < _MIN_SESSION_STARTS:
        seconds = min(limits.reset_after / 1000 + 1, 3600)
        log.error("The bot has been started too often today. To keep its token, it waits %.0f s.", seconds)
        await asyncio.sleep(seconds)
    tuning = asyncio.create_task(_tune_runtime(bot))
    try:
        await bot.connect()
    finally:
        tuning.cancel()


async def _tune_runtime(bot: Hexmarshal) -> None:
    """Keep the interpreter and discord.py from stalling replies in thousands of servers. This runs until cancelled."""
    # The thread that draws maps would keep the GIL for 5 ms each time the event loop let go of it.
    sys.setswitchinterval(0.001)
    await bot.wait_until_ready()
    # The code and the list of servers are here to stay, so the collector need not search them again and again.
    gc.collect()
    gc.freeze()
    # The collector is set off by the count of new objects less freed ones. Fights passing through a full cache cancel
    # out, so by itself it would run seldom and take long. The loop below runs it on a timer instead.
    gc.set_threshold(5000, 10, 10**6)
    sweep_rate_limits = take_over_rate_limit_sweep(bot)
    while True:
        for _ in range(_YOUNG_COLLECTIONS_PER_FULL):
            await asyncio.sleep(_YOUNG_COLLECTION_SECONDS)
            gc.collect(generation=1)
        sweep_rate_limits()
        gc.collect()


async def run(settings: Settings) -> None:
    """Run the bot until it gets SIGINT or SIGTERM, and then let what is in flight finish."""
    token = require_token(settings)
    bot = Hexmarshal(settings)
    stop = asyncio.Event()
    # Windows has no such handlers. There Ctrl-C cancels this task, which unwinds the same way.
    with suppress(NotImplementedError):
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop_signal, stop.set)
    with explain_errors():
        async with bot:
            # Before Discord hears from us, so that a second process never gets as far as logging in.
            await bot.service.open()
            bot.service.workers.warm_up()
            connection = asyncio.create_task(_connect(bot, token))
            stopping = asyncio.create_task(stop.wait())
            await asyncio.wait((connection, stopping), return_when=asyncio.FIRST_COMPLETED)
            stopping.cancel()
            if connection.done():
                connection.result()  # This raises whatever ended the connection.
            connection.cancel()  # The shards go on listening, so that those who act now are told to wait.
            log.info("Stopping, once what is in flight has finished.")
            await bot.shut_down()
