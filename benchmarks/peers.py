"""Other tools doing our jobs, as their own users would write them."""

import sys
from pathlib import Path

from processors.models.hub import fetch


def minicons(path: str) -> None:
    """Sorted by length, in batches of 32."""
    from minicons import scorer

    model = scorer.IncrementalLMScorer(str(fetch("gpt2").folder), "cpu")
    texts = sorted(Path(path).read_text("utf-8").splitlines(), key=len)
    for start in range(0, len(texts), 32):
        batch = texts[start : start + 32]
        print(model.token_score(batch, surprisal=True, base_two=True, bos_token=True))


def build_supar(treebank: str) -> None:
    """Untrained, and so it is scored without decoding trees, which random scores would slow."""
    from supar import BiaffineDependencyParser

    encoder = str(fetch("roberta-base").folder)
    parser = BiaffineDependencyParser.build(
        "./supar", build=True, encoder="bert", bert=encoder, train=treebank
    )
    parser.transform.FORM[0].fn = " {}".format
    parser.save("supar")


def supar(treebank: str) -> None:
    import os

    os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"  # the file that build_supar wrote
    from supar import Parser

    print(Parser.load("supar").evaluate(treebank, buckets=32, tree=False, verbose=False))


if __name__ == "__main__":
    {"minicons": minicons, "build-supar": build_supar, "supar": supar}[sys.argv[1]](sys.argv[2])
