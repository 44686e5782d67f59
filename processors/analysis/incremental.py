"""Metrics of incremental output (Madureira and Schlangen 2020). Row t is the output at step t."""

from collections.abc import Sequence
from itertools import pairwise


def edit_overhead(rows: Sequence[Sequence[object]]) -> float:
    """The share of all edits that replace an earlier output, and so were not needed."""
    substitutions = sum(
        old != new for before, now in pairwise(rows) for old, new in zip(before, now, strict=False)
    )
    return substitutions / (substitutions + len(rows))


def relative_correctness(rows: Sequence[Sequence[object]]) -> float:
    """The share of steps whose output agrees with the final one."""
    return sum(row == rows[-1][: len(row)] for row in rows) / len(rows)
