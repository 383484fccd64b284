"""Hexmarshal: a Discord bot that referees tabletop fights."""
