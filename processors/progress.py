"""How long jobs tell a terminal or a screen where they stand."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: float = 0, total: float | None = None) -> None:
        """Report that `task` has got to `done` out of `total`, if that is known."""


def silent(task: str, done: float = 0, total: float | None = None) -> None:
    """Report to nobody."""
