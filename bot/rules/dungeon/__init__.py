"""Dungeons: fog, exploring, doors, traps, loot, and fights that start and end where the Party stands.

`model` says what a dungeon holds, and `reading` makes one from a scenario. `knowledge` cuts it down to what the Party
knows, and a player's command is carried out on that, so that no refusal or path can depend on the rest. `handling`
takes the commands that a dungeon changes. After each, `consequences.settle` works out what is seen and who wakes.
"""
