"""What Discord's errors mean for us."""

import asyncio

import aiohttp
import discord

NETWORK = (aiohttp.ClientError, OSError, asyncio.TimeoutError)
# Every way in which a request to Discord can fail.
REQUEST_ERRORS = (discord.HTTPException, discord.RateLimited, *NETWORK)

ALREADY_ANSWERED = 40060
TOO_LATE = (10062, 10015, 50027)
CHANNEL_GONE = (10003, 10004)
# Deleted, in an archived thread, or edited too often: a new message cures each.
POST_ANEW = (10008, 50083, 30046)
DMS_CLOSED = (50007, 50278)
OUR_BUG = (50035, 50006, 40005)
AUTOMOD = 200000

_CAUSES = {
    50001: "I have no access here. Grant me View Channel; add me to a private thread, or grant Connect in voice chat.",
    50013: "I lack a permission. Grant me Send Messages (in Threads, for a thread), Embed Links and Attach Files.",
    160005: "This thread is locked. Unlock it, or grant me Manage Threads.",
    160006: "This server has too many active threads to reopen this one. Close some.",
    40058: "A forum takes no messages. Play in one of its posts.",
    AUTOMOD: "This server's AutoMod blocked it. Change the name or words that it objects to, or exempt me.",
}


def code_of(error: BaseException) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_transient(error: BaseException) -> bool:
    """Worth trying again later. Discord blocks a host that keeps sending what it has refused."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429


def cause_of(error: BaseException) -> str:
    """What a member can do about it; empty if nothing."""
    return _CAUSES.get(code_of(error), "")
