"""A live session's sentences. The earlier ones are packed, so that a long session stays small."""

import warnings
import zlib
from collections.abc import Iterator

import msgspec

from processors.events import Event
from processors.progress import Notice
from processors.session import Sentence


class Shelf:
    name, several = "This session", False

    def __init__(self) -> None:
        self.columns: tuple[str, ...] = ()
        self.notice: Notice = warnings.warn
        self.newest = Sentence(1)
        self._earlier: list[tuple[str, bytes]] = []

    def __len__(self) -> int:
        return len(self._earlier) + 1

    def __getitem__(self, index: int) -> Sentence:
        if index == len(self._earlier):
            return self.newest
        return msgspec.msgpack.decode(zlib.decompress(self._earlier[index][1]), type=Sentence)

    @property
    def texts(self) -> list[str]:
        return [*(text for text, _ in self._earlier), self.newest.text]

    def sentences(self) -> Iterator[Sentence]:
        return (sentence for index in range(len(self)) if (sentence := self[index]).words)

    def apply(self, event: Event) -> None:
        if event.sentence != self.newest.number:
            packed = zlib.compress(msgspec.msgpack.encode(self.newest), 1)
            self._earlier.append((self.newest.text, packed))
            self.newest = Sentence(event.sentence)
        self.newest.apply(event)
