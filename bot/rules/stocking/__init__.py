"""Stocking a dungeon's rooms with monsters and loot that suit a party.

`layout` says which rooms can be stocked, and `strength` how much a monster weighs against the party. `planning` draws
up a `Stock` command from those two. That holds every choice, so `filling`, which carries it out, needs no chance.
"""
