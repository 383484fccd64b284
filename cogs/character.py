"""`/character`: a member's own sheets, kept from fight to fight."""

from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import cards, controls
from bot.chat.context import CommandContext
from bot.chat.controls import button
from bot.chat.markup import escape
from bot.chat.panels import joining
from bot.chat.post import Post, Upload, note
from bot.files.tables import FORMATS
from bot.rules import names
from bot.rules.api import AnySystem
from bot.rules.common import actors
from bot.rules.common.effects import parse_stat
from bot.rules.dice import Dice, read_faces
from bot.rules.parsing import Library, Table, normalize_keys, require_absolute_value
from bot.rules.refusal import Refusal
from bot.rules.systems import SYSTEMS
from bot.rules.text import fold_name, join_words
from bot.service.characters import new_table, preview_character, sheet_of
from bot.store.characters import CharacterRow
from cogs import suggest
from cogs.context import is_dn, options_in_use, system_in_use
from cogs.options import Modifier, Rounds, fetch, options
from cogs.taps import StaleComponent, Tap, on_tap

Edit = Callable[[AnySystem, dict[str, Any], Library], Table]


async def _card(ctx: CommandContext, stored: CharacterRow, lead: str = "", page: int | None = None) -> Post:
    """With a `page`, the menus for changing it go underneath."""
    campaign = await ctx.service.campaigns.of(ctx.caller.guild)
    shown = preview_character(campaign, stored)
    # Under the switches of the fight here, so that the sheet agrees with it.
    shown.fight.options = await options_in_use(ctx, SYSTEMS[stored.rules])
    post = cards.sheet(shown.fight, shown.fighter, ctx.user)
    post.content = lead
    if page is not None:
        post.rows = joining.workshop(stored, campaign.libraries[stored.rules], page)
    return post


async def _change(ctx: CommandContext, character: str, edit: Edit, page: int | None = None) -> None:
    changed = await ctx.service.characters.change(ctx.caller, character, edit)
    found = await ctx.service.encounters.find(ctx.caller)
    fighting = found and any(f.character == changed.id for f in found.fight.fighters.values())
    lead = "Saved." + " The fight going on here keeps its own copy; the DN can change that one." * bool(fighting)
    await ctx.panel(await _card(ctx, changed, lead, page))


@on_tap("shop")
async def more_gear(tap: Tap) -> None:
    stored = await tap.ctx.service.characters.pick(tap.ctx.caller, tap.arguments[0])
    await tap.ctx.panel(await _card(tap.ctx, stored, page=tap.number(1)))


@on_tap("outfit")
async def add_gear(tap: Tap) -> None:
    def edit(system: AnySystem, table: dict[str, Any], library: Library) -> Table:
        item = next((name for name in joining.gear_in(system, library) if controls.key(name) == tap.value), None)
        if item is None:
            raise StaleComponent
        return system.sheets.equip(table, item, False, library)

    await _change(tap.ctx, tap.arguments[0], edit, tap.number(1))


async def _remake(tap: Tap, method: str, values: str) -> None:
    def edit(system: AnySystem, table: dict[str, Any], library: Library) -> Table:
        return new_table(system, method, values, Dice(tap.ctx.service.below)) | {"name": table["name"]}

    await _change(tap.ctx, tap.arguments[0], edit, 0)


@on_tap("remake")
async def remake(tap: Tap) -> None:
    stored = await tap.ctx.service.characters.pick(tap.ctx.caller, tap.arguments[0])
    sheets = SYSTEMS[stored.rules].sheets
    if tap.value == "rolled" or tap.value not in sheets.methods:
        await _remake(tap, tap.value, "")
        return
    usual = sheet_of(stored)
    lines = "\n".join(f"{name} {getattr(usual, name)}" for name in sheets.values)
    await tap.ctx.form(
        controls.form("Values", "Values", sheets.methods[tap.value], lines, "values", stored.id, tap.value)
    )


@on_tap("values")
async def values_form(tap: Tap) -> None:
    await _remake(tap, tap.arguments[1], tap.value)


@on_tap("delete")
async def delete_for_good(tap: Tap) -> None:
    gone = await tap.ctx.service.characters.delete(tap.ctx.caller, tap.arguments[0])
    await tap.ctx.panel(note(f"**{escape(gone.name)}** is deleted."))


