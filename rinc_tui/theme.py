"""Colours. Nothing is told by colour alone."""

from functools import lru_cache

from rich.style import Style
from textual.color import Color, Gradient
from textual.theme import Theme

_BACKGROUND, _TEXT, _PANEL = "#12141c", "#e3e6ef", "#232839"
_BLUE, _AMBER, _TEAL = "#86b3ff", "#ffc457", "#5fd7c0"

THEME = Theme(
    name="rinc",
    primary=_BLUE,
    secondary=_TEAL,
    accent=_AMBER,
    foreground=_TEXT,
    background=_BACKGROUND,
    surface=_BACKGROUND,
    panel=_PANEL,
    dark=True,
)

PLAIN = Style(color=_TEXT)
REGULAR = Style(bold=False)
STRONG = Style(color=_TEXT, bold=True)
MUTED = Style(color="#939bb4")
FAINT = Style(color="#5a627c")
SELECTED = Style(bgcolor=_PANEL)
SURPRISAL = Style(color=_BLUE)
ENTROPY = Style(color=_TEAL)
SPIKE = Style(color="#ff8fb1", bold=True)
FLAG = Style(color=_AMBER, bold=True)
RECORDING = Style(color="#ff7a7a")

# Lightness rises all the way, so the order holds for colour-blind readers and in grey.
_HEAT = Gradient.from_colors("#1b1d33", "#53308c", "#b5457c", "#f78b4d", "#fde08a")


@lru_cache(maxsize=128)
def heat(percent: int) -> Style:
    background: Color = _HEAT.get_color(min(percent, 100) / 100)
    return Style(color="#ffffff" if percent < 60 else _BACKGROUND, bgcolor=background.hex)
