"""Hexes, terrain, lines and paths."""
