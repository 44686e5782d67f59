"""The ways in which training can vary a treebank, by name."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from processors.treebank import grafts, reductions
from processors.treebank.tree import Tree

AUGMENTATIONS: dict[str, Callable[[Sequence[Tree], Random], Iterator[Tree]]] = {
    "speech": reductions.speech,
    "omissions": reductions.omissions,
    "fronted": grafts.fronted,
    "embedded": grafts.embedded,
    "relatives": grafts.relatives,
}


def augment(trees: Sequence[Tree], name: str, seed: int = 0) -> list[Tree]:
    return list(AUGMENTATIONS[name](trees, Random(f"{name} {seed}")))
