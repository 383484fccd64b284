"""Dice notation: parse, roll, exact odds."""
