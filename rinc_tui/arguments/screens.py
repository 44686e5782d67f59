"""The commands that follow words as they come."""

import argparse
from pathlib import Path

from rinc_tui.arguments.common import (
    DEFAULT,
    RECORDINGS,
    flag,
    keep_states,
    microphone,
    models,
    option,
    policy,
    speech,
    threshold,
)
from rinc_tui.arguments.values import positive


def live(parser: argparse.ArgumentParser) -> None:
    models(parser)
    group = parser.add_argument_group("recording")
    keep = group.add_mutually_exclusive_group()
    keep.add_argument("--record", type=Path, default=RECORDINGS, metavar="DIR", help=DEFAULT)
    keep.add_argument("--no-record", action="store_true", help="keep nothing")
    keep_states(group)
    flag(group, "--save-audio", "also keep what the microphone hears, as a WAV file")
    group = parser.add_argument_group("speech")
    source = group.add_mutually_exclusive_group()
    microphone(source, group)
    option(source, "--audio", "FILE", "hear a file, at speaking pace", type=Path, dest="audio_path")
    speech(group)
    policy(parser)


def replay(parser: argparse.ArgumentParser) -> None:
    """play a recording back; needs no model"""
    parser.add_argument(
        "recording",
        type=Path,
        nargs="?",
        default=RECORDINGS,
        help=f"a file, or a folder for its newest recording (default: {RECORDINGS}/)",
    )
    _playing(parser, 1.0)


def demo(parser: argparse.ArgumentParser) -> None:
    """play example recordings; needs no model and no download"""
    _playing(parser, 0.4)


def _playing(parser: argparse.ArgumentParser, speed: float) -> None:
    parser.add_argument("--speed", type=positive(float), default=speed, metavar="X", help=DEFAULT)
    policy(parser)


def stream(parser: argparse.ArgumentParser) -> None:
    """take words on standard input, and give a JSON event a line on standard output"""
    policy(parser)
    threshold(parser)
    group = parser.add_argument_group("speech")
    microphone(group, group)
    speech(group)
    models(parser)
