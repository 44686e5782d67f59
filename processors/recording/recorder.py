"""A live session's recording, which may fail without ending the session."""

import threading
from pathlib import Path

from processors.errors import first_line
from processors.events import Event, Setup
from processors.recording.writer import Writer


class Recorder:
    """The file is made at the first event, so a session without words leaves none."""

    def __init__(self, folder: Path | None) -> None:
        self.failure: str | None = None
        self._folder = folder
        self._writer: Writer | None = None
        self._lock = threading.Lock()

    @property
    def path(self) -> Path | None:
        return self._writer.path if self._writer else None

    def write(self, setup: Setup, events: list[Event]) -> None:
        with self._lock:
            if self._folder is None:
                return
            try:
                self._writer = self._writer or Writer.in_folder(self._folder, setup)
                self._writer.write(events)
            except OSError as error:
                # Events after a gap would make no sense, so there is no second try.
                self.failure, self._folder = f"{self._folder}: {first_line(error)}", None

    def close(self) -> None:
        """Waits for a write under way, so that the last line is whole."""
        with self._lock:
            self._folder = None
            if self._writer:
                self._writer.close()
