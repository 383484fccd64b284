"""The hex grid: coordinates and geometry in `hexes`, the map and its terrain in `field`, and movement in `paths`."""
