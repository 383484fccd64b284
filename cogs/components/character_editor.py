"""Handles the controls under a stored character's sheet, which change it or show it in another way."""

from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.ids.naming import EditName, NameForm
from bot.chat.markup import escape
from bot.chat.panels import character_editor, sheets
from bot.chat.post import embed_post
from bot.rules.common import admission
from bot.rules.common.sheet_review import entries_on
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.service import creation, editing
from bot.service.editing import EditedCharacter
from bot.service.rows import CharacterRow
from bot.service.sheets import CharacterPreview, sheet_of
from bot.service.steps import Encounter
from cogs.routing import Tap, find_by_key, on_tap


async def _preview(ctx: CommandContext, character_id: str) -> CharacterPreview:
    characters = ctx.service.characters
    return await characters.preview_here(ctx.caller, await characters.require(ctx.caller, character_id))


async def _joinable_fight(ctx: CommandContext, character: CharacterRow) -> Encounter | None:
    """Return the channel's fight or party, if the member could bring this character into it."""
    encounter = await ctx.service.encounters.get_live(ctx.caller)
    if encounter is None or encounter.system.key != character.rules or character.party not in (0, encounter.id):
        return None
    if any(fighter.character == character.id for fighter in encounter.fight.fighters.values()):
        return None
    try:
        admission.require_can_join(encounter.fight, ctx.user)
    except Refusal:
        return None
    return encounter


async def show_editor(ctx: CommandContext, preview: CharacterPreview, *, notice: str = "", page: int = 0) -> None:
    """Show a character's sheet under `notice`, which is Markdown, with the controls that change it."""
    campaign = await ctx.service.campaigns.get(ctx.caller.guild)
    library = campaign.libraries[preview.stored.rules]
    post = character_editor.editor_panel(preview, library, notice, page, await _joinable_fight(ctx, preview.stored))
    if ctx.is_from_panel:
        await ctx.show_panel(post)
    else:
        # A typed command leaves alone any panel that the member has open for a fight.
        await ctx.send_private(post)


def _notice(news: str, edited: EditedCharacter) -> str:
    return character_editor.with_warning(f"{escape(news)} {edited.advice}".rstrip(), edited.irregularities)


@on_tap(ids.CharacterSheet)
async def show_sheet(tap: Tap[ids.CharacterSheet]) -> None:
    preview = await _preview(tap.ctx, tap.id.character)
    await tap.ctx.show_panel(sheets.character_sheet(preview, tap.ctx.user, formulas=tap.id.formulas))


# Gear


@on_tap(ids.GearPage)
async def turn_gear_page(tap: Tap[ids.GearPage]) -> None:
    await show_editor(tap.ctx, await _preview(tap.ctx, tap.id.character), page=tap.id.page)


@on_tap(ids.AddGear)
async def add_gear(tap: Tap[ids.AddGear]) -> None:
    ctx = tap.ctx
    character = await ctx.service.characters.require(ctx.caller, tap.id.character)
    campaign = await ctx.service.campaigns.get(ctx.caller.guild)
    gear = character_editor.available_gear(SYSTEMS[character.rules], campaign.libraries[character.rules])
    item = find_by_key(gear, tap.value)
    edited = await editing.equip(ctx.service, ctx.caller, character.id, item)
    names_now = {entry.name for entry in entries_on(edited.preview.fighter.sheet)}
    replaced = [entry.name for entry in entries_on(sheet_of(character)) if entry.name not in names_now]
    news = f"Added {item}, in place of {replaced[0]}." if replaced else f"Added {item}."
    await show_editor(ctx, edited.preview, notice=_notice(news, edited), page=tap.id.page)


@on_tap(ids.CarriedGear)
async def show_carried_gear(tap: Tap[ids.CarriedGear]) -> None:
    preview = await _preview(tap.ctx, tap.id.character)
    await tap.ctx.show_panel(character_editor.removal_panel(preview, "", tap.id.page))


