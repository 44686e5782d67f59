"""The commands that open a screen."""

import argparse
from pathlib import Path

from rinc_tui.arguments.common import DEFAULT, RECORDINGS, keep_states, models
from rinc_tui.arguments.values import positive


def live(parser: argparse.ArgumentParser) -> None:
    models(parser)
    group = parser.add_argument_group("recording")
    keep = group.add_mutually_exclusive_group()
    keep.add_argument("--record", type=Path, default=RECORDINGS, metavar="DIR", help=DEFAULT)
    keep.add_argument("--no-record", action="store_true", help="keep nothing")
    keep_states(group)


def replay(parser: argparse.ArgumentParser) -> None:
    """play a recording back; needs no model"""
    parser.add_argument(
        "recording",
        type=Path,
        nargs="?",
        default=RECORDINGS,
        help=f"a file, or a folder for its newest recording (default: {RECORDINGS}/)",
    )
    parser.add_argument("--speed", type=positive(float), default=1.0, metavar="X", help=DEFAULT)
