"""A message before it is sent, and the functions that fit text into Discord's limits."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import discord

from bot.chat import style
from bot.chat.command_mentions import CommandIds, escape_prose, mention_in_content, mention_in_embeds
from bot.rules.refusal import Refusal
from bot.rules.text import truncate

# These stay under Discord's limits, since it may count an emoji as two characters.
MAX_CONTENT_CHARS = 1900  # Discord allows 2,000 in a message's own text.
MAX_TITLE_CHARS = 250  # Discord allows 256 in an embed's title.
MAX_DESCRIPTION_CHARS = 3800  # Discord allows 4,096 in an embed's description.
MAX_FIELD_CHARS = 1000  # Discord allows 1,024 in an embed's field.
MAX_TOTAL_EMBED_CHARS = 5500  # Discord allows 6,000 in all the embeds of a message.
MAX_ALT_TEXT_CHARS = 1000  # Discord allows 1,024 in a file's description.

_MAX_EMBEDS = 10  # Discord allows this many in a message.
_MAX_PINGS = 100  # Discord allows this many users in a message's allowed mentions.
_MAX_REFUSAL_CHARS = 1500  # This is counted before escaping, which can double it.
_NO_MENTIONS = discord.AllowedMentions.none()

MAX_ROWS = 5  # of controls, in one message
MAX_ROW_WIDTH = 5  # buttons

Control = discord.ui.Button[Any] | discord.ui.Select[Any]
Row = Sequence[Control]


@dataclass(frozen=True)
class Upload:
    """A file to attach to a message."""

    name: str
    content: bytes
    alt: str | None = None  # What a screen reader says for a picture.


@dataclass
class Post:
    """A message that has not been sent. The same one can be a reply, a message in a channel, or an edit of either."""

    embeds: list[discord.Embed] = field(default_factory=list)
    content: str = ""
    rows: list[Row] = field(default_factory=list)  # The rows of buttons and menus. Empty ones are left out.
    uploads: list[Upload] = field(default_factory=list)
    pings: Sequence[int] = ()  # The only users whom a mention in it notifies.
    command_ids: CommandIds = field(default_factory=dict)  # `DisplayNames.fill_in` sets these, just before sending.

    def attach_picture(self, picture: Upload) -> None:
        """Attach a picture, and show it in the last embed."""
        self.uploads.append(picture)
        self.embeds[-1].set_image(url=f"attachment://{picture.name}")

    def split(self, permissions: discord.Permissions) -> list["Post"]:
        """Return the messages that it takes to send this post with the bot's permissions.

        As a rule that is just this one. Without Embed Links the embeds go as plain text, which may take several
        messages. The last of them has the controls and the files.
        """
        if permissions.embed_links:
            return [self]
        lines = []
        for line in self._as_plain_text().split("\n"):
            # The extra 1 keeps an empty line.
            starts = range(0, len(line) + 1, MAX_CONTENT_CHARS)
            lines += [line[start : start + MAX_CONTENT_CHARS] for start in starts]
        chunks = [chunk for chunk in chunk_lines(lines, MAX_CONTENT_CHARS) if chunk.strip()]
        last_chunk = chunks.pop() if chunks else ""
        earlier_posts = [Post(content=chunk, pings=self.pings, command_ids=self.command_ids) for chunk in chunks]
        return [*earlier_posts, replace(self, embeds=[], content=last_chunk)]

    def to_kwargs(self, permissions: discord.Permissions, *, editing: bool = False) -> dict[str, Any]:
        """Return the keyword arguments with which discord.py sends this post, or edits a message into it.

        If the bot lacks Attach Files, the files are left out. If it lacks Embed Links, the embeds become plain text,
        which is cut short unless the post has been through `split`.
        """
        uploads = self.uploads if permissions.attach_files else []
        embeds = self.embeds
        content = self.content
        if self.uploads and not permissions.attach_files:
            embeds = [embed.copy().set_image(url=None) for embed in embeds]
        if not permissions.embed_links:
            embeds = []
            content = truncate(self._as_plain_text(), MAX_CONTENT_CHARS)
        # This comes last, so that a mention is never cut in two, and never takes the room of other text.
        content = mention_in_content(content, self.command_ids)
        embeds = mention_in_embeds(embeds, self.command_ids)
        files = [discord.File(io.BytesIO(upload.content), upload.name, description=upload.alt) for upload in uploads]
        view = self._build_view()
        kwargs: dict[str, Any] = {
            "content": content or None,
            "embeds": embeds,
            "allowed_mentions": _allow_mentions_of(self.pings) if self.pings else _NO_MENTIONS,
        }
        if editing:
            # An edit names these even when there are none, so as to remove the old ones.
            kwargs["attachments"] = files
            kwargs["view"] = view
            return kwargs
        if files:
            kwargs["files"] = files
        if view:
            kwargs["view"] = view
        return kwargs

    def _as_plain_text(self) -> str:
        """Return the content and the embeds as one piece of Markdown."""
        return "\n".join(filter(None, (self.content, *map(_embed_as_plain_text, self.embeds))))

    def _build_view(self) -> discord.ui.View | None:
        """Return the controls in the form that discord.py sends, or None if there are none."""
        # Buttons that do not fit in their row go on in the next.
        rows = [row[at : at + MAX_ROW_WIDTH] for row in self.rows for at in range(0, len(row), MAX_ROW_WIDTH)]
        if not rows:
            return None
        if len(rows) > MAX_ROWS:
            raise ValueError(f"A message holds {MAX_ROWS} rows, each of one menu or {MAX_ROW_WIDTH} buttons: {rows}")
        view = discord.ui.View(timeout=None)
        for row_number, row in enumerate(rows):
            for control in row:
                control.row = row_number
                view.add_item(control)
        # discord.py keeps no stopped view. Taps are routed by their id alone, so they outlive any restart.
        view.stop()
        return view


def _allow_mentions_of(users: Sequence[int]) -> discord.AllowedMentions:
    return _NO_MENTIONS.merge(discord.AllowedMentions(users=[discord.Object(user) for user in users[:_MAX_PINGS]]))


def _embed_as_plain_text(embed: discord.Embed) -> str:
    title = f"**{embed.title}**" if embed.title else ""
    sections = [f"**{section.name}**\n{section.value}" for section in embed.fields]
    return "\n".join(filter(None, (title, embed.description, *sections)))


def _build_embed(text: str, title: str, colour: int) -> discord.Embed:
    return discord.Embed(
        title=truncate(title, MAX_TITLE_CHARS) or None,
        description=truncate(text, MAX_DESCRIPTION_CHARS) or None,
        colour=colour,
    )


def embed_post(text: str, title: str = "", colour: int = style.NEUTRAL, rows: Iterable[Row] = ()) -> Post:
    """Return a post of one embed, cut short if it is too long.

    `text` and `title` are Markdown, in which members' words must have been escaped.
    """
    return Post([_build_embed(text, title, colour)], rows=list(rows))


def refusal_post(refusal: Refusal, link: str = "") -> Post:
    """Return a refusal's message, with a code block that points at the mistake if the refusal has a pointer.

    `link` is an address to put after it. In the message itself it would be escaped, and could not be tapped.
    """
    text = style.REFUSED_MARK + escape_prose(truncate(refusal.message, _MAX_REFUSAL_CHARS))
    # A backtick would close the block, and ˋ takes up the same width.
    if pointer := refusal.pointer().replace("`", "ˋ"):
        text += f"\n```\n{pointer}\n```"
    if link:
        text += f"\n{link}"
    return embed_post(text, colour=style.REFUSED)


def chunk_lines(lines: Iterable[str], max_chars: int) -> list[str]:
    """Join whole lines into as few chunks of at most `max_chars` as possible. A longer line is cut short."""
    chunks: list[str] = []
    for line in lines:
        if chunks and len(chunks[-1]) + len(line) < max_chars:
            chunks[-1] += f"\n{line}"
        else:
            chunks.append(truncate(line, max_chars))
    return chunks


def split_into_embeds(lines: Iterable[str], title: str = "", colour: int = style.NEUTRAL) -> list[discord.Embed]:
    """Return as few embeds as will hold these lines of Markdown. Only the first has the title."""
    chunks = [chunk for chunk in chunk_lines(lines, MAX_DESCRIPTION_CHARS) if chunk.strip()]
    return [_build_embed(chunk, title if index == 0 else "", colour) for index, chunk in enumerate(chunks)]


def pack_embeds(embeds: Iterable[discord.Embed]) -> list[Post]:
    """Return as few posts as will hold these embeds, in order."""
    posts: list[Post] = []
    for embed in embeds:
        if not posts or not _has_room_for(posts[-1], embed):
            posts.append(Post())
        posts[-1].embeds.append(embed)
    return posts


def _has_room_for(post: Post, embed: discord.Embed) -> bool:
    return len(post.embeds) < _MAX_EMBEDS and sum(map(len, post.embeds)) + len(embed) <= MAX_TOTAL_EMBED_CHARS
