"""A loaded model as the rest of the code sees it: arrays in and out, on whichever runtime."""

from collections.abc import Callable
from dataclasses import dataclass

from tokenizers import Tokenizer

from processors.arrays import Arrays
from processors.models.hub import Snapshot
from processors.models.parser_folder import ParserFolder


@dataclass(frozen=True)
class Blueprint:
    """Which network to build: a language model, an encoder, or an encoder with a parser on top."""

    snapshot: Snapshot
    causal: bool = False
    parser: ParserFolder | None = None
    any_direction: bool = False  # take a causal model's states as if it were an encoder


@dataclass(frozen=True)
class Facts:
    """What would otherwise take transformers to find out."""

    window: int
    fingerprint: tuple[float, ...]
    start_id: int | None = None
    cache_shape: tuple[int, int, int] = (0, 0, 0)  # layers, key-value heads, head width


@dataclass(frozen=True)
class Network:
    run: Callable[[Arrays], Arrays]
    tokenizer: Tokenizer
    facts: Facts
    runtime: str
