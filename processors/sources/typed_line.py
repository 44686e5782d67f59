"""Keeps the engine in step with a line that someone is typing and editing."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from processors.edits import Add, Commit, Revoke
from processors.engine import Engine
from processors.errors import LimitError
from processors.events import Event
from processors.limits import check_word
from processors.tokenising import tokenise


class TypedLine:
    def __init__(
        self, engine: Engine, notice: Callable[[str], None], closed: Callable[[list[str]], object]
    ) -> None:
        """`closed` gets the line's first words if a limit has ended their sentence."""
        self._engine, self._notice, self._closed = engine, notice, closed
        self._words: list[str] = []
        self._open: list[bool] = []  # whether each is in the engine's open sentence

    def update(self, words: Sequence[str], ended: bool) -> Iterator[list[Event]]:
        """Takes the line's finished words as they now stand. Yields each edit's events."""
        pairs = zip(self._words, words, strict=False)
        same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        if revoked := sum(self._open[same:]):
            yield self._engine.apply(Revoke(revoked))
        del self._words[same:], self._open[same:]
        for word in words[same:]:
            self._words.append(word)
            self._open.append(False)
            yield from self._add(word)
        if ended:
            self._words, self._open = [], []
            if self._engine.words:
                yield self._engine.apply(Commit())

    def _add(self, word: str) -> Iterator[list[Event]]:
        try:
            check_word(word)
            self._engine.models.check([word], tokenise(word))
        except LimitError as error:
            self._notice(f"A word was left out: {error}.")
            return
        try:
            events = self._engine.apply(Add(word))
        except LimitError as error:
            self._notice(f'The sentence was ended before "{word}": {error}.')
            yield self._engine.apply(Commit())
            self._open = [False] * len(self._open)
            self._closed(self._words[:-1])
            events = self._engine.apply(Add(word))
        self._open[-1] = True
        yield events
