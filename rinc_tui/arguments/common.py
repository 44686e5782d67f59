"""Options that several commands have."""

import argparse
from pathlib import Path
from typing import Any, TypeAlias

from processors.choices import Choices
from rinc_tui.arguments.values import positive

Options: TypeAlias = argparse._ActionsContainer

DEFAULT = "default: %(default)s"
RECORDINGS = Path("recordings")


def models(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("models", "Each is a name or a folder, or none.")
    option(group, "--model", "PARSER", f"the parser (default: {Choices.model})")
    option(group, "--encoder", "ENCODER", "for meaning (default: the parser's, from one pass)")
    language_model(group)
    option(group, "--calibration", "FILE", "spike rules that `calibrate` fitted", type=Path)
    distances = ["cosine", "euclidean", "manhattan"]
    option(group, "--distance", None, "between states (default: cosine)", choices=distances)
    switch(group, "leading_space", "for meaning, put no space before the first token")
    runtime(group)


def language_model(group: Options) -> None:
    option(group, "--lm", "LM", f"the causal language model (default: {Choices.lm})")
    switch(group, "bos", "give it no start token, so the first word has no surprisal")


def runtime(group: Options) -> None:
    device(group)
    summary = "auto is ONNX Runtime on a CPU, if the model exports (default: auto)"
    option(group, "--runtime", None, summary, choices=["auto", "torch"])


def device(group: Options) -> None:
    option(group, "--device", None, "default: cpu", choices=["cpu", "cuda", "mps", "auto"])


def option(group: Options, name: str, metavar: str | None, summary: str, **more: Any) -> None:
    # With no default here, the option also counts when it stands before the command's name.
    group.add_argument(name, default=argparse.SUPPRESS, metavar=metavar, help=summary, **more)


def switch(group: Options, setting: str, summary: str) -> None:
    name = f"--no-{setting.replace('_', '-')}"
    group.add_argument(
        name, dest=setting, action="store_false", default=argparse.SUPPRESS, help=summary
    )


def output(
    parser: argparse.ArgumentParser, metavar: str, required: bool, summary: str | None = None
) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar=metavar, required=required, help=summary
    )
    parser.add_argument("--force", action="store_true", help="replace an output that exists")


def context(group: Options) -> None:
    summary = "all lets it read an item's earlier sentences too (default: sentence)"
    option(group, "--context", None, summary, choices=["sentence", "all"])
    option(group, "--window", "N", "pieces that it sees (default: all it can)", type=positive(int))
    option(group, "--stride", "N", "by which the window moves (default: half)", type=positive(int))


def flag(group: Options, name: str, summary: str) -> None:
    group.add_argument(name, action="store_true", default=argparse.SUPPRESS, help=summary)


def keep_states(group: Options) -> None:
    flag(group, "--keep-states", "also store the raw hidden states: 5 MB for 15 tokens")
