"""Builds the messages that show a post of narration or speech, and the notes and forms that go with one."""

from collections.abc import Sequence

import discord

from bot.chat import controls, story_markup
from bot.chat.component_ids import ComponentId
from bot.chat.controls import Choice, button, button_choice, menu
from bot.chat.ids import story as ids
from bot.chat.markup import escape
from bot.chat.post import Post, Row, embed_post, refusal_post
from bot.rules.parsing import MAX_NAME
from bot.rules.refusal import Refusal
from bot.rules.text import clean_line, truncate
from bot.service.story import MAX_POST_CHARS, POSTS_PER_PAGE, PostRow, Words

MAX_MESSAGES = 6  # that one post takes
_NARRATION_COLOUR = 0xC9B28A  # Parchment.
_NPC_COLOUR = 0xB5651D  # Copper.
_CHARACTER_COLOUR = 0x3BA58B  # Green.
_MAX_EMBED_CHUNK = 4096  # This is all that Discord allows, so that a plain text of the greatest length is one message.
_MAX_PLAIN_CHUNK = 1700  # This leaves room for the line that says whose it is.
_RETURNED_CHUNK = 1800  # Escaping can double it.
_MAX_EXCERPT = 90
_TEXT_HINT = "It takes paragraphs, simple Markdown, and dice such as [[1d20+5]]"


def post_messages(post: PostRow, username: str, *, can_embed: bool) -> list[Post]:
    """Return the messages that show a post, without its file, or refuse if they are too many.

    Each one gives the author's username, which unlike a nickname nobody else can take, where the text cannot reach.
    """
    chunks = story_markup.to_chunks(post.text, post.rolls, _MAX_EMBED_CHUNK if can_embed else _MAX_PLAIN_CHUNK)
    if len(chunks) > MAX_MESSAGES:
        raise Refusal(f"With its formatting and dice that takes over {MAX_MESSAGES} messages. Split it into two posts.")
    if not chunks and (post.speaker or not post.attachment):
        raise Refusal("There is nothing in that to post but formatting. Write some text.")
    if not can_embed:
        return [Post(content=_plain_text(post, username, chunk)) for chunk in chunks or [""]]
    embeds = [_embed(post, username, chunk) for chunk in chunks or [""]]
    if post.attachment and post.speaker:
        # As a thumbnail, it would make one line of speech three times as tall on a phone.
        embeds[0].set_author(name=post.speaker, icon_url=f"attachment://{post.attachment}")
    elif post.attachment:
        embeds[0].set_image(url=f"attachment://{post.attachment}")
    return [Post([embed]) for embed in embeds]


def _credit(post: PostRow, username: str) -> str:
    """Say who posted, and in which part."""
    if not post.speaker:
        credit = f"Narrated by @{username}"
    elif post.by_dn:
        credit = f"Voiced by the DN, @{username}"
    else:
        credit = f"Played by @{username}"
    return f"{credit} · edited" if post.edited else credit


def _embed(post: PostRow, username: str, chunk: str) -> discord.Embed:
    embed = discord.Embed(description=chunk or None, colour=_NARRATION_COLOUR)
    if post.speaker:
        embed.colour = _NPC_COLOUR if post.by_dn else _CHARACTER_COLOUR
        # Discord reads no Markdown in an author's name or a footer.
        embed.set_author(name=post.speaker)
    return embed.set_footer(text=_credit(post, username))


def _plain_text(post: PostRow, username: str, chunk: str) -> str:
    """Return a message for a channel without embeds. The rest of it is a quotation, so its heading cannot be forged."""
    heading = escape(_credit(post, username))
    if post.speaker:
        heading = f"**{escape(post.speaker)}** · {heading}"
    return f"{heading}\n>>> {chunk}" if chunk else heading


# Private notes


def post_note(post: PostRow, text: str, viewer: int) -> Post:
    """Return a note with the buttons that this member has for a post."""
    buttons = [button("Withdraw", ids.WithdrawPost(post.id))]
    if post.author == viewer:
        buttons.insert(0, button("Correct", ids.CorrectPost(post.id)))
    return Post(content=text, rows=[buttons])  # An embed would make it taller, and it follows every post.


def describe_post(post: PostRow) -> str:
    """Return enough of a post to know it by, as Markdown."""
    return f"**{escape(post.speaker or 'Narration')}**, <t:{int(post.at)}:R>\n{escape(_excerpt(post))}"


