"""`/narrate`, `/say`, `/portrait` and `/posts`, with their buttons and forms, and the menu on a post's message."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext.commands import Cog

from bot.chat import story, story_delivery
from bot.chat.context import CommandContext
from bot.chat.form_fields import read_answers
from bot.chat.ids import story as ids
from bot.chat.markup import escape
from bot.chat.post import Upload, embed_post
from bot.files import pictures
from bot.private_apis import attachment_from
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name, join_words, pluralize
from bot.service import speakers
from bot.service.caller import Download
from bot.service.errors import DuplicateAction
from bot.service.steps import Encounter
from bot.service.story import MAX_POST_CHARS, PORTRAIT_NAME, Words
from cogs.options import options, read_attachment
from cogs.routing import Tap, on_tap
from cogs.suggest import AutocompleteContext

Prose = app_commands.Range[str, 0, MAX_POST_CHARS]
_MAX_NAMES_LISTED = 40


async def _suggest_speakers(request: AutocompleteContext) -> list[str]:
    """Suggest a player's own characters, and to the DN everyone who is known."""
    service = request.ctx.service
    caller = request.ctx.caller
    return list(await speakers.list_speakers(service, caller, await speakers.find_voice(service, caller)))


async def _list_portraits(ctx: CommandContext, encounter: Encounter) -> str:
    """Return a further line of Markdown that says who has a portrait, as far as the member may know, or else ""."""
    names = await ctx.service.portraits.list_names(ctx.caller, encounter)
    return f"\nThese have one: {escape(join_words(names, most=_MAX_NAMES_LISTED))}." if names else ""


class StoryCommands(Cog):
    """The commands that tell the story."""

    @app_commands.command(description="DN: tell the story, with a picture if you like; with no options, in a form")
    @options(text="What happens, with dice such as [[1d20+5]]; the form takes paragraphs", image="A picture or handout")
    async def narrate(
        self, interaction: discord.Interaction, text: Prose = "", image: discord.Attachment | None = None
    ) -> None:
        ctx = CommandContext.of(interaction)
        if text or image:
            await _post(ctx, Words(text), image)
        else:
            await _open_form(ctx, Words(""))

    @app_commands.command(description="Speak as your character, or for the DN as anyone")
    @options(
        text="What is said, with dice such as [[1d20+5]]",
        as_=("Who speaks: a character of yours, or for the DN any name", _suggest_speakers),
        portrait="A portrait to remember for them, which is their token too",
    )
    async def say(
        self, interaction: discord.Interaction, text: Prose, as_: str = "", portrait: discord.Attachment | None = None
    ) -> None:
        await _post(CommandContext.of(interaction), Words(text, as_), portrait)

    @app_commands.command(description="See, set or remove a portrait, which is the token too, without speaking")
    @options(
        image="The new portrait",
        as_=("Whose: a character of yours, or for the DN any name", _suggest_speakers),
        remove="Remove the portrait",
    )
    async def portrait(
        self,
        interaction: discord.Interaction,
        image: discord.Attachment | None = None,
        as_: str = "",
        remove: bool = False,
    ) -> None:
        ctx = CommandContext.of(interaction)
        portraits = ctx.service.portraits
        if image and remove:
            raise Refusal("Give image to set a portrait, or remove to take it away, and not both.")
        if image:
            encounter, speaker = await portraits.upload(ctx.caller, as_, _download(image))
            keeper = "The party remembers" if encounter.row.is_party else "This fight has"
            text = f"{keeper} this portrait of **{escape(speaker.name)}**."
        elif remove:
            encounter, speaker = await portraits.remove(ctx.caller, as_)
            text = f"The portrait of **{escape(speaker.name)}** is removed."
        else:
            voice = await speakers.find_voice(ctx.service, ctx.caller)
            if voice.encounter and speakers.is_narrating(ctx.caller, voice, as_):
                listing = await _list_portraits(ctx, voice.encounter)
                await ctx.send_note(embed_post(f"Set anyone's portrait with /portrait, image and as.{listing}"))
                return
            encounter, speaker = await portraits.require_subject(ctx.caller, as_)
            text = f"Set a portrait for **{escape(speaker.name)}** with /portrait and image."
            text += await _list_portraits(ctx, encounter)
        ctx.publisher.schedule(encounter.id)
        note = embed_post(text)
        content = await portraits.get(encounter, speaker)
        if content and ctx.bot_permissions.attach_files:
            note.uploads.append(Upload(PORTRAIT_NAME, content))
            note.embeds[0].set_thumbnail(url=f"attachment://{PORTRAIT_NAME}")
        await ctx.send_note(note)

    @app_commands.command(description="Correct or withdraw something that was narrated or said here")
    @options(free_pictures="DN: make room, by dropping my copies of the older half of the pictures")
    async def posts(self, interaction: discord.Interaction, free_pictures: bool = False) -> None:
        ctx = CommandContext.of(interaction)
        if free_pictures:
            count = await ctx.service.story.free_pictures(ctx.caller)
            await ctx.send_note(embed_post(f"I have freed {pluralize(count, 'picture')}. The messages keep theirs."))
        else:
            await ctx.send_note(story.post_list(await ctx.service.story.list_changeable(ctx.caller)))


