"""A small bot on which the simulated Discord itself is tested, apart from Hexmarshal.

It uses the same kinds of thing as the real one: shards, SQLite, a loop, a thread, lasting buttons and a modal.
Its whole game is an ogre with 9 life, which members hit by pressing buttons.
"""

import asyncio
import io
import json
import os
import socket
import sys
from datetime import timedelta

import aiosqlite
import discord
from discord import app_commands
from discord.ext import commands, tasks
from PIL import Image

from bot.chat.style import REFUSED_MARK


def picture():
    """Return the PNG that stands in for a map."""
    buffer = io.BytesIO()
    Image.new("RGB", (300, 120), "teal").save(buffer, "PNG")
    return buffer.getvalue()


def refusal_options(text):
    """Return the keywords with which `send_message` sends a refusal like the real bot's."""
    return {"embed": discord.Embed(description=REFUSED_MARK + text), "ephemeral": True}


class HitButton(discord.ui.DynamicItem[discord.ui.Button], template=r"hit:(?P<life>\d+):(?P<force>\d)"):
    """A button that takes `force` from the ogre's life. It is stale once the ogre's life is other than `life`."""

    def __init__(self, life, force):
        label = "Hit" if force == 1 else "Hit hard"
        super().__init__(discord.ui.Button(label=label, custom_id=f"hit:{life}:{force}"))
        self.life = life
        self.force = force

    @classmethod
    async def from_custom_id(cls, interaction, item, match):
        return cls(int(match["life"]), int(match["force"]))

    async def callback(self, interaction):
        db = interaction.client.db
        cursor = await db.execute("UPDATE ogre SET life = life - ? WHERE life = ?", (self.force, self.life))
        if cursor.rowcount:
            life = self.life - self.force
            await interaction.response.edit_message(content=f"Life {life}", view=board_view(life))
        else:
            await interaction.response.send_message(**refusal_options("That moment has passed."))


class WeaponSelect(discord.ui.DynamicItem[discord.ui.Select], template="weapon"):
    """A select that answers in private with the value that was picked."""

    def __init__(self):
        names = {"sword": "Long sword", "bow": "Long bow", "axe": "Axe"}
        options = [discord.SelectOption(label=label, value=value) for value, label in names.items()]
        super().__init__(discord.ui.Select(custom_id="weapon", placeholder="Weapon", options=options))

    @classmethod
    async def from_custom_id(cls, interaction, item, match):
        return cls()

    async def callback(self, interaction):
        await interaction.response.send_message(f"Drew {self.item.values[0]}", ephemeral=True)


def board_view(life):
    """Return the controls of a board that shows this much life."""
    view = discord.ui.View(timeout=None)
    view.add_item(HitButton(life, force=1))
    view.add_item(HitButton(life, force=2))
    view.add_item(WeaponSelect())
    return view


class HeroModal(discord.ui.Modal, title="New hero"):
    """A form with one input that has a length limit, and one that has a default."""

    name = discord.ui.Label(text="Name", component=discord.ui.TextInput(max_length=8))
    calling = discord.ui.Label(text="Calling", component=discord.ui.TextInput(default="ranger"))

    async def on_submit(self, interaction):
        await interaction.response.send_message(f"{self.name.component.value} the {self.calling.component.value}")


