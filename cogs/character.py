"""Handles `/character`: a member's own sheets, which are kept from fight to fight."""

import asyncio

import discord
from discord import app_commands
from discord.ext.commands import GroupCog

from bot.chat import cards, controls
from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.markup import escape
from bot.chat.panels import joining
from bot.chat.post import Post, Upload, embed_post
from bot.files.tables import FORMATS
from bot.rules import names
from bot.rules.parsing import MAX_NAME
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.rules.text import join_words, truncate
from bot.service import editing, user_files
from bot.service.editing import EditedCharacter
from bot.service.sheets import CharacterPreview, preview_character, sheet_of
from cogs import suggest
from cogs.options import Modifier, Rounds, options, read_attachment
from cogs.routing import Tap, find_by_key, on_tap

# The reply to an import names at most this many characters.
_MAX_NAMES_LISTED = 25
# This many mentions fit in the text of one message.
_MAX_OWNERS_MENTIONED = 70


async def _sheet_post(ctx: CommandContext, preview: CharacterPreview, lead: str = "", page: int | None = None) -> Post:
    """Return a stored character's sheet, under the text `lead`. With a `page`, the menus to change it go underneath."""
    character = preview.stored
    post = cards.sheet_post(preview.fight, preview.fighter, character.owner)
    post.content = lead
    if page is not None:
        campaign = await ctx.service.campaigns.get(ctx.caller.guild)
        post.rows = joining.character_editor_rows(character, campaign.libraries[character.rules], page)
    return post


async def _editor_post(ctx: CommandContext, name: str, page: int) -> Post:
    """Return the sheet of the member's character with this name or id, and one page of the menus to change it."""
    characters = ctx.service.characters
    preview = await characters.preview_here(ctx.caller, await characters.require(ctx.caller, name))
    return await _sheet_post(ctx, preview, page=page)


async def _show_edited(ctx: CommandContext, edited: EditedCharacter, page: int | None = None) -> None:
    """Show a character's sheet after a change. With a `page`, the menus to change it go underneath."""
    lead = "Saved."
    if edited.is_fighting_here:
        lead += " The fight going on here keeps its own copy; the DN can change that one."
    await ctx.show_panel(await _sheet_post(ctx, edited.preview, lead, page))


@on_tap(ids.GearPage)
async def turn_gear_page(tap: Tap[ids.GearPage]) -> None:
    await tap.ctx.show_panel(await _editor_post(tap.ctx, tap.id.character, tap.id.page))


@on_tap(ids.AddGear)
async def add_gear(tap: Tap[ids.AddGear]) -> None:
    ctx = tap.ctx
    character = await ctx.service.characters.require(ctx.caller, tap.id.character)
    campaign = await ctx.service.campaigns.get(ctx.caller.guild)
    gear = joining.available_gear(SYSTEMS[character.rules], campaign.libraries[character.rules])
    edited = await editing.equip(ctx.service, ctx.caller, character.id, find_by_key(gear, tap.value))
    await _show_edited(ctx, edited, tap.id.page)


@on_tap(ids.Remake)
async def remake(tap: Tap[ids.Remake]) -> None:
    """Make the character afresh, or open a form first if the chosen method needs values to be typed."""
    ctx = tap.ctx
    method = tap.value
    character = await ctx.service.characters.require(ctx.caller, tap.id.character)
    sheets = SYSTEMS[character.rules].sheets
    if method == "rolled" or method not in sheets.creation_methods:
        await _show_edited(ctx, await editing.remake(ctx.service, ctx.caller, character.id, method), page=0)
        return
    sheet = sheet_of(character)
    values = "\n".join(f"{name} {getattr(sheet, name)}" for name in sheets.score_names)
    form_id = ids.ValuesForm(character.id, method)
    await ctx.open_form(controls.form("Values", "Values", form_id, hint=sheets.creation_methods[method], filled=values))


@on_tap(ids.ValuesForm)
async def remake_with_values(tap: Tap[ids.ValuesForm]) -> None:
    ctx = tap.ctx
    edited = await editing.remake(ctx.service, ctx.caller, tap.id.character, tap.id.method, tap.value)
    await _show_edited(ctx, edited, page=0)


@on_tap(ids.DeleteCharacter)
async def delete_character(tap: Tap[ids.DeleteCharacter]) -> None:
    character = await tap.ctx.service.characters.delete(tap.ctx.caller, tap.id.character)
    await tap.ctx.show_panel(embed_post(f"**{escape(character.name)}** is deleted."))


