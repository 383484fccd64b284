"""Handles `/party journal` and the button that does the same."""

from bot.chat.context import CommandContext
from bot.chat.ids.journal import Journal
from bot.chat.post import Upload, embed_post
from bot.service import journal
from cogs.routing import Tap, on_tap


async def send_journal(ctx: CommandContext) -> None:
    """Give the member the journal of the channel's party, in private."""
    file = await journal.write_journal(ctx.service, ctx.caller)
    if file.has_secrets:
        sentences = ["This is the DN's copy, with its secrets marked. Players get their own with /party journal."]
    else:
        sentences = ["The party's story so far."]
    if file.is_cut:
        sentences.append("It is too long for one file, so its start is left out.")
    if file.has_lost_posts:
        sentences.append("The oldest narration and speech are missing, since a party keeps only so many posts.")
    post = embed_post(" ".join(sentences), "Journal")
    post.uploads.append(Upload("journal.txt", file.content))
    await ctx.send_files(post)


@on_tap(Journal)
async def open_journal(tap: Tap[Journal]) -> None:
    await send_journal(tap.ctx)
