"""Turns the text typed for an option into the value that Discord would send, or refuses as its client would."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from discord import AppCommandOptionType as OptionType

from bot.practice.hints import hint
from bot.practice.sim import UPLOAD_LIMIT, Json
from bot.practice.world import World
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, plain_punctuation, truncate

# The files that a member can attach: either their contents by name, or the folder that holds them.
Files = Mapping[str, bytes] | Path

_TRUE_WORDS = ("true", "yes", "on", "1")
_FALSE_WORDS = ("false", "no", "off", "0")
_INTEGER = re.compile(r"[+-]?\d+")
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)")
# These are Discord's own limits.
_MAX_NUMBER = 2**53 - 1
_MAX_STRING_LENGTH = 6000
_MAX_USER_NAME_LENGTH = 32


@dataclass
class OptionConverter:
    """Converts the options of one command."""

    world: World
    channel: int
    files: Files
    # The interaction's `resolved` data. It gathers the members, roles, channels and files that the options name.
    resolved: Json = field(default_factory=dict)

    def convert(self, option: Json, text: str) -> Json:
        """Return an option's entry in the interaction. `option` is its declaration, as the bot registered it."""
        return {"name": option["name"], "type": option["type"], "value": self._parse_value(option, text)}

    def _parse_value(self, option: Json, text: str) -> object:
        if not text:
            raise Refusal(f"The option {option['name']} is empty. Give it a value.")
        if option.get("choices"):
            return _parse_choice(option, text)
        match OptionType(option["type"]):
            case OptionType.string:
                return _parse_string(option, text)
            case OptionType.integer | OptionType.number:
                return _parse_number(option, text)
            case OptionType.boolean:
                return _parse_boolean(option, text)
            case OptionType.attachment:
                return self.world.discord.upload(Path(text).name, self._read_file(text), self.channel, self.resolved)
            case kind:
                return str(self._resolve_mention(kind, text))

    def _resolve_mention(self, kind: OptionType, text: str) -> int:
        """Return the id of the channel, role or member that `text` names, and add it to `resolved`.

        A member who does not exist yet is created.
        """
        backend = self.world.discord
        known = self._channels_or_roles(kind)
        for name, target in known.items():
            if name.lstrip("@").casefold() == text.lstrip("@#").casefold():
                if kind is OptionType.channel:
                    backend.resolve_channel(target, self.resolved)
                else:
                    backend.resolve_role(target, self.world.guild_of(self.channel), self.resolved)
                return target
        if kind in (OptionType.user, OptionType.mentionable) and 0 < len(text.lstrip("@")) <= _MAX_USER_NAME_LENGTH:
            member = self.world.member(text, self.channel)
            backend.resolve_user(member.id, self.channel, self.resolved)
            return member.id
        problem = f"There is no {kind.name} called {truncate(text, 60)}."
        raise Refusal(f"{problem} {hint(text, known)}" if known else problem)

    def _channels_or_roles(self, kind: OptionType) -> dict[str, int]:
        """Return the ids of the channels or roles that an option of this kind can take here, by name."""
        backend = self.world.discord
        guild = backend.guilds.get(self.world.guild_of(self.channel))
        if guild is None or kind is OptionType.user:
            return {}
        if kind is OptionType.channel:
            return {backend.channels[channel].name or "": channel for channel in guild.channel_ids + guild.thread_ids}
        return {role.name: role.id for role in guild.roles.values()}

    def _read_file(self, name: str) -> bytes:
        if isinstance(self.files, Path):
            content = _read_from_folder(self.files, name)
        elif name in self.files:
            content = self.files[name]
        else:
            raise Refusal(f"There is no file {truncate(name, 60)}. {hint(name, self.files)}")
        if len(content) > UPLOAD_LIMIT:
            raise Refusal(f"{name} is larger than the 10 MiB that Discord lets a member upload.")
        return content


def _read_from_folder(folder: Path, name: str) -> bytes:
    """Read a file, stopping one byte past the upload limit, which is enough to tell that it is too large."""
    try:
        if not (folder / name).is_file():
            file_names = sorted(path.name for path in folder.iterdir() if path.is_file())
            raise Refusal(f"There is no file {truncate(name, 60)} beside the script. {hint(name, file_names)}")
        with (folder / name).open("rb") as file:
            return file.read(UPLOAD_LIMIT + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {truncate(name, 60)}: {error.strerror}.") from None


def _parse_choice(option: Json, text: str) -> object:
    """Return the value of the one choice that has `text` as its value or its name.

    The first try ignores only case. The second ignores accents, spaces and dashes too.
    """
    choices = option["choices"]
    for normalize in (str.casefold, fold_name):
        wanted = normalize(plain_punctuation(text))
        for key in ("value", "name"):
            matches = [choice for choice in choices if normalize(str(choice[key])) == wanted]
            if len(matches) == 1:
                return matches[0]["value"]
    known = [choice["value"] if isinstance(choice["value"], str) else choice["name"] for choice in choices]
    raise Refusal(f"{truncate(text, 60)} is not a choice for {option['name']}. {hint(text, known)}")


def _parse_string(option: Json, text: str) -> str:
    shortest = option.get("min_length", 0)
    longest = option.get("max_length", _MAX_STRING_LENGTH)
    if not shortest <= len(text) <= longest:
        raise Refusal(f"The option {option['name']} takes {shortest} to {longest} characters, not {len(text)}.")
    return text


def _parse_boolean(option: Json, text: str) -> bool:
    if text.casefold() in _TRUE_WORDS:
        return True
    if text.casefold() in _FALSE_WORDS:
        return False
    raise Refusal(f"The option {option['name']} takes true or false, not {truncate(text, 60)}.")


def _parse_number(option: Json, text: str) -> float:
    is_integer = option["type"] == OptionType.integer.value
    pattern = _INTEGER if is_integer else _DECIMAL
    plain_text = plain_punctuation(text)
    if not pattern.fullmatch(plain_text):
        expected = "a whole number" if is_integer else "a number"
        raise Refusal(f"The option {option['name']} takes {expected}, not {truncate(text, 60)}.")
    lowest = option.get("min_value", -_MAX_NUMBER)
    highest = option.get("max_value", _MAX_NUMBER)
    # `int` would raise an error on thousands of digits, where `float` gives infinity, which is out of range.
    number = float(plain_text)
    if not lowest <= number <= highest:
        raise Refusal(
            f"The option {option['name']} goes from {lowest} to {highest}, so {truncate(text, 60)} is out of range."
        )
    return int(number) if is_integer else number
