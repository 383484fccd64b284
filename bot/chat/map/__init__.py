"""Turns a `Scene`, which is the field as one viewer may see it, into a picture or into prose.

Every function here is safe to call from any thread. To read how the picture is made, start at `picture.py`: it chooses
what to look at (`frame.py`), and paints one layer after another.
"""

from bot.chat.map.frame import hex_width_on_screen, shows_everyone, shows_whole_field
from bot.chat.map.picture import draw_map
from bot.chat.map.prose import describe_features, describe_map

__all__ = [
    "describe_features",
    "describe_map",
    "draw_map",
    "hex_width_on_screen",
    "shows_everyone",
    "shows_whole_field",
]
