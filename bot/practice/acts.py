"""What a member can do in Discord's client. Whatever the client would not send raises `Refusal`."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from discord import InteractionType

from bot.practice.messages import Control, Modal
from bot.practice.options import Files, Options
from bot.practice.script import hint, split_options, unquoted
from bot.practice.sim import Json, Record
from bot.practice.world import Member, World
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, join_words, truncate

_WORD = re.compile(r"\s*(\S*)(.*)", re.DOTALL)
_MATCHES: tuple[Callable[[str, str], bool], ...] = (
    lambda label, typed: label.casefold() == typed.casefold(),
    lambda label, typed: bool(fold_name(typed)) and fold_name(label) == fold_name(typed),
    lambda label, typed: bool(fold_name(typed)) and fold_name(label).startswith(fold_name(typed)),
    lambda label, typed: bool(fold_name(typed)) and fold_name(typed) in fold_name(label),
)


@dataclass(frozen=True)
class Act:
    """An interaction that is ready to send."""

    member: Member
    channel: int
    kind: InteractionType
    data: Json
    source: Json | None = None

    def open(self, world: World) -> tuple[Record, Json]:
        return world.discord.interaction(self.kind.value, self.member.id, self.channel, self.data, self.source)


def line(world: World, member: str, text: str, channel: int, files: Files) -> Act:
    """A slash command, or `click LABEL`."""
    word, rest = _first_word(text)
    if word.startswith("/"):
        return command(world, member, text, channel, files)
    if word.casefold() in ("click", "click:"):
        return press(world, member, find_control(world, member, unquoted(rest), channel))
    raise Refusal("The bot does not read chat. Type a slash command, such as /help, or click and a button's label.")


def command(world: World, member: str, text: str, channel: int, files: Files) -> Act:
    who = world.member(member, channel)
    path, rest = _find_command(world, who, text, channel)
    name = "/" + " ".join(node["name"] for node in path)
    declared = {option["name"]: option for option in path[-1].get("options", [])}
    bare, typed = split_options(rest, name, declared)
    missing = [key for key, option in declared.items() if option.get("required") and key not in typed]
    if bare and missing:
        # The client opens the first required option by itself, so `/roll 1d20` works.
        typed[missing.pop(0)] = bare
    elif bare:
        way_out = f"Write option:value. {hint(bare, declared)}" if declared else "It has no options."
        raise Refusal(f"{name} cannot place {truncate(bare, 60)}. {way_out}")
    if missing:
        raise Refusal(f"{name} needs {join_words(missing)}. Add {missing[0]}: and a value.")
    options = Options(world, channel, files)
    values = [options.convert(declared[key], value) for key, value in typed.items()]
    return Act(who, channel, InteractionType.application_command, _data(path, values, options.resolved))


def autocomplete(world: World, member: str, name: str, option: str, typed: Mapping[str, str], channel: int) -> Act:
    """`typed` holds every option so far, with `option` the one under the cursor."""
    who = world.member(member, channel)
    path, _ = _find_command(world, who, name, channel)
    declared = {item["name"]: item for item in path[-1].get("options", [])}
    if unknown := [key for key in typed if key not in declared]:
        raise Refusal(f"{name} has no option {unknown[0]}. {hint(unknown[0], declared)}")
    if not declared[option].get("autocomplete"):
        raise Refusal(f"The option {option} of {name} makes no suggestions.")
    options = Options(world, channel, {})
    values = [{"name": option, "type": declared[option]["type"], "value": typed[option], "focused": True}]
    for key in typed.keys() - {option}:
        with suppress(Refusal):
            values.append(options.convert(declared[key], typed[key]))
    return Act(who, channel, InteractionType.autocomplete, _data(path, values, {}))


def find_control(world: World, member: str, label: str, channel: int) -> Control:
    """The control in the newest message that offers it. A whole label anywhere beats part of one."""
    offers = [[c for c in m.controls if not c.disabled] for m in reversed(world.messages(member, channel))]
    for matches in _MATCHES:
        for controls in offers:
            found = [control for control in controls if matches(control.label, label)]
            if len(found) == 1:
                return found[0]
            if found:
                raise Refusal(
                    f"{truncate(label, 80)} could be {join_words((c.label for c in found), 'or')}. Say which."
                )
    labels = dict.fromkeys(control.label for controls in offers for control in controls)
    raise Refusal(
        f"No message offers a button or option {truncate(label, 80) or 'without a label'}. {hint(label, labels)}"
    )


def press(world: World, member: str, control: Control) -> Act:
    channel = int(control.source["channel_id"])
    data: Json = {"custom_id": control.custom_id, "component_type": 2}
    if control.value is not None:
        data |= {"component_type": 3, "values": [control.value]}
    return Act(world.member(member, channel), channel, InteractionType.component, data, control.source)


def submit(world: World, member: str, modal: Modal, values: Mapping[str, object]) -> Act:
    """`values` goes by label or custom id. A text input that is left out keeps its default."""
    fields = modal.fields
    ids = {key: item["custom_id"] for label, item in fields.items() for key in (label, item["custom_id"])}
    if unknown := [key for key in values if key not in ids]:
        raise Refusal(f"{modal.title} has no field {unknown[0]}. {hint(unknown[0], fields)}")
    filled = {item["custom_id"]: item["value"] for item in fields.values() if item.get("value")}
    data = world.discord.fill(modal.spec, filled | {ids[key]: value for key, value in values.items()}, modal.channel)
    return Act(world.member(member, modal.channel), modal.channel, InteractionType.modal_submit, data, modal.source)


def _first_word(text: str) -> tuple[str, str]:
    word, rest = _WORD.findall(text)[0]
    return word, rest


def _find_command(world: World, who: Member, text: str, channel: int) -> tuple[list[Json], str]:
    """The command, its group and its subcommand, and the text after them."""
    scopes = (world.discord.commands.get(scope, {}) for scope in (None, world.guild_of(channel)))
    level = {f"/{name}": spec for scope in scopes for (name, kind), spec in scope.items() if kind == 1}
    path: list[Json] = []
    name = ""
    while level or not path:
        word, text = _first_word(text)
        if path and (not word or ":" in word):
            raise Refusal(f"{name} needs a subcommand: {join_words((s['name'] for s in level.values()), 'or', 25)}.")
        name = f"{name} {word.casefold()}".strip()
        if name not in level:
            raise Refusal(f"There is no command {truncate(name, 60)}. {hint(name, level)}")
        path.append(level[name])
        level = {f"{name} {sub['name']}": sub for sub in path[-1].get("options", []) if sub["type"] in (1, 2)}
    if not world.discord.may_use(path[0], who.id, channel):
        raise Refusal(f"Discord does not offer {name} to {who.name} here.")
    return path, text


def _data(path: list[Json], options: list[Json], resolved: Json) -> Json:
    for node in reversed(path[1:]):
        options = [{"name": node["name"], "type": node["type"], "options": options}]
    data = {key: path[0][key] for key in ("id", "name", "type", "guild_id") if key in path[0]}
    return data | {"options": options} | ({"resolved": resolved} if resolved else {})
