"""Puts the whole map, as the DN sees it, on a draft's panel or the Build page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.chat import board
from bot.chat.map import describe_map, shows_whole_field
from bot.chat.markup import escape
from bot.chat.panels import crowds
from bot.chat.post import MAX_FIELD_CHARS, Post, chunk_lines
from bot.rules import view
from bot.rules.api import AnyFight

if TYPE_CHECKING:
    from bot.chat.context import CommandContext

_MAX_MAP_CHARS = 600  # of the map in words, where it cannot be drawn


def _can_draw(ctx: CommandContext, fight: AnyFight) -> bool:
    # The switch `pictures` is about the board, so it does not count here.
    can_attach = ctx.bot_permissions.attach_files and ctx.bot_permissions.embed_links
    return fight.has_map and ctx.service.settings.pictures and can_attach


def is_too_wide(ctx: CommandContext, fight: AnyFight) -> bool:
    """Whether the map is drawn, and is too large to read without a close-up."""
    return _can_draw(ctx, fight) and not shows_whole_field(
        replace(view.view(fight, fight.dn).scene, framing="personal")
    )


async def attach(ctx: CommandContext, post: Post, fight: AnyFight) -> None:
    """Add the fight's map, if it has one, to a private post: as a picture, or else in words."""
    if not fight.has_map:
        return
    scene = await crowds.work_out(fight, lambda: view.view(fight, fight.dn).scene)
    if _can_draw(ctx, fight):
        post.attach_picture(await board.render_map(replace(scene, framing="whole")))
    else:
        close_up = replace(scene, framing="personal")
        words = escape(await crowds.work_out(fight, lambda: describe_map(close_up, _MAX_MAP_CHARS)))
        post.embeds[-1].add_field(name="Map", value=chunk_lines([words], MAX_FIELD_CHARS)[0])
