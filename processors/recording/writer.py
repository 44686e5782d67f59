"""Appends events to a recording. Once written, they survive the process being killed."""

import itertools
from collections.abc import Iterable
from datetime import datetime
from io import FileIO
from pathlib import Path
from typing import Self

import msgspec

from processors import __version__
from processors.events import FORMAT, Event, Header, Setup


class Writer:
    def __init__(self, path: Path, setup: Setup, overwrite: bool = False) -> None:
        self.path = path
        self._file = FileIO(path, "w" if overwrite else "x")
        self._encoder = msgspec.json.Encoder()
        created = datetime.now().astimezone().isoformat(timespec="seconds")
        header = Header(
            product="rinc-tui", format=FORMAT, version=__version__, created=created, setup=setup
        )
        self.write([header])

    @classmethod
    def in_folder(cls, folder: Path, setup: Setup) -> Self:
        """A new recording, named for the time."""
        folder.mkdir(parents=True, exist_ok=True)
        stem = datetime.now().strftime("%Y-%m-%d_%H-%M-%S")
        for copy in itertools.count(1):
            try:
                return cls(folder / f"{stem}{f'_{copy}' if copy > 1 else ''}.jsonl", setup)
            except FileExistsError:
                continue
        raise AssertionError

    def write(self, events: Iterable[Header | Event]) -> None:
        pending = memoryview(self._encoder.encode_lines(events))
        while pending:  # an unbuffered write may take only a part
            pending = pending[self._file.write(pending) :]

    def close(self) -> None:
        self._file.close()
