"""The bundled typeface, DejaVu Sans Condensed Bold, so that pictures look the same on every host."""

from functools import lru_cache
from pathlib import Path

from PIL import ImageFont

_FONT_FILE = Path(__file__).with_name("DejaVuSansCondensed-Bold.ttf")


@lru_cache(maxsize=24)
def font(size: int) -> ImageFont.FreeTypeFont:
    """Return the typeface at `size` pixels. It covers accented Latin, Greek and Cyrillic."""
    # The basic layout is faster, and does not depend on which libraries the host has.
    return ImageFont.truetype(_FONT_FILE, size, layout_engine=ImageFont.Layout.BASIC)
