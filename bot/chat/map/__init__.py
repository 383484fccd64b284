"""A Scene as a picture and as prose. Every function here is pure, and safe to call from any thread."""

from bot.chat.map.frame import is_overview
from bot.chat.map.naming import codes, scene_codes
from bot.chat.map.picture import draw
from bot.chat.map.prose import describe

__all__ = ["codes", "describe", "draw", "is_overview", "scene_codes"]
