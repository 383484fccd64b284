"""The baseline for the load benchmark: a discord.py bot whose one command, /ping, only answers."""

import os

import discord


class BareBot(discord.AutoShardedClient):
    """A client that does the least that any bot must do to answer a slash command."""

    def __init__(self) -> None:
        super().__init__(intents=discord.Intents(guilds=True), max_messages=None)
        self.tree = discord.app_commands.CommandTree(self)

        @self.tree.command(description="Answer, and nothing else")
        async def ping(interaction: discord.Interaction) -> None:
            await interaction.response.send_message("Pong")

    async def setup_hook(self) -> None:
        await self.tree.sync()


def main() -> None:
    """Run the bot until its process is ended. The loopback server starts this in a child process."""
    BareBot().run(os.environ["DISCORD_TOKEN"], log_handler=None)
