"""Every use that the bot makes of a private or undocumented part of a library.

Any release of the library may change these parts, so `tests/test_private_apis.py` checks each against the installed
one. It also checks that no other module reaches for a name with a leading underscore. The one exception is
`bot/practice/sim.py`, which adapts the simulated Discord and takes no part in hosting.
"""

from collections.abc import Callable
from typing import Any

import discord
from discord.webhook.async_ import async_context

_GUILDS_PER_PAGE = 200  # the most that Discord returns for one request


def take_over_rate_limit_sweep(client: discord.Client) -> Callable[[], None]:
    """Stop discord.py from sweeping out its expired rate limits, and return a function that does one sweep.

    The caller must call that function now and then, or the rate limits will pile up.

    discord.py keeps a rate limit for each route and channel that it has used in the last five minutes, and looks
    through them all whenever it adds one. With 10,000 of them, that holds the event loop for 2 ms on every request to
    another channel, against 0.003 ms without the sweep. That is nearly as much as a whole action costs, and discord.py
    has no setting for it.
    """
    sweep = client.http._try_clear_expired_ratelimits
    client.http._try_clear_expired_ratelimits = lambda: None  # type: ignore[method-assign]
    return sweep


async def fetch_guild_permissions(client: discord.Client) -> list[tuple[str, discord.Permissions]]:
    """Return the name of each server that the bot is in, with the bot's permissions there.

    Discord sends the permissions with the list of servers, but `Client.fetch_guilds` drops them, so this goes through
    the undocumented `Client.http`. The documented way would take two more requests for each server, for its roles and
    for the bot's member, where this takes one for every 200 servers.
    """
    page = await client.http.get_guilds(_GUILDS_PER_PAGE, with_counts=False)
    guilds = list(page)
    while len(page) == _GUILDS_PER_PAGE:
        page = await client.http.get_guilds(_GUILDS_PER_PAGE, after=page[-1]["id"], with_counts=False)
        guilds.extend(page)
    return [(guild["name"], discord.Permissions(int(guild.get("permissions", 0)))) for guild in guilds]


def attachment_from(interaction: discord.Interaction, payload: Any) -> discord.Attachment:
    """Return a file that was uploaded in a form, given its entry in the interaction's `resolved` data.

    discord.py makes one only for a form that it keeps in memory, which would not outlive a restart.
    """
    return discord.Attachment(data=payload, state=interaction._state)


async def delete_initial_response(webhook: discord.Webhook) -> None:
    """Delete the initial response of the interaction whose application id and token the webhook holds.

    The documented way is a method of the `Interaction`, which would then have to be kept in memory, with the whole of
    its message and its member. This makes the same request through discord.py's undocumented webhook adapter.
    """
    assert webhook.token
    await async_context.get().delete_original_interaction_response(webhook.id, webhook.token, session=webhook.session)


async def edit_initial_response(webhook: discord.Webhook, view: discord.ui.View) -> None:
    """Set the controls of an interaction's initial response, in the way of `delete_initial_response`."""
    assert webhook.token
    await async_context.get().edit_original_interaction_response(
        webhook.id, webhook.token, session=webhook.session, payload={"components": view.to_components()}
    )
