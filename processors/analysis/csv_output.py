"""Writes a table as CSV in which the users' text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TextIO

from processors.analysis.tables import Record, Value
from processors.spelling import printable

# A spreadsheet evaluates a cell that opens with one of these, unless it is a number or a bare dash.
_FORMULA = re.compile(r"(?![-+]\d+([.,]\d+)*$|[-+]+$|.$)[-+=@]")


def write_csv(
    file: TextIO, columns: Sequence[str], records: Iterable[Record], verbatim: bool = False
) -> None:
    def guard(value: Value) -> Value:
        if verbatim or not isinstance(value, str):
            return value
        text = printable(value)
        return f"'{text}" if _FORMULA.match(text) else text

    records = iter(records)
    first = list(islice(records, 1))  # so that a bad option fails before the header is out
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([guard(r.get(column)) for column in columns] for r in chain(first, records))
