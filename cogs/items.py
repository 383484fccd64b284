"""Handles `/give` and the Items panel, and suggests values for every command that names an item."""

from collections.abc import Iterable

import discord
from discord import app_commands
from discord.ext.commands import Cog

from bot.chat import controls, items_panel
from bot.chat.component_ids import FightComponent, short_key
from bot.chat.context import CommandContext
from bot.chat.ids import items as ids
from bot.chat.items_panel import Pack
from bot.rules import item_text, items, visibility
from bot.rules.belongings import Item
from bot.rules.commands import Command, Manage
from bot.rules.common import selecting
from bot.rules.giving import gear, handing, using
from bot.rules.giving.commands import HandOver
from bot.rules.refusal import Refusal
from bot.rules.text import fold_name
from bot.service import permissions
from bot.service.errors import StaleComponent
from bot.service.steps import Encounter
from cogs import suggest
from cogs.components.choices import default_fighter
from cogs.options import options
from cogs.routing import Tap, find_by_key, on_tap
from cogs.suggest import AutocompleteContext, Suggester, Suggestions, dungeons
from cogs.suggest.autocomplete import LiveDetail, details_by_value

COUNT_OPTION = "How many; 1 if left out"


# Suggestions


def or_stash(suggester: Suggester) -> Suggester:
    """Return a suggester that adds the stash to another's fighters, for a member who may use it."""

    def suggest_with_stash(request: AutocompleteContext) -> Suggestions:
        details = _details(suggester, request)
        if request.encounter and handing.can_reach_stash(request.encounter.fight, request.ctx.user):
            return {handing.STASH: "the party's common pack", **details}
        return details

    return suggest_with_stash


def _details(suggester: Suggester, request: AutocompleteContext) -> dict[str, str]:
    suggestions = suggester(request)
    assert isinstance(suggestions, Iterable)
    return details_by_value(suggestions)


def _with_counts(goods: Iterable[Item]) -> dict[str, str]:
    return {name: LiveDetail(f"has {count:,}") for name, count in items.totals(goods).items()}


def suggest_new_items(request: AutocompleteContext) -> Suggestions:
    """Suggest money and the library's entries. Whatever is typed is offered too, since any words are an item."""
    known = ["gold", "silver", "copper", *items.library_names(request.library)]
    typed = "" if request.is_parsing_label else request.typed.strip()
    return [*known, typed] if typed and fold_name(typed) not in map(fold_name, known) else known


def suggest_items_of_target(request: AutocompleteContext) -> Suggestions:
    """Suggest to the DN what the option `target` has."""
    if request.encounter is None or request.ctx.user != request.encounter.fight.dn:
        return ()
    fight, target = request.encounter.fight, request.option_text("target")
    holder = None if handing.is_stash(fight, target) else selecting.select(fight, target)[0]
    return _with_counts(handing.goods_of(fight, holder))


def _suggest_own_items(request: AutocompleteContext) -> dict[str, str]:
    if request.encounter is None:
        return {}
    fight = request.encounter.fight
    if handing.is_stash(fight, request.option_text("as")):
        return _with_counts(handing.goods_of(fight, None)) if handing.can_reach_stash(fight, request.ctx.user) else {}
    return _with_counts(handing.goods_of(fight, request.actor)) if request.actor else {}


def _suggest_receivers(request: AutocompleteContext) -> Suggestions:
    details = _details(or_stash(suggest.fighters_in_sight), request)
    if request.encounter and request.encounter.fight.party:
        return {**details, handing.PARTY: "share money out equally"}
    return details


def suggest_manage_actions(request: AutocompleteContext) -> Suggestions:
    """Suggest the rule system's actions for `/manage`, and those that work on items."""
    if request.encounter is None:
        return ()
    return dungeons.with_dungeon_actions(request, [*_details(suggest.from_rules("action"), request), *using.ACTIONS])


def suggest_manage_items(request: AutocompleteContext) -> Suggestions:
    """Suggest what the action of `/manage` could be done with."""
    if fold_name(request.option_text("action")) in using.ACTIONS:
        return _suggest_own_items(request)
    spares = gear.spares(request.actor) if request.actor else ()
    return [*(spare.name for spare in spares), *_details(suggest.from_rules("item"), request)]


class ItemCommands(Cog):
    """The `/give` command. `/dn give` and `/dn take` are with the rest of `/dn`."""

    @app_commands.command(description="Hand something over, or take it from the stash")
    @options(
        target=("Who gets it; or stash; or party, to share money out", _suggest_receivers),
        item=("What, such as rope, or a list: 10 gold, 2 torches", _suggest_own_items),
        count=COUNT_OPTION,
        as_=("Which fighter, if you play several; or stash, to take from it", or_stash(suggest.playable_fighters)),
    )
    async def give(
        self, interaction: discord.Interaction, target: str, item: str, count: int | None = None, as_: str = ""
    ) -> None:
        await CommandContext.of(interaction).act(HandOver(actor=as_, target=target, item=item, count=count))


