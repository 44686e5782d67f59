"""The scale for white paper. Lightness falls all the way, so the order holds in grey."""

import numpy as np

STOPS = ("#f7f6f2", "#fbd98b", "#f08a54", "#b5457c", "#452a7a")
INK, FAINT, BLUE, TEAL, PINK = "#1d2130", "#8a90a3", "#3c6fc4", "#1f9483", "#c42d68"

_CHANNELS = np.array([list(bytes.fromhex(stop[1:])) for stop in STOPS]).T


def shade(share: float) -> str:
    places = np.linspace(0, 1, len(STOPS))
    return "#" + bytes(round(np.interp(share, places, channel)) for channel in _CHANNELS).hex()


def ink(share: float) -> str:
    """For text on that shade."""
    return "#ffffff" if share > 0.62 else INK
