"""Metrics of incremental output (Madureira and Schlangen 2020; Madureira et al. 2023).

Row t is the output at step t. A prefix is correct if it agrees with the final output.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

Rows: TypeAlias = Sequence[Sequence[object]]
Moves: TypeAlias = Counter[tuple[bool, bool]]  # (the step revised, the prefix before was correct)


def edit_overhead(rows: Rows, delay: int = 0) -> float | None:
    """The share of all edits that replace an earlier output, if the newest `delay` are withheld."""
    substitutions = sum(step - 1 - delay >= token for step, token in edits(rows))
    additions = len(rows) - delay
    return substitutions / (substitutions + additions) if additions > 0 else None


def relative_correctness(rows: Rows) -> float:
    """The share of steps whose output is correct."""
    return sum(_correct(rows)) / len(rows)


def correction_times(rows: Rows) -> list[int]:
    """For each token, the steps from its own until its value is final."""
    last_edit = {token: step for step, token in edits(rows)}
    return [last_edit.get(token, token) - token for token in range(1, len(rows) + 1)]


def correction_time_score(rows: Rows) -> float | None:
    return ratio(sum(correction_times(rows)), len(rows) * (len(rows) - 1) // 2)


def moves(rows: Rows) -> Moves:
    """The empty prefix is correct, and the final one has no next step."""
    revising = {step for step, _ in edits(rows)}
    before = [True, *_correct(rows)[:-1]]
    return Counter((step in revising, correct) for step, correct in enumerate(before, 1))


def move_scores(counts: Moves) -> dict[str, float | None]:
    revised, added = counts[True, False], counts[False, True]  # where each was called for
    return {
        "r_pertinence": ratio(revised, revised + counts[True, True]),
        "r_appropriateness": ratio(revised, revised + counts[False, False]),
        "a_pertinence": ratio(added, added + counts[False, False]),
        "a_appropriateness": ratio(added, added + counts[True, True]),
    }


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def edits(rows: Rows) -> list[tuple[int, int]]:
    """Each substitution's step and token, from 1."""
    return [
        (step, token)
        for step, (before, now) in enumerate(pairwise(rows), 2)
        if before != now[:-1]
        for token, (old, new) in enumerate(zip(before, now, strict=False), 1)
        if old != new
    ]


def _correct(rows: Rows) -> list[bool]:
    return [row == rows[-1][: len(row)] for row in rows]
