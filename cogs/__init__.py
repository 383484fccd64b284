"""Slash commands and taps: options in, service call, reply out."""

from discord.ext.commands import Cog

from cogs import campaign, character, components, dice, dn, encounter, fighting, help, library, looking, seating

# `components` has no cog. Importing it registers its handlers.
__all__ = ["COGS", "components"]

COGS: tuple[type[Cog], ...] = (
    dice.DiceCommands,
    character.CharacterCommands,
    seating.Seating,
    fighting.Fighting,
    looking.Looking,
    encounter.EncounterCommands,
    dn.DnCommands,
    library.LibraryCommands,
    campaign.CampaignCommands,
    campaign.Privacy,
    help.Help,
)
