"""Running on the real Discord: logging, signals, and saying plainly why it would not start."""

import asyncio
import base64
import logging
import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import discord

from bot.app import Hexmarshal
from bot.chat.publisher import NETWORK
from bot.rules.refusal import Refusal
from bot.settings import Settings

NO_TOKEN = "There is no DISCORD_TOKEN: put the bot's token in .env or the environment (docs/hosting.md has the steps)."
_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.=-]+")


class Unreachable(Exception):
    """Discord cannot be reached. Unlike bad settings, this may pass."""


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
    raise Refusal("DISCORD_TOKEN does not look like a bot's token: copy it from the Developer Portal's Bot page.")


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(
            "Discord refused DISCORD_TOKEN: reset it on the Developer Portal's Bot page, and paste the new one."
        ) from None
    except (discord.HTTPException, discord.GatewayNotFound, discord.ConnectionClosed, *NETWORK) as error:
        raise Unreachable(f"Cannot reach Discord ({error}). Check this machine's network, then try again.") from None


def need_token(settings: Settings) -> str:
    token = settings.token.get_secret_value()
    if not token:
        raise Refusal(NO_TOKEN)
    if not token.isascii() or not token.isprintable():
        application_id(settings)
    return token


async def run(settings: Settings) -> None:
    token, bot = need_token(settings), Hexmarshal(settings)
    stop = asyncio.Event()
    # Windows has no such handlers. There Ctrl-C cancels this task, which unwinds the same way.
    with suppress(NotImplementedError):
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with explained():
        async with bot:
            # Before Discord hears from us, so that a second process never gets as far as logging in.
            await bot.service.db.open()
            playing, stopping = asyncio.create_task(bot.start(token)), asyncio.create_task(stop.wait())
            await asyncio.wait((playing, stopping), return_when=asyncio.FIRST_COMPLETED)
            stopping.cancel()
            if playing.done():
                playing.result()
            await bot.rest()
            playing.cancel()
