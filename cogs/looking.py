"""Commands and buttons that only look: /status, /map, /recap."""

from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import board, cards, controls, narration, style
from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.controls import Choice, button, menu
from bot.chat.map import describe_map, is_overview
from bot.chat.markup import escape
from bot.chat.panels import acting, joining, stepping
from bot.chat.post import Post, embeds_of, note, packed
from bot.rules import names, view, visibility
from bot.rules.common import actors
from bot.rules.common.events import Finished, Results
from bot.rules.grid.hexes import label
from bot.rules.refusal import Refusal
from bot.rules.scene import Scene
from bot.rules.state import Fighter
from bot.rules.text import join_words
from bot.service.steps import Encounter
from cogs import suggest
from cogs.options import options
from cogs.routing import Tap, find_by_key, on_tap


def usual_fighter(encounter: Encounter, user: int) -> Fighter | None:
    """The member's first fighter that is awaited, or else their first."""
    fight = encounter.fight
    waiting = [f for f in actors.awaited(encounter.system, fight) if fight.controller(f) == user]
    mine = [] if user == fight.dn else sorted(actors.controlled_by(fight, user), key=lambda f: not f.life)
    return next(iter(waiting + mine), None)


async def with_picture(ctx: CommandContext, post: Post, encounter: Encounter, scene: Scene) -> None:
    """The words go first, so that drawing never delays the reply."""
    await ctx.panel(post)
    if can_draw(ctx, encounter):
        post.show(await board.picture(scene))
        await ctx.revise(post)


def can_draw(ctx: CommandContext, encounter: Encounter) -> bool:
    options = encounter.fight.options
    allowed = ctx.rights.attach_files and ctx.rights.embed_links and ctx.service.settings.pictures
    return bool(options["map"] and options["pictures"] and allowed)


async def show_status(ctx: CommandContext, encounter: Encounter) -> None:
    seen = view.view(encounter.fight, ctx.user)
    plans = [line for f in actors.controlled_by(encounter.fight, ctx.user) for line in acting.plan_lines(f)]
    posts = packed(embeds_of([*board.status(encounter, seen), *plans], escape(seen.name), style.BOARD))
    posts[-1].rows = [[button("Act", ids.Act.for_fight(encounter), style=controls.PRIMARY)]]
    await ctx.private(*posts)


async def show_map(ctx: CommandContext, encounter: Encounter, fighter: Fighter | None, near: str = "") -> None:
    fight = encounter.fight
    if not fight.options["map"]:
        await show_status(ctx, encounter)
        return
    scene = stepping.own_scene(encounter, fighter, ctx.user) if fighter else view.view(fight, ctx.user).scene
    lines = []
    if fighter:
        targets = [escape(token.name) for token in scene.tokens if token.at in scene.in_range and not token.down]
        lines.append(
            f"**{escape(fighter.name)}** is at {label(fighter.at)}. In range: {join_words(targets) or 'nobody'}."
        )
        most = 12 if can_draw(ctx, encounter) else 400
        reach = sorted(scene.reach)
        in_reach = len(reach) if len(reach) > most else join_words(map(label, reach), most=most) or "none"
        lines.append(f"Hexes in reach: {in_reach}.")
    if not can_draw(ctx, encounter) or not lines:
        lines.append(escape(describe_map(scene, 1200)))
    tokens = {token.name: token.at for token in scene.tokens}
    rows = []
    if can_draw(ctx, encounter) and is_overview(scene):
        whose = ids.short_key(fighter.name) if fighter else ""
        choices = [Choice(name, ids.short_key(name)) for name in tokens]
        rows = [menu("Close-up on", choices[:25], ids.CloseUp.for_fight(encounter, fighter=whose))]
    if near:
        is_hex = (
            names.find_exact(near, tokens) is None
            and near.strip()[-1].isdigit()
            and not names.find_by_prefix(near, tokens)
        )
        scene = replace(
            scene, focus=fight.field.parse_hex(near) if is_hex else tokens[names.resolve(near, tokens, "fighter")]
        )
    await with_picture(ctx, note("\n".join(lines), "Map", style.BOARD, rows), encounter, scene)


async def show_recap(ctx: CommandContext, encounter: Encounter) -> None:
    fight = encounter.fight
    events = await ctx.service.encounters.events(encounter, since=ctx.user)
    lines = narration.lines(fight, [e for e in events if not isinstance(e, Results | Finished)], ctx.user)
    if len(lines) > 120:
        lines = ["*This is the end of it. /encounter export has the rest.*", *lines[-120:]]
    now = board.heading(encounter, view.view(fight, ctx.user))
    lines = [*(lines or ["Nothing has happened since you last acted."]), "", *now]
    await ctx.private(*packed(embeds_of(lines, "Since you last acted", style.RESULTS))[-4:])


@on_tap(ids.Map)
async def map_button(tap: Tap[ids.Map]) -> None:
    encounter = await tap.encounter()
    await show_map(tap.ctx, encounter, usual_fighter(encounter, tap.ctx.user))


@on_tap(ids.CloseUp)
async def close_up(tap: Tap[ids.CloseUp]) -> None:
    encounter = await tap.encounter()
    known = visibility.known_fighters(encounter.fight, tap.ctx.user)
    near = find_by_key((fighter.name for fighter in known), tap.value)
    fighter = tap.playable_fighter(encounter, tap.id.fighter) if tap.id.fighter else None
    await show_map(tap.ctx, encounter, fighter, near)


@on_tap(ids.Sheet)
async def sheet_button(tap: Tap[ids.Sheet]) -> None:
    encounter = await tap.encounter()
    fighter = usual_fighter(encounter, tap.ctx.user)
    if fighter:
        await tap.ctx.private(cards.sheet(encounter.fight, fighter, tap.ctx.user))
    elif tap.ctx.user == encounter.fight.dn:
        await show_status(tap.ctx, encounter)
    else:
        raise Refusal("You have no fighter here, so there is no sheet to show. Use /join to get one.")


@on_tap(ids.Recap)
async def recap_button(tap: Tap[ids.Recap]) -> None:
    await show_recap(tap.ctx, await tap.encounter())


class Looking(commands.Cog):
    @app_commands.command(description="Where the fight stands, in words. Only you see it")
    async def status(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        encounter = await ctx.service.encounters.newest(ctx.caller)
        if encounter and not encounter.fight.ended:
            await show_status(ctx, encounter)
            return
        post = joining.lobby(await ctx.service.system_in_use(ctx.caller))
        post.content = "There is no fight in this channel."
        await ctx.private(post)

    @app_commands.command(name="map", description="Your own view: where you can go, and who is in range")
    @options(near=("A fighter or a hex to see close up", suggest.in_sight))
    async def map_(self, interaction: discord.Interaction, as_: str = "", near: str = "") -> None:
        ctx = CommandContext.of(interaction)
        found = await ctx.service.encounters.need(ctx.caller)
        named = actors.find_actor(found.system, found.fight, ctx.caller.seat, as_) if as_ else None
        await show_map(ctx, found, named or usual_fighter(found, ctx.user), near)

    @app_commands.command(description="What has happened since you last acted")
    async def recap(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        await show_recap(ctx, await ctx.service.encounters.need(ctx.caller, or_ended=True))