class CharacterCommands(commands.GroupCog, group_name="character", group_description="Your characters"):
    @app_commands.command(description="Make a character. A name alone gives a ready-made one to change by tapping")
    @options(
        name="What it is called",
        method=("How to get its values", suggest.methods),
        values="Its numbers in the sheet's order, or by name: name=15, name=14",
        gear="Weapons, armour and the like, with commas between",
    )
    async def create(
        self,
        interaction: discord.Interaction,
        name: str,
        method: str = "",
        values: str = "",
        gear: str = "",
        rules: str = "",
        rolled: str = "",
    ) -> None:
        ctx = CommandContext.of(interaction)
        system, dice = await system_in_use(ctx, rules), Dice(ctx.service.below, read_faces(rolled))
        table = new_table(system, method, values, dice) | {"name": name}
        dice.finish()
        made = await ctx.service.characters.create(ctx.caller, system, table, gear)
        await ctx.private(await _card(ctx, made, "Made, and now in use. /join brings it into a fight.", 0))

    @app_commands.command(description="See a sheet, with where each number comes from")
    @options(character=("One of yours, or a fighter here", suggest.sheets))
    async def show(self, interaction: discord.Interaction, character: str = "") -> None:
        ctx = CommandContext.of(interaction)
        found, mine = (
            await ctx.service.encounters.find(ctx.caller),
            await ctx.service.characters.mine(ctx.caller),
        )
        here = {f.name: f for f in actors.known(found.fight, ctx.user)} if found else {}
        if character:
            character = names.resolve(character, list(dict.fromkeys([*here, *(one.name for one in mine)])), "character")
        fighter = here.get(character) if character else next((f for f in here.values() if f.player == ctx.user), None)
        if found is None or fighter is None:
            await ctx.private(await _card(ctx, await ctx.service.characters.pick(ctx.caller, character)))
        elif fighter.side == "party" or ctx.user in (found.fight.dn, fighter.player):
            await ctx.private(cards.sheet(found.fight, fighter, ctx.user))
        else:
            raise Refusal(f"The sheet of {fighter.name} is the DN's to know. /status shows what you can see of it.")

    @app_commands.command(description="Change one value. With no options, change it by tapping")
    @options(stat=("Which", suggest.fields), value="What it becomes")
    async def edit(
        self, interaction: discord.Interaction, stat: str = "", value: str = "", character: str = ""
    ) -> None:
        ctx = CommandContext.of(interaction)
        if not (stat or value):
            await ctx.private(await _card(ctx, await ctx.service.characters.pick(ctx.caller, character), page=0))
            return
        if not (stat and value):
            raise Refusal("Give both the options stat and value, or neither.")
        require_absolute_value(value)
        if fold_name(stat) == "allowgear" and not await is_dn(ctx):
            raise Refusal("Only the DN allows gear whose minimum is not met. Ask them for /character equip with allow.")
        await _change(
            ctx, character, lambda system, table, _: table | normalize_keys({stat: value}, system.sheets.keys)
        )

    @app_commands.command(description="Take up a weapon, armour, shield or potion, or put it away")
    @options(
        item=("What", suggest.shelved()),
        remove="Take it off the sheet",
        allow="For the DN: allow it though its minimum is not met",
        member="For the DN: whose character",
    )
    async def equip(
        self,
        interaction: discord.Interaction,
        item: str,
        remove: bool = False,
        character: str = "",
        allow: bool = False,
        member: discord.Member | None = None,
    ) -> None:
        ctx = CommandContext.of(interaction)
        if (allow or (member and member.id != ctx.user)) and not await is_dn(ctx):
            raise Refusal("Only the DN may use the options allow and member. Ask them, or leave those out.")
        if member:
            ctx.on_behalf_of(member.id)

        def edit(system: AnySystem, table: dict[str, Any], library: Library) -> Table:
            allowed = {"allow_gear": True} if allow and "allow_gear" in system.sheets.keys else {}
            return system.sheets.equip(table, item, remove, library) | allowed

        await _change(ctx, character, edit)

    @app_commands.command(description="Learn a spell or a capability, or forget it")
    @options(name=("What", suggest.shelved("learned", "spell")), remove="Forget it")
    async def learn(
        self, interaction: discord.Interaction, name: str, remove: bool = False, character: str = ""
    ) -> None:
        def edit(system: AnySystem, table: dict[str, Any], library: Library) -> Table:
            known = [*library.names("learned"), *library.names("spell")]
            return system.sheets.equip(
                table, name if remove else names.resolve(name, known, "thing to learn"), remove, library
            )

        await _change(CommandContext.of(interaction), character, edit)

    @app_commands.command(description="Give your character a named modifier, such as Ring +1, or lift one")
    @options(
        name="What it is called",
        amount="How much; 0 lifts it",
        stat=("To what", suggest.stats),
        rounds="How many rounds of fighting it lasts; for good if left out",
    )
    async def modifier(
        self,
        interaction: discord.Interaction,
        name: str,
        amount: Modifier,
        stat: str = "",
        rounds: Rounds = 0,
        character: str = "",
    ) -> None:
        def edit(system: AnySystem, table: dict[str, Any], library: Library) -> Table:
            had = table.get("modifiers", [])
            called = name if amount else names.resolve(name, [m["name"] for m in had], "modifier on this sheet")
            new = {
                "name": name,
                "stat": amount and parse_stat(stat, system.sheets.stats),
                "amount": amount,
                "rounds": rounds,
            }
            return table | {
                "modifiers": [m for m in had if fold_name(m["name"]) != fold_name(called)] + [new] * bool(amount)
            }

        await _change(CommandContext.of(interaction), character, edit)

    @app_commands.command(description="Heal all wounds, and get back all that was used up")
    @options(everyone="For the DN: rest every character on this server", member="For the DN: whose character")
    async def rest(
        self,
        interaction: discord.Interaction,
        character: str = "",
        everyone: bool = False,
        member: discord.Member | None = None,
    ) -> None:
        ctx = CommandContext.of(interaction)
        if (everyone or (member and member.id != ctx.user)) and not await is_dn(ctx):
            raise Refusal(
                "Resting others is for this channel's DN, or between fights also Manage Server. Ask one of them."
            )
        if member:
            ctx.on_behalf_of(member.id)
        rested = await ctx.service.characters.rest(ctx.caller, character, everyone=everyone)
        if not rested:
            raise Refusal("Nobody on this server has a character yet. /character create makes one.")
        who = escape(join_words(one.name for one in rested))
        await ctx.public(note(f"🛏️ Rested and whole again: **{who}**. Any fight going on is not changed."))

    @app_commands.command(description="Choose the character that /join and /check use")
    @options(character=("Which", suggest.characters))
    async def use(self, interaction: discord.Interaction, character: str) -> None:
        ctx = CommandContext.of(interaction)
        await ctx.private(
            note(f"**{escape((await ctx.service.characters.use(ctx.caller, character)).name)}** is now in use.")
        )

    @app_commands.command(name="list", description="Your characters on this server")
    async def list_(self, interaction: discord.Interaction) -> None:
        ctx = CommandContext.of(interaction)
        campaign, lines = await ctx.service.campaigns.of(ctx.caller.guild), []
        for index, one in enumerate(await ctx.service.characters.mine(ctx.caller)):
            fighter = preview_character(campaign, one).fighter
            facts = f"{SYSTEMS[one.rules].title} · {fighter.life}/{fighter.max_life}{' · in use' * (not index)}"
            lines.append(f"**{escape(one.name)}** · {facts}")
        await ctx.private(
            note("\n".join(lines) or "You have none yet. Make one with /character create.", "Your characters")
        )

    @app_commands.command(name="import", description="Bring in characters from TOML, JSON or CSV")
    @options(file="One character, or a row for each")
    async def import_(self, interaction: discord.Interaction, file: discord.Attachment, rules: str = "") -> None:
        ctx = CommandContext.of(interaction)
        system = await system_in_use(ctx, rules)
        made, skipped = await ctx.service.characters.import_file(
            ctx.caller, system, *await fetch(file), by_dn=await is_dn(ctx)
        )
        called = escape(join_words((one.name for one in made), most=25))
        text = f"Imported {called}. Each replaces any character of yours with its name."
        await ctx.private(note(text + f" These columns were skipped: {escape(join_words(skipped))}." * bool(skipped)))

    @app_commands.command(description="Get your characters as a file")
    @options(character=("Just this one; all if left out", suggest.characters))
    async def export(self, interaction: discord.Interaction, character: str = "", format: str = "toml") -> None:
        ctx, form = CommandContext.of(interaction), names.resolve(format, FORMATS, "format")
        content = await ctx.service.characters.export_file(ctx.caller, character, form)
        await ctx.give(
            Post(note("/character import reads this back.").embeds, uploads=[Upload(f"characters.{form}", content)])
        )

    @app_commands.command(description="Delete a character")
    @options(character=("Which", suggest.characters))
    async def delete(self, interaction: discord.Interaction, character: str) -> None:
        ctx = CommandContext.of(interaction)
        one = await ctx.service.characters.pick(ctx.caller, character)
        row = [button("Delete for good", "delete", one.id, style=controls.DANGER)]
        await ctx.private(
            note(f"Delete **{escape(one.name)}**? There is no undo; /character export keeps a copy.", rows=[row])
        )
