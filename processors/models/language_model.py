"""A causal language model as the engine calls it: surprisal and attention, word by word."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from processors.arrays import Arrays, Floats, Ints
from processors.errors import LimitError, RincError
from processors.models.network import Network
from processors.models.pieces import for_plain_text, starts_word
from processors.readings import WordReading
from processors.spelling import canonical

_PIECES_PER_PASS = 256
_EXPECTED = 5


@dataclass(frozen=True)
class _Prediction:
    """What the model expects after a piece."""

    log_probabilities: Floats
    boundary: Floats  # the probability of a piece that ends the word, and of any other
    expected: Ints

    @classmethod
    def at(cls, out: Arrays, row: int, piece: int) -> "_Prediction":
        return cls(*(out[name][row, piece] for name in ("next", "boundary", "expected")))


@dataclass(frozen=True)
class _Context:
    """A text that has been read."""

    words: tuple[str, ...]
    starts: tuple[int, ...]  # each word's position
    ids: list[int]
    prediction: _Prediction | None


class LanguageModel:
    def __init__(self, network: Network, bos: bool = True) -> None:
        self._network, self._tokenizer = network, for_plain_text(network.tokenizer)
        self.fingerprint = network.facts.fingerprint
        start_id = network.facts.start_id
        if bos and start_id is None:
            raise RincError("This language model has no start token. Use --no-bos.")
        self._opening = [start_id] if bos and start_id is not None else []
        # The key-value cache holds the last context, whose beginnings are the earlier ones.
        self._cache = self._no_past(1)
        prediction = _Prediction.at(self._run_on(self._opening, 0), 0, -1) if bos else None
        self._contexts = [_Context((), (), self._opening, prediction)]

    def check(self, words: Sequence[str]) -> None:
        if len(self._ids(words)) > (window := self._network.facts.window):
            raise LimitError(f"a sentence may have at most {window} pieces for this language model")

    def read_last(self, words: Sequence[str]) -> WordReading:
        earlier = tuple(words[:-1])
        while (known := self._contexts[-1].words) != earlier[: len(known)]:
            self._contexts.pop()
        for word in words[len(known) :]:
            context = self._contexts[-1]
            ids = self._extended(context.ids, (*context.words, word))
            out = self._run_on(ids, len(context.ids))
            starts = (*context.starts, len(context.ids))
            after = [_Prediction.at(out, 0, piece) for piece in range(len(ids) - starts[-1])]
            reading = self._word(ids, starts, [context.prediction, *after], out["attention"][0])
            self._contexts.append(_Context((*context.words, word), starts, ids, after[-1]))
        return reading

    def read_all(self, texts: Sequence[Sequence[str]]) -> list[list[WordReading]]:
        encoded = [self._encode(words) for words in texts]
        readings: dict[int, list[WordReading]] = {}
        pending = sorted(range(len(texts)), key=lambda index: -len(encoded[index][0]))
        while pending:
            longest = len(encoded[pending[0]][0])
            count = max(1, _PIECES_PER_PASS // longest)
            batch, pending = pending[:count], pending[count:]
            # Padding goes on the right, where a causal model does not look.
            padded = [encoded[i][0] + [0] * (longest - len(encoded[i][0])) for i in batch]
            out = self._network.run({"ids": np.array(padded), "past": self._no_past(len(batch))})
            for row, index in enumerate(batch):
                readings[index] = list(self._words(*encoded[index], out, row))
        return [readings[index] for index in range(len(texts))]

    def _words(
        self, ids: list[int], starts: list[int], out: Arrays, row: int
    ) -> Iterator[WordReading]:
        predictions = [None, *(_Prediction.at(out, row, piece) for piece in range(len(ids)))]
        for count, (start, end) in enumerate(pairwise([*starts, len(ids)]), 1):
            attention = out["attention"][row, :, :, start:end, :end].copy()
            yield self._word(ids[:end], starts[:count], predictions[start : end + 1], attention)

    def _word(
        self,
        ids: list[int],
        starts: Sequence[int],
        predictions: Sequence[_Prediction | None],
        attention: Floats,
    ) -> WordReading:
        """The last word of `ids`. `predictions` are those before each piece and after the last."""
        pieces, before, after = ids[starts[-1] :], predictions[0], predictions[-1]
        if not before or not after:
            return WordReading(starts[-1], None, None, attention, starts, [])
        nats = sum(
            -float(prediction.log_probabilities[piece])
            for prediction, piece in zip(predictions, pieces, strict=False)
            if prediction
        )
        # A word is only known to have ended when the next begins (Pimentel and Meister 2024).
        began = before.boundary[0 if starts_word(self._tokenizer, pieces[0]) else 1]
        correction = math.log2(max(began, 1e-38)) - math.log2(max(after.boundary[0], 1e-38))
        surprisal = nats / math.log(2)
        expected = self._expected(before)
        return WordReading(
            starts[-1], surprisal, surprisal + correction, attention, starts, expected
        )

    def _expected(self, prediction: _Prediction) -> list[tuple[str, float]]:
        ids = prediction.expected.tolist()
        texts = [self._tokenizer.decode([piece], skip_special_tokens=False) for piece in ids]
        pairs = zip(texts, np.exp(prediction.log_probabilities[ids]).tolist(), strict=True)
        return [pair for pair in pairs if "\ufffd" not in pair[0]][:_EXPECTED]  # whole characters

    def _ids(self, words: Sequence[str]) -> list[int]:
        text = canonical(" ".join(words))
        return [*self._opening, *self._tokenizer.encode(text, add_special_tokens=False).ids]

    def _extended(self, known: list[int], words: Sequence[str]) -> list[int]:
        ids = self._ids(words)
        if len(ids) <= len(known) or ids[: len(known)] != known:
            raise RincError(f'This language model has no pieces of its own for "{words[-1]}".')
        return ids

    def _encode(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """A text's pieces, and each word's position."""
        ids, starts = self._opening, []
        for count in range(1, len(words) + 1):
            starts.append(len(ids))
            ids = self._extended(ids, words[:count])
        return ids, starts

    def _run_on(self, ids: list[int], known: int) -> Arrays:
        past = self._cache[:, :, :, :, :known]
        out = self._network.run({"ids": np.array([ids[known:]]), "past": past})
        self._cache = np.concatenate([past, out["present"]], axis=4)
        return out

    def _no_past(self, texts: int) -> Floats:
        layers, heads, width = self._network.facts.cache_shape
        return np.zeros((layers, 2, texts, heads, 0, width), np.float32)
