"""The engine: edits in, events out."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from processors import limits
from processors.draft import Draft, KeepStates
from processors.edits import Add, Commit, Edit, Revoke
from processors.events import Event, Setup
from processors.readings import CausalModel, PrefixModel, PrefixReading
from processors.spikes import Calibration
from processors.tokenising import split_words, tokenise


@dataclass(frozen=True)
class Models:
    setup: Setup
    prefix_models: Sequence[PrefixModel] = ()
    lm: CausalModel | None = None
    calibration: Calibration | None = None

    def check(self, words: Sequence[str], tokens: Sequence[str]) -> None:
        """Raises LimitError if the sentence is too long for us or for a model."""
        limits.check_sentence(tokens)
        for model in self.prefix_models:
            model.check(tokens)
        if self.lm:
            self.lm.check(words)

    def read(self, prefixes: Sequence[Sequence[str]]) -> list[PrefixReading]:
        """The parse and the states of equally long prefixes, whichever model gives each."""
        merged = [PrefixReading()] * len(prefixes)
        for model in self.prefix_models:
            merged = [
                PrefixReading(
                    new.parse or old.parse, old.states if new.states is None else new.states
                )
                for old, new in zip(merged, model.read(prefixes), strict=True)
            ]
        return merged


class Engine:
    """Any history of edits gives the same charts as adding the words that survive it."""

    def __init__(self, models: Models, keep: KeepStates | None = None, elapsed: float = 0) -> None:
        self.models, self._keep = models, keep
        self._started = time.monotonic() - elapsed
        self._begin(1)

    @property
    def words(self) -> tuple[str, ...]:
        """The open sentence."""
        return tuple(self._words)

    def draft(self, number: int) -> Draft:
        return Draft(number, self.models.setup, self.models.calibration, self._clock, self._keep)

    def apply(self, edit: Edit) -> list[Event]:
        """Raises LimitError, and changes nothing, if an added word does not fit."""
        match edit:
            case Add(word):
                return self._add(word)
            case Revoke(count) if count > 0 and self._words:
                kept = max(len(self._words) - count, 0)
                del self._words[kept:], self._tokens[kept:]
                return [self._draft.revoke(kept, sum(map(len, self._tokens)))]
            case Commit() if self._words:
                event = self._draft.commit()
                self._begin(self._draft.number + 1)
                return [event]
        return []

    def _add(self, word: str) -> list[Event]:
        limits.check_word(word)
        if split_words(word) != [word]:
            raise ValueError(f"{word!r} is not one word")
        words, new = [*self._words, word], tokenise(word)
        tokens = [token for earlier in self._tokens for token in earlier]
        self.models.check(words, tokens + new)
        steps = []
        for token in new:
            tokens.append(token)
            steps.append(self._draft.step(token, len(words), self.models.read([tokens])[0]))
        reading = self.models.lm.read_last(words) if self.models.lm else None
        self._words.append(word)
        self._tokens.append(new)
        return [self._draft.word(word, steps, reading), *steps]

    def _begin(self, number: int) -> None:
        self._draft = self.draft(number)
        self._words: list[str] = []
        self._tokens: list[list[str]] = []

    def _clock(self) -> float:
        return round(time.monotonic() - self._started, 3)
