"""Colours. Text that the command line also shows names terminal colours, which are mapped here."""

from rich.color_triplet import ColorTriplet
from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import Theme

_BLACK, _WHITE = "#14161f", "#d5daec"
_RED, _GREEN, _YELLOW = "#f7768e", "#9ece6a", "#e0af68"
_BLUE, _MAGENTA, _CYAN = "#7aa2f7", "#bb9af7", "#7dcfff"

THEME = Theme(
    name="cmpwb",
    primary=_BLUE,
    secondary=_CYAN,
    accent=_YELLOW,
    warning=_YELLOW,
    error=_RED,
    success=_GREEN,
    foreground=_WHITE,
    background=_BLACK,
    surface="#1c2030",
    panel="#262b40",
)


def _rgb(colour: str) -> ColorTriplet:
    return ColorTriplet(*Color.parse(colour).rgb)


TERMINAL = TerminalTheme(
    _rgb(_BLACK),
    _rgb(_WHITE),
    [_rgb(c) for c in (_BLACK, _RED, _GREEN, _YELLOW, _BLUE, _MAGENTA, _CYAN, _WHITE)],
)
