"""The facts of the picture in plain sentences, for alt text and for those who play without pictures."""

from bot.chat.map.prose.drafts import describe_map
from bot.chat.map.prose.terrain import describe_features

__all__ = ["describe_features", "describe_map"]
