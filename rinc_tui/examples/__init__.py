"""Classic ambiguities, and recordings of some of them."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent


class Example(NamedTuple):
    name: str
    stimulus: str
    control: str
    about: str


@cache
def examples() -> tuple[Example, ...]:
    lines = (FOLDER / "examples.csv").read_text("utf-8").splitlines()
    return tuple(Example(**row) for row in csv.DictReader(lines))


def example_of(text: str) -> Example | None:
    """The one that has this sentence, on either side."""
    return _BY_TEXT.get(text)


_BY_TEXT = {text: own for own in examples() for text in (own.stimulus, own.control)}
