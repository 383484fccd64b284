"""Shows a member their own view of the map, in words and, where it can be drawn, as a picture."""

from dataclasses import replace
from functools import partial

from bot.chat import board, controls, draft_panel, style
from bot.chat import component_ids as ids
from bot.chat.context import CommandContext
from bot.chat.controls import Choice, button, menu
from bot.chat.map import describe_features, describe_map, shows_everyone, shows_whole_field
from bot.chat.markup import escape
from bot.chat.panels import crowds, path_panel
from bot.chat.post import Post, Row, embed_post
from bot.rules import names, view
from bot.rules.common import placing
from bot.rules.grid import hexes
from bot.rules.refusal import Refusal
from bot.rules.scene import Scene
from bot.rules.state import Fighter
from bot.rules.text import join_words
from bot.service.steps import Encounter
from cogs.routing import Tap, on_tap

# The hexes in reach are not listed if there are more than this.
_MAX_HEXES_BESIDE_PICTURE = 12
_MAX_HEXES_WITHOUT_PICTURE = 400
_MAX_DESCRIPTION_LENGTH = 1200


@on_tap(ids.FighterMap)
async def open_fighter_map(tap: Tap[ids.FighterMap]) -> None:
    """Show the map as the button's fighter has it now, however old the button is."""
    encounter = await _require_map(tap)
    await show_map(tap.ctx, encounter, tap.fighter(encounter, fresh=False))


@on_tap(ids.WholeMap)
async def open_whole_map(tap: Tap[ids.WholeMap]) -> None:
    encounter = await _require_map(tap)
    fighter = tap.playable_fighter(encounter, tap.id.fighter) if tap.id.fighter else None
    await show_map(tap.ctx, encounter, fighter, whole=True)


async def _require_map(tap: Tap[ids.FightComponent]) -> Encounter:
    """Return the button's fight, or refuse if its map has been turned off since."""
    encounter = await tap.encounter()
    if not encounter.fight.has_map:
        raise Refusal("This fight is played without a map. /status says who is near whom.")
    return encounter


async def show_map(
    ctx: CommandContext, encounter: Encounter, fighter: Fighter | None, near: str = "", *, whole: bool = False
) -> None:
    """Show the map in private, with where `fighter` can go and who is in its range. The fight must have a map.

    `near` is the name of a fighter, a feature or a hex to show close up. `whole` asks for the whole field.
    """
    has_picture = _can_draw(ctx, encounter)
    if fighter:
        scene = await crowds.work_out(
            encounter.fight, partial(path_panel.scene_with_reach, encounter, fighter, ctx.user)
        )
        lines = [
            _describe_range(fighter, scene, has_picture=has_picture),
            _describe_reach(scene, has_picture=has_picture),
        ]
    else:
        scene = view.view(encounter.fight, ctx.user).scene
        lines = ["/status has the map in words."] if has_picture else []
    if not has_picture:
        lines.append(escape(describe_map(scene, _MAX_DESCRIPTION_LENGTH)))
    elif scene.field.features:
        lines.append(f"-# {escape(describe_features(scene.field))}")

    scene = replace(scene, framing="personal")
    is_wide = has_picture and not shows_whole_field(scene)
    if near.strip():
        scene = replace(scene, focus=_parse_focus(encounter, scene, near))
    elif whole or (not fighter and not shows_everyone(scene)):
        scene = replace(scene, framing="whole")
    elif fighter:
        scene = replace(scene, focus=fighter.at)
    rows = _zoom_controls(encounter, fighter, scene) if is_wide else []
    if encounter.row.is_draft:
        rows.append([draft_panel.back_button(encounter)])
    await show_with_picture(ctx, embed_post("\n".join(lines), "Map", style.BOARD, rows), encounter, scene)


async def show_with_picture(ctx: CommandContext, post: Post, encounter: Encounter, scene: Scene) -> None:
    """Show a panel, and then add the scene's picture to it if it can be drawn here.

    The words go first, so that drawing never delays the reply.
    """
    await ctx.show_panel(post)
    if _can_draw(ctx, encounter):
        if scene.framing == "board":
            scene = replace(scene, framing="personal")
        scene = await ctx.service.portraits.add_to_scene(encounter, scene)
        post.attach_picture(await board.render_map(scene))
        await ctx.edit_reply(post)


def _can_draw(ctx: CommandContext, encounter: Encounter) -> bool:
    """Return whether the fight's switches, the host's settings and the bot's rights here all allow a picture."""
    switches = encounter.fight.options
    can_attach = ctx.bot_permissions.attach_files and ctx.bot_permissions.embed_links
    return bool(switches["map"] and switches["pictures"] and ctx.service.settings.pictures and can_attach)


def _describe_range(fighter: Fighter, scene: Scene, *, has_picture: bool) -> str:
    targets = [escape(token.name) for token in scene.tokens if token.at in scene.in_range and not token.down]
    emoji = next(token.emoji for token in scene.tokens if token.name == fighter.name)
    where = f"{emoji} **{escape(fighter.name)}** is at {hexes.label(fighter.at)}."
    key = ", in pink brackets" if has_picture and targets else ""
    return f"{where} In range{key}: {join_words(targets) or 'nobody'}."


def _describe_reach(scene: Scene, *, has_picture: bool) -> str:
    max_hexes = _MAX_HEXES_BESIDE_PICTURE if has_picture else _MAX_HEXES_WITHOUT_PICTURE
    if len(scene.reach) > max_hexes:
        return (
            "A move can reach any hex that is not dimmed."
            if has_picture
            else f"A move can reach {len(scene.reach)} hexes."
        )
    labels = [hexes.label(at) for at in hexes.in_order(scene.reach)]
    return f"A move can reach {join_words(labels, 'or', most=max_hexes) or 'no other hex'}."


def _zoom_controls(encounter: Encounter, fighter: Fighter | None, scene: Scene) -> list[Row]:
    """Return the menu that looks closely at a fighter, and the button that shows the whole field."""
    fighter_key = ids.short_key(fighter.name) if fighter else ""
    rows: list[Row] = []
    if choices := [Choice(token.name, ids.short_key(token.name), emoji=token.emoji) for token in scene.tokens]:
        close_up = ids.CloseUp.for_fight(encounter, fighter=fighter_key)
        rows.append(menu("Close-up on", choices[: controls.MAX_MENU_OPTIONS], close_up))
    if scene.framing != "whole":
        rows.append([button("Whole field", ids.WholeMap.for_fight(encounter, fighter=fighter_key))])
    return rows


def _parse_focus(encounter: Encounter, scene: Scene, near: str) -> int:
    """Return the hex that `near` means. Text that ends in a digit is a hex's label, unless it fits a name."""
    places = {token.name: token.at for token in scene.tokens}
    fits_a_name = names.find_exact(near, places) is not None or names.find_by_prefix(near, places)
    if not fits_a_name and not scene.field.is_label(near) and (feature := placing.find_feature(encounter.fight, near)):
        return scene.field.feature_hexes(feature)[0]
    if not fits_a_name and near.strip()[-1].isdigit():
        return encounter.fight.field.parse_hex(near)
    return places[names.resolve(near, places, "fighter")]
