"""A small bot with the real one's habits: shards, SQLite, a loop, a thread, dynamic items and a modal."""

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
    buffer = io.BytesIO()
    Image.new("RGB", (300, 120), "teal").save(buffer, "PNG")
    return buffer.getvalue()


def refusal(text):
    return {"embed": discord.Embed(description=REFUSED_MARK + text), "ephemeral": True}


class Hit(discord.ui.DynamicItem[discord.ui.Button], template=r"hit:(?P<life>\d+):(?P<force>\d)"):
    def __init__(self, life, force):
        label = "Hit" if force == 1 else "Hit hard"
        super().__init__(discord.ui.Button(label=label, custom_id=f"hit:{life}:{force}"))
        self.life, self.force = life, force

    @classmethod
    async def from_custom_id(cls, interaction, item, match):
        return cls(int(match["life"]), int(match["force"]))

    async def callback(self, interaction):
        db = interaction.client.db
        changed = await db.execute("UPDATE ogre SET life = life - ? WHERE life = ?", (self.force, self.life))
        if changed.rowcount:
            life = self.life - self.force
            await interaction.response.edit_message(content=f"Life {life}", view=controls(life))
        else:
            await interaction.response.send_message(**refusal("That moment has passed."))


class Weapon(discord.ui.DynamicItem[discord.ui.Select], template="weapon"):
    def __init__(self):
        names = {"sword": "Long sword", "bow": "Long bow", "axe": "Axe"}
        options = [discord.SelectOption(label=label, value=value) for value, label in names.items()]
        super().__init__(discord.ui.Select(custom_id="weapon", placeholder="Weapon", options=options))

    @classmethod
    async def from_custom_id(cls, interaction, item, match):
        return cls()

    async def callback(self, interaction):
        await interaction.response.send_message(f"Drew {self.item.values[0]}", ephemeral=True)


def controls(life):
    return discord.ui.View(timeout=None).add_item(Hit(life, 1)).add_item(Hit(life, 2)).add_item(Weapon())


class Naming(discord.ui.Modal, title="New hero"):
    name = discord.ui.Label(text="Name", component=discord.ui.TextInput(max_length=8))
    calling = discord.ui.Label(text="Calling", component=discord.ui.TextInput(default="ranger"))

    async def on_submit(self, interaction):
        await interaction.response.send_message(f"{self.name.component.value} the {self.calling.component.value}")


class Commands(commands.Cog):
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
        content = file and (await file.read()).decode()
        typed = {"say": say, "as": actor, "count": count, "loud": loud, "style": style, "file": content}
        typed |= {"who": who and who.name, "role": role and role.name}
        given = {name: value for name, value in typed.items() if value is not None}
        await interaction.response.send_message(json.dumps(given, ensure_ascii=False))

    @echo.autocomplete("actor")
    async def actors(self, interaction, typed):
        names = [f"{name} says {interaction.namespace.say}" for name in ("Aria", "Bram") if name.startswith(typed)]
        return [app_commands.Choice(name=name, value=name[:4]) for name in names]

    @app_commands.command(description="Post the board")
    async def fight(self, interaction):
        await interaction.response.defer(ephemeral=True)
        life = (await interaction.client.dn_state(0))["life"]
        embed = discord.Embed(title="Ford", description="**An ogre** waits").set_author(name="Moment 1")
        embed.add_field(name="Party", value="Aria").set_footer(text="Your move").set_image(url="attachment://map.png")
        file = discord.File(io.BytesIO(await asyncio.to_thread(picture)), "map.png", description="A ford")
        channel = interaction.client.get_partial_messageable(interaction.channel_id)
        mentions = discord.AllowedMentions(users=True)
        text = f"Life {life} {interaction.user.mention}"
        await channel.send(text, embed=embed, file=file, view=controls(life), allowed_mentions=mentions)
        await interaction.edit_original_response(content="Begun")

    @app_commands.command(description="Ring later")
    async def alarm(self, interaction, seconds: int):
        interaction.client.alarms.append((discord.utils.utcnow() + timedelta(seconds=seconds), interaction.channel_id))
        await interaction.response.send_message("Set")

    @app_commands.command(description="Open a form")
    async def create(self, interaction):
        await interaction.response.send_modal(Naming())

    @app_commands.command(description="Run whatever the test has set")
    async def do(self, interaction, what: str = ""):
        await interaction.client.deed(interaction)

    @do.autocomplete("what")
    async def deeds(self, interaction, typed):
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
    def __init__(self, path=":memory:", deed=None):
        super().__init__((), intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none())
        self.path, self.deed, self.db = path, deed, None
        self.alarms, self.suggestions = [], []
        self.tree.error(self.refuse)

    async def refuse(self, interaction, error):
        if isinstance(error, app_commands.CheckFailure):
            await interaction.response.send_message(**refusal(str(error)))
        else:
            await app_commands.CommandTree.on_error(self.tree, interaction, error)

    async def setup_hook(self):
        self.db = await aiosqlite.connect(self.path, isolation_level=None)
        await self.add_cog(Commands())
        self.add_dynamic_items(Hit, Weapon)
        if not await self.db.execute_fetchall("SELECT 1 FROM sqlite_master"):
            await self.db.executescript("CREATE TABLE ogre (life); INSERT INTO ogre VALUES (9)")
            await self.tree.sync()
        self.ring.start()

    @tasks.loop(seconds=1)
    async def ring(self):
        for alarm in [alarm for alarm in self.alarms if alarm[0] <= discord.utils.utcnow()]:
            self.alarms.remove(alarm)
            await self.get_partial_messageable(alarm[1]).send("Time is up")

    async def dn_state(self, channel_id):
        return {"life": (await self.db.execute_fetchall("SELECT life FROM ogre"))[0][0]}

    async def rest(self):
        self.ring.cancel()
        if db := self.db:
            self.db = None
            await db.close()

    async def close(self):
        await self.rest()
        await super().close()


def main():
    Toy(os.environ.get("TOY_DB", ":memory:")).run(os.environ["DISCORD_TOKEN"])


def knock():
    """Connect to a loopback port, to show whether the launcher's guard lets it."""
    socket.create_connection(("127.0.0.1", int(sys.argv[1]))).close()
