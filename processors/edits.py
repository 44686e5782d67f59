"""What a source of words can ask of the engine."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Add:
    """Append one word, as written."""

    word: str


@dataclass(frozen=True)
class Revoke:
    """Take back the last words of the open sentence."""

    words: int = 1


@dataclass(frozen=True)
class Commit:
    """End the sentence."""


Edit: TypeAlias = Add | Revoke | Commit
