"""`/library`: a server's own monsters, gear and spells."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat.context import CommandContext
from bot.chat.markup import escape
from bot.chat.post import Post, Upload, embeds_of, note, packed
from bot.files.tables import FORMATS, read_pairs
from bot.rules import names
from bot.rules.api import AnySystem
from bot.rules.parsing import Entry, Library, dump_model, normalize_key
from bot.rules.refusal import Refusal
from bot.rules.text import join_words, pluralize
from bot.service import homebrew
from bot.service.campaigns import Campaign, read_entry, read_shelf, shelves_of
from cogs import suggest
from cogs.context import may_direct, need_director, system_in_use
from cogs.options import fetch, options

_KIND = ("What sort of entry", suggest.shelves)
_DETAILS = "Its values, as in a file: key=value, key=value"


async def _keeper(ctx: CommandContext, rules: str) -> tuple[Campaign, AnySystem]:
    await need_director(ctx, "keep the library")
    return await ctx.service.campaigns.of(ctx.caller.guild), await system_in_use(ctx, rules)


def _find(system: AnySystem, library: Library, kind: str, name: str, *, whole: bool = False) -> tuple[str, Entry]:
    shelves = [read_shelf(system, kind)] if kind else shelves_of(system)
    name = names.resolve(
        name, list(dict.fromkeys(n for shelf in shelves for n in library.names(shelf))), "entry", whole=whole
    )
    holding = [shelf for shelf in shelves if names.find_exact(name, library.names(shelf))]
    if len(holding) > 1:
        raise Refusal(f"{name} could be the {join_words(holding, 'or the')}. Say which with the option kind.")
    return holding[0], library.get(holding[0], name)


def _plainly(value: object) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{key} {_plainly(item)}' for key, item in value.items())})"
    return "; ".join(map(_plainly, value)) if isinstance(value, list) else str(value)


def _entry(entry: Entry, library: Library, lead: str) -> Post:
    table = dump_model(entry, library)
    lines = [f"**{key}**: {escape(_plainly(value))}" for key, value in table.items() if key != "name"]
    return note("\n".join([lead, *lines]), escape(entry.name))


async def _save(
    ctx: CommandContext, campaign: Campaign, system: AnySystem, shelf: str, table: dict[str, object]
) -> None:
    library = campaign.libraries[system.key]
    entry = read_entry(system, shelf, table, library)
    await ctx.service.campaigns.shelve(ctx.caller.guild, [(system, shelf, entry)])
    await ctx.private(_entry(entry, library, f"Saved as this server's {shelf}. Sheets that hold it keep their copy."))


class LibraryCommands(
    commands.GroupCog, group_name="library", group_description="This server's monsters, gear and spells"
):
    @app_commands.command(description="Add an entry")
    @options(kind=_KIND, name="What it is called", details=_DETAILS)
    async def add(self, interaction: discord.Interaction, kind: str, name: str, details: str, rules: str = "") -> None:
        ctx = CommandContext.of(interaction)
        campaign, system = await _keeper(ctx, rules)
        shelf = read_shelf(system, kind)
        if names.find_exact(name, campaign.own[system.key].names(shelf)):
            raise Refusal(f"This server has a {shelf} called {name[:32]} already. Change it with /library edit.")
        await _save(ctx, campaign, system, shelf, {**read_pairs(details), "name": name})

    @app_commands.command(description="Change some of an entry's values. One that ships with the bot becomes your own")
    @options(name=("Which", suggest.own_entries), details=_DETAILS, kind=_KIND)
    async def edit(
        self, interaction: discord.Interaction, name: str, details: str, kind: str = "", rules: str = ""
    ) -> None:
        ctx = CommandContext.of(interaction)
        campaign, system = await _keeper(ctx, rules)
        shelf, entry = _find(system, campaign.libraries[system.key], kind, name)
        changes = {type(entry).aliases.get(key, key): value for key, value in read_pairs(details).items()}
        if "name" in changes:
            raise Refusal("An entry keeps its name. Add one under the new name, and remove this one.")
        kept = {
            key: value
            for key, value in dump_model(entry, Library()).items()
            if normalize_key(key) not in map(normalize_key, changes)
        }
        await _save(ctx, campaign, system, shelf, kept | changes)

    @app_commands.command(description="See one entry")
    @options(name=("Which", suggest.entries), kind=_KIND)
    async def show(self, interaction: discord.Interaction, name: str, kind: str = "", rules: str = "") -> None:
        ctx = CommandContext.of(interaction)
        campaign, system = await ctx.service.campaigns.of(ctx.caller.guild), await system_in_use(ctx, rules)
        library = campaign.libraries[system.key]
        if not await may_direct(ctx):
            # A monster's health is the DN's secret.
            if system.sheets.starter.find("monster", name):
                raise Refusal(
                    "A monster's numbers are the DN's to know during a fight. /status shows what you can see."
                )
            library = Library({shelf: entries for shelf, entries in library.shelves.items() if shelf != "monster"})
        shelf, entry = _find(system, library, kind, name)
        own = campaign.own[system.key].find(shelf, entry.name)
        await ctx.private(
            _entry(entry, library, f"This server's {shelf}." if own else f"This {shelf} ships with the bot.")
        )

    @app_commands.command(name="list", description="List the entries")
    @options(kind=_KIND)
    async def list_(self, interaction: discord.Interaction, kind: str = "", rules: str = "") -> None:
        ctx = CommandContext.of(interaction)
        campaign, system = await ctx.service.campaigns.of(ctx.caller.guild), await system_in_use(ctx, rules)
        own, lines = campaign.own[system.key], []
        for shelf in [read_shelf(system, kind)] if kind else shelves_of(system):
            ours = own.names(shelf) if shelf != "monster" or await may_direct(ctx) else []
            every = [f"**{escape(name)}**" for name in ours]
            every += [escape(n) for n in system.sheets.starter.names(shelf) if not names.find_exact(n, ours)]
            lines += [f"__{shelf.title()}__", *(", ".join(every[i : i + 40]) for i in range(0, len(every), 40))]
        lines.append(
            "*Bold entries are this server's. The monsters, spells and potions that ship with the bot are our own.*"
        )
        await ctx.private(*packed(embeds_of(lines, f"The {system.title} library")))

    @app_commands.command(description="Remove one of this server's entries")
    @options(name=("Which", suggest.own_entries), kind=_KIND)
    async def remove(self, interaction: discord.Interaction, name: str, kind: str = "", rules: str = "") -> None:
        ctx = CommandContext.of(interaction)
        campaign, system = await _keeper(ctx, rules)
        shelf, entry = _find(system, campaign.own[system.key], kind, name, whole=True)
        await ctx.service.campaigns.unshelve(ctx.caller.guild, system, shelf, entry.name)
        await ctx.private(_entry(entry, system.sheets.starter, "Removed. Sheets that hold it keep their copy. It was:"))

    @app_commands.command(name="import", description="Add or replace entries from TOML, JSON or CSV")
    @options(file="The entries", kind=("For entries that do not say; monster if left out", suggest.shelves))
    async def import_(
        self, interaction: discord.Interaction, file: discord.Attachment, kind: str = "", rules: str = ""
    ) -> None:
        ctx = CommandContext.of(interaction)
        campaign, system = await _keeper(ctx, rules)
        entries, skipped = homebrew.read_file(campaign, system, *await fetch(file), kind)
        await ctx.service.campaigns.shelve(ctx.caller.guild, entries)
        imported = escape(join_words(entry.name for _, _, entry in entries))
        text = f"Imported {pluralize(len(entries), 'entry', 'entries')}: {imported}."
        await ctx.private(note(text + f" These columns were skipped: {escape(join_words(skipped))}." * bool(skipped)))

    @app_commands.command(description="Get this server's entries as a file")
    @options()
    async def export(self, interaction: discord.Interaction, format: str = "toml") -> None:
        ctx, form = CommandContext.of(interaction), names.resolve(format, FORMATS, "format")
        upload = Upload(f"library.{form}", homebrew.write_file((await _keeper(ctx, ""))[0], form))
        await ctx.give(Post(note("/library import reads this back.").embeds, uploads=[upload]))
