"""Turns a `Scene`, which is the field as one viewer may see it, into a picture or into prose.

Every function here is pure, and safe to call from any thread. To read how the picture is made, start at
`picture.py`: it chooses the hexes to show (`frame.py`), places them (`layout.py`), and paints one layer after another.
"""

from bot.chat.map.frame import is_overview
from bot.chat.map.naming import scene_codes
from bot.chat.map.picture import draw_map
from bot.chat.map.prose import describe_map

__all__ = ["describe_map", "draw_map", "is_overview", "scene_codes"]
