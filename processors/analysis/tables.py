"""The four tables. Indices count from 1, head 0 is the root, None is missing, flags are 0 or 1."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from processors.analysis import incremental
from processors.errors import RincError
from processors.session import THRESHOLD, Change, Sentence
from processors.treebank.tree import FINITE

Value: TypeAlias = str | int | float | None
Record: TypeAlias = dict[str, Value]


@dataclass(frozen=True)
class View:
    """The choices that are made when a recording is read, not when it is made."""

    threshold: float = THRESHOLD
    layer: int | None = None  # None is the last


@dataclass(frozen=True)
class Table:
    """`records` leaves out the columns that it has no value for."""

    columns: tuple[str, ...]
    records: Callable[[Sentence, View], Iterator[Record]]


_LM_COLUMNS = (
    *("surprisal", "surprisal_corrected"),
    *("entropy_global", "entropy_syntactic", "entropy_head", "entropy_head_self"),
)


def _words(sentence: Sentence, view: View) -> Iterator[Record]:
    flags: Counter[int] = Counter()
    for step, changes in zip(sentence.steps, _changes(sentence, view), strict=True):
        if step.parse:
            flags[step.word_index] += sum(change.flagged for change in changes)
    for word in sentence.words:
        record: Record = {"sentence": sentence.number, "word_index": word.word_index}
        record |= {"word": word.word, "revisions_caused": flags.get(word.word_index)}
        if lm := word.lm:
            record |= {column: getattr(lm, column) for column in _LM_COLUMNS}
            record["pieces"] = lm.pieces
            if lm.spike:
                record["spike"] = int(lm.spike.fired)
                record |= {"entropy_z": lm.spike.z, "spike_rule": lm.spike.rule}
        yield record


def _tokens(sentence: Sentence, view: View) -> Iterator[Record]:
    edits: list[list[int]] = [[] for _ in sentence.steps]
    for number, changes in enumerate(_changes(sentence, view), 1):
        for change in changes:
            if change.edit:
                edits[change.token_index - 1].append(number)
    for i, step in enumerate(sentence.steps):
        record: Record = {"sentence": sentence.number, "token_index": step.step}
        record |= {"token": step.token, "word_index": step.word_index}
        if final := sentence.steps[-1].parse:
            record |= {"head": final.heads[i], "label": final.labels[i]}
            record |= {"upos": final.tags[i].removesuffix(FINITE), "times_revised": len(edits[i])}
            record["settled_at"] = max(edits[i], default=step.step)
        yield record


def _cells(sentence: Sentence, view: View) -> Iterator[Record]:
    layer, end = _layer(sentence, view), sentence.end
    for t, (step, changes) in enumerate(zip(sentence.steps, _changes(sentence, view), strict=True)):
        changed = {change.token_index - 1: change for change in changes}
        for i in range(step.step):
            record: Record = {"sentence": sentence.number, "step": step.step}
            record |= {"token_index": i + 1, "token": sentence.steps[i].token}
            if parse := step.parse:
                change = changed.get(i)
                record |= {
                    "head": parse.heads[i],
                    "label": parse.labels[i],
                    "arc_edit": int(change.arc_edit) if change else 0,
                    "label_edit": int(change.label_edit) if change else 0,
                    "flagged": int(change.flagged) if change else 0,
                    "jsd_previous": parse.jsd_previous[i],
                    "jsd_first": parse.jsd_first[i],
                    "jsd_last": end.jsd_last[t][i] if end and end.jsd_last else None,
                    "jsd_heads": parse.jsd_heads[i] if i < t else None,
                    "arc_entropy": parse.arc_entropy[i],
                }
            if step.meaning:
                record["meaning_previous"] = step.meaning.previous[layer][i]
                record["meaning_first"] = step.meaning.first[layer][i]
                if end and end.meaning_last:
                    record["meaning_last"] = end.meaning_last[t][layer][i]
            yield record


def _sentences(sentence: Sentence, view: View) -> Iterator[Record]:
    record: Record = {"sentence": sentence.number, "text": sentence.text}
    record |= {"tokens": len(sentence.steps), "finished": int(sentence.end is not None)}
    if heads := [step.parse.heads for step in sentence.steps if step.parse]:
        changes = [change for row in _changes(sentence, view) for change in row]
        record["flags"] = sum(change.flagged for change in changes)
        record["arc_edits"] = sum(change.arc_edit for change in changes)
        record["edit_overhead"] = round(incremental.edit_overhead(heads), 6)
        if sentence.end:
            record["relative_correctness"] = round(incremental.relative_correctness(heads), 6)
    if verdicts := [word.lm.spike for word in sentence.words if word.lm and word.lm.spike]:
        record["spikes"] = sum(verdict.fired for verdict in verdicts)
    yield record


def _changes(sentence: Sentence, view: View) -> list[list[Change]]:
    return [sentence.changes(step.step, view.threshold) for step in sentence.steps]


def _layer(sentence: Sentence, view: View) -> int:
    meaning = sentence.steps[0].meaning if sentence.steps else None
    if meaning and view.layer is not None and not 0 <= view.layer < len(meaning.previous):
        last = len(meaning.previous) - 1
        raise RincError(f"There is no layer {view.layer}. This encoder has layers 0 to {last}.")
    return -1 if view.layer is None else view.layer


TABLES = {
    "words": Table(
        (
            *("sentence", "word_index", "word", *_LM_COLUMNS),
            *("entropy_z", "spike", "spike_rule", "revisions_caused", "pieces"),
        ),
        _words,
    ),
    "tokens": Table(
        (
            *("sentence", "token_index", "token", "word_index", "head", "label", "upos"),
            *("times_revised", "settled_at"),
        ),
        _tokens,
    ),
    "cells": Table(
        (
            *("sentence", "step", "token_index", "token", "head", "label"),
            *("arc_edit", "label_edit", "flagged"),
            *("jsd_previous", "jsd_first", "jsd_last", "jsd_heads", "arc_entropy"),
            *("meaning_previous", "meaning_first", "meaning_last", "p_settled"),
        ),
        _cells,
    ),
    "sentences": Table(
        (
            *("sentence", "text", "tokens", "flags", "arc_edits", "spikes"),
            *("edit_overhead", "relative_correctness", "finished"),
        ),
        _sentences,
    ),
}