# The panel


def _pack(tap: Tap[FightComponent], encounter: Encounter, fighter_key: str) -> Pack:
    """Return what the member can reach, as the fighter with this key or else as their usual one."""
    user = tap.ctx.user
    fighter = tap.playable_fighter(encounter, fighter_key) if fighter_key else default_fighter(encounter, user)
    return Pack(encounter, user, fighter)


def _find_item(pack: Pack, component: ids.ItemComponent) -> Item:
    things = pack.things(in_stash=component.in_stash)
    return things[find_by_key(things, component.item)]


async def _show_items(tap: Tap[FightComponent], fighter_key: str = "", page: int = 0) -> None:
    encounter = await tap.encounter()
    playable = permissions.playable_fighters(tap.ctx.caller, encounter.fight)
    await tap.ctx.show_panel(items_panel.build(_pack(tap, encounter, fighter_key), playable, page))


@on_tap(ids.Items)
async def open_items(tap: Tap[ids.Items]) -> None:
    await _show_items(tap, tap.id.fighter, tap.id.page)


@on_tap(ids.ItemMenu)
async def pick_nothing(tap: Tap[ids.ItemMenu]) -> None:
    """Show the list again. A real pick is routed to the button that it stands for."""
    await _show_items(tap)


async def _show_item(tap: Tap[ids.ItemComponent], count: int | None, page: int = 0) -> None:
    """Show one thing with `count` of it chosen, or with None as many as were typed in the form. With 0, ask."""
    pack = _pack(tap, await tap.encounter(), tap.id.fighter)
    item = _find_item(pack, tap.id)
    if count is None:
        count = item.count if fold_name(tap.value) == "all" else item_text.parse_count(tap.value)
        if count > item.count:
            raise Refusal(f"There is only {items.describe(item)}. Try again, with no more than that.")
    if not count and item.count > 1:
        await tap.ctx.show_panel(items_panel.build_for_amount(pack, item, in_stash=tap.id.in_stash))
        return
    count = max(1, min(count, item.count))
    await tap.ctx.show_panel(items_panel.build_for_item(pack, item, in_stash=tap.id.in_stash, count=count, page=page))


@on_tap(ids.ItemView)
async def view_item(tap: Tap[ids.ItemView]) -> None:
    await _show_item(tap, tap.id.count, tap.id.page)


@on_tap(ids.AskCount)
async def ask_count(tap: Tap[ids.AskCount]) -> None:
    form_id = ids.CountForm(**vars(tap.id))
    await tap.ctx.open_form(controls.form("How many", "How many", form_id, hint="A number, or all"))


@on_tap(ids.CountForm)
async def set_count(tap: Tap[ids.CountForm]) -> None:
    await _show_item(tap, None)


@on_tap(ids.ItemAction)
async def act_on_item(tap: Tap[ids.ItemAction]) -> None:
    """Give, use or drop a thing, and show the list as it then is. Or first ask, if the tap's verb says so."""
    ctx = tap.ctx
    if tap.id.verb.startswith(items_panel.ASK):
        pack = _pack(tap, await tap.encounter(), tap.id.fighter)
        await ctx.show_panel(items_panel.build_question(pack, _find_item(pack, tap.id), tap.id))
        return
    step = await ctx.service.encounters.act(ctx.caller, lambda encounter: _command(tap, encounter))
    playable = permissions.playable_fighters(ctx.caller, step.encounter.fight)
    fighter = next((each for each in playable if short_key(each.name) == tap.id.fighter), None)
    await ctx.reply_with_step(step, items_panel.build(Pack(step.encounter, ctx.user, fighter), playable))


def _command(tap: Tap[ids.ItemAction], encounter: Encounter) -> Command:
    """Return the command that a tap stands for, unless the number of its thing has changed since it was shown."""
    tap.require_same_fight(encounter)
    action = tap.id
    pack = _pack(tap, encounter, action.fighter)
    item = _find_item(pack, action)
    if item.count != action.held:
        raise StaleComponent
    actor = pack.fighter.name if pack.fighter and not action.in_stash else handing.STASH
    if action.verb in using.ACTIONS:
        is_single = (action.count == 1 and not items.is_money(item)) or (action.verb == "use" and item.shelf)
        return Manage(actor=actor, action=action.verb, item=item.name if is_single else f"{item.name} ×{action.count}")
    target = handing.PARTY if action.verb == "share" else handing.STASH
    if action.verb == "give":
        known = visibility.known_fighters(encounter.fight, pack.user)
        target = find_by_key((fighter.name for fighter in known), action.to)
    return HandOver(actor=actor, target=target, item=item.name, count=action.count)
