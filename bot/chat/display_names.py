"""Puts names in place of the mentions in embeds.

Discord's client shows a mention in an embed as a raw id unless it happens to have that user cached. So whoever builds
a post writes `<@id>` or `<@&id>` as usual, and `DisplayNames.fill_in` rewrites it just before it is sent. Mentions in a
post's content are left alone: those always show as names, and they are what pings.

No names are stored. They are learnt from interactions and held in memory, and a member who has not been heard from
since the bot started is called by their part in the fight.

Every post passes through here on its way out, so this is also where it is given the ids for `command_mentions`.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import discord
from cachetools import LRUCache

from bot.chat.command_mentions import KnownCommands
from bot.chat.markup import escape
from bot.chat.post import Post
from bot.rules import telling
from bot.rules.api import AnyFight
from bot.rules.state import NOBODY
from bot.rules.text import clean_line, truncate

_MAX_NAMES = 20_000
# These two are Discord's own limits, which `post` stays under.
_DISCORD_DESCRIPTION_CHARS = 4096
_DISCORD_TOTAL_CHARS = 6000
# An escaped character and code are matched only to be passed over, since a mention there is a member's own text.
_MENTION = re.compile(r"\\.|```.*?```|`[^`]+`|<@(?P<kind>[!&]?)(?P<id>\d{1,20})>", re.DOTALL)
# The ways to describe a member that begin with a capital letter only at the start of a sentence.
_ERASED_MEMBER = "A former member"
_UNKNOWN_MEMBER = "A member"
_COMMON_NOUNS = ("The DN", _UNKNOWN_MEMBER, _ERASED_MEMBER)
_MID_SENTENCE = re.compile(r"(?:[\w,;] |\()\Z")


class DisplayNames:
    """What the members who have lately used the bot are called, in each server. The bot has one."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self.commands = KnownCommands()
        self._names: LRUCache[tuple[int, int], str] = LRUCache(maxsize=_MAX_NAMES)  # by server and member

    def learn(self, interaction: discord.Interaction) -> None:
        """Remember the names of an interaction's sender, and of any members that its options name."""
        guild = interaction.guild_id or 0
        self._names[guild, interaction.user.id] = interaction.user.display_name
        data: dict[str, Any] = dict(interaction.data or {})
        resolved = data.get("resolved", {})
        for user_id, user in resolved.get("users", {}).items():
            nickname = resolved.get("members", {}).get(user_id, {}).get("nick")
            self._names[guild, int(user_id)] = nickname or user.get("global_name") or user["username"]

    def forget(self, user: int) -> None:
        """Forget what a member is called, in every server."""
        for guild, member in list(self._names):
            if member == user:
                del self._names[guild, member]

    def needs_fight(self, post: Post, guild: int) -> bool:
        """Return whether the post's embeds mention a member whose name is not known."""
        return any(
            match["id"] and match["kind"] != "&" and (guild, int(match["id"])) not in self._names
            for embed in post.embeds
            for text in _texts_of(embed)
            for match in _MENTION.finditer(text)
        )

    def fill_in(self, post: Post, guild: int, fight: AnyFight | None) -> Post:
        """Return the post with a name for each mention in its embeds, and with the ids of the server's commands.

        `fight` is the channel's, if it has one.
        """
        post = replace(post, command_ids=self.commands.ids_in(guild))
        if not any("<@" in text for embed in post.embeds for text in _texts_of(embed)):
            return post

        def full_name(match: re.Match[str]) -> str:
            return self._describe(match, guild, fight) if match["id"] else match.group()

        def short_name(match: re.Match[str]) -> str:
            return truncate(full_name(match), len(match.group()))

        embeds = [_rewrite(embed, full_name) for embed in post.embeds]
        if not _fit_in_message(embeds):
            # The post was measured with its mentions, so names that are no longer than those are sure to fit.
            embeds = [_rewrite(embed, short_name) for embed in post.embeds]
        return replace(post, embeds=embeds)

    def _describe(self, mention: re.Match[str], guild: int, fight: AnyFight | None) -> str:
        """Return the Markdown that stands for one mention."""
        target = int(mention["id"])
        if mention["kind"] == "&":
            server = self._client.get_guild(guild)
            role = server.get_role(target) if server else None
            return escape(f"@{clean_line(role.name)}") if role else "a role that I cannot find"
        # The @ sets a member apart from a fighter, and from the DN, whatever they call themselves.
        if name := clean_line(self._names.get((guild, target), "")):
            return escape(f"@{name}")
        if target == NOBODY:
            part = _ERASED_MEMBER
        elif fight:
            part = telling.describe_member(fight, target)
        else:
            part = _UNKNOWN_MEMBER
        text_before = mention.string[max(0, mention.start() - 2) : mention.start()]
        if part in _COMMON_NOUNS and _MID_SENTENCE.search(text_before):
            part = part[0].lower() + part[1:]
        return escape(part)


def _texts_of(embed: discord.Embed) -> list[str]:
    """Return the parts of an embed in which Discord reads mentions."""
    return [embed.description or "", *(field.value or "" for field in embed.fields)]


def _rewrite(embed: discord.Embed, name_for: Callable[[re.Match[str]], str]) -> discord.Embed:
    """Return a copy of the embed, with each match of `_MENTION` replaced."""
    data = embed.to_dict()
    if "description" in data:
        data["description"] = _MENTION.sub(name_for, data["description"])
    if "fields" in data:
        data["fields"] = [{**field, "value": _MENTION.sub(name_for, field["value"])} for field in data["fields"]]
    return discord.Embed.from_dict(data)


def _fit_in_message(embeds: list[discord.Embed]) -> bool:
    """Return whether Discord would take these embeds, even if it counts an emoji as two characters."""
    text = "".join(text for embed in embeds for text in _texts_of(embed))
    wide_chars = len(text.encode("utf-16-le", "replace")) // 2 - len(text)
    longest = max(len(embed.description or "") for embed in embeds)
    total = sum(map(len, embeds))
    return longest + wide_chars <= _DISCORD_DESCRIPTION_CHARS and total + wide_chars <= _DISCORD_TOTAL_CHARS
