"""Reads a recording as a stream, and checks that its events make sense together."""

import codecs
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from processors.errors import RincError
from processors.events import FORMAT, Event, Header
from processors.session import Session

_LONGEST_HEADER = 2**20


class _Signature(msgspec.Struct):
    """What the header of every format has."""

    product: str
    format: int


class Recording:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.header = self._header(file.readline(_LONGEST_HEADER))

    def events(self, notice: Callable[[str], None] = warnings.warn) -> Iterator[Event]:
        """A cut-off last line gets a notice. Damage anywhere else raises RincError."""
        decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
        check = Session()
        with self.path.open("rb") as file:
            next(file)
            for number, line in enumerate(file, 2):
                if line.isspace():
                    continue
                try:
                    event = decoder.decode(line)
                    check.apply(event)
                except (ValueError, RecursionError, msgspec.DecodeError) as error:
                    # An editor may have put a line break after the cut, so the test is not for one.
                    if _is_json(line) or any(not rest.isspace() for rest in file):
                        raise RincError(
                            f"{self.path} is damaged at line {number}: {error}"
                        ) from error
                    notice(f"{self.path} is cut off in line {number}. All before it was read.")
                    return
                del check.sentences[:-1]
                yield event

    def _header(self, line: bytes) -> Header:
        line = line.removeprefix(codecs.BOM_UTF8)
        try:
            signature = msgspec.json.decode(line, type=_Signature)
            if signature.product == "rinc-tui" and signature.format > FORMAT:
                raise RincError(
                    f"{self.path} has recording format {signature.format}, and this version reads "
                    f"up to {FORMAT}. Upgrade rinc-tui."
                )
            return msgspec.json.decode(line, type=Header)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise RincError(
                f"{self.path} is not a rinc-tui recording. "
                "Give a .jsonl file that the live screen or `rinc-tui run` wrote, in UTF-8."
            ) from error


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return False
    return True


def newest_recording(folder: Path) -> Path:
    if not (paths := list(folder.glob("*.jsonl"))):
        raise RincError(
            f"There is no recording in {folder}/. Name one, or run rinc-tui to make one."
        )
    return max(paths, key=lambda path: path.stat().st_mtime)
