"""Makes the commands that a message names tappable.

Whoever builds a post writes a command plainly, as in "/encounter end". Just before the post is sent, that becomes
Discord's `</encounter end:id>`, which shows the same words and puts the command in the member's composer when tapped.

A member's own text is left alone, because `escape` puts a backslash before the slash. For a sentence of the bot's own
that needs escaping, such as a refusal or a hint, use `escape_prose` instead.
"""

import re
from collections.abc import Iterable, Mapping

import discord
from discord import app_commands

from bot.rules.dice.markdown import escape

# The id of each slash command by its whole name, such as "encounter end". A subcommand has the id of its group.
CommandIds = Mapping[str, int]

# These are Discord's own limits, which `post` stays under.
_DISCORD_CONTENT_CHARS = 2000
_DISCORD_DESCRIPTION_CHARS = 4096
_DISCORD_FIELD_CHARS = 1024
_DISCORD_TOTAL_CHARS = 6000
# An escaped character and code are matched only to be passed over. A command's name is up to three words long.
_COMMAND = re.compile(r"\\.|```.*?```|`[^`]+`|(?<![^\s(*_~\"“])/(?P<words>[a-z]\w*(?: [a-z]\w*){0,2})", re.DOTALL)
_SLASH_AND_LETTER = re.compile(r"/[a-z]")
# A refusal quotes what a member typed, so a quotation is matched only to be passed over.
_ESCAPED_SLASH = re.compile(r"“[^”]*”|\\(?P<slash>/)(?!/)|\\.")


def escape_prose(text: str) -> str:
    """Escape a sentence of the bot's own, and let the commands that it names outside quotation marks be tappable."""
    escaped = escape(text)
    if "\\/" not in escaped:
        return escaped
    return _ESCAPED_SLASH.sub(lambda match: match["slash"] or match.group(), escaped)


class KnownCommands:
    """The ids that Discord has given to the bot's slash commands. The bot has one, which its command tree fills."""

    def __init__(self) -> None:
        self._ids: dict[int | None, CommandIds] = {None: {}}  # by server, with the global commands under None

    def learn(self, commands: Iterable[app_commands.AppCommand], guild: int | None = None) -> None:
        """Remember all the commands that Discord has for one server, or else all the global ones."""
        ids = {}
        for command in commands:
            if command.type is discord.AppCommandType.chat_input:
                ids.update(dict.fromkeys(_whole_names(command), command.id))
        self._ids[guild] = ids

    def ids_in(self, guild: int) -> CommandIds:
        """Return the commands that can be used in a server. Its own go before global ones of the same name."""
        if guild in self._ids:
            return {**self._ids[None], **self._ids[guild]}
        return self._ids[None]


def _whole_names(command: app_commands.AppCommand | app_commands.AppCommandGroup) -> list[str]:
    """Return the command's name, or those of its subcommands if it has any, since a group cannot be mentioned."""
    subcommands = [option for option in command.options if isinstance(option, app_commands.AppCommandGroup)]
    if not subcommands:
        return [command.name]
    return [f"{command.name} {name}" for subcommand in subcommands for name in _whole_names(subcommand)]


def mention_in_content(content: str, ids: CommandIds) -> str:
    """Return a message's own text with a mention for each command, as far as there is room."""
    return _mention(content, ids, _DISCORD_CONTENT_CHARS - _length(content)) if "/" in content else content


def mention_in_embeds(embeds: list[discord.Embed], ids: CommandIds) -> list[discord.Embed]:
    """Return one message's embeds with a mention for each command, as far as there is room.

    Discord shows a mention only in an embed's description and in the values of its fields.
    """
    if not any(_may_name_command(embed) for embed in embeds):
        return embeds
    total_room = _DISCORD_TOTAL_CHARS - sum(_length(text) for embed in embeds for text in _counted_texts(embed))

    def rewrite(text: str, max_chars: int) -> str:
        nonlocal total_room
        rewritten = _mention(text, ids, min(total_room, max_chars - _length(text)))
        total_room -= len(rewritten) - len(text)
        return rewritten

    copies = []
    for embed in embeds:
        data = embed.to_dict()
        if "description" in data:
            data["description"] = rewrite(data["description"], _DISCORD_DESCRIPTION_CHARS)
        if "fields" in data:
            fields = data["fields"]
            data["fields"] = [{**field, "value": rewrite(field["value"], _DISCORD_FIELD_CHARS)} for field in fields]
        copies.append(discord.Embed.from_dict(data))
    return copies


def _may_name_command(embed: discord.Embed) -> bool:
    """Return False for most embeds, quickly, so that they need not be measured and copied."""
    texts = [embed.description or "", *(field.value or "" for field in embed.fields)]
    return any(_SLASH_AND_LETTER.search(text) for text in texts)


def _counted_texts(embed: discord.Embed) -> list[str]:
    """Return the parts of an embed that count towards Discord's limit for a message."""
    texts = [embed.title, embed.description, embed.footer.text, embed.author.name]
    for field in embed.fields:
        texts += [field.name, field.value]
    return [text for text in texts if text]


def _mention(text: str, ids: CommandIds, room: int) -> str:
    """Put a mention in place of each known command, until the text would grow by more than `room` characters."""

    def replace(match: re.Match[str]) -> str:
        nonlocal room
        words = match["words"] or ""
        name = words
        while name and name not in ids:
            name = name.rpartition(" ")[0]
        if not name:
            return match.group()
        mention = f"</{name}:{ids[name]}>{words.removeprefix(name)}"
        growth = len(mention) - len(match.group())
        if growth > room:
            return match.group()
        room -= growth
        return mention

    return _COMMAND.sub(replace, text)


def _length(text: str) -> int:
    """Return the length of the text if an emoji counts as two characters, as it may for Discord."""
    return len(text.encode("utf-16-le", "replace")) // 2