@on_tap(ids.RemoveGear)
async def remove_gear(tap: Tap[ids.RemoveGear]) -> None:
    ctx = tap.ctx
    character = await ctx.service.characters.require(ctx.caller, tap.id.character)
    carried = [entry.name for entry in entries_on(sheet_of(character)) if ids.short_key(entry.name) == tap.value]
    if carried:
        edited = await editing.equip(ctx.service, ctx.caller, character.id, carried[0], remove=True)
        preview = edited.preview
        notice = _notice(f"Removed {carried[0]}.", edited)
    else:
        preview = await ctx.service.characters.preview_here(ctx.caller, character)
        notice = "That is off the sheet already."
    await ctx.show_panel(character_editor.removal_panel(preview, notice, tap.id.page))


# The name


@on_tap(EditName)
async def open_name_form(tap: Tap[EditName]) -> None:
    character = await tap.ctx.service.characters.require(tap.ctx.caller, tap.id.character)
    await tap.ctx.open_form(character_editor.name_form(character, in_editor=tap.id.in_editor))


@on_tap(NameForm)
async def set_name(tap: Tap[NameForm]) -> None:
    """Rename a character. Any panel but its editor then goes, since the party's channel tells of the new name."""
    ctx = tap.ctx
    edited = await editing.set_value(ctx.service, ctx.caller, tap.id.character, "name", tap.value)
    if tap.id.in_editor or not edited.preview.stored.party:
        await show_editor(ctx, edited.preview, notice=_notice("Saved.", edited))
    else:
        await ctx.show_panel(embed_post("Saved."))
        await ctx.private.close_panel()


# The emoji


@on_tap(ids.EmojiPicker)
async def offer_emoji(tap: Tap[ids.EmojiPicker]) -> None:
    ctx = tap.ctx
    if tap.id.typed:
        character = await ctx.service.characters.require(ctx.caller, tap.id.character)
        await ctx.open_form(character_editor.emoji_form(character))
    else:
        await ctx.show_panel(character_editor.emoji_panel(await _preview(ctx, tap.id.character)))


@on_tap(ids.SetEmoji)
async def set_emoji(tap: Tap[ids.SetEmoji]) -> None:
    ctx = tap.ctx
    edited = await editing.set_value(ctx.service, ctx.caller, tap.id.character, "emoji", tap.value)
    await show_editor(ctx, edited.preview, notice=_notice("Saved.", edited))


# Values, and starting over


@on_tap(ids.EditValues)
async def open_values_form(tap: Tap[ids.EditValues]) -> None:
    character = await tap.ctx.service.characters.require(tap.ctx.caller, tap.id.character)
    await tap.ctx.open_form(character_editor.values_form(character, "typed"))


@on_tap(ids.ValuesForm)
async def set_values(tap: Tap[ids.ValuesForm]) -> None:
    ctx = tap.ctx
    edited = await editing.set_scores(ctx.service, ctx.caller, tap.id.character, tap.id.method, tap.value)
    await show_editor(ctx, edited.preview, notice=_notice("Saved.", edited))


@on_tap(ids.Remake)
async def choose_remake(tap: Tap[ids.Remake]) -> None:
    """Open the form for a method whose values are typed. Otherwise start over, asking first if that loses anything."""
    ctx = tap.ctx
    method = tap.value
    character = await ctx.service.characters.require(ctx.caller, tap.id.character)
    system = SYSTEMS[character.rules]
    if method != "rolled" and method in system.sheets.creation_methods:
        await ctx.open_form(character_editor.values_form(character, method))
    elif creation.is_ready_made(system, sheet_of(character)):
        await _remake(ctx, character, method)
    else:
        await ctx.show_panel(character_editor.remake_question(character, method))


@on_tap(ids.ConfirmRemake)
async def confirm_remake(tap: Tap[ids.ConfirmRemake]) -> None:
    ctx = tap.ctx
    character = await ctx.service.characters.require(ctx.caller, tap.id.character)
    if ids.short_key(character.sheet) == tap.id.sheet:
        await _remake(ctx, character, tap.id.method)
    else:
        notice = "The sheet has changed since that question, so nothing more was replaced."
        await show_editor(ctx, await _preview(ctx, character.id), notice=notice)


async def _remake(ctx: CommandContext, character: CharacterRow, method: str) -> None:
    edited = await editing.remake(ctx.service, ctx.caller, character, method)
    news = "Rolled afresh. Add some gear." if method == "rolled" else f"Remade as a {method}."
    await show_editor(ctx, edited.preview, notice=_notice(news, edited))