class ToyCommands(commands.Cog):
    """The toy's slash commands."""

    group = app_commands.Group(name="dn", description="Overrides")

    @app_commands.command(description="Show the options")
    @app_commands.rename(actor="as")
    @app_commands.choices(style=[app_commands.Choice(name="Quick shot (−2)", value="quick_shot")])
    async def echo(
        self,
        interaction,
        say: str,
        actor: str | None = None,
        count: app_commands.Range[int, -5, 5] | None = None,
        loud: bool | None = None,
        style: str | None = None,
        who: discord.Member | None = None,
        role: discord.Role | None = None,
        file: discord.Attachment | None = None,
    ):
        """Answer with a JSON object of the options that were filled in."""
        options = {"say": say, "as": actor, "count": count, "loud": loud, "style": style}
        if file:
            options["file"] = (await file.read()).decode()
        if who:
            options["who"] = who.name
        if role:
            options["role"] = role.name
        filled = {name: value for name, value in options.items() if value is not None}
        await interaction.response.send_message(json.dumps(filled, ensure_ascii=False))

    @echo.autocomplete("actor")
    async def suggest_actors(self, interaction, typed):
        """Suggest names, and quote the option `say` in each, to show that the other options arrive too."""
        names = [name for name in ("Aria", "Bram") if name.startswith(typed)]
        return [app_commands.Choice(name=f"{name} says {interaction.namespace.say}", value=name) for name in names]

    @app_commands.command(description="Post the board")
    async def fight(self, interaction):
        """Post a message that has every part that a board can have, and answer in private."""
        await interaction.response.defer(ephemeral=True)
        life = await interaction.client.ogre_life()
        embed = discord.Embed(title="Ford", description="**An ogre** waits").set_author(name="Moment 1")
        embed.add_field(name="Party", value="Aria").set_footer(text="Your move").set_image(url="attachment://map.png")
        file = discord.File(io.BytesIO(await asyncio.to_thread(picture)), "map.png", description="A ford")
        channel = interaction.client.get_partial_messageable(interaction.channel_id)
        mentions = discord.AllowedMentions(users=True)
        text = f"Life {life} {interaction.user.mention}"
        await channel.send(text, embed=embed, file=file, view=board_view(life), allowed_mentions=mentions)
        await interaction.edit_original_response(content="Begun")

    @app_commands.command(description="Ring later")
    async def alarm(self, interaction, seconds: int):
        due = discord.utils.utcnow() + timedelta(seconds=seconds)
        interaction.client.alarms.append((due, interaction.channel_id))
        await interaction.response.send_message("Set")

    @app_commands.command(description="Open a form")
    async def create(self, interaction):
        await interaction.response.send_modal(HeroModal())

    @app_commands.command(description="Run whatever the test has set")
    async def do(self, interaction, what: str = ""):
        await interaction.client.handler(interaction)

    @do.autocomplete("what")
    async def suggest_as_set(self, interaction, typed):
        return interaction.client.suggestions

    @app_commands.command(description="Post many messages")
    async def flood(self, interaction, count: int):
        await interaction.response.send_message("Flooding")
        for number in range(count):
            await interaction.client.get_partial_messageable(interaction.channel_id).send(f"Post {number}")

    @group.command(description="Refuse all but a manager")
    async def heal(self, interaction):
        if not interaction.permissions.manage_guild:
            raise app_commands.CheckFailure("Only the DN heals.")
        await interaction.response.send_message("Healed")


class Toy(commands.AutoShardedBot):
    """The toy bot, with its database at `path`.

    A test can give it any behaviour: `/do` awaits `handler(interaction)`, and offers `suggestions` for its option.
    """

    def __init__(self, path=":memory:", handler=None):
        super().__init__(
            command_prefix=(), intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.path = path
        self.handler = handler
        self.suggestions = []
        self.db = None  # This is None whenever the bot is not running.
        self.alarms = []  # These are (due time, channel id) pairs.
        self.tree.error(self.handle_command_error)

    async def handle_command_error(self, interaction, error):
        """Answer a failed check with a refusal, and leave any other error to discord.py, which logs it."""
        if isinstance(error, app_commands.CheckFailure):
            await interaction.response.send_message(**refusal_options(str(error)))
        else:
            await app_commands.CommandTree.on_error(self.tree, interaction, error)

    async def setup_hook(self):
        self.db = await aiosqlite.connect(self.path, isolation_level=None)
        await self.add_cog(ToyCommands())
        self.add_dynamic_items(HitButton, WeaponSelect)
        # Like the real bot, it does not sync again on a later start.
        if not await self.db.execute_fetchall("SELECT 1 FROM sqlite_master"):
            await self.db.executescript("CREATE TABLE ogre (life); INSERT INTO ogre VALUES (9)")
            await self.tree.sync()
        self.ring.start()

    @tasks.loop(seconds=1)
    async def ring(self):
        """Post a message for each alarm that is due."""
        now = discord.utils.utcnow()
        for due, channel_id in list(self.alarms):
            if due <= now:
                self.alarms.remove((due, channel_id))
                await self.get_partial_messageable(channel_id).send("Time is up")

    async def ogre_life(self):
        [(life,)] = await self.db.execute_fetchall("SELECT life FROM ogre")
        return life

    async def get_dn_view(self, channel_id):
        """Return what `Table.state` gives. Every channel shares the one ogre."""
        return {"life": await self.ogre_life()}

    async def shut_down(self):
        """Stop the loop and close the database. `Table` calls this before it stops the bot."""
        self.ring.cancel()
        if db := self.db:
            self.db = None
            await db.close()

    async def close(self):
        await self.shut_down()
        await super().close()


def main():
    """Run the toy as a process of its own, for the loopback server to launch."""
    Toy(os.environ.get("TOY_DB", ":memory:")).run(os.environ["DISCORD_TOKEN"])


def connect_to_port():
    """Connect to the loopback port that the first argument names, to show whether the launcher's guard lets it."""
    socket.create_connection(("127.0.0.1", int(sys.argv[1]))).close()
