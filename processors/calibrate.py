"""Fits a language model's spike calibration on ordinary text."""

from collections.abc import Iterator
from pathlib import Path

from processors import limits
from processors.engine import Models
from processors.errors import RincError
from processors.progress import Progress, silent
from processors.sources.text import lines, read_text
from processors.spikes import FORMAT, Calibration, Sample, fit_rules, is_scored
from processors.tokenising import split_words
from processors.treebank.reader import read_treebank
from processors.treebank.tree import forms, written_words

_SENTENCES_AT_ONCE = 64


def calibrate(models: Models, path: Path, progress: Progress = silent) -> Calibration:
    """Only a treebank says which words are finite verbs. Plain text gives one rule for all."""
    lm, named = models.lm, models.setup.named_heads
    if not lm:
        raise RincError("Name the language model to calibrate with --lm.")
    texts = [text for text in _texts(path) if text[0] and limits.fits(lm.check, text[0])]
    texts.sort(key=lambda text: len(text[0]))
    samples: list[Sample] = []
    done, total = 0, sum(len(words) for words, _ in texts)
    for start in range(0, len(texts), _SENTENCES_AT_ONCE):
        progress("Calibrating", done, total)
        group = texts[start : start + _SENTENCES_AT_ONCE]
        for (_, classes), words in zip(group, lm.read_all([w for w, _ in group]), strict=True):
            pairs = zip(words, classes, strict=True)
            samples += [Sample.of(word, finite, named) for word, finite in pairs if is_scored(word)]
            done += len(words)
    rules = fit_rules(samples, named)
    if "any_word" not in rules:
        raise RincError(f"{path} has too little text to calibrate on. Give 500 sentences or more.")
    return Calibration(FORMAT, path.name, lm.fingerprint, models.setup.bos, rules)


def _texts(path: Path) -> Iterator[tuple[list[str], list[bool | None]]]:
    """Each sentence's words, and whether each is a finite verb."""
    if path.suffix.lower() != ".conllu":
        for _, line in lines(read_text(path)):
            words = split_words(line)
            yield words, [None] * len(words)
        return
    for tree in read_treebank(path):
        pairs = [
            (word, any(node.finite for node in nodes))
            for nodes in written_words(tree)
            for word in split_words("".join(forms(nodes)))
        ]
        yield [word for word, _ in pairs], [finite for _, finite in pairs]
