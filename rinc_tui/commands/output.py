"""The rule for every command's output: nothing is replaced unasked."""

from argparse import Namespace
from pathlib import Path

from processors.errors import RincError


def free_output(arguments: Namespace, source: Path) -> Path:
    """The output file, once it is known that writing it loses nothing."""
    output: Path = arguments.output
    if output.is_dir():
        raise RincError(f"{output} is a folder. Name a file with -o.")
    if not output.parent.is_dir():
        raise RincError(f"There is no folder {output.parent}. Make it, or name another with -o.")
    if output.exists() and source.exists() and output.samefile(source):
        raise RincError(f"{output} is the input. Name another file with -o.")
    if output.exists() and not arguments.force:
        raise RincError(f"{output} exists. Name another file, or add --force to replace it.")
    return output
