"""Moves through a recording's events a frame at a time, reading no further than it must."""

from collections.abc import Iterator

from processors.events import Event, Word

# Seconds between frames. A file's steps would flash by, and a typist's break would drag.
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.35, 2.0


class Playback:
    """A frame is a step, a revoke or a commit. A word shares its first step's frame."""

    def __init__(self, events: Iterator[Event]) -> None:
        self._unread = events
        self._frames: list[list[Event]] = []
        self._shown = 0

    @property
    def ended(self) -> bool:
        return self._shown == len(self._frames)

    @property
    def pause(self) -> float:
        """Seconds until the next frame."""
        gap = self._frames[self._shown][0].time - self._frames[self._shown - 1][-1].time
        return min(max(gap, _SHORTEST_PAUSE), _LONGEST_PAUSE)

    def forward(self) -> list[Event]:
        """The next frame's events, if there is one."""
        while len(self._frames) < self._shown + 2 and (frame := self._read()):
            self._frames.append(frame)
        if self.ended:
            return []
        self._shown += 1
        return self._frames[self._shown - 1]

    def back(self) -> list[Event]:
        """Undoes a frame, unless it is the first. Returns all the events that are left."""
        self._shown -= self._shown > 1
        return [event for frame in self._frames[: self._shown] for event in frame]

    def rewind(self) -> None:
        self._shown = 0

    def _read(self) -> list[Event]:
        frame = []
        for event in self._unread:
            frame.append(event)
            if not isinstance(event, Word):
                break
        return frame
