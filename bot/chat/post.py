"""A message before it is sent, and fitting text into Discord's limits."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import discord

from bot.chat import style
from bot.chat.markup import escape
from bot.rules.refusal import Refusal
from bot.rules.text import truncate

# Under Discord's 4,096, 6,000 and 2,000, since it may count an emoji as two.
DESCRIPTION = 3800
MESSAGE = 5500
CONTENT = 1900
Control = discord.ui.Button[Any] | discord.ui.Select[Any]
Row = Sequence[Control]
_NOBODY = discord.AllowedMentions.none()


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    alt: str | None = None


@dataclass
class Post:
    embeds: list[discord.Embed] = field(default_factory=list)
    content: str = ""
    rows: list[Row] = field(default_factory=list)
    uploads: list[Upload] = field(default_factory=list)
    pings: Sequence[int] = ()

    def show(self, picture: Upload) -> None:
        self.uploads.append(picture)
        self.embeds[-1].set_image(url=f"attachment://{picture.name}")

    def parts(self, rights: discord.Permissions) -> list["Post"]:
        """Without Embed Links the embeds go as plain text, which may take several messages."""
        if rights.embed_links:
            return [self]
        lines = (
            line[at : at + CONTENT] for line in self._text().split("\n") for at in range(0, len(line) + 1, CONTENT)
        )
        *first, last = [piece for piece in paragraphs(lines, CONTENT) if piece.strip()] or [""]
        return [*(Post(content=text, pings=self.pings) for text in first), replace(self, embeds=[], content=last)]

    def _text(self) -> str:
        return "\n".join(filter(None, (self.content, *map(_as_text, self.embeds))))

    def fields(self, rights: discord.Permissions, *, editing: bool = False) -> dict[str, Any]:
        """The arguments that send it, or that edit a message into it, with what the bot may do there."""
        uploads = self.uploads if rights.attach_files else []
        embeds, content = self.embeds, self.content
        if self.uploads and not uploads:
            embeds = [embed.copy().set_image(url=None) for embed in embeds]
        if not rights.embed_links:
            embeds, content = [], truncate(self._text(), CONTENT)
        files = [discord.File(io.BytesIO(u.content), u.name, description=u.alt) for u in uploads]
        found: dict[str, Any] = {
            "content": content or None,
            "embeds": embeds,
            "allowed_mentions": _only(self.pings) if self.pings else _NOBODY,
        }
        view = self._view()
        if editing:
            return found | {"attachments": files, "view": view}
        return found | ({"files": files} if files else {}) | ({"view": view} if view else {})

    def _view(self) -> discord.ui.View | None:
        rows = [row for row in self.rows if row]
        if not rows:
            return None
        view = discord.ui.View(timeout=None)
        for number, row in enumerate(rows):
            for control in row:
                control.row = number
                view.add_item(control)
        # discord.py keeps no stopped view. Taps are routed by their id alone, so they outlive any restart.
        view.stop()
        return view


def _only(pings: Sequence[int]) -> discord.AllowedMentions:
    return _NOBODY.merge(discord.AllowedMentions(users=[discord.Object(user) for user in pings[:100]]))


def _as_text(embed: discord.Embed) -> str:
    sections = (f"**{item.name}**\n{item.value}" for item in embed.fields)
    return "\n".join(filter(None, (embed.title and f"**{embed.title}**", embed.description, *sections)))


def note(text: str, title: str = "", colour: int = style.QUIET, rows: Iterable[Row] = ()) -> Post:
    """One embed. `text` and `title` are Markdown, with users' words escaped already."""
    embed = discord.Embed(
        title=truncate(title, 250) or None, description=truncate(text, DESCRIPTION) or None, colour=colour
    )
    return Post([embed], rows=list(rows))


def refusal_post(refusal: Refusal) -> Post:
    # A backtick would close the block, and ˋ takes up the same width.
    pointer = refusal.pointer().replace("`", "ˋ")
    text = style.REFUSED_MARK + escape(truncate(refusal.message, 1500)) + (f"\n```\n{pointer}\n```" if pointer else "")
    return note(text, colour=style.REFUSED)


def paragraphs(lines: Iterable[str], limit: int = DESCRIPTION) -> list[str]:
    """Whole lines, joined into as few pieces as the limit allows."""
    pieces: list[str] = []
    for line in lines:
        if pieces and len(pieces[-1]) + len(line) < limit:
            pieces[-1] += f"\n{line}"
        else:
            pieces.append(truncate(line, limit))
    return pieces


def embeds_of(lines: Iterable[str], title: str = "", colour: int = style.QUIET) -> list[discord.Embed]:
    pieces = [piece for piece in paragraphs(lines) if piece.strip()]
    return [note(piece, "" if index else title, colour).embeds[0] for index, piece in enumerate(pieces)]


def packed(embeds: Iterable[discord.Embed]) -> list[Post]:
    """As few messages as will hold these embeds."""
    posts: list[Post] = []
    for embed in embeds:
        if not posts or len(posts[-1].embeds) == 10 or sum(map(len, posts[-1].embeds)) + len(embed) > MESSAGE:
            posts.append(Post())
        posts[-1].embeds.append(embed)
    return posts