def build_context_menu() -> app_commands.ContextMenu:
    """Return the entry under a message's Apps. A cog cannot hold one, so the bot adds it to its tree."""

    async def show_post(interaction: discord.Interaction, message: discord.Message) -> None:
        ctx = CommandContext.of(interaction)
        await _show_post(ctx, await ctx.service.story.require_id_of_message(ctx.caller, message.id))

    return app_commands.ContextMenu(name="Correct or withdraw", callback=show_post)


# Posting


def _download(file: discord.Attachment) -> Download:
    pictures.validate_size(file.size)
    return partial(read_attachment, file, pictures.MAX_UPLOAD_BYTES)


def _uploaded_file(interaction: discord.Interaction) -> discord.Attachment | None:
    """Return the file in a form that has been sent, if there is one."""
    data: dict[str, Any] = dict(interaction.data or {})
    payload = data.get("resolved", {}).get("attachments", {}).get(read_answers(interaction).text("file"))
    return attachment_from(interaction, payload) if payload else None


@asynccontextmanager
async def _returning_words(ctx: CommandContext, words: Words) -> AsyncIterator[None]:
    """Answer a refusal in the block with the member's text too, so that none of it has to be typed again."""
    try:
        yield
    except Refusal as refusal:
        if isinstance(refusal, DuplicateAction) or not words.text.strip():
            raise
        ctx.service.story.hold(ctx.caller, words)
        await ctx.send_private(*story.refused_words(refusal, words, ctx.caller.interaction))


async def _post(ctx: CommandContext, words: Words, file: discord.Attachment | None) -> None:
    async with _returning_words(ctx, words):
        story_delivery.require_can_post(ctx)
        post = await ctx.service.story.compose(ctx.caller, words, _download(file) if file else None)
        remarks = await story_delivery.publish(ctx, post)
        ctx.has_stored_step = True  # A failure from here on must not read as a reason to post it again.
        await ctx.send_note(story.post_note(post.row, " ".join(["Posted.", *remarks]), ctx.user))


async def _open_form(ctx: CommandContext, words: Words) -> None:
    """Open the form that starts out holding these words, or refuse before the member types what would be refused."""
    service = ctx.service
    story_delivery.require_can_post(ctx)
    if words.corrects:
        await service.story.require_correctable(ctx.caller, words.corrects)
        await ctx.open_form(story.correction_form(words.corrects, words.text))
        return
    if words.speaker is None:
        await service.story.require_narrator(ctx.caller)
        await ctx.open_form(story.narration_form(words.text))
        return
    voice = await speakers.find_voice(service, ctx.caller)
    own = await speakers.list_speakers(service, ctx.caller, voice)
    npcs = await speakers.list_npcs(service, ctx.caller, voice) if voice.is_dn else []
    if speakers.is_narrating(ctx.caller, voice, ""):
        name_hint = "Who speaks: any name. With nobody, it is narration"
    elif voice.is_dn:
        name_hint = "Who speaks: any name. With nobody, it is your own character"
    elif len(own) > 1:
        name_hint = f"Who speaks: {join_words(own, 'or')}"
    else:
        await speakers.require_speaker(service, ctx.caller, voice, "")
        name_hint = ""
    takes_portrait = voice.encounter is not None
    await ctx.open_form(
        story.speech_form(words.text, words.speaker, name_hint=name_hint, takes_portrait=takes_portrait, npcs=npcs)
    )