def _excerpt(post: PostRow) -> str:
    # What follows the start of a spoiler is left out, since a menu would show it.
    before_spoiler, spoiler, _rest = post.text.partition("||")
    start = clean_line(before_spoiler[: 2 * _MAX_EXCERPT])
    return truncate(f"{start} (spoiler)".strip() if spoiler else start, _MAX_EXCERPT) or "(a picture)"


def post_list(posts: Sequence[PostRow]) -> Post:
    """Return the menu of a page of posts, newest first. One more than a page shows that there are older ones."""
    if not posts:
        return embed_post("You have no posts in this channel. /say and /narrate make them.")
    page = posts[:POSTS_PER_PAGE]
    choices = [
        Choice(f"{number}. {post.speaker or 'Narration'}: {_excerpt(post)}", str(post.id))
        for number, post in enumerate(page, start=1)
    ]
    if len(posts) > len(page):
        choices.append(button_choice("Older posts", ids.PostMenu(before=page[-1].id)))
    return embed_post("Pick a post to correct or withdraw.", rows=[menu("Newest first", choices, ids.PostMenu())])


def returned_text(text: str, rows: Sequence[Row] = ()) -> list[Post]:
    """Return a member's text just as they typed it, with `rows` under its end."""
    starts = range(0, len(text), _RETURNED_CHUNK)
    posts = [embed_post(escape(text[start : start + _RETURNED_CHUNK])) for start in starts]
    posts[-1].rows = list(rows)
    return posts


def refused_words(refusal: Refusal, words: Words, interaction: int) -> list[Post]:
    """Return a refusal, the text that was refused, and the button that opens it in a form."""
    retry = button("Edit and send again", ids.RetryPost(interaction), style=controls.PRIMARY)
    return [refusal_post(refusal), *returned_text(words.text, [[retry]])]


# Forms. Their fields are labelled as the commands' options are named.


def narration_form(text: str = "") -> discord.ui.Modal:
    """Return the form for narration, which starts out holding `text`."""
    hint = f"What happens. {_TEXT_HINT}"
    form = _form("Narrate", ids.PostForm(is_speech=False), text, hint, "Rain falls on the gate…", is_required=False)
    return _with_upload(form, "image", "A picture or a handout to show beneath it, if you like")


def speech_form(
    text: str = "", name: str = "", *, name_hint: str, takes_portrait: bool, npcs: Sequence[str] = ()
) -> discord.ui.Modal:
    """Return the form for speech. It asks who speaks only if there is a `name_hint`, and has a menu of any `npcs`."""
    hint = f"What is said. {_TEXT_HINT}"
    form = _form("Say", ids.PostForm(is_speech=True), text, hint, "Who goes there?", is_required=True)
    if npcs:
        options = [discord.SelectOption(label=npc) for npc in npcs[: controls.MAX_MENU_OPTIONS]]
        picker: discord.ui.Select[discord.ui.Modal] = discord.ui.Select(
            custom_id="who", placeholder="Someone you have voiced", options=options, required=False, min_values=0
        )
        form.add_item(discord.ui.Label(text="who", description="Pick who speaks, or type a name", component=picker))
    if name_hint:
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="as", placeholder="A name", default=name[:MAX_NAME] or None, required=False, max_length=MAX_NAME
        )
        form.add_item(discord.ui.Label(text="as", description=truncate(name_hint, _MAX_EXCERPT), component=box))
    if takes_portrait:
        _with_upload(form, "portrait", "The speaker's face, if you like. It is remembered, and is the token too")
    return form


def correction_form(post_id: int, text: str) -> discord.ui.Modal:
    """Return the form that corrects a post."""
    hint = "The post as it should read. Dice stay as they fell"
    return _form("Correct", ids.CorrectionForm(post_id), text, hint, "The corrected text", is_required=False)


def _form(
    title: str, component_id: ComponentId, text: str, hint: str, placeholder: str, *, is_required: bool
) -> discord.ui.Modal:
    """Return a form whose one box starts out holding `text`."""
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text",
        style=discord.TextStyle.paragraph,
        default=text[:MAX_POST_CHARS] or None,
        placeholder=placeholder,
        required=is_required,
        max_length=MAX_POST_CHARS,
    )
    form = discord.ui.Modal(title=title, custom_id=str(component_id))
    return form.add_item(discord.ui.Label(text="text", description=hint, component=box))


def _with_upload(form: discord.ui.Modal, label: str, hint: str) -> discord.ui.Modal:
    upload: discord.ui.FileUpload[discord.ui.Modal] = discord.ui.FileUpload(
        custom_id="file", required=False, min_values=0, max_values=1
    )
    return form.add_item(discord.ui.Label(text=label, description=hint, component=upload))
