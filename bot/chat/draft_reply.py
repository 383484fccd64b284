"""Shows a DN their draft, and answers its steps. The channel is told nothing, so the panel says all that happened."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.chat import board, draft_panel, narration
from bot.chat.map import describe_map, shows_whole_field
from bot.chat.markup import escape
from bot.chat.post import MAX_FIELD_CHARS, chunk_lines, refusal_post
from bot.rules import view
from bot.rules.refusal import Refusal
from bot.service.steps import Encounter, Step

if TYPE_CHECKING:
    from bot.chat.context import CommandContext

_MAX_HEADING_LINES = 4
_MAX_HEADING_CHARS = 1000
_MAX_MAP_CHARS = 600  # of the map in words, where it cannot be drawn


async def show_draft(
    ctx: CommandContext, draft: Encounter, page: int = 0, *, heading: str = "", refusal: Refusal | None = None
) -> None:
    """Show one page of a draft's panel with its whole map, beneath any `heading`, which is Markdown, or refusal."""
    fight = draft.fight
    scene = replace(view.view(fight, ctx.user).scene, framing="personal")
    # The switch `pictures` is about the board, which a draft does not have.
    can_attach = ctx.bot_permissions.attach_files and ctx.bot_permissions.embed_links
    has_picture = fight.has_map and ctx.service.settings.pictures and can_attach
    is_wide = has_picture and not shows_whole_field(scene)
    library = await ctx.service.libraries.for_dn(ctx.caller, draft)
    post = draft_panel.build(draft, library, page, has_close_ups=is_wide)
    post.content = heading
    if has_picture:
        post.attach_picture(await board.render_map(replace(scene, framing="whole")))
    elif fight.has_map:
        post.embeds[-1].add_field(
            name="Map", value=chunk_lines([escape(describe_map(scene, _MAX_MAP_CHARS))], MAX_FIELD_CHARS)[0]
        )
    if refusal:
        post.embeds = refusal_post(refusal).embeds + post.embeds
    await ctx.show_panel(post)


async def reply_with_draft_step(ctx: CommandContext, step: Step) -> None:
    """Answer a draft's step with its panel, headed by the first few things that happened."""
    lines = narration.lines(step.encounter.fight, step.events, ctx.user)
    if len(lines) > _MAX_HEADING_LINES:
        lines = [*lines[: _MAX_HEADING_LINES - 1], f"…and {len(lines) - _MAX_HEADING_LINES + 1} more."]
    chunks = chunk_lines(lines, _MAX_HEADING_CHARS)
    await show_draft(ctx, step.encounter, heading=chunks[0] if chunks else "")
