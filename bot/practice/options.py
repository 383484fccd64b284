"""Turns the text typed for an option into the value that Discord would send, or refuses as its client would."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from discord import AppCommandOptionType as Kind

from bot.practice.script import hint
from bot.practice.sim import UPLOAD_LIMIT, Json
from bot.practice.world import World
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, plain_punctuation, truncate

Files = Mapping[str, bytes] | Path

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_LARGEST = 2**53 - 1


@dataclass
class Options:
    """The options of one command. `resolved` gathers the members, roles and files that they name."""

    world: World
    channel: int
    files: Files
    resolved: Json = field(default_factory=dict)

    def convert(self, option: Json, text: str) -> Json:
        return {"name": option["name"], "type": option["type"], "value": self._value(option, text)}

    def _value(self, option: Json, text: str) -> object:
        name, kind = option["name"], Kind(option["type"])
        if not text:
            raise Refusal(f"The option {name} is empty. Give it a value.")
        if option.get("choices"):
            return _choice(option, text)
        if kind is Kind.string:
            least, most = option.get("min_length", 0), option.get("max_length", 6000)
            if not least <= len(text) <= most:
                raise Refusal(f"The option {name} takes {least} to {most} characters, not {len(text)}.")
            return text
        if kind in (Kind.integer, Kind.number):
            return _number(option, text)
        if kind is Kind.boolean:
            if text.casefold() not in _TRUTH:
                raise Refusal(f"The option {name} takes true or false, not {truncate(text, 60)}.")
            return _TRUTH[text.casefold()]
        if kind is Kind.attachment:
            return self.world.discord.upload(Path(text).name, self._file(text), self.channel, self.resolved)
        return self._entity(kind, text)

    def _entity(self, kind: Kind, text: str) -> str:
        backend = self.world.discord
        guild = backend.guilds.get(self.world.guild_of(self.channel))
        known: dict[str, int] = {}
        if guild and kind is Kind.channel:
            known = {backend.channels[c].name or "": c for c in guild.channel_ids + guild.thread_ids}
        elif guild and kind is not Kind.user:
            known = {role.name: role.id for role in guild.roles.values()}
        for name, found in known.items():
            if name.lstrip("@").casefold() == text.lstrip("@#").casefold():
                return backend.resolve(
                    "channels" if kind is Kind.channel else "roles", found, self.channel, self.resolved
                )
        if kind in (Kind.user, Kind.mentionable) and 0 < len(text.lstrip("@")) <= 32:
            return backend.resolve("users", self.world.member(text, self.channel).id, self.channel, self.resolved)
        raise Refusal(
            f"There is no {kind.name} called {truncate(text, 60)}. {hint(text, known) if known else ''}".strip()
        )

    def _file(self, name: str) -> bytes:
        if isinstance(self.files, Path):
            try:
                if not (self.files / name).is_file():
                    beside = sorted(path.name for path in self.files.iterdir() if path.is_file())
                    raise Refusal(f"There is no file {truncate(name, 60)} beside the script. {hint(name, beside)}")
                with (self.files / name).open("rb") as file:
                    content = file.read(UPLOAD_LIMIT + 1)
            except OSError as error:
                raise Refusal(f"Cannot read {truncate(name, 60)}: {error.strerror}.") from None
        elif name in self.files:
            content = self.files[name]
        else:
            raise Refusal(f"There is no file {truncate(name, 60)}. {hint(name, self.files)}")
        if len(content) > UPLOAD_LIMIT:
            raise Refusal(f"{name} is larger than the 10 MiB that Discord lets a member upload.")
        return content


def _choice(option: Json, text: str) -> object:
    for same in (str.casefold, fold_name):
        for key in ("value", "name"):
            found = [c["value"] for c in option["choices"] if same(str(c[key])) == same(plain_punctuation(text))]
            if len(found) == 1:
                return found[0]
    known = [c["value"] if isinstance(c["value"], str) else c["name"] for c in option["choices"]]
    raise Refusal(f"{truncate(text, 60)} is not a choice for {option['name']}. {hint(text, known)}")


def _number(option: Json, text: str) -> float:
    whole = option["type"] == Kind.integer.value
    plain = plain_punctuation(text)
    if not re.fullmatch(r"[+-]?\d+" if whole else r"[+-]?(\d+\.?\d*|\.\d+)", plain):
        raise Refusal(f"The option {option['name']} takes a {'whole ' * whole}number, not {truncate(text, 60)}.")
    least, most = option.get("min_value", -_LARGEST), option.get("max_value", _LARGEST)
    number = float(plain)
    if not least <= number <= most:
        raise Refusal(
            f"The option {option['name']} goes from {least} to {most}, so {truncate(text, 60)} is out of range."
        )
    return int(number) if whole else number
