"""The rules of the games. They do no I/O, read no clock, know nothing of Discord, and have no random source.

Start at `engine.apply`, which takes a fight and a command, and returns the next fight with its events.
"""
