"""The hex grid.

Coordinates and geometry are in `hexes`, and compact sets of hexes in `hex_set`. The map and its terrain are in `field`,
movement in `paths` and `walking`, and what can be seen from a hex in `sight`.
"""
