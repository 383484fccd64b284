"""Wear between a fight and its stored characters."""

from bot.rules.api import AnyFight
from bot.store import characters
from bot.store.database import Database


async def link_resumed_fight(db: Database, guild: int, fight: AnyFight) -> None:
    """Keep each fighter of a fight from a file linked to its character, but only if this server has that character."""
    server_characters = await db.read(characters.list_characters, guild)
    characters_by_id = {character.id: character for character in server_characters}
    for fighter in (*fight.fighters.values(), *fight.departed):
        character = characters_by_id.get(fighter.character)
        if character and character.owner == fighter.owner:
            # The first fight may have written its wounds back already, so count from what is stored.
            fighter.entered = character.wear
        else:
            fighter.character = ""
            fighter.entered = {}