@on_tap(ids.Say)
async def open_speech_form(tap: Tap[ids.Say]) -> None:
    await _open_form(tap.ctx, Words("", speaker=""))


@on_tap(ids.Narrate)
async def open_narration_form(tap: Tap[ids.Narrate]) -> None:
    await _open_form(tap.ctx, Words(""))


@on_tap(ids.RetryPost)
async def reopen_form(tap: Tap[ids.RetryPost]) -> None:
    await _open_form(tap.ctx, tap.ctx.service.story.require_held(tap.ctx.caller, tap.id.interaction))


@on_tap(ids.PostForm)
async def post_from_form(tap: Tap[ids.PostForm]) -> None:
    answers = read_answers(tap.ctx.interaction)
    typed, picked = answers.text("as"), answers.text("who")
    words = Words(answers.text("text"), (typed or picked) if tap.id.is_speech else None)
    async with _returning_words(tap.ctx, words):
        if typed and picked and fold_name(typed) != fold_name(picked):
            raise Refusal(f"That names two speakers, {picked} and {typed}. Pick one or type one, and not both.")
        await _post(tap.ctx, words, _uploaded_file(tap.ctx.interaction))


# Correcting and withdrawing


async def _show_post(ctx: CommandContext, post_id: int) -> None:
    post = await ctx.service.story.require_withdrawable(ctx.caller, post_id)
    await ctx.send_note(story.post_note(post, story.describe_post(post), ctx.user))


@on_tap(ids.PostMenu)
async def pick_post(tap: Tap[ids.PostMenu]) -> None:
    """Show the post that was picked, or else a page of older ones."""
    ctx = tap.ctx
    if tap.value.isdecimal():
        await _show_post(ctx, int(tap.value))
    else:
        await ctx.send_note(story.post_list(await ctx.service.story.list_changeable(ctx.caller, tap.id.before)))


@on_tap(ids.CorrectPost)
async def open_correction_form(tap: Tap[ids.CorrectPost]) -> None:
    post = await tap.ctx.service.story.require_correctable(tap.ctx.caller, tap.id.post)
    await _open_form(tap.ctx, Words(post.text, corrects=post.id))


@on_tap(ids.CorrectionForm)
async def correct_post(tap: Tap[ids.CorrectionForm]) -> None:
    ctx = tap.ctx
    words = Words(read_answers(ctx.interaction).text("text"), corrects=tap.id.post)
    async with _returning_words(ctx, words):
        post = await ctx.service.story.compose_correction(ctx.caller, words)
        if post is None:
            await ctx.send_note(embed_post("That is the same text, so nothing was changed."))
            return
        await story_delivery.correct(ctx, post)
        await ctx.send_note(story.post_note(post, "Corrected.", ctx.user))


@on_tap(ids.WithdrawPost)
async def withdraw_post(tap: Tap[ids.WithdrawPost]) -> None:
    """Delete a post. Its author is shown the text one last time, in case the tap was a slip."""
    ctx = tap.ctx
    post = await ctx.service.story.require_withdrawable(ctx.caller, tap.id.post)
    await story_delivery.withdraw(ctx, post)
    if post.author == ctx.user and post.text:
        await ctx.send_note(embed_post("Withdrawn. Only you see this copy:"), *story.returned_text(post.text))
    else:
        await ctx.send_note(embed_post("Withdrawn."))
