"""Sorts the ways in which a request to Discord can fail by what the bot should do about them."""

import asyncio
from enum import IntEnum
from http import HTTPStatus

import aiohttp
import discord

# Every way in which a request to Discord can fail. The last three are failures of the network.
REQUEST_ERRORS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError, asyncio.TimeoutError)


class ErrorCode(IntEnum):
    """Those of Discord's JSON error codes that the bot acts on."""

    UNKNOWN_CHANNEL = 10003
    UNKNOWN_GUILD = 10004
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_WEBHOOK = 10015
    UNKNOWN_INTERACTION = 10062
    TOO_MANY_EDITS = 30046
    REQUEST_TOO_LARGE = 40005
    CHANNEL_IS_FORUM = 40058
    ALREADY_ACKNOWLEDGED = 40060
    MISSING_ACCESS = 50001
    EMPTY_MESSAGE = 50006
    CANNOT_MESSAGE_USER = 50007
    MISSING_PERMISSIONS = 50013
    INVALID_WEBHOOK_TOKEN = 50027
    INVALID_FORM_BODY = 50035
    THREAD_ARCHIVED = 50083
    NO_MUTUAL_GUILDS = 50278
    THREAD_LOCKED = 160005
    TOO_MANY_ACTIVE_THREADS = 160006
    BLOCKED_BY_AUTOMOD = 200000
    BLOCKED_AS_HARMFUL_LINK = 240000


# The interaction was answered too late, and nothing more can be sent through it.
INTERACTION_EXPIRED = (ErrorCode.UNKNOWN_INTERACTION, ErrorCode.UNKNOWN_WEBHOOK, ErrorCode.INVALID_WEBHOOK_TOKEN)
# The channel, or its whole server, is gone.
CHANNEL_GONE = (ErrorCode.UNKNOWN_CHANNEL, ErrorCode.UNKNOWN_GUILD)
# The message cannot be edited, but a new one can be sent in its place.
CANNOT_EDIT = (ErrorCode.UNKNOWN_MESSAGE, ErrorCode.THREAD_ARCHIVED, ErrorCode.TOO_MANY_EDITS)
# The member takes no direct messages from the bot.
DMS_CLOSED = (ErrorCode.CANNOT_MESSAGE_USER, ErrorCode.NO_MUTUAL_GUILDS)
# The bot built a message that Discord can never accept, which is a bug in the bot.
INVALID_MESSAGE = (ErrorCode.INVALID_FORM_BODY, ErrorCode.EMPTY_MESSAGE, ErrorCode.REQUEST_TOO_LARGE)
# The bot may not post in the channel, whatever the message says.
_CHANNEL_CLOSED = (
    *CHANNEL_GONE,
    ErrorCode.MISSING_ACCESS,
    ErrorCode.MISSING_PERMISSIONS,
    ErrorCode.CHANNEL_IS_FORUM,
    ErrorCode.THREAD_LOCKED,
    ErrorCode.TOO_MANY_ACTIVE_THREADS,
)

_ADVICE: dict[int, str] = {
    ErrorCode.MISSING_ACCESS: (
        "I have no access here. Grant me View Channel; add me to a private thread, or grant Connect in voice chat."
    ),
    ErrorCode.MISSING_PERMISSIONS: (
        "I lack a permission. Grant me Send Messages (in Threads, for a thread), Embed Links and Attach Files."
    ),
    ErrorCode.THREAD_LOCKED: "This thread is locked. Unlock it, or grant me Manage Threads.",
    ErrorCode.TOO_MANY_ACTIVE_THREADS: "This server has too many active threads to reopen this one. Close some.",
    ErrorCode.CHANNEL_IS_FORUM: "A forum takes no messages. Play in one of its posts.",
    ErrorCode.BLOCKED_BY_AUTOMOD: (
        "This server's AutoMod blocked it. Change the name or words that it objects to, or exempt me."
    ),
    ErrorCode.BLOCKED_AS_HARMFUL_LINK: "Discord took part of it for a harmful link. Change that name or those words.",
}


def error_code(error: BaseException) -> int:
    """Return Discord's JSON code for the error, or 0 if it has none."""
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_transient(error: BaseException) -> bool:
    """Return whether the request is worth trying again later.

    Any other request must not be repeated, since Discord blocks a host that keeps sending what it has refused.
    """
    if not isinstance(error, discord.HTTPException):
        return True
    return error.status >= HTTPStatus.INTERNAL_SERVER_ERROR or error.status == HTTPStatus.TOO_MANY_REQUESTS


def is_content_refusal(error: BaseException) -> bool:
    """Return whether Discord may have refused a message for what it holds, so that a plainer one could get through.

    Discord adds filters from time to time, so any refusal counts that is not known to have another cause.
    """
    if not isinstance(error, discord.HTTPException) or is_transient(error):
        return False
    return error.status != HTTPStatus.UNAUTHORIZED and error.code not in (*_CHANNEL_CLOSED, *CANNOT_EDIT)


def advice_for(error: BaseException) -> str:
    """Return what a member can do about the error, or "" if there is nothing."""
    return _ADVICE.get(error_code(error), "")
