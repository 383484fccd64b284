"""Slash commands: options in, service call, reply out."""
