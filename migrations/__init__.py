"""Numbered SQL files, applied in order at start. Never edit a released one."""
