"""Shows a DN their draft, and answers its steps. The channel is told nothing, so the panel says all that happened."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.chat import build_page, dn_map, draft_panel, narration
from bot.chat.panels import crowds
from bot.chat.post import chunk_lines, refusal_post
from bot.rules.refusal import Refusal
from bot.service.steps import Encounter, Step

if TYPE_CHECKING:
    from bot.chat.context import CommandContext

_MAX_HEADING_LINES = 4
_MAX_HEADING_CHARS = 1000


async def show_draft(
    ctx: CommandContext, draft: Encounter, page: int = 0, *, heading: str = "", refusal: Refusal | None = None
) -> None:
    """Show one page of a draft's panel with its whole map, beneath any `heading`, which is Markdown, or refusal."""
    fight = draft.fight
    library = await ctx.service.libraries.for_dn(ctx.caller, draft)
    warnings = await build_page.warning_lines(fight, limit=1)
    has_close_ups = await crowds.work_out(fight, lambda: dn_map.is_too_wide(ctx, fight))
    post = await crowds.work_out(
        fight, lambda: draft_panel.build(draft, library, page, has_close_ups=has_close_ups, warnings=warnings)
    )
    post.content = heading
    await dn_map.attach(ctx, post, fight)
    if refusal:
        post.embeds = refusal_post(refusal).embeds + post.embeds
    await ctx.show_panel(post)


async def reply_with_draft_step(ctx: CommandContext, step: Step) -> None:
    """Answer a draft's step with its panel, headed by the first few things that happened."""
    await show_draft(ctx, step.encounter, heading=step_heading(step, ctx.user))


def step_heading(step: Step, dn: int) -> str:
    """Return the first few things that happened in a draft's step, as Markdown."""
    lines = narration.lines(step.encounter.fight, step.events, dn)
    if len(lines) > _MAX_HEADING_LINES:
        lines = [*lines[: _MAX_HEADING_LINES - 1], f"…and {len(lines) - _MAX_HEADING_LINES + 1} more."]
    chunks = chunk_lines(lines, _MAX_HEADING_CHARS)
    return chunks[0] if chunks else ""
