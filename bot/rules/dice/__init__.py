"""Dice notation: parse, roll, exact odds."""

from bot.rules.dice.chances import Odds, RollOdds, odds
from bot.rules.dice.damage_dice import Damage, DamageRoll, damage
from bot.rules.dice.macros import check_macro
from bot.rules.dice.open_ended import chain, drn, drn_chances
from bot.rules.dice.rolls import Rolls, roll
from bot.rules.dice.source import Below, Dice, read_faces

__all__ = [
    "Below",
    "Damage",
    "DamageRoll",
    "Dice",
    "Odds",
    "RollOdds",
    "Rolls",
    "chain",
    "check_macro",
    "damage",
    "drn",
    "drn_chances",
    "odds",
    "read_faces",
    "roll",
]
