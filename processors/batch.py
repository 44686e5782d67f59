"""Runs many whole sentences at once. Gives the events that typing them would."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from processors import limits
from processors.engine import Engine, Models
from processors.events import Event, Step
from processors.readings import WordReading
from processors.tokenising import split_words, tokenise

# A chart cell keeps about 40 KB of states until its sentence ends.
_CELLS_PER_GROUP = 6000
_SENTENCES_PER_GROUP = 64


@dataclass(frozen=True)
class Text:
    """A sentence that is known to fit the models."""

    number: int
    words: Sequence[str]
    tokens: tuple[str, ...]
    word_indices: Sequence[int]  # each token's word

    @classmethod
    def of(cls, number: int, text: str, models: Models) -> "Text":
        """Raises LimitError if it does not fit."""
        words = split_words(text)
        limits.check_sentence(words)
        for word in words:
            limits.check_word(word)
        pairs = [(token, i) for i, word in enumerate(words, 1) for token in tokenise(word)]
        tokens, word_indices = zip(*pairs, strict=True)
        models.check(words, tokens)
        return cls(number, words, tokens, word_indices)


def run_texts(engine: Engine, texts: Iterable[Text]) -> Iterator[list[Event]]:
    """Each sentence's events, in the order given."""
    for group in _groups(texts):
        yield from _run_group(engine, group)


def _groups(texts: Iterable[Text]) -> Iterator[list[Text]]:
    group: list[Text] = []
    cells = 0
    for text in texts:
        size = len(text.tokens) * (len(text.tokens) + 1) // 2
        if group and (cells + size > _CELLS_PER_GROUP or len(group) == _SENTENCES_PER_GROUP):
            yield group
            group, cells = [], 0
        group.append(text)
        cells += size
    if group:
        yield group


def _run_group(engine: Engine, texts: Sequence[Text]) -> Iterator[list[Event]]:
    """The sentences advance together, so that each pass has prefixes of one length."""
    models = engine.models
    drafts = [engine.draft(text.number) for text in texts]
    steps: list[list[Step]] = [[] for _ in texts]
    for length in range(1, max(len(text.tokens) for text in texts) + 1):
        prefixes = list(dict.fromkeys(t.tokens[:length] for t in texts if len(t.tokens) >= length))
        readings = dict(zip(prefixes, models.read(prefixes), strict=True))
        for text, draft, done in zip(texts, drafts, steps, strict=True):
            if len(text.tokens) >= length:
                token, word_index = text.tokens[length - 1], text.word_indices[length - 1]
                done.append(draft.step(token, word_index, readings[text.tokens[:length]]))

    by_text: Sequence[Sequence[WordReading | None]] = [[None] * len(t.words) for t in texts]
    if models.lm:
        by_text = models.lm.read_all([text.words for text in texts])
    for text, draft, done, by_word in zip(texts, drafts, steps, by_text, strict=True):
        events: list[Event] = []
        for index, (word, reading) in enumerate(zip(text.words, by_word, strict=True), 1):
            own = [step for step in done if step.word_index == index]
            events += [draft.word(word, own, reading), *own]
        commit = draft.commit()
        # Steps of several sentences were interleaved, and a recording's times never go back.
        yield [*(replace(event, time=commit.time) for event in events), commit]