class CharacterCommands(GroupCog, group_name="character", group_description="Your characters"):
    """The commands under `/character`."""

    @app_commands.command(description="Make a character. A name alone gives a ready-made one to change by tapping")
    @options(
        name="What it is called",
        method=("How to get its values", suggest.creation_methods),
        values="Its numbers in the sheet's order, or by name: name=15, name=14",
        gear="Weapons, armour and the like, with commas between",
    )
    async def create(
        self,
        interaction: discord.Interaction,
        name: str,
        method: str = "",
        values: str = "",
        gear: str = "",
        rules: str = "",
        rolled: str = "",
    ) -> None:
        ctx = CommandContext.of(interaction)
        system = await ctx.service.system_in_use(ctx.caller, rules)
        character = await ctx.service.characters.create(
            ctx.caller, system, name, method=method, values=values, gear=gear, rolled=rolled
        )
        preview = await ctx.service.characters.preview_here(ctx.caller, character)
        lead = "Made, and now in use. /join brings it into a fight."
        await ctx.send_private(await _sheet_post(ctx, preview, lead, page=0))

    @app_commands.command(description="See a sheet, with where each number comes from")
    @options(character=("One of yours, or a fighter here", suggest.sheets))
    async def show(self, interaction: discord.Interaction, character: str = "") -> None:
        ctx = CommandContext.of(interaction)
        fight, fighter = await ctx.service.characters.find_sheet(ctx.caller, character)
        await ctx.send_private(cards.sheet_post(fight, fighter, ctx.user))

    @app_commands.command(description="Change one value. With no options, change it by tapping")
    @options(stat=("Which", suggest.sheet_fields), value="What it becomes")
    async def edit(
        self, interaction: discord.Interaction, stat: str = "", value: str = "", character: str = ""
    ) -> None:
        ctx = CommandContext.of(interaction)
        if not (stat or value):
            await ctx.send_private(await _editor_post(ctx, character, page=0))
            return
        if not (stat and value):
            raise Refusal("Give both the options stat and value, or neither.")
        await _show_edited(ctx, await editing.set_value(ctx.service, ctx.caller, character, stat, value))

    @app_commands.command(description="Take up a weapon, armour, shield or potion, or put it away")
    @options(
        item=("What", suggest.gear),
        remove="Take it off the sheet",
        allow="For the DN: allow it though its minimum is not met",
        member="For the DN: whose character",
    )
    async def equip(
        self,
        interaction: discord.Interaction,
        item: str,
        remove: bool = False,
        character: str = "",
        allow: bool = False,
        member: discord.Member | None = None,
    ) -> None:
        ctx = CommandContext.of(interaction)
        owner = member.id if member else None
        edited = await editing.equip(
            ctx.service, ctx.caller, character, item, remove=remove, allow_gear=allow, owner=owner
        )
        changed = edited.preview.stored
        # This goes first, so that a failure to show the sheet cannot leave the owner untold.
        if changed.owner != ctx.user:
            item_name = escape(truncate(item, MAX_NAME))
            action = f"takes {item_name} from" if remove else f"gives {item_name} to"
            allowance = ", and allows it gear whose minimum it does not meet" if allow else ""
            text = f"<@{changed.owner}>: <@{ctx.user}> {action} your **{escape(changed.name)}**{allowance}."
            await ctx.send_public(Post(content=text, pings=[changed.owner]))
        await _show_edited(ctx, edited)

    @app_commands.command(description="Learn a spell or a capability, or forget it")
    @options(name=("What", suggest.entries_on("learned", "spell")), remove="Forget it")
    async def learn(
        self, interaction: discord.Interaction, name: str, remove: bool = False, character: str = ""
    ) -> None:
        ctx = CommandContext.of(interaction)
        await _show_edited(ctx, await editing.learn(ctx.service, ctx.caller, character, name, remove=remove))

    @app_commands.command(description="Give your character a named modifier, such as Ring +1, or lift one")
    @options(
        name="What it is called",
        amount="How much; 0 lifts it",
        stat=("To what", suggest.modifier_stats),
        rounds="How many rounds of fighting it lasts; for good if left out",
    )
    async def modifier(
        self,
        interaction: discord.Interaction,
        name: str,
        amount: Modifier,
        stat: str = "",
        rounds: Rounds = 0,
        character: str = "",
    ) -> None:
        ctx = CommandContext.of(interaction)
        edited = await editing.set_modifier(
            ctx.service, ctx.caller, character, name=name, stat=stat, amount=amount, rounds=rounds
        )
        await _show_edited(ctx, edited)

    @app_commands.command(description="Heal all wounds, and get back all that was used up")
    @options(everyone="For the DN: rest every character in your game", member="For the DN: whose character")
    async def rest(
        self,
        interaction: discord.Interaction,
        character: str = "",
        everyone: bool = False,
        member: discord.Member | None = None,
    ) -> None:
        ctx = CommandContext.of(interaction)
        owner = member.id if member else None
        rested = await ctx.service.characters.rest(ctx.caller, character, owner=owner, everyone=everyone)
        rested_names = escape(join_words(row.name for row in rested))
        post = embed_post(f"🛏️ Rested and whole again: **{rested_names}**. Any fight going on is not changed.")
        if owners := list(dict.fromkeys(row.owner for row in rested if row.owner != ctx.user)):
            mentions = join_words((f"<@{user}>" for user in owners), most=_MAX_OWNERS_MENTIONED)
            post.content = f"{mentions}: <@{ctx.user}> has rested your characters."
            post.pings = owners[:_MAX_OWNERS_MENTIONED]
        await ctx.send_public(post)

    @app_commands.command(description="Choose the character that /join and /check use")
    @options(character=("Which", suggest.characters))
    async def use(self, interaction: discord.Interaction, character: str) -> None:
        ctx = CommandContext.of(interaction)
        chosen = await ctx.service.characters.set_active(ctx.caller, character)
        await ctx.send_private(embed_post(f"**{escape(chosen.name)}** is now in use."))

    @app_commands.command(name="list", description="Your characters on this server")
    async def list_(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        campaign = await ctx.service.campaigns.get(ctx.caller.guild)
        lines = []
        for character in await ctx.service.characters.list_owned(ctx.caller):
            fighter = preview_character(campaign, character).fighter
            title = SYSTEMS[character.rules].title
            lines.append(f"**{escape(character.name)}** · {title} · {fighter.life}/{fighter.max_life}")
            await asyncio.sleep(0)  # A full sheet takes 4 ms to read, and a member may have 25.
        if lines:
            # The service lists the character in use first.
            lines[0] += " · in use"
        else:
            lines = ["You have none yet. Make one with /character create."]
        await ctx.send_private(embed_post("\n".join(lines), "Your characters"))

    @app_commands.command(name="import", description="Bring in characters from TOML, JSON or CSV")
    @options(file="One character, or a row for each")
    async def import_(self, interaction: discord.Interaction, file: discord.Attachment, rules: str = "") -> None:
        ctx = CommandContext.of(interaction)
        system = await ctx.service.system_in_use(ctx.caller, rules)
        filename, content = await read_attachment(file)
        characters, skipped_columns = await ctx.service.characters.import_file(ctx.caller, system, filename, content)
        imported_names = escape(join_words((character.name for character in characters), most=_MAX_NAMES_LISTED))
        text = f"Imported {imported_names}. An import replaces any character of yours that has the same name."
        if skipped_columns:
            text += f" These columns were skipped: {escape(join_words(skipped_columns))}."
        await ctx.send_private(embed_post(text))

    @app_commands.command(description="Get your characters as a file")
    @options(character=("Just this one; all if left out", suggest.characters))
    async def export(self, interaction: discord.Interaction, character: str = "", format: str = "toml") -> None:
        ctx = CommandContext.of(interaction)
        file_format = names.resolve(format, FORMATS, "format")
        content = await ctx.service.characters.export_file(ctx.caller, character, file_format)
        post = embed_post(user_files.describe_export("/character import", content))
        post.uploads.append(Upload(f"characters.{file_format}", content))
        await ctx.send_files(post)

    @app_commands.command(description="Delete a character")
    @options(character=("Which", suggest.characters))
    async def delete(self, interaction: discord.Interaction, character: str) -> None:
        ctx = CommandContext.of(interaction)
        chosen = await ctx.service.characters.require(ctx.caller, character)
        text = f"Delete **{escape(chosen.name)}**? There is no undo; /character export keeps a copy."
        confirm = button("Delete for good", ids.DeleteCharacter(chosen.id), style=controls.DANGER)
        await ctx.send_private(embed_post(text, rows=[[confirm]]))
